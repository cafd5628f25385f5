"""Propose files simpler than a given one: fewer cases, then simpler ones from the first on."""

from collections.abc import Iterable, Iterator
from itertools import chain

from reference.problem import MAX_CASES, MAX_VALUE, Case, File, is_legal
from verify.cases import enumeration
from verify.cases.bulk import Bulk
from verify.cases.simpler_cases import ladder, neighbours, strangers
from verify.judging.problem import Packing, Pass

_LAST = Case(MAX_VALUE, MAX_VALUE, MAX_VALUE)


def passes(file: File) -> Iterator[Pass[File]]:
    """For one case: all small cases in order, then similar ones, then jumps to any smaller."""
    case = file[0]
    if len(file) > 1:
        yield Pass(_with_fewer_cases(file))
        yield Pass(_changed_together(file))
        yield Pass(_changed_singly(file))
        # One case may fail alone too. Leftover state can fail every batch, so these are long shots.
        small = enumeration.before(_LAST)
        yield Pass(_each(small), share=1 / 80)
        yield Pass((), share=1 / 200, batches=small)
        return
    company = (Case(1, 1, 1), Case(3, 2, 1), case, Case(1, 1, 1))
    packing: Packing[File] = Packing(MAX_CASES, lambda files: tuple(chain(*files)), company)
    small = enumeration.before(case)
    yield Pass((), packing, batches=small)
    yield Pass(_alone(neighbours(case)), packing)
    # A smaller case may fail only when it is alone.
    yield Pass(_each(small), share=1 / 400)
    yield Pass(_alone(strangers(case)), packing)
    # The first pass again, for a fault that hides in batches: then each case takes a run.
    yield Pass(_each(small), packing, 1 if case.x <= enumeration.MINIMAL_X else 1 / 10, small)
    beyond = enumeration.margins(case)
    yield Pass(_each(beyond), packing, 1 / 80, beyond)


def _each(batches: Iterable[Bulk]) -> Iterator[File]:
    return chain.from_iterable(batch.alone() for batch in batches)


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
