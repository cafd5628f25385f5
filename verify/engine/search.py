"""Search for inputs that a solution fails, and turn them into findings."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, islice, takewhile
from statistics import median
from typing import Generic

from verify.engine.batches import BatchRunner, Unfinished
from verify.engine.diagnose import SHRINK_RUNS, Diagnoser, DistinctFaults, failure_note
from verify.engine.problem import Batch, Effort, Input, Search
from verify.engine.steering import GuidedSearch
from verify.engine.trials import (
    Finding,
    Judge,
    Task,
    Trial,
    generous,
    is_borderline,
    share_of_limit,
)
from verify.errors import CannotRun, GeneratorFailed, Undecided
from verify.running.model import Program
from verify.running.threads import Progress, silent
from verify.running.verdicts import Verdict

DEFAULT_SECONDS = 10
# As a time to search, this leaves just the core.
CORE_ONLY = 1e-9
# Even an unfinished core ends here, unless the search was asked to be longer.
HARD_CAP_SECONDS = 900
# Once a solution is known to be too slow, the search waits only so long for each run.
_KNOWN_SLOW_SECONDS = 0.2
# The smallest files and cases come first, so that a small fault is not passed over for a large one.
_FIRST_FILES, _FIRST_STEPS = 9, 4
_FILES_A_ROUND, _LEAST_FILES_A_ROUND = 40, 4
# Steering needs a build of its own, which most faults can do without.
_FIRST_STEERED_ROUND = 3
# When a known fault fills the batches, this many failing files of a round are looked at.
_MAX_FAILING_BATCHES = 5


@dataclass
class Stress(Generic[Input]):
    """What a stress test did, and what it found."""

    search: Search[Input]
    # How many files a pass needs, and how many were run.
    core: int
    files: int = 0
    # In those files, and in batches.
    file_cases: int = 0
    batch_cases: int = 0
    traced_runs: int = 0
    exhausted: str | None = None
    search_seconds: float = 0
    worst_cpu_seconds: float = 0
    worst_peak_bytes: int = 0
    # Runs over a limit that were within it when run again.
    unconfirmed: int = 0
    findings: list[Finding[Input]] = field(default_factory=list)

    @property
    def finding(self) -> Finding[Input] | None:
        return self.findings[0] if self.findings else None

    @property
    def cases(self) -> int:
        return self.file_cases + self.batch_cases

    @property
    def undecided(self) -> bool:
        return not self.findings and self.files < self.core


def stress(
    judge: Judge[Input],
    builds: Sequence[Program],
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    shrink_runs: int = SHRINK_RUNS,
    progress: Progress = silent,
    every: bool = False,
    effort: Effort = Effort.FULL,
) -> Stress[Input]:
    """Try the builds of a solution, the plain one first, to the first fault or for every one."""
    plain, search = builds[0], judge.problem.search(seed, effort)
    rounds = _Rounds(judge, search, builds, seconds, seed, progress)
    diagnoser = Diagnoser(judge, plain, rounds.batch_runner, shrink_runs, progress)
    result, full = rounds.result, generous(plain.limits)
    distinct = DistinctFaults(diagnoser, search, result.findings)

    def clear_failures() -> Iterator[Trial[Input]]:
        """And at the end, the worst of those that were only just over a limit."""
        borderline: list[Trial[Input]] = []
        for trial in rounds.failures():
            if trial.verdict is Verdict.TLE and distinct.has(Verdict.TLE):
                continue
            if trial.verdict is Verdict.TLE and rounds.ceiling != full:
                rounds.ceiling = full
                if finding := diagnoser.far_too_slow(trial):
                    result.findings.append(finding)
                else:
                    (trial,) = judge.attempt([Task(plain, trial.input, full)])
                    result.unconfirmed += not trial.failed
            if is_borderline(trial):
                borderline = [max([*borderline, trial], key=share_of_limit)]
            elif trial.failed:
                yield trial
        yield from borderline

    for trial in clear_failures():
        if not result.findings:
            finding = diagnoser.diagnose(trial)
            result.findings += [finding] if finding else []
            result.unconfirmed += finding is None
        if result.findings and not every:
            break
        if result.findings:
            distinct.add_from(trial)
        if distinct.has(Verdict.TLE):
            short = plain.cut_short(_KNOWN_SLOW_SECONDS)
            rounds.ceiling = replace(full, cpu_seconds=short.cpu_seconds)
    judge.pool.cancel()
    if rounds.generator_failure and not result.findings:
        raise rounds.generator_failure
    if rounds.generator_failure:
        result.findings[0].notes.append(failure_note(rounds.generator_failure))
    return result


def counterexample(
    judge: Judge[Input], program: Program, seconds: float, seed: int, progress: Progress
) -> Trial[Input] | None:
    """For judge data, where it need not be the smallest, and so gets a tenth of the shrinking."""
    result = stress(judge, [program], seconds, seed, SHRINK_RUNS // 10, progress)
    if result.undecided:
        raise Undecided(f"the stress test of {program.name} reached its hard cap")
    return result.finding.trial if result.finding else None


class _Rounds(Generic[Input]):
    """Rounds of legal files, batches and steering. The seed fixes their order."""

    def __init__(
        self,
        judge: Judge[Input],
        search: Search[Input],
        builds: Sequence[Program],
        seconds: float,
        seed: int,
        progress: Progress,
    ) -> None:
        self._judge, self._builds, self._plain = judge, builds, builds[0]
        self._seconds, self._seed, self._progress = seconds, seed, progress
        self._inputs, self._batching = self._until_failure(search.inputs), judge.problem.batching
        self._steps = self._batching.exhaustive() if self._batching else iter(())
        self._unfinished_step: list[tuple[str, Sequence[Batch[Input]]]] = []
        self._times: list[float] = []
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
        for trial in self._rounds():
            self._tally()
            yield trial
            self._started = time.monotonic() - self.result.search_seconds
        self._tally()

    def _until_failure(self, inputs: Iterator[Input]) -> Iterator[Input]:
        try:
            yield from inputs
        except GeneratorFailed as error:
            self.generator_failure = error

    def _rounds(self) -> Iterator[Trial[Input]]:
        yield from self._files(_FIRST_FILES)
        for _ in range(_FIRST_STEPS):
            yield from self._exhaust()
        yield from self._files(_FILES_A_ROUND)
        slowest = max(self._times, default=0) - median(self._times or [0])
        steering, guided = self._judge.problem.steering, None
        random: Iterator[Sequence[Batch[Input]]] = iter(())
        if self._batching:
            random = self._batching.random(self._seed, self._plain.constants, slowest)
        for number in count(1):
            if not self._has_time():
                return
            yield from self._batches(next(random, ()))
            yield from self._exhaust()
            if number == _FIRST_STEERED_ROUND:
                guided = self._guided()
            if steering and guided and self._may_run_batches():
                found = guided.round()
                self.result.traced_runs = guided.runs
                for given in found:
                    yield from self._batches(steering.around(given, slowest))
            # Past the core, a program that is slow to start gains more from batches.
            done, left = self.result.files, self.result.core - self.result.files
            few = max(_LEAST_FILES_A_ROUND, _FILES_A_ROUND // self._plain.start_cost)
            yield from self._files(min(left, _FILES_A_ROUND) if left > 0 else few)
            if self.result.files == done:
                return

    def _files(self, number: int) -> Iterator[Trial[Input]]:
        waiting: deque[Input] = deque()
        wanted = self.result.files + number

        def inputs() -> Iterator[Input]:
            """Made only when they are due, since one can take a second."""
            yield from list(waiting)
            for given in islice(self._inputs, wanted - self.result.files - len(waiting)):
                waiting.append(given)
                yield given

        while self.result.files < wanted and self._has_time():
            due = takewhile(lambda _: self._has_time(), inputs())
            tasks = (Task(build, given, self.ceiling) for given in due for build in self._builds)
            for trial in self._judge.attempt(tasks):
                if trial.program is self._plain:
                    waiting.popleft()
                    self._count(trial)
                if trial.failed:
                    yield trial
                    break  # The caller's runs have cancelled these.
            else:
                if self.result.files < wanted and not waiting:  # There are no more.
                    self.result.core = min(self.result.core, self.result.files)
                return

    def _count(self, trial: Trial[Input]) -> None:
        result, run = self.result, trial.run
        result.files += 1
        result.file_cases += self._batching.cases(trial.input) if self._batching else 1
        result.worst_cpu_seconds = max(result.worst_cpu_seconds, run.cpu_seconds)
        result.worst_peak_bytes = max(result.worst_peak_bytes, run.peak_bytes)
        if result.files <= result.core:
            self._times.append(run.cpu_seconds)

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

    def _guided(self) -> GuidedSearch[Input] | None:
        steering, build = self._judge.problem.steering, self._plain.build_traced
        if steering and build and self._may_run_batches():
            self._progress("compiling with tracing", 0)
            with suppress(CannotRun):  # Not every compiler can trace.
                return GuidedSearch(self._judge, steering, build(), self._seed)
        return None

    def _may_run_batches(self) -> bool:
        if self.result.findings:  # No pass is at stake, and known faults make batches slow.
            return time.monotonic() - self._started < self._seconds
        in_core = self.result.files < self.result.core
        return self._has_time() and (self.batch_runner.has_allowance() or not in_core)

    def _has_time(self) -> bool:
        spent = time.monotonic() - self._started
        share = min(spent / self._seconds, self.result.files / max(1, self.result.core))
        self._progress("searching", share)
        return share < 1 and spent < max(self._seconds, HARD_CAP_SECONDS)

    def _tally(self) -> None:
        self.result.search_seconds = time.monotonic() - self._started
        if not self.result.findings:  # From then on, the shrinker runs batches too.
            self.result.batch_cases = self.batch_runner.cases
