"""Try programs on a problem's inputs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic

from verify.judging.problem import Input, Problem
from verify.judging.verdicts import Verdict, symptoms, verdict_of
from verify.running.model import MIB, Job, Limits, Program, Run
from verify.running.pool import Pool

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
    problem: Problem[Input]
    program: Program
    input: Input
    expected: bytes
    run: Run
    output_is_right: bool
    verdict: Verdict

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.AC

    def causes(self) -> list[str]:
        """What went wrong, and the likely reason where it is plain."""
        run = self.run
        notes = symptoms(self.verdict, run, self.program)
        if self.verdict is Verdict.WA:
            notes += self.problem.explain_output(self.input, self.expected, run.stdout)
        if name := self.program.file_io:
            notes += [f"It wrote nothing to {name}.out."] * (self.failed and not run.stdout)
        elif self.failed and self.program.calls_freopen and not (run.read_input and run.stdout):
            notes.append(
                "It calls freopen: remove the call, or guard it with #ifndef ONLINE_JUDGE. "
                "If the contest uses files, pass --file-io."
            )
        return notes


@dataclass(frozen=True)
class Judge(Generic[Input]):
    problem: Problem[Input]
    pool: Pool

    def attempt(self, tasks: Iterable[Task[Input]]) -> Iterator[Trial[Input]]:
        """The tasks' trials, lazily and in order. A later call cancels this one."""
        for prepared, run in self.pool.map(map(self._prepare, tasks)):
            yield self._judged(*prepared, run)

    def of(self, task: Task[Input], run: Run) -> Trial[Input]:
        """For a run that has been made already."""
        return self._judged(*self._prepare(task)[0], run)

    def passes(self, program: Program, inputs: Iterable[Input]) -> bool:
        return not any(trial.failed for trial in self.attempt(Task(program, i) for i in inputs))

    def _judged(self, task: Task[Input], expected: bytes, limits: Limits, run: Run) -> Trial[Input]:
        right = self.problem.accepts(task.input, expected, run.stdout)
        verdict = verdict_of(run, limits, right)
        if task.program.sanitized and verdict in (Verdict.TLE, Verdict.MLE):
            verdict = Verdict.AC  # Time and memory are the plain build's to answer for.
        return Trial(self.problem, task.program, task.input, expected, run, right, verdict)

    def _prepare(self, task: Task[Input]) -> tuple[tuple[Task[Input], bytes, Limits], Job]:
        program = task.program
        expected = self.problem.expected(task.input) if task.expected is None else task.expected
        limits, ceiling = program.limits, task.ceiling or program.limits
        if 2 * len(expected) > limits.output_bytes:
            limits = replace(limits, output_bytes=2 * len(expected))
            ceiling = replace(ceiling, output_bytes=limits.output_bytes)
        if program.sanitized:
            memory = limits.memory_bytes + _SANITIZER_MEMORY
            limits = replace(limits, cpu_seconds=limits.own_seconds, memory_bytes=memory)
            ceiling = replace(ceiling, cpu_seconds=2 * ceiling.cpu_seconds, memory_bytes=memory)
        job = Job(program, self.problem.text(task.input).encode(), ceiling)
        return (task, expected, limits), job
