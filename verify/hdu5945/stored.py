"""Read and validate the game's stored inputs and answers."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fast import intervals
from reference.judge_format import (
    LENIENT_MAX_VALUE,
    BadLine,
    format_answers,
    read_answers,
    read_input,
)
from reference.problem import BadInput, Case, File
from verify import tokens
from verify.engine.stored import Flaw, LoadedTest, Validation
from verify.errors import Refused
from verify.formats.pairing import Role
from verify.formats.stored import Stored, StoredTest
from verify.hdu5945.bounds import Bounds

# So many tests, of up to so many bytes, tell whether a package is for the game.
_FEW, _SMALL = 6, 2**20
_HEAD_BYTES = 1024


def recognise(name: str, head: bytes) -> Role | None:
    """Answers are one number to a line, and an input has three to a line."""
    head = head.removeprefix(codecs.BOM_UTF8)
    if not re.fullmatch(rb"\s*\d[\d\s\x1a]*", head):
        return None
    return Role.INPUT if re.search(rb"\d[ \t]+\d+[ \t]+\d", head) else Role.ANSWER


def belong_to_the_game(tests: Sequence[StoredTest]) -> bool:
    """Whether at least half of the first few read as the game's, with its answers."""

    def is_one(test: StoredTest) -> bool:
        with suppress(Refused):
            return test.input.entry.size < _SMALL and bool(read_sound(test, answer_needed=False))
        return False

    return 2 * sum(map(is_one, tests[:_FEW])) >= len(tests[:_FEW])


def belong_to_another_problem(tests: Sequence[StoredTest]) -> bool:
    """Beyond doubt, since the game's data may be spoilt: few look like its, and none is right."""
    few, readable = tests[: 2 * _FEW], []
    for test in (each for each in few if each.input.entry.size < _SMALL):
        with suppress(Refused):
            readable.append(_read(test, answer_needed=False))
    if any(map(_is_sound, readable)):
        return False
    are_illegal = len(few) >= _FEW and 2 * len(readable) < len(few)
    return are_illegal or 2 * sum(map(_has_the_shape, few)) < len(few)


def _has_the_shape(test: StoredTest) -> bool:
    """One word on the first line, and three on most of the others."""
    head = test.input.entry.read(_HEAD_BYTES).replace(b"\0", b"")
    first, *others = [len(words) for line in head.splitlines() if (words := line.split())] or [0]
    return first == 1 and 0 < len(others) <= 2 * others.count(3)


@dataclass(frozen=True)
class GameReader:
    # This is a function because `judge` needs no bounds, and must work if they cannot be read.
    bounds: Callable[[], Bounds]
    answers_needed: bool

    def read(self, test: StoredTest, verifies: bool = True) -> LoadedTest[File]:
        return read_sound(test, self.answers_needed)

    def admit(self, test: StoredTest) -> File:
        cases, bounds = read_sound(test, answer_needed=False).input, self.bounds()
        if len(cases) not in bounds.cases or not all(map(bounds.holds, cases)):
            advice = "see `fxx audit`, or widen --bounds"
            raise Refused(f"{test.input.name} is outside the bounds: {advice}")
        return cases

    def validate(self, test: StoredTest, thoroughly: bool = False) -> Validation[File]:
        return validate(test, self.bounds())


def read_sound(test: StoredTest, answer_needed: bool) -> LoadedTest[File]:
    """A wrong answer file would fail right solutions, and may be another problem's."""
    if not _is_sound(found := _read(test, answer_needed)):
        advice = "See `fxx audit`. If these tests are not for HDU 5945, pass --plain or --problem."
        raise Refused(f"the answer file of {test.input.name} is itself wrong. {advice}")
    return found


def _is_sound(test: LoadedTest[File]) -> bool:
    return test.answer is None or not tokens.first_difference(answers_to(test.input), test.answer)


def _read(test: StoredTest, answer_needed: bool) -> LoadedTest[File]:
    """The program gets the cases in clean form, so a BOM in the file is not held against it."""
    test.require_usable(answer_needed)
    try:
        file = tuple(read_input(test.input.data, test.input.name))
        answer = read_answers(test.answer.data, test.answer.name) if test.answer else None
    except BadLine as error:
        advice = "If these tests are not for HDU 5945, pass --plain or --problem."
        raise Refused(f"{error}\n{advice}") from None
    if answer is None:
        return LoadedTest(
            file, None, "No answer file is beside the input, so the answers are fxx's own."
        )
    return LoadedTest(file, answer)


def answers_to(file: File) -> bytes:
    return format_answers([intervals.fewest_moves(*case) for case in file]).encode()


def validate(test: StoredTest, bounds: Bounds) -> Validation[File]:
    try:
        file = read_legal(test.input.data.replace(b"\r\n", b"\n"), test.input.name, bounds)
    except BadLine as error:
        return Validation(Flaw(test.input.name, error.line, error.cause))
    values = {"T": [len(file)], **dict(zip("Xkt", zip(*file, strict=True), strict=True))}
    flaws = _answer_flaws(file, test.answer) if test.answer else []
    return Validation(file, flaws, extremes(values))


def extremes(values: Mapping[str, Sequence[int]]) -> list[str]:
    """The least and the greatest value of each variable, in words."""
    return [f"{name} = {end}" for name in "TXkt" for end in sorted(_ends(values[name]))]


def _ends(values: Sequence[int]) -> set[int]:
    return {values[0], values[-1]} if isinstance(values, range) else {min(values), max(values)}


def read_legal(data: bytes, name: str, bounds: Bounds) -> File:
    """Strictly, and within the bounds."""

    def require(variable: str, value: int) -> None:
        if value not in (span := bounds.by_name()[variable]):
            why = f"it must be from {span[0]} to {span[-1]}"
            raise BadInput(f"{variable} = {value} is out of range: {why}")

    def check(case: Case) -> None:
        for variable, value in zip("Xkt", case, strict=True):
            require(variable, value)

    limits = bounds.cases[-1], LENIENT_MAX_VALUE
    file = tuple(read_input(data, name, strict=True, limits=limits, check=check))
    try:
        require("T", len(file))
    except BadInput as refusal:
        raise BadLine(name, 1, str(refusal)) from None
    return file


def _answer_flaws(file: File, answer: Stored) -> list[Flaw]:
    if answer.data.startswith(codecs.BOM_UTF8):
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
