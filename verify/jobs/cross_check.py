"""Stress-test a package's accepted solutions against each other.

Where two differ, the problem's reference or its checker may show which is wrong. Numbers never
do, since solutions can share a mistake: then the disagreement itself is what is reported.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from verify.engine.oracle import Answer, Input, Lack, Mismatch, NoAnswer
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions
from verify.engine.search import stress
from verify.engine.trials import Judge, Task, Trial
from verify.errors import AnswerRejected, CheckerUnfit, Error, ProblemFailed, Undecided
from verify.running.model import Program
from verify.running.pool import Pool
from verify.running.threads import Progress
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class Counterexample:
    input: str
    # None if nothing that can be trusted has answered it.
    expected: bytes | None
    verdict: Verdict
    # What stands behind the expected output, unless it is the problem's own.
    basis: str = ""
    # How the run fails, with a checker's message if there is one.
    causes: Sequence[str] = ()


@dataclass(frozen=True)
class Disagreement:
    input: str
    # By solution.
    outputs: Mapping[str, bytes]


@dataclass
class CrossCheck(Generic[Input]):
    # The problem with the answers that further searches should use.
    trusted: Problem[Input]
    refuted: dict[str, Counterexample] = field(default_factory=dict)
    disagreements: list[Disagreement] = field(default_factory=list)
    # Those that went through a search, and why each other one did not.
    not_refuted: list[str] = field(default_factory=list)
    unfinished: dict[str, str] = field(default_factory=dict)


def cross_check(
    problem: Problem[Input],
    accepted: Sequence[Program],
    answered_by: Callable[[Program], Problem[Input] | None],
    progress: Progress,
) -> CrossCheck[Input]:
    """Each against the first, and the first against the problem's reference, or else the second."""
    result, standing = CrossCheck(problem), [*accepted]
    has_reference = problem.rules.has_reference

    def opposed_by(others: Sequence[Program]) -> Problem[Input]:
        return (others and answered_by(others[0])) or problem

    with Pool() as pool:
        waiting = [*accepted]
        while waiting:
            program = waiting.pop(0)
            others = [other for other in standing if other is not program]
            is_first = program is standing[0]
            if not (others or has_reference):
                result.unfinished[program.name] = "no other solution is left to compare it with"
                continue
            opposed = opposed_by([] if is_first and has_reference else others)
            try:
                trial = _fault(opposed, pool, program, progress)
                outcome = blame(problem, pool, trial, standing) if trial else {}
            except CheckerUnfit:
                raise
            except Error as error:
                result.unfinished[program.name] = str(error)
                continue
            if isinstance(outcome, Disagreement):
                if all(known.input != outcome.input for known in result.disagreements):
                    result.disagreements.append(outcome)
                continue
            result.refuted |= outcome
            if not trial:
                result.not_refuted.append(program.name)
            elif program.name not in outcome:
                waiting.insert(0, program)  # It was the other that was wrong.
            standing = [other for other in standing if other.name not in outcome]
            waiting = [other for other in waiting if other.name not in outcome]
    in_doubt = {*result.refuted}.union(*(each.outputs for each in result.disagreements))
    result.not_refuted = [name for name in result.not_refuted if name not in in_doubt]
    result.trusted = opposed_by([] if has_reference else standing)
    return result


def _fault(
    problem: Problem[Input], pool: Pool, program: Program, progress: Progress
) -> Trial[Input] | None:
    def told(activity: str, share: float) -> None:
        progress(f"{program.name}: {activity}", share)

    result = stress(
        problem, pool, [program], SearchOptions(problem.budgets.search_seconds, progress=told)
    )
    if result.doubt:
        raise Undecided(result.doubt)
    return result.finding.as_on_a_judge if result.finding else None


def blame(
    problem: Problem[Input], pool: Pool, failure: Trial[Input], programs: Sequence[Program]
) -> dict[str, Counterexample] | Disagreement:
    """The programs that are shown to be wrong on an input where one differed from another.

    `problem` must have its own answers, if there are any, and not those of a solution.
    """
    given = failure.input
    text, culprit = problem.oracle.text(given), failure.program.name
    answer = (
        problem.oracle.expected(given)
        if problem.rules.has_reference
        else NoAnswer(Lack.NO_REFERENCE)
    )
    expected, basis = (answer, "the reference") if isinstance(answer, bytes) else (None, "")
    if expected is not None:
        problem.oracle.require_sound(given)
    if failure.verdict is not Verdict.WA:
        return {culprit: Counterexample(text, expected, failure.verdict, basis, failure.causes())}
    # They are only run here: an answer that may be wrong must not reach the checker.
    runs = Judge(problem.oracle, pool).run(Task(program, given) for program in programs)
    outputs = {task.program.name: run.stdout for task, run in runs if not run.exit_code}
    outputs[culprit] = failure.run.stdout  # It may be flaky.
    wrong = _rejected(problem, given, outputs, lambda _: answer)
    if not wrong and expected is not None:
        raise Undecided("its output differed from another's, but not when they were run again")
    if not wrong:
        # An output is wrong if the checker rejects it even as its own answer. If that goes for
        # every output, then the checker may be the one at fault.
        wrong = _rejected(problem, given, outputs, lambda output: output)
        if len(wrong) in (0, len(outputs)):
            return Disagreement(text, outputs)
    return {n: Counterexample(text, expected, Verdict.WA, basis, c) for n, c in wrong.items()}


def _rejected(
    problem: Problem[Input],
    given: Input,
    outputs: Mapping[str, bytes],
    answer_for: Callable[[bytes], Answer],
) -> dict[str, Sequence[str]]:
    """For each output that is wrong by that answer, the reasons."""
    found: dict[str, Sequence[str]] = {}
    for name, output in outputs.items():
        answer = answer_for(output)
        try:
            if isinstance(comparison := problem.oracle.compare(given, answer, output), Mismatch):
                found[name] = comparison.notes
        except ProblemFailed as error:
            if answer is not output:
                raise
            if isinstance(error, AnswerRejected):
                found[name] = [error.objection]
    return found
