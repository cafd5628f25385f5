"""Run a problem's own programs, and the functions of its problem file, in separate processes."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import cycle, islice, repeat
from pathlib import Path
from typing import Any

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
# The default CPU time limit for one run of a program or one call of a function.
MAX_SECONDS = 20
_STDERR_LINES, _QUOTED_BYTES = 5, 300
# This starts host.py. It drops the current folder from sys.path, as that may hold a `random.py`.
_START = (
    "import sys; sys.path = [*filter(None, sys.path), sys.argv[1]]; "
    f"from {host.__name__} import main; main(sys.argv[2])"
)
# A fixed PYTHONHASHSEED keeps the order of a set of strings the same in every run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
# By default, Python refuses to print a number of over 4,300 digits.
_ANY_DIGITS = {"PYTHONINTMAXSTRDIGITS": "0"}


@dataclass(frozen=True)
class Helper:
    """A reference, a generator, a checker or a validator that is a program."""

    role: str
    # The program is built in the background, while the solution is being built.
    build: Future[Program]
    # This must not be the solution's pool, because a run here would cancel the solution's runs.
    pool: Pool
    # The name to show in messages, in place of the source's path.
    name: str | None = None
    # An extra folder that the program may read when it runs in a sandbox.
    visible: str | None = None
    # The user's arguments for the program. They come before those that fxx passes.
    arguments: tuple[str, ...] = ()

    @property
    def program(self) -> Program:
        program = self.build.result()
        if (view := program.view) and self.visible:
            program = replace(program, view=view._replace(readable=(*view.readable, self.visible)))
        return replace(program, name=" ".join([self.name or program.name, *self.arguments]))

    def job(self, args: Sequence[str], stdin: bytes = b"", seconds: float = MAX_SECONDS) -> Job:
        program, args = self.program, [*self.arguments, *args]
        called = replace(
            program,
            argv=[*program.argv, *args],
            fork_server_argv=program.fork_server_argv and [*program.fork_server_argv, *args],
            environment=program.environment | _ANY_DIGITS,
        )
        return Job(called, stdin, replace(called.limits, cpu_seconds=seconds))

    def with_access_to(self, folder: Path) -> "Helper":
        """Return a copy of this helper that can read `folder` even from inside a sandbox."""
        folder.chmod(0o755)  # A sandboxed program may run as another user.
        return replace(self, visible=str(folder))

    def run(self, job: Job) -> Run:
        try:
            return self.pool.run(job)
        except CannotRun as error:
            raise ProblemFailed(str(error)) from None

    def failure(self, job: Job, done: Run) -> str:
        """Return a message that says how the run crashed or exceeded a limit."""
        program, limits = job.program, job.ceiling
        who = f"the {self.role} {program.name}"
        if done.stopped or not done.exit_code:
            usage = f"{limits.cpu_seconds:.0f} s, {limits.megabytes} MB"
            output = f"{limits.output_bytes // MIB} MB of output"
            return f"{who} is over its limit of {usage} or {output}."
        lines = [f"{who} failed.", *symptoms(Verdict.RE, done, program)]
        if not program.sanitized and (message := done.stderr.decode(errors="replace").strip()):
            lines += [f"  {line}" for line in abridged(message)[-_STDERR_LINES:]]
        return "\n".join(lines)


def quoted(message: bytes) -> str:
    """Return the start of a helper's message as one line."""
    return " ".join(message[:_QUOTED_BYTES].decode(errors="replace").split())


class TooCostly(ProblemFailed):
    """A call ran out of time or memory."""


