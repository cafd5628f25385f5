"""Provide a thread pool that Ctrl-C can interrupt, and the type of a progress callback."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from verify.running import system

# More workers than this would only wait for the one thread that makes inputs and compares outputs.
_MAX_JOBS = 8


class _ThreadState(threading.local):
    # The stop event of this thread's pool, and of each pool in which that pool is nested.
    stop_events: tuple[threading.Event, ...] = ()


_STATE = _ThreadState()


class Threads(ThreadPoolExecutor):
    """A thread pool. Leaving its `with` block cancels queued tasks and interrupts running ones."""

    def __init__(self, count: int | None = None) -> None:
        self._stop = threading.Event()
        setattr_args = (_STATE, "stop_events", (*_STATE.stop_events, self._stop))
        super().__init__(count or default_jobs(), initializer=setattr, initargs=setattr_args)

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self.shutdown(cancel_futures=True)


def check_interrupt() -> None:
    """Raise KeyboardInterrupt if this thread's pool is stopping."""
    # Ctrl-C reaches only the main thread, so every long wait must call this function regularly.
    if any(event.is_set() for event in _STATE.stop_events):
        raise KeyboardInterrupt


def default_jobs() -> int:
    return min(system.cores(), _MAX_JOBS)


# A callback that takes the current activity, such as "compiling", and the fraction done (0 to 1).
Progress = Callable[[str, float], None]


def silent(activity: str, share: float) -> None:
    """Ignore a progress report."""
