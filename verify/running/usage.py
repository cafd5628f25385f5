"""Read from /proc how much time and memory a worker's program is using while the program runs."""

import os
from contextlib import suppress

HAS_PROC = os.path.exists("/proc/self/stat")
# The kernel functions in which a thread waits for a pipe. Node.js waits through epoll.
_READING = b"pipe_read", b"anon_pipe_read", b"pipe_wait", b"ep_poll", b"do_epoll_wait"


def measure(root: int) -> tuple[float, int, bool]:
    """Return the total CPU seconds and resident bytes of a program, and whether it is awake.

    It is awake while any thread of any of its processes runs, or waits for a core or the disk.
    """
    ticks, pages, awake = 0, 0, not HAS_PROC
    processes = list({root, *children(os.getpid(), os.getpid())})
    for pid in processes:
        if fields := _stat(f"{pid}"):
            ticks += sum(map(int, fields[11:15]))
            pages = max(pages, int(fields[21]))
        with suppress(OSError):
            for thread in map(int, os.listdir(f"/proc/{pid}/task")):
                awake = awake or _stat(f"{pid}/task/{thread}")[:1] in ([b"R"], [b"D"])
                processes += children(pid, thread)
    together = sum(map(_proportional_bytes, processes)) if len(processes) > 1 else 0
    resident = max(pages * os.sysconf("SC_PAGE_SIZE"), together)
    return ticks / os.sysconf("SC_CLK_TCK"), resident, awake


def is_reading() -> bool:
    """Return whether some thread of the worker's program is waiting for data from a pipe."""
    processes = children(os.getpid(), os.getpid())
    for pid in processes:
        with suppress(OSError):
            for thread in map(int, os.listdir(f"/proc/{pid}/task")):
                if _proc(f"{pid}/task/{thread}/wchan").partition(b".")[0] in _READING:
                    return True
                processes += children(pid, thread)
    return False


def _proportional_bytes(pid: int) -> int:
    """Return a process's resident memory, counting a page that n processes share as 1/n."""
    return 1024 * int((_proc(f"{pid}/smaps_rollup").partition(b"\nPss:")[2].split() or [b"0"])[0])


def _stat(path: str) -> list[bytes]:
    return _proc(f"{path}/stat").rpartition(b")")[2].split()


def children(pid: int, thread: int) -> list[int]:
    return [int(word) for word in _proc(f"{pid}/task/{thread}/children").split()]


def _proc(path: str) -> bytes:
    with suppress(OSError), open(f"/proc/{path}", "rb", buffering=0) as file:
        return file.read()
    return b""
