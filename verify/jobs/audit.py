"""Grade judge data: check its inputs and answers, and try wrong solutions on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic

from verify.engine.problem import Flaw, Input, Problem
from verify.engine.search import CORE_ONLY, DEFAULT_SECONDS, counterexample
from verify.engine.trials import Judge, Trial, kills
from verify.formats.package import score
from verify.formats.read import StoredTest, TestSet
from verify.running import build
from verify.running.model import Program
from verify.running.pool import Pool
from verify.running.threads import Progress
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class Grade(Generic[Input]):
    solution: str
    # What is known to be wrong with it. None for a user's solution, which may be right.
    fault: str | None
    verdicts: dict[str, Verdict]
    counterexample: Trial[Input] | None = None
    # Whether it passes the data although it is known to be wrong within the bounds.
    survives: bool = False
    subtask: int = 1

    @property
    def killers(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict is not Verdict.AC]


@dataclass
class Audit(Generic[Input]):
    legal: dict[str, Input] = field(default_factory=dict)
    invalid: list[Flaw] = field(default_factory=list)
    wrong_answers: list[Flaw] = field(default_factory=list)
    bounds_missed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The legal tests of each subtask, or once those of all the data.
    parts: list[list[str]] = field(default_factory=list)
    # For each solution, over all the data. It survives if it does in any subtask.
    grades: list[Grade[Input]] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    # Why each of these solutions could not be built.
    not_run: dict[str, str] = field(default_factory=dict)


def audit(
    problem: Problem[Input], found: TestSet, against: Sequence[Path], progress: Progress
) -> Audit[Input]:
    """The user's solutions and the known wrong ones are judged by the problem's own answers."""
    rules, names = problem.rules, [test.input.name for test in found.tests]
    # Without each subtask's bounds, a solution that passes one may be right there.
    subtasks = found.subtasks if len(found.subtasks) == len(rules.subtasks) else ()
    groups = [(s.tests, own.problem) for s, own in zip(subtasks, rules.subtasks, strict=False)]
    # A test of several subtasks is held to the first one's bounds.
    owners = {name: own for tests, own in reversed(groups) for name in tests}
    result = _validated(found.tests, problem, owners)
    result.warnings += filter(None, [_crlf_warning(found.tests), found.unscored])
    if not result.legal:  # Every solution would survive, and nothing would be learnt.
        return result
    paths = {str(path): path for path in against}
    paths |= {each.name: each.path for each in rules.solutions if each.fault}
    programs, result.not_run = build.side_by_side(paths, problem.limits, progress)
    rows = []
    for number, (tests, own) in enumerate(groups or [(tuple(names), problem)], 1):
        inputs = {name: result.legal[name] for name in tests if name in result.legal}
        result.parts.append(list(inputs))
        rows.append([replace(g, subtask=number) for g in _grade(own, inputs, programs, progress)])
    for grades in zip(*rows, strict=True):
        verdicts = {name: verdict for each in grades for name, verdict in each.verdicts.items()}
        whole = replace(max(grades, key=lambda each: each.survives), verdicts=verdicts)
        result.grades.append(whole)
        if subtasks:
            result.scores[whole.solution] = score(subtasks, verdicts.keys() - set(whole.killers))
    return result


def _validated(
    tests: Sequence[StoredTest], problem: Problem[Input], owners: Mapping[str, Problem[Input]]
) -> Audit[Input]:
    result: Audit[Input] = Audit()
    reached: set[str] = set()
    for test in tests:
        name = test.input.name
        if test.answer is None:
            result.wrong_answers.append(Flaw(name, None, f"it {test.lack}"))
        checked = owners.get(name, problem).validate(test)
        if isinstance(checked.input, Flaw):
            result.invalid.append(checked.input)
        else:
            result.legal[name] = checked.input
        result.wrong_answers += checked.wrong_answers
        reached.update(checked.extremes)
    result.bounds_missed = [each for each in problem.rules.extremes if each not in reached]
    return result


def _crlf_warning(tests: Sequence[StoredTest]) -> str | None:
    files = (each for test in tests for each in (test.input, test.answer) if each)
    if not (names := [each.name for each in files if b"\r\n" in each.data]):
        return None
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return f"CRLF line ends in {names[0]}{others}: some judges need LF"


def _grade(
    problem: Problem[Input],
    inputs: Mapping[str, Input],
    programs: Sequence[Program],
    progress: Progress,
) -> list[Grade[Input]]:
    """What the inputs do to each program, with a counterexample for each that gets through."""
    solutions, grades = {each.name: each for each in problem.rules.solutions}, []
    with Pool() as pool:
        judge = Judge(problem, pool)
        rows = kills(judge, programs, list(inputs.values()), progress)
        for program, row in zip(programs, rows, strict=True):
            known = solutions.get(program.name)
            verdicts = dict(zip(inputs, row, strict=False))
            grade: Grade[Input] = Grade(program.name, known.fault if known else None, verdicts)
            if not grade.killers:
                # The core of a search is enough for every known fault.
                seconds = CORE_ONLY if known else DEFAULT_SECONDS
                trial = counterexample(judge, program, seconds, 0, progress)
                is_wrong = bool(trial or (known and known.must_fail))
                grade = replace(grade, counterexample=trial, survives=is_wrong)
            grades.append(grade)
    return grades
