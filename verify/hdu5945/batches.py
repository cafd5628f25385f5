"""Cases by the thousand, as rows of a numpy array, and every small case in order."""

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

# Alters the level reached by so many divisions, which makes a nearly right solver of the right one.
Bend = Callable[[Any, int], Any]

BATCH_SIZE = 8000
_PARTS = 8
# Pieces of numbers up to 10^6, padded with NULs. A table is ten times as quick as formatting.
_THOUSANDS = np.array([b"", *(b"%d" % n for n in range(1, 1001))], "S4")
_UNITS = np.array([form % n for form in (b"%d ", b"%03d ") for n in range(1000)], "S4")


class CaseBatch:
    """Legal cases for one run. There may be more of them than a legal test can hold."""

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
        return self.cases() if len(self) in self._bounds.cases else None

    def parts(self) -> list["CaseBatch"]:
        # They overlap by one, so that a fault that needs the case before is not cut in two.
        most = self._bounds.cases[-1]
        overlap = int(most > 1)
        step = max(most - overlap, -(-len(self) // _PARTS))
        starts = range(0, len(self) - overlap, step)
        return [CaseBatch(self.rows[i : i + step + overlap], self._bounds) for i in starts]

    def alone(self) -> list[File]:
        return [(case,) * self._bounds.cases[0] for case in self.cases()]


def within(found: Sequence[CaseBatch], bounds: Bounds) -> Sequence[CaseBatch]:
    """Batches that were made for the statement, with only the cases that these bounds allow."""
    if bounds == STATEMENT:
        return found
    low, high = ([span[end] for span in (bounds.x, bounds.k, bounds.t)] for end in (0, -1))
    kept = (each.rows[((each.rows >= low) & (each.rows <= high)).all(1)] for each in found)
    return [CaseBatch(rows, bounds) for rows in kept if len(rows)]


def batches(rows: Ints) -> list[CaseBatch]:
    return [
        CaseBatch(rows[start : start + BATCH_SIZE]) for start in range(0, len(rows), BATCH_SIZE)
    ]


def legal_rows(x: Any, k: Any, t: Any) -> Ints:
    """The cases that the statement allows, in their order."""
    rows = np.stack([each.ravel() for each in np.broadcast_arrays(x, k, t)], 1).astype(np.int64)
    rows = rows[((rows >= (1, 1, 0)) & (rows <= MAX_VALUE)).all(1)]
    keep = rows[:, 2] > 0
    keep[~keep] = _divided(rows[~keep])[0] == 1
    return rows[keep]


def answers(rows: Ints) -> Ints:
    x, k, t = rows.T
    found = by_intervals(x, k, np.maximum(t, 1))
    found[t == 0] = _divided(rows[t == 0])[1]
    return found


def by_intervals(x: Any, k: Any, t: Any, bend: Bend = lambda level, _: level) -> Ints:
    """The interval solver's own steps on arrays of cases, all with t >= 1."""
    level: Any = intervals.first_level(x)
    best = np.array(intervals.finish(level, t), dtype=np.int64)
    places = np.arange(len(best))
    for divisions in count(1):
        # Most cases have few levels, so those that are done drop out.
        going = np.flatnonzero(intervals.can_divide(level, k))
        if not len(going):
            break
        if len(going) < len(places):
            places, k, t, *level = (v[going] if np.ndim(v) else v for v in (places, k, t, *level))
        level = bend(intervals.next_level(level, k, t, np.maximum), divisions)
        best[places] = np.minimum(best[places], intervals.finish(level, t))
    return best


def _divided(rows: Ints) -> tuple[Ints, Ints]:
    """What is left of each X after all the divisions that it allows, and their number."""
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


# The shrinker's result is the true minimum up to this X.
MINIMAL_X = 64
_LIKELY_K, _LIKELY_T = 4, 5
_STOPS = (0, *range(16, MINIMAL_X, 16), *range(MINIMAL_X, 100, 4), *range(100, 301, 2))


def exhaustive() -> Iterator[tuple[str, Sequence[CaseBatch]]]:
    for done, top in pairwise(_STOPS):
        yield f"every case with X up to {top}, k up to X + 2 and t up to X + 1", _step(done, top)


def simpler_than(case: Case) -> list[CaseBatch]:
    """The search's own batches, so that those which passed need no second run."""
    stops = [(done, top) for done, top in pairwise(_STOPS) if done < min(case.x, MINIMAL_X)]
    return _cut([batch for stop in stops for batch in _kept_step(*stop)], case)


def likeliest(case: Case) -> list[CaseBatch]:
    """The few simpler cases with a small k and t, for a solution that is too slow for them all."""
    box = np.ix_(np.array(_range(case)), np.arange(1, _LIKELY_K + 1), np.arange(_LIKELY_T + 1))
    rows = legal_rows(*box)
    return _cut(batches(rows[(rows[:, 1:] <= rows[:, :1] + (2, 1)).all(1)]), case)


def past_the_box(case: Case) -> list[CaseBatch]:
    """Simpler small cases with a k or a t past the box: this case's own, or the largest."""
    rows = [_box(x, [case.k, MAX_VALUE], [case.t, MAX_VALUE]) for x in _range(case)]
    outside = [each[(each[:, 1:] > each[:, :1] + (2, 1)).any(1)] for each in rows]
    return _cut(batches(np.concatenate(outside)), case)


def _range(case: Case) -> range:
    return range(1, min(case.x, MINIMAL_X) + 1)


def _box(x: int, more_k: Sequence[int] = (), more_t: Sequence[int] = ()) -> Ints:
    k, t = sorted({*range(1, x + 3), *more_k}), sorted({*range(x + 2), *more_t})
    return legal_rows(x, np.array(k)[:, None], np.array(t))


def _step(done: int, top: int) -> list[CaseBatch]:
    return batches(np.concatenate([_box(x) for x in range(done + 1, top + 1)]))


_kept_step = cache(_step)


def _cut(found: list[CaseBatch], case: Case) -> list[CaseBatch]:
    ends = (bisect_left(batch.rows, case, key=Case._make) for batch in found)
    return [CaseBatch(batch.rows[:end]) for batch, end in zip(found, ends, strict=True) if end]
