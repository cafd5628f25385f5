"""The order of a search: files, batches, steering and the slowest input. The seed fixes it."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, takewhile
from statistics import median
from typing import Generic, TypeVar

from verify.engine.batches import BatchRunner, Unfinished
from verify.engine.meter import CostMeter
from verify.engine.problem import Batch, Effort, Input, Search
from verify.engine.screening import Screen, Screened
from verify.engine.tally import MIN_COMPARED, Stress, Tally
from verify.engine.trials import Judge, Task, Trial, generous
from verify.errors import GeneratorFailed
from verify.running.model import Program
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

_T = TypeVar("_T")

# Even an unfinished core ends here, unless the search was asked to be longer.
HARD_CAP_SECONDS = 900
# The smallest files and cases come first, so that a small fault is not passed over for a large one.
_FIRST_FILES, _FIRST_STEPS = 9, 4
# A few more files come before any batch: for some solutions, one costs as much as a hundred.
_BEFORE_BATCHES = 7
_FILES_A_ROUND, _LEAST_FILES_A_ROUND = 40, 4
# When a known fault fills the batches, this many failing files of a round are looked at.
_MAX_FAILING_BATCHES = 5
# Where even packs are slow, a pass needs only as much of their larger core as fits in this.
_PACK_SECONDS = 12
# If too few outputs were compared, the core grows, but to at most this many times its size.
_MAX_CORE_GROWTH = 5
# After the first search for the slowest input, there is one for each so many files.
_FILES_A_CLIMB = 20_000
# A run in a pack gets a plain one if it is this much worse than the worst so far, or near a limit.
_WORSE, _NOISE_SECONDS, _NEAR_TIME_LIMIT, _NEAR_MEMORY_LIMIT = 1.25, 0.005, 0.5, 0.9


class Rounds(Generic[Input]):
    def __init__(
        self,
        judge: Judge[Input],
        search: Search[Input],
        builds: Sequence[Program],
        seconds: float,
        seed: int,
        progress: Progress,
        tests: Iterable[Input],
        effort: Effort,
    ) -> None:
        # Only a full search can end in a pass.
        self._is_full = effort is Effort.FULL
        self._judge, self._builds, self._plain = judge, builds, builds[0]
        self._seconds, self._seed, self._progress = seconds, seed, progress
        self._search, self._tests, self._batching = search, tests, judge.problem.batching
        self._inputs = self._until_failure(search.inputs)
        self._screen = Screen(judge, builds, search.screening)
        # The files that are made and not yet counted, the next one last.
        self._waiting: list[Screened[Input]] = []
        # The files of the core that have passed only in a pack.
        self._owed: deque[Screened[Input]] = deque()
        # The files that are beyond those of the search itself, such as stored tests.
        self._extras = 0
        # When the part of the core that every pass includes was done.
        self._least_done = 0.0
        self._steps = self._batching.exhaustive() if self._batching else iter(())
        self._unfinished_step: list[tuple[str, Sequence[Batch[Input]]]] = []
        self._meter = CostMeter(judge, self._plain)
        self._climbs = search.slowest(self._meter) if search.slowest else iter(())
        # The CPU times of the first files, which are mostly the program's start.
        self._first_times: list[float] = []
        self._started = time.monotonic()
        # It ends the inputs, but those that are under way are still judged.
        self.generator_failure: GeneratorFailed | None = None
        self.result = Stress(search, search.core)
        self.batch_runner: BatchRunner[Input] = BatchRunner(judge.pool, self._plain)
        # At first a slow run ends at the time limit: a clear excess is quicker to show elsewhere.
        limits = self._plain.limits
        self.ceiling = replace(generous(limits), cpu_seconds=limits.cpu_seconds)

    def failures(self) -> Iterator[Trial[Input]]:
        """Failed runs of legal files. The clock stands still while the caller holds one."""
        rounds = self._with_batches() if self._batching else self._with_climbs()
        opening = chain(self._extra(self._tests), self._files(_FIRST_FILES, False))
        for trial in chain(opening, rounds, self._owed_runs()):
            if objection := self._judge.problem.objection(trial.input):
                self.generator_failure = GeneratorFailed(objection)
                break
            self._tally()
            yield trial
            self._started = time.monotonic() - self.result.search_seconds
        self._tally()

    def _until_failure(self, inputs: Iterator[_T]) -> Iterator[_T]:
        try:
            yield from inputs
        except GeneratorFailed as error:
            self.generator_failure = error

    def _with_climbs(self) -> Iterator[Trial[Input]]:
        result, climbs = self.result, self._until_failure(self._climbs)
        while self._has_time() and (left := result.core - result.files) > 0:
            yield from self._files(min(left, self._screen.window))
        while not result.ran_out and result.files >= result.core:
            self._progress("searching for the slowest input", 0)
            self._meter.renew()
            yield from self._extra(next(climbs, ()))
            result.metered_runs = self._meter.runs
            yield from self._owed_runs()
            yield from self._files(_FILES_A_CLIMB)
            if not self._has_time():
                return

    def _with_batches(self) -> Iterator[Trial[Input]]:
        assert self._batching
        yield from self._files(_BEFORE_BATCHES)
        for _ in range(_FIRST_STEPS):
            yield from self._exhaust()
        yield from self._files(_FILES_A_ROUND)
        slowest = self.result.worst_cpu_seconds - median(self._first_times or [0])
        random = self._batching.random(self._seed, self._plain.constants, slowest)
        while not self.result.ran_out and self._has_time():
            yield from self._batches(next(random, ()))
            yield from self._exhaust()
            # Past the core, a program that is slow to start gains more from batches.
            if (left := self.result.core - self.result.files) <= 0:
                yield from self._owed_runs()
            few = max(_LEAST_FILES_A_ROUND, _FILES_A_ROUND // self._plain.start_cost)
            yield from self._files(min(left, _FILES_A_ROUND) if left > 0 else few)

    def _extra(self, inputs: Iterable[Input]) -> Iterator[Trial[Input]]:
        """Plain runs, whatever the time."""
        for given in self._until_failure(iter(inputs)):
            trials = [*self._judge.attempt(Task(b, given, self.ceiling) for b in self._builds)]
            self._count(trials[0])
            self._extras += 1
            yield from islice((each for each in trials if each.failed), 1)

    def _files(self, number: int, packs: bool = True) -> Iterator[Trial[Input]]:
        result, waiting, wanted = self.result, self._waiting, self.result.files + number
        while result.files < wanted and self._has_time():
            if not waiting:
                waiting += self._screen.next_window(self._inputs, wanted - result.files, packs)[
                    ::-1
                ]
                if not waiting:
                    result.ran_out = True
                    return
            while waiting and self._is_cleared(waiting[-1]):
                self._count_packed(waiting.pop())
            ahead = (waiting[place] for place in reversed(range(len(waiting))))
            due = takewhile(lambda each: self._has_time() and not self._is_cleared(each), ahead)
            tasks = (Task(b, each.input, self.ceiling) for each in due for b in self._builds)
            for trial in self._judge.attempt(tasks):
                if trial.program is self._plain:
                    self._count(trial, waiting.pop())
                if trial.failed:
                    yield trial
                    break  # The caller's runs have cancelled these.

    def _owed_runs(self) -> Iterator[Trial[Input]]:
        """Run the core normally, so that packs add to a pass and take nothing away from it."""
        result, owed = self.result, self._owed

        def may_go_on(_: object = None) -> bool:
            self._progress("running the core without packs", 1 - len(owed) / self._search.core)
            return not result.findings and self._is_within_cap(time.monotonic() - self._started)

        while owed and may_go_on():
            due = takewhile(may_go_on, list(owed))
            tasks = (Task(b, each.input, self.ceiling) for each in due for b in self._builds)
            for trial in self._judge.attempt(tasks):
                if trial.program is self._plain:
                    if not result.packs_differed:
                        result.packed.remove(self._cases(trial.input), owed[0].is_compared)
                    self._count(trial, owed.popleft())
                if trial.failed:
                    yield trial
                    break  # The caller's runs have cancelled these.

    def _is_cleared(self, each: Screened[Input]) -> bool:
        """So the worst time and memory, like any verdict, come from plain runs."""
        result, limits = self.result, self._plain.limits
        seconds = _WORSE * result.worst_cpu_seconds + _NOISE_SECONDS
        return self._screen.clears(
            each,
            min(seconds, _NEAR_TIME_LIMIT * limits.cpu_seconds),
            min(_WORSE * result.worst_peak_bytes, _NEAR_MEMORY_LIMIT * limits.memory_bytes),
        )

    def _count(self, trial: Trial[Input], screened: Screened[Input] | None = None) -> None:
        result, run = self.result, trial.run
        if screened and not self._screen.agrees(screened, trial):
            result.packed, result.packs_differed = Tally(), True
        self._add(result.normal, trial.input, trial.verdict in (Verdict.AC, Verdict.WA))
        if run.cpu_seconds > result.worst_cpu_seconds:
            result.worst_cpu_seconds, result.slowest = run.cpu_seconds, trial.input
        result.worst_peak_bytes = max(result.worst_peak_bytes, run.peak_bytes)
        if len(self._first_times) < _FIRST_FILES:
            self._first_times.append(run.cpu_seconds)

    def _count_packed(self, screened: Screened[Input]) -> None:
        if self._is_full and self.result.files < self._search.core + self._extras:
            self._owed.append(screened)
        self._add(self.result.packed, screened.input, screened.is_compared)

    def _add(self, tally: Tally, given: Input, is_compared: bool) -> None:
        tally.add(self._cases(given), self._search.size(given) if is_compared else None)

    def _cases(self, given: Input) -> int:
        return self._batching.cases(given) if self._batching else 1

    def _exhaust(self) -> Iterator[Trial[Input]]:
        self._unfinished_step = self._unfinished_step or list(islice(self._steps, 1))
        for words, batches in self._unfinished_step:
            with suppress(Unfinished):
                yield from self._confirmed(batches)
                self.result.exhausted, self._unfinished_step = words, []

    def _batches(self, batches: Sequence[Batch[Input]]) -> Iterator[Trial[Input]]:
        with suppress(Unfinished):
            yield from self._confirmed(batches)

    def _confirmed(self, batches: Sequence[Batch[Input]]) -> Iterator[Trial[Input]]:
        failures = 0
        for batch, run in self.batch_runner.failing(batches, self._may_run_batches):
            given = batch.legal()
            assert given is not None
            task = Task(self._plain, given, self.ceiling)
            # A batch is stopped sooner than a judge would stop it.
            (trial,) = self._judge.attempt([task]) if run.stopped else [self._judge.of(task, run)]
            if trial.failed:
                yield trial
                if (failures := failures + 1) == _MAX_FAILING_BATCHES:
                    raise Unfinished

    def _may_run_batches(self) -> bool:
        if self.result.findings:  # No pass is at stake, and known faults make batches slow.
            return time.monotonic() - self._started < self._seconds
        # The core's files are the likelier to fail, so slow batches must not hold them up.
        share = self.result.files / max(1, self.result.core)
        return self._has_time() and (share >= 1 or self.batch_runner.has_allowance(share))

    def _has_time(self) -> bool:
        self.result.core = self._core(spent := time.monotonic() - self._started)
        share = min(spent / self._seconds, self.result.files / max(1, self.result.core))
        self._progress("searching", share)
        return share < 1 and self._is_within_cap(spent)

    def _is_within_cap(self, spent: float) -> bool:
        return spent < max(self._seconds, HARD_CAP_SECONDS)

    def _core(self, spent: float) -> int:
        """How many files a pass needs. Packs raise that, as far as they suit the solution."""
        least = max(self._search.core + self._extras, self._files_for_enough_comparisons())
        most = max(least, self._search.screening.core if self._search.screening else 0)
        if self.result.ran_out:
            return min(most, self.result.files)
        if self.result.files < least:
            self._least_done = spent
        if self._screen.is_in_use and spent < self._least_done + _PACK_SECONDS:
            return most
        return max(least, min(self.result.files, self.result.core))

    def _files_for_enough_comparisons(self) -> int:
        """0 if enough outputs were compared, or if at the present rate there never will be."""
        result = self.result
        most = max(MIN_COMPARED, _MAX_CORE_GROWTH * self._search.core)
        is_in_reach = result.compared * most >= MIN_COMPARED * result.files
        lacking = result.comparisons_lacking if self._is_full and is_in_reach else 0
        return lacking and result.files + lacking

    def _tally(self) -> None:
        self.result.normal_runs_owed = len(self._owed)
        self.result.search_seconds = time.monotonic() - self._started
        self.result.core = self._core(self.result.search_seconds)
        self.result.batch_cases = self.batch_runner.cases
