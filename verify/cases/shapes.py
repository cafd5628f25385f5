"""Random cases in bulk, built backwards from the shape of a path, at every size of k and t."""

from typing import Any

import numpy as np

from reference.problem import MAX_VALUE
from reference.table import Ints

_MAX_DIVISIONS = MAX_VALUE.bit_length()


class Draws:
    """`Draw` for whole arrays. It uses only raw bits, whose sequence numpy promises to keep."""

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


def shapes(draw: Draws) -> tuple[Ints, Ints, Ints]:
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


def _by_path(draw: Draws, top: Ints, k: Ints, t: Ints) -> Ints:
    """So many divisions, and before each so many subtractions, with so much slack."""
    divisions = draw.pick(draw.below(4), _MAX_DIVISIONS)

    def stretch(most: Any) -> Ints:
        moves = draw.pick(0, 1, 1, 2, draw.scaled(most // np.maximum(t, 1) + 1))
        return np.maximum(0, moves * t - draw.pick(0, 0, 1, t - 1, draw.below(t))) * (t > 0)

    x: Ints = np.minimum(top, 1 + stretch(np.minimum(k, top)))
    stretches = [stretch(k) for _ in range(5)]
    for done in range(_MAX_DIVISIONS):
        before = x * k + stretches[done % len(stretches)]
        x = np.where((before <= top) & (done < divisions), before, x)
    return x


def _rarely(draw: Draws, one_in: int, rare: Any, usual: Any) -> Ints:
    found: Ints = np.where(draw.below(one_in) == 0, rare, usual)
    return found
