"""Start, limit, measure and end processes on Linux and macOS. All such system calls are here.

Run as a script, this file is the worker, a process that runs programs on request and measures them:

    python -I -S system.py SCRATCH_FOLDER STDIN_FD STDOUT_FD STDERR_FD

The worker reads requests from its stdin and replies on its stdout. Any message during a run cancels
the run, and the end of stdin ends the worker. If SCRATCH_FOLDER is the word `confined`, the first
message is a `View` (the paths to make visible), and the worker enters a sandbox: see jail.py.

A program's measured peak memory starts at its parent's, so the worker must stay small. It never
holds a program's input or output, which pass through the three inherited files. Modules that the
worker does not need, or that Windows lacks, are imported inside the functions that use them.
"""

import io
import marshal
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

IS_SUPPORTED, CAN_CONFINE = sys.platform != "win32", sys.platform == "linux"
_CONFINED = "confined"
# A confined program inherits only these environment variables, and those that start with LC_.
_HARMLESS_VARIABLES = "PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "PYTHONUTF8", "PYTHONIOENCODING"
POLL_SECONDS = 0.1  # The longest that any wait may last without checking for an interrupt.
# Count at most this much sleep between two checks of a program. A longer gap is a machine pause.
_MAX_GAP_SECONDS = 0.1
_HAS_PROC = os.path.exists("/proc/self/stat")
_STDERR_TAIL_BYTES, _MAX_STDERR_BYTES, _FILE_START_BYTES = 8192, 2**20, 4096
_MIN_STACK = 256 * 2**20
_MAX_STACK = 2**30  # A larger stack can push memory mappings into AddressSanitizer's range.
_MAX_FILE_BYTES = 256 * 2**20
_MIN_FREE_BYTES = 2**20  # A disk with less free space counts as full.
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
_PR_SET_CHILD_SUBREAPER = 36


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return count or 1


def send(fd: int, message: bytes) -> None:
    rest = len(message).to_bytes(8, "big") + message
    while rest:
        rest = rest[os.write(fd, rest) :]


def receive(fd: int) -> bytes:
    """Read exactly one message. A buffered read could swallow a cancellation that follows it."""
    return _read(fd, int.from_bytes(_read(fd, 8), "big"))


