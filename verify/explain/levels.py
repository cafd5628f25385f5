"""The interval solver's levels for one case, and a path's way across them."""

from collections.abc import Iterable
from dataclasses import dataclass

from fast import intervals
from reference.problem import Case, Stride


@dataclass(frozen=True)
class Level:
    """With its number of divisions, `cost` moves reach every value from `lo` to `hi`."""

    lo: int
    hi: int
    cost: int
    # The length of the best path that divides no more, if there is one.
    total: int | None


@dataclass(frozen=True)
class Leg:
    """A path's stay on one level: it subtracts from `start` to `end`, then divides or is done."""

    start: int
    end: int
    subtractions: int


def levels(case: Case) -> list[Level]:
    x, k, t = case
    if t:
        return [Level(*each, intervals.finish(each, t)) for each in intervals.all_levels(x, k, t)]
    last = intervals.fewest_moves(*case)
    return [Level(x // k**j, x // k**j, j, j if j == last else None) for j in range(last + 1)]


def legs(x: int, path: Iterable[Stride]) -> list[Leg]:
    """One for each level that the path reaches.

    >>> legs(11, [("-", 3, 1), ("/", 2, 1), ("-", 3, 1)])
    [Leg(start=11, end=8, subtractions=1), Leg(start=4, end=1, subtractions=1)]
    """
    found = [Leg(x, x, 0)]
    for sign, amount, times in path:
        last = found[-1]
        if sign == "-":
            found[-1] = Leg(last.start, last.end - amount * times, last.subtractions + times)
        else:
            quotients = (last.end // amount**n for n in range(1, times + 1))
            found += [Leg(value, value, 0) for value in quotients]
    return found
