"""Run a reference, which is a program or the problem file's `solve`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.custom import host
from verify.custom.helpers import Helper, ProblemFile, TooCostly
from verify.custom.inputs import TestInput
from verify.errors import CannotRun, ProblemFailed, Undecided
from verify.running import fork_server
from verify.running.model import Instrument, Job, Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import ran_out_of_memory, sanitizer_finding

# No array is too short for so few tokens.
_FEW_TOKENS = 15
# The tokens of an input that an unoptimised build with sanitizers soon gets through.
_MAX_UNOPTIMISED = 20_000
_ADVICE = (
    "It must answer any legal input, however slowly: enlarge its arrays, or narrow the bounds."
)


# An answer and its CPU time, if there is one.
Timed = tuple[bytes, float] | None
# This starts an instrumented build of the reference, or returns the build that has been started.
Rebuild = Callable[[Instrument], Future[Program]]


@dataclass(frozen=True)
class ProgramSolver:
    plain: Helper
    rebuild: Rebuild

    @property
    def name(self) -> str:
        return self.plain.program.name

    def solve(self, given: TestInput, seconds: float) -> Timed:
        """None if it takes too much time or memory."""
        job = self.plain.job([], given.data, seconds)
        done, limits = self.plain.run(job), job.ceiling
        is_over = done.peak_bytes > limits.memory_bytes or len(done.stdout) > limits.output_bytes
        if done.stopped or is_over or ran_out_of_memory(done):
            return None
        if done.exit_code:
            failure = self.plain.failure(job, done)
            raise given.failure(f"{failure}\n{_ADVICE}" if given.weight > _FEW_TOKENS else failure)
        uses_files = job.program.calls_freopen
        if not (done.read_input and done.stdout if uses_files else done.read_input or done.stdout):
            raise given.failure(f"the reference {self.name} must read stdin and write stdout")
        return done.stdout, done.cpu_seconds

    def guess(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[Timed]:
        program, texts = self.plain.job([]).program, [each.data for each in inputs]
        return [
            e and (e.stdout, e.cpu_seconds) for e in fork_server.run(pool, program, texts, seconds)
        ]

    def prepare_coverage(self) -> None:
        if self.plain.program.rebuild:
            self.rebuild(Instrument.COVERAGE)

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]:
        """For each, a 16-bit number for each thing that it does. Only C and C++ can tell."""
        with suppress(CannotRun):  # Not every compiler can.
            if self.plain.program.rebuild:
                program = self.rebuild(Instrument.COVERAGE).result()
                runs = fork_server.run(pool, program, [each.data for each in inputs], seconds)
                return [each.coverage if each else b"" for each in runs]
        return [b""] * len(inputs)

    def expect_doubt(self) -> None:
        """So that the build for `require_sound` goes on beside the shrinking."""
        if self.plain.program.rebuild:
            self.rebuild(Instrument.UNOPTIMISED_SANITIZERS)

    def require_sound(self, given: TestInput, is_urgent: bool = False) -> None:
        """Raise if the answer is untrustworthy: past its arrays, a program can print nonsense."""
        if not self.plain.program.rebuild:
            return
        with suppress(CannotRun, Undecided):  # Not every machine has the sanitizers.
            is_quick = is_urgent and given.weight < _MAX_UNOPTIMISED
            # The quicker build also objects to code that has no effect, so it can only acquit.
            if (
                is_quick
                and not self._sanitized(given, Instrument.UNOPTIMISED_SANITIZERS)[1].exit_code
            ):
                return
            job, done = self._sanitized(given, Instrument.SANITIZERS)
            if done.exit_code > 0 and sanitizer_finding(done) and not done.stopped:
                failure = self.plain.failure(job, done)
                raise given.failure(f"{failure}\nSo its answer cannot be trusted.")

    def _sanitized(self, given: TestInput, instrument: Instrument) -> tuple[Job, Run]:
        job = replace(self.plain, build=self.rebuild(instrument)).job([], given.data)
        return job, self.plain.pool.run(job)


@dataclass(frozen=True)
class FileSolver:
    file: ProblemFile

    @property
    def name(self) -> str:
        return f"solve in {self.file.path}"

    def solve(self, given: TestInput, seconds: float) -> Timed:
        try:
            return self.file.call("solve", host.solved, given.text, seconds=seconds)
        except TooCostly:
            return None
        except ProblemFailed as error:
            raise given.failure(str(error)) from None

    def guess(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[Timed]:
        replies = self._on_each(host.solved, pool, inputs, seconds)
        return [each and (each.result, each.cpu_seconds) for each in replies]

    def prepare_coverage(self) -> None:
        """Python needs no build."""

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]:
        return [e.result if e else b"" for e in self._on_each(host.covered, pool, inputs, seconds)]

    def _on_each(
        self,
        function: Callable[..., object],
        pool: Pool,
        inputs: Sequence[TestInput],
        seconds: float,
    ) -> Iterator[host.Reply | None]:
        calls: list[host.Args] = [(each.text,) for each in inputs]
        size = len(calls) // pool.size + 1
        chunks = (calls[start : start + size] for start in range(0, len(calls), size))
        return self.file.call_many("solve", function, chunks, seconds)

    def expect_doubt(self) -> None:
        """Python has no undefined behaviour."""

    def require_sound(self, given: TestInput, is_urgent: bool = False) -> None:
        """Python has no undefined behaviour."""
