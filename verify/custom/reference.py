"""Get answers from the reference: the trusted, and often slow, solution to the user's problem.

The time limit for a run is a base time, which depends on how much the answer is needed, plus extra
time for a long input. An input is skipped if earlier runs show that it would take too long.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy

from verify.budgets import Budgets
from verify.custom.inputs import TestInput
from verify.custom.solvers import Solver
from verify.custom.speed import MEASURABLE_TOKENS, SpeedRecord
from verify.engine.oracle import Answer, Lack, NoAnswer
from verify.engine.shrink import Attempt, OutOfBudget
from verify.errors import ProblemFailed
from verify.running.pool import Pool

# The extra time for each token of the input. It is enough for a linear solution in Python.
_SECONDS_PER_TOKEN = 1e-5


class Reference:
    def __init__(self, solver: Solver, budgets: Budgets) -> None:
        self.solver, self._budgets = solver, budgets
        # `generate` sets this, as judge data needs every answer. A search can do without some.
        self.must_answer = False
        self._speed = SpeedRecord()
        self._quickest: float | None = None  # The CPU time of the quickest run.
        self._slowest_test = 0.0  # The CPU time of the slowest run on a stored test.
        self.seconds = 0.0  # The CPU time of all runs together.
        self.shortest_too_slow: TestInput | None = None

    def learn_from(self, other: "Reference") -> None:
        """Copy the speed measurements that another thread has made of the same reference."""
        self._quickest, self._speed = other._quickest, deepcopy(other._speed)

    def answer(self, test: TestInput) -> Answer:
        if self._is_hopeless(test):
            return NoAnswer(Lack.SKIPPED)
        base_seconds, seconds = self._base_seconds(test), self._time_limit(test)
        try:
            answer, spent = self.solver.solve(test, seconds) or (None, seconds)
        except ProblemFailed as error:
            return NoAnswer(Lack.FAILED, str(error))
        self.seconds += spent
        if answer is None:
            self._note_too_slow(test, base_seconds)
            who = f"the reference {self.solver.name}"
            return NoAnswer(Lack.TOO_SLOW, f"{who} took over {seconds:.0f} s or too much memory")
        self._quickest = min(spent, spent if self._quickest is None else self._quickest)
        if test.file:
            self._slowest_test = max(self._slowest_test, spent)
        elif not test.is_edited:  # Only generated inputs come in order of rising size.
            self._speed.note_answer(test, spent)
        return answer

    def guesses(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float
    ) -> list[bytes | None]:
        """Return quick, unconfirmed answers. An entry is None if `answer` has to be called."""
        asked = [test for test in inputs if not self._is_hopeless(test)]
        patience = self._budgets.forked_answer_seconds + 2 * (self._quickest or 0)
        runs = self.solver.guess(pool, asked, seconds, patience)
        self.seconds += sum(run[1] for run in runs if run) if self.seconds else 0
        guessed = zip(asked, runs, strict=True)
        timely = {test: run[0] for test, run in guessed if run and run[1] <= self._time_limit(test)}
        return [timely.get(test) for test in inputs]

    def within_budget(self, attempt: Attempt[TestInput]) -> Attempt[TestInput]:
        """Wrap `attempt`, so that shrinking ends once the reference has used up its time."""
        deadline = self.seconds + self._budgets.reference_shrink_seconds

        def limited(candidates: Iterable[TestInput]) -> Iterator[TestInput]:
            for candidate in candidates:
                if self.seconds > deadline:
                    raise OutOfBudget
                yield candidate

        return lambda candidates: attempt(limited(candidates))

    def _note_too_slow(self, test: TestInput, base_seconds: float) -> None:
        # A shrunk text may be illegal, so a hang on a short one says nothing about speed.
        if not test.is_edited or test.weight > MEASURABLE_TOKENS:
            self._speed.note_too_slow(test, base_seconds)
            known = self.shortest_too_slow or test
            self.shortest_too_slow = min(known, test, key=lambda slow: len(slow.text))

    def _base_seconds(self, test: TestInput) -> float:
        budgets = self._budgets
        if test.is_answer_stored:
            return budgets.confirming_seconds
        if test.file or (self.must_answer and not test.is_edited) or not self.seconds:
            return budgets.needed_answer_seconds
        has_answered = self._quickest is not None
        return budgets.optional_answer_seconds if has_answered else budgets.confirming_seconds

    def _time_limit(self, test: TestInput) -> float:
        # An input that was shrunk from a stored test may take as long as that test did.
        usual = self._slowest_test if test.is_edited else self._quickest or 0
        return self._base_seconds(test) + 2 * usual + _SECONDS_PER_TOKEN * test.weight

    def _is_hopeless(self, test: TestInput) -> bool:
        if self._speed.rules_out(test, self._base_seconds(test)):
            return True
        is_optional = not (test.file or test.is_edited or self.must_answer)
        return is_optional and self._speed.predicts_timeout(test, self._time_limit(test))
