"""Read and validate the game's stored inputs and answers."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fast import intervals
from reference.judge_format import LENIENT_MAX_VALUE, BadLine, read_answers, read_input
from reference.problem import Case, File, Refused
from verify import tokens
from verify.formats.pairing import Role
from verify.formats.read import Stored, StoredTest, TestSet, is_one_file, read_any
from verify.hdu5945.bounds import Bounds
from verify.hdu5945.game import GAME


def recognise(name: str, head: bytes) -> Role | None:
    """Answers are one number to a line, and an input has three to a line."""
    head = head.removeprefix(codecs.BOM_UTF8)
    if not re.fullmatch(rb"\s*\d[\d\s\x1a]*", head):
        return None
    return Role.INPUT if re.search(rb"\d[ \t]+\d+[ \t]+\d", head) else Role.ANSWER


def read(data: Path, answer: Path | None = None) -> tuple[TestSet, dict[str, tuple[File, bytes]]]:
    """What one input, a folder or a zip holds, and each test's cases and answers by name."""
    found, single = read_any(data, answer, recognise), is_one_file(data)
    return found, {test.input.name: parse(test, not single) for test in found.tests}


def parse(test: StoredTest, answer_needed: bool) -> tuple[File, bytes]:
    """The program gets the cases in clean form, so a BOM in the file is not held against it."""
    if test.rivals or (answer_needed and not test.answer):
        raise Refused(f"{test.input.name} {test.lack}")
    file = tuple(read_input(test.input.data, test.input.name))
    if test.answer is None:
        return file, GAME.expected(file)
    return file, read_answers(test.answer.data, test.answer.name)


def wrong_answer_notes(tests: Mapping[str, tuple[File, bytes]]) -> list[str]:
    return [
        f"The answer file of {name} is itself wrong: see `fxx audit`."
        for name, (file, answer) in tests.items()
        if not GAME.accepts(file, GAME.expected(file), answer)
    ]


@dataclass(frozen=True)
class Flaw:
    file: str
    line: int | None
    cause: str


@dataclass(frozen=True)
class Review:
    legal: dict[str, File] = field(default_factory=dict)
    invalid: list[Flaw] = field(default_factory=list)
    wrong_answers: list[Flaw] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def bounds_missed(self, bounds: Bounds) -> list[str]:
        files = self.legal.values()
        seen = {"T": {len(file) for file in files}}
        seen |= {name: {case[n] for file in files for case in file} for n, name in enumerate("Xkt")}
        spans = bounds.by_name()
        ends = ((name, end) for name in seen for end in sorted({spans[name][0], spans[name][-1]}))
        return [f"{name} = {end}" for name, end in ends if end not in seen[name]]


def read_legal(data: bytes, name: str, bounds: Bounds) -> File:
    """Strictly, and within the bounds."""

    def require(variable: str, value: int) -> None:
        if value not in (span := bounds.by_name()[variable]):
            why = f"it must be from {span[0]} to {span[-1]}"
            raise Refused(f"{variable} = {value} is out of range: {why}")

    def check(case: Case) -> None:
        for variable, value in zip("Xkt", case, strict=True):
            require(variable, value)

    limits = bounds.cases[-1], LENIENT_MAX_VALUE
    file = tuple(read_input(data, name, strict=True, limits=limits, check=check))
    try:
        require("T", len(file))
    except Refused as refusal:
        raise BadLine(name, 1, str(refusal)) from None
    return file


def review(tests: Sequence[StoredTest], bounds: Mapping[str, Bounds]) -> Review:
    """Each test is held to the bounds under its input's name."""
    result = Review()
    with_crlf = []
    for test in tests:
        name = test.input.name
        with_crlf += [
            each.name for each in (test.input, test.answer) if each and b"\r\n" in each.data
        ]
        if test.answer is None:
            result.wrong_answers.append(Flaw(name, None, f"it {test.lack}"))
        try:
            file = read_legal(test.input.data.replace(b"\r\n", b"\n"), name, bounds[name])
        except BadLine as error:
            result.invalid.append(Flaw(name, error.line, error.cause))
            continue
        result.legal[name] = file
        if test.answer:
            result.wrong_answers.extend(_answer_flaws(file, test.answer))
    if with_crlf:
        others = f" and {len(with_crlf) - 1} more" if len(with_crlf) > 1 else ""
        result.warnings.append(f"CRLF line ends in {with_crlf[0]}{others}: some judges need LF")
    return result


def _answer_flaws(file: File, answer: Stored) -> list[Flaw]:
    if answer.data.startswith(b"\xef\xbb\xbf"):
        return [Flaw(answer.name, 1, "it starts with a BOM, which a judge reads as output")]
    try:
        data = read_answers(answer.data, answer.name)
    except BadLine as error:
        return [Flaw(answer.name, error.line, error.cause)]
    if (found := tokens.count(data)) != len(file):
        return [Flaw(answer.name, None, f"expected {len(file)} answers, found {found}")]
    flaws = []
    for case, word in zip(file, re.finditer(rb"\S+", data), strict=True):
        if word[0] != b"%d" % (right := intervals.fewest_moves(*case)):
            line = 1 + max(data.count(end, 0, word.start()) for end in (b"\n", b"\r"))
            cause = f"the answer to {case} is {right}, not {word[0][:30].decode()}"
            flaws.append(Flaw(answer.name, line, cause))
    return flaws
