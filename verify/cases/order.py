"""The endless sequence of files that a stress test tries. It depends on the seed alone."""

from collections.abc import Iterator
from itertools import chain, count, cycle, islice

from reference.problem import MAX_CASES, SAMPLE, File
from verify.cases import arrangements
from verify.cases.bounds import STATEMENT, Bounds
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, sizes, small_cases

# Past these, in-order enumeration gives way to random files.
_ENUMERATED_ALONE = 12
_ENUMERATED = 48


def files(seed: int, bounds: Bounds = STATEMENT) -> Iterator[tuple[str, File]]:
    """Each file with its kind. Every round holds every kind, so all are tried early."""
    return ((kind, bounds.fitted(file)) for kind, file in _files(Draw(seed, bounds)))


def _files(draw: Draw) -> Iterator[tuple[str, File]]:
    every_size, full = sizes(draw.bounds), draw.bounds.x[-1]
    alone: Iterator[File] = ((case,) for case in small_cases(_ENUMERATED_ALONE))
    in_order = small_cases(_ENUMERATED)
    costliest = list(arrangements.costliest(draw.bounds).values())
    families = cycle(FAMILIES)
    # A file at full size costs an O(X) solution as much as a hundred small ones.
    tops = cycle(chain(every_size, every_size[:-1], every_size[1:-2]))
    yield "small, alone", next(alone)
    yield "sample", SAMPLE
    for turn in count():
        for _ in range(3):
            batch = tuple(islice(in_order, MAX_CASES))
            yield "small, in order", batch or arrangements.mixed(draw, _ENUMERATED)
        yield "small, alone", next(alone, ()) or arrangements.mixed(draw, _ENUMERATED, 1)
        family, top = next(families), next(tops)
        yield "one family", tuple(draw_case(family, draw, top) for _ in range(MAX_CASES))
        yield "related neighbours", arrangements.related(draw, next(tops))
        yield "mixed", arrangements.mixed(draw, next(tops), draw.between(2, MAX_CASES))
        yield "single case", arrangements.mixed(draw, draw.pick((*every_size, full)), 1)
        if turn < 2 * len(FAMILIES) or turn % 8 == 0:
            full_size = tuple(draw_case(name, draw, full) for name in FAMILIES)
            yield "full size", arrangements.zigzag(full_size + arrangements.mixed(draw, 40, 7))
        if turn % 2 == 0 and costliest:
            yield "costliest", costliest.pop(0)
        elif turn % 8 == 4:
            # A case that is only somewhat slow passes among others, but not twenty times over.
            yield "costliest", arrangements.mixed(draw, full, 1) * draw.bounds.cases[-1]
