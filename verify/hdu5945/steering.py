"""Cases for steering: where to start, and how to make two compared values meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from reference.problem import Case, File
from verify.hdu5945 import files, sampling
from verify.hdu5945.batches import CaseBatch, within
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.families import Rng

# Mostly small, since a traced run is slow.
_SIZES = (200, 1000, 40, 10**4, 1000, 200, 10**4, 10**5)


@dataclass(frozen=True)
class CaseSteering:
    bounds: Bounds

    def probes(self, seed: int) -> Iterator[File]:
        draw = Rng(seed, self.bounds)
        return (self.bounds.sized(files.mixed(draw, top, 1)) for top in cycle(_SIZES))

    def nudged(self, given: File, a: int, b: int) -> list[File]:
        return [self.bounds.sized((case,)) for case in nudged(given[0], a, b, self.bounds)]

    def around(self, given: File, slowest: float) -> Sequence[CaseBatch]:
        return within(sampling.around(given[0], slowest), self.bounds)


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
            exact = [
                (old in (x, x % k), (x + gap, k, t)),
                (old == k, (x, value, t)),
                (old == t, (x, k, value)),
                (old == x // k, (x + gap * k, k, t)),
            ]
            found[:0] = [triple for applies, triple in exact if applies]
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
