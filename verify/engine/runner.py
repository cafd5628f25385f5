"""Run the tests of one search, count them, and decide when the search has done enough.

A problem's `stages` method calls the runner, and so sets the order of the search. Each method that
runs tests yields the failing trials. Small tests may run in the fork server (see screening.py).
A normal run is a run outside the fork server.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from math import inf
from typing import Generic, TypeVar

from verify.budgets import Budgets
from verify.engine.oracle import Input
from verify.engine.screening import Screen, Screened
from verify.engine.tally import MIN_COMPARED, Effort, Search, Stress, Tally
from verify.engine.trials import Judge, Task, Trial, generous
from verify.errors import GeneratorFailed
from verify.running.model import Program
from verify.running.threads import Progress, silent
from verify.running.verdicts import Verdict

_T = TypeVar("_T")

# Before a deadline, the fork server's extra tests get at most this share of the time.
_FORK_SERVER_SHARE = 0.25
_MAX_DISPUTES = 30  # The search gives up after this many: see `Stress.disputes`.
# If too few outputs were compared, the minimum number of tests grows by at most this factor.
_MAX_GROWTH = 5
# A test that passes in the fork server still gets a normal run if it is costly. That is, if it uses
# _WORSE times the most time (plus _NOISE_SECONDS) or memory so far, or these fractions of a limit.
_WORSE, _NOISE_SECONDS = 1.25, 0.005
_NEAR_TIME_LIMIT, _NEAR_MEMORY_LIMIT = 0.5, 0.9


@dataclass(frozen=True)
class SearchOptions:
    seconds: float
    seed: int = 0
    effort: Effort = Effort.FULL
    progress: Progress = silent
    # Whether to go on after the first fault.
    finds_all: bool = False
    # The fraction of the usual shrinking budget to spend on a failure.
    shrink_share: float = 1
    # Whether the search, and then shrinking, must end after `seconds`. If not, `seconds` is only
    # the least time to search, and the search also has to run its minimum number of tests.
    is_deadline: bool = False


class SearchRunner(Generic[Input]):
    def __init__(
        self,
        judge: Judge[Input],
        search: Search[Input],
        builds: Sequence[Program],
        options: SearchOptions,
        budgets: Budgets,
    ) -> None:
        """Prepare to test several builds of one solution. The first build has no sanitizers."""
        self.judge, self.plain, self.options, self.budgets = judge, builds[0], options, budgets
        self._builds, self._search = builds, search
        self._inputs = self.until_failure(search.inputs)
        self.screen = Screen(judge, builds, search.screening)
        # Tests that have been made but not yet counted. The next one is at the end.
        self._waiting: list[Screened[Input]] = []
        # Required tests that have passed in the fork server, and still need a normal run.
        self._owed: deque[Screened[Input]] = deque()
        # The number of tests that did not come from `search.inputs`, such as stored tests.
        self._extras = 0
        # When the required tests were done. The fork server's extra tests are timed from then.
        self._minimum_reached = 0.0
        self._started = time.monotonic()
        # The CPU times of the first tests, which mostly measure the program's start-up.
        self.first_times: list[float] = []
        self._first_tests = search.screening.first_tests if search.screening else 0
        self._latest_size = 0
        # An error from making inputs. The inputs that were made before it are still judged.
        self.generator_failure: GeneratorFailed | None = None
        self.result = Stress(search, search.minimum, options.is_deadline)
        # The limits at which a run is stopped. A TLE is confirmed later with a longer run.
        limits = self.plain.limits
        self.ceiling = replace(generous(limits), cpu_seconds=limits.cpu_seconds)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_to_deadline(self) -> float:
        return self.options.seconds - self.elapsed if self.options.is_deadline else inf

    def failures(
        self,
        stored: Iterable[Input],
        stages: Callable[["SearchRunner[Input]"], Iterator[Trial[Input]]],
    ) -> Iterator[Trial[Input]]:
        """Run the whole search. Its clock stands still while the caller handles a failure."""
        self.screen.prepare()
        opening = chain(self._run_stored(stored), self.run_tests(self._first_tests, may_fork=False))
        for trial in chain(opening, stages(self), self.run_owed()):
            if objection := self.judge.oracle.objection(trial.input):
                self.generator_failure = GeneratorFailed(objection)
                break
            self.update_result()
            if dispute := self.judge.oracle.dispute(trial.input):
                self.result.disputes.append(dispute)
                if len(self.result.disputes) == _MAX_DISPUTES:
                    break
                continue
            yield trial
            self._started = time.monotonic() - self.result.search_seconds
        self.update_result()

    def until_failure(self, items: Iterator[_T]) -> Iterator[_T]:
        """Yield the items until the generator of inputs fails, and record that failure."""
        try:
            yield from items
        except GeneratorFailed as error:
            self.generator_failure = error

    def _run_stored(self, stored: Iterable[Input]) -> Iterator[Trial[Input]]:
        for test in stored:
            if self._extras and self.seconds_to_deadline <= 0:
                self.result.skipped_stored_tests = True
                return
            self._report_progress("running the stored tests", 0)
            yield from self.run_extra([test])

    def run_extra(self, inputs: Iterable[Input]) -> Iterator[Trial[Input]]:
        """Run these inputs normally, even if the search is out of time."""
        for test in self.until_failure(iter(inputs)):
            trials = [*self._attempt([test])]
            self._count_normal(trials[0])
            self._extras += 1
            yield from islice((trial for trial in trials if trial.failed), 1)

    def run_tests(self, number: int, may_fork: bool = True) -> Iterator[Trial[Input]]:
        """Run the next `number` inputs of the search, as far as time allows."""
        result, waiting, wanted = self.result, self._waiting, self.result.tests + number
        while result.tests < wanted and self.has_time():
            if not waiting:
                window = self.screen.next_window(self._inputs, wanted - result.tests, may_fork)
                if not window:
                    result.ran_out = True
                    return
                waiting += reversed(window)
            while waiting and self.seconds_to_deadline > 0 and self._is_cleared(waiting[-1]):
                self._count_forked(waiting.pop())
            upcoming = (waiting[place] for place in reversed(range(len(waiting))))
            uncleared = takewhile(
                lambda test: self.has_time() and not self._is_cleared(test), upcoming
            )
            for trial in self._attempt(test.input for test in uncleared):
                if trial.program is self.plain:
                    self._count_normal(trial, waiting.pop())
                if trial.failed:
                    yield trial
                    break  # The caller has used the pool, which cancelled the remaining runs.

    def run_owed(self) -> Iterator[Trial[Input]]:
        """Run the required tests normally, so that no AC depends on the fork server alone."""
        result, owed = self.result, self._owed

        def may_go_on(_: object = None) -> bool:
            self._report_progress("running tests normally", 1 - len(owed) / self._search.minimum)
            return not result.findings and self._is_within_cap(self.elapsed)

        while owed and may_go_on():
            for trial in self._attempt(test.input for test in takewhile(may_go_on, list(owed))):
                if trial.program is self.plain:
                    if not result.fork_server_differed:
                        result.forked.remove(self._search.cases(trial.input), owed[0].is_compared)
                    self._count_normal(trial, owed.popleft())
                if trial.failed:
                    yield trial
                    break  # The caller has used the pool, which cancelled the remaining runs.

    def has_time(self) -> bool:
        """Return whether the search still needs more seconds or more tests, and may go on."""
        result, spent = self.result, self.elapsed
        result.minimum = self._minimum(spent)
        share = spent / self.options.seconds
        if not self.options.is_deadline:
            share = min(share, result.tests / max(1, result.minimum))
        self._report_progress("searching", share)
        return share < 1 and self._is_within_cap(spent)

    def _report_progress(self, activity: str, share: float) -> None:
        result, size = self.result, self._search.size_format.format(self._latest_size)
        counts = f"{result.tests:,} run, {result.compared:,} compared"
        rate = f"{result.tests / (self.elapsed or 1):,.0f} a second"
        self.options.progress(f"{activity}: {counts}, {size}, {rate}", share)

    def _attempt(self, inputs: Iterable[Input]) -> Iterator[Trial[Input]]:
        tasks = (Task(build, test, self.ceiling) for test in inputs for build in self._builds)
        return self.judge.attempt(tasks)

    def _is_cleared(self, test: Screened[Input]) -> bool:
        """Return whether a test can skip its normal run. The costliest tests never can."""
        result, limits = self.result, self.plain.limits
        seconds = _WORSE * result.worst_cpu_seconds + _NOISE_SECONDS
        return self.screen.clears(
            test,
            min(seconds, _NEAR_TIME_LIMIT * limits.cpu_seconds),
            min(_WORSE * result.worst_peak_bytes, _NEAR_MEMORY_LIMIT * limits.memory_bytes),
        )

    def _count_normal(self, trial: Trial[Input], screened: Screened[Input] | None = None) -> None:
        result, run = self.result, trial.run
        if screened and not self.screen.agrees(screened, trial):
            result.forked, result.fork_server_differed = Tally(), True
        self._add(result.normal, trial.input, trial.verdict in (Verdict.AC, Verdict.WA))
        if run.cpu_seconds > result.worst_cpu_seconds:
            result.worst_cpu_seconds, result.slowest = run.cpu_seconds, trial.input
        result.worst_peak_bytes = max(result.worst_peak_bytes, run.peak_bytes)
        if len(self.first_times) < self._first_tests:
            self.first_times.append(run.cpu_seconds)

    def _count_forked(self, screened: Screened[Input]) -> None:
        is_required = self.result.tests < self._search.minimum + self._extras
        if is_required and self.options.effort is Effort.FULL:
            self._owed.append(screened)
        self._add(self.result.forked, screened.input, screened.is_compared)

    def _add(self, tally: Tally, test: Input, is_compared: bool) -> None:
        self._latest_size = (size := self._search.size(test))[0]
        tally.add(self._search.cases(test), size if is_compared else None)

    def _is_within_cap(self, spent: float) -> bool:
        cap = 0 if self.options.is_deadline else self.budgets.max_search_seconds
        return spent < max(self.options.seconds, cap)

    def _minimum(self, spent: float) -> int:
        """Return the minimum number of tests, which is higher while the fork server is in use."""
        result, options = self.result, self.options
        least = max(self._search.minimum + self._extras, self._tests_for_enough_comparisons())
        most = max(least, self._search.fork_server_minimum)
        if result.ran_out:
            return min(most, result.tests)
        if result.tests < least:
            self._minimum_reached = spent
        allowed = _FORK_SERVER_SHARE * options.seconds if options.is_deadline else inf
        allowed = min(allowed, self.budgets.fork_server_seconds)
        if self.screen.is_in_use and spent < self._minimum_reached + allowed:
            return most
        return max(least, min(result.tests, result.minimum))

    def _tests_for_enough_comparisons(self) -> int:
        """Return how many tests in all would give enough comparisons, or 0 if more won't help."""
        result = self.result
        most = max(MIN_COMPARED, _MAX_GROWTH * self._search.minimum)
        is_in_reach = result.compared * most >= MIN_COMPARED * result.tests
        if self.options.effort is not Effort.FULL or not is_in_reach:
            return 0
        return result.comparisons_lacking and result.tests + result.comparisons_lacking

    def update_result(self) -> None:
        self.result.normal_runs_owed = len(self._owed)
        self.result.search_seconds = self.elapsed
        self.result.minimum = self._minimum(self.result.search_seconds)
