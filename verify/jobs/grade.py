"""Mark each submission on the data, and stress it for its smallest failing input."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from verify.engine.diagnose import Diagnoser
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.runner import SearchOptions
from verify.engine.search import MINIMUM_ONLY, stress
from verify.engine.stored import LoadedTest
from verify.engine.tally import Effort
from verify.engine.trials import Finding, Judge, Trial, mark
from verify.errors import CheckerUnfit, DoesNotCompile, Error, ProblemFailed, Undecided
from verify.formats.scoring import Award, Subtask, score
from verify.formats.stored import StoredTest
from verify.jobs.submissions import Submission
from verify.running import build
from verify.running.model import DefaultLimits, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress, Threads, default_jobs, silent
from verify.running.verdicts import Verdict, error_note
from verify.text import OUTPUT_START

CE, UNDECIDED = "CE", Verdict.UNDECIDED.value
# How compilers and linkers say that a part of the program is in a file that they were not given.
_LACKS_A_PART = re.compile(
    r"undefined (reference|symbol)|Undefined symbols|No such file|file not found|cannot find symbol"
    r"|package \S+ does not exist|unresolved import|undeclared crate|unresolved module"
)
# From this `Program.start_cost`, as with Java and Python, the stress test is at its shortest.
_SLOW_START = 10


@dataclass(frozen=True)
class Exam(Generic[Input]):
    problem: Problem[Input]
    tests: Sequence[StoredTest]
    # None of them, if the judge's score cannot be told.
    weights: Sequence[Subtask]
    limits: DefaultLimits
    building: BuildOptions = field(default_factory=BuildOptions)
    # Whether the passed tests are counted, so that none may be left out.
    runs_every_test: bool = False
    # Which tests the package lacks. To pass the others is then no pass.
    missing: str | None = None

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
    # The worst CPU seconds and peak bytes, if it ran.
    cost: tuple[float, int] | None = None
    passed: frozenset[str] = frozenset()
    awards: Mapping[str, Award] = field(default_factory=dict)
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
    marks, jobs = [], max(1, default_jobs() // len(submissions))
    with Threads() as threads:
        waiting = [threads.submit(_mark, each, exam, jobs) for each in submissions]
        for done, (each, result) in enumerate(zip(submissions, waiting, strict=True)):
            progress(f"grading {each.name}, {done + 1} of {len(waiting)}", done / len(waiting))
            marks.append(result.result())
    return marks


def groups(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Those with the same mistake together, the commonest first."""
    found: dict[Hashable, list[Mark]] = {}
    for each in marks:
        if each.finding:
            found.setdefault(each.finding.mistake, []).append(each)
    return sorted(found.values(), key=lambda group: -len(group))


def _mark(submission: Submission, exam: Exam[Input], jobs: int) -> Mark:
    if isinstance(source := submission.source, str):
        return Mark(submission, UNDECIDED, None, notes=[source])
    marked = None
    # A pool of its own, so that nothing it does can outlast it.
    with Pool(jobs) as pool, ExitStack() as stack:
        try:
            program = _built(submission, source, exam)
            exam = replace(exam, problem=stack.enter_context(exam.problem.for_thread()))
            judge = Judge(exam.problem.oracle, pool)
            marked, failure = _on_the_data(submission, judge, program, exam)
            finding = _finding(exam.problem, judge, program, failure)
            if failure and not finding:
                marked.notes.append("Its failure did not come back.")
            return replace(marked, finding=finding)
        except CheckerUnfit:  # No student's mark could be trusted.
            raise
        except (Error, OSError) as error:
            is_broken = isinstance(error, ProblemFailed)
            if marked:
                notes = [*marked.notes, f"Its stress test ended early: {error}"]
                return replace(marked, notes=notes, problem_failed=is_broken)
            if isinstance(error, DoesNotCompile):
                return Mark(submission, CE, 0 if exam.weights else None, notes=[str(error)])
            return Mark(submission, UNDECIDED, None, notes=[str(error)], problem_failed=is_broken)


def _built(submission: Submission, source: Path, exam: Exam[Input]) -> Program:
    """By itself if that works, since the student's other sources may be drafts."""
    options = exam.building
    try:
        return build.from_file(source, exam.limits.of(source), options)
    except DoesNotCompile as error:
        if not (submission.has_other_sources and _LACKS_A_PART.search(str(error))):
            raise
    try:
        options = replace(options, companions=submission.companions)
        return build.from_file(source, exam.limits.of(source), options)
    except DoesNotCompile as error:
        raise Undecided(f"It has several files, and may be built in another way. {error}") from None


def _on_the_data(
    submission: Submission, judge: Judge[Input], program: Program, exam: Exam[Input]
) -> tuple[Mark, Trial[Input] | None]:
    first, seconds, peak, notes, has_read = None, 0.0, 0, [], bool(program.file_io)
    passed: set[str] = set()
    started: deque[str] = deque()
    lost: set[str] = set()
    awards: dict[str, Award] = {}

    def can_count(name: str) -> bool:
        own = exam.subtasks_of.get(name, ())
        return not lost or any(each.grader or lost.isdisjoint(each.tests) for each in own)

    def tests() -> Iterator[LoadedTest[Input]]:
        for stored in exam.tests:
            name = stored.input.name
            # As on a judge, the rest of a lost subtask is not waited for.
            if exam.runs_every_test or can_count(name):
                started.append(name)
                yield exam.problem.reader.read(stored)

    for trial in mark(judge, [program], tests()):
        name, has_read = started.popleft(), has_read or trial.run.read_input
        if trial.verdict is Verdict.UNDECIDED:
            if can_count(name):
                raise Undecided(f"Its run on {name} cannot be judged. {' '.join(trial.causes())}")
            continue
        awards |= {name: award} if (award := trial.award()) else {}
        seconds, peak = max(seconds, trial.run.cpu_seconds), max(peak, trial.run.peak_bytes)
        (lost if trial.failed else passed).add(name)
        if trial.failed and not first:
            first, notes = trial, [f"The first test that it fails is {name}."]
    if first and submission.has_other_sources and not (has_read or program.calls_freopen):
        doubt = "so it may not be the solution: leave only the solution's files in the folder"
        raise Undecided(f"{Path(program.name).name} reads no input, {doubt}.")
    if exam.missing and not first:
        raise Undecided(f"It passes the tests that are there, but {exam.missing}.")
    verdict = first.verdict.value if first else "AC"
    points = score(exam.weights, passed, awards) if exam.weights else None
    cost = seconds, peak
    return Mark(submission, verdict, points, cost, frozenset(passed), awards, notes=notes), first


def _finding(
    problem: Problem[Input], judge: Judge[Input], program: Program, failure: Trial[Input] | None
) -> Finding[Input] | None:
    effort = Effort.SHORT if program.start_cost < _SLOW_START else Effort.SHORTEST
    found = stress(
        problem, judge.pool, [program], SearchOptions(MINIMUM_ONLY, effort=effort)
    ).finding
    if found and found.trial.is_perhaps_too_slow:
        found = None
    if not found and failure:
        found = Diagnoser(problem, judge, program, silent).diagnose(failure)
    if not found:
        return None
    (found,) = problem.reporter.explain(judge, [found])
    mistake = found.mistake, problem.reporter.behaviour(judge, found.trial)
    # A class is held in memory, and a flood of output should not be.
    run = found.trial.run
    notes, kept = (
        [*found.trial.causes(), *error_note(run, found.trial.verdict), *found.notes],
        replace(run, stdout=run.stdout[:OUTPUT_START]),
    )
    return replace(found, trial=replace(found.trial, run=kept), notes=notes, mistake=mistake)
