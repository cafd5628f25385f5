"""Draw random batches of HDU 5945 cases for the stress test.

A batch is an input with thousands of cases `X k t`. Some cases use the integer constants in the
solution's source, where faults tend to lie. A batch's "work" is the sum of its values of X.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from math import isqrt
from typing import Any, cast

import numpy as np

from reference.problem import MAX_VALUE
from reference.table import Ints
from verify.hdu5945.batches import BATCH_SIZE, CaseBatch, batches, legal_rows

_MAX_DIVISIONS = MAX_VALUE.bit_length()


class ArrayRng:
    """Draws `count` integers at a time. It uses raw bits, which no numpy version changes."""

    def __init__(self, seed: int | list[int], count: int) -> None:
        self._bits, self.count = np.random.PCG64(seed), count

    def below(self, high: Any) -> Ints:
        raw = (self._bits.random_raw(self.count) >> np.uint64(32)).astype(np.int64)
        return cast(Ints, raw * np.maximum(high, 1) >> 32)

    def scaled(self, high: Any) -> Ints:
        """Return integers from 1 to `high`, with every bit length about equally likely."""
        low = 1 << self.below(np.frexp(high)[1])
        return low + self.below(np.minimum(low, high - low + 1))

    def pick(self, *options: Any) -> Ints:
        table = np.stack([np.broadcast_to(option, self.count) for option in options])
        return cast(Ints, table[self.below(len(options)), np.arange(self.count)])

    def near(self, value: Any) -> Ints:
        return cast(Ints, value + self.pick(0, 0, 0, -1, 1))


def shapes(draw: ArrayRng) -> tuple[Ints, Ints, Ints]:
    """Return arrays of X, k and t for cases of many kinds. A few of the cases are illegal."""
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
    # Sometimes repeat a number of the previous case, so that leftover state looks reusable.
    x, k, t = (_rarely(draw, 12, np.roll(column, 1), column) for column in (x, k, t))
    return x, k, t


def _by_path(draw: ArrayRng, top: Ints, k: Ints, t: Ints) -> Ints:
    """Build each X backwards from 1, along a random path of subtractions and divisions."""
    divisions = draw.pick(draw.below(4), _MAX_DIVISIONS)

    def stretch(limit: Any) -> Ints:
        moves = draw.pick(0, 1, 1, 2, draw.scaled(limit // np.maximum(t, 1) + 1))
        slack = draw.pick(0, 0, 1, t - 1, draw.below(t))
        return np.where(t > 0, np.maximum(0, moves * t - slack), 0)

    x: Ints = np.minimum(top, 1 + stretch(np.minimum(k, top)))
    stretches = [stretch(k) for _ in range(5)]
    for done in range(_MAX_DIVISIONS):
        before = x * k + stretches[done % len(stretches)]
        x = np.where((before <= top) & (done < divisions), before, x)
    return x


def _rarely(draw: ArrayRng, one_in: int, rare: Any, usual: Any) -> Ints:
    return cast(Ints, np.where(draw.below(one_in) == 0, rare, usual))


_MAX_CONSTANTS = 60  # At most this many of the source's constants are used.
_MAX_CROSSED = 24  # This many of them are tried as X, k and t in every combination.
# Each pair is (limit on the slowest test's seconds, work per batch). The pairs suit O(log X),
# compiled O(X) and interpreted O(X) solutions. The limits are far apart, to tolerate timing noise.
_WORK = ((0.025, 10**11), (1.0, 10**7), (float("inf"), 5 * 10**5))


def rounds(seed: int, constants: Sequence[int], slowest: float) -> Iterator[list[CaseBatch]]:
    """Yield lists of batches without end. `slowest` is the solution's longest time on a test."""
    values = _useful(constants)
    work = next(work for seconds, work in _WORK if slowest < seconds)
    for number in count():
        draw = ArrayRng([seed, number], BATCH_SIZE)
        repeats = 4 if work > BATCH_SIZE * MAX_VALUE else 2
        arrays = [legal_rows(*shapes(draw)) for _ in range(repeats)]
        arrays += [_planted(draw, values)] if values else []
        arrays = [thinned(rows, work) for rows in arrays]
        if values and number == 0:
            crossed = thinned(_crossed(values[:_MAX_CROSSED], seed), 8 * work)
            arrays += [crossed[start::8] for start in range(8)]
        yield [batch for rows in arrays for batch in batches(rows)]


def _useful(constants: Sequence[int]) -> list[int]:
    # A huge constant may bound a product, so use its square root. Every search tries 0, 1 and 2.
    fitted = (value if value <= MAX_VALUE + 1 else isqrt(value) for value in constants)
    return list(dict.fromkeys(v for v in fitted if 2 < v <= MAX_VALUE + 1))[:_MAX_CONSTANTS]


def _crossed(values: list[int], seed: int) -> Ints:
    """Return a case for each way to set X, k and t to a constant or to a random value."""
    options = np.array([*values, 0, 0])
    chosen = [grid.ravel() for grid in np.meshgrid(options, options, options)]
    free = shapes(ArrayRng(seed, len(chosen[0])))
    return legal_rows(*(np.where(c > 0, c, other) for c, other in zip(chosen, free, strict=True)))


def _planted(draw: ArrayRng, values: list[int]) -> Ints:
    """Return cases with a constant as X, k, t, a quotient, remainder, difference or answer."""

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
    """Drop cases at random, mostly those with a large X, until the sum of X is near `work`."""
    x, cut = rows[:, 0], MAX_VALUE
    while cut > 1 and np.minimum(x, cut).sum() > work:
        cut = cut * 3 // 4
    return rows[ArrayRng(len(rows), len(rows)).below(x) < cut]
