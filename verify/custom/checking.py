"""Decide whether an output is right: by its tokens, or by a checker that has itself been tested."""

import re
from collections.abc import Callable
from decimal import Decimal

from verify import tokens
from verify.budgets import Budgets
from verify.custom.checkers import EXIT_CODES, Checker, CheckFunction, NeedsAnswer
from verify.custom.inputs import TestInput
from verify.engine.oracle import Mismatch, WrongPart
from verify.errors import AnswerRejected, CheckerUnfit, ProblemFailed, Undecided
from verify.formats.scoring import Award
from verify.text import MAX_QUOTED, abridged, decoded, one_line, spelled_out
from verify.tokens import Comparison

# From the input, the expected output and the solution's. Without the second, it may raise
# `NeedsAnswer`.
Compare = Callable[[TestInput, bytes | None, bytes], Mismatch | None]
_CLOSE = Comparison(Decimal("1e-4"), Decimal("1e-4"))
_PLAIN_ERROR = Decimal("0.05")
_GARBAGE = b"this is not an answer ?!\n-987654321 #\n"
# The number of inputs on which a checker gets the chance to reject an empty output.
_EMPTY_TRIES = 20
_OPPOSITES = {b"yes": b"no", b"no": b"yes"}


def by_tokens(comparison_for: Callable[[TestInput], Comparison]) -> Compare:
    def compare(given: TestInput, expected: bytes | None, actual: bytes) -> Mismatch | None:
        if expected is None:
            raise NeedsAnswer
        comparison = comparison_for(given)
        if not (found := comparison.first_difference(expected, actual)):
            fault = comparison.spacing_fault(expected, actual)
            return Mismatch([fault], _whole(expected, actual)) if fault else None
        index, wanted, got = found
        notes = tokens.miscount(expected, actual)
        if wanted and got:
            a, b = (spelled_out(abridged(decoded(word))[0]) for word in (wanted, got))
            notes += [f"Token {index + 1:,} is {b}, and not {a}.", *_hint(wanted, got, comparison)]
        if not expected.strip():  # That can be meant, but a failed export is the likelier cause.
            notes.insert(0, "The expected output is empty: is that meant?")
        clarity = _clarity(comparison, expected, actual)
        return Mismatch(notes, WrongPart(index + 1, None, wanted, got), clarity)

    return compare


def _clarity(comparison: Comparison, expected: bytes, actual: bytes) -> float:
    """The largest error, as a share of one that nobody would take for rounding."""
    if not comparison.has_tolerance:
        return 1
    plain = max([_PLAIN_ERROR, *(10 * e for e in (comparison.relative, comparison.absolute) if e)])
    return float(tokens.largest_error(expected, actual, plain) / plain)


def without_its_checker(cause: str) -> Compare:
    """Without the package's own rule, only an output with the answer's tokens can be judged."""

    def compare(given: TestInput, expected: bytes | None, actual: bytes) -> None:
        if expected is None:
            raise NeedsAnswer
        if tokens.first_difference(expected, actual):
            raise Undecided(
                f"undecided: an output differs from its answer, and may be right. {cause}"
            )

    return compare


