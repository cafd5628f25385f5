"""Find a stored test that a solution fails, and shrink it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic

from verify.engine.diagnose import Diagnoser, interrupted
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.stored import LoadedTest
from verify.engine.trials import OVER_A_LIMIT, Finding, Judge, Trial, mark
from verify.errors import Refused
from verify.formats.stored import StoredTest
from verify.running.model import Program
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

# A TLE or MLE shrinks badly, so up to this many are set aside in the hope of a WA or a crash.
_MAX_POSTPONED = 4


@dataclass
class Shrunk(Generic[Input]):
    files: int = 0  # The number of tests that were run.
    unanswered: int = 0  # The number of tests whose output could not be judged.
    # A description of a run that was too slow here, but might pass on the real judge.
    slow: str = ""
    # The name of the test that was shrunk.
    test: str | None = None
    finding: Finding[Input] | None = None
    is_interrupted: bool = False
    notes: list[str] = field(default_factory=list)


def shrink(
    problem: Problem[Input],
    judge: Judge[Input],
    builds: Sequence[Program],
    tests: Sequence[StoredTest],
    seconds: float,
    progress: Progress,
    on_step: Callable[[Finding[Input]], None],
) -> Shrunk[Input]:
    """Shrink the first test that fails. After Ctrl-C, the caller must not use the judge again."""
    result: Shrunk[Input] = Shrunk()
    refusals: list[Refused] = []

    def keep(best: Finding[Input]) -> None:
        result.finding = interrupted(best)
        on_step(best)

    diagnoser = Diagnoser(problem, judge, builds[0], progress, seconds=seconds, on_step=keep)
    for test, trial in _failures(problem, judge, builds, tests, result, progress):
        try:
            progress(f"checking {test.input.name}", 0)
            problem.reader.admit(test)
        except Refused as refusal:
            refusals.append(refusal)
            continue
        try:
            if finding := diagnoser.diagnose(trial):
                result.finding = finding
                progress("finding the reason", 0)
                (result.finding,) = problem.reporter.explain(judge, [finding])
        except KeyboardInterrupt:
            if not result.finding:
                raise
            result.is_interrupted = True
        if result.finding:
            result.test = test.input.name
            break
        result.notes.append(f"It was over a limit on {test.input.name}, but not when run again.")
    if refusals and not result.finding:
        raise refusals[0]
    result.notes += [f"A failing test was left out: {str(e).splitlines()[0]}" for e in refusals]
    return result


def _failures(
    problem: Problem[Input],
    judge: Judge[Input],
    builds: Sequence[Program],
    tests: Sequence[StoredTest],
    result: Shrunk[Input],
    progress: Progress,
) -> Iterator[tuple[StoredTest, Trial[Input]]]:
    """Yield each failing test with its trial, and count the tests in `result`."""
    postponed: list[tuple[StoredTest, Trial[Input]]] = []

    def rest() -> Iterator[LoadedTest[Input]]:
        return (problem.reader.read(test, verifies=False) for test in tests[result.files :])

    while result.files < len(tests):
        # The caller cancels the queued tests when it shrinks a failure, so queue the rest again.
        for trial in mark(judge, builds, rest()):
            progress("looking for a failing test", result.files / len(tests))
            failure = tests[result.files], trial
            result.files += 1
            if trial.verdict is Verdict.UNDECIDED and trial.is_perhaps_too_slow:
                result.slow = f"On {failure[0].input.name}: {' '.join(trial.causes())}"
            elif trial.verdict is Verdict.UNDECIDED:
                result.unanswered += 1
            if trial.verdict in OVER_A_LIMIT:
                postponed.append(failure)
            elif trial.failed:
                yield failure
                break
            if len(postponed) == _MAX_POSTPONED:
                yield from postponed
                postponed.clear()
                break
    yield from postponed
