"""The choice sequence, which supplies the values for one input and records them.

A draw is one integer that the user's `make_input` gets through `Draw`. A call site is a number that
identifies one call of a `Draw` method in the user's code. A replay hands each call site its own
values in order, so removing an item from one list does not shift the values of another list.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

MAX_DRAWS = 5_000_000
# Two parallel lists: the call site of each draw, and its value.
Record = tuple[Sequence[int], Sequence[int]]
Pair = tuple[int, int]


class Overrun(BaseException):
    """There were too many draws. A user's `except Exception` does not catch this."""


class Rejected(BaseException):
    """A `draw.assume` failed. A user's `except Exception` does not catch this."""


def simplest(low: int, high: int) -> int:
    """Return the value within the bounds that is closest to 0."""
    return low if low > 0 else high if high < 0 else 0


class ChoiceSequence:
    """`Draw` asks a `propose` method for values, makes them legal, and calls a `record` method."""

    def __init__(self, limit: int) -> None:
        self.limit = min(limit, MAX_DRAWS)
        self.call_sites = array("q")
        self.values: list[int] = []
        # The widest bounds that each call site has had.
        self.bounds: dict[int, Pair] = {}

    def propose(self, call_site: int, low: int, high: int) -> int:
        return simplest(low, high)

    def propose_many(
        self, call_site: int, count: int, low: int, high: int, distinct: bool
    ) -> Iterable[int]:
        return (self.propose(call_site, low, high) for _ in range(count))

    def propose_parents(self, call_site: int, n: int) -> Iterable[int]:
        return (self.propose(call_site, 1, vertex) for vertex in range(1, n))

    def propose_edges(self, call_site: int, n: int, m: int, connected: bool) -> Iterable[Pair]:
        return self._propose_pairs(call_site, m, 1, n)

    def propose_points(self, call_site: int, count: int, low: int, high: int) -> Iterable[Pair]:
        return self._propose_pairs(call_site, count, low, high)

    def propose_grid(self, call_site: int, rows: int, columns: int, last: int) -> Iterable[int]:
        return self.propose_many(call_site, rows * columns, 0, last, False)

    def _propose_pairs(self, call_site: int, count: int, low: int, high: int) -> Iterable[Pair]:
        for _ in range(count):
            yield self.propose(call_site, low, high), self.propose(call_site + 1, low, high)

    def require_room(self, count: int) -> None:
        if len(self.values) + count > self.limit:
            raise Overrun

    def record(self, call_site: int, value: int, low: int, high: int) -> int:
        if len(self.values) >= self.limit:
            raise Overrun
        self.call_sites.append(call_site)
        self.values.append(value)
        if self.bounds.get(call_site) != (low, high):
            self._widen(call_site, low, high)
        return value

    def record_many(self, call_site: int, values: Iterable[int], low: int, high: int) -> list[int]:
        self.values += (drawn := list(values))
        self.call_sites += array("q", [call_site]) * len(drawn)
        if drawn:
            self._widen(call_site, low, high)
        return drawn

    def record_pairs(
        self, call_site: int, pairs: Iterable[Pair], low: int, high: int
    ) -> list[Pair]:
        self.values += chain.from_iterable(drawn := list(pairs))
        self.call_sites += array("q", [call_site, call_site + 1]) * len(drawn)
        if drawn:
            self._widen(call_site, low, high)
            self._widen(call_site + 1, low, high)
        return drawn

    def _widen(self, call_site: int, low: int, high: int) -> None:
        least, most = self.bounds.get(call_site, (low, high))
        self.bounds[call_site] = low if low < least else least, high if high > most else most


class Replay(ChoiceSequence):
    """Proposes the values of an earlier record, each clamped to the bounds of its draw."""

    def __init__(self, record: Record, limit: int) -> None:
        super().__init__(limit)
        self._unused = defaultdict(list)
        for call_site, value in zip(*map(reversed, record), strict=True):
            self._unused[call_site].append(value)

    def propose(self, call_site: int, low: int, high: int) -> int:
        if not (unused := self._unused[call_site]):
            return self.missing(call_site, low, high)
        value: int = unused.pop()
        return low if value < low else high if value > high else value

    def missing(self, call_site: int, low: int, high: int) -> int:
        """Return the value for a call site that has used up its recorded values."""
        return simplest(low, high)
