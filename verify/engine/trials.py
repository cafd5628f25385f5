"""Run programs on a problem's inputs, judge the runs, and confirm failures by running them again.

A task is a program and an input. A trial is a task's run together with its verdict. A solution
may have two builds: the plain build, as a judge would compile it, and one with sanitizers.
"""

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, takewhile
from typing import Generic, NamedTuple

from verify.engine.oracle import Answer, Input, Mismatch, NoAnswer, Oracle, Ruling, WrongPart
from verify.engine.stored import LoadedTest
from verify.formats.scoring import Award
from verify.running import fork_server
from verify.running.model import MIB, Job, Limits, Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import Verdict, symptoms, verdict_of

OVER_A_LIMIT = (Verdict.TLE, Verdict.MLE)
# Time and memory vary between runs, so a run within these multiples of a limit is "borderline".
_TIME_MARGIN, _MEMORY_MARGIN = 2.0, 1.25
# How many times a failure is run again to confirm it. A run is slow if it takes over _SLOW_SECONDS.
_BORDERLINE_RERUNS, _SLOW_RERUNS, _QUICK_RERUNS = 3, 1, 8
_RERUNS_WITH_A_SLOW_START = 4  # This replaces _QUICK_RERUNS for languages such as Python.
_SLOW_SECONDS = 0.1
_SANITIZER_MEMORY = 1024 * MIB


@dataclass(frozen=True)
class Task(Generic[Input]):
    program: Program
    input: Input
    # The limits at which the run is killed. The default is the program's limits.
    ceiling: Limits | None = None
    # The right output. By default the oracle supplies it.
    expected: bytes | None = None


@dataclass(frozen=True)
class Trial(Generic[Input]):
    oracle: Oracle[Input]
    program: Program
    input: Input
    answer: Answer
    run: Run
    mismatch: Mismatch | None
    verdict: Verdict

    @property
    def failed(self) -> bool:
        """Return whether the verdict is a failure. UNDECIDED is neither a failure nor a pass."""
        return self.verdict.is_failure

    @property
    def expected(self) -> bytes | None:
        return None if isinstance(self.answer, NoAnswer) else self.answer

    @property
    def wrong_part(self) -> WrongPart | None:
        return self.mismatch.part if self.mismatch and self.verdict is Verdict.WA else None

    @property
    def clarity(self) -> float:
        return self.mismatch.clarity if self.mismatch and self.verdict is Verdict.WA else 1

    @property
    def is_perhaps_too_slow(self) -> bool:
        """Return whether the run is over the time limit here, but might pass on the real judge."""
        limits = self.program.limits
        return bool(limits.time_doubt) and verdict_of(self.run, limits, True) is Verdict.TLE

    def award(self) -> Award | None:
        if self.verdict is not Verdict.AC or self.expected is None:
            return None
        if self.run.dialogue:
            return ruling_of(self.run).award
        return self.oracle.award(self.input, self.expected, self.run.stdout)

    def causes(self) -> list[str]:
        """Return sentences that say what went wrong and, where fxx can tell, why."""
        run = self.run
        notes = symptoms(self.verdict, run, self.program)
        if self.verdict is Verdict.WA and self.mismatch:
            notes += self.mismatch.notes
        if self.verdict is Verdict.UNDECIDED and self.is_perhaps_too_slow:
            doubt = f"The real judge may not give TLE, since {self.program.limits.time_doubt}."
            notes += [*symptoms(Verdict.TLE, run, self.program), doubt]
        elif self.verdict is Verdict.UNDECIDED and isinstance(self.answer, NoAnswer):
            notes.append(f"The test has no answer file, and {self.answer.lack.value}.")
        if run.dialogue:
            return notes
        if files := self.program.file_io:
            if self.failed and files.output and not run.stdout:
                notes.append(f"It wrote nothing to {files.output}.")
        elif self.failed and self.program.calls_freopen and not (run.read_input and run.stdout):
            notes.append(
                "It calls freopen: remove the call, or guard it with #ifndef ONLINE_JUDGE. "
                "If the contest uses files, pass --file-io."
            )
        return notes


