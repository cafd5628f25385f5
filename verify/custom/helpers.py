"""Run the problem's own code, apart from fxx: its programs, and the functions of its file."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import cycle, islice, repeat
from pathlib import Path
from typing import Any

import verify
from verify.custom import host
from verify.custom.host import Args, Reply
from verify.errors import CannotRun, ProblemFailed
from verify.running import sources, system
from verify.running.model import MIB, Job, Limits, Program, Run
from verify.running.pool import Pool
from verify.running.threads import check_interrupt, default_jobs
from verify.running.verdicts import Verdict, symptoms
from verify.text import abridged

LIMITS = Limits(cpu_seconds=60, memory_bytes=1024 * MIB, output_bytes=32 * MIB)
# The limit for one run or call, unless the caller gives another.
MAX_SECONDS = 20
_STDERR_LINES, _QUOTED_BYTES = 5, 300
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
    """A reference, a generator, a checker or a validator that is a program."""

    role: str
    # It is built in the background, beside the solution.
    build: Future[Program]
    # Not the solution's pool, whose runs this would cancel.
    pool: Pool
    # In place of the path that it was built from.
    name: str | None = None
    visible: str | None = None

    @property
    def program(self) -> Program:
        program = self.build.result()
        if (view := program.view) and self.visible:
            program = replace(program, view=view._replace(readable=(*view.readable, self.visible)))
        return replace(program, name=self.name) if self.name else program

    def job(self, args: Sequence[str], stdin: bytes = b"", seconds: float = MAX_SECONDS) -> Job:
        argv, environment = [*self.program.argv, *args], self.program.environment | _ANY_DIGITS
        called = replace(self.program, argv=argv, environment=environment)
        return Job(called, stdin, replace(called.limits, cpu_seconds=seconds))

    def seeing(self, folder: Path) -> "Helper":
        """The same helper. If it is confined, it can also read this folder."""
        folder.chmod(0o755)  # It may run as another user.
        return replace(self, visible=str(folder))

    def run(self, job: Job) -> Run:
        try:
            return self.pool.run(job)
        except CannotRun as error:
            raise ProblemFailed(str(error)) from None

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


def quoted(said: bytes) -> str:
    """The start of a helper's message, in one line."""
    return " ".join(said[:_QUOTED_BYTES].decode(errors="replace").split())


class TooCostly(ProblemFailed):
    """A call ran out of time or memory."""


class ProblemFile:
    """Its functions live in processes of their own, which `close` ends."""

    def __init__(self, path: Path, jobs: int | None) -> None:
        self.path, source = path, sources.read(path)
        # One for single calls, so that those never wait for work that was asked for ahead of time.
        self._first, *self._others = (
            _Host(path, source) for _ in range(1 + (jobs or default_jobs()))
        )

    def start(self) -> dict[str, Any]:
        """The functions that it has, its settings with their values, and its SUBTASKS."""
        defines: dict[str, Any] = self._only(self._first.start()).result
        return defines

    def close(self) -> None:
        for each in self._first, *self._others:
            each.close()

    def call(
        self,
        name: str,
        function: Callable[..., object],
        *args: object,
        seconds: float = MAX_SECONDS,
    ) -> tuple[Any, float]:
        """What `function` gives for the file's function of this name, and the CPU time taken."""
        reply = self._only(self._first.ask(name, function, seconds, [args]))
        return reply.result, reply.cpu_seconds

    def call_many(
        self,
        name: str,
        function: Callable[..., object],
        chunks: Iterable[list[Args]],
        seconds: float = MAX_SECONDS,
    ) -> Iterator[Reply | None]:
        """In order, with one chunk under way on each core. None for a call that did not succeed."""
        hosts = zip(cycle(self._others), chunks, strict=False)
        requests = (each.ask(name, function, seconds, chunk) for each, chunk in hosts)
        under_way = deque(islice(requests, len(self._others)))
        while under_way:
            (request := under_way.popleft()).host.collect(request)
            under_way += islice(requests, 1)
            yield from (None if each.complaint else each for each in request.replies)
            yield from repeat(None, request.calls - len(request.replies))

    def _only(self, request: "_Request") -> Reply:
        request.host.collect(request)
        if not request.replies:
            who = f"{self.path}: {request.name or 'the file'}"
            if request.exit_code is None:
                raise TooCostly(f"{who} did not finish in {request.seconds:.0f} s")
            raise ProblemFailed(f"{who} ended its process, with code {request.exit_code}")
        if complaint := request.replies[0].complaint:
            raise (TooCostly if complaint.endswith(host.OUT_OF_MEMORY) else ProblemFailed)(
                complaint
            )
        return request.replies[0]


@dataclass
class _Request:
    host: "_Host"
    name: str
    seconds: float
    calls: int
    # They are too few if the process ended, and then it has an exit code unless time ran out.
    replies: list[Reply] = field(default_factory=list)
    exit_code: int | None = None


class _Host:
    """One process, started when it is needed."""

    def __init__(self, path: Path, source: str) -> None:
        self._path, self._source = path, source
        self._server: system.Server | None = None
        self._open: _Request | None = None

    def start(self) -> _Request:
        root = Path(verify.__file__).parent.parent
        args = ["-B", "-u", "-c", _START, str(root), str(self._path)]
        self._server = system.Server(args, os.environ | _ENVIRONMENT | _ANY_DIGITS)
        return self.ask("", host.load, MAX_SECONDS, [(self._source, str(self._path))])

    def ask(
        self, name: str, function: Callable[..., object], seconds: float, calls: list[Args]
    ) -> _Request:
        self.collect(self._open)
        if not self._server:
            self.collect(self.start())
        request = _Request(self, name, seconds, len(calls))
        if self._server:
            self._server.send(pickle.dumps((name, function, seconds, calls)))
            self._open = request
        return request

    def collect(self, request: _Request | None) -> None:
        if not (request and request is self._open and (server := self._server)):
            return
        try:
            while len(request.replies) < request.calls:
                while not system.replying([server]):
                    check_interrupt()
                request.replies += pickle.loads(server.receive())
        except EOFError:
            request.exit_code = server.wait()
            self.close()
        self._open = None

    def close(self) -> None:
        if server := self._server:
            self._server = None
            server.kill()
            server.hang_up()
            server.wait()
