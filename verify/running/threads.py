"""Work in other threads, and how long work reports its progress."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from verify.running import system

# With more, they would only wait for the one thread that makes inputs and compares outputs.
_MAX_JOBS = 8


class _Owners(threading.local):
    """One event for each `Threads` that this thread works for, directly or not."""

    gone: tuple[threading.Event, ...] = ()


_OWNERS = _Owners()


class Threads(ThreadPoolExecutor):
    """Leaving its `with` block drops the work that waits, and interrupts the work under way."""

    def __init__(self, count: int | None = None) -> None:
        self._gone = threading.Event()
        start = (_OWNERS, "gone", (*_OWNERS.gone, self._gone))
        super().__init__(count or default_jobs(), initializer=setattr, initargs=start)

    def __exit__(self, *_: object) -> None:
        self._gone.set()
        self.shutdown(cancel_futures=True)


def check_interrupt() -> None:
    """Ctrl-C reaches only the main thread, so any long wait must call this now and then."""
    if any(each.is_set() for each in _OWNERS.gone):
        raise KeyboardInterrupt


def default_jobs() -> int:
    return min(system.cores(), _MAX_JOBS)


# Called with what is being done, and the share of it that is done, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(activity: str, share: float) -> None:
    """For callers that show no progress."""
