"""Build and answer batches of HDU 5945 cases, and enumerate the small cases in order.

A batch holds up to thousands of cases for one run, as rows (X, k, t) of a numpy array. The "box"
of an X is its legal cases with k <= X + 2 and t <= X + 1. A larger k or t allows no new move.
A case is simpler than another if it has a smaller X, then k, then t.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from typing import Any

import numpy as np

from fast import intervals
from reference.problem import MAX_VALUE, Case, File
from reference.table import Ints
from verify.hdu5945.bounds import STATEMENT, Bounds

# A bend imitates a nearly right algorithm. After each division, it takes the interval solver's
# state (lo, hi, cost) and the number of divisions so far, and returns an altered state.
Bend = Callable[[Any, int], Any]

BATCH_SIZE = 8000
_PARTS = 8  # A batch is split into at most this many parts.
# Digits for numbers up to 10^6, padded with NULs. Looking up is ten times as fast as formatting.
_THOUSANDS = np.array([b"", *(b"%d" % n for n in range(1, 1001))], "S4")
_UNITS = np.array([form % n for form in (b"%d ", b"%03d ") for n in range(1000)], "S4")


class CaseBatch:
    """The input for one run. Each case is legal, but their number, T, may be over its bound."""

    def __init__(self, rows: Ints, bounds: Bounds = STATEMENT) -> None:
        if len(rows) < bounds.cases[0]:
            rows = np.resize(rows, (bounds.cases[0], 3))
        self.rows, self._bounds = rows, bounds
        self._hash = hash(rows.tobytes())

    def __len__(self) -> int:
        return len(self.rows)

    def __hash__(self) -> int:
        return self._hash

    def text(self) -> str:
        return f"{len(self)}\n{_lines(self.rows).decode()}"

    def expected(self) -> bytes:
        return _lines(answers(self.rows)[:, None])

    def cases(self) -> File:
        return tuple(map(Case._make, self.rows.tolist()))

    def legal(self) -> File | None:
        """Return the batch as a test, or None if the bounds do not allow that many cases."""
        return self.cases() if len(self) in self._bounds.cases else None

    def parts(self) -> list["CaseBatch"]:
        """Split the batch. Parts overlap by one case, since a fault may need the case before."""
        max_cases = self._bounds.cases[-1]
        overlap = int(max_cases > 1)
        step = max(max_cases - overlap, -(-len(self) // _PARTS))
        starts = range(0, len(self) - overlap, step)
        return [CaseBatch(self.rows[i : i + step + overlap], self._bounds) for i in starts]

    def ending_at(self, number: int) -> "CaseBatch":
        """Return the case with this number, counted from 1, after the case before it."""
        end = min(number, len(self))
        return CaseBatch(
            self.rows[max(0, end - min(2, self._bounds.cases[-1])) : end], self._bounds
        )

    def alone(self) -> list[File]:
        """Return one test for each case. The case is repeated if the bounds require T > 1."""
        return [(case,) * self._bounds.cases[0] for case in self.cases()]


def within(unfiltered: Sequence[CaseBatch], bounds: Bounds) -> Sequence[CaseBatch]:
    if bounds == STATEMENT:
        return unfiltered
    low, high = ([span[end] for span in (bounds.x, bounds.k, bounds.t)] for end in (0, -1))
    kept = (batch.rows[((batch.rows >= low) & (batch.rows <= high)).all(1)] for batch in unfiltered)
    return [CaseBatch(rows, bounds) for rows in kept if len(rows)]


def batches(rows: Ints) -> list[CaseBatch]:
    return [CaseBatch(rows[i : i + BATCH_SIZE]) for i in range(0, len(rows), BATCH_SIZE)]


def legal_rows(x: Any, k: Any, t: Any) -> Ints:
    """Broadcast x, k and t into rows, and return the rows that the statement allows, in order."""
    rows = np.stack([column.ravel() for column in np.broadcast_arrays(x, k, t)], 1).astype(np.int64)
    rows = rows[((rows >= (1, 1, 0)) & (rows <= MAX_VALUE)).all(1)]
    keep = rows[:, 2] > 0
    keep[~keep] = _divided(rows[~keep])[0] == 1
    return rows[keep]


def answers(rows: Ints) -> Ints:
    x, k, t = rows.T
    moves = by_intervals(x, k, np.maximum(t, 1))
    moves[t == 0] = _divided(rows[t == 0])[1]
    return moves


def by_intervals(x: Any, k: Any, t: Any, bend: Bend = lambda level, _: level) -> Ints:
    """Return the answers to arrays of cases with t >= 1, using the interval solver's own steps."""
    level: Any = intervals.first_level(x)
    best = np.array(intervals.finish(level, t), dtype=np.int64)
    index = np.arange(len(best))
    for divisions in count(1):
        # Most cases allow few divisions, so drop the finished cases from the arrays.
        active = np.flatnonzero(intervals.can_divide(level, k))
        if not len(active):
            break
        if len(active) < len(index):
            index, k, t, *level = (v[active] if np.ndim(v) else v for v in (index, k, t, *level))
        level = bend(intervals.next_level(level, k, t, np.maximum), divisions)
        best[index] = np.minimum(best[index], intervals.finish(level, t))
    return best


