"""Try programs on judge files: the link between the game and `running`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from fast import intervals
from reference.judge_format import format_answers, format_input
from reference.problem import File
from verify.judging.verdicts import causes, verdict_of
from verify.running.model import MIB, Job, Limits, Program, Run, Verdict
from verify.running.pool import Pool

_SANITIZER_MEMORY = 1024 * MIB


@dataclass(frozen=True)
class Task:
    program: Program
    file: File
    # Where to stop the run. The default is the program's limits.
    ceiling: Limits | None = None
    # The right output. The default is the interval solver's.
    expected: str | None = None


@dataclass(frozen=True)
class Trial:
    program: Program
    file: File
    expected: str
    run: Run
    verdict: Verdict

    @property
    def actual(self) -> str:
        return self.run.stdout.decode(errors="backslashreplace")

    @property
    def stderr(self) -> str:
        return self.run.stderr.decode(errors="backslashreplace")

    def causes(self) -> list[str]:
        return causes(self.verdict, self.run, self.expected.encode().split(), self.program)

    def first_wrong(self) -> int | None:
        """The index of the first case whose answer is wrong or missing, if the output shows one."""
        if self.verdict is not Verdict.WA:
            return None
        got, wanted = self.run.stdout.split(), self.expected.encode().split()
        indices = range(len(self.file))
        return next((i for i in indices if got[i : i + 1] != wanted[i : i + 1]), None)


def right_output(file: File) -> str:
    return format_answers([intervals.fewest_moves(*case) for case in file])


def attempt(pool: Pool, tasks: Iterable[Task]) -> Iterator[Trial]:
    """The tasks' trials, lazily and in order."""
    for (task, expected, limits), run in pool.map(map(_prepare, tasks)):
        verdict = verdict_of(run, expected.encode().split(), limits)
        if task.program.sanitized and verdict in (Verdict.TLE, Verdict.MLE):
            verdict = Verdict.AC  # Time and memory are the plain build's to answer for.
        yield Trial(task.program, task.file, expected, run, verdict)


def _prepare(task: Task) -> tuple[tuple[Task, str, Limits], Job]:
    program = task.program
    expected = right_output(task.file) if task.expected is None else task.expected
    limits, ceiling = program.limits, task.ceiling or program.limits
    if 2 * len(expected) > limits.output_bytes:
        limits = replace(limits, output_bytes=2 * len(expected))
        ceiling = replace(ceiling, output_bytes=limits.output_bytes)
    if program.sanitized:
        memory = limits.memory_bytes + _SANITIZER_MEMORY
        limits = replace(limits, cpu_seconds=limits.wall_seconds, memory_bytes=memory)
        ceiling = replace(ceiling, cpu_seconds=2 * ceiling.cpu_seconds, memory_bytes=memory)
    return (task, expected, limits), Job(program, format_input(task.file).encode(), ceiling)
