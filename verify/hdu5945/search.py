"""Search for a failing input of HDU 5945, in legal tests and in batches of thousands of cases."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from statistics import median

from reference.problem import File
from verify import tokens
from verify.engine.runner import SearchRunner
from verify.engine.screening import Screening
from verify.engine.selection import DEFAULT_TESTS
from verify.engine.tally import Effort, Search
from verify.engine.trials import Task, Trial
from verify.hdu5945 import batches, files, reasons, sampling, survey
from verify.hdu5945.batch_runner import BatchRunner, Unfinished
from verify.hdu5945.batches import CaseBatch, within
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.selection import plan

_SEEDED_TESTS = 300  # The number of tests from `files.search_files` that a full search must run.
_BEFORE_HACKS = 12  # This many of them run before the tests of hacks.py.
_SHORT_MINIMUMS = {Effort.SHORT: 250, Effort.SHORTEST: 90}
# A test may run in the fork server if its values of X add up to at most this.
_SMALL_SUM_OF_X = 20_000
# This many more tests run before the first batch, since a batch can cost as much as 100 tests.
_BEFORE_BATCHES = 7
# The smallest cases are enumerated early, so that a small fault is found before a large one.
_FIRST_STEPS = 4
_TESTS_PER_ROUND, _LEAST_TESTS_PER_ROUND = 40, 4
# If a known fault fails every batch, only this many failing tests of a round are examined.
_MAX_FAILURES_PER_ROUND = 5
# The enumeration ends at the first step beyond this X that has no case within the bounds.
_MAX_EMPTY_X = 100
SCREENING = Screening[File](lambda test: sum(c.x for c in test) <= _SMALL_SUM_OF_X, first_tests=9)


def search(bounds: Bounds, seed: int, effort: Effort, minimum: int | None) -> Search[File]:
    full = _SEEDED_TESTS + DEFAULT_TESTS + len([*files.hack_files(), *files.box_files()])
    return Search(
        minimum or _SHORT_MINIMUMS.get(effort, full),
        _inputs(bounds, seed),
        partial(_pieces, bounds),
        SCREENING,
        size_format="X = {:,}",
        size=lambda test: (max(test).x, len(test)),
        cases=len,
    )


def _inputs(bounds: Bounds, seed: int) -> Iterator[File]:
    seeded = (test for _, test in files.search_files(seed, bounds))
    yield from islice(seeded, _BEFORE_HACKS)
    yield from map(bounds.fitted, files.hack_files())
    yield from islice(seeded, _SEEDED_TESTS - _BEFORE_HACKS)
    yield from _default_data(bounds)
    yield from map(bounds.fitted, files.box_files())
    yield from seeded


@cache
def _default_data(bounds: Bounds) -> list[File]:
    return [test.file for test in plan(0, DEFAULT_TESTS, bounds)]


def _pieces(bounds: Bounds, test: File, actual: bytes | None) -> Iterable[tuple[Hashable, File]]:
    """Make a test of each suspect case. Its label is (`survey.region`, `reasons.error_sign`)."""
    printed = tokens.integers(actual or b"")
    suspects = dict.fromkeys(test, 0)
    if printed and len(printed) == len(test):
        signs = {case: reasons.error_sign(case, n) for case, n in zip(test, printed, strict=True)}
        suspects = {case: sign for case, sign in signs.items() if sign}
    return [((survey.region(case), sign), bounds.sized((case,))) for case, sign in suspects.items()]


class Stages:
    """Each round runs random batches, one step of the enumeration of small cases, and tests."""

    def __init__(self, runner: SearchRunner[File], bounds: Bounds, batches: BatchRunner) -> None:
        self._runner, self._bounds, self._batches = runner, bounds, batches
        self._steps = self._enumeration()
        self._unfinished_step: list[tuple[str, Sequence[CaseBatch]]] = []

    def failures(self) -> Iterator[Trial[File]]:
        runner, result = self._runner, self._runner.result
        yield from runner.run_tests(_BEFORE_BATCHES)
        for _ in range(_FIRST_STEPS):
            yield from self._enumerate_further()
        yield from runner.run_tests(_TESTS_PER_ROUND)
        slowest = result.worst_cpu_seconds - median(runner.first_times or [0])
        rounds = sampling.rounds(runner.options.seed, runner.plain.constants, slowest)
        while not result.ran_out and runner.has_time():
            with suppress(Unfinished):
                yield from self._run(within(next(rounds), self._bounds))
            yield from self._enumerate_further()
            if (left := result.minimum - result.tests) > 0:
                yield from runner.run_tests(min(left, _TESTS_PER_ROUND))
                continue
            yield from runner.run_owed()
            # Beyond the minimum, a program that is slow to start gains more from batches.
            few = max(_LEAST_TESTS_PER_ROUND, _TESTS_PER_ROUND // runner.plain.start_cost)
            yield from runner.run_tests(few)

    def _enumeration(self) -> Iterator[tuple[str, Sequence[CaseBatch]]]:
        proviso = "" if self._bounds == STATEMENT else " that the bounds allow"
        for description, step in batches.exhaustive():
            if legal := within(step, self._bounds):
                yield description + proviso, legal
            elif step[0].rows[0, 0] > min(self._bounds.x[-1], _MAX_EMPTY_X):
                return

    def _enumerate_further(self) -> Iterator[Trial[File]]:
        self._unfinished_step = self._unfinished_step or list(islice(self._steps, 1))
        for description, step in self._unfinished_step:
            with suppress(Unfinished):
                yield from self._run(step)
                self._runner.result.stage_note = f"In batches of cases, it passed {description}."
                self._unfinished_step = []

    def _run(self, step: Sequence[CaseBatch]) -> Iterator[Trial[File]]:
        runner, failures = self._runner, 0
        try:
            for batch, run in self._batches.failing(step, self._may_run_batches):
                runner.result.extra_cases = self._batches.cases
                task = Task(runner.plain, batch.cases(), runner.ceiling)
                # A batch is stopped sooner than a judge would stop it, so it may need another run.
                judge = runner.judge
                (trial,) = judge.attempt([task]) if run.stopped else [judge.of(task, run)]
                if trial.failed:
                    yield trial
                    if (failures := failures + 1) == _MAX_FAILURES_PER_ROUND:
                        raise Unfinished
        finally:
            runner.result.extra_cases = self._batches.cases

    def _may_run_batches(self) -> bool:
        runner, result = self._runner, self._runner.result
        if result.findings:  # The solution cannot be accepted, and known faults slow batches down.
            return runner.elapsed < runner.options.seconds
        # Legal tests are more likely to fail, so slow batches must not hold them up.
        share = result.tests / max(1, result.minimum)
        return runner.has_time() and (share >= 1 or self._batches.has_time(share))
