"""Seeded random choices that are the same on every machine and Python version.

Python promises a stable sequence only for `Random.random()`, so all else is built on it, and
without `log` or `exp`, whose last digit differs between C libraries.
"""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from verify.hdu5945.bounds import STATEMENT, Bounds

_T = TypeVar("_T")
_WORD = 2**32


class Rng:
    def __init__(self, seed: int, bounds: Bounds = STATEMENT) -> None:
        self._unit = random.Random(seed).random
        # Those of the cases that are made with it.
        self.bounds = bounds

    def between(self, low: int, high: int) -> int:
        """Uniform, with both ends included. `low` if the range is empty."""
        if high - low >= _WORD:  # A float has too few bits.
            bits = sum(int(self._unit() * _WORD) * _WORD**n for n in range(3))
            return low + bits % (high - low + 1)
        return low + int(self._unit() * (high - low + 1)) if high > low else low

    def scaled(self, high: int) -> int:
        """From 1 to `high`, with every bit length about as likely."""
        low = 1 << int(self._unit() * high.bit_length())
        return self.between(low, min(high, 2 * low - 1))

    def pick(self, options: Sequence[_T]) -> _T:
        return options[int(self._unit() * len(options))]

    def near(self, value: int) -> int:
        return value + self.pick((0, 0, 0, -1, -1, 1, 1, -2, 2))

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self._unit())
