"""Cases for the search beyond its legal files: random batches."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import isqrt
from typing import Any

import numpy as np

from reference.problem import MAX_VALUE
from reference.table import Ints
from verify.hdu5945.batches import BATCH_SIZE, CaseBatch, batches, legal_rows

_MAX_DIVISIONS = MAX_VALUE.bit_length()


class ArrayRng:
    """`Rng` for whole arrays. It uses only raw bits, whose sequence numpy promises to keep."""

    def __init__(self, seed: int | list[int], count: int) -> None:
        self._bits, self.count = np.random.PCG64(seed), count

    def below(self, high: Any) -> Ints:
        raw = (self._bits.random_raw(self.count) >> np.uint64(32)).astype(np.int64)
        found: Ints = raw * np.maximum(high, 1) >> 32
        return found

    def scaled(self, high: Any) -> Ints:
        """From 1 to `high`, with every bit length about as likely."""
        low = 1 << self.below(np.frexp(high)[1])
        return low + self.below(np.minimum(low, high - low + 1))

    def pick(self, *options: Any) -> Ints:
        table = np.stack([np.broadcast_to(each, self.count) for each in options])
        found: Ints = table[self.below(len(options)), np.arange(self.count)]
        return found

    def near(self, value: Any) -> Ints:
        found: Ints = value + self.pick(0, 0, 0, -1, 1)
        return found


def shapes(draw: ArrayRng) -> tuple[Ints, Ints, Ints]:
    """X, k and t. A few are illegal."""
    top = draw.pick(MAX_VALUE, *(np.minimum(draw.scaled(2**15) * 64, MAX_VALUE),) * 3)
    root = np.sqrt(top).astype(np.int64)
    k = draw.pick(
        *(draw.scaled(root) + 1,) * 3, draw.scaled(top), draw.scaled(top), 2 + draw.below(9)
    )
    k = _rarely(draw, 16, draw.pick(1, draw.scaled(MAX_VALUE)), k)
    t = draw.pick(
        draw.scaled(top),
        draw.scaled(root),
        draw.scaled(k),
        draw.scaled(np.minimum(k * k, top)),
        draw.near(k * draw.pick(1, 1, 2, draw.scaled(8))),
        draw.near(top // k // draw.scaled(8)) + 1,
    )
    t = _rarely(draw, 16, draw.pick(0, 0, draw.scaled(MAX_VALUE)), t)
    x = _by_path(draw, top, k, t)
    x = np.where(t > 0, draw.pick(x, x, draw.near(x), 1 + draw.below(top)), x)
    t = _rarely(draw, 16, draw.near(draw.pick(x % k, x // k, x - k, x, x % k + k)), t)
    # A case that keeps a number of the one before can take its leftovers for its own.
    x, k, t = (_rarely(draw, 12, np.roll(each, 1), each) for each in (x, k, t))
    return x, k, t


def _by_path(draw: ArrayRng, top: Ints, k: Ints, t: Ints) -> Ints:
    """So many divisions, and before each so many subtractions, with so much slack."""
    divisions = draw.pick(draw.below(4), _MAX_DIVISIONS)

    def stretch(most: Any) -> Ints:
        moves = draw.pick(0, 1, 1, 2, draw.scaled(most // np.maximum(t, 1) + 1))
        slack = draw.pick(0, 0, 1, t - 1, draw.below(t))
        return np.where(t > 0, np.maximum(0, moves * t - slack), 0)

    x: Ints = np.minimum(top, 1 + stretch(np.minimum(k, top)))
    stretches = [stretch(k) for _ in range(5)]
    for done in range(_MAX_DIVISIONS):
        before = x * k + stretches[done % len(stretches)]
        x = np.where((before <= top) & (done < divisions), before, x)
    return x


def _rarely(draw: ArrayRng, one_in: int, rare: Any, usual: Any) -> Ints:
    found: Ints = np.where(draw.below(one_in) == 0, rare, usual)
    return found


_MAX_CONSTANTS = 60
_MAX_CROSSED = 24
# By a program's seconds on its slowest file, the sum of X that it gets in one batch. The classes
# (O(log X), O(X) compiled, O(X) interpreted) lie far apart, so noise seldom changes one.
_WORK = ((0.025, 10**11), (1.0, 10**7), (float("inf"), 5 * 10**5))


def rounds(seed: int, constants: Sequence[int], slowest: float) -> Iterator[list[CaseBatch]]:
    values, work = _useful(constants), _work(slowest)
    for number in count():
        draw = ArrayRng([seed, number], BATCH_SIZE)
        found = [
            legal_rows(*shapes(draw)) for _ in range(4 if work > BATCH_SIZE * MAX_VALUE else 2)
        ]
        found += [_planted(draw, values)] if values else []
        found = [thinned(rows, work) for rows in found]
        if values and number == 0:
            crossed = thinned(_crossed(values[:_MAX_CROSSED], seed), 8 * work)
            found += [crossed[start::8] for start in range(8)]
        yield [batch for rows in found for batch in batches(rows)]


def _work(slowest: float) -> int:
    return next(work for seconds, work in _WORK if slowest < seconds)


def _useful(constants: Sequence[int]) -> list[int]:
    # A larger one may bound a product. Every search tries the smallest.
    fitted = (each if each <= MAX_VALUE + 1 else isqrt(each) for each in constants)
    return list(dict.fromkeys(v for v in fitted if 2 < v <= MAX_VALUE + 1))[:_MAX_CONSTANTS]


def _crossed(values: list[int], seed: int) -> Ints:
    """Every way for X, k and t to be constants, or anything."""
    options = np.array([*values, 0, 0])
    chosen = [each.ravel() for each in np.meshgrid(options, options, options)]
    free = shapes(ArrayRng(seed, len(chosen[0])))
    return legal_rows(*(np.where(c > 0, c, other) for c, other in zip(chosen, free, strict=True)))


def _planted(draw: ArrayRng, values: list[int]) -> Ints:
    """Constants as X, k or t, and as a quotient, a remainder, a difference or an answer."""

    def constant() -> Ints:
        return draw.near(np.array(values)[draw.below(len(values))])

    def or_constant(usual: Ints) -> Ints:
        modulus = constant()
        return draw.pick(
            usual, usual, usual, constant(), constant(), usual // modulus * modulus + constant()
        )

    x, k, t = map(or_constant, shapes(draw))
    c = constant()
    x = draw.pick(
        x, x, x, x, c * k + draw.below(k), x // np.maximum(k, 1) * k + c, c * t + 1, c + t, c + k
    )
    return legal_rows(x, k, t)


def thinned(rows: Ints, work: int) -> Ints:
    """With the sum of X near `work`: all small cases, and of larger ones a share that falls."""
    x, cut = rows[:, 0], MAX_VALUE
    while cut > 1 and np.minimum(x, cut).sum() > work:
        cut = cut * 3 // 4
    kept: Ints = rows[ArrayRng(len(rows), len(rows)).below(x) < cut]
    return kept
