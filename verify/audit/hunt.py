"""Run solutions on judge data, and find the case to add for each that gets through."""

from collections.abc import Iterator, Sequence

from reference.problem import File
from verify.judging import margins
from verify.judging.trials import Task, attempt
from verify.running.model import Program, Verdict
from verify.running.pool import Pool
from verify.running.progress import Progress
from verify.stress.diagnose import Finding
from verify.stress.search import stress

_SHRINK_SECONDS = 2.0


def verdicts(
    pool: Pool, programs: Sequence[Program], files: Sequence[File], progress: Progress
) -> list[list[Verdict]]:
    """For each program, its verdict on each file up to its first TLE, as each is a long wait."""
    rows: dict[int, list[Verdict]] = {id(program): [] for program in programs}

    def timed_out(program: Program) -> bool:
        return Verdict.TLE in rows[id(program)]

    def tasks() -> Iterator[Task]:
        for index, file in enumerate(files):
            progress("running solutions", index / len(files))
            yield from (Task(program, file) for program in programs if not timed_out(program))

    for trial in attempt(pool, tasks()):
        if not timed_out(trial.program):
            rows[id(trial.program)].append(trial.verdict)
    return list(rows.values())


def first_kill(pool: Pool, program: Program, files: Sequence[File]) -> int | None:
    """The index of the first file that the program fails beyond doubt."""
    trials = attempt(pool, (Task(program, f, margins.ceiling(program.limits)) for f in files))
    for index, trial in enumerate(trials):
        if trial.verdict is not Verdict.AC and not margins.is_borderline(trial):
            return index
    return None


def counterexample(pool: Pool, program: Program, seed: int, progress: Progress) -> Finding | None:
    def named(activity: str, share: float) -> None:
        progress(f"{program.name}: {activity}", share)

    return stress(
        pool, [program], seed=seed, shrink_seconds=_SHRINK_SECONDS, progress=named
    ).finding
