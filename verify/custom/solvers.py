"""The two kinds of reference: a program, and the problem file's `solve`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from verify.custom import helpers, host
from verify.custom.given import Broken, Given
from verify.custom.problem_file import ProblemFile, TooCostly
from verify.running import verdicts
from verify.running.model import CannotRun, Program, Starved
from verify.running.pool import Pool
from verify.running.verdicts import ran_out_of_memory

_ADVICE = (
    "It must answer any legal input, however slowly: enlarge its arrays, or narrow the bounds."
)


class Solver(Protocol):
    @property
    def name(self) -> str: ...

    def solve(self, given: Given, seconds: float) -> tuple[bytes, float] | None:
        """The answer and its CPU time, or None if it takes too much time or memory."""

    def vouch(self, given: Given) -> None:
        """Raise if its answer to this input cannot be trusted."""


@dataclass(frozen=True)
class ProgramSolver:
    program: Program
    pool: Pool
    # None, unless it is C or C++.
    sanitized: Callable[[], Program] | None

    @property
    def name(self) -> str:
        return self.program.name

    def solve(self, given: Given, seconds: float) -> tuple[bytes, float] | None:
        job = helpers.job(self.program, [], given.data, seconds)
        done = helpers.run(self.pool, job)
        limits = job.ceiling
        is_over = done.peak_bytes > limits.memory_bytes or len(done.stdout) > limits.output_bytes
        if done.stopped or is_over or ran_out_of_memory(done):
            return None
        if done.exit_code:
            error = helpers.failure("reference", job, done)
            raise Broken(f"{error}\n{_ADVICE}" if given.weight > 15 else str(error)).on(given)
        uses_files = self.program.calls_freopen
        if not (done.read_input and done.stdout if uses_files else done.read_input or done.stdout):
            raise Broken(f"the reference {self.name} must read stdin and write stdout").on(given)
        return done.stdout, done.cpu_seconds

    def vouch(self, given: Given) -> None:
        """A brute force that outgrows its arrays can print nonsense, and not crash."""
        with suppress(CannotRun, Starved):  # Not every machine has the sanitizers.
            if self.sanitized:
                job = helpers.job(self.sanitized(), [], given.data, helpers.MAX_SECONDS)
                ((_, done),) = self.pool.map([(None, job)])
                if done.exit_code > 0 and verdicts.sanitizer_finding(done) and not done.stopped:
                    error = helpers.failure("reference", job, done)
                    raise Broken(f"{error}\nSo its answer cannot be trusted.").on(given)


@dataclass(frozen=True)
class FileSolver:
    file: ProblemFile

    @property
    def name(self) -> str:
        return f"solve in {self.file.path}"

    def solve(self, given: Given, seconds: float) -> tuple[bytes, float] | None:
        try:
            return self.file.call("solve", host.solved, given.text, seconds=seconds)
        except TooCostly:
            return None
        except Broken as error:
            raise error.on(given) from None

    def vouch(self, given: Given) -> None:
        """Python has no undefined behaviour."""
