"""Check stored tests without running anything: legal inputs, right answers, bounds reached."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fast import intervals
from reference.judge_format import LENIENT_MAX_VALUE, BadLine, read_answers, read_input
from reference.problem import Case, File, Refused
from verify.cases.bounds import Bounds
from verify.formats.read import Stored, StoredTest
from verify.judging import tokens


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
