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
from collections.abc import Sequence
from contextlib import suppress

from verify.running import usage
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
        pipes: Sequence[int],
        argv: list[str],
        folder: str | None,
        file_io: Sequence[str],
        links: dict[str, str],
        environment: dict[str, str],
        cpu_seconds: float,
        own_seconds: float,
        wall_seconds: float,
        memory_bytes: int,
        output_bytes: int,
        tick_seconds: float,
        wanted_files: Sequence[str],
    ) -> dict[str, object]:
        """Run one program. Return the fields of its `Run`, or why it had no room to write.

        If there are `pipes`, they replace the files for stdin and stdout.
        """
        stdin, out, err = self._streams
        os.chdir(folder or self._scratch)
        for name, target in links.items():
            os.symlink(target, name)
        input_file, output_file = file_io
        if input_file:
            with open(input_file, "wb") as file:
                _copy(stdin, file.fileno(), _MAX_FILE_BYTES)
        stack = set_limit("RLIMIT_STACK", min(max(_MIN_STACK, memory_bytes), _MAX_STACK))
        cpu, asleep, peak, stopped, starved, stderr = 0.0, 0.0, 0, False, False, b""
        started = last = time.monotonic()
        # A run still going at the deadline is "starved": it may only have been waiting for a core.
        # Without /proc, a sleeping program looks the same, so the deadline is sooner.
        deadline = started + (wall_seconds if usage.HAS_PROC else 2 * own_seconds)
        unused = [fd for fd, name in enumerate(file_io) if name]
        no_streams = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in unused]
        streams = [*(pipes or (stdin, out)), err]
        redirections = [(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(streams)]
        pid = os.posix_spawn(
            argv[0],
            argv,
            self._environment | environment,
            file_actions=[*redirections, *no_streams],
            setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )

        def tick(*_: object) -> None:
            """Measure the program, and kill it if it is over a limit or the run is cancelled."""
            nonlocal cpu, asleep, peak, stopped, starved, stderr, last
            now = time.monotonic()
            seconds, resident, awake = usage.measure(pid)
            cpu, peak = max(cpu, seconds), max(peak, resident)
            asleep += 0 if awake else min(now - last, _MAX_GAP_SECONDS)
            last, starved = now, now > deadline
            if os.fstat(err).st_size > _MAX_STDERR_BYTES:  # Not a fault, but keep only the end.
                stderr = _tail(err)
                os.ftruncate(err, 0)
            if (
                cpu > cpu_seconds
                or peak > memory_bytes
                or cpu + asleep > own_seconds
                or starved
                or (_size(output_file) if output_file else os.fstat(out).st_size) > output_bytes
                or select.select([0], [], [], 0)[0]
            ):
                stopped = True
                self._kill_program(pid)
                kill(pid)  # The program may have left its process group.
            signal.setitimer(signal.ITIMER_REAL, tick_seconds)

        signal.signal(signal.SIGALRM, tick)
        signal.setitimer(signal.ITIMER_REAL, tick_seconds)
        try:
            _, status, used = os.wait4(pid, 0)
        finally:
            signal.signal(signal.SIGALRM, lambda *_: None)
            self._kill_program(pid)
            _end_orphans()
        exit_code = os.waitstatus_to_exitcode(status)
        if output_file and os.path.isfile(output_file):
            with suppress(PermissionError), open(output_file, "rb") as written:
                _copy(written.fileno(), out, min(output_bytes + 1, self._file_cap))
        no_room = self._lack_of_room(exit_code, output_bytes)
        files = {name: _start_of(name) for name in wanted_files if os.path.isfile(name)}
        self.clear()
        if no_room:
            return {"no_room": no_room}
        stopped &= exit_code == -signal.SIGKILL
        cpu = max(cpu, used.ru_utime + used.ru_stime)
        return {
            "exit_code": exit_code,
            "stopped": stopped,
            "starved": stopped and starved and cpu <= cpu_seconds,
            "cpu_seconds": cpu,
            "asleep_seconds": asleep,
            "peak_bytes": max(peak, used.ru_maxrss * MAXRSS_UNIT),
            "stack_cap": stack if stack < min(memory_bytes, _MAX_STACK) else None,
            "stderr": (stderr + _tail(err))[-_STDERR_TAIL_BYTES:],
            "files": files,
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
