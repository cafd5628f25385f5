"""Cases for steering: where to start, and how to make two compared values meet."""

from collections.abc import Iterator
from itertools import cycle

from reference.problem import Case
from verify.hdu5945 import files
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.rng import Rng

# Mostly small, since a traced run is slow.
_SIZES = (200, 1000, 40, 10**4, 1000, 200, 10**4, 10**5)


def probes(seed: int, bounds: Bounds = STATEMENT) -> Iterator[Case]:
    draw = Rng(seed, bounds)
    return (files.mixed(draw, top, 1)[0] for top in cycle(_SIZES))


def nudged(case: Case, a: int, b: int, bounds: Bounds = STATEMENT) -> list[Case]:
    """It is not known which of the two depends on the case, or how. The likeliest ways come first.

    >>> Case(777, 2, 3) in nudged(Case(11, 2, 3), 11, 777)
    True
    """
    x, k, t = case
    found: list[tuple[int, int, int]] = []
    for old, new in (a, b), (b, a):
        for value in new, new + (1 if new >= old else -1):
            gap = value - old
            exact = [(x + gap, k, t)] * (old in (x, x % k)) + [(x, value, t)] * (old == k)
            exact += [(x, k, value)] * (old == t) + [(x + gap * k, k, t)] * (old == x // k)
            found[:0] = exact
            found += [(x + gap, k, t), (x, k + gap, t), (x, k, t + gap), (x + gap, k + gap, t)]
            found += [(x + gap * k, k, t), (x + gap * t, k, t), (x + gap * t, 1, t)]
            if old > 0:
                found += [
                    (x * value // old, k, t),
                    (x, k * value // old, t),
                    (x, k, t * value // old),
                ]
    found += [(2 * x, k, t), (x * k, k, t), (x, k, t // 2), (x, k // 2, t)]
    cases = (Case(*triple) for triple in dict.fromkeys(found))
    return [each for each in cases if each != case and bounds.holds(each)]
