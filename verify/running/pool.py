"""Hand jobs to long-lived workers, and return the runs in order."""

import marshal
import os
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import TypeVar

from verify.errors import CannotRun, Error, Undecided
from verify.running import system
from verify.running.model import FileNames, Job, Run, View
from verify.running.threads import check_interrupt, default_jobs
from verify.running.verdicts import require_started

_T = TypeVar("_T")

# How many finished runs may wait behind a slow one, and how many bytes of input and output.
_WINDOW, _WINDOW_BYTES = 64, 2**24
# A run that takes this many times its allowance of own time is given up as undecided.
_PATIENCE = 30
# Each confined program needs a process of its own on each core. Beyond this many, the oldest ends.
_MAX_SERVERS = 24


class Pool:
    def __init__(self, jobs: int | None = None) -> None:
        self.size = jobs or default_jobs()
        self._workers: list[_Worker] = []
        self._cancellations = 0

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        for each in self._workers:
            each.hang_up()
        for each in self._workers:
            each.close()

    def start(self) -> None:
        """Optional: the workers can start up while the caller has other things to do."""
        for each in self._all_workers():
            each.choose_server(None)

    def _all_workers(self) -> list["_Worker"]:
        self._workers += (_Worker() for _ in range(self.size - len(self._workers)))
        return self._workers

    def map(self, jobs: Iterable[tuple[_T, Job]]) -> Generator[tuple[_T, Run], None, None]:
        """Run the jobs, drawing them lazily, and yield each label with its run, in order.

        A later call cancels this one. To resume this one after that raises RuntimeError.
        """
        self.cancel()
        cancellations = self._cancellations

        def require_current() -> None:
            if cancellations != self._cancellations:
                raise RuntimeError("these runs were cancelled by a later use of their pool")

        waiting = enumerate(jobs)
        upcoming = next(waiting, None)
        busy: dict[_Worker, tuple[int, _T, int]] = {}
        done: dict[int, tuple[_T, Run]] = {}
        sizes: dict[int, int] = {}
        turn = 0

        def is_full() -> bool:
            return len(done) >= _WINDOW or sum(sizes.values()) > _WINDOW_BYTES

        while upcoming or busy or done:
            check_interrupt()
            require_current()
            idle = [each for each in self._all_workers() if each not in busy and not is_full()]
            if starting := upcoming if idle else None:
                index, (label, job) = starting
                idle[0].start(job)
                busy[idle[0]] = index, label, len(job.stdin)
            replying = system.replying([each.server for each in busy], wait=not starting)
            for each in [each for each in busy if each.server in replying]:
                index, label, size = busy.pop(each)
                done[index] = label, (run := each.finish())
                sizes[index] = size + len(run.stdout)
            # Before the next job is drawn, which can take a second, but after one is started.
            while turn in done and (starting or not upcoming or is_full()):
                del sizes[turn]
                yield done.pop(turn)
                require_current()
                turn += 1
            if starting:
                upcoming = next(waiting, None)

    def run(self, job: Job) -> Run:
        """Run one job. Like `map`, this cancels any earlier runs."""
        ((_, run),) = self.map([(None, job)])
        return run

    def cancel(self) -> None:
        """Stop the runs that nobody waits for any more."""
        self._cancellations += 1
        for each in self._workers:
            each.cancel()


class _Worker:
    """It makes one run at a time, in a server process that has the program's view."""

    def __init__(self) -> None:
        # Files, not pipes: nothing blocks when a program floods, never reads, or leaves a child.
        self._streams = [system.stream_file() for _ in range(3)]
        # One for each view of the machine, with the one that was used last at the end.
        self._servers: dict[View | None, system.Server] = {}
        self._job: Job | None = None

    @property
    def server(self) -> system.Server:
        return next(reversed(self._servers.values()))

    def choose_server(self, view: View | None) -> None:
        if view not in self._servers:
            descriptors = [stream.fileno() for stream in self._streams]
            self._servers[view] = system.start_worker(descriptors, view)
        self._servers[view] = self._servers.pop(view)
        if len(self._servers) > _MAX_SERVERS:
            oldest = self._servers.pop(next(iter(self._servers)))
            oldest.hang_up()
            oldest.wait()

    def start(self, job: Job) -> None:
        self.choose_server(job.program.view)
        for stream in self._streams:
            stream.truncate(stream.seek(0))
        if os.pwrite(self._streams[0].fileno(), job.stdin, 0) < len(job.stdin):
            raise CannotRun(
                f"there is no room for {job.program.name}'s input: see `ulimit -f` and `df`"
            )
        self._job = job
        own_seconds = min(job.program.limits.own_seconds, job.ceiling.own_seconds)
        self._send(
            argv=job.program.argv,
            folder=job.program.folder,
            file_io=[*(job.program.file_io or FileNames())],
            links=job.program.links,
            environment=job.program.environment,
            cpu_seconds=job.ceiling.cpu_seconds,
            own_seconds=own_seconds,
            wall_seconds=_PATIENCE * own_seconds,
            memory_bytes=job.ceiling.memory_bytes,
            output_bytes=job.ceiling.output_bytes,
            tick_seconds=job.tick_seconds,
            wanted_files=job.wanted_files,
        )

    def finish(self) -> Run:
        assert self._job
        program, most = self._job.program, self._job.ceiling.output_bytes
        self._job = None
        try:
            reply = marshal.loads(self.server.receive())
        except EOFError:
            raise CannotRun(f"the process that was running {program.name} died") from None
        if "no_sandbox" in reply:
            raise CannotRun(f"the sandbox could not be set up ({reply['no_sandbox']})")
        if "error" in reply:
            raise CannotRun(f"{program.name} could not be started: {reply['error']}")
        if "lack" in reply:
            raise CannotRun(f"{program.name} could not be judged: {reply['lack']}")
        if reply.pop("starved"):
            raise Undecided(
                f"undecided: {program.name} took too long, but may only have been waiting for a "
                "core. Try again when the machine is less busy"
            )
        source, out = self._streams[0], self._streams[1].fileno()
        stdout = os.pread(out, min(os.fstat(out).st_size, most + 1), 0)
        run = Run(**reply, stdout=stdout, read_input=source.tell() > 0)
        require_started(program, run)
        return run

    def cancel(self) -> None:
        if self._job:
            self._send()
            with suppress(Error):  # Nobody waits for this run.
                self.finish()

    def hang_up(self) -> None:
        for server in self._servers.values():
            server.hang_up()

    def close(self) -> None:
        for server in self._servers.values():
            server.wait()
        for stream in self._streams:
            stream.close()

    def _send(self, **request: object) -> None:
        self.server.send(marshal.dumps(request))
