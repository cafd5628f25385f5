"""Compare the solvers with the numpy table on every X up to a bound, for one (k, t)."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fast import intervals, monotonic_queue
from reference import table
from reference.table import Ints

# Alters the level reached by so many divisions, which makes a nearly right solver of the right one.
Bend = Callable[[Any, int], Any]


def differences(bound: int, k: int, t: int) -> Iterator[tuple[str, int, Ints]]:
    """For each solver: its name, how many legal cases were compared, and each X that differs."""
    right = table.answers(bound, k, t)[1:]
    legal = int(np.count_nonzero(right < table.UNSOLVABLE))
    by_dp = np.array(monotonic_queue.answers(bound, k, t)[1:], dtype=np.int64)
    yield "dp", legal, np.flatnonzero((by_dp != right) & (right < table.UNSOLVABLE)) + 1
    if t > 0:
        # In pieces that stay in the processor's cache.
        pieces = np.array_split(np.arange(1, bound + 1, dtype=np.int64), bound // 16384 + 1)
        found = np.concatenate([by_intervals(x, k, t) for x in pieces])
        yield "interval", legal, np.flatnonzero(found != right) + 1


def by_intervals(x: Any, k: Any, t: Any, bend: Bend = lambda level, _: level) -> Ints:
    """The interval solver's own steps on arrays of cases, all with t >= 1."""
    level: Any = intervals.first_level(x)
    best = np.array(intervals.finish(level, t), dtype=np.int64)
    going: Any = intervals.can_divide(level, k)
    divisions = 0
    while going.any():
        divisions += 1
        level = bend(intervals.next_level(level, k, t, np.maximum), divisions)
        np.minimum(best, intervals.finish(level, t), out=best, where=going)
        going &= intervals.can_divide(level, k)
    return best
