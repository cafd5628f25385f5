"""Search for inputs that a solution fails, and turn them into findings."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice, takewhile
from statistics import median
from typing import Generic

from verify.engine import trials
from verify.engine.batches import BatchRunner, Spent
from verify.engine.diagnose import SHRINK_RUNS, Diagnoser, Distinct
from verify.engine.problem import Batch, Input
from verify.engine.results import Stress
from verify.engine.steering import Steering
from verify.engine.trials import Judge, Task, Trial
from verify.running.model import CannotRun, Program, Starved
from verify.running.verdicts import Verdict
from verify.threads import Progress, silent

# Once a solution is known to be too slow, the search does not wait for it again.
_BRIEF_SECONDS = 0.2


def stress(
    judge: Judge[Input],
    builds: Sequence[Program],
    seconds: float = 10,
    seed: int = 0,
    shrink_runs: int = SHRINK_RUNS,
    progress: Progress = silent,
    every: bool = False,
) -> Stress[Input]:
    """Try the builds of a solution, the plain one first, to the first fault or for every one."""
    plain = builds[0]
    rounds = Rounds(judge, builds, seconds, seed, progress)
    diagnoser = Diagnoser(judge, plain, rounds.scout, shrink_runs, progress)
    result, full = rounds.result, trials.generous(plain.limits)
    distinct = Distinct(diagnoser, result.findings)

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
            if trials.is_borderline(trial):
                borderline = [max([*borderline, trial], key=trials.share_of_limit)]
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
            rounds.ceiling = replace(full, cpu_seconds=_BRIEF_SECONDS + plain.start_cost / 100)
    judge.pool.cancel()
    return result


def counterexample(
    judge: Judge[Input], program: Program, seconds: float, seed: int, progress: Progress
) -> Trial[Input] | None:
    """For judge data, where it need not be the smallest."""
    result = stress(judge, [program], seconds, seed, SHRINK_RUNS // 10, progress)
    if result.undecided:
        raise Starved(f"the stress test of {program.name} reached its hard cap")
    return result.finding.trial if result.finding else None


# Even an unfinished core ends here, unless the search was asked to be longer.
HARD_CAP_SECONDS = 900
# The smallest files and cases come first, so that a small fault is not passed over for a large one.
_FIRST_FILES, _FIRST_STEPS = 9, 4
_FILES_A_ROUND = 40
# Steering needs a build of its own, which most faults can do without.
_FIRST_STEERED_ROUND = 3
# When a known fault fills the batches, this many failing files of a round are looked at.
_MAX_FAILING_BATCHES = 5


class Rounds(Generic[Input]):
    def __init__(
        self,
        judge: Judge[Input],
        builds: Sequence[Program],
        seconds: float,
        seed: int,
        progress: Progress,
    ) -> None:
        self._judge, self._builds, self._plain = judge, builds, builds[0]
        self._seconds, self._seed, self._progress = seconds, seed, progress
        self._inputs = judge.problem.inputs(seed)
        self._steps = judge.problem.exhaustive()
        self._unfinished_step: list[tuple[str, Sequence[Batch[Input]]]] = []
        self._times: list[float] = []
        self._started = time.monotonic()
        self.result: Stress[Input] = Stress(judge.problem.core())
        self.scout: BatchRunner[Input] = BatchRunner(judge.pool, self._plain)
        # At first a slow run ends at the time limit: a clear excess is quicker to show elsewhere.
        limits = self._plain.limits
        self.ceiling = replace(trials.generous(limits), cpu_seconds=limits.cpu_seconds)

    def failures(self) -> Iterator[Trial[Input]]:
        """Failed runs of legal files. The clock stands still while the caller holds one."""
        for trial in self._rounds():
            self._tally()
            yield trial
            self._started = time.monotonic() - self.result.search_seconds
        self._tally()

    def _rounds(self) -> Iterator[Trial[Input]]:
        yield from self._files(_FIRST_FILES)
        for _ in range(_FIRST_STEPS):
            yield from self._exhaust()
        yield from self._files(_FILES_A_ROUND)
        slowest = max(self._times, default=0) - median(self._times or [0])
        scouts = self._judge.problem.scouts(self._seed, self._plain.constants, slowest)
        steering = None
        for number in count(1):
            if not self._has_time():
                return
            yield from self._batches(next(scouts, ()))
            yield from self._exhaust()
            if number == _FIRST_STEERED_ROUND:
                steering = self._steering()
            if steering and self._may_scout():
                found = steering.round()
                self.result.traced_runs = steering.runs
                for given in found:
                    yield from self._batches(self._judge.problem.around(given, slowest))
            # Past the core, a program that is slow to start gains more from batches.
            done, left = self.result.files, self.result.core - self.result.files
            few = max(4, _FILES_A_ROUND // self._plain.start_cost)
            yield from self._files(min(left, _FILES_A_ROUND) if left > 0 else few)
            if self.result.files == done:
                return

    def _files(self, number: int) -> Iterator[Trial[Input]]:
        waiting: deque[tuple[str, Input]] = deque()
        wanted = self.result.files + number

        def inputs() -> Iterator[Input]:
            """Made only when they are due, since one can take a second."""
            yield from [given for _, given in waiting]
            for each in islice(self._inputs, wanted - self.result.files - len(waiting)):
                waiting.append(each)
                yield each[1]

        while self.result.files < wanted and self._has_time():
            due = takewhile(lambda _: self._has_time(), inputs())
            tasks = (Task(build, given, self.ceiling) for given in due for build in self._builds)
            for trial in self._judge.attempt(tasks):
                if trial.program is self._plain:
                    self.result.count(waiting.popleft()[0], trial)
                    self._times += [trial.run.cpu_seconds] * (self.result.files <= self.result.core)
                if trial.failed:
                    yield trial
                    break  # The caller's runs have cancelled these.
            else:
                if self.result.files < wanted and not waiting:  # There are no more.
                    self.result.core = min(self.result.core, self.result.files)
                return

    def _exhaust(self) -> Iterator[Trial[Input]]:
        self._unfinished_step = self._unfinished_step or list(islice(self._steps, 1))
        for words, batches in self._unfinished_step:
            with suppress(Spent):
                yield from self._confirmed(batches)
                self.result.exhausted, self._unfinished_step = words, []

    def _batches(self, batches: Sequence[Batch[Input]]) -> Iterator[Trial[Input]]:
        with suppress(Spent):
            yield from self._confirmed(batches)

    def _confirmed(self, batches: Sequence[Batch[Input]]) -> Iterator[Trial[Input]]:
        failures = 0
        for batch, run in self.scout.failing(batches, self._may_scout):
            given = batch.legal()
            assert given is not None
            task = Task(self._plain, given, self.ceiling)
            # The scout waits less long than a judge does.
            (trial,) = self._judge.attempt([task]) if run.stopped else [self._judge.of(task, run)]
            if trial.failed:
                yield trial
                if (failures := failures + 1) == _MAX_FAILING_BATCHES:
                    raise Spent

    def _steering(self) -> Steering[Input] | None:
        can_steer = any(True for _ in self._judge.problem.probes(self._seed))
        if can_steer and self._plain.build_traced and self._may_scout():
            self._progress("compiling with tracing", 0)
            with suppress(CannotRun):  # Not every compiler can trace.
                return Steering(self._judge, self._plain.build_traced(), self._seed)
        return None

    def _may_scout(self) -> bool:
        if self.result.findings:  # No pass is at stake, and known faults make batches slow.
            return time.monotonic() - self._started < self._seconds
        in_core = self.result.files < self.result.core
        return self._has_time() and (self.scout.has_allowance() or not in_core)

    def _has_time(self) -> bool:
        spent = time.monotonic() - self._started
        share = min(spent / self._seconds, self.result.files / max(1, self.result.core))
        self._progress("searching", share)
        return share < 1 and spent < max(self._seconds, HARD_CAP_SECONDS)

    def _tally(self) -> None:
        self.result.search_seconds = time.monotonic() - self._started
        if not self.result.findings:  # From then on, the shrinker uses the scout too.
            self.result.scouted = self.scout.cases
