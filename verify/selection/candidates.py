"""A large pool of cases with their traits, and the choice of the strongest among them."""

from itertools import product
from math import isqrt

import numpy as np

from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import MAX_CASES, Case, File
from verify.cases.bounds import Bounds
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, sizes
from verify.selection.traits import traits

_SWEEPS_PER_SIZE = 40
_SWEEP_LENGTH = 96


def corners(bounds: Bounds) -> list[Case]:
    """Every legal mix of the variables' bounds."""
    x, k, t = bounds.x, bounds.k, bounds.t
    box = product((x[0], x[-1]), (k[0], k[-1]), (t[0], bounds.steps[0], t[-1]))
    return list(filter(bounds.holds, dict.fromkeys(map(Case._make, box))))


class Candidates:
    def __init__(self, draw: Draw) -> None:
        # Shuffled, so that the seed breaks ties.
        self._cases = draw.shuffled(sorted(set(_pool(draw))))
        x, k, t = np.array(self._cases, dtype=np.int64).T
        self._x = x
        self._traits = np.array(list(traits(x, k, t, draw.bounds).values()), dtype=np.int64)
        self._unused = np.ones(len(x), dtype=np.bool_)

    def strongest(
        self, low: int = 1, high: int = LENIENT_MAX_VALUE, count: int = MAX_CASES
    ) -> File:
        """Unused cases with X in the range that cover all traits, and then cover them again."""
        covered = np.zeros(len(self._traits), dtype=np.int64)
        chosen = []
        for _ in range(count):
            # A trait is worth 64 times less each time that it is covered.
            worth = 64 ** np.maximum(4 - covered, 0)
            allowed = self._unused & (low <= self._x) & (self._x <= high)
            # Narrow bounds can leave too few.
            allowed = next((each for each in (allowed, self._unused) if each.any()), ~allowed)
            best = int(np.argmax(np.where(allowed, worth @ self._traits, -1)))
            covered += self._traits[:, best]
            self._unused[best] = False
            chosen.append(self._cases[best])
        return tuple(chosen)


def _pool(draw: Draw) -> list[Case]:
    bounds = draw.bounds
    tops = [min(top, max(bounds.x[-1], 12)) for top in sizes(bounds)]
    cases = corners(bounds)
    cases += [draw_case(name, draw, top) for top in tops for name in list(FAMILIES) * 20]
    powers = (Case(k**n, k, 0) for k in range(2, 101) for n in range(3, bounds.top.bit_length()))
    cases += filter(bounds.holds, powers)
    # The rare traits need several divisions and a t that spans multiples: sweep X under such pairs.
    for top in tops:
        for _ in range(_SWEEPS_PER_SIZE):
            k = draw.scaled(draw.pick((3, isqrt(isqrt(top)), isqrt(top)))) + 1
            t = draw.pick((draw.scaled(k * k), draw.between(1, top // draw.scaled(50) // k)))
            stride = draw.scaled(max(1, top // (2 * _SWEEP_LENGTH)))
            cases += [Case(x, k, t) for x in range(top, 0, -stride)[:_SWEEP_LENGTH]]
    return list(map(bounds.fit, cases))
