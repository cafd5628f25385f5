"""Try programs on a problem's inputs, and confirm what they do there."""

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, takewhile
from typing import Generic, NamedTuple

from verify.engine.oracle import Answer, Input, Mismatch, NoAnswer, Oracle, WrongPart
from verify.engine.stored import LoadedTest
from verify.formats.scoring import Award
from verify.running import fork_server
from verify.running.model import MIB, Job, Limits, Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import Verdict, symptoms, verdict_of

OVER_A_LIMIT = (Verdict.TLE, Verdict.MLE)
# Time and memory vary from run to run, so only a run this far past a limit is taken at its word.
_TIME_MARGIN, _MEMORY_MARGIN = 2.0, 1.25
# How often a failure is run again: if it is narrowly over a limit, if it is slow, and otherwise.
_BORDERLINE_RERUNS, _SLOW_RERUNS, _QUICK_RERUNS = 3, 1, 8
_SLOW_SECONDS = 0.1
_SANITIZER_MEMORY = 1024 * MIB


@dataclass(frozen=True)
class Task(Generic[Input]):
    program: Program
    input: Input
    # Where to stop the run. The default is the program's limits.
    ceiling: Limits | None = None
    # The right output. The default is the problem's own.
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
        """False does not mean that it passed: the verdict may be UNDECIDED."""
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
        """Whether it is over the time limit here, and may be within that of the judge."""
        limits = self.program.limits
        return bool(limits.time_doubt) and verdict_of(self.run, limits, True) is Verdict.TLE

    def award(self) -> Award | None:
        if self.verdict is not Verdict.AC or self.expected is None:
            return None
        return self.oracle.award(self.input, self.expected, self.run.stdout)

    def causes(self) -> list[str]:
        """What went wrong, and the likely reason where it is plain."""
        run = self.run
        notes = symptoms(self.verdict, run, self.program)
        if self.verdict is Verdict.WA and self.mismatch:
            notes += self.mismatch.notes
        if self.verdict is Verdict.UNDECIDED and self.is_perhaps_too_slow:
            doubt = f"That may be no TLE, since {self.program.limits.time_doubt}."
            notes += [*symptoms(Verdict.TLE, run, self.program), doubt]
        elif self.verdict is Verdict.UNDECIDED and isinstance(self.answer, NoAnswer):
            notes.append(f"The test has no answer file, and {self.answer.lack.value}.")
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
class Finding(Generic[Input]):
    """A failure that has been confirmed and shrunk."""

    trial: Trial[Input]
    notes: list[str]
    flaky: bool = False
    # Whether a cap cut the shrinking short.
    capped: bool = False
    # Where it crashes, or where its behaviour is undefined.
    line: str | None = None
    # Equal for two solutions that go wrong in the same way, if the problem can tell.
    mistake: Hashable = None
    # If `trial` is a sanitized run that explains a TLE, this is the plain build's TLE.
    timeout: Trial[Input] | None = None

    @property
    def as_on_a_judge(self) -> Trial[Input]:
        """The failure that a judge would see, since a judge has no sanitizers."""
        return self.timeout or self.trial


@dataclass(frozen=True)
class Judge(Generic[Input]):
    """Every run of a solution goes through `run` or `run_forked`."""

    oracle: Oracle[Input]
    pool: Pool

    def run(self, tasks: Iterable[Task[Input]]) -> Iterator[tuple[Task[Input], Run]]:
        """Run the tasks lazily and in order, without judging. A later call cancels this one."""
        return self.pool.map((task, self._job(task)) for task in tasks)

    def run_forked(
        self, program: Program, inputs: Iterable[Input], seconds: float
    ) -> list[fork_server.Outcome | None]:
        """Run the inputs in the fork server. An outcome is None if its run did not succeed."""
        return fork_server.run(self.pool, program, [*map(self._stdin, inputs)], seconds)

    def attempt(self, tasks: Iterable[Task[Input]]) -> Iterator[Trial[Input]]:
        """Run the tasks as `run` does, and judge each run."""
        answers = deque[Callable[[], Answer]]()

        def started() -> Iterator[Task[Input]]:
            for task in tasks:
                answers.append(answer := cache(partial(self._expected, task)))
                yield task
                answer()  # The task has started by now, so a slow reference runs beside it.

        for task, run in self.run(started()):
            yield self._judged(task, answers.popleft()(), run)

    def of(self, task: Task[Input], run: Run) -> Trial[Input]:
        """Judge a run that has been made already."""
        return self._judged(task, self._expected(task), run)

    def passes(self, program: Program, inputs: Iterable[Input]) -> bool:
        trials = self.attempt(Task(program, given) for given in inputs)
        return all(trial.verdict is Verdict.AC for trial in trials)

    def _judged(self, task: Task[Input], answer: Answer, run: Run) -> Trial[Input]:
        limits = task.program.limits
        if len(run.stdout) > limits.output_bytes:
            limits = replace(limits, output_bytes=self._job(task).ceiling.output_bytes)
        if task.program.sanitized:
            memory = limits.memory_bytes + _SANITIZER_MEMORY
            limits = replace(limits, cpu_seconds=limits.own_seconds, memory_bytes=memory)
        # A user's checker is not ready for what a crashed or stopped run leaves.
        is_whole = not run.exit_code and len(run.stdout) <= limits.output_bytes
        comparison = self.oracle.compare(task.input, answer, run.stdout) if is_whole else None
        mismatch = comparison if isinstance(comparison, Mismatch) else None
        verdict = verdict_of(run, limits, not mismatch)
        if task.program.sanitized and verdict in OVER_A_LIMIT:
            # Time and memory are the plain build's to answer for.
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
        # Allow twice the answer's length. Until the answer is known, the input stands in for it.
        if (room := 2 * len(task.expected or stdin)) > program.limits.output_bytes:
            ceiling = replace(ceiling, output_bytes=room)
        if program.sanitized:
            memory = program.limits.memory_bytes + _SANITIZER_MEMORY
            ceiling = replace(ceiling, cpu_seconds=2 * ceiling.cpu_seconds, memory_bytes=memory)
        return Job(program, stdin, ceiling)


