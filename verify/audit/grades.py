"""Grade judge data by the wrong solutions that it kills."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from reference.problem import File
from verify import zoo
from verify.audit import hunt
from verify.judging.trials import Trial
from verify.problems import limits as solutions
from verify.running.model import MissingTool, Program, Verdict
from verify.running.pool import Pool, default_jobs
from verify.running.progress import Progress


@dataclass(frozen=True)
class Grade:
    solution: str
    # What the zoo says is wrong with it. None for a user's solution, which may be right.
    fault: str | None
    verdicts: dict[str, Verdict]
    counterexample: Trial | None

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
    entries: list[tuple[Path, str, str | None]] = [(path, str(path), None) for path in against]
    entries += [(each.path, f"zoo/{each.path.name}", each.summary) for each in zoo.wrong()]
    built: list[tuple[Program, str | None]] = []
    not_run = {}
    with ThreadPoolExecutor(default_jobs()) as threads:
        outcomes = threads.map(_build, [path for path, _, _ in entries])
        for index, ((_, name, fault), outcome) in enumerate(zip(entries, outcomes, strict=True)):
            progress("compiling", index / len(entries))
            if isinstance(outcome, MissingTool):
                not_run[name] = str(outcome)
            else:
                built.append((replace(outcome, name=name), fault))
    grades = []
    with Pool() as pool:
        rows = hunt.verdicts(pool, [program for program, _ in built], [*files.values()], progress)
        for (program, fault), row in zip(built, rows, strict=True):
            passed = all(verdict is Verdict.AC for verdict in row)
            finding = hunt.counterexample(pool, program, 0, progress) if passed else None
            verdicts = dict(zip(files, row, strict=False))
            grades.append(Grade(program.name, fault, verdicts, finding.trial if finding else None))
    return Audit(grades, not_run)


def _build(path: Path) -> Program | MissingTool:
    try:
        return solutions.load(path)
    except MissingTool as missing:
        return missing
