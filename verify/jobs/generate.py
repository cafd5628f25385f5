"""Make judge data: choose tests, add counterexamples, certify the answers, and write it all."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from verify.engine.problem import Input, Parts, Problem, Rules
from verify.engine.search import DEFAULT_SECONDS, counterexample
from verify.engine.trials import Judge, kills
from verify.errors import Error
from verify.formats import LAYOUTS
from verify.formats.layout import Layout
from verify.formats.package import Package
from verify.formats.write import Target
from verify.running import build, system
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.threads import Progress
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class Opponent:
    """A solution named by `--against`, and the index of a test that kills it, if any does."""

    name: str
    killed_by: int | None = None
    added: bool = False


@dataclass(frozen=True)
class Generated(Generic[Input]):
    parts: Parts[Input]
    package: Package
    opponents: list[Opponent]
    # Where the replaced files went that fxx could not write again, and how many they are.
    kept_in: Path
    kept: int
    # What stands behind the answers, and how many of them rest on a proved solver.
    assurance: str
    by_proof: int
    # Of the problem's known solutions. None for one that could not be built.
    scores: dict[str, int | None]
    warnings: list[str]
    notes: list[str]


def generate(
    problem: Problem[Input],
    target: Target,
    seed: int,
    count: int | None,
    against: Sequence[Path],
    progress: Progress,
) -> Generated[Input]:
    target.require_room()
    progress("compiling", 0)
    programs = [build.from_file(path, problem.limits.of(path)) for path in against]
    selection, rules = problem.choose_tests(seed, count, progress), problem.rules
    parts, layout = selection.parts, target.layout
    layout.review(target.folder, selection.package(parts))  # It may refuse, so before the work.
    problems = [each.problem for each in rules.subtasks] or [problem]
    opponents = _add_counterexamples(problems, parts, programs, seed, progress)
    package = selection.package(parts)
    assurance, by_proof = selection.certify(parts, package)
    kept_in, kept = target.store(package, selection.shipped, selection.earlier)
    scores, warnings = {}, [*selection.warnings]
    if package.is_scored and system.IS_SUPPORTED:
        try:
            scores = _scores(rules, problem.limits, parts, package, progress)
        except (Error, OSError) as error:  # The data is written by now, and stands without them.
            warnings.append(f"the zoo could not be scored: {error}")
    if package.checker and not layout.carries(package.checker):
        advice = "set one on the judge, or it will reject right outputs"
        warnings.append(f"these files do not hold the checker, tolerance or letter case: {advice}")
    elif package.checker and package.checker.gives_partial_credit and layout is not LAYOUTS["icpc"]:
        warnings.append("to fxx, partial credit is a wrong answer, and this judge may give points")
    notes = layout.lacks(package) + _left_to_do(layout, package)
    return Generated(
        parts, package, opponents, kept_in, kept, assurance, by_proof, scores, warnings, notes
    )


def _add_counterexamples(
    problems: Sequence[Problem[Input]],
    parts: Parts[Input],
    programs: Sequence[Program],
    seed: int,
    progress: Progress,
) -> list[Opponent]:
    """To each part, a test for each program that gets through it and can be made to fail there."""
    results, start = [Opponent(program.name) for program in programs], 0
    with Pool() as pool:
        for problem, tests in zip(problems, parts, strict=True):
            judge = Judge(problem, pool)
            for index, program in enumerate(programs):
                (row,) = kills(judge, [program], [given for _, given in tests], progress)
                if killers := [n for n, verdict in enumerate(row, start) if verdict != Verdict.AC]:
                    if results[index].killed_by is None:
                        results[index] = Opponent(program.name, killers[0])
                elif trial := counterexample(judge, program, DEFAULT_SECONDS, seed, progress):
                    results[index] = Opponent(program.name, start + len(tests), added=True)
                    tests.append((f"gives {program.name} {trial.verdict.value}", trial.input))
            start += len(tests)
    return results


def _scores(
    rules: Rules[Input],
    limits: DefaultLimits,
    parts: Parts[Input],
    package: Package,
    progress: Progress,
) -> dict[str, int | None]:
    paths = {each.name: each.path for each in rules.solutions}
    programs, not_built = build.side_by_side(paths, limits, progress)
    scores, failures = {program.name: 0 for program in programs}, set(Verdict) - {Verdict.AC}
    with Pool() as pool:
        for subtask, tests, part in zip(rules.subtasks, parts, package.parts, strict=True):
            judge, inputs = Judge(subtask.problem, pool), [given for _, given in tests]
            rows = kills(judge, programs, inputs, progress, ending=failures)
            for program, row in zip(programs, rows, strict=True):
                if failures.isdisjoint(row):
                    scores[program.name] += part.points or 0
    return {**scores, **dict.fromkeys(not_built)}


def _left_to_do(layout: Layout, package: Package) -> list[str]:
    if not package.is_draft or layout in (LAYOUTS["flat"], LAYOUTS["luogu"]):
        return []
    notes = ["The statement is a blank form with the sample: write it before you upload."]
    if layout is LAYOUTS["icpc"]:
        notes.append("The input validator knows only these inputs: replace it to add others.")
        if not package.solutions:
            notes.append("Add a right solution to submissions/accepted.")
    return notes