@dataclass(frozen=True)
class WrongCase:
    """The first case that a solution fails, in a test that holds several cases."""

    number: int  # This counts from 1.
    count: int
    input: str
    expected: bytes | None
    actual: bytes
    # Whether the solution also fails a test that holds only this case.
    fails_alone: bool


@dataclass(frozen=True)
class Finding(Generic[Input]):
    """A failure that has been confirmed and shrunk."""

    trial: Trial[Input]
    notes: list[str]
    flaky: bool = False
    # Whether shrinking ran out of budget before it finished.
    capped: bool = False
    # The source line of the crash or of the undefined behaviour.
    line: str | None = None
    # A key that is equal for two solutions with the same mistake, if the problem can tell.
    mistake: Hashable = None
    # If `trial` is a sanitized run that explains a TLE, this is the plain build's TLE.
    timeout: Trial[Input] | None = None
    # If `trial`'s input was made by editing a text, this is the failure on the unedited text.
    original: Trial[Input] | None = None
    # The first wrong case of `original`, or of `trial` if there is no original.
    wrong_case: WrongCase | None = None

    @property
    def as_on_a_judge(self) -> Trial[Input]:
        """Return the failure that a real judge, which has no sanitizers, would see."""
        return self.timeout or self.trial


@dataclass(frozen=True)
class Judge(Generic[Input]):
    """Runs programs and judges their output. Every run of a solution goes through this class."""

    oracle: Oracle[Input]
    pool: Pool

    def run(self, tasks: Iterable[Task[Input]]) -> Iterator[tuple[Task[Input], Run]]:
        """Run the tasks lazily and in order, without judging. A later call cancels this one."""
        return self.pool.map((task, self._job(task)) for task in tasks)

    def run_forked(
        self,
        program: Program,
        inputs: Iterable[Input],
        seconds: float,
        patience: float | None = None,
    ) -> list[fork_server.Outcome | None]:
        """Run the inputs in the fork server. An outcome is None if its run did not succeed."""
        return fork_server.run(self.pool, program, [*map(self._stdin, inputs)], seconds, patience)

    def attempt(self, tasks: Iterable[Task[Input]]) -> Iterator[Trial[Input]]:
        """Run the tasks as `run` does, and judge each run."""
        answers = deque[Callable[[], Answer]]()

        def started() -> Iterator[Task[Input]]:
            for task in tasks:
                answers.append(answer := cache(partial(self._expected, task)))
                yield task
                answer()  # Compute the answer now, while the solution is running.

        for task, run in self.run(started()):
            yield self._judged(task, answers.popleft()(), run)

    def of(self, task: Task[Input], run: Run) -> Trial[Input]:
        """Judge a run that has been made already."""
        return self._judged(task, self._expected(task), run)

    def passes(self, program: Program, inputs: Iterable[Input]) -> bool:
        trials = self.attempt(Task(program, test) for test in inputs)
        return all(trial.verdict is Verdict.AC for trial in trials)

    def _judged(self, task: Task[Input], answer: Answer, run: Run) -> Trial[Input]:
        limits = task.program.limits
        if len(run.stdout) > limits.output_bytes:
            limits = replace(limits, output_bytes=self._job(task).ceiling.output_bytes)
        if task.program.sanitized:
            memory = limits.memory_bytes + _SANITIZER_MEMORY
            limits = replace(limits, cpu_seconds=limits.own_seconds, memory_bytes=memory)
        if run.dialogue:
            return self._judged_dialogue(task, answer, run, limits)
        # A user's checker may not cope with the partial output of a crashed or killed run.
        is_whole = not run.exit_code and len(run.stdout) <= limits.output_bytes
        comparison = self.oracle.compare(task.input, answer, run.stdout) if is_whole else None
        return self._trial(task, answer, run, limits, comparison, is_whole)

    def _judged_dialogue(
        self, task: Task[Input], answer: Answer, run: Run, limits: Limits
    ) -> Trial[Input]:
        """Judge an interactive run. If both sides have failed, follow the order of the judges."""
        assert run.dialogue
        ruling, dialogue = ruling_of(run), run.dialogue
        if ruling.error:
            raise ruling.error
        is_cut_off = dialogue.is_flooded or (
            dialogue.ends_at_rejection and dialogue.interactor_ended_first
        )
        if is_cut_off and (ruling.mismatch or ruling.doubt):
            # Whatever the solution did after the interactor's rejection does not count.
            cpu_seconds = min(run.cpu_seconds, limits.cpu_seconds)
            run = replace(run, exit_code=0, stopped=False, cpu_seconds=cpu_seconds)
            run = replace(run, peak_bytes=min(run.peak_bytes, limits.memory_bytes))
            run = replace(run, dialogue=dialogue._replace(is_flooded=False))
        comparison = None if run.exit_code else ruling.mismatch or ruling.doubt
        return self._trial(task, answer, run, limits, comparison, is_whole=not run.exit_code)

    def _trial(
        self,
        task: Task[Input],
        answer: Answer,
        run: Run,
        limits: Limits,
        comparison: Mismatch | NoAnswer | None,
        is_whole: bool,
    ) -> Trial[Input]:
        mismatch = comparison if isinstance(comparison, Mismatch) else None
        verdict = verdict_of(run, limits, not mismatch)
        if task.program.sanitized and verdict in OVER_A_LIMIT:
            # Sanitizers cost time and memory, so only the plain build is held to those limits.
            verdict = Verdict.WA if mismatch else Verdict.AC
        if verdict is Verdict.AC and (isinstance(comparison, NoAnswer) or not is_whole):
            verdict = Verdict.UNDECIDED
        return Trial(self.oracle, task.program, task.input, answer, run, mismatch, verdict)

    def _expected(self, task: Task[Input]) -> Answer:
        return self.oracle.expected(task.input) if task.expected is None else task.expected

    def _stdin(self, test: Input) -> bytes:
        return self.oracle.text(test).encode(errors="surrogateescape")

    def _job(self, task: Task[Input]) -> Job:
        program, stdin = task.program, self._stdin(task.input)
        ceiling = task.ceiling or program.limits
        # Allow output of twice the answer's length, or twice the input's if no answer is given.
        if (room := 2 * len(task.expected or stdin)) > program.limits.output_bytes:
            ceiling = replace(ceiling, output_bytes=room)
        if program.sanitized:
            memory = program.limits.memory_bytes + _SANITIZER_MEMORY
            ceiling = replace(ceiling, cpu_seconds=2 * ceiling.cpu_seconds, memory_bytes=memory)
        partner = self.oracle.partner(task.input, partial(self._expected, task))
        return Job(program, b"" if partner else stdin, ceiling, partner=partner)


