"""Run jobs in parallel on long-lived workers, and return the runs in the order of the jobs.

A worker runs one job at a time, by sending it to a server process (see worker.py). A sandboxed
server is tied to one view, the set of paths that it can see, so a worker keeps one for each view.
"""

import marshal
import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from verify.errors import CannotRun, Error, Undecided
from verify.running import names, system
from verify.running.model import Dialogue, FileNames, Job, Run, View
from verify.running.threads import check_interrupt, default_jobs
from verify.running.transcripts import solutions_lines
from verify.running.verdicts import require_started

_T = TypeVar("_T")

# The backlog is the finished runs that wait for an earlier one. No job starts while it is full.
_MAX_BACKLOG = 64
_MAX_BACKLOG_BYTES = 2**24  # Counts the input and the output of those runs.
# A run is abandoned as undecided once its wall-clock time is this many times `Limits.own_seconds`.
_PATIENCE = 30
_MAX_SERVERS_PER_WORKER = 24
_MAX_RESIDENT_PROGRAMS = 4
_PIPE_BYTES = 2**16


class Pool:
    def __init__(self, jobs: int | None = None) -> None:
        self.size = jobs or default_jobs()
        self._workers: list[Worker] = []
        self._cancellations = 0
        # The residents of each program, by its arguments. The most recently used are last.
        self._residents: dict[tuple[str, ...], list[Resident]] = {}

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        workers = [*self._workers, *chain.from_iterable(self._residents.values())]
        for worker in workers:
            worker.hang_up()
        for worker in workers:
            worker.close()

    def residents(self, job: Job) -> list["Resident"]:
        """Return `size` residents for the job's program. Later calls return the same ones."""
        key = (*job.program.argv, *job.program.links.values(), *job.program.environment.values())
        residents = self._residents.pop(key, None) or [Resident(job) for _ in range(self.size)]
        self._residents[key] = residents
        if len(self._residents) > _MAX_RESIDENT_PROGRAMS:
            for oldest in self._residents.pop(next(iter(self._residents))):
                oldest.hang_up()
                oldest.close()
        return residents

    def start(self) -> None:
        """Start the workers early, while the caller does other work. Calling this is optional."""
        for worker in self._all_workers():
            worker.choose_server(None)

    def _all_workers(self) -> list["Worker"]:
        self._workers += (Worker() for _ in range(self.size - len(self._workers)))
        return self._workers

    def map(self, jobs: Iterable[tuple[_T, Job]]) -> Generator[tuple[_T, Run], None, None]:
        """Take (label, job) pairs lazily, run the jobs, and yield (label, run) pairs in order.

        A later call cancels this generator, which then raises RuntimeError if it is resumed.
        """
        self.cancel()
        cancellations = self._cancellations

        def require_current() -> None:
            if cancellations != self._cancellations:
                raise RuntimeError("these runs were cancelled by a later use of their pool")

        waiting = enumerate(jobs)
        upcoming = next(waiting, None)
        busy: dict[Worker, tuple[int, _T, int]] = {}  # Each job's index, label and input size.
        done: dict[int, tuple[_T, Run]] = {}  # The finished runs not yet yielded, by index.
        sizes: dict[int, int] = {}  # The bytes of input and output of each run in `done`.
        next_to_yield = 0

        def backlog_is_full() -> bool:
            return len(done) >= _MAX_BACKLOG or sum(sizes.values()) > _MAX_BACKLOG_BYTES

        while upcoming or busy or done:
            check_interrupt()
            require_current()
            idle = [w for w in self._all_workers() if w not in busy and not backlog_is_full()]
            if starting := upcoming if idle else None:
                index, (label, job) = starting
                idle[0].start(job)
                busy[idle[0]] = index, label, len(job.stdin)
            replying = system.replying([worker.server for worker in busy], wait=not starting)
            for worker in [worker for worker in busy if worker.server in replying]:
                index, label, size = busy.pop(worker)
                done[index] = label, (run := worker.finish())
                sizes[index] = size + len(run.stdout)
            # Yield after starting a job and before fetching the next, since fetching can be slow.
            while next_to_yield in done and (starting or not upcoming or backlog_is_full()):
                del sizes[next_to_yield]
                yield done.pop(next_to_yield)
                require_current()
                next_to_yield += 1
            if starting:
                upcoming = next(waiting, None)

    def run(self, job: Job) -> Run:
        """Run one job. Like `map`, this cancels any earlier runs."""
        ((_, run),) = self.map([(None, job)])
        return run

    def cancel(self) -> None:
        self._cancellations += 1
        for worker in self._workers:
            worker.cancel()


