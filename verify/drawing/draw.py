"""The `draw` that a problem file gets. Whatever its tape proposes, it gives legal values."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from operator import index
from typing import TypeVar

from verify.drawing.tape import Tape

_T = TypeVar("_T")


class Draw:
    """All bounds include both ends. Vertices and permutations count from 1."""

    def __init__(self, _tape: Tape) -> None:
        self._tape = _tape

    def integer(self, low: int, high: int) -> int:
        """It shrinks towards 0."""
        if not (type(low) is type(high) is int and low <= high):
            low, high = _bounds(low, high)
        site, tape = _site(), self._tape
        return tape.note(site, tape.propose(site, low, high), low, high)

    def integers(self, count: int, low: int, high: int, *, distinct: bool = False) -> list[int]:
        return self._many(_site(), count, low, high, distinct)

    def choice(self, options: Sequence[_T]) -> _T:
        """It shrinks towards the first option."""
        if not len(options):
            raise ValueError("there is no option to choose")
        site, tape, last = _site(), self._tape, len(options) - 1
        return options[tape.note(site, tape.propose(site, 0, last), 0, last)]

    def string(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        if not isinstance(alphabet, str) or not alphabet:
            raise ValueError("the alphabet must be a string of one letter or more")
        return "".join(alphabet[i] for i in self._many(_site(), length, 0, len(alphabet) - 1))

    def permutation(self, n: int) -> list[int]:
        return self._many(_site(), n, 1, n, distinct=True)

    def tree(self, n: int) -> list[tuple[int, int]]:
        """Its n - 1 edges, in any order and direction."""
        return self._edges(_site(), n, max(0, _whole(n) - 1), True, False)

    def graph(
        self, n: int, m: int, *, connected: bool = False, directed: bool = False
    ) -> list[tuple[int, int]]:
        """Its m edges, with no loop and none twice. `connected` pays no heed to direction."""
        return self._edges(_site(), n, m, connected, directed)

    def _many(
        self, site: int, count: int, low: int, high: int, distinct: bool = False
    ) -> list[int]:
        if not (count := _count(count)):
            return []
        (low, high), tape = _bounds(low, high), self._tape
        if distinct and count > high - low + 1:
            raise ValueError(f"there are no {count} distinct integers from {low} to {high}")
        tape.require_room(count)
        values = tape.propose_many(site, count, low, high, distinct)
        values = _made_distinct(values, low, high) if distinct else values
        return [tape.note(site, value, low, high) for value in values]

    def _edges(
        self, site: int, n: int, m: int, connected: bool, directed: bool
    ) -> list[tuple[int, int]]:
        n, m, tape = _count(n), _count(m), self._tape
        least, most = max(0, n - 1) if connected else 0, n * (n - 1) // (1 if directed else 2)
        if not least <= m <= most:
            raise ValueError(f"such a graph on {n} vertices has {least} to {most} edges, not {m}")
        tape.require_room(2 * m)
        edges = _legal_graph(tape.propose_edges(site, n, m), n, m, connected, directed)
        return [(tape.note(site, u, 1, n), tape.note(site + 1, v, 1, n)) for u, v in edges]


def _site() -> int:
    """Names the call in the user's code. Its caller counts too, to see through a small wrapper."""
    frame = sys._getframe(2)
    caller = frame.f_back or frame
    return hash((frame.f_code.co_firstlineno, frame.f_lasti, caller.f_lasti)) >> 1


def _whole(value: int) -> int:
    if isinstance(value, float):
        raise TypeError(f"{value!r} is a float: write whole numbers as in 2 * 10**5")
    return index(value)


def _count(value: int) -> int:
    if (value := _whole(value)) < 0:
        raise ValueError(f"a count cannot be {value}")
    return value


def _bounds(low: int, high: int) -> tuple[int, int]:
    if _whole(low) > _whole(high):
        raise ValueError(f"there is no integer from {low} to {high}")
    return index(low), index(high)


def _made_distinct(values: Iterable[int], low: int, high: int) -> Iterator[int]:
    """
    >>> list(_made_distinct([3, 3, 1], 1, 3))
    [3, 1, 2]
    """
    taken: dict[int, int] = {}
    for wanted in values:
        value = _end(taken, wanted)
        taken[value] = value + 1 if value < high else low
        yield value


def _legal_graph(
    edges: Iterable[tuple[int, int]], n: int, m: int, connected: bool, directed: bool
) -> Iterator[tuple[int, int]]:
    """
    >>> list(_legal_graph([(1, 1), (2, 1), (3, 2)], 4, 3, connected=True, directed=False))
    [(1, 2), (2, 3), (3, 4)]
    """
    taken: dict[int, int] = {}
    joined: dict[int, int] = {}
    outside = 1
    for done, (u, v) in enumerate(edges):
        while True:
            u, v = divmod(_end(taken, (u - 1) * n + v - 1), n)
            u, v = u + 1, v + 1
            if u != v:
                break
            _take(taken, n, u, v)
        if connected:
            a, b = _end(joined, u), _end(joined, v)
            if a == b and m - done == n - 1 - len(joined):  # No edge is left to spare.
                while _end(joined, outside) == _end(joined, 1):
                    outside += 1
                v = outside if a == _end(joined, 1) else 1
                b = _end(joined, v)
            if a != b:
                joined[a] = b
        _take(taken, n, u, v)
        if not directed:
            _take(taken, n, v, u)
        yield u, v


def _take(taken: dict[int, int], n: int, u: int, v: int) -> None:
    pair = (u - 1) * n + v - 1
    taken[pair] = (pair + 1) % (n * n)


def _end(links: dict[int, int], start: int) -> int:
    """Where the links lead. It shortens them on the way, as union-find does."""
    end = start
    while end in links:
        end = links[end]
    while start != end:
        links[start], start = end, links[start]
    return end
