"""Propose cases simpler than a given one. Simpler is: smaller X, then smaller k, then smaller t.

Many faults are needles, such as X = k = 46341 with t = 0. Lowering one number alone leaves the
needle, so most proposals move X, k and t together and keep some relation between them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from reference.problem import MAX_CASES, MAX_VALUE, Case, File
from verify.engine.shrink import Shrinker
from verify.hdu5945 import batches, hacks
from verify.hdu5945.batches import CaseBatch, within
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.families import FAMILIES, Rng, draw_case, small_cases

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
    draw = Rng(case.x, bounds)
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


_LAST = Case(MAX_VALUE, MAX_VALUE, MAX_VALUE)


@dataclass(frozen=True)
class CaseShrinker:
    """The shrinking passes. Each returns a simpler test that shows the fault, or None."""

    shrinker: Shrinker[File]
    bounds: Bounds
    # This yields the legal parts of batches that fail in any way. It is None for a TLE or an MLE:
    # the costs of cases add up, so every candidate then needs a run of its own.
    failing_parts: Callable[[Sequence[CaseBatch]], Iterator[CaseBatch]] | None

    def shrink(self, test: File) -> None:
        while simpler := self._several_cases(test) if len(test) > 1 else self._one_case(test[0]):
            test = simpler

    def _several_cases(self, test: File) -> File | None:
        bounds, shrinker = self.bounds, self.shrinker

        def attempt(candidates: Iterable[File]) -> File | None:
            legal = (bounds.sized(cases) for cases in candidates if all(map(bounds.holds, cases)))
            return shrinker.attempt(c for c in legal if (len(c), c) < (len(test), test))

        if simpler := (
            attempt(_with_fewer_cases(test))
            or attempt(_alone(hacks.alone()))
            or attempt(_changed_together(test, bounds))
            or attempt(_changed_singly(test, bounds))
        ):
            return simpler
        # One case may fail alone too. Leftover state can fail every batch, so this gets few runs.
        limit = _LAST if len(test) > bounds.cases[0] else test[0]
        small = within(batches.simpler_than(limit), bounds)
        return self._singly(small, shrinker.share(1 / 80)) or self._in_batches(
            small, shrinker.share(1 / 200)
        )

    def _one_case(self, case: Case) -> File | None:
        """Try all small cases in order, then similar cases, then any smaller ones."""
        bounds, shrinker = self.bounds, self.shrinker
        combines = self._fails_among_others(case)
        similar = self._combined if combines else shrinker.attempt
        thorough = self._in_batches if combines else self._singly
        small = within(batches.simpler_than(case), bounds)
        is_small = case.x <= batches.MINIMAL_X
        return (
            (combines and self._in_batches(within(batches.likeliest(case), bounds)))
            or (combines and self._in_batches(small))
            or similar(_alone(neighbours(case, bounds)))
            # A smaller case may fail only when it is alone.
            or self._singly(small, shrinker.share(1 / 400))
            or similar(_alone(strangers(case, bounds)))
            # If the fault hides in batches, this is the first full try of the small cases.
            or thorough(small, None if is_small else shrinker.share(1 / 10))
            or thorough(within(batches.past_the_box(case), bounds), shrinker.share(1 / 80))
        )

    @property
    def _cases_per_test(self) -> int:
        return min(MAX_CASES, self.bounds.cases[-1])

    def _fails_among_others(self, case: Case) -> bool:
        """Tell whether the case still fails among harmless ones, so candidates can share a run."""
        one, other = self.bounds.fit(Case(1, 1, 1)), self.bounds.fit(Case(3, 2, 1))
        size = self._cases_per_test
        control = (one, other, case, one) if size > 3 else (other, case)[-size:]
        return bool(self.failing_parts and self.shrinker.first_failing([control]))

    def _singly(self, small: Sequence[CaseBatch], most: int | None) -> File | None:
        return self.shrinker.attempt(islice(_each(small), most))

    def _combined(self, candidates: Iterable[File]) -> File | None:
        """Run many candidates in one test, and run them alone only if that test fails."""
        rest = iter(candidates)
        groups = iter(lambda: list(islice(rest, self._cases_per_test)), [])
        combined = {tuple(chain(*group)): group for group in groups}
        while suspect := self.shrinker.first_failing(combined):
            if simpler := self.shrinker.attempt(combined.pop(suspect)):
                return simpler
        return None

    def _in_batches(self, small: Sequence[CaseBatch], most: int | None = None) -> File | None:
        tried = 0
        for suspect in self.failing_parts(small) if self.failing_parts else ():
            simpler = self.shrinker.attempt(suspect.alone())
            tried += len(suspect)
            if simpler or (most is not None and tried >= most):
                return simpler
        return None


def _each(batches: Iterable[CaseBatch]) -> Iterator[File]:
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
