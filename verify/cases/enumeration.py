"""Every small case, simplest first. A k over X + 2 or a t over X + 1 adds no move."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from reference.problem import MAX_VALUE, Case
from reference.table import Ints
from verify.cases.bulk import Bulk, batches, legal_rows

# The shrinker's result is the true minimum up to this X.
MINIMAL_X = 64
_STOPS = (0, *range(16, MINIMAL_X, 16), *range(MINIMAL_X, 100, 4), *range(100, 301, 2))


def steps() -> Iterator[tuple[str, Sequence[Bulk]]]:
    for done, top in pairwise(_STOPS):
        yield f"every case with X up to {top}, k up to X + 2 and t up to X + 1", _step(done, top)


def before(case: Case) -> list[Bulk]:
    """The search's own batches, so that those which passed need no second run."""
    stops = [(done, top) for done, top in pairwise(_STOPS) if done < min(case.x, MINIMAL_X)]
    return _cut([batch for stop in stops for batch in _kept_step(*stop)], case)


def margins(case: Case) -> list[Bulk]:
    """Simpler small cases with a k or a t past the box: this case's own, or the largest."""
    rows = [_box(x, [case.k, MAX_VALUE], [case.t, MAX_VALUE]) for x in _range(case)]
    outside = [each[(each[:, 1:] > each[:, :1] + (2, 1)).any(1)] for each in rows]
    return _cut(batches(np.concatenate(outside)), case)


def _range(case: Case) -> range:
    return range(1, min(case.x, MINIMAL_X) + 1)


def _box(x: int, more_k: Sequence[int] = (), more_t: Sequence[int] = ()) -> Ints:
    k, t = sorted({*range(1, x + 3), *more_k}), sorted({*range(x + 2), *more_t})
    return legal_rows(x, np.array(k)[:, None], np.array(t))


def _step(done: int, top: int) -> list[Bulk]:
    return batches(np.concatenate([_box(x) for x in range(done + 1, top + 1)]))


_kept_step = cache(_step)


def _cut(found: list[Bulk], case: Case) -> list[Bulk]:
    ends = (bisect_left(batch.rows, case, key=Case._make) for batch in found)
    return [Bulk(batch.rows[:end]) for batch, end in zip(found, ends, strict=True) if end]
