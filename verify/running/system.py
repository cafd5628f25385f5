"""Start Python child processes and tools, exchange messages with them, and end them.

The calls to the operating system are here and in worker.py, jail.py and relay.py. The worker
imports this module and must stay small, so modules that it does not need, or that Windows lacks,
are imported inside the functions that use them.
"""

import io
import marshal
import os
import select
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

IS_SUPPORTED, CAN_CONFINE = sys.platform != "win32", sys.platform == "linux"
CONFINED = "confined"
# A confined program inherits only these environment variables, and those that start with LC_.
_HARMLESS_VARIABLES = "PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "PYTHONUTF8", "PYTHONIOENCODING"
POLL_SECONDS = 0.1  # The longest that any wait may last without checking for an interrupt.
_MAX_PIPES = 3  # The most file descriptors that come with one message.
INSTALL_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_START_WORKER = (
    "import sys; sys.path.append(sys.argv.pop()); from verify.running.worker import main; main()"
)
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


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


def receive_pipes(fd: int) -> list[int]:
    """Receive the file descriptors that `Server.send` has sent after a message."""
    import _socket  # `socket` is much larger.

    channel = _socket.socket(fileno=fd)
    try:
        _, extras, _, _ = channel.recvmsg(1, _socket.CMSG_SPACE(_MAX_PIPES * 4))
    finally:
        channel.detach()
    if not extras:
        raise EOFError
    pipes = memoryview(extras[0][2]).cast("i").tolist()
    for pipe in pipes:
        os.set_inheritable(pipe, False)
    return pipes


class Server:
    """A child Python process that answers messages. It has its own session, so Ctrl-C spares it."""

    def __init__(
        self, args: Sequence[str], environment: Mapping[str, str], files: Sequence[int] = ()
    ) -> None:
        from socket import socketpair
        from subprocess import PIPE, Popen

        self._requests, childs_end = socketpair()  # Unlike a pipe, it can carry file descriptors.
        # The child must encode file names in the same way as this process.
        is_utf8 = sys.getfilesystemencoding() == "utf-8"
        self._process = Popen(
            [sys.executable, "-X", f"utf8={int(is_utf8)}", *args],
            env=environment,
            pass_fds=files,
            stdin=childs_end.fileno(),
            stdout=PIPE,
            bufsize=0,
            start_new_session=True,
        )
        childs_end.close()
        assert self._process.stdout
        self._replies = self._process.stdout

    def fileno(self) -> int:
        return self._replies.fileno()

    def send(self, message: bytes, pipes: Sequence[int] = ()) -> None:
        from socket import send_fds

        with suppress(ConnectionError):  # `receive` raises EOFError for a dead server.
            send(self._requests.fileno(), message)
            if pipes:
                send_fds(self._requests, [b"\0"], pipes)

    def receive(self) -> bytes:
        return receive(self.fileno())

    def hang_up(self) -> None:
        self._requests.close()
        self._replies.close()

    def kill(self) -> None:
        kill(-self._process.pid)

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
    scratch = CONFINED if view else tempfile.mkdtemp(prefix="fxx-")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not view or name in _HARMLESS_VARIABLES or name.startswith("LC_")
    }
    arguments = ["-I", "-S", "-c", _START_WORKER, scratch, *map(str, streams), INSTALL_FOLDER]
    worker = Server(arguments, environment, streams)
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


def ready(readers: Iterable[int], writers: Iterable[int]) -> set[int]:
    """Wait up to POLL_SECONDS, and return the descriptors that can be read or written."""
    poller = select.poll()  # `select` cannot handle a descriptor over 1023.
    for descriptors, event in (readers, select.POLLIN), (writers, select.POLLOUT):
        for fd in descriptors:
            poller.register(fd, event)
    return {fd for fd, _ in poller.poll(1000 * POLL_SECONDS)}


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
            kill(-tool.pid)


def host_user_code(memory_bytes: int, requests: int) -> int:
    """Prepare this process to run a user's code, and return the descriptor for its replies.

    Limit its memory, and redirect stdin and stdout so that the code cannot disturb the messages.
    Requests then arrive on the descriptor `requests`.
    """
    set_limit("RLIMIT_DATA", memory_bytes)
    set_limit("RLIMIT_CORE", 0)
    os.dup2(0, requests, inheritable=False)
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return replies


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
    set_wall_deadline(wall_seconds)


def set_wall_deadline(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, seconds)


def kill(target: int) -> None:
    # macOS raises EPERM for a group of zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.kill(target, signal.SIGKILL)


def set_limit(name: str, wanted: int) -> int:
    """Set a soft resource limit as close to `wanted` as is allowed, and return the new limit."""
    import resource

    kind = getattr(resource, name)
    hard = resource.getrlimit(kind)[1]
    with suppress(ValueError):  # macOS can refuse a stack size even below the hard limit.
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (soft, hard))
    return resource.getrlimit(kind)[0]


def has_address_space(size: int) -> bool:
    """Return whether `ulimit -v` lets a program reserve `size` bytes."""
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return limit == resource.RLIM_INFINITY or limit >= size


def _read(fd: int, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (piece := os.read(fd, min(size - len(data), 2**20))):
            raise EOFError
        data += piece
    return bytes(data)
