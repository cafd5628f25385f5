"""Compare the solvers with the numpy table on every X up to a bound, for one (k, t)."""

from collections.abc import Iterator

import numpy as np

from fast import monotonic_queue
from reference import table
from reference.table import Ints
from verify.cases.bulk import by_intervals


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
