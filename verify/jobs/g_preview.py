"""What the zoo's solutions would score on subtasks, from runs."""

from collections.abc import Sequence

from reference.problem import File
from verify import zoo
from verify.engine.trials import Judge, kills
from verify.hdu5945.game import GAME
from verify.jobs.audit import load_all, named
from verify.running.pool import Pool
from verify.running.verdicts import Verdict
from verify.threads import Progress


def scores(
    points: Sequence[int], files: Sequence[Sequence[File]], progress: Progress
) -> dict[str, int | None]:
    """By name. None for a solution whose compiler is missing."""
    programs, not_run = load_all(named(zoo.right() + zoo.wrong()), progress)
    found = {program.name: 0 for program in programs}
    with Pool() as pool:
        for worth, own in zip(points, files, strict=True):
            rows = kills(Judge(GAME, pool), programs, own, progress, set(Verdict) - {Verdict.AC})
            for program, row in zip(programs, rows, strict=True):
                found[program.name] += worth * (set(row) == {Verdict.AC})
    return {**found, **dict.fromkeys(not_run)}