class Worker:
    def __init__(self) -> None:
        # stdin, stdout and stderr are files. Pipes could block if a program printed too much,
        # never read its input, or left a child process running.
        self._streams = [system.stream_file() for _ in range(3)]
        self._servers: dict[View | None, system.Server] = {}  # The most recently used is last.
        self._job: Job | None = None

    @property
    def server(self) -> system.Server:
        return next(reversed(self._servers.values()))

    def choose_server(self, view: View | None) -> None:
        """Make `self.server` the server for this view, and start that server if necessary."""
        if view not in self._servers:
            descriptors = [stream.fileno() for stream in self._streams]
            self._servers[view] = system.start_worker(descriptors, view)
        self._servers[view] = self._servers.pop(view)
        if len(self._servers) > _MAX_SERVERS_PER_WORKER:
            oldest = self._servers.pop(next(iter(self._servers)))
            oldest.hang_up()
            oldest.wait()

    def start(self, job: Job, pipes: Sequence[int] = (), accepting_code: int | None = None) -> None:
        """Start a job. `worker._Runner.run` explains the other arguments."""
        if not job.partner:
            return self._start(job, pipes, accepting_code)
        (stdin, to_stdin), (from_stdout, stdout), (from_beats, beats) = (
            os.pipe() for _ in range(3)
        )
        try:
            job.partner.start([stdin, stdout, beats])
            return self._start(job, [to_stdin, from_stdout, from_beats], None)
        finally:
            for pipe in stdin, stdout, beats, to_stdin, from_stdout, from_beats:
                os.close(pipe)

    def _start(self, job: Job, pipes: Sequence[int], accepting_code: int | None) -> None:
        self.choose_server(job.program.view)
        for stream in self._streams:
            stream.truncate(stream.seek(0))
        if os.pwrite(self._streams[0].fileno(), job.stdin, 0) < len(job.stdin):
            name = job.program.name
            raise CannotRun(f"there is no room for {name}'s input: see `ulimit -f` and `df`")
        self._job = job
        own_seconds = min(job.program.limits.own_seconds, job.ceiling.own_seconds)
        self._send(
            pipes,
            has_pipes=bool(pipes),
            ends_at_rejection=job.partner.ends_at_rejection if job.partner else None,
            accepting_code=accepting_code,
            limit_seconds=job.program.limits.cpu_seconds,
            limit_bytes=job.program.limits.memory_bytes,
            argv=job.program.argv,
            folder=job.program.folder,
            file_io=[*(job.program.file_io or FileNames())],
            links=job.program.links,
            environment={
                **job.program.environment,
                **(job.partner.environment if job.partner else {}),
            },
            cpu_seconds=job.ceiling.cpu_seconds,
            own_seconds=own_seconds,
            wall_seconds=_PATIENCE * own_seconds,
            memory_bytes=job.ceiling.memory_bytes,
            output_bytes=job.ceiling.output_bytes,
            tick_seconds=job.tick_seconds,
            wanted_files=job.wanted_files,
        )

    def finish(self) -> Run:
        job, self._job = self._job, None
        assert job
        try:
            run, dialogue = self._received(job)
        except Error:
            if job.partner:
                job.partner.cancel()
            raise
        if not job.partner:
            return run
        whole = Dialogue(*dialogue, job.partner.ends_at_rejection, job.partner.finish())
        return replace(
            run, stdout=solutions_lines(whole.transcript), read_input=True, dialogue=whole
        )

    def _received(self, job: Job) -> tuple[Run, tuple[bytes, bool, bool, bool]]:
        program, output_limit = job.program, job.ceiling.output_bytes
        try:
            reply = marshal.loads(self.server.receive())
        except EOFError:
            raise CannotRun(f"the process that was running {program.name} died") from None
        if "no_sandbox" in reply:
            raise CannotRun(f"the sandbox could not be set up ({reply['no_sandbox']})")
        if "error" in reply:
            raise CannotRun(f"{program.name} could not be started: {reply['error']}")
        if "no_room" in reply:
            raise CannotRun(f"{program.name} could not be judged: {reply['no_room']}")
        if reply.pop("starved"):
            raise Undecided(
                f"undecided: {program.name} took too long, but may only have been waiting for a "
                "core. Try again when the machine is less busy"
            )
        stdin, out = self._streams[0], self._streams[1].fileno()
        stdout = os.pread(out, min(os.fstat(out).st_size, output_limit + 1), 0)
        reply["stderr"] = os.fsencode(names.restored(os.fsdecode(reply["stderr"]), program.sources))
        dialogue = reply.pop("dialogue")
        run = Run(**reply, stdout=stdout, read_input=stdin.tell() > 0 or program.reopens_stdin)
        require_started(program, run)
        return run, dialogue

    def cancel(self) -> None:
        if job := self._job:
            self._job = None
            self._send()  # An empty request cancels the run.
            with suppress(Error):
                self._received(job)
            if job.partner:
                job.partner.cancel()

    def hang_up(self) -> None:
        for server in self._servers.values():
            server.hang_up()

    def close(self) -> None:
        for server in self._servers.values():
            server.wait()
        for stream in self._streams:
            stream.close()

    def _send(self, pipes: Sequence[int] = (), **request: object) -> None:
        self.server.send(marshal.dumps(request), pipes)


class Resident(Worker):
    """A worker whose program stays running, with pipes from and to fxx as its stdin and stdout."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._resident_job = job
        # These are fxx's ends of the two pipes, or -1 while the program is not running.
        self.stdin = self.stdout = -1
        self.is_warm = False  # Whether the running program has printed anything.

    def launch(self) -> None:
        """Start the program, unless it is running."""
        if self.stdin < 0:
            (programs_stdin, self.stdin), (self.stdout, programs_stdout) = os.pipe(), os.pipe()
            os.set_blocking(self.stdin, False)
            self.start(self._resident_job, [programs_stdin, programs_stdout])
            os.close(programs_stdin)
            os.close(programs_stdout)

    def write(self, data: bytes | bytearray) -> int:
        """Write as much as fits in the pipe, and return the number of bytes."""
        try:
            return os.write(self.stdin, data[:_PIPE_BYTES])
        except BlockingIOError:
            return 0
        except BrokenPipeError:  # `read` will report that the program has ended.
            return len(data)

    def read(self) -> bytes:
        """Return more of the program's output, or b"" if the program has ended."""
        self.is_warm = True
        return os.read(self.stdout, _PIPE_BYTES)

    def stop(self) -> None:
        self._close_pipes()
        self.cancel()

    def hang_up(self) -> None:
        self._close_pipes()
        super().hang_up()

    def _close_pipes(self) -> None:
        pipes, self.stdin, self.stdout, self.is_warm = {self.stdin, self.stdout}, -1, -1, False
        for pipe in pipes - {-1}:
            os.close(pipe)
