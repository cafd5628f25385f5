"""Whole judge files: cases in orders that expose leftover state, and the costliest files."""

from collections.abc import Callable
from itertools import cycle, islice
from math import isqrt

from fast.intervals import fewest_moves
from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import MAX_CASES, Case, File
from verify.cases.bounds import STATEMENT, Bounds, clamp
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case

_FAMILY_NAMES = list(FAMILIES)

# From the case before and a fresh one, the next.
_RELATIONS: list[Callable[[Case, Case], Case]] = [
    lambda last, fresh: Case(last.x, last.k, fresh.t),
    lambda last, fresh: Case(last.x, fresh.k, last.t),
    lambda last, fresh: Case(fresh.x, last.k, last.t),
    lambda last, fresh: Case(last.x, fresh.k, fresh.t),
    lambda last, fresh: Case(last.x // last.k, last.k, fresh.t),
    lambda last, _: Case(last.k ** (1 + (last.k**2 <= last.x)), last.k, 0),
    lambda _, fresh: fresh,
]

# For each way of solving, the case that costs it most, given X.
_COSTLIEST: dict[str, Callable[[int], tuple[int, int]]] = {
    "an O(X*t) search or DP": lambda x: (1, x // 100),
    "the DP, which divides at every other value": lambda x: (2, 1000),
    "the BFS and recursion, on the longest chain": lambda x: (LENIENT_MAX_VALUE, 1),
    "queues and heaps, with nearly all values in reach": lambda x: (LENIENT_MAX_VALUE, x - 2),
    "a search over every multiple of k in reach": lambda x: (2, x // 5),
    "a search that walks far between divisions": lambda x: (isqrt(x) + 2, 3),
}


def mixed(draw: Draw, top: int, count: int = MAX_CASES) -> File:
    return tuple(draw_case(draw.pick(_FAMILY_NAMES), draw, top) for _ in range(count))


def related(draw: Draw, top: int, tries: int = 1) -> File:
    """Each case keeps some numbers of the one before, so that stale state looks usable.

    With more tries, it looks for a neighbour with another answer, so that using it shows.
    """
    cases = list(mixed(draw, top, 1))
    for relation in draw.shuffled(_RELATIONS * 3)[: MAX_CASES - 1]:
        last = cases[-1]
        for left in reversed(range(tries)):
            (fresh,) = mixed(draw, top, 1)
            case = relation(last, fresh)
            if not draw.bounds.holds(case):
                case = fresh
            elif left and fewest_moves(*case) != fewest_moves(*last):
                break
        cases.append(case)
    return tuple(cases)


def zigzag(cases: File) -> File:
    """Largest, smallest, second largest and so on: a small case runs on a large one's remains."""
    rising = sorted(cases)
    return tuple(rising.pop(-1 if i % 2 == 0 else 0) for i in range(len(cases)))


def costliest(bounds: Bounds = STATEMENT) -> dict[str, File]:
    """The worst file for each way of solving. X varies, so that remembering answers is no help."""

    def case(x: int, k: int, t: int) -> Case:
        return bounds.fit(Case(x, clamp(k, bounds.k), clamp(t, bounds.steps)))

    sizes = list(islice(cycle(bounds.x[::-1][:MAX_CASES]), bounds.cases[-1]))
    return {name: tuple(case(x, *worst(x)) for x in sizes) for name, worst in _COSTLIEST.items()}