def ruling_of(run: Run) -> Ruling:
    assert run.dialogue and isinstance(run.dialogue.ruling, Ruling)
    return run.dialogue.ruling


def generous(limits: Limits) -> Limits:
    """Return raised limits, to let a run go far enough to show whether it is only borderline."""
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds * _TIME_MARGIN,
        memory_bytes=int(limits.memory_bytes * _MEMORY_MARGIN),
    )


def share_of_limit(trial: Trial[Input]) -> float:
    """Return the run's time or memory as a multiple of its limit, whichever is higher."""
    run, limits = trial.run, trial.program.limits
    # Rounding makes similar runs tie, so that the earliest and simplest input is preferred.
    return round(max(run.cpu_seconds / limits.cpu_seconds, run.peak_bytes / limits.memory_bytes), 1)


def is_borderline(trial: Trial[Input]) -> bool:
    """Return whether the run's only fault is being narrowly over the time or memory limit."""
    run, margin = trial.run, generous(trial.program.limits)
    if trial.verdict not in OVER_A_LIMIT or run.exit_code or trial.mismatch:
        return False
    return run.cpu_seconds <= margin.cpu_seconds and run.peak_bytes <= margin.memory_bytes


def differing_rerun(judge: Judge[Input], trial: Trial[Input]) -> Trial[Input] | None:
    """Run a trial again a few times, and return the first rerun with another verdict."""
    slow = trial.run.stopped or trial.run.cpu_seconds > _SLOW_SECONDS
    quick = _QUICK_RERUNS if trial.program.start_cost == 1 else _RERUNS_WITH_A_SLOW_START
    count = _BORDERLINE_RERUNS if is_borderline(trial) else _SLOW_RERUNS if slow else quick
    tasks = [Task(trial.program, trial.input, None, trial.expected)] * count
    # Other runs could slow a run down, so a TLE or an MLE is repeated with nothing else running.
    alone = (next(judge.attempt([task])) for task in tasks)
    reruns = alone if trial.verdict in OVER_A_LIMIT else judge.attempt(tasks)
    return next((rerun for rerun in reruns if rerun.verdict is not trial.verdict), None)


