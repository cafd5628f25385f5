"""The bounds of X, k, t and T, and how to bring any case or file within them."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import cycle, islice

from reference.problem import MAX_CASES, MAX_VALUE, Case, File, is_solvable

_MAX_DIVISIONS = 60


@dataclass(frozen=True)
class Bounds:
    x: range = range(1, MAX_VALUE + 1)
    k: range = range(1, MAX_VALUE + 1)
    t: range = range(MAX_VALUE + 1)
    cases: range = range(1, MAX_CASES + 1)

    def by_name(self) -> dict[str, range]:
        return {"X": self.x, "k": self.k, "t": self.t, "T": self.cases}

    @property
    def top(self) -> int:
        """The largest value, or the statement's if that is more."""
        return max(MAX_VALUE, self.x[-1], self.k[-1], self.t[-1])

    def holds(self, case: Case) -> bool:
        x, k, t = case
        return x in self.x and k in self.k and t in self.t and is_solvable(case)

    def within(self, other: "Bounds") -> bool:
        pairs = zip(self.by_name().values(), other.by_name().values(), strict=True)
        return all(inner[0] in outer and inner[-1] in outer for inner, outer in pairs)

    def fit(self, case: Case) -> Case:
        """The case if it is legal, and otherwise a legal one that keeps the numbers that it can.

        >>> Bounds(t=range(1)).fit(Case(30, 3, 7))
        Case(x=27, k=3, t=0)
        """
        if self.holds(case):
            return case
        x, k = _folded(case.x, self.x), _folded(case.k, self.k)
        if self.t[0] == 0 and 0 in (case.t, self.t[-1]):
            powers = [k**n for n in range(_MAX_DIVISIONS) if k**n in self.x]
            if powers:
                return Case(max([powers[0], *(p for p in powers if p <= max(x, k))]), k, 0)
            if self.t[-1] == 0:
                return next(iter(self.powers()))
        return Case(x, k, _folded(case.t, self.steps))

    def sized(self, file: File) -> File:
        """With T legal: cut short, or with its cases repeated."""
        return tuple(islice(cycle(file), clamp(len(file), self.cases)))

    def fitted(self, file: File) -> File:
        return self.sized(tuple(map(self.fit, file)))

    @property
    def steps(self) -> range:
        """The values of t that allow a subtraction, if there are any."""
        return self.t[1:] or self.t if self.t[0] == 0 else self.t

    def powers(self) -> list[Case]:
        """Cases that need no subtraction: for each number of divisions, one if there is any."""
        found = []
        for n in range(_MAX_DIVISIONS):
            place = bisect_left(self.k, self.x[0], key=n.__rpow__)
            found += [Case(k**n, k, 0) for k in self.k[place : place + 1] if k**n in self.x]
        return found


STATEMENT = Bounds()


def clamp(value: int, span: range) -> int:
    return min(max(value, span[0]), span[-1])


def _folded(value: int, span: range) -> int:
    # Not clamped, or most cases would land on one value.
    return value if value in span else span[value % len(span)]