def _divided(rows: Ints) -> tuple[Ints, Ints]:
    """Divide each X by k as often as possible. Return what is left and the number of divisions."""
    x, k, times = rows[:, 0], rows[:, 1], np.zeros(len(rows), dtype=np.int64)
    while (divides := (k > 1) & (x % k == 0)).any():
        x, times = np.where(divides, x // k, x), times + divides
    return x, times


def _lines(rows: Ints) -> bytes:
    thousands = rows // 1000
    units = rows - 1000 * (thousands - (thousands > 0))
    cells = np.stack([_THOUSANDS[thousands], _UNITS[units]], -1).view(np.uint8)
    last = cells[:, -1]
    last[last == ord(" ")] = ord("\n")
    return cells.tobytes().translate(None, b"\0")


# Shrinking tries all simpler cases with X up to this, so a shrunk case in that range is minimal.
MINIMAL_X = 64
_LIKELY_K, _LIKELY_T = 4, 5
# The enumeration goes in steps. Each step covers the values of X between two of these stops.
_STOPS = (0, *range(16, MINIMAL_X, 16), *range(MINIMAL_X, 100, 4), *range(100, 301, 2))


def exhaustive() -> Iterator[tuple[str, Sequence[CaseBatch]]]:
    """Yield a pair for each step: a description of all cases so far, and the step's batches."""
    for done, top in pairwise(_STOPS):
        yield f"every case with X up to {top}, k up to X + 2 and t up to X + 1", _step(done, top)


def simpler_than(case: Case) -> list[CaseBatch]:
    """Return the cases that are simpler than `case` and have an X up to MINIMAL_X."""
    # Use the same batches as the search does, so that those which passed there can be skipped.
    stops = [(done, top) for done, top in pairwise(_STOPS) if done < min(case.x, MINIMAL_X)]
    return _before([batch for stop in stops for batch in _cached_step(*stop)], case)


def likeliest(case: Case) -> list[CaseBatch]:
    """Return only the simpler cases with a small X, k and t. Even a slow solution can run these."""
    box = np.ix_(np.array(_small_xs(case)), np.arange(1, _LIKELY_K + 1), np.arange(_LIKELY_T + 1))
    rows = legal_rows(*box)
    return _before(batches(rows[(rows[:, 1:] <= rows[:, :1] + (2, 1)).all(1)]), case)


def past_the_box(case: Case) -> list[CaseBatch]:
    """Return simpler cases that have a small X, but a k or t too large for that X's box."""
    rows = [_box(x, [case.k, MAX_VALUE], [case.t, MAX_VALUE]) for x in _small_xs(case)]
    outside = [box[(box[:, 1:] > box[:, :1] + (2, 1)).any(1)] for box in rows]
    return _before(batches(np.concatenate(outside)), case)


def _small_xs(case: Case) -> range:
    return range(1, min(case.x, MINIMAL_X) + 1)


def _box(x: int, more_k: Sequence[int] = (), more_t: Sequence[int] = ()) -> Ints:
    k, t = sorted({*range(1, x + 3), *more_k}), sorted({*range(x + 2), *more_t})
    return legal_rows(x, np.array(k)[:, None], np.array(t))


def _step(done: int, top: int) -> list[CaseBatch]:
    return batches(np.concatenate([_box(x) for x in range(done + 1, top + 1)]))


_cached_step = cache(_step)


def _before(in_order: list[CaseBatch], case: Case) -> list[CaseBatch]:
    ends = (bisect_left(batch.rows, case, key=Case._make) for batch in in_order)
    return [CaseBatch(batch.rows[:end]) for batch, end in zip(in_order, ends, strict=True) if end]
