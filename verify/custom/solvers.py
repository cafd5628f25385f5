"""Run the reference, which is either a program or the problem file's `solve` function.

`solve` answers one input in a normal run. `guess` answers many inputs quickly, for example in the
fork server, but its answers never decide a verdict.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from verify.custom import host
from verify.custom.helpers import Helper, ProblemFile, TooCostly
from verify.custom.inputs import TestInput
from verify.errors import CannotRun, ProblemFailed, Undecided
from verify.running import fork_server
from verify.running.model import Instrument, Job, Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import ran_out_of_memory, sanitizer_finding

# A crash on an input of at most this many tokens is not blamed on arrays that are too short.
_FEW_TOKENS = 15
# Below this many tokens, an unoptimised build with sanitizers is fast enough.
_MAX_UNOPTIMISED = 20_000
_ADVICE = "The reference must handle every legal input: enlarge its arrays, or narrow the bounds."
# An answer and the CPU time that it took, or None if there is no answer.
Timed = tuple[bytes, float] | None
# This starts an instrumented build of the reference, or returns the build that has been started.
Rebuild = Callable[[Instrument], Future[Program]]


class Solver(Protocol):
    @property
    def name(self) -> str: ...

    def solve(self, test: TestInput, seconds: float) -> Timed: ...

    def guess(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float, patience: float
    ) -> list[Timed]: ...

    def start_build(self, instrument: Instrument) -> None: ...

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]: ...

    def require_sound(self, test: TestInput, is_urgent: bool = False) -> None: ...


@dataclass(frozen=True)
class ProgramSolver:
    plain: Helper
    rebuild: Rebuild

    @property
    def name(self) -> str:
        return self.plain.program.name

    def solve(self, test: TestInput, seconds: float) -> Timed:
        """Return the answer and its CPU time, or None if the run exceeds a limit."""
        job = self.plain.job([], test.data, seconds)
        done, limits = self.plain.run(job), job.ceiling
        is_over = done.peak_bytes > limits.memory_bytes or len(done.stdout) > limits.output_bytes
        if done.stopped or is_over or ran_out_of_memory(done):
            return None
        if done.exit_code:
            failure = self.plain.failure(job, done)
            raise test.failure(f"{failure}\n{_ADVICE}" if test.weight > _FEW_TOKENS else failure)
        uses_files = job.program.calls_freopen
        if not (done.read_input and done.stdout if uses_files else done.read_input or done.stdout):
            raise test.failure(f"the reference {self.name} must read stdin and write stdout")
        return done.stdout, done.cpu_seconds

    def guess(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float, patience: float
    ) -> list[Timed]:
        program, texts = self.plain.job([]).program, [test.data for test in inputs]
        runs = fork_server.run(pool, program, texts, seconds, patience)
        return [run and (run.stdout, run.cpu_seconds) for run in runs]

    def start_build(self, instrument: Instrument) -> None:
        if self.plain.program.rebuild:
            self.rebuild(instrument)

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]:
        """Return a 16-bit code for each branch that each input takes. This needs C or C++."""
        with suppress(CannotRun):  # Not every compiler can record coverage.
            if self.plain.program.rebuild:
                program = (
                    replace(self.plain, build=self.rebuild(Instrument.COVERAGE)).job([]).program
                )
                runs = fork_server.run(pool, program, [test.data for test in inputs], seconds)
                return [run.coverage if run else b"" for run in runs]
        return [b""] * len(inputs)

    def require_sound(self, test: TestInput, is_urgent: bool = False) -> None:
        """Raise if the sanitizers find undefined behaviour, which could make the answer wrong."""
        if not self.plain.program.rebuild:
            return
        with suppress(CannotRun, Undecided):  # Not every machine has the sanitizers.
            # The unoptimised build compiles sooner, but it also flags code that has no effect.
            # So if it finds nothing, stop. If it fails, let the optimised build decide.
            if is_urgent and test.weight < _MAX_UNOPTIMISED:
                _, done = self._sanitized(test, Instrument.UNOPTIMISED_SANITIZERS)
                if not done.exit_code:
                    return
            job, done = self._sanitized(test, Instrument.SANITIZERS)
            if done.exit_code > 0 and sanitizer_finding(done) and not done.stopped:
                failure = self.plain.failure(job, done)
                raise test.failure(f"{failure}\nSo its answer cannot be trusted.")

    def _sanitized(self, test: TestInput, instrument: Instrument) -> tuple[Job, Run]:
        job = replace(self.plain, build=self.rebuild(instrument)).job([], test.data)
        return job, self.plain.pool.run(job)


@dataclass(frozen=True)
class FileSolver:
    file: ProblemFile

    @property
    def name(self) -> str:
        return f"solve in {self.file.path}"

    def solve(self, test: TestInput, seconds: float) -> Timed:
        try:
            return self.file.call("solve", host.call_solve, test.text, seconds=seconds)
        except TooCostly:
            return None
        except ProblemFailed as error:
            raise test.failure(str(error)) from None

    def guess(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float, patience: float
    ) -> list[Timed]:
        replies = self._call_many(host.call_solve, pool, inputs, patience)
        return [reply and (reply.result, reply.cpu_seconds) for reply in replies]

    def start_build(self, instrument: Instrument) -> None:
        """Python needs no build."""

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]:
        replies = self._call_many(host.trace_solve, pool, inputs, seconds)
        return [reply.result if reply else b"" for reply in replies]

    def _call_many(
        self, wrapper: Callable[..., bytes], pool: Pool, inputs: Sequence[TestInput], seconds: float
    ) -> Iterator[host.Reply | None]:
        calls: list[host.Args] = [(test.text,) for test in inputs]
        size = len(calls) // pool.size + 1
        chunks = (calls[start : start + size] for start in range(0, len(calls), size))
        return self.file.call_many("solve", wrapper, chunks, seconds)

    def require_sound(self, test: TestInput, is_urgent: bool = False) -> None:
        """Python has no undefined behaviour."""
