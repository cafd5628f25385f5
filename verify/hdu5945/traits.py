"""What a case can expose: the nearly right algorithms that it defeats, and the limits it reaches.

Each trait is computed for whole arrays of cases. Only integers and correctly rounded floats are
used, so every machine agrees.
"""

from decimal import Context
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.table import Ints
from verify.hdu5945.batches import Bend, by_intervals
from verify.hdu5945.bounds import STATEMENT, Bounds

Flags = NDArray[np.bool_]

_NEVER = 2 * 10**18


def traits(x: Ints, k: Ints, t: Ints, bounds: Bounds = STATEMENT) -> dict[str, Flags]:
    """For each trait, which of the legal cases have it."""
    moves, top, real_x = t > 0, bounds.x[-1], x.astype(np.float64)
    some_t = np.maximum(t, 1)
    right = by_intervals(x, k, some_t)
    near_misses = _near_misses(x, k, some_t)
    found = {name: moves & (answers != right) for name, answers in near_misses.items()}
    for limit in 2**7, 2**8, 2**15, 2**16, 2**19, 2**31, 2**32, 2**53, top - 2:
        found[f"an answer over {limit}"] = moves & (right > limit)
    for name, other in ("k", k), ("t", t):
        for bits in 32, 64:
            overflows = real_x * other >= 2.0**bits
            found[f"X * {name} over {bits} bits"] = overflows & (k < x) & (right > 1)
    earlier = by_intervals(np.maximum(x - 1 - t, 1), k, some_t)
    dip = (x > k) & (k > t) & (t > 2) & (x % k == 1) & (right <= earlier)
    drift = _logarithm_drift(x, k, ~moves & (k > 1) & (x > k))
    return found | {
        "X = 1 with k = 1 and t = 0": (x == 1) & (k == 1) & ~moves,
        "X = 1 with a move allowed": (x == 1) & moves,
        "X at its bound": x == top,
        "X loses its last bits in a double": real_x.astype(np.int64) != x,
        "k and t at their bounds": (k == bounds.k[-1]) & (t == bounds.t[-1]),
        "X - 1 beats all else in reach, and so empties a sliding window": dip,
        "k = 1, with a part move": (k == 1) & moves & ((x - 1) % some_t > 0) & (x > t),
        "k > X, with no part move": (k > x) & moves & ((x - 1) % some_t == 0) & (x > t),
        "t = 0 with k * k over 32 bits": ~moves & (k >= 2**16) & (x > 1),
        "t = 0 with the most divisions": ~moves & (k == 2) & (2 * x > top),
        "log X / log k falls short": drift < 0,
        "log X / log k overshoots": drift > 0,
        "too slow for O(X*t)": (real_x * t > 5 * 10**9) & (k > x // 2) & (right > 5),
    }


def _near_misses(x: Ints, k: Ints, t: Ints) -> dict[str, Ints]:
    """The answers of algorithms that are one idea short."""

    def bent(bend: Bend) -> Ints:
        return by_intervals(x, k, t, bend)

    def keep_nearest(count: int, after: int = 0) -> Bend:
        return lambda v, j: (np.maximum(v[0], v[1] - count + 1), *v[1:]) if j > after else v

    def keep_farthest(after: int) -> Bend:
        return lambda v, j: (v[0], v[0], v[2]) if j > after else v

    def divide_at_most(divisions: Any) -> Bend:
        return lambda v, j: (*v[:2], np.maximum(v[2], _NEVER * (j > divisions)))

    def only_at(division: int, end: int) -> Bend:
        return lambda v, j: (v[end], v[end], v[2]) if j == division else v

    divisible = (k > 1) & (x % k == 0)
    found = {
        "reaches t - 1": by_intervals(x, k, np.maximum(t - 1, 1)),
        "reaches t + 1": by_intervals(x, k, t + 1),
        "stops at 2": by_intervals(np.maximum(x - 1, 1), k, t),
        "starts one higher": by_intervals(x + 1, k, t),
        "divides whenever it can": np.where(
            divisible, 1 + by_intervals(np.maximum(x // k, 1), k, t), by_intervals(x, k, t)
        ),
        "takes any remainder in one move": bent(lambda v, j: (*v[:2], np.minimum(v[2], 2 * j))),
        "misses the farthest multiple": bent(lambda v, _: (np.minimum(v[0] + 1, v[1]), *v[1:])),
        "misses the nearest multiple": bent(lambda v, _: (v[0], np.maximum(v[1] - 1, v[0]), v[2])),
    }
    for count in 1, 2, 30, 1000, 10000:
        found[f"tries the {count} nearest multiples"] = bent(keep_nearest(count))
    for after in 1, 2:
        found[f"takes the nearest multiple after {after}"] = bent(keep_nearest(1, after))
    for after in 0, 1, 2:
        found[f"takes the farthest multiple after {after}"] = bent(keep_farthest(after))
    for division in 1, 2:
        ends = (bent(only_at(division, end)) for end in (0, 1))
        found[f"tries only both ends at division {division}"] = np.minimum(*ends)
    for divisions in 1, 4, 10, 17:
        found[f"divides at most {divisions} times"] = bent(divide_at_most(divisions))
    return found


def _logarithm_drift(x: Ints, k: Ints, powers: Flags) -> NDArray[np.float64]:
    """How far log(X) / log(k) in doubles is from the whole number that it should be."""
    ln = Context(prec=30).ln
    drift = np.zeros(len(x))
    for i in np.flatnonzero(powers):
        ratio = float(ln(int(x[i]))) / float(ln(int(k[i])))
        drift[i] = ratio - round(ratio)
    return drift
