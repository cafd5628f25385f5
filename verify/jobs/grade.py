"""Mark each student's submission on the judge data, and search for its smallest failing input."""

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
# The errors by which compilers and linkers report that a source file or a header is missing.
_LACKS_A_PART = re.compile(
    r"undefined (reference|symbol)|Undefined symbols|No such file|file not found|cannot find symbol"
    r"|package \S+ does not exist|unresolved import|undeclared crate|unresolved module"
    r"|[Uu]nresolved reference|is not in (std|GOROOT)|(provides|providing) package"
)
# A program that starts this many times slower than C, as Java does, gets the shortest stress test.
_SLOW_START = 10


@dataclass(frozen=True)
class Exam(Generic[Input]):
    problem: Problem[Input]
    tests: Sequence[StoredTest]
    # The subtasks that make up the score. This is empty if fxx cannot compute the judge's score.
    weights: Sequence[Subtask]
    limits: DefaultLimits
    building: BuildOptions = field(default_factory=BuildOptions)
    # Whether to run the rest of a failed subtask, for a report that counts the passed tests.
    runs_every_test: bool = False
    # A message about tests that the package lacks. If set, a pass counts as undecided, not as AC.
    missing: str | None = None

    @cached_property
    def subtasks_of(self) -> Mapping[str, list[Subtask]]:
        subtasks = defaultdict(list)
        for subtask in self.weights:
            for name in subtask.tests:
                subtasks[name].append(subtask)
        return subtasks


@dataclass(frozen=True)
class Mark:
    submission: Submission
    # The verdict of the first failing test, or AC, CE or UNDECIDED. UNDECIDED has no score.
    verdict: str
    score: float | None
    # The worst CPU seconds and peak bytes, or None if the program did not run.
    cost: tuple[float, int] | None = None
    passed: frozenset[str] = frozenset()
    awards: Mapping[str, Award] = field(default_factory=dict)
    finding: Finding[Any] | None = None
    notes: list[str] = field(default_factory=list)
    # Whether the problem's own code, such as its checker, failed during the marking.
    problem_failed: bool = False

    @property
    def flagged(self) -> bool:
        return self.verdict == "AC" and self.finding is not None


def mark_all(
    submissions: Sequence[Submission], exam: Exam[Input], progress: Progress
) -> list[Mark]:
    """Mark the submissions in parallel, since confirming one failure uses only one core."""
    marks, jobs = [], max(1, default_jobs() // len(submissions))
    with Threads() as threads:
        futures = [threads.submit(_mark, submission, exam, jobs) for submission in submissions]
        for done, (student, future) in enumerate(zip(submissions, futures, strict=True)):
            progress(f"grading {student.name}, {done + 1} of {len(futures)}", done / len(futures))
            marks.append(future.result())
    return marks


def groups(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Group the marks that have a finding by their mistake, with the largest group first."""
    by_mistake: dict[Hashable, list[Mark]] = {}
    for marked in marks:
        if marked.finding:
            by_mistake.setdefault(marked.finding.mistake, []).append(marked)
    return sorted(by_mistake.values(), key=lambda group: -len(group))


def _mark(submission: Submission, exam: Exam[Input], jobs: int) -> Mark:
    if isinstance(source := submission.source, str):
        return Mark(submission, UNDECIDED, None, notes=[source])
    marked = None
    # Each submission gets its own pool, so that none of its processes outlives its marking.
    with Pool(jobs) as pool, ExitStack() as stack:
        try:
            program = _built(submission, source, exam)
            exam = replace(exam, problem=stack.enter_context(exam.problem.for_thread()))
            judge = Judge(exam.problem.oracle, pool)
            marked, failure = _on_the_data(submission, judge, program, exam)
            finding = _finding(exam.problem, judge, program, failure)
            if failure and not finding:
                marked.notes.append("It did not fail when that test was run again.")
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
    """Build the main file alone, since other files may be drafts. Add them only if needed."""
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
        raise Undecided(f"Its files do not build together in the way fxx tried. {error}") from None


def _on_the_data(
    submission: Submission, judge: Judge[Input], program: Program, exam: Exam[Input]
) -> tuple[Mark, Trial[Input] | None]:
    """Run the program on the stored tests. Return its mark and its first failing trial."""
    failure, seconds, peak, notes, has_read = None, 0.0, 0, [], bool(program.file_io)
    passed: set[str] = set()
    started: deque[str] = deque()
    failed: set[str] = set()
    awards: dict[str, Award] = {}

    def can_count(name: str) -> bool:
        """Return whether this test can still affect the verdict or the score."""
        subtasks = exam.subtasks_of.get(name, ())
        return not failed or any(sub.grader or failed.isdisjoint(sub.tests) for sub in subtasks)

    def tests() -> Iterator[LoadedTest[Input]]:
        for stored in exam.tests:
            name = stored.input.name
            # As on a real judge, the remaining tests of a failed subtask are skipped.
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
        (failed if trial.failed else passed).add(name)
        if trial.failed and not failure:
            failure, notes = trial, [f"The first test that it fails is {name}."]
    if failure and submission.has_other_sources and not (has_read or program.calls_freopen):
        doubt = "so it may not be the solution: leave only the solution's files in the folder"
        raise Undecided(f"{Path(program.name).name} reads no input, {doubt}.")
    if exam.missing and not failure:
        raise Undecided(f"It passes the tests that are there, but {exam.missing}.")
    verdict = failure.verdict.value if failure else "AC"
    points = score(exam.weights, passed, awards) if exam.weights else None
    cost = seconds, peak
    return Mark(submission, verdict, points, cost, frozenset(passed), awards, notes=notes), failure


def _finding(
    problem: Problem[Input], judge: Judge[Input], program: Program, failure: Trial[Input] | None
) -> Finding[Input] | None:
    """Return a finding from a short stress test, or else by shrinking the failed stored test."""
    effort = Effort.SHORT if program.start_cost < _SLOW_START else Effort.SHORTEST
    options = SearchOptions(MINIMUM_ONLY, effort=effort)
    result = stress(problem, judge.pool, [program], options)
    if not ((finding := result.finding) or failure) and result.disputes:
        raise Undecided(result.doubt or "")
    if finding and finding.trial.is_perhaps_too_slow:
        finding = None
    if not finding and failure:
        finding = Diagnoser(problem, judge, program, silent).diagnose(failure)
    if not finding:
        return None
    (finding,) = problem.reporter.explain(judge, [finding])
    trial = finding.trial
    mistake = finding.mistake, problem.reporter.behaviour(judge, trial)
    notes = [*trial.causes(), *error_note(trial.run, trial.verdict), *finding.notes]
    # All students' findings stay in memory, so keep only the start of the output.
    run = replace(trial.run, stdout=trial.run.stdout[:OUTPUT_START])
    return replace(finding, trial=replace(trial, run=run), notes=notes, mistake=mistake)
