"""Grade judge data by the wrong solutions that it kills."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from reference.problem import File, Undecided
from verify import zoo
from verify.judging.suite import kills
from verify.judging.trials import Judge, Trial
from verify.judging.verdicts import Verdict
from verify.problems.hdu5945.game import GAME
from verify.problems.hdu5945.setting import limits_for
from verify.running import build
from verify.running.model import MissingTool, Program
from verify.running.pool import Pool, default_jobs
from verify.running.progress import Progress
from verify.stress.search import stress

_SHRINK_RUNS = 12_000


@dataclass(frozen=True)
class Grade:
    solution: str
    # What the zoo says is wrong with it. None for a user's solution, which may be right.
    fault: str | None
    verdicts: dict[str, Verdict]
    counterexample: Trial[File] | None

    @property
    def killers(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict is not Verdict.AC]

    @property
    def survives(self) -> bool:
        """Whether it passes the data although it is known to be wrong."""
        return not self.killers and bool(self.fault or self.counterexample)


@dataclass(frozen=True)
class Audit:
    grades: list[Grade]
    # Why each of these solutions could not be built.
    not_run: dict[str, str]


def audit(files: Mapping[str, File], against: Sequence[Path], progress: Progress) -> Audit:
    """The user's solutions and the zoo's wrong ones, each judged by the true answers."""
    entries = [(path, str(path)) for path in against]
    entries += [(each.path, f"zoo/{each.path.name}") for each in zoo.wrong()]
    programs, not_run = [], {}
    stop = Event()
    threads = ThreadPoolExecutor(default_jobs())
    try:
        builds = [(name, threads.submit(load, path, stop)) for path, name in entries]
        for index, (name, built) in enumerate(builds):
            progress("compiling", index / len(builds))
            try:
                programs.append(replace(built.result(), name=name))
            except MissingTool as missing:
                not_run[name] = str(missing)
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
    return Audit(grade(files, programs, 0, progress), not_run)


def grade(
    files: Mapping[str, File], programs: Sequence[Program], seed: int, progress: Progress
) -> list[Grade]:
    """What the files do to each program, with a counterexample for each that gets through."""
    faults = {f"zoo/{each.path.name}": each.summary for each in zoo.wrong()}
    grades = []
    with Pool() as pool:
        judge = Judge(GAME, pool)
        rows = kills(judge, programs, list(files.values()), progress)
        for program, row in zip(programs, rows, strict=True):
            found = None
            if set(row) == {Verdict.AC}:
                result = stress(judge, [program], 10, seed, _SHRINK_RUNS, progress)
                if result.undecided:
                    raise Undecided(f"the stress test of {program.name} reached its hard cap")
                found = result.finding
            verdicts, name = dict(zip(files, row, strict=False)), program.name
            grades.append(Grade(name, faults.get(name), verdicts, found.trial if found else None))
    return grades


def load(path: Path, stop: Event | None = None) -> Program:
    return build.from_file(path, limits_for(path), stop=stop)
