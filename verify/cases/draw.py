"""Seeded random choices that are the same on every machine and Python version.

Python promises a stable sequence only for `Random.random()`, so all else is built on it, and
without `log` or `exp`, whose last digit differs between C libraries.
"""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

_T = TypeVar("_T")


class Draw:
    def __init__(self, seed: int) -> None:
        self._unit = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Uniform, with both ends included. `low` if the range is empty."""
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
