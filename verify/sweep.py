"""Compare the solvers with the numpy table on every X up to a bound, for one (k, t)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fast import intervals, monotonic_queue
from reference import table
from reference.table import Ints


def differences(bound: int, k: int, t: int) -> Iterator[tuple[str, int, Ints]]:
    """For each solver: its name, how many legal cases were compared, and each X that differs."""
    right = table.answers(bound, k, t)[1:]
    legal = int(np.count_nonzero(right < table.UNSOLVABLE))
    by_dp = np.array(monotonic_queue.answers(bound, k, t)[1:], dtype=np.int64)
    yield "dp", legal, np.flatnonzero((by_dp != right) & (right < table.UNSOLVABLE)) + 1
    if t > 0:
        yield "interval", legal, np.flatnonzero(_by_intervals(bound, k, t) != right) + 1


def _by_intervals(bound: int, k: int, t: int) -> Ints:
    """The interval solver's own steps, on all X at once."""
    x: Any = np.arange(1, bound + 1, dtype=np.int64)
    level: Any = np.broadcast_arrays(*intervals.first_level(x))
    best = np.array(intervals.finish(level, t), dtype=np.int64)
    # `hi` rises with X, so those that can still divide are always the last ones.
    while count := int(np.count_nonzero(intervals.can_divide(level, k))):
        tail: Any = [column[-count:] for column in level]
        level = intervals.next_level(tail, k, t, np.maximum)
        best[-count:] = np.minimum(best[-count:], intervals.finish(level, t))
    return best
