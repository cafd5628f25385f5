"""The worker: a process that runs programs on request, holds them to limits, and measures them.

`system.start_worker` starts it with the arguments SCRATCH_FOLDER STDIN_FD STDOUT_FD STDERR_FD.
The worker reads requests from its stdin and replies on its stdout. Any message during a run cancels
the run, and the end of stdin ends the worker. If SCRATCH_FOLDER is the word `confined`, the first
message is a `View` (the paths to make visible), and the worker enters a sandbox: see jail.py.

A program's measured peak memory starts at its parent's, so the worker must stay small. It never
holds a program's input or output, which pass through the three inherited files, or through pipes
that come with the request.
"""

import marshal
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from verify.running import relay, usage
from verify.running.system import (
    CONFINED,
    MAXRSS_UNIT,
    kill,
    receive,
    receive_pipes,
    send,
    set_limit,
)

# Count at most this much sleep between two checks of a program. A longer gap is a machine pause.
_MAX_GAP_SECONDS = 0.1
_STDERR_TAIL_BYTES, _MAX_STDERR_BYTES, _FILE_START_BYTES = 8192, 2**20, 4096
_MIN_STACK = 256 * 2**20
_MAX_STACK = 2**30  # A larger stack can push memory mappings into AddressSanitizer's range.
_MAX_FILE_BYTES = 256 * 2**20
_MIN_FREE_BYTES = 2**20  # A disk with less free space counts as full.
_PR_SET_CHILD_SUBREAPER = 36


class _Watch:
    """Measures a program at every tick, and kills it at its ceiling or if the run is cancelled."""

    def __init__(
        self,
        kill_group: Callable[[int], None],
        streams: list[int],
        output_file: str,
        **ceiling: float,
    ) -> None:
        self._kill_group, self._streams, self._output_file = kill_group, streams, output_file
        self._ceiling, self._pid, self._exit_code = ceiling, 0, 0
        self.cpu, self.asleep, self.peak, self.stderr = 0.0, 0.0, 0, b""
        self.stopped = self.starved = False
        self.relay: relay.Relay | None = None
        self.beats: int | None = None
        self._last = time.monotonic()
        # A run still going at the deadline is "starved": it may only have been waiting for a core.
        # Without /proc, a sleeping program looks the same, so the deadline is sooner.
        allowed = ceiling["wall_seconds"] if usage.HAS_PROC else 2 * ceiling["own_seconds"]
        self._deadline = self._last + allowed

    def until_the_end(self, pid: int) -> int:
        """Wait for the program, and for its interactor if it has one. Return its exit code."""
        self._pid = pid
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, self._ceiling["tick_seconds"])
        try:
            if self.relay:
                self.relay.carry(lambda: self._reap(os.WNOHANG), self._kill)
                self._kill()  # The run may have been cancelled.
            if self._pid:
                self._reap(0)
        finally:
            self._clean_up()
        return self._exit_code

    def _reap(self, flags: int) -> bool | None:
        """Return whether the program has crashed or broken a limit, or None if it is running."""
        has_ended, status, used = os.wait4(self._pid, flags)
        if not has_ended:
            return None
        self._clean_up()
        self._exit_code = os.waitstatus_to_exitcode(status)
        self.cpu = max(self.cpu, used.ru_utime + used.ru_stime)
        self.peak = max(self.peak, used.ru_maxrss * MAXRSS_UNIT)
        is_over = (
            self.cpu > self._ceiling["limit_seconds"] or self.peak > self._ceiling["limit_bytes"]
        )
        return bool(status) or is_over

    def _clean_up(self) -> None:
        if pid := self._pid:
            self._pid = 0
            self._kill_group(pid)
            _end_orphans()

    def _kill(self) -> None:
        if self._pid:
            self.stopped = True
            self._kill_group(self._pid)
            kill(self._pid)  # The program may have left its process group.

    def _tick(self, *_: object) -> None:
        if not self._pid:
            return
        now, ceiling, (out, err) = time.monotonic(), self._ceiling, self._streams[1:]
        seconds, resident, awake = usage.measure(self._pid)
        self.cpu, self.peak = max(self.cpu, seconds), max(self.peak, resident)
        if self._counts_as_sleep(awake):
            self.asleep += min(now - self._last, _MAX_GAP_SECONDS)
        self._last, self.starved = now, now > self._deadline
        if os.fstat(err).st_size > _MAX_STDERR_BYTES:  # Not a fault, but keep only the end.
            self.stderr = _tail(err)
            os.ftruncate(err, 0)
        printed = _size(self._output_file) if self._output_file else os.fstat(out).st_size
        if (
            self.cpu > ceiling["cpu_seconds"]
            or self.peak > ceiling["memory_bytes"]
            or self.cpu + self.asleep > ceiling["own_seconds"]
            or printed > ceiling["output_bytes"]
            or self.starved
            or (self.relay and self.relay.is_stuck)
            or select.select([0], [], [], 0)[0]
        ):
            self._kill()
        signal.setitimer(signal.ITIMER_REAL, ceiling["tick_seconds"])

    def _counts_as_sleep(self, is_awake: bool) -> bool:
        """Return whether the program is idle by its own fault. An interactor also sends a beat."""
        if self.beats is not None:
            is_reading = not is_awake and usage.is_reading()
            state = relay.WORKING if is_awake else relay.READING if is_reading else relay.SLEEPING
            relay.beat(self.beats, state)
            return state == relay.SLEEPING
        return not is_awake and (not self.relay or self.relay.is_solutions_turn(usage.is_reading()))


