"""Propose files simpler than a given one: fewer cases, then simpler ones from the first on."""

from collections.abc import Iterable, Iterator
from itertools import chain

from reference.problem import MAX_CASES, Case, File, is_legal
from verify.cases.simpler_cases import box, ladder, neighbours, strangers
from verify.judging.problem import Packing, Pass

ENUMERATED_X = 30


def passes(file: File) -> Iterator[Pass[File]]:
    """First steps to similar files, then jumps to files that may be nothing like this one."""
    case = file[0]
    if len(file) > 1:
        yield Pass(_with_fewer_cases(file))
        yield Pass(_changed_together(file))
        yield Pass(_changed_singly(file))
        # Packs tell nothing about a fault that needs several cases.
        yield Pass(_alone(box(ENUMERATED_X, case)), share=1 / 2)
        return
    company = (Case(1, 1, 1), Case(3, 2, 1), case, Case(1, 1, 1))
    packing: Packing[File] = Packing(MAX_CASES, lambda files: tuple(chain(*files)), company)
    yield Pass(_alone(neighbours(case)), packing)
    small = _alone(other for other in box(min(case.x, ENUMERATED_X), case) if other < case)
    yield Pass(small, packing)
    # A smaller case may fail only when it is alone.
    yield Pass(small, share=1 / 20)
    yield Pass(_alone(strangers(case)), packing)


def _alone(cases: Iterable[Case]) -> list[File]:
    return [(case,) for case in cases]


def _with_fewer_cases(file: File) -> Iterator[File]:
    yield from _alone(sorted(set(file)))
    size = len(file) // 2
    while size:
        yield from (file[:start] + file[start + size :] for start in range(0, len(file), size))
        size //= 2


def _changed_together(file: File) -> Iterator[File]:
    """Keep what the cases share, since a stale cache shows only while its key repeats."""
    candidates = {(case,) * len(file) for case in neighbours(min(file))[:MAX_CASES]}
    for column, name in enumerate(Case._fields):
        for old in {case[column] for case in file}:
            for new in ladder(old):
                change = {name: new}
                candidates.add(tuple(c._replace(**change) if c[column] == old else c for c in file))
    return (other for other in sorted(candidates) if other < file and all(map(is_legal, other)))


def _changed_singly(file: File) -> Iterator[File]:
    for index, case in enumerate(file):
        yield from ((*file[:index], new, *file[index + 1 :]) for new in neighbours(case))