class TestedChecker:
    """A checker may accept only once it has rejected rubbish, and reject only what is no answer."""

    def __init__(
        self,
        checker: Checker,
        budgets: Budgets,
        from_package: bool = False,
        award: Callable[[TestInput, bytes, bytes], Award | None] = lambda *_: None,
    ) -> None:
        self._checker, self._from_package, self._award = checker, from_package, award
        self._seconds, self._nonsense_seconds = budgets.checker_seconds, budgets.nonsense_seconds
        self._is_tested, self._rejects_empty, self._empty_passes = False, from_package, 0

    def __call__(self, given: TestInput, expected: bytes | None, actual: bytes) -> Mismatch | None:
        if not (words := self._checker.objection(given, expected, actual, self._seconds)):
            self._require_rejections(given, expected, actual)
            self._require_whole_output(given, expected, actual)
            return None
        # A checker that needs no answer is often given an empty one, and a package's answer
        # files need not be outputs.
        if expected and expected.strip() and not (self._from_package and given.is_answer_stored):
            self._require_acceptance(given, expected)
        return Mismatch([words], _whole(expected or b"", actual))

    def _require_whole_output(self, test: TestInput, expected: bytes | None, actual: bytes) -> None:
        """Guard against a checker that forgets the output's length, as one built on `zip` does."""
        if self._rejects_empty:
            return
        if actual.strip() and self._empty_passes < _EMPTY_TRIES:
            self._empty_passes += 1
            try:
                objection = self._checker.objection(test, expected, b"", self._nonsense_seconds)
            except (ProblemFailed, Undecided, NeedsAnswer) as error:
                objection = repr(error)
            if objection:
                self._rejects_empty = True
                return
        # For a few inputs an empty output may be right, so without an answer fxx tries more inputs.
        if expected is None and self._empty_passes < _EMPTY_TRIES:
            raise NeedsAnswer
        if expected is None or tokens.count(actual) < tokens.count(expected):
            cause = f"{self._checker.name} accepts an empty output, so it cannot be trusted."
            raise CheckerUnfit(str(test.failure(f"{cause} Make it check the output's length.")))

    def _require_acceptance(self, given: TestInput, expected: bytes) -> None:
        if own := self._checker.objection(given, expected, expected, self._seconds):
            words = f"the expected output is itself not accepted. {own}"
            raise AnswerRejected(str(given.failure(words, expected=expected)), own)

    def _require_rejections(
        self, given: TestInput, expected: bytes | None, accepted: bytes
    ) -> None:
        # One that gives points may accept any output, and tell the outputs apart by those.
        if self._is_tested or (expected is not None and self._award(given, expected, accepted)):
            self._is_tested = True
            return
        is_function, passed = isinstance(self._checker, CheckFunction), []
        for rubbish in _altered(accepted), _GARBAGE:
            try:
                self._is_tested = bool(
                    self._checker.objection(given, expected, rubbish, self._nonsense_seconds)
                )
                passed += [] if self._is_tested else [rubbish]
            except CheckerUnfit:
                raise
            except (ProblemFailed, Undecided, NeedsAnswer):
                # A program that crashes on rubbish may still exit with 0 for every wrong answer.
                self._is_tested = is_function
            if self._is_tested:
                return
        if not passed:
            self._is_tested = True
        elif accepted.strip() or (expected or b"").strip():
            words = (
                f"{self._checker.name} accepts `{one_line(passed[0])}`, so it cannot be trusted."
            )
            advice = "It must return False or fail an assert." if is_function else EXIT_CODES
            raise CheckerUnfit(str(given.failure(f"{words} {advice}")))
        elif expected is None:  # Where nothing is to be printed, a checker may read nothing.
            raise NeedsAnswer


def _altered(output: bytes) -> bytes:
    r"""An output of the same shape, in which every token is wrong.

    >>> _altered(b"YES\n3 0.5 abc\n")
    b'NO\n-987654321 -987654321 rubbish\n'
    """

    def wrong(found: re.Match[bytes]) -> bytes:
        if opposite := _OPPOSITES.get((word := found[0]).lower()):
            return opposite.upper() if word.isupper() else opposite.title()
        return b"-987654321" if re.match(rb"[-+.]?\d", word) else b"rubbish"

    return re.sub(rb"\S+", wrong, output[:MAX_QUOTED] if output.strip() else b"0\n")


def _whole(expected: bytes, actual: bytes) -> WrongPart:
    return WrongPart(None, None, expected[:MAX_QUOTED], actual[:MAX_QUOTED])


def _hint(wanted: bytes, got: bytes, comparison: Comparison) -> list[str]:
    if wanted.lower() == got.lower():
        return ["They differ only in letter case: if the problem allows that, pass --ignore-case."]
    if not comparison.has_tolerance and b"." in wanted + got and _CLOSE.allows(wanted, got):
        return ["They are close: if the problem allows that, pass --tolerance."]
    a, b = tokens.integers(wanted + b" " + got) or (0, 0)
    return (
        ["They differ by a multiple of 2^32: overflow?"] if a != b and (a - b) % 2**32 == 0 else []
    )
