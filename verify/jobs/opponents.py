"""Run solutions on new judge data, and add a failing test for each wrong solution that passes.

An opponent is any solution that is run. A part is the tests of one subtask, or all the tests if
there are no subtasks. A row is one opponent's results on one part.
"""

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
from verify.running.languages import LANGUAGE_NAMES, language_of
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

_FAILURES = {verdict for verdict in Verdict if verdict.is_failure}
# The number of most common answers that `best_constant` tries.
_CONSTANTS = 3


@dataclass
class Opponent:
    path: Path
    program: Program
    # Whether the solution may be wrong, so that fxx should search for a test that it fails.
    is_suspect: bool = True
    # One row for each part. A subtask's row ends at its first failure.
    results: list[list[Result]] = field(default_factory=list)
    # The indices of the tests that were added to make this solution fail.
    added: list[int] = field(default_factory=list)

    def failures(self, package: Package) -> dict[int, Verdict]:
        """Return the verdict of each test that the solution did not pass, by the test's index."""
        return {n - 1: v for n, v in self._verdicts(package).items() if v is not Verdict.AC}

    def score(self, package: Package) -> float:
        passed = {str(n) for n, v in self._verdicts(package).items() if v is Verdict.AC}
        return score(package.weights(), passed)

    def verdict(self, package: Package) -> Verdict | None:
        """Return the first failure's verdict, or AC, or None for a partial score on subtasks."""
        if package.is_scored and 0 < self.score(package) < full_score(package.weights()):
            return None
        return next(iter(self.failures(package).values()), Verdict.AC)

    def _verdicts(self, package: Package) -> dict[int, Verdict]:
        """Return the verdict of each test that was run, by the test's number, counted from 1."""
        rows = zip(package.numbers(), self.results, strict=True)
        pairs = (pair for (_, numbers), row in rows for pair in zip(numbers, row, strict=False))
        return {number: result.verdict for number, result in pairs}


def built(
    paths: Sequence[Path],
    limits: DefaultLimits,
    progress: Progress,
    excused: build.Excused = (),
    options: BuildOptions | None = None,
) -> tuple[list[Opponent], dict[str, str]]:
    """Build the solutions in these files and folders. Return them, and the build errors by name.

    If a file that is named directly fails to build, its error is raised unless it is `excused`.
    """
    named = {str(path): path for path in paths if not path.is_dir()}
    in_folders = [source for path in paths if path.is_dir() for source in _in_folder(path)]
    unnamed = {str(path): path for path in in_folders if str(path) not in named}
    building = options or BuildOptions()
    programs, errors = build.side_by_side(named, limits, progress, excused, lambda _: building)
    more, more_errors = build.side_by_side(unnamed, limits, progress, CannotRun, lambda _: building)
    opponents = [Opponent(Path(program.name), program) for program in programs + more]
    return opponents, errors | more_errors


def _in_folder(folder: Path) -> list[Path]:
    paths = (folder / name for name in listing.of_source(folder, listing.MAX_BYTES))
    programs = programs_among([path for path in paths if language_of(path) and path.is_file()])
    if not programs:
        raise Refused(f"{folder} holds no program in {LANGUAGE_NAMES}")
    return sorted(programs)


def challenge(
    problems: Sequence[Problem[Input]],
    parts: SubtaskTests[Input],
    opponents: Sequence[Opponent],
    is_scored: bool,
    seed: int,
    progress: Progress,
) -> None:
    """Run the opponents. If one that may be wrong passes a part, try to add a test it fails."""
    start, ending = 0, _FAILURES if is_scored else ()
    with Pool() as pool:
        for problem, tests in zip(problems, parts, strict=True):
            judge = Judge(problem.oracle, pool)
            options = SearchOptions(problem.budgets.search_seconds, seed, progress=progress)
            rows: list[list[Result]] = [[] for _ in opponents]
            for done, (opponent, row) in enumerate(zip(opponents, rows, strict=True)):
                progress(f"running {opponent.program.name}", done / len(opponents))
                _catch_up(judge, opponent.program, tests, row, ending)
                if not opponent.is_suspect or any(result.verdict.is_failure for result in row):
                    continue
                if trial := counterexample(problem, pool, opponent.program, options):
                    opponent.added.append(start + len(tests))
                    row.append(Result(trial.verdict, trial.run.cpu_seconds))
                    purpose = f"gives {opponent.program.name} {trial.verdict.value}"
                    tests.append((purpose, trial.input))
            for opponent, row in zip(opponents, rows, strict=True):
                _catch_up(judge, opponent.program, tests, row, ending)
                opponent.results.append(row)
            start += len(tests)


def _catch_up(
    judge: Judge[Input],
    program: Program,
    tests: Sequence[tuple[str, Input]],
    row: list[Result],
    ending: Collection[Verdict],
) -> None:
    """Run the tests that have no result in `row` yet, stopping at a verdict in `ending`."""
    if tests[len(row) :] and not (row and row[-1].verdict in ending):
        row += kills(judge, [program], (test for _, test in tests[len(row) :]), ending)[0]


def time_limits(opponents: Sequence[Opponent]) -> tuple[float, float | None] | None:
    """Return the range of time limits that keeps the opponents' scores, or None if none passed.

    A row's time is that of its slowest test. The range runs from the slowest row that passed to
    the fastest row that failed only by TLE.
    """
    passing, failing = [], []
    for row in (row for opponent in opponents for row in opponent.results):
        verdicts = {result.verdict for result in row} - {Verdict.AC}
        slowest = max((result.cpu_seconds for result in row), default=0)
        passing += [] if verdicts else [slowest]
        failing += [slowest] if verdicts == {Verdict.TLE} else []
    return (max(passing), min(failing, default=None)) if passing else None


def best_constant(
    problem: Problem[Input], parts: SubtaskTests[Input], package: Package
) -> tuple[bytes, float]:
    """Return the answer that scores the most if it is printed for every test, and that score."""
    answers = [test.answers.encode() for test in package.tests]
    inputs = [test for part in parts for _, test in part]
    # An answer that passes a whole subtask can beat a common one, so try each subtask's first too.
    candidates = [part.tests[0].answers.encode() for part in package.parts] * package.is_scored
    candidates += (answer for answer, _ in Counter(answers).most_common(_CONSTANTS))

    def scored(output: bytes) -> tuple[bytes, float]:
        def passes(number: str) -> bool:
            index = int(number) - 1
            try:
                return not problem.oracle.compare(inputs[index], answers[index], output)
            except ProblemFailed:  # A checker may crash on the answer to another test.
                return False

        earned = [subtask for subtask in package.weights() if all(map(passes, subtask.tests))]
        return output, full_score(earned)

    return max(map(scored, dict.fromkeys(candidates)), key=lambda pair: pair[1])
