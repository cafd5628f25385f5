"""Mark each submission on the data, and stress it for its smallest failing input."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any, Generic

from verify.custom.given import Broken
from verify.engine.batches import BatchRunner
from verify.engine.diagnose import SHRINK_RUNS, Diagnoser
from verify.engine.problem import Input, Problem
from verify.engine.results import Finding
from verify.engine.search import stress
from verify.engine.trials import Judge, Task, Trial
from verify.formats.scores import Subtask, score
from verify.jobs.submissions import Submission
from verify.running import build
from verify.running.model import DoesNotCompile, Limits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.threads import Progress, default_jobs, silent

CE, UNDECIDED = "CE", "UNDECIDED"
_KEPT_BYTES = 4096


@dataclass(frozen=True)
class Exam(Generic[Input]):
    tests: Mapping[str, tuple[Input, bytes | None]]
    weights: Sequence[Subtask]
    # With the core of a short stress test.
    problem: Callable[[Program, Event], AbstractContextManager[Problem[Input]]]
    explained: Callable[[Judge[Input], Sequence[Finding[Input]]], list[Finding[Input]]]
    limits: Callable[[Path], Limits]
    file_io: str | None

    @cached_property
    def subtasks_of(self) -> Mapping[str, list[Subtask]]:
        found = defaultdict(list)
        for subtask in self.weights:
            for name in subtask.tests:
                found[name].append(subtask)
        return found


@dataclass(frozen=True)
class Mark:
    submission: Submission
    # That of the first failing file, or CE. With UNDECIDED there is no score.
    verdict: str
    score: float | None
    cpu_seconds: float = 0
    peak_bytes: int = 0
    finding: Finding[Any] | None = None
    notes: list[str] = field(default_factory=list)
    # Whether the problem's own code, such as its checker, failed on the way.
    problem_failed: bool = False

    @property
    def flagged(self) -> bool:
        return self.verdict == "AC" and self.finding is not None


def mark_all(
    submissions: Sequence[Submission], exam: Exam[Input], progress: Progress
) -> list[Mark]:
    """One submission to a core, since confirming a failure runs one program at a time."""
    stop, marks = Event(), []
    threads = ThreadPoolExecutor(default_jobs())
    try:
        jobs = max(1, default_jobs() // len(submissions))
        waiting = [threads.submit(_mark, each, exam, jobs, stop) for each in submissions]
        for done, (each, result) in enumerate(zip(submissions, waiting, strict=True)):
            progress(f"grading {each.name}, {done + 1} of {len(waiting)}", done / len(waiting))
            marks.append(result.result())
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
    return marks


def groups(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Those with the same mistake together, the commonest first."""
    found: dict[Hashable, list[Mark]] = {}
    for each in marks:
        if each.finding:
            found.setdefault(each.finding.mistake, []).append(each)
    return sorted(found.values(), key=lambda group: -len(group))


def _mark(submission: Submission, exam: Exam[Input], jobs: int, stop: Event) -> Mark:
    if isinstance(source := submission.source, str):
        return Mark(submission, UNDECIDED, None, notes=[source])
    marked = None
    # A pool of its own, so that nothing it does can outlast it.
    with Pool(jobs, stop) as pool, ExitStack() as stack:
        try:
            program = build.from_file(source, exam.limits(source), BuildOptions(exam.file_io), stop)
            judge = Judge(stack.enter_context(exam.problem(program, stop)), pool)
            marked, failure = _on_the_data(submission, judge, program, exam)
            finding = _finding(judge, program, failure, exam)
            unexplained = ["Its failure did not come back."] * bool(failure and not finding)
            return replace(marked, finding=finding, notes=marked.notes + unexplained)
        except OSError as error:
            is_broken = isinstance(error, Broken)
            if marked:
                notes = [*marked.notes, f"Its stress test ended early: {error}"]
                return replace(marked, notes=notes, problem_failed=is_broken)
            if isinstance(error, DoesNotCompile):
                return Mark(submission, CE, 0, notes=[str(error)])
            return Mark(submission, UNDECIDED, None, notes=[str(error)], problem_failed=is_broken)


def _on_the_data(
    submission: Submission, judge: Judge[Input], program: Program, exam: Exam[Input]
) -> tuple[Mark, Trial[Input] | None]:
    first, seconds, peak, notes = None, 0.0, 0, []
    passed: set[str] = set()
    started: deque[str] = deque()
    lost: set[str] = set()

    def tasks() -> Iterator[Task[Input]]:
        for name, (given, answer) in exam.tests.items():
            # As on a judge, the rest of a lost subtask is not waited for.
            if not lost or any(lost.isdisjoint(s.tests) for s in exam.subtasks_of.get(name, ())):
                started.append(name)
                yield Task(program, given, None, answer)

    for trial in judge.attempt(tasks()):
        name = started.popleft()
        seconds, peak = max(seconds, trial.run.cpu_seconds), max(peak, trial.run.peak_bytes)
        (lost if trial.failed else passed).add(name)
        if trial.failed and not first:
            first, notes = trial, [f"The first test that it fails is {name}."]
    verdict, points = first.verdict.value if first else "AC", score(exam.weights, passed)
    return Mark(submission, verdict, points, seconds, peak, notes=notes), first


def _finding(
    judge: Judge[Input], program: Program, failure: Trial[Input] | None, exam: Exam[Input]
) -> Finding[Input] | None:
    found = stress(judge, [program], 1e-9).finding
    if not found and failure:
        # Judged again, by the true answers.
        (again,) = judge.attempt([Task(program, failure.input)])
        diagnoser = Diagnoser(judge, program, BatchRunner(judge.pool, program), SHRINK_RUNS, silent)
        found = diagnoser.diagnose(again) if again.failed else None
    if not found:
        return None
    (found,) = exam.explained(judge, [found])
    # A class is held in memory, and a flood of output should not be.
    run = found.trial.run
    notes, kept = found.trial.causes() + found.notes, replace(run, stdout=run.stdout[:_KEPT_BYTES])
    return replace(found, trial=replace(found.trial, run=kept), notes=notes)
