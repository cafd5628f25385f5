"""Run the problem's own code, apart from fxx: its programs, and the functions of its file."""

import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import verify
from verify.custom import host
from verify.errors import CannotRun, ProblemFailed
from verify.running import sources, system
from verify.running.model import MIB, Job, Limits, Program, Run
from verify.running.pool import Pool
from verify.running.threads import check_interrupt
from verify.running.verdicts import Verdict, symptoms
from verify.text import abridged

LIMITS = Limits(cpu_seconds=60, memory_bytes=1024 * MIB, output_bytes=32 * MIB)
# For any run or call but the reference's.
MAX_SECONDS = 20
_STDERR_LINES = 5
# The current folder is taken off the path, since it may hold a `random.py`.
_START = (
    "import sys; sys.path = [*filter(None, sys.path), sys.argv[1]]; "
    f"from {host.__name__} import main; main(sys.argv[2])"
)
# The first keeps the order of a set of strings the same in every run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
# By default, Python prints no number of over 4,300 digits.
_ANY_DIGITS = {"PYTHONINTMAXSTRDIGITS": "0"}


@dataclass(frozen=True)
class Helper:
    """A reference, a generator or a checker that is a program."""

    role: str
    # It is built in the background, beside the solution.
    build: Future[Program]
    # Not the solution's pool, whose runs this would cancel.
    pool: Pool

    @property
    def program(self) -> Program:
        return self.build.result()

    def job(self, args: Sequence[str], stdin: bytes = b"", seconds: float = MAX_SECONDS) -> Job:
        argv, environment = [*self.program.argv, *args], self.program.environment | _ANY_DIGITS
        called = replace(self.program, argv=argv, environment=environment)
        return Job(called, stdin, replace(called.limits, cpu_seconds=seconds))

    def run(self, job: Job) -> Run:
        try:
            ((_, done),) = self.pool.map([(None, job)])
        except CannotRun as error:
            raise ProblemFailed(str(error)) from None
        return done

    def failure(self, job: Job, done: Run) -> str:
        """How a run crashed or passed a limit."""
        program, limits = job.program, job.ceiling
        who = f"the {self.role} {program.name}"
        if done.stopped or not done.exit_code:
            most = f"{limits.cpu_seconds:.0f} s, {limits.megabytes} MB"
            return (
                f"{who} is over its limit of {most} or {limits.output_bytes // MIB} MB of output."
            )
        lines = [f"{who} failed.", *symptoms(Verdict.RE, done, program)]
        if not program.sanitized and (said := done.stderr.decode(errors="replace").strip()):
            lines += [f"  {line}" for line in abridged(said)[-_STDERR_LINES:]]
        return "\n".join(lines)


class TooCostly(ProblemFailed):
    """A call ran out of time or memory."""


class ProblemFile:
    """Its functions live in a process of their own, which `close` ends."""

    def __init__(self, path: Path) -> None:
        self.path, self._source = path, sources.read(path)
        self._server: system.Server | None = None
        # The functions that it has, and its settings with their values.
        self.defines: dict[str, int | None] = {}

    def start(self) -> system.Server:
        root = Path(verify.__file__).parent.parent
        args = ["-B", "-u", "-c", _START, str(root), str(self.path)]
        self._server = server = system.Server(args, _ENVIRONMENT | _ANY_DIGITS)
        self.defines, _ = self.call("", host.load, self._source, str(self.path))
        return server

    def close(self) -> None:
        if server := self._server:
            self._server = None
            server.kill()
            server.hang_up()
            server.wait()

    def call(
        self,
        name: str,
        function: Callable[..., object],
        *args: object,
        seconds: float = MAX_SECONDS,
    ) -> tuple[Any, float]:
        """What `function` gives for the file's function of this name, and the CPU time taken."""
        server = self._server or self.start()
        server.send(pickle.dumps((name, function, args, seconds)))
        while not system.replying([server]):
            check_interrupt()
        try:
            result, complaint, taken = pickle.loads(server.receive())
        except EOFError:
            who, code = f"{self.path}: {name or 'the file'}", server.wait()
            self.close()
            if code is None:
                raise TooCostly(f"{who} did not finish in {seconds:.0f} s") from None
            raise ProblemFailed(f"{who} ended its process, with code {code}") from None
        if complaint:
            raise (TooCostly if complaint.endswith(host.OUT_OF_MEMORY) else ProblemFailed)(
                complaint
            )
        return result, taken
