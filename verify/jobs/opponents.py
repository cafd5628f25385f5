"""Try solutions on new judge data, and add a test for each that wrongly gets through."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions
from verify.engine.search import counterexample
from verify.engine.selection import SubtaskTests
from verify.engine.trials import Judge, Result, kills
from verify.errors import CannotRun, ProblemFailed, Refused
from verify.formats import listing
from verify.formats.package import Package
from verify.formats.scoring import full_score, score
from verify.jobs.programs import programs_among
from verify.running import build
from verify.running.languages import language_of
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

_FAILURES = {verdict for verdict in Verdict if verdict.is_failure}
# So many of the commonest answers are tried as a constant output.
_CONSTANTS = 3


@dataclass
class Opponent:
    path: Path
    program: Program
    # Whether to search for a test that it fails.
    is_suspect: bool = True
    # For each part, what its tests did. A subtask ends at its first failure.
    results: list[list[Result]] = field(default_factory=list)
    # The tests that were added for it, by index.
    added: list[int] = field(default_factory=list)

    def failures(self, package: Package) -> dict[int, Verdict]:
        """By the test's index."""
        return {n - 1: v for n, v in self._verdicts(package).items() if v is not Verdict.AC}

    def score(self, package: Package) -> float:
        passed = {str(n) for n, v in self._verdicts(package).items() if v is Verdict.AC}
        return score(package.weights(), passed)

    def verdict(self, package: Package) -> Verdict | None:
        """That of its first failure. None if it earns some subtasks and not all."""
        if package.is_scored and 0 < self.score(package) < full_score(package.weights()):
            return None
        return next(iter(self.failures(package).values()), Verdict.AC)

    def _verdicts(self, package: Package) -> dict[int, Verdict]:
        rows = zip(package.numbers(), self.results, strict=True)
        return {n: r.verdict for (_, own), row in rows for n, r in zip(own, row, strict=False)}


def built(
    paths: Sequence[Path],
    limits: DefaultLimits,
    progress: Progress,
    excused: build.Excused = (),
    options: BuildOptions | None = None,
) -> tuple[list[Opponent], dict[str, str]]:
    """From files and folders, with the cause for each that is excused or in a folder and fails."""

    def same(_: str) -> BuildOptions:
        return options or BuildOptions()

    named = {str(path): path for path in paths if not path.is_dir()}
    within = {str(e): e for path in paths if path.is_dir() for e in _in_folder(path)}
    programs, lacking = build.side_by_side(named, limits, progress, excused, same)
    within = {name: path for name, path in within.items() if name not in named}
    others, not_built = build.side_by_side(within, limits, progress, CannotRun, same)
    return [Opponent(Path(each.name), each) for each in programs + others], lacking | not_built


def _in_folder(folder: Path) -> list[Path]:
    files = (folder / name for name in listing.of_source(folder, listing.MAX_BYTES))
    if not (found := programs_among([e for e in files if language_of(e) and e.is_file()])):
        raise Refused(f"{folder} holds no program in C, C++, Java, Python or Rust")
    return sorted(found)


def challenge(
    problems: Sequence[Problem[Input]],
    parts: SubtaskTests[Input],
    opponents: Sequence[Opponent],
    is_scored: bool,
    seed: int,
    progress: Progress,
) -> None:
    """It fills in their results, and adds to each part a test for each that can be made to fail."""
    start, ending = 0, _FAILURES if is_scored else ()
    with Pool() as pool:
        for problem, tests in zip(problems, parts, strict=True):
            judge = Judge(problem.oracle, pool)
            options = SearchOptions(problem.budgets.search_seconds, seed, progress=progress)
            rows: list[list[Result]] = [[] for _ in opponents]
            for done, (each, row) in enumerate(zip(opponents, rows, strict=True)):
                progress(f"running {each.program.name}", done / len(opponents))
                _catch_up(judge, each.program, tests, row, ending)
                if each.is_suspect and _FAILURES.isdisjoint(r.verdict for r in row):
                    trial = counterexample(problem, pool, each.program, options)
                    if trial:
                        each.added.append(start + len(tests))
                        row.append(Result(trial.verdict, trial.run.cpu_seconds))
                        purpose = f"gives {each.program.name} {trial.verdict.value}"
                        tests.append((purpose, trial.input))
            for each, row in zip(opponents, rows, strict=True):
                _catch_up(judge, each.program, tests, row, ending)
                each.results.append(row)
            start += len(tests)


def _catch_up(
    judge: Judge[Input],
    program: Program,
    tests: Sequence[tuple[str, Input]],
    row: list[Result],
    ending: Collection[Verdict],
) -> None:
    """Run the tests that the row still lacks."""
    if tests[len(row) :] and not (row and row[-1].verdict in ending):
        row += kills(judge, [program], (given for _, given in tests[len(row) :]), ending)[0]


def time_limits(opponents: Sequence[Opponent]) -> tuple[float, float | None] | None:
    """The most seconds of a part that was passed, and the least of one lost by time alone."""
    passing, failing = [], []
    for row in (row for each in opponents for row in each.results):
        verdicts = {each.verdict for each in row} - {Verdict.AC}
        slowest = max((each.cpu_seconds for each in row), default=0)
        passing += [] if verdicts else [slowest]
        failing += [slowest] if verdicts == {Verdict.TLE} else []
    return (max(passing), min(failing, default=None)) if passing else None


def best_constant(
    problem: Problem[Input], parts: SubtaskTests[Input], package: Package
) -> tuple[bytes, float]:
    """Of the data's own answers, the one that scores the most if it is printed for every test."""
    answers = [test.answers.encode() for test in package.tests]
    inputs = [given for part in parts for _, given in part]
    # One that fills a subtask matters more than one that is common.
    wanted = [part.tests[0].answers.encode() for part in package.parts] * package.is_scored
    wanted += (answer for answer, _ in Counter(answers).most_common(_CONSTANTS))

    def scored(output: bytes) -> tuple[bytes, float]:
        def passes(number: str) -> bool:
            try:
                return not problem.oracle.compare(
                    inputs[int(number) - 1], answers[int(number) - 1], output
                )
            except ProblemFailed:  # A checker may crash on an output that does not fit.
                return False

        earned = [each for each in package.weights() if all(map(passes, each.tests))]
        return output, full_score(earned)

    return max(map(scored, dict.fromkeys(wanted)), key=lambda each: each[1])
