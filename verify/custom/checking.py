"""Decide whether an output is right, by comparing tokens or by asking a checker."""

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
from verify.text import MAX_QUOTED, decoded, one_line, spelled_out, window
from verify.tokens import Comparison

# A function of the input, the expected output and the solution's output that returns None if the
# solution is right. It may raise `NeedsAnswer` if the expected output is None.
Compare = Callable[[TestInput, bytes | None, bytes], Mismatch | None]
# If two numbers differ by no more than this, the report suggests --tolerance.
_CLOSE = Comparison(Decimal("1e-4"), Decimal("1e-4"))
_OBVIOUS_ERROR = Decimal("0.05")
_GARBAGE = b"this is not an answer ?!\n-987654321 #\n"
# The number of inputs on which a checker gets the chance to reject an empty output.
_EMPTY_TRIES = 20
_OPPOSITES = {b"yes": b"no", b"no": b"yes"}


def by_tokens(comparison_for: Callable[[TestInput], Comparison]) -> Compare:
    def compare(test: TestInput, expected: bytes | None, actual: bytes) -> Mismatch | None:
        if expected is None:
            raise NeedsAnswer
        comparison = comparison_for(test)
        if not (difference := comparison.first_difference(expected, actual)):
            fault = comparison.spacing_fault(expected, actual)
            return Mismatch([fault], _whole_outputs(expected, actual)) if fault else None
        index, wanted, got = difference
        notes = tokens.miscount(expected, actual)
        if wanted and got:
            words = [decoded(wanted), decoded(got)]
            right, wrong = (
                spelled_out(window(word, tokens.shared_length(*words))) for word in words
            )
            notes.append(f"Expected `{right}`, got `{wrong}` (token {index + 1:,}).")
            notes += _hint(wanted, got, comparison)
        if not expected.strip():  # This may be intended, but a failed export is more likely.
            notes.insert(0, "The expected output is empty: is that meant?")
        clarity = _clarity(comparison, expected, actual)
        return Mismatch(notes, WrongPart(index + 1, None, wanted, got), clarity)

    return compare


def _clarity(comparison: Comparison, expected: bytes, actual: bytes) -> float:
    """Return the largest numeric error, scaled so that 1 is too large to be a rounding error."""
    if not comparison.has_tolerance:
        return 1
    tolerances = filter(None, (comparison.relative, comparison.absolute))
    obvious = max([_OBVIOUS_ERROR, *(10 * tolerance for tolerance in tolerances)])
    return float(tokens.largest_error(expected, actual, obvious) / obvious)


def without_its_checker(cause: str) -> Compare:
    """Return a stand-in for an unusable checker: equal tokens pass, and all else is undecided."""

    def compare(test: TestInput, expected: bytes | None, actual: bytes) -> None:
        if expected is None:
            raise NeedsAnswer
        if tokens.first_difference(expected, actual):
            doubt = "an output differs from its answer, and may be right"
            raise Undecided(f"undecided: {doubt}. {cause}")

    return compare


