"""Search for an input that a solution fails."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic

from verify.judging import margins
from verify.judging.problem import Input
from verify.judging.trials import Judge, Task, Trial
from verify.running.model import Program
from verify.running.progress import Progress, silent
from verify.stress.diagnose import SHRINK_RUNS, Finding, diagnose

# Even an unfinished core ends here, unless the search was asked to be longer.
HARD_CAP_SECONDS = 900


@dataclass
class Stress(Generic[Input]):
    # How many files a pass needs.
    core: int
    kinds: Counter[str] = field(default_factory=Counter)
    cases: int = 0
    search_seconds: float = 0
    worst_cpu_seconds: float = 0
    worst_peak_bytes: int = 0
    # Runs over a limit that were within it when run again.
    unconfirmed: int = 0
    finding: Finding[Input] | None = None

    @property
    def files(self) -> int:
        return self.kinds.total()

    @property
    def undecided(self) -> bool:
        return self.finding is None and self.files < self.core

    def count(self, kind: str, trial: Trial[Input]) -> None:
        self.kinds[kind] += 1
        self.cases += trial.problem.cases(trial.input)
        self.worst_cpu_seconds = max(self.worst_cpu_seconds, trial.run.cpu_seconds)
        self.worst_peak_bytes = max(self.worst_peak_bytes, trial.run.peak_bytes)


def stress(
    judge: Judge[Input],
    builds: Sequence[Program],
    seconds: float = 10,
    seed: int = 0,
    shrink_runs: int = SHRINK_RUNS,
    progress: Progress = silent,
) -> Stress[Input]:
    """Try each input on each build of the solution, the plain one first, until one fails."""
    result: Stress[Input] = Stress(judge.problem.core())
    ceiling = margins.ceiling(builds[0].limits)
    borderline: list[Trial[Input]] = []

    def next_failure() -> Trial[Input] | None:
        """Go on to the next clear failure. When time is up, settle for the worst borderline one."""
        started = time.monotonic() - result.search_seconds
        kinds: list[str] = []

        def tasks() -> Iterator[Task[Input]]:
            rest = islice(judge.problem.inputs(seed), result.files, None)
            for done, (kind, given) in enumerate(rest, result.files):
                spent = time.monotonic() - started
                share = min(spent / seconds, done / result.core)
                if share >= 1 or spent >= max(seconds, HARD_CAP_SECONDS):
                    return
                progress("searching", share)
                kinds.append(kind)
                yield from (Task(build, given, ceiling) for build in builds)

        for index, trial in enumerate(judge.attempt(tasks())):
            result.search_seconds = time.monotonic() - started
            if not trial.program.sanitized:
                result.count(kinds[index // len(builds)], trial)
            if margins.is_borderline(trial):
                borderline[:] = [max([*borderline, trial], key=margins.load)]
            elif trial.failed:
                return trial
        return borderline.pop() if borderline else None

    while not result.finding and (failure := next_failure()):
        result.finding = diagnose(judge, failure, builds[0], shrink_runs, progress)
        result.unconfirmed += result.finding is None
    judge.pool.cancel()
    return result
