"""Run one solution on stored tests, as a judge would."""

from collections.abc import Sequence
from dataclasses import dataclass

from reference.judge_format import decode, read_input
from reference.problem import File, Refused
from verify.formats.read import StoredTest
from verify.judging.trials import Task, Trial, attempt, right_output
from verify.running.model import Program, Verdict
from verify.running.pool import Pool
from verify.running.progress import Progress


@dataclass(frozen=True)
class Judged:
    name: str
    trial: Trial
    answer_file_is_right: bool


def judge(
    pool: Pool, builds: Sequence[Program], tests: Sequence[StoredTest], progress: Progress
) -> list[Judged]:
    """Each test's first failing trial among the builds, or the plain build's if all pass."""
    parsed = [_parse(test) for test in tests]
    tasks = (Task(build, file, expected=answer) for file, answer in parsed for build in builds)
    trials = attempt(pool, tasks)
    results: list[Judged] = []
    for test, (file, answer) in zip(tests, parsed, strict=True):
        progress("judging", len(results) / len(tests))
        runs = [next(trials) for _ in builds]
        trial = next((trial for trial in runs if trial.verdict is not Verdict.AC), runs[0])
        results.append(Judged(test.input.name, trial, answer.split() == right_output(file).split()))
    return results


def _parse(test: StoredTest) -> tuple[File, str]:
    """The program gets the cases in clean form, so a BOM in the file is not held against it."""
    if test.answer is None:
        raise Refused(f"{test.input.name} has no .out or .ans file beside it")
    file = tuple(read_input(test.input.data, test.input.name))
    return file, decode(test.answer.data, test.answer.name)
