"""Shrink a failing test of HDU 5945. A case is simpler if it has a smaller X, then k, then t.

Many faults show only on rare cases, such as X = k = 46341 with t = 0. Lowering one number alone
loses such a fault, so most candidates change X, k and t together and keep a relation between them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile

from reference.problem import MAX_CASES, MAX_VALUE, Case, File
from verify.engine.shrink import Shrinker
from verify.hdu5945 import batches, hacks
from verify.hdu5945.batches import CaseBatch, within
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.families import FAMILIES, Rng, draw_case, small_cases

_TINY = list(small_cases(3))
_FEWEST_STRANGERS = 300


def ladder(value: int) -> list[int]:
    """Return O(log `value`) numbers from 0 to `value` - 1, most of them near the two ends."""
    halves = [value >> shift for shift in range(1, value.bit_length())]
    rungs = {0, 1, 2, 3, *halves, *(value - half for half in halves), value - 2, value - 3}
    return sorted(rung for rung in rungs if 0 <= rung < value)


def neighbours(case: Case, bounds: Bounds = STATEMENT) -> list[Case]:
    """Return legal, simpler cases that resemble `case`, simplest first."""
    similar = map(Case._make, _related(case))
    return _simpler({*map(bounds.fit, _TINY), *similar, *_floored(case, bounds)}, case, bounds)


def strangers(case: Case, bounds: Bounds = STATEMENT) -> list[Case]:
    """Return legal, simpler random cases of every family, to reach failures far from `case`."""
    draw = Rng(case.x, bounds)
    tops = [top for top in ladder(case.x) if top > 30]
    drawn = {draw_case(family, draw, top) for top in tops for family in list(FAMILIES) * 4}
    return _simpler(drawn, case, bounds)


def _simpler(cases: set[Case], than: Case, bounds: Bounds) -> list[Case]:
    return sorted(case for case in cases if case < than and bounds.holds(case))


def _floored(case: Case, bounds: Bounds) -> Iterator[Case]:
    """Yield the case with one number lowered towards its lower bound, if that bound is over 1."""
    for name, span in zip(Case._fields, (bounds.x, bounds.k, bounds.t), strict=True):
        rungs = ladder(getattr(case, name) - span[0]) if span[0] > 1 else []
        yield from (case._replace(**{name: span[0] + rung}) for rung in rungs)


def _related(case: Case) -> Iterator[tuple[int, int, int]]:
    """Yield smaller triples that keep a difference, ratio, quotient or remainder of the case."""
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
    """Read x's digits in `base` as digits in `new_base`, so a power of k stays a power of k."""
    return _rebased(x // base, base, new_base) * new_base + x % base if x else 0


_LARGEST_CASE = Case(MAX_VALUE, MAX_VALUE, MAX_VALUE)


@dataclass(frozen=True)
class CaseShrinker:
    """The shrinking passes. Each returns a simpler test that shows the fault, or None."""

    shrinker: Shrinker[File]
    bounds: Bounds
    # This yields the legal parts of batches that fail in any way. It is None for a TLE or an MLE:
    # the costs of cases add up, so every candidate then needs a run of its own.
    failing_parts: Callable[[Sequence[CaseBatch]], Iterator[CaseBatch]] | None
    # The candidates that have passed in a test together with others.
    _passed: set[File] = field(default_factory=set, init=False)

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
        # A single small case may fail too. Try few, since leftover state can fail every batch.
        limit = _LARGEST_CASE if len(test) > bounds.cases[0] else test[0]
        small = within(batches.simpler_than(limit), bounds)
        simpler = self._singly(small, shrinker.share(1 / 80))
        return simpler or self._in_batches(small, shrinker.share(1 / 200))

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
            or similar(_alone(_thinned(strangers(case, bounds), shrinker.share(1 / 50))))
            # If the fault does not show in batches, most small cases have not been tried yet.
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

    def _singly(self, small: Sequence[CaseBatch], max_tries: int | None) -> File | None:
        return self.shrinker.attempt(islice(_single_cases(small), max_tries))

    def _combined(self, candidates: Iterable[File]) -> File | None:
        """Run many candidates in one test, and run them alone only if that test fails."""
        rest = (candidate for candidate in candidates if candidate not in self._passed)
        groups = iter(lambda: list(islice(rest, self._cases_per_test)), [])
        combined = {tuple(chain(*group)): group for group in groups}
        while suspect := self.shrinker.first_failing(combined):
            for passed in takewhile(suspect.__ne__, combined):
                self._passed.update(combined[passed])
            if simpler := self.shrinker.attempt(combined.pop(suspect)):
                return simpler
        return None

    def _in_batches(self, small: Sequence[CaseBatch], max_tries: int | None = None) -> File | None:
        tried = 0
        for suspect in self.failing_parts(small) if self.failing_parts else ():
            simpler = self.shrinker.attempt(suspect.alone())
            tried += len(suspect)
            if simpler or (max_tries is not None and tried >= max_tries):
                return simpler
        return None


def _thinned(cases: list[Case], most: int) -> list[Case]:
    return cases[:: len(cases) // max(_FEWEST_STRANGERS, most) + 1]


def _single_cases(batches: Iterable[CaseBatch]) -> Iterator[File]:
    return chain.from_iterable(batch.alone() for batch in batches)


def _alone(cases: Iterable[Case]) -> list[File]:
    return [(case,) for case in cases]


def _with_fewer_cases(test: File) -> Iterator[File]:
    yield from _alone(sorted(set(test)))
    size = len(test) // 2
    while size:
        yield from (test[:start] + test[start + size :] for start in range(0, len(test), size))
        size //= 2


def _changed_together(test: File, bounds: Bounds) -> list[File]:
    """Change a value in all cases that share it, since a stale cache needs its key to repeat."""
    candidates = {(case,) * len(test) for case in neighbours(min(test), bounds)[:MAX_CASES]}
    for column, name in enumerate(Case._fields):
        for old in {case[column] for case in test}:
            for new in ladder(old):
                change = {name: new}
                candidates.add(tuple(c._replace(**change) if c[column] == old else c for c in test))
    return sorted(candidates)


def _changed_singly(test: File, bounds: Bounds) -> Iterator[File]:
    for index, case in enumerate(test):
        before, after = test[:index], test[index + 1 :]
        yield from ((*before, new, *after) for new in neighbours(case, bounds))
