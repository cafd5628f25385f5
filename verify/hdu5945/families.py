"""Draw random cases `X k t` of HDU 5945 from named families, such as "powers of k".

Uniform cases miss most faults: half have answer 1, and almost none divides twice. A family is a
function that proposes (x, k, t) for a size, `top`. `draw_case` retries until a proposal is legal.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from math import isqrt
from typing import TypeVar

from reference.problem import MAX_VALUE, Case, is_solvable, objection
from verify.hdu5945.bounds import STATEMENT, Bounds

_Triple = tuple[int, int, int]

SIZES = (12, 40, 200, 1000, 10**4, 10**5, MAX_VALUE)
_WIDER_SIZES = (2**31, 10**10, 10**13, 10**16)
# If this many valid proposals fall outside the user's bounds, the last is changed to fit them.
_MAX_MISFITS = 6
_T = TypeVar("_T")
_WORD = 2**32


class Rng:
    """Seeded random choices that are the same on every machine and Python version.

    Python promises a stable sequence only for `Random.random()`, so all else is built on it, and
    without `log` or `exp`, whose last digit differs between C libraries.
    """

    def __init__(self, seed: int, bounds: Bounds = STATEMENT) -> None:
        self._unit = random.Random(seed).random
        self.bounds = bounds  # Cases drawn with this generator must be within these bounds.

    def between(self, low: int, high: int) -> int:
        """Return a uniform integer from `low` to `high` inclusive, or `low` if there is none."""
        if high - low >= _WORD:  # A float has too few bits.
            bits = sum(int(self._unit() * _WORD) * _WORD**n for n in range(3))
            return low + bits % (high - low + 1)
        return low + int(self._unit() * (high - low + 1)) if high > low else low

    def scaled(self, high: int) -> int:
        """Return an integer from 1 to `high`, with every bit length about equally likely."""
        low = 1 << int(self._unit() * high.bit_length())
        return self.between(low, min(high, 2 * low - 1))

    def pick(self, options: Sequence[_T]) -> _T:
        return options[int(self._unit() * len(options))]

    def near(self, value: int) -> int:
        return value + self.pick((0, 0, 0, -1, -1, 1, 1, -2, 2))

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self._unit())


def sizes(bounds: Bounds) -> tuple[int, ...]:
    wider = (size for size in _WIDER_SIZES if size < bounds.x[-1])
    return SIZES if bounds.x[-1] <= MAX_VALUE else (*SIZES, *wider, bounds.x[-1])


def draw_case(family: str, draw: Rng, top: int) -> Case:
    """Return a legal case of the family, with X at most `top` if `draw.bounds` allows that."""
    bounds, misfits = draw.bounds, 0
    top = min(max(top, 2 * (bounds.x[0] - 1)), max(bounds.x[-1], SIZES[0]))
    while True:
        case = Case(*FAMILIES[family](draw, top))
        if case.x <= top and bounds.holds(case):
            return case
        # Under narrow bounds, a family may have no legal case at all.
        misfits += case.x <= top and not objection(case, bounds.top)
        if misfits == _MAX_MISFITS:
            return bounds.fit(case)


def small_cases(max_x: int) -> Iterator[Case]:
    """Yield the legal cases with X <= `max_x`, k <= X + 1 and t <= X, in order."""
    for x in range(1, max_x + 1):
        box = (Case(x, k, t) for k in range(1, x + 2) for t in range(x + 1))
        yield from filter(is_solvable, box)


def _edges(draw: Rng, top: int) -> _Triple:
    """Propose values at the bounds, at the ends of integer types and at round array sizes."""

    def edge(high: int) -> int:
        return draw.pick((1, 2, high - 1, high, draw.pick(_landmarks(high))))

    x = draw.pick((top, draw.pick(_landmarks(top)), edge(top)))
    max_k, max_t = (max(SIZES[0], span[-1]) for span in (draw.bounds.k, draw.bounds.t))
    return x, edge(draw.pick((top, max_k))), draw.pick((0, 1, edge(top), edge(max_t)))


def _log_scale(draw: Rng, top: int) -> _Triple:
    return draw.pick((draw.scaled(top), _large(draw, top))), draw.scaled(top), draw.scaled(top)


def _uniform(draw: Rng, top: int) -> _Triple:
    return draw.between(1, top), draw.between(1, top), draw.between(1, top)


def _multiples(draw: Rng, top: int) -> _Triple:
    """Propose an X near a multiple of k, or near a multiple of k plus a multiple of t."""
    k = draw.scaled(top // 2) + 1
    t = draw.scaled(draw.pick((k, top)))
    above = draw.pick((0, 0, t, t * draw.scaled(k // t + 1)))
    return draw.near(_large(draw, top) // k * k + above), k, t


def _powers(draw: Rng, top: int) -> _Triple:
    """Propose an X near a power of k, or near a small multiple of such a power."""
    power, k = _power(draw, top)
    t = draw.scaled(draw.pick((k, power)))
    times = draw.pick((1, 1, draw.scaled(k), t + 1))
    return draw.near(power * times + draw.pick((0, 0, t))), k, t


def _t_near_x(draw: Rng, top: int) -> _Triple:
    """Propose a t that barely reaches or misses 1: at once, in a few moves or after dividing."""
    x, k = _large(draw, top), draw.scaled(top)
    return x, k, draw.near(draw.pick((x, x, x // draw.scaled(5), x // k, x // (k + 1))) - 1)


def _t_near_remainder(draw: Rng, top: int) -> _Triple:
    """Propose a t that barely reaches or misses a multiple of k, the nearest or a farther one."""
    x = _large(draw, top)
    k = draw.scaled(draw.pick((x, isqrt(x)))) + 1
    distance = x % k + k * draw.pick((0, 0, 1, draw.scaled(isqrt(x // k) + 1)))
    return x, k, draw.near(distance // draw.pick((1, 1, 2, 3)))


def _t_zero(draw: Rng, top: int) -> _Triple:
    power, k = _power(draw, top)
    whole = _large(draw, top)
    return draw.pick(((power, k, 0),) * 4 + ((whole, whole, 0), (1, draw.scaled(MAX_VALUE), 0)))


def _k_one(draw: Rng, top: int) -> _Triple:
    t = draw.scaled(top)
    return draw.near(_large(draw, top) // t * t + 1), 1, t


def _k_over_x(draw: Rng, top: int) -> _Triple:
    x, _, t = _k_one(draw, top)
    return x, draw.pick((x + 1, draw.between(x + 1, 2 * x), draw.between(x + 1, MAX_VALUE))), t


def _long_chains(draw: Rng, top: int) -> _Triple:
    """Propose a case with a long path: t is tiny, and at most one division is possible."""
    x = draw.pick((top, _large(draw, top)))
    k = draw.pick((1, x + 1, x // 2 + 1, x // draw.scaled(9) + 1, isqrt(x) + 1))
    return x, k, draw.pick((1, 1, 2, 3))


def _many_divisions(draw: Rng, top: int) -> _Triple:
    k = draw.scaled(min(12, top)) + 1
    return _large(draw, top), k, draw.scaled(draw.pick((k, k * k, isqrt(top))))


def _no_slack(draw: Rng, top: int) -> _Triple:
    """Build X backwards from 1 out of full-length moves, so that an off-by-one costs a move."""
    k = draw.scaled(draw.pick((isqrt(top), isqrt(isqrt(top))))) + 1
    t = draw.scaled(draw.pick((k, k * k, top // k + 1)))
    x = 1 + t * draw.between(0, 2)
    while x * k <= top:
        x = x * k + draw.pick((0, 1, t, t, t + 1, t * draw.scaled(k // t + 1)))
    return x + draw.pick((0, 0, 1)), k, t


def _large(draw: Rng, top: int) -> int:
    return draw.between(top // 2 + 1, top)


def _power(draw: Rng, top: int) -> tuple[int, int]:
    """Return (a power of k, k) for a random k. The power is often the largest up to `top`."""
    k = draw.pick((draw.scaled(isqrt(top)) + 1, draw.between(2, isqrt(top))))
    powers = [k]
    while powers[-1] * k <= top:
        powers.append(powers[-1] * k)
    return draw.pick((powers[-1], draw.pick(powers))), k


@cache
def _landmarks(top: int) -> list[int]:
    marks = [base**e for base in (2, 10) for e in range(1, top.bit_length() + 1)]
    marks += [isqrt(2**31), top]
    return [v for mark in marks for v in (mark - 1, mark, mark + 1) if v <= top]


FAMILIES: dict[str, Callable[[Rng, int], _Triple]] = {
    "edges": _edges,
    "log-scale": _log_scale,
    "uniform": _uniform,
    "multiples of k": _multiples,
    "powers of k": _powers,
    "t near X": _t_near_x,
    "t near X mod k": _t_near_remainder,
    "t = 0": _t_zero,
    "k = 1": _k_one,
    "k > X": _k_over_x,
    "long chains": _long_chains,
    "many divisions": _many_divisions,
    "no slack": _no_slack,
}
