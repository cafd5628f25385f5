"""Recognise, read and validate the stored input and answer files of HDU 5945, "the game"."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fast import intervals
from reference import judge_format
from reference.judge_format import BadLine, format_answers, read_answers, read_input
from reference.problem import BadInput, Case, File
from verify import tokens
from verify.engine.stored import Flaw, LoadedTest, Validation
from verify.errors import Refused
from verify.formats.pairing import Role
from verify.formats.stored import Stored, StoredTest
from verify.hdu5945.bounds import Bounds

_FEW_TESTS = 6  # This many tests are enough to tell whether a package is for the game.
_MAX_BYTES = 2**20  # A test of this size or more is not parsed for that purpose.
_HEAD_BYTES = 1024


def recognise(name: str, head: bytes) -> Role | None:
    """Tell from a file's first bytes whether it is an input (three numbers a line) or answers."""
    head = head.removeprefix(codecs.BOM_UTF8)
    if not re.fullmatch(rb"\s*\d[\d\s\x1a]*", head):
        return None
    return Role.INPUT if re.search(rb"\d[ \t]+\d+[ \t]+\d", head) else Role.ANSWER


def belong_to_the_game(tests: Sequence[StoredTest]) -> bool:
    """Tell whether at least half of the first few tests are the game's, with no wrong answers."""

    def is_the_games(test: StoredTest) -> bool:
        with suppress(Refused):
            is_small = test.input.entry.size < _MAX_BYTES
            return is_small and bool(read_checked(test, answer_needed=False))
        return False

    return 2 * sum(map(is_the_games, tests[:_FEW_TESTS])) >= len(tests[:_FEW_TESTS])


def belong_to_another_problem(tests: Sequence[StoredTest]) -> bool:
    """Tell whether the tests are surely another problem's, and not damaged tests of the game."""
    few, readable = tests[: 2 * _FEW_TESTS], []
    for test in (test for test in few if test.input.entry.size < _MAX_BYTES):
        with suppress(Refused):
            readable.append(_read(test, answer_needed=False))
    if any(map(_has_no_wrong_answer, readable)):
        return False
    are_illegal = len(few) >= _FEW_TESTS and 2 * len(readable) < len(few)
    return are_illegal or 2 * sum(map(_has_the_shape, few)) < len(few)


def _has_the_shape(test: StoredTest) -> bool:
    """Tell whether the test looks like a line with T and lines of three tokens, even if damaged."""
    head = test.input.entry.read(_HEAD_BYTES).replace(b"\0", b"")
    first, *others = [words for line in head.splitlines() if (words := line.split())] or [[]]
    triples = sum(len(words) == 3 for words in others)
    # Half of the lines being triples is not enough: "1 / 3 / 5 6 7" is an array and its length.
    has_t_lines = first == [b"%d" % len(others)]
    return len(first) == 1 and triples > 0 and 2 * triples + has_t_lines > len(others)


@dataclass(frozen=True)
class GameReader:
    # This is a function because `judge` needs no bounds, and must work if they cannot be read.
    bounds: Callable[[], Bounds]
    answers_needed: bool

    def read(self, test: StoredTest, verifies: bool = True) -> LoadedTest[File]:
        return read_checked(test, self.answers_needed)

    def admit(self, test: StoredTest) -> File:
        cases, bounds = read_checked(test, answer_needed=False).input, self.bounds()
        if len(cases) not in bounds.cases or not all(map(bounds.holds, cases)):
            advice = "see `fxx audit`, or widen --bounds"
            raise Refused(f"{test.input.name} is outside the bounds: {advice}")
        return cases

    def validate(self, test: StoredTest, thoroughly: bool = False) -> Validation[File]:
        return validate(test, self.bounds())


