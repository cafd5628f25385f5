"""Propose files simpler than a given one: fewer cases, then simpler ones from the first on."""

from collections.abc import Iterable, Iterator
from itertools import chain

from reference.problem import MAX_CASES, MAX_VALUE, Case, File
from verify.cases import enumeration
from verify.cases.bounds import STATEMENT, Bounds
from verify.cases.bulk import Bulk, within
from verify.cases.simpler_cases import ladder, neighbours, strangers
from verify.judging.problem import Packing, Pass

_LAST = Case(MAX_VALUE, MAX_VALUE, MAX_VALUE)


def passes(file: File, bounds: Bounds = STATEMENT) -> Iterator[Pass[File]]:
    """For one case: all small cases in order, then similar ones, then jumps to any smaller."""
    case = file[0]

    def simpler(files: Iterable[File]) -> Iterator[File]:
        legal = (bounds.sized(each) for each in files if all(map(bounds.holds, each)))
        return (each for each in legal if (len(each), each) < (len(file), file))

    if len(file) > 1:
        yield Pass(simpler(_with_fewer_cases(file)))
        yield Pass(simpler(_changed_together(file, bounds)))
        yield Pass(simpler(_changed_singly(file, bounds)))
        # One case may fail alone too. Leftover state can fail every batch, so these are long shots.
        small = within(enumeration.before(_LAST if len(file) > bounds.cases[0] else case), bounds)
        yield Pass(_each(small), share=1 / 80)
        yield Pass((), share=1 / 200, batches=small)
        return
    others = [bounds.fit(each) for each in (Case(1, 1, 1), Case(3, 2, 1))]
    size = min(MAX_CASES, bounds.cases[-1])
    company = (*others, case, others[0]) if size > 3 else (others[1], case)[-size:]
    packing: Packing[File] = Packing(size, lambda files: tuple(chain(*files)), company)
    small = within(enumeration.before(case), bounds)
    yield Pass((), packing, batches=small)
    yield Pass(_alone(neighbours(case, bounds)), packing)
    # A smaller case may fail only when it is alone.
    yield Pass(_each(small), share=1 / 400)
    yield Pass(_alone(strangers(case, bounds)), packing)
    # The first pass again, for a fault that hides in batches: then each case takes a run.
    yield Pass(_each(small), packing, 1 if case.x <= enumeration.MINIMAL_X else 1 / 10, small)
    beyond = within(enumeration.margins(case), bounds)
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


def _changed_together(file: File, bounds: Bounds) -> list[File]:
    """Keep what the cases share, since a stale cache shows only while its key repeats."""
    candidates = {(case,) * len(file) for case in neighbours(min(file), bounds)[:MAX_CASES]}
    for column, name in enumerate(Case._fields):
        for old in {case[column] for case in file}:
            for new in ladder(old):
                change = {name: new}
                candidates.add(tuple(c._replace(**change) if c[column] == old else c for c in file))
    return sorted(candidates)


def _changed_singly(file: File, bounds: Bounds) -> Iterator[File]:
    for index, case in enumerate(file):
        before, after = file[:index], file[index + 1 :]
        yield from ((*before, new, *after) for new in neighbours(case, bounds))
