"""Search for a file that a solution fails."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from verify.cases import order as inputs
from verify.judging import margins
from verify.judging.trials import Task, Trial, attempt
from verify.running.model import Program, Verdict
from verify.running.pool import Pool
from verify.running.progress import Progress, silent
from verify.stress.diagnose import SHRINK_SECONDS, Finding, diagnose


@dataclass(frozen=True)
class Stress:
    files: int
    cases: int
    kinds: dict[str, int]
    search_seconds: float
    worst_cpu_seconds: float
    worst_peak_bytes: int
    # Runs over a limit that were within it when run again.
    unconfirmed: int
    finding: Finding | None


def stress(
    pool: Pool,
    builds: Sequence[Program],
    seconds: float = 10,
    seed: int = 0,
    shrink_seconds: float = SHRINK_SECONDS,
    progress: Progress = silent,
) -> Stress:
    """Try each file on each build of the solution, the plain one first, until one fails."""
    search = _Search(pool, builds, seconds, seed, progress)
    finding, unconfirmed = None, 0
    while not finding and (failure := search.next_failure()):
        finding = diagnose(pool, failure, builds[0], shrink_seconds, progress)
        unconfirmed += finding is None
    pool.cancel()
    return Stress(
        files=sum(search.kinds.values()),
        cases=search.cases,
        kinds=dict(search.kinds),
        search_seconds=search.spent,
        worst_cpu_seconds=search.worst_cpu_seconds,
        worst_peak_bytes=search.worst_peak_bytes,
        unconfirmed=unconfirmed,
        finding=finding,
    )


class _Search:
    def __init__(
        self, pool: Pool, builds: Sequence[Program], seconds: float, seed: int, progress: Progress
    ) -> None:
        self._pool, self._builds, self._seconds = pool, builds, seconds
        self._seed, self._progress = seed, progress
        self._borderline: Trial | None = None
        self.kinds: Counter[str] = Counter()
        self.cases = 0
        self.spent = 0.0
        self.worst_cpu_seconds = 0.0
        self.worst_peak_bytes = 0

    def next_failure(self) -> Trial | None:
        """Go on to the next clear failure. When time is up, settle for the worst borderline one."""
        started = time.monotonic() - self.spent
        ceiling = margins.ceiling(self._builds[0].limits)
        done = sum(self.kinds.values())
        kinds: list[str] = []

        def tasks() -> Iterator[Task]:
            for kind, file in islice(inputs.files(self._seed), done, None):
                share = (time.monotonic() - started) / self._seconds
                if share >= 1 and (done or kinds):
                    return
                self._progress("searching", share)
                kinds.append(kind)
                yield from (Task(build, file, ceiling) for build in self._builds)

        for index, trial in enumerate(attempt(self._pool, tasks())):
            self.spent = time.monotonic() - started
            if not trial.program.sanitized:
                self._count(kinds[index // len(self._builds)], trial)
            if margins.is_borderline(trial):
                self._borderline = max(self._borderline or trial, trial, key=_severity)
            elif trial.verdict is not Verdict.AC:
                return trial
        worst, self._borderline = self._borderline, None
        return worst

    def _count(self, kind: str, trial: Trial) -> None:
        self.kinds[kind] += 1
        self.cases += len(trial.file)
        self.worst_cpu_seconds = max(self.worst_cpu_seconds, trial.run.cpu_seconds)
        self.worst_peak_bytes = max(self.worst_peak_bytes, trial.run.peak_bytes)


def _severity(trial: Trial) -> float:
    # Rounded, so that among equals the earliest and simplest file stays.
    return round(margins.load(trial), 1)
