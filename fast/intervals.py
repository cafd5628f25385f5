"""Solve HDU 5945 in O(log X) time: take X to 1 by subtracting 1 to t or dividing exactly by k.

Level j is `(lo, hi, cost)`: with j divisions, every value in [lo, hi] is reachable in at most
`cost` moves. No path with j divisions is shorter than reaching lo and then subtracting down to 1.

`fxx prove` proves this code, and docs/algorithms.md explains it. `first_level`, `can_divide`,
`next_level` and `finish` are also called with numpy arrays, so those four must not branch.
"""

from collections.abc import Callable
from itertools import groupby

from fast._checks import require_case, unsolvable

__all__ = ["fewest_moves"]

MAX_X = 10**18

Level = tuple[int, int, int]


def first_level(x: int) -> Level:
    return x, x, 0


def can_divide(level: Level, k: int) -> bool:
    _, hi, _ = level
    return (k > 1) & (hi >= k)


def next_level(level: Level, k: int, t: int, larger: Callable[[int, int], int] = max) -> Level:
    """Subtract just enough to reach the largest multiple of k, and divide each multiple reached."""
    lo, hi, cost = level
    subtractions = larger(0, _ceil_div(lo - hi // k * k, t))
    lowest = larger(1, lo - subtractions * t)
    return _ceil_div(lowest, k), hi // k, cost + subtractions + 1


def finish(level: Level, t: int) -> int:
    """Return the total number of moves if the path goes from this level to 1 by subtractions."""
    lo, _, cost = level
    return cost + _ceil_div(lo - 1, t)


def fewest_moves(x: int, k: int, t: int) -> int:
    """Return the fewest moves from x to 1. Raise ValueError if there is no path or x > 10^18.

    >>> fewest_moves(11, 3, 3)
    3
    """
    require_case(x, k, t, MAX_X)
    if t == 0:
        return _exponent(x, k)
    level = first_level(x)
    best = finish(level, t)
    while can_divide(level, k):
        level = next_level(level, k, t)
        best = min(best, finish(level, t))
    return best


def optimal_path(x: int, k: int, t: int) -> list[tuple[str, int, int]]:
    """Return one shortest path, as (sign, amount, times) for each run of equal moves.

    >>> optimal_path(10**6, 500001, 1)
    [('-', 1, 499999), ('/', 500001, 1)]
    """
    require_case(x, k, t, MAX_X)
    if t == 0:
        return [("/", k, _exponent(x, k))] if x > 1 else []
    levels = all_levels(x, k, t)
    last = min(range(len(levels)), key=lambda j: finish(levels[j], t))
    backwards: list[tuple[str, int, int]] = []
    target = 1
    for j in range(last, -1, -1):
        # The target lies in this level's interval, or below it by a stretch of subtractions.
        entry = max(levels[j][0], target)
        whole, part = divmod(entry - target, t)
        backwards += [("-", part, 1 if part else 0), ("-", t, whole), ("/", k, 1 if j else 0)]
        target = entry * k
    made = (stride for stride in reversed(backwards) if stride[2])
    runs = groupby(made, key=lambda stride: stride[:2])
    return [(sign, amount, sum(stride[2] for stride in run)) for (sign, amount), run in runs]


def all_levels(x: int, k: int, t: int) -> list[Level]:
    levels = [first_level(x)]
    while can_divide(levels[-1], k):
        levels.append(next_level(levels[-1], k, t))
    return levels


def _exponent(x: int, k: int) -> int:
    """Return the n with k**n == x. This is the answer for t = 0, where every move divides."""
    value, moves = x, 0
    while k > 1 and value % k == 0:
        value, moves = value // k, moves + 1
    if value != 1:
        raise unsolvable(x, k)
    return moves


def _ceil_div(a: int, b: int) -> int:
    return (a + b - 1) // b
