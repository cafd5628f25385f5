"""Ask the reference for an answer, as long as it can be expected to give one in time."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

from verify.budgets import Budgets
from verify.custom.inputs import TestInput
from verify.custom.solvers import FileSolver, ProgramSolver
from verify.custom.speed import MEASURABLE_TOKENS, SpeedRecord
from verify.engine.oracle import Answer, Lack, NoAnswer
from verify.engine.shrink import Attempt, OutOfBudget
from verify.errors import ProblemFailed
from verify.running.pool import Pool

# Each run of the reference also gets this many seconds for each token: enough for linear Python.
_SECONDS_A_TOKEN = 1e-5


class Reference:
    def __init__(self, solver: ProgramSolver | FileSolver, budgets: Budgets) -> None:
        self.solver, self._budgets = solver, budgets
        # Judge data needs every answer, where a search can do without some.
        self.must_answer = False
        self._speed = SpeedRecord()
        # The CPU time of its quickest run, and of its slowest run on a stored test.
        self._quickest: float | None = None
        self._slowest_test = 0.0
        self.seconds = 0.0
        # The shortest input that it was too slow for.
        self.shortest_too_slow: TestInput | None = None

    def learn_from(self, other: "Reference") -> None:
        """Take over what the same reference in another thread has learnt of its speed."""
        self._quickest, self._speed = other._quickest, deepcopy(other._speed)

    def answer(self, given: TestInput) -> Answer:
        if self._is_hopeless(given):
            return NoAnswer(Lack.SKIPPED)
        patience, seconds = self._patience(given), self._allowance(given)
        try:
            answer, spent = self.solver.solve(given, seconds) or (None, seconds)
        except ProblemFailed as error:
            return NoAnswer(Lack.FAILED, str(error))
        self.seconds += spent
        if answer is None:
            self._note_too_slow(given, patience)
            who = f"the reference {self.solver.name}"
            return NoAnswer(Lack.TOO_SLOW, f"{who} took over {seconds:.0f} s or too much memory")
        self._quickest = min(spent, spent if self._quickest is None else self._quickest)
        if given.file:
            self._slowest_test = max(self._slowest_test, spent)
        elif not given.is_edited:  # Only a search's inputs rise in size.
            self._speed.note_answer(given, spent)
        return answer

    def guesses(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float
    ) -> list[bytes | None]:
        """Answers from packs. None where only `answer` can tell."""
        asked = [given for given in inputs if not self._is_hopeless(given)]
        guessed = zip(asked, self.solver.guess(pool, asked, seconds), strict=True)
        found = {given: g[0] for given, g in guessed if g and g[1] <= self._allowance(given)}
        return [found.get(given) for given in inputs]

    def within_budget(self, attempt: Attempt[TestInput]) -> Attempt[TestInput]:
        """Wrap `attempt`, so that shrinking ends once the reference has used up its time."""
        most = self.seconds + self._budgets.reference_shrink_seconds

        def limited(candidates: Iterable[TestInput]) -> Iterator[TestInput]:
            for candidate in candidates:
                if self.seconds > most:
                    raise OutOfBudget
                yield candidate

        return lambda candidates: attempt(limited(candidates))

    def _note_too_slow(self, given: TestInput, patience: float) -> None:
        # An edited input may be illegal, and then the reference may hang however short it is.
        if not given.is_edited or given.weight > MEASURABLE_TOKENS:
            self._speed.note_too_slow(given, patience)
            known = self.shortest_too_slow or given
            self.shortest_too_slow = min(known, given, key=lambda slow: len(slow.text))

    def _patience(self, given: TestInput) -> float:
        budgets = self._budgets
        if given.is_answer_stored:
            return budgets.confirming_seconds
        if given.file or (self.must_answer and not given.is_edited) or not self.seconds:
            return budgets.needed_answer_seconds
        has_answered = self._quickest is not None
        return budgets.optional_answer_seconds if has_answered else budgets.confirming_seconds

    def _allowance(self, given: TestInput) -> float:
        # What is cut from a test may take as long as the test did.
        usual = self._slowest_test if given.is_edited else self._quickest or 0
        return self._patience(given) + 2 * usual + _SECONDS_A_TOKEN * given.weight

    def _is_hopeless(self, given: TestInput) -> bool:
        if self._speed.rules_out(given, self._patience(given)):
            return True
        is_a_searchs = not (given.file or given.is_edited or self.must_answer)
        return is_a_searchs and self._speed.is_too_quadratic(given, self._allowance(given))
