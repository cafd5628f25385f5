"""From one failing run to a finding: confirm it, shrink it, and learn what it depends on."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reference.problem import Case, File
from verify.judging import margins
from verify.judging.trials import Task, Trial, attempt
from verify.running.model import Program, Verdict
from verify.running.pool import Pool
from verify.running.progress import Progress
from verify.stress.shrink import shrink

SHRINK_SECONDS = 20.0
# Steps that keep a TLE or an MLE are slow, and the input has to stay large anyway.
_SHRINK_SECONDS_OVER_A_LIMIT = 4.0


@dataclass(frozen=True)
class Finding:
    trial: Trial
    flaky: bool = False
    borderline: bool = False
    needs_earlier_case: bool = False
    only_alone: bool = False
    only_sanitized: bool = False
    # The cap in seconds, if shrinking stopped there.
    capped_at: float | None = None


def diagnose(
    pool: Pool, first: Trial, plain: Program, cap: float, progress: Progress
) -> Finding | None:
    """The finding, or None if an excess of time or memory does not come back."""
    progress(f"confirming {first.verdict.value}", 0)
    steady = _repeats(pool, first)
    if first.verdict in margins.OVER_A_LIMIT and not steady:
        return None
    if margins.is_borderline(first):
        return Finding(first, borderline=True)
    if first.verdict in margins.OVER_A_LIMIT:
        cap = min(cap, _SHRINK_SECONDS_OVER_A_LIMIT)
    oracle = _Oracle(pool, first, cap, progress)
    best = oracle.failures[shrink(first.file, first.verdict, oracle)]
    finding = Finding(best, capped_at=cap if oracle.ran_out else None)
    if best.verdict in margins.OVER_A_LIMIT:
        return finding
    if not (steady and _repeats(pool, best)):
        return replace(finding, flaky=True)

    def passes(program: Program, files: Iterable[File]) -> bool:
        trials = attempt(pool, (Task(program, file) for file in files))
        return all(trial.verdict is Verdict.AC for trial in trials)

    several = len(best.file) > 1
    return replace(
        finding,
        needs_earlier_case=several and passes(best.program, ((c,) for c in set(best.file))),
        only_alone=not several and passes(best.program, [(Case(3, 2, 1), *best.file)]),
        only_sanitized=best.program.sanitized and passes(plain, [best.file]),
    )


def _repeats(pool: Pool, trial: Trial) -> bool:
    """Whether reruns all fail the same way. Each has the machine to itself."""
    slow = trial.run.stopped or trial.run.cpu_seconds > 0.1
    reruns = 3 if margins.is_borderline(trial) else 1 if slow else 8
    return all(
        next(attempt(pool, [Task(trial.program, trial.file)])).verdict is trial.verdict
        for _ in range(reruns)
    )


class _Oracle:
    """Verdicts for the shrinker: cached, and no new run starts after the cap."""

    def __init__(self, pool: Pool, first: Trial, cap: float, progress: Progress) -> None:
        self._pool, self._first, self._cap, self._progress = pool, first, cap, progress
        self._started = time.monotonic()
        self._verdicts = {first.file: first.verdict}
        self._ceiling = margins.ceiling(first.program.limits)
        if first.verdict is not Verdict.TLE:
            # A candidate that hangs has another fault, and is not worth waiting for.
            patience = min(self._ceiling.cpu_seconds, 0.25 + 20 * first.run.cpu_seconds)
            self._ceiling = replace(self._ceiling, cpu_seconds=patience)
        self.failures = {first.file: first}
        self.ran_out = False

    def __call__(self, files: Iterable[File]) -> Iterator[tuple[File, Verdict]]:
        known: list[File] = []

        def tasks() -> Iterator[Task]:
            for file in files:
                if file not in self._verdicts and self._in_time():
                    yield Task(self._first.program, file, self._ceiling)
                elif self.ran_out:
                    return
                elif self._verdicts[file] is not Verdict.AC:
                    known.append(file)
                    return

        files = iter(files)
        while True:
            for trial in attempt(self._pool, tasks()):
                yield trial.file, self._record(trial)
            if not known:
                return
            yield (file := known.pop()), self._verdicts[file]

    def _record(self, trial: Trial) -> Verdict:
        verdict = Verdict.AC if margins.is_borderline(trial) else trial.verdict
        self._verdicts[trial.file] = verdict
        if verdict is self._first.verdict:
            self.failures[trial.file] = trial
        return verdict

    def _in_time(self) -> bool:
        share = (time.monotonic() - self._started) / self._cap
        self._progress(f"shrinking {self._first.verdict.value}", share)
        self.ran_out = share >= 1
        return not self.ran_out