class Server:
    """A child Python process that answers messages. It has its own session, so Ctrl-C spares it."""

    def __init__(
        self, args: Sequence[str], environment: Mapping[str, str], files: Sequence[int] = ()
    ) -> None:
        from subprocess import PIPE, Popen

        # The child must encode file names in the same way as this process.
        is_utf8 = sys.getfilesystemencoding() == "utf-8"
        self._process = Popen(
            [sys.executable, "-X", f"utf8={int(is_utf8)}", *args],
            env=environment,
            pass_fds=files,
            stdin=PIPE,
            stdout=PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def fileno(self) -> int:
        return self._replies.fileno()

    def send(self, message: bytes) -> None:
        with suppress(BrokenPipeError):  # `receive` raises EOFError for a dead server.
            send(self._requests.fileno(), message)

    def receive(self) -> bytes:
        return receive(self.fileno())

    def hang_up(self) -> None:
        self._requests.close()
        self._replies.close()

    def kill(self) -> None:
        _kill(-self._process.pid)

    def wait(self) -> int | None:
        """Wait for the process to end. Return its exit code, or None if `set_deadline` ended it."""
        code = self._process.wait()
        return None if -code in (signal.SIGPROF, signal.SIGALRM) else code


def stream_file() -> io.RawIOBase:
    """Open a temporary file for a program's I/O. Prefer memory, because the disk may be full."""
    import tempfile

    with suppress(AttributeError, OSError):
        return open(os.memfd_create("fxx"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def restart_in_utf8() -> None:
    os.environ["PYTHONUTF8"] = "1"
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def start_worker(streams: Sequence[int], view: tuple[tuple[str, ...], ...] | None) -> Server:
    """Start a worker. It deletes its own scratch folder on exit, even if fxx is killed."""
    import fcntl
    import tempfile

    fcntl.fcntl(streams[2], fcntl.F_SETFL, os.O_APPEND)  # Lets the worker truncate stderr mid-run.
    scratch = _CONFINED if view else tempfile.mkdtemp(prefix="fxx-")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not view or name in _HARMLESS_VARIABLES or name.startswith("LC_")
    }
    worker = Server(["-I", "-S", __file__, scratch, *map(str, streams)], environment, streams)
    if view:
        worker.send(marshal.dumps(tuple(view)))
    return worker


@contextmanager
def lent_to_confined_programs(folder: str) -> Iterator[None]:
    """If confined programs run as `nobody`, make that user own `folder` during the `with` block."""
    from verify.running import jail

    def hand_to(user: int) -> None:
        for parent, _, names in os.walk(folder):
            for path in parent, *(os.path.join(parent, name) for name in names):
                os.lchown(path, user, -1)
                if not os.path.islink(path):
                    os.chmod(path, 0o755 if os.access(path, os.X_OK) else 0o644)

    if (other_user := jail.substitute_user()) is None:
        yield
        return
    hand_to(other_user)
    try:
        yield
    finally:
        hand_to(os.geteuid())


def replying(servers: Sequence[Server], wait: bool = True) -> list[Server]:
    """Return the servers that have a reply ready. With `wait`, wait up to POLL_SECONDS for one."""
    return select.select(servers, [], [], POLL_SECONDS if wait else 0)[0]


def run_to_end(
    command: Sequence[str], folder: str, environment: Mapping[str, str], poll: Callable[[], None]
) -> tuple[int, bytes]:
    """Run a command, and return its exit code and output. If `poll` raises, kill the command."""
    from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired

    with Popen(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,
    ) as tool:
        try:
            while True:
                poll()
                with suppress(TimeoutExpired):
                    output = tool.communicate(timeout=POLL_SECONDS)[0]
                    return tool.returncode, output
        finally:
            _kill(-tool.pid)


def host_user_code(memory_bytes: int) -> tuple[int, int]:
    """Prepare this process to run a user's code, and return its request and reply descriptors.

    Limit its memory, and redirect stdin and stdout so that the code cannot disturb the messages.
    """
    _set_limit("RLIMIT_DATA", memory_bytes)
    _set_limit("RLIMIT_CORE", 0)
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def each_in_a_fork(tasks: Iterable[Callable[[], None]]) -> None:
    """Call each task in its own fork. If a fork dies or exits early, end this process likewise."""
    import gc
    import mmap

    gc.freeze()  # Otherwise a garbage collection in a fork would copy every memory page.
    for task in tasks:
        returned = mmap.mmap(-1, 1)  # One byte that is shared with the fork.
        if not (pid := os.fork()):
            try:
                task()
                returned[0] = 1
            finally:
                os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if not returned[0]:
            if code < 0:
                os.kill(os.getpid(), -code)
            os._exit(code)


def set_deadline(cpu_seconds: float, wall_seconds: float) -> None:
    """Set timers that end this process, even if it is inside C code. Zero cancels a timer."""
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    signal.setitimer(signal.ITIMER_REAL, wall_seconds)


class _Runner:
    _shares_a_disk = True  # Whether other processes can fill the scratch folder's disk.

    def __init__(self, scratch: str, streams: list[int]) -> None:
        self._scratch, self._streams = scratch, streams
        for fd in streams:
            os.set_inheritable(fd, False)
        self._redirections = [(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(self._streams)]
        self._file_cap = _set_limit("RLIMIT_FSIZE", _MAX_FILE_BYTES)
        self._environment = {**os.environ, "TMPDIR": scratch}

    def run(
        self,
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
        """Run one program. Return the fields of its `Run`, or why it had no room to write."""
        stdin, out, err = self._streams
        os.chdir(folder or self._scratch)
        for name, target in links.items():
            os.symlink(target, name)
        input_file, output_file = file_io
        if input_file:
            with open(input_file, "wb") as file:
                _copy(stdin, file.fileno(), _MAX_FILE_BYTES)
        stack = _set_limit("RLIMIT_STACK", min(max(_MIN_STACK, memory_bytes), _MAX_STACK))
        cpu, asleep, peak, stopped, starved, stderr = 0.0, 0.0, 0, False, False, b""
        started = last = time.monotonic()
        # A run still going at the deadline is "starved": it may only have been waiting for a core.
        # Without /proc, a sleeping program looks the same, so the deadline is sooner.
        deadline = started + (wall_seconds if _HAS_PROC else 2 * own_seconds)
        unused = [fd for fd, name in enumerate(file_io) if name]
        no_streams = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in unused]
        pid = os.posix_spawn(
            argv[0],
            argv,
            self._environment | environment,
            file_actions=[*self._redirections, *no_streams],
            setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )

        def tick(*_: object) -> None:
            """Measure the program, and kill it if it is over a limit or the run is cancelled."""
            nonlocal cpu, asleep, peak, stopped, starved, stderr, last
            now = time.monotonic()
            seconds, resident, awake = _usage(pid)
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
                _kill(pid)  # The program may have left its process group.
            signal.setitimer(signal.ITIMER_REAL, tick_seconds)

        signal.signal(signal.SIGALRM, tick)
        signal.setitimer(signal.ITIMER_REAL, tick_seconds)
        try:
            _, status, usage = os.wait4(pid, 0)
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
        cpu = max(cpu, usage.ru_utime + usage.ru_stime)
        return {
            "exit_code": exit_code,
            "stopped": stopped,
            "starved": stopped and starved and cpu <= cpu_seconds,
            "cpu_seconds": cpu,
            "asleep_seconds": asleep,
            "peak_bytes": max(peak, usage.ru_maxrss * MAXRSS_UNIT),
            "stack_cap": stack if stack < min(memory_bytes, _MAX_STACK) else None,
            "stderr": (stderr + _tail(err))[-_STDERR_TAIL_BYTES:],
            "files": files,
        }

    def _kill_program(self, pid: int) -> None:
        _kill(-pid)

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
        import resource

        sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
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
        _kill(-1)  # Kill every other process in the sandbox at once, so that none can fork first.


def _usage(root: int) -> tuple[float, int, bool]:
    """Return the total CPU seconds and resident bytes of a program, and whether it is awake.

    It is awake while any thread of any of its processes runs, or waits for a core or the disk.
    """
    ticks, pages, awake = 0, 0, not _HAS_PROC
    processes = list({root, *_children(os.getpid(), os.getpid())})
    for pid in processes:
        if fields := _stat(f"{pid}"):
            ticks += sum(map(int, fields[11:15]))
            pages = max(pages, int(fields[21]))
        with suppress(OSError):
            for thread in map(int, os.listdir(f"/proc/{pid}/task")):
                awake = awake or _stat(f"{pid}/task/{thread}")[:1] in ([b"R"], [b"D"])
                processes += _children(pid, thread)
    together = sum(map(_proportional_bytes, processes)) if len(processes) > 1 else 0
    resident = max(pages * os.sysconf("SC_PAGE_SIZE"), together)
    return ticks / os.sysconf("SC_CLK_TCK"), resident, awake


def _proportional_bytes(pid: int) -> int:
    """Return a process's resident memory, counting a page that n processes share as 1/n."""
    return 1024 * int((_proc(f"{pid}/smaps_rollup").partition(b"\nPss:")[2].split() or [b"0"])[0])


def _stat(path: str) -> list[bytes]:
    return _proc(f"{path}/stat").rpartition(b")")[2].split()


def _children(pid: int, thread: int) -> list[int]:
    return [int(word) for word in _proc(f"{pid}/task/{thread}/children").split()]


def _proc(path: str) -> bytes:
    with suppress(OSError), open(f"/proc/{path}", "rb", buffering=0) as file:
        return file.read()
    return b""


def _end_orphans() -> None:
    """Kill the processes that a program left behind. On Linux, the worker adopts all of them."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            if not (orphans := _children(os.getpid(), os.getpid())):
                return
            for orphan in orphans:
                _kill(orphan)
                os.waitpid(orphan, 0)


def _kill(target: int) -> None:
    # macOS raises EPERM for a group of zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.kill(target, signal.SIGKILL)


def _set_limit(name: str, wanted: int) -> int:
    """Set a soft resource limit as close to `wanted` as is allowed, and return the new limit."""
    import resource

    kind = getattr(resource, name)
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError):  # macOS can refuse a stack size even below the hard limit.
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (soft, hard))
    return resource.getrlimit(kind)[0]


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


def _read(fd: int, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (piece := os.read(fd, min(size - len(data), 2**20))):
            raise EOFError
        data += piece
    return bytes(data)


def _serve(scratch: str, streams: list[int]) -> None:
    if sys.platform == "linux":
        with suppress(ImportError):  # Python can be built without ctypes.
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _set_limit("RLIMIT_CORE", 0)
    try:
        if scratch == _CONFINED:
            runner: _Runner = _ConfinedRunner(marshal.loads(receive(0)), streams)
        else:
            runner = _Runner(scratch, streams)
    except (OSError, ImportError) as error:
        send(1, marshal.dumps({"no_sandbox": getattr(error, "strerror", None) or str(error)}))
        return
    while True:
        # An empty request is a cancellation. Skip it, since its run has ended by now.
        if request := marshal.loads(receive(0)):
            try:
                reply = runner.run(**request)
            except OSError as error:
                runner.clear()
                reply = {"error": error.strerror}
            send(1, marshal.dumps(reply))


if __name__ == "__main__":
    try:
        with suppress(EOFError, BrokenPipeError):
            _serve(sys.argv[1], [int(fd) for fd in sys.argv[2:]])
    finally:
        if sys.argv[1] != _CONFINED:
            _remove_tree(sys.argv[1])
