"""Grade judge data by the wrong solutions that it kills."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Event

from reference.problem import File
from verify import zoo
from verify.engine.search import counterexample
from verify.engine.trials import Judge, Trial, kills
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.game import Game
from verify.limits import GAME_LIMITS
from verify.running import build
from verify.running.model import MissingTool, Program
from verify.running.pool import Pool
from verify.running.verdicts import Verdict
from verify.threads import Progress, default_jobs


@dataclass(frozen=True)
class Grade:
    solution: str
    # What the zoo says is wrong with it. None for a user's solution, which may be right.
    fault: str | None
    verdicts: dict[str, Verdict]
    counterexample: Trial[File] | None = None
    # Whether it passes the data although it is known to be wrong within the bounds.
    survives: bool = False
    subtask: int = 1

    @property
    def killers(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict is not Verdict.AC]


@dataclass(frozen=True)
class Trying:
    """Files that a wrong solution should not get through, and the bounds that they stand for."""

    files: Mapping[str, File]
    bounds: Bounds


@dataclass(frozen=True)
class Audit:
    # For each subtask, or once for all the data, a grade for each solution.
    parts: list[list[Grade]]
    # Why each of these solutions could not be built.
    not_run: dict[str, str]

    @cached_property
    def grades(self) -> list[Grade]:
        """For each solution, over all the data. It survives if it does in any subtask."""
        return [
            replace(
                max(row, key=lambda each: each.survives),
                verdicts={name: v for each in row for name, v in each.verdicts.items()},
            )
            for row in zip(*self.parts, strict=True)
        ]


def audit(parts: Sequence[Trying], against: Sequence[Path], progress: Progress) -> Audit:
    """The user's solutions and the zoo's wrong ones, each judged by the true answers."""
    programs, not_run = load_all(
        [(path, str(path)) for path in against] + named(zoo.wrong()), progress
    )
    graded = (_grade(part, programs, progress) for part in parts)
    return Audit([[replace(g, subtask=n) for g in row] for n, row in enumerate(graded, 1)], not_run)


def _grade(part: Trying, programs: Sequence[Program], progress: Progress) -> list[Grade]:
    """What the files do to each program, with a counterexample for each that gets through."""
    faults = {f"zoo/{each.path.name}": each.summary for each in zoo.wrong()}
    grades = []
    with Pool() as pool:
        judge = Judge(Game(part.bounds), pool)
        rows = kills(judge, programs, list(part.files.values()), progress)
        for program, row in zip(programs, rows, strict=True):
            fault = faults.get(program.name)
            found = Grade(program.name, fault, dict(zip(part.files, row, strict=False)))
            if not found.killers:
                # The core alone catches every fault of the zoo.
                trial = counterexample(judge, program, 1e-9 if fault else 10, 0, progress)
                is_wrong = trial or (fault and STATEMENT.within(part.bounds))
                found = replace(found, counterexample=trial, survives=bool(is_wrong))
            grades.append(found)
    return grades


def named(specimens: Sequence[zoo.Solution]) -> list[tuple[Path, str]]:
    return [(each.path, f"zoo/{each.path.name}") for each in specimens]


def load_all(
    entries: Sequence[tuple[Path, str]], progress: Progress
) -> tuple[list[Program], dict[str, str]]:
    """Each under its name, and for each whose compiler is missing, the cause."""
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
    return programs, not_run


def load(path: Path, stop: Event | None = None) -> Program:
    return build.from_file(path, GAME_LIMITS.of(path), stop=stop)