def settled(judge: Judge[Input], tasks: Iterable[Task[Input]]) -> Iterator[Trial[Input]]:
    """Yield each task's trial, after confirming any borderline TLE or MLE.

    A borderline run is repeated with nothing else running. It keeps its verdict only if all four
    runs get that verdict. Every command uses this rule.
    """
    remaining, unfinished = iter(tasks), deque[Task[Input]]()

    def pending() -> Iterator[Task[Input]]:
        yield from list(unfinished)  # A rerun cancelled these tasks, so they start again.
        for task in remaining:
            unfinished.append(replace(task, ceiling=generous(task.program.limits)))
            yield unfinished[-1]

    trials = judge.attempt(pending())
    while trial := next(trials, None):
        unfinished.popleft()
        if is_borderline(trial):
            trial, trials = differing_rerun(judge, trial) or trial, judge.attempt(pending())
        yield trial


def mark(
    judge: Judge[Input], builds: Sequence[Program], tests: Iterable[LoadedTest[Input]]
) -> Iterator[Trial[Input]]:
    """Run every build on each test. Yield the first failing trial, or else the plain build's."""
    tasks = (Task(build, test.input, None, test.answer) for test in tests for build in builds)
    trials = map(_without_a_doubtful_tle, settled(judge, tasks))
    while same_test := list(islice(trials, len(builds))):
        yield max(same_test, key=lambda trial: trial.failed)


def _without_a_doubtful_tle(trial: Trial[Input]) -> Trial[Input]:
    if not (trial.verdict is Verdict.TLE and trial.is_perhaps_too_slow):
        return trial
    return replace(trial, verdict=Verdict.WA if trial.mismatch else Verdict.UNDECIDED)


class Result(NamedTuple):
    verdict: Verdict
    cpu_seconds: float
    award: Award | None = None


def kills(
    judge: Judge[Input],
    programs: Sequence[Program],
    inputs: Iterable[Input],
    ending: Container[Verdict] = (Verdict.TLE,),
) -> list[list[Result]]:
    """Return each program's results. After a verdict in `ending`, a program runs no more inputs."""
    rows: dict[int, list[Result]] = {id(program): [] for program in programs}
    ended = set[int]()

    def tasks() -> Iterator[Task[Input]]:
        for test in takewhile(lambda _: len(ended) < len(rows), inputs):
            yield from (Task(program, test) for program in programs if id(program) not in ended)

    for trial in settled(judge, tasks()):
        if (key := id(trial.program)) not in ended:
            rows[key].append(Result(trial.verdict, trial.run.cpu_seconds, trial.award()))
        if trial.verdict in ending:
            ended.add(key)
    return list(rows.values())