class _Runner:
    _shares_a_disk = True  # Whether other processes can fill the scratch folder's disk.

    def __init__(self, scratch: str, streams: list[int]) -> None:
        self._scratch, self._streams = scratch, streams
        for fd in streams:
            os.set_inheritable(fd, False)
        self._file_cap = set_limit("RLIMIT_FSIZE", _MAX_FILE_BYTES)
        self._environment = {**os.environ, "TMPDIR": scratch}

    def run(
        self,
        pipes: list[int],
        ends_at_rejection: bool | None,
        accepting_code: int | None,
        argv: list[str],
        folder: str | None,
        file_io: Sequence[str],
        links: dict[str, str],
        environment: dict[str, str],
        wanted_files: Sequence[str],
        **ceiling: float,
    ) -> dict[str, object]:
        """Run one program. Return the fields of its `Run`, or why it had no room to write.

        If there are `pipes`, they replace the files for stdin and stdout. If `ends_at_rejection` is
        given, they lead to an interactor instead, through a relay. If `accepting_code` is given,
        the program is itself an interactor, and the third pipe is for its beats: see relay.py.
        """
        stdin, out, err = self._streams
        os.chdir(folder or self._scratch)
        for name, target in links.items():
            os.symlink(target, name)
        input_file, output_file = file_io
        if input_file:
            with open(input_file, "wb") as file:
                _copy(stdin, file.fileno(), _MAX_FILE_BYTES)
        memory_bytes, output_bytes = int(ceiling["memory_bytes"]), int(ceiling["output_bytes"])
        stack = set_limit("RLIMIT_STACK", min(max(_MIN_STACK, memory_bytes), _MAX_STACK))
        watch = _Watch(self._kill_program, self._streams, output_file, **ceiling)
        if ends_at_rejection is not None:
            watch.relay = relay.Relay(pipes, ends_at_rejection)
            pipes[:] = watch.relay.solutions_pipes
        watch.beats = pipes[2] if accepting_code is not None else None
        unused = [fd for fd, name in enumerate(file_io) if name and not pipes]
        actions: list[tuple[object, ...]] = [
            *(
                (os.POSIX_SPAWN_DUP2, fd, n)
                for n, fd in enumerate([*(pipes[:2] or (stdin, out)), err])
            ),
            *((os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in unused),
        ]
        try:
            pid = os.posix_spawn(
                argv[0],
                argv,
                self._environment | environment,
                file_actions=actions,
                setpgroup=0,
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
            )
            for _ in pipes[:2]:
                os.close(pipes.pop(0))
            exit_code = watch.until_the_end(pid)
        finally:
            dialogue = watch.relay and watch.relay.close()
        if watch.beats is not None:
            relay.beat(watch.beats, relay.ACCEPTS if exit_code == accepting_code else relay.REJECTS)
        if output_file and os.path.isfile(output_file):
            with suppress(PermissionError), open(output_file, "rb") as written:
                _copy(written.fileno(), out, min(output_bytes + 1, self._file_cap))
        no_room = self._lack_of_room(exit_code, output_bytes)
        files = {name: _start_of(name) for name in wanted_files if os.path.isfile(name)}
        self.clear()
        if no_room:
            return {"no_room": no_room}
        stopped = watch.stopped and exit_code == -signal.SIGKILL
        return {
            "exit_code": exit_code,
            "stopped": stopped,
            "starved": stopped and watch.starved and watch.cpu <= ceiling["cpu_seconds"],
            "cpu_seconds": watch.cpu,
            "asleep_seconds": watch.asleep,
            "peak_bytes": watch.peak,
            "stack_cap": stack if stack < min(memory_bytes, _MAX_STACK) else None,
            "stderr": (watch.stderr + _tail(err))[-_STDERR_TAIL_BYTES:],
            "files": files,
            "dialogue": dialogue,
        }

    def _kill_program(self, pid: int) -> None:
        kill(-pid)

    def clear(self) -> None:
        if os.listdir(self._scratch):
            _remove_tree(self._scratch)
            os.mkdir(self._scratch)

    def _lack_of_room(self, exit_code: int, output_bytes: int) -> str | None:
        """Return a message if `ulimit -f` or a full disk may have cut the program's output."""
        _, out, err = self._streams
        if os.fstat(out).st_size > output_bytes:
            return None  # The program exceeded its own output limit, so it is at fault anyway.
        files = [_size(os.path.join(self._scratch, name)) for name in os.listdir(self._scratch)]
        largest = max(os.fstat(out).st_size, os.fstat(err).st_size, *files)
        reached_cap = largest >= self._file_cap or -exit_code == signal.SIGXFSZ
        if self._file_cap < _MAX_FILE_BYTES and reached_cap:
            return f"files are limited to {self._file_cap:,} bytes here (ulimit -f)"
        disks = [os.fstatvfs(out)]
        if files and self._shares_a_disk:
            disks.append(os.statvfs(self._scratch))
        # An in-memory file's file system reports no blocks at all, which does not mean it is full.
        if any(d.f_blocks and d.f_bavail * d.f_frsize < _MIN_FREE_BYTES for d in disks):
            return f"the disk that holds {os.path.dirname(self._scratch)} is full"
        return None


class _ConfinedRunner(_Runner):
    """A runner that is process 1 of a sandbox. The files that its programs write are in memory."""

    _shares_a_disk = False

    def __init__(self, view: Sequence[Sequence[str]], streams: list[int]) -> None:
        import _socket  # noqa: F401  # `receive_pipes` could not load it inside the sandbox.
        import resource

        from verify.running import jail

        jail.enter(*view)
        assert os.getpid() == 1  # Otherwise `_kill_program` would kill all the user's processes.
        super().__init__(jail.SCRATCH, streams)
        jail.set_hard_limit(resource.RLIMIT_FSIZE, self._file_cap)
        self._environment |= {"HOME": jail.SCRATCH, "USER": "nobody"}
        # `clear` must keep what exists now: the scratch folder, and the parents of mounted paths.
        self._kept = {folder: set(os.listdir(folder)) for folder in jail.WRITABLE}

    def clear(self) -> None:
        super().clear()
        for folder, kept in self._kept.items():
            if left := set(os.listdir(folder)) - kept:
                _remove_tree(*(os.path.join(folder, name) for name in left))

    def _kill_program(self, pid: int) -> None:
        kill(-1)  # Kill every other process in the sandbox at once, so that none can fork first.


def _end_orphans() -> None:
    """Kill the processes that a program left behind. On Linux, the worker adopts all of them."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if not (orphans := usage.children(os.getpid(), os.getpid())):
                return
            for orphan in orphans:
                kill(orphan)
                os.waitpid(orphan, 0)


def _remove_tree(*paths: str) -> None:
    # Avoid shutil: importing it would add megabytes to every later program's peak memory.
    os.waitpid(os.posix_spawn("/bin/rm", ["rm", "-rf", "--", *paths], {}), 0)


def _size(path: str) -> int:
    with suppress(OSError):
        return os.path.getsize(path)
    return 0


def _copy(source: int, target: int, max_bytes: int) -> None:
    """Copy between two file descriptors in small pieces, so that the worker stays small."""
    done = 0
    while piece := os.pread(source, min(2**16, max_bytes - done), done):
        done += os.pwrite(target, piece, done)


def _start_of(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(_FILE_START_BYTES)
    return b""


def _tail(fd: int) -> bytes:
    return os.pread(fd, _STDERR_TAIL_BYTES, max(0, os.fstat(fd).st_size - _STDERR_TAIL_BYTES))


def _serve(scratch: str, streams: list[int]) -> None:
    if sys.platform == "linux":
        with suppress(ImportError):  # Python can be built without ctypes.
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    set_limit("RLIMIT_CORE", 0)
    try:
        if scratch == CONFINED:
            runner: _Runner = _ConfinedRunner(marshal.loads(receive(0)), streams)
        else:
            runner = _Runner(scratch, streams)
    except (OSError, ImportError) as error:
        send(1, marshal.dumps({"no_sandbox": getattr(error, "strerror", None) or str(error)}))
        return
    while True:
        # An empty request is a cancellation. Skip it, since its run has ended by now.
        if request := marshal.loads(receive(0)):
            pipes = receive_pipes(0) if request.pop("has_pipes") else []
            try:
                reply = runner.run(pipes, **request)
            except OSError as error:
                runner.clear()
                reply = {"error": error.strerror}
            for pipe in pipes:
                os.close(pipe)
            send(1, marshal.dumps(reply))


def main() -> None:
    try:
        with suppress(EOFError, ConnectionError):
            _serve(sys.argv[1], [int(fd) for fd in sys.argv[2:]])
    finally:
        if sys.argv[1] != CONFINED:
            _remove_tree(sys.argv[1])