class TestedChecker:
    """A comparison that asks a checker, and tests the checker before it trusts the verdict.

    An acceptance counts only if the checker rejects nonsense and notices missing output.
    A rejection counts only if the checker accepts the expected output.
    """

    def __init__(
        self,
        checker: Checker,
        budgets: Budgets,
        from_package: bool = False,
        award: Callable[[TestInput, bytes, bytes], Award | None] = lambda *_: None,
    ) -> None:
        self._checker, self._from_package, self._award = checker, from_package, award
        self._seconds, self._nonsense_seconds = budgets.checker_seconds, budgets.nonsense_seconds
        self._is_tested, self._rejects_empty, self._empty_tries = False, from_package, 0

    def __call__(self, test: TestInput, expected: bytes | None, actual: bytes) -> Mismatch | None:
        if not (objection := self._checker.objection(test, expected, actual, self._seconds)):
            self._require_rejection(test, expected, actual)
            self._require_full_length(test, expected, actual)
            return None
        # Two kinds of answer need not be valid outputs: an empty one, which is usual if the checker
        # does not read it, and a package's answer file, which may hold only hints for the checker.
        if expected and expected.strip() and not (self._from_package and test.is_answer_stored):
            self._require_answer_accepted(test, expected)
        return Mismatch([objection], _whole_outputs(expected or b"", actual))

    def _require_full_length(self, test: TestInput, expected: bytes | None, actual: bytes) -> None:
        """Guard against a checker that accepts a cut-off output, as one that uses `zip` may."""
        if self._rejects_empty:
            return
        if actual.strip() and self._empty_tries < _EMPTY_TRIES:
            self._empty_tries += 1
            try:
                objection = self._checker.objection(test, expected, b"", self._nonsense_seconds)
            except (ProblemFailed, Undecided, NeedsAnswer) as error:
                objection = repr(error)
            if objection:
                self._rejects_empty = True
                return
        # An empty output may be right for some inputs, so without an answer, try more inputs first.
        if expected is None and self._empty_tries < _EMPTY_TRIES:
            raise NeedsAnswer
        if expected is None or tokens.count(actual) < tokens.count(expected):
            cause = f"{self._checker.name} accepts an empty output, so it cannot be trusted."
            raise CheckerUnfit(str(test.failure(f"{cause} Make it check the output's length.")))

    def _require_answer_accepted(self, test: TestInput, expected: bytes) -> None:
        if objection := self._checker.objection(test, expected, expected, self._seconds):
            message = f"the expected output is itself not accepted. {objection}"
            raise AnswerRejected(str(test.failure(message, expected=expected)), objection)

    def _require_rejection(self, test: TestInput, expected: bytes | None, accepted: bytes) -> None:
        """Raise CheckerUnfit if the checker accepts nonsense. Once it passes, skip this test."""
        # A checker that gives points may accept every output, and give nonsense fewer points.
        if self._is_tested or (expected is not None and self._award(test, expected, accepted)):
            self._is_tested = True
            return
        is_function, passed = isinstance(self._checker, CheckFunction), []
        for rubbish in _altered(accepted), _GARBAGE:
            try:
                cause = self._checker.objection(test, expected, rubbish, self._nonsense_seconds)
                self._is_tested = bool(cause)
                passed += [] if self._is_tested else [rubbish]
            except CheckerUnfit:
                raise
            except (ProblemFailed, Undecided, NeedsAnswer):
                # A crash counts as a rejection only for `check`. A program that crashes on
                # nonsense may still exit with 0 for every well-formed wrong answer.
                self._is_tested = is_function
            if self._is_tested:
                return
        if not passed:
            self._is_tested = True
        elif accepted.strip() or (expected or b"").strip():
            cause = f"{self._checker.name} accepts `{one_line(passed[0])}`, so it cannot be trusted"
            rule = "To reject an output, return False or fail an assert."
            raise CheckerUnfit(str(test.failure(f"{cause}. {rule if is_function else EXIT_CODES}")))
        elif expected is None:  # If the right output is empty, a checker may not read it at all.
            raise NeedsAnswer


def _altered(output: bytes) -> bytes:
    r"""Return an output of the same shape, in which every token is wrong.

    >>> _altered(b"YES\n3 0.5 abc\n")
    b'NO\n-987654321 -987654321 rubbish\n'
    """

    def wrong(match: re.Match[bytes]) -> bytes:
        if opposite := _OPPOSITES.get((word := match[0]).lower()):
            return opposite.upper() if word.isupper() else opposite.title()
        return b"-987654321" if re.match(rb"[-+.]?\d", word) else b"rubbish"

    return re.sub(rb"\S+", wrong, output[:MAX_QUOTED] if output.strip() else b"0\n")


def _whole_outputs(expected: bytes, actual: bytes) -> WrongPart:
    return WrongPart(None, None, expected[:MAX_QUOTED], actual[:MAX_QUOTED])


def _hint(wanted: bytes, got: bytes, comparison: Comparison) -> list[str]:
    if wanted.lower() == got.lower():
        return ["They differ only in letter case: if the problem allows that, pass --ignore-case."]
    if not comparison.has_tolerance and b"." in wanted + got and _CLOSE.allows(wanted, got):
        return ["They are close: if the problem allows that, pass --tolerance."]
    a, b = tokens.integers(wanted + b" " + got) or (0, 0)
    if a != b and (a - b) % 2**32 == 0:
        return ["They differ by a multiple of 2^32: overflow?"]
    return []