def read_checked(test: StoredTest, answer_needed: bool) -> LoadedTest[File]:
    """Read a test. Refuse it if its answer file is wrong, which would fail right solutions."""
    if not _has_no_wrong_answer(loaded := _read(test, answer_needed)):
        cause = f"as a test of HDU 5945, the answer file of {test.input.name} is itself wrong"
        advice = "If these tests are for another problem, pass --plain or --problem."
        raise Refused(f"{cause}: see `fxx audit`. {advice}")
    return loaded


def _has_no_wrong_answer(test: LoadedTest[File]) -> bool:
    return test.answer is None or not tokens.first_difference(answers_to(test.input), test.answer)


def _read(test: StoredTest, answer_needed: bool) -> LoadedTest[File]:
    """Parse a test. Programs get the cases reformatted, so a BOM in the file does them no harm."""
    test.require_usable(answer_needed)
    try:
        cases = tuple(read_input(test.input.data, test.input.name))
        answer = read_answers(test.answer.data, test.answer.name) if test.answer else None
    except BadLine as error:
        advice = "If these tests are not for HDU 5945, pass --plain or --problem."
        raise Refused(f"{error}\n{advice}") from None
    if answer is None:
        note = "The input has no answer file, so fxx computed the answers."
        return LoadedTest(cases, None, note)
    return LoadedTest(cases, answer)


def answers_to(cases: File) -> bytes:
    return format_answers([intervals.fewest_moves(*case) for case in cases]).encode()


def validate(test: StoredTest, bounds: Bounds) -> Validation[File]:
    try:
        cases = read_legal(test.input.data.replace(b"\r\n", b"\n"), test.input.name, bounds)
    except BadLine as error:
        return Validation(Flaw(test.input.name, error.line, error.cause))
    values = {"T": [len(cases)], **dict(zip("Xkt", zip(*cases, strict=True), strict=True))}
    flaws = _answer_flaws(cases, test.answer) if test.answer else []
    return Validation(cases, flaws, extremes(values))


def extremes(values: Mapping[str, Sequence[int]]) -> list[str]:
    """Describe the least and the greatest value of each variable, in the form "T = 20"."""
    return [f"{name} = {end}" for name in "TXkt" for end in sorted(_ends(values[name]))]


def _ends(values: Sequence[int]) -> set[int]:
    return {values[0], values[-1]} if isinstance(values, range) else {min(values), max(values)}


def read_legal(data: bytes, name: str, bounds: Bounds) -> File:
    """Parse an input strictly. Raise BadLine if it is malformed or outside the bounds."""

    def require(variable: str, value: int) -> None:
        if value not in (span := bounds.by_name()[variable]):
            why = f"it must be from {span[0]} to {span[-1]}"
            raise BadInput(f"{variable} = {value} is out of range: {why}")

    def check(case: Case) -> None:
        for variable, value in zip("Xkt", case, strict=True):
            require(variable, value)

    limits = bounds.cases[-1], judge_format.LENIENT_MAX_VALUE
    cases = tuple(read_input(data, name, strict=True, limits=limits, check=check))
    try:
        require("T", len(cases))
    except BadInput as refusal:
        raise BadLine(name, 1, str(refusal)) from None
    return cases


def _answer_flaws(cases: File, answer: Stored) -> list[Flaw]:
    if answer.data.startswith(codecs.BOM_UTF8):
        return [Flaw(answer.name, 1, "it starts with a BOM, which a judge reads as output")]
    try:
        data = read_answers(answer.data, answer.name)
    except BadLine as error:
        return [Flaw(answer.name, error.line, error.cause)]
    if (count := tokens.count(data)) != len(cases):
        return [Flaw(answer.name, None, f"expected {len(cases)} answers, found {count}")]
    flaws = []
    for case, token in zip(cases, re.finditer(rb"\S+", data), strict=True):
        if token[0] != b"%d" % (right := intervals.fewest_moves(*case)):
            line = 1 + max(data.count(end, 0, token.start()) for end in (b"\n", b"\r"))
            cause = f"the answer to {case} is {right}, not {token[0][:30].decode()}"
            flaws.append(Flaw(answer.name, line, cause))
    return flaws
