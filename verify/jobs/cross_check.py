"""Stress-test a package's accepted solutions against each other.

When two outputs differ, the problem's reference or checker may show which is wrong. Otherwise the
disagreement itself is reported. There is no majority vote, since solutions can share a mistake.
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
    # The right output, or None if no trusted program has answered this input.
    expected: bytes | None
    verdict: Verdict
    # Where the expected output came from, such as "an accepted solution". It may be empty.
    basis: str = ""
    # How the run fails, with a checker's message if there is one.
    causes: Sequence[str] = ()


@dataclass(frozen=True)
class Disagreement:
    input: str
    outputs: Mapping[str, bytes]


@dataclass
class CrossCheck(Generic[Input]):
    # The problem with the answers that further searches should use.
    trusted: Problem[Input]
    refuted: dict[str, Counterexample] = field(default_factory=dict)
    disagreements: list[Disagreement] = field(default_factory=list)
    not_refuted: list[str] = field(default_factory=list)
    # For each solution whose search did not finish, the reason.
    unfinished: dict[str, str] = field(default_factory=dict)


def cross_check(
    problem: Problem[Input],
    accepted: Sequence[Program],
    answered_by: Callable[[Program], Problem[Input] | None],
    progress: Progress,
) -> CrossCheck[Input]:
    """Test each solution against the first, and the first against the reference or the second."""
    result, unrefuted = CrossCheck(problem), [*accepted]
    has_reference = problem.rules.has_reference

    def judged_by(others: Sequence[Program]) -> Problem[Input]:
        return (others and answered_by(others[0])) or problem

    with Pool() as pool:
        waiting = [*accepted]
        while waiting:
            program = waiting.pop(0)
            others = [other for other in unrefuted if other is not program]
            is_first = program is unrefuted[0]
            if not (others or has_reference):
                result.unfinished[program.name] = "no other solution is left to compare it with"
                continue
            judged = judged_by([] if is_first and has_reference else others)
            try:
                trial = _failure(judged, pool, program, progress)
                outcome = blame(problem, pool, trial, unrefuted) if trial else {}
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
                # The other solution was wrong, so search this one again.
                waiting.insert(0, program)
            unrefuted = [other for other in unrefuted if other.name not in outcome]
            waiting = [other for other in waiting if other.name not in outcome]
    in_doubt = {*result.refuted}.union(*(tie.outputs for tie in result.disagreements))
    result.not_refuted = [name for name in result.not_refuted if name not in in_doubt]
    result.trusted = judged_by([] if has_reference else unrefuted)
    return result


def _failure(
    problem: Problem[Input], pool: Pool, program: Program, progress: Progress
) -> Trial[Input] | None:
    def report(activity: str, share: float) -> None:
        progress(f"{program.name}: {activity}", share)

    options = SearchOptions(problem.budgets.search_seconds, progress=report)
    result = stress(problem, pool, [program], options)
    if result.doubt:
        raise Undecided(result.doubt)
    return result.finding.as_on_a_judge if result.finding else None


def blame(
    problem: Problem[Input], pool: Pool, failure: Trial[Input], programs: Sequence[Program]
) -> dict[str, Counterexample] | Disagreement:
    """Return a counterexample for each program proved wrong on the input, or a disagreement.

    `problem` must be the original, and not a copy that takes its answers from a solution.
    """
    test = failure.input
    text, culprit = problem.oracle.text(test), failure.program.name
    if failure.run.dialogue:
        problem.oracle.require_sound(test)
        return {
            culprit: Counterexample(text, failure.expected, failure.verdict, "", failure.causes())
        }
    has_reference = problem.rules.has_reference
    answer = problem.oracle.expected(test) if has_reference else NoAnswer(Lack.NO_REFERENCE)
    expected, basis = (answer, "the reference") if isinstance(answer, bytes) else (None, "")
    if expected is not None:
        problem.oracle.require_sound(test)
    if failure.verdict is not Verdict.WA:
        return {culprit: Counterexample(text, expected, failure.verdict, basis, failure.causes())}
    # Run the programs without judging them: an answer that may be wrong must not reach the checker.
    runs = Judge(problem.oracle, pool).run(Task(program, test) for program in programs)
    outputs = {task.program.name: run.stdout for task, run in runs if not run.exit_code}
    outputs[culprit] = failure.run.stdout  # A flaky program may not fail twice.
    wrong = _rejected(problem, test, outputs, lambda _: answer)
    if not wrong and expected is not None:
        raise Undecided("its output differed from another's, but not when they were run again")
    if not wrong:
        # An output is wrong if the checker rejects it even when it is also given as the answer.
        # If the checker rejects every output in that way, the checker may be the one at fault.
        wrong = _rejected(problem, test, outputs, lambda output: output)
        if len(wrong) in (0, len(outputs)):
            return Disagreement(text, outputs)
    return {n: Counterexample(text, expected, Verdict.WA, basis, why) for n, why in wrong.items()}


def _rejected(
    problem: Problem[Input],
    test: Input,
    outputs: Mapping[str, bytes],
    answer_for: Callable[[bytes], Answer],
) -> dict[str, Sequence[str]]:
    """Judge each output against `answer_for(output)`. Return the reasons for each rejection."""
    reasons: dict[str, Sequence[str]] = {}
    for name, output in outputs.items():
        answer = answer_for(output)
        try:
            if isinstance(comparison := problem.oracle.compare(test, answer, output), Mismatch):
                reasons[name] = comparison.notes
        except ProblemFailed as error:
            if answer is not output:
                raise
            if isinstance(error, AnswerRejected):
                reasons[name] = [error.objection]
    return reasons
