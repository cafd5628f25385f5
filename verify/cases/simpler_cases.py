"""Propose cases simpler than a given one. Simpler is: smaller X, then smaller k, then smaller t.

Many faults are needles, such as X = k = 46341 with t = 0. Lowering one number alone leaves the
needle, so most proposals move X, k and t together and keep some relation between them.
"""

from collections.abc import Iterator

from reference.problem import MAX_VALUE, Case
from verify.cases.bounds import STATEMENT, Bounds
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, small_cases

_TINY = list(small_cases(3))


def ladder(value: int) -> list[int]:
    """Smaller values, from 0 up: dense at both ends, so that descent takes log time."""
    halves = [value >> shift for shift in range(1, value.bit_length())]
    rungs = {0, 1, 2, 3, *halves, *(value - half for half in halves), value - 2, value - 3}
    return sorted(rung for rung in rungs if 0 <= rung < value)


def neighbours(case: Case, bounds: Bounds = STATEMENT) -> list[Case]:
    """Legal, simpler cases that resemble this one, simplest first."""
    similar = map(Case._make, _related(case))
    return _keep({*map(bounds.fit, _TINY), *similar, *_floored(case, bounds)}, case, bounds)


def strangers(case: Case, bounds: Bounds = STATEMENT) -> list[Case]:
    """Legal, simpler cases from every family, to jump the gaps between scattered failures."""
    draw = Draw(case.x, bounds)
    tops = [top for top in ladder(case.x) if top > 30]
    return _keep(
        {draw_case(f, draw, top) for top in tops for f in list(FAMILIES) * 4}, case, bounds
    )


def _keep(cases: set[Case], than: Case, bounds: Bounds) -> list[Case]:
    return sorted(case for case in cases if case < than and bounds.holds(case))


def _floored(case: Case, bounds: Bounds) -> Iterator[Case]:
    """Each number on a ladder down to its lower bound."""
    for name, span in zip(Case._fields, (bounds.x, bounds.k, bounds.t), strict=True):
        rungs = ladder(getattr(case, name) - span[0]) if span[0] > 1 else []
        yield from (case._replace(**{name: span[0] + rung}) for rung in rungs)


def _related(case: Case) -> Iterator[tuple[int, int, int]]:
    x, k, t = case
    quotient, remainder = divmod(x, k)
    for new_x in ladder(x):
        drop = x - new_x
        for new_k in {k, k - drop, k * new_x // x}:
            for new_t in {t, t - drop, t * new_x // x}:
                yield new_x, new_k, new_t
        # Overflows depend on a product, so X may fall if k rises.
        yield new_x, MAX_VALUE, t or 1
        yield new_x, new_x, t
    for new_k in ladder(k)[1:]:
        yield x, new_k, t
        for new_remainder in {remainder, remainder - (k - new_k), remainder * new_k // k}:
            for new_t in {t, t - (remainder - new_remainder), t - (k - new_k)}:
                yield quotient * new_k + new_remainder, new_k, new_t
        yield _rebased(x, k, new_k), new_k, t
    for new_quotient in ladder(quotient):
        yield new_quotient * k + remainder, k, t
    for new_t in ladder(t):
        yield x, k, new_t
        yield x - (t - new_t), k, new_t
        yield x - (t - new_t) * k, k, new_t
        yield x // t * new_t + x % t, k, new_t
    for moves in ladder(x // t if t else 0):
        yield moves * t + x % t, k, t
    yield quotient, k, t
    yield x, 1, t or 1


def _rebased(x: int, base: int, new_base: int) -> int:
    """The same digits in another base, which keeps a power of k a power of k."""
    return _rebased(x // base, base, new_base) * new_base + x % base if x else 0