class ProblemFile:
    """The user's Python problem file, loaded in child processes (see host.py) until `close`."""

    def __init__(self, path: Path, jobs: int | None) -> None:
        self.path, self._source = path, sources.read(path)
        # Single calls have their own process, so they never queue behind the work of `call_many`.
        self._first = self.new_host()
        self._others = [self.new_host() for _ in range(jobs or default_jobs())]

    def new_host(self) -> "Host":
        return Host(self.path, self._source)

    def start(self) -> dict[str, Any]:
        """Load the file, and return what it defines, by name (see `host.load`)."""
        defines: dict[str, Any] = self.single_reply(self._first.start()).result
        return defines

    def close(self) -> None:
        for process in self._first, *self._others:
            process.close()

    def call(
        self, name: str, wrapper: Callable[..., object], *args: object, seconds: float = MAX_SECONDS
    ) -> tuple[Any, float]:
        """Return `wrapper(f, *args)` and its CPU time, where f is the file's function `name`."""
        reply = self.single_reply(self._first.ask(name, wrapper, seconds, [args]))
        return reply.result, reply.cpu_seconds

    def call_many(
        self,
        name: str,
        wrapper: Callable[..., object],
        chunks: Iterable[list[Args]],
        seconds: float = MAX_SECONDS,
    ) -> Iterator[Reply | None]:
        """Run chunks of calls in parallel. Yield each reply in order, or None for a failure."""
        hosts = zip(cycle(self._others), chunks, strict=False)
        requests = (process.ask(name, wrapper, seconds, chunk) for process, chunk in hosts)
        pending = deque(islice(requests, len(self._others)))
        while pending:
            (request := pending.popleft()).host.collect(request)
            pending += islice(requests, 1)
            yield from (None if reply.error_message else reply for reply in request.replies)
            yield from repeat(None, request.calls - len(request.replies))

    def single_reply(self, request: "_Request") -> Reply:
        request.host.collect(request)
        if not request.replies:
            who = f"{self.path}: {request.name or 'the file'}"
            if request.exit_code is None:
                raise TooCostly(f"{who} did not finish in {request.seconds:.0f} s")
            raise ProblemFailed(f"{who} ended its process, with code {request.exit_code}")
        if message := request.replies[0].error_message:
            raise (TooCostly if message.endswith(host.OUT_OF_MEMORY) else ProblemFailed)(message)
        return request.replies[0]


@dataclass
class _Request:
    host: "Host"
    name: str
    seconds: float
    calls: int
    # If the process died, some replies are missing. `exit_code` stays None if it ran out of time.
    replies: list[Reply] = field(default_factory=list)
    exit_code: int | None = None


class Host:
    """One child process that runs host.py. It starts on demand, and again after it has died."""

    def __init__(self, path: Path, source: str) -> None:
        self._path, self._source = path, source
        self._server: system.Server | None = None
        self._pending: _Request | None = None

    def start(self) -> _Request:
        args = ["-B", "-u", "-c", _START, system.INSTALL_FOLDER, str(self._path)]
        self._server = system.Server(args, os.environ | _ENVIRONMENT | _ANY_DIGITS)
        return self.ask("", host.load, MAX_SECONDS, [(self._source, str(self._path))])

    def ask(
        self,
        name: str,
        wrapper: Callable[..., object],
        seconds: float,
        calls: list[Args],
        pipes: Sequence[int] = (),
    ) -> _Request:
        self.collect(self._pending)
        if not self._server:
            self.collect(self.start())
        request = _Request(self, name, seconds, len(calls))
        if self._server:
            self._server.send(pickle.dumps((name, wrapper, seconds, calls)), pipes)
            self._pending = request
        return request

    def collect(self, request: _Request | None) -> None:
        if not (request and request is self._pending and (server := self._server)):
            return
        try:
            while len(request.replies) < request.calls:
                while not system.replying([server]):
                    check_interrupt()
                request.replies += pickle.loads(server.receive())
        except EOFError:
            request.exit_code = server.wait()
            self.close()
        self._pending = None

    def abandon(self) -> None:
        """Drop the reply to the latest request. If it does not come at once, end the process."""
        if self._pending and self._server and not system.replying([self._server]):
            self.close()
        self.collect(self._pending)

    def close(self) -> None:
        if server := self._server:
            self._server = None
            server.kill()
            server.hang_up()
            server.wait()