def generous(limits: Limits) -> Limits:
    """How far to let a run go, to tell a clear excess from a borderline one."""
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds * _TIME_MARGIN,
        memory_bytes=int(limits.memory_bytes * _MEMORY_MARGIN),
    )


def share_of_limit(trial: Trial[Input]) -> float:
    """The run's time or memory as a multiple of its limit, whichever is higher."""
    run, limits = trial.run, trial.program.limits
    # Rounded, so that among near equals the earliest and simplest input stays.
    return round(max(run.cpu_seconds / limits.cpu_seconds, run.peak_bytes / limits.memory_bytes), 1)


def is_borderline(trial: Trial[Input]) -> bool:
    """Whether the run's one fault is a narrow excess, so that it could pass another time."""
    run, far = trial.run, generous(trial.program.limits)
    if trial.verdict not in OVER_A_LIMIT or run.exit_code or trial.mismatch:
        return False
    return run.cpu_seconds <= far.cpu_seconds and run.peak_bytes <= far.memory_bytes


def differing_rerun(judge: Judge[Input], trial: Trial[Input]) -> Trial[Input] | None:
    """The first rerun with another verdict, if there is one. Each has the pool to itself."""
    slow = trial.run.stopped or trial.run.cpu_seconds > _SLOW_SECONDS
    count = _BORDERLINE_RERUNS if is_borderline(trial) else _SLOW_RERUNS if slow else _QUICK_RERUNS
    task = Task(trial.program, trial.input, None, trial.expected)
    reruns = (next(judge.attempt([task])) for _ in range(count))
    return next((rerun for rerun in reruns if rerun.verdict is not trial.verdict), None)


def settled(judge: Judge[Input], tasks: Iterable[Task[Input]]) -> Iterator[Trial[Input]]:
    """Each task's trial, by the rule that every command has for a borderline TLE or MLE.

    A run may go on past its limits. If it ends narrowly over one, it is run again with nothing
    beside it, and it fails only if it is over the limit in four runs of four.
    """
    remaining, unfinished = iter(tasks), deque[Task[Input]]()

    def due() -> Iterator[Task[Input]]:
        yield from list(unfinished)  # A rerun has cancelled these.
        for task in remaining:
            unfinished.append(replace(task, ceiling=generous(task.program.limits)))
            yield unfinished[-1]

    trials = judge.attempt(due())
    while trial := next(trials, None):
        unfinished.popleft()
        if is_borderline(trial):
            trial, trials = differing_rerun(judge, trial) or trial, judge.attempt(due())
        yield trial


def mark(
    judge: Judge[Input], builds: Sequence[Program], tests: Iterable[LoadedTest[Input]]
) -> Iterator[Trial[Input]]:
    """For each test, the first failing trial among the builds, or the plain build's."""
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
    """For each program, its result on each input, up to its first verdict among `ending`."""
    rows: dict[int, list[Result]] = {id(program): [] for program in programs}
    ended = set[int]()

    def tasks() -> Iterator[Task[Input]]:
        for given in takewhile(lambda _: len(ended) < len(rows), inputs):
            yield from (Task(program, given) for program in programs if id(program) not in ended)

    for trial in settled(judge, tasks()):
        if (key := id(trial.program)) not in ended:
            rows[key].append(Result(trial.verdict, trial.run.cpu_seconds, trial.award()))
        if trial.verdict in ending:
            ended.add(key)
    return list(rows.values())
