"""Build whole tests for HDU 5945, and define the order in which a stress test tries them.

A test, of type `File`, is a tuple of cases `X k t`. `top` is the largest X to draw.
"""

from collections.abc import Callable, Iterator
from itertools import chain, count, cycle, islice, product
from math import isqrt

from fast.intervals import fewest_moves
from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import MAX_CASES, SAMPLE, Case, File
from verify.hdu5945 import hacks
from verify.hdu5945.bounds import STATEMENT, Bounds, clamp
from verify.hdu5945.families import FAMILIES, Rng, draw_case, sizes, small_cases

_FAMILY_NAMES = list(FAMILIES)

# Each relation makes the next case of a test from the previous case and a fresh random one.
_RELATIONS: list[Callable[[Case, Case], Case]] = [
    lambda last, fresh: Case(last.x, last.k, fresh.t),
    lambda last, fresh: Case(last.x, fresh.k, last.t),
    lambda last, fresh: Case(fresh.x, last.k, last.t),
    lambda last, fresh: Case(last.x, fresh.k, fresh.t),
    lambda last, fresh: Case(last.x // last.k, last.k, fresh.t),
    lambda last, _: Case(last.k ** (1 + (last.k**2 <= last.x)), last.k, 0),
    lambda _, fresh: fresh,
]

# For each kind of solution, a function from X to the (k, t) that costs that solution the most.
_COSTLIEST: dict[str, Callable[[int], tuple[int, int]]] = {
    "an O(X*t) search or DP": lambda x: (1, x // 100),
    "the DP, which divides at every other value": lambda x: (2, 1000),
    "the BFS and recursion, on the longest chain": lambda x: (LENIENT_MAX_VALUE, 1),
    "queues and heaps, with nearly all values in reach": lambda x: (LENIENT_MAX_VALUE, x - 2),
    "a search over every multiple of k in reach": lambda x: (2, x // 5),
    "a search that walks far between divisions": lambda x: (isqrt(x) + 2, 3),
}


def mixed(draw: Rng, top: int, count: int = MAX_CASES) -> File:
    return tuple(draw_case(draw.pick(_FAMILY_NAMES), draw, top) for _ in range(count))


def related(draw: Rng, top: int, tries: int = 1) -> File:
    """Return a test in which cases share numbers, so that leftover state looks reusable.

    Each case is drawn up to `tries` times, until its answer differs from the previous case's. A
    solution that reuses the previous answer then fails.
    """
    cases = list(mixed(draw, top, 1))
    for relation in draw.shuffled(_RELATIONS * 3)[: MAX_CASES - 1]:
        last = cases[-1]
        for tries_left in reversed(range(tries)):
            (fresh,) = mixed(draw, top, 1)
            case = relation(last, fresh)
            if not draw.bounds.holds(case):
                case = fresh
            elif tries_left and fewest_moves(*case) != fewest_moves(*last):
                break
        cases.append(case)
    return tuple(cases)


def zigzag(cases: File) -> File:
    """Alternate the largest and smallest cases, so small cases run on large cases' stale state."""
    rising = sorted(cases)
    return tuple(rising.pop(-1 if i % 2 == 0 else 0) for i in range(len(cases)))


def costliest(bounds: Bounds = STATEMENT) -> dict[str, File]:
    """Return the worst test for each kind of solution. X varies, so caching does not help."""

    def case(x: int, k: int, t: int) -> Case:
        return bounds.fit(Case(x, clamp(k, bounds.k), clamp(t, bounds.steps)))

    xs = list(islice(cycle(bounds.x[::-1][:MAX_CASES]), bounds.cases[-1]))
    return {name: tuple(case(x, *worst(x)) for x in xs) for name, worst in _COSTLIEST.items()}


_ENUMERATED_ALONE = 12  # Each small case with X up to this gets a test of its own.
_ENUMERATED = 48  # The small cases with X up to this are also run twenty to a test.


def search_files(seed: int, bounds: Bounds = STATEMENT) -> Iterator[tuple[str, File]]:
    """Yield (kind, test) without end. The kinds take turns, so that all are tried early."""
    return ((kind, bounds.fitted(test)) for kind, test in _tests(Rng(seed, bounds)))


def _tests(draw: Rng) -> Iterator[tuple[str, File]]:
    every_size, full = sizes(draw.bounds), draw.bounds.x[-1]
    alone: Iterator[File] = ((case,) for case in small_cases(_ENUMERATED_ALONE))
    in_order = small_cases(_ENUMERATED)
    slowest = list(costliest(draw.bounds).values())
    families = cycle(FAMILIES)
    # Large sizes come less often: for an O(X) solution, one costs as much as a hundred small tests.
    tops = cycle(chain(every_size, every_size[:-1], every_size[1:-2]))
    yield "small, alone", next(alone)
    yield "sample", SAMPLE
    for turn in count():
        for _ in range(3):
            cases = tuple(islice(in_order, MAX_CASES))
            yield "small, in order", cases or mixed(draw, _ENUMERATED)
        yield "small, alone", next(alone, ()) or mixed(draw, _ENUMERATED, 1)
        family, top = next(families), next(tops)
        yield "one family", tuple(draw_case(family, draw, top) for _ in range(MAX_CASES))
        yield "related neighbours", related(draw, next(tops))
        yield "mixed", mixed(draw, next(tops), draw.between(2, MAX_CASES))
        yield "single case", mixed(draw, draw.pick((*every_size, full)), 1)
        if turn < 2 * len(FAMILIES) or turn % 8 == 0:
            full_size = tuple(draw_case(name, draw, full) for name in FAMILIES)
            yield "full size", zigzag(full_size + mixed(draw, 40, 7))
        if turn % 2 == 0 and slowest:
            yield "costliest", slowest.pop(0)
        elif turn % 8 == 4:
            # Repeat one case: if it is only somewhat slow, it takes twenty copies to time out.
            yield "costliest", mixed(draw, full, 1) * draw.bounds.cases[-1]


_MAX_X, _MAX_K, _MAX_T = 100, 5, 8


def box_files() -> Iterator[File]:
    """Yield tests of the cases where X is many times k and t, which work a queue the hardest."""
    xs = range(_ENUMERATED_ALONE + 1, _MAX_X + 1)
    box = product(xs, range(2, _MAX_K + 1), range(1, _MAX_T + 1))
    yield from _as_tests(Case(*triple) for triple in box)


def hack_files() -> Iterator[File]:
    yield from hacks.FILES.values()
    yield from _as_tests(iter(hacks.pairs()))
    yield from ((case,) for case in hacks.alone() if not case.t)


def _as_tests(cases: Iterator[Case]) -> Iterator[File]:
    while test := tuple(islice(cases, MAX_CASES)):
        yield test
