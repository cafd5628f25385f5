"""A large pool of cases with their traits, and the choice of the strongest among them."""

from itertools import product
from math import isqrt

import numpy as np

from reference.problem import MAX_CASES, MAX_VALUE, Case, File, is_legal
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, SIZES, draw_case
from verify.selection.traits import traits

_SWEEPS_PER_SIZE = 40
_SWEEP_LENGTH = 96


def corners() -> list[Case]:
    """Every legal mix of the variables' bounds."""
    box = product((1, MAX_VALUE), (1, MAX_VALUE), (0, 1, MAX_VALUE))
    return [Case(*triple) for triple in box if is_legal(Case(*triple))]


class Candidates:
    def __init__(self, draw: Draw) -> None:
        # Shuffled, so that the seed breaks ties.
        self._cases = draw.shuffled(sorted(set(_pool(draw))))
        x, k, t = np.array(self._cases, dtype=np.int64).T
        self._x = x
        self._traits = np.array(list(traits(x, k, t).values()), dtype=np.int64)
        self._unused = np.ones(len(x), dtype=np.bool_)

    def strongest(self, low: int = 1, high: int = MAX_VALUE, count: int = MAX_CASES) -> File:
        """Unused cases with X in the range that cover all traits, and then cover them again."""
        covered = np.zeros(len(self._traits), dtype=np.int64)
        chosen = []
        for _ in range(count):
            # A trait is worth 64 times less each time that it is covered.
            worth = 64 ** np.maximum(4 - covered, 0)
            allowed = self._unused & (low <= self._x) & (self._x <= high)
            best = int(np.argmax(np.where(allowed, worth @ self._traits, -1)))
            covered += self._traits[:, best]
            self._unused[best] = False
            chosen.append(self._cases[best])
        return tuple(chosen)


def _pool(draw: Draw) -> list[Case]:
    cases = corners()
    cases += [draw_case(name, draw, top) for top in SIZES for name in list(FAMILIES) * 20]
    cases += [Case(k**n, k, 0) for k in range(2, 101) for n in range(3, MAX_VALUE.bit_length())]
    # The rare traits need several divisions and a t that spans multiples: sweep X under such pairs.
    for top in SIZES:
        for _ in range(_SWEEPS_PER_SIZE):
            k = draw.scaled(draw.pick((3, isqrt(isqrt(top)), isqrt(top)))) + 1
            t = draw.pick((draw.scaled(k * k), draw.between(1, top // draw.scaled(50) // k)))
            stride = draw.scaled(max(1, top // (2 * _SWEEP_LENGTH)))
            cases += [Case(x, k, t) for x in range(top, 0, -stride)[:_SWEEP_LENGTH]]
    return [case for case in cases if is_legal(case)]
