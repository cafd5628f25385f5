"""Run batches of cases, and narrow a failing batch down to a legal test.

A batch is an input with thousands of cases. The statement allows at most 20, so a failing batch
only points to a fault. The batch is split until a part that is legal fails too.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import inf

from verify import tokens
from verify.engine.oracle import Answer, Mismatch, Oracle, WrongPart
from verify.engine.trials import Judge, Task, Trial
from verify.hdu5945.batches import CaseBatch
from verify.running.model import Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import Verdict

_BATCH_SECONDS = 0.5  # A batch that takes longer than this is split.
# A run goes on after its first wrong case. So if cases are costly, a batch should take this long.
_SHORT_SECONDS = 0.12
# To account for start-up, a run of n cases costs the budget at least _START_SECONDS / n.
_START_SECONDS = 0.004
# `has_time` extends a share of the budget by the time that this many starts of the program take.
_FREE_STARTS = 16


class _BatchOracle(Oracle[CaseBatch]):
    def text(self, batch: CaseBatch) -> str:
        return batch.text()

    def expected(self, batch: CaseBatch) -> bytes:
        return batch.expected()

    def compare(self, batch: CaseBatch, expected: Answer, actual: bytes) -> Mismatch | None:
        assert isinstance(expected, bytes)
        if not (difference := tokens.first_difference(expected, actual)):
            return None
        return Mismatch([], WrongPart(difference[0] + 1, None, *difference[1:]))


class Unfinished(Exception):
    """The caller's time ran out, or the caller stopped, before all the batches were run."""


class BatchRunner:
    def __init__(self, pool: Pool, program: Program, seconds: float) -> None:
        """`seconds` is the budget for the program's own time on batches."""
        self._judge, self._program = Judge(_BatchOracle(), pool), program
        self._seconds, self._spent = seconds, 0.0
        self._passed: set[int] = set()
        # The program cannot handle a batch with more cases than this, so such a batch is split.
        self._max_cases = inf
        self.cases = 0  # The number of cases in the batches that have passed.

    def has_time(self, share: float = 1) -> bool:
        """Tell whether less than this share of the budget has been spent."""
        starts = _FREE_STARTS * self._program.start_seconds
        return self._spent < min(self._seconds, share * self._seconds + starts)

    def learn_from(self, other: "BatchRunner") -> None:
        """Share another runner's record of passed batches, and copy its limit on their size."""
        self._passed, self._max_cases = other._passed, other._max_cases

    def measure(self, probe: CaseBatch) -> None:
        """Time a batch of tiny cases. If each case is costly, keep later batches short."""
        (trial,) = self._judge.attempt(
            [Task(self._program, probe, self._program.cut_short(_BATCH_SECONDS))]
        )
        if (seconds := trial.run.cpu_seconds) > 2 * self._program.start_seconds:
            self._max_cases = min(self._max_cases, len(probe) * max(1, _SHORT_SECONDS / seconds))

    def failing(
        self, batches: Sequence[CaseBatch], goes_on: Callable[[], bool]
    ) -> Iterator[tuple[CaseBatch, Run]]:
        """Yield each legal batch or part that fails. Raise Unfinished if `goes_on` says no."""
        rest = list(batches)  # Start afresh after each yield: the caller may have used the pool.
        while failure := self._first_failing(rest := list(self._split_to_size(rest)), goes_on):
            suspect, run, wrong = failure.input, failure.run, failure.wrong_part
            del rest[: rest.index(suspect) + 1]
            if suspect.legal() is not None:
                yield suspect, run
                continue
            a_part_failed, max_cases = False, self._max_cases
            if run.stopped:  # Blame the size now, since the caller may stop before a part fails.
                self._max_cases = min(max_cases, len(suspect) // 4)
            # The first wrong answer usually points at the failing part, so try that place first.
            likely = [suspect.ending_at(wrong.number)] if wrong and wrong.number else []
            for part in chain(
                self.failing(likely, goes_on), self.failing(suspect.parts(), goes_on)
            ):
                a_part_failed, self._max_cases = True, max_cases
                yield part
            if not a_part_failed:  # Every part passed, so the batch was too long for the program.
                self._max_cases = min(self._max_cases, len(suspect) // 2)

    def _split_to_size(self, batches: Iterable[CaseBatch]) -> Iterator[CaseBatch]:
        for batch in batches:
            if hash(batch) not in self._passed:
                too_large = len(batch) > self._max_cases and batch.legal() is None
                yield from self._split_to_size(batch.parts()) if too_large else [batch]

    def _first_failing(
        self, batches: list[CaseBatch], goes_on: Callable[[], bool]
    ) -> Trial[CaseBatch] | None:
        ceiling = self._program.cut_short(_BATCH_SECONDS)

        def tasks() -> Iterator[Task[CaseBatch]]:
            for batch in batches:
                if not goes_on():
                    raise Unfinished
                yield Task(self._program, batch, ceiling)

        for trial in self._judge.attempt(tasks()):
            batch, run = trial.input, trial.run
            self._spent += max(run.cpu_seconds + run.asleep_seconds, _START_SECONDS / len(batch))
            if trial.verdict is not Verdict.AC:
                return trial
            self._passed.add(hash(batch))
            self.cases += len(batch)
        return None
