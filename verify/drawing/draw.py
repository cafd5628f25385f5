"""`Draw`, from which the user's `make_input` gets random numbers, strings, trees and graphs.

A choice sequence proposes the values, and `Draw` repairs them where needed, for example by
replacing a repeated edge. It then records the values under their call site, which is a number that
identifies the call in the user's code. A method that draws pairs also uses `call_site + 1`.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from operator import index
from typing import TypeVar

from verify.drawing.choices import ChoiceSequence, Rejected

_T = TypeVar("_T")


class Draw:
    """Makes random values. Bounds are inclusive. Vertices and permutations count from `first`."""

    def __init__(self, _choices: ChoiceSequence) -> None:
        self._choices = _choices

    def integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`. Shrinking moves it towards 0."""
        if not (type(low) is type(high) is int and low <= high):
            low, high = _bounds(low, high)
        call_site, choices = _call_site(), self._choices
        return choices.record(call_site, choices.propose(call_site, low, high), low, high)

    def integers(self, count: int, low: int, high: int, *, distinct: bool = False) -> list[int]:
        return self._draw_list(_call_site(), count, low, high, distinct)

    def interval(self, low: int, high: int) -> tuple[int, int]:
        """Return a pair with low <= left <= right <= high."""
        (low, high), call_site, choices = _bounds(low, high), _call_site(), self._choices
        left = choices.record(call_site, choices.propose(call_site, low, high), low, high)
        length = choices.propose(call_site + 1, 0, high - left)
        return left, left + choices.record(call_site + 1, length, 0, high - low)

    def real(self, low: float, high: float, *, digits: int = 6) -> float:
        """Return a number with at most `digits` decimals. It prints without an exponent."""
        call_site, choices = _call_site(), self._choices
        start, end = Fraction(str(low)), Fraction(str(high))
        # units[d] holds the legal values in units of 10**-d. Shrinking prefers a small d.
        units = [range(ceil(start * 10**d), floor(end * 10**d) + 1) for d in range(digits + 1)]
        if not any(units):
            raise ValueError(f"there is no number of {digits} decimals from {low} to {high}")
        fewest = next(d for d, legal in enumerate(units) if legal)
        decimals = choices.propose(call_site, fewest, digits)
        choices.record(call_site, decimals, fewest, digits)
        value = choices.propose(call_site + 1, units[decimals][0], units[decimals][-1])
        choices.record(call_site + 1, value, units[-1][0], units[-1][-1])
        return _Real(value / 10**decimals)

    def split(self, total: int, parts: int, *, least: int = 1) -> list[int]:
        """Return `parts` numbers that add up to `total`, such as the sizes of test cases."""
        if _count(parts) < 1 or (spare := _as_integer(total) - parts * _as_integer(least)) < 0:
            raise ValueError(f"{total} cannot be split into {parts} parts of at least {least}")
        cuts = sorted(self._draw_list(_call_site(), parts - 1, 0, spare))
        return [least + end - start for start, end in pairwise([0, *cuts, spare])]

    def choice(self, options: Sequence[_T]) -> _T:
        """Return one of the options. Shrinking moves it towards the first option."""
        if not len(options):
            raise ValueError("there is no option to choose")
        call_site, choices, last = _call_site(), self._choices, len(options) - 1
        return options[choices.record(call_site, choices.propose(call_site, 0, last), 0, last)]

    def string(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        letters = self._draw_list(_call_site(), length, 0, _last_index(alphabet))
        return "".join([alphabet[i] for i in letters])

    def grid(self, rows: int, columns: int, alphabet: str = ".#") -> list[str]:
        """Return the rows of a grid. Mazes use the first letter as floor and the second as wall."""
        rows, columns, last = _count(rows), _count(columns), _last_index(alphabet)
        call_site, choices = _call_site(), self._choices
        choices.require_room(rows * columns)
        cells = choices.propose_grid(call_site, rows, columns, last) if rows * columns else ()
        text = "".join([alphabet[i] for i in choices.record_many(call_site, cells, 0, last)])
        return [text[row * columns : (row + 1) * columns] for row in range(rows)]

    def points(
        self, count: int, low: int, high: int, *, distinct: bool = False
    ) -> list[tuple[int, int]]:
        """Return `count` points with both coordinates from `low` to `high`."""
        count, (low, high) = _count(count), _bounds(low, high)
        call_site, choices, side = _call_site(), self._choices, high - low + 1
        if distinct and count > side**2:
            raise ValueError(f"there are no {count} distinct points from {low} to {high}")
        choices.require_room(2 * count)
        points = choices.propose_points(call_site, count, low, high) if count else ()
        if distinct:
            cells = _made_distinct(((x - low) * side + y - low for x, y in points), 0, side**2 - 1)
            points = ((low + cell // side, low + cell % side) for cell in cells)
        return choices.record_pairs(call_site, points, low, high)

    def permutation(self, n: int, *, first: int = 1) -> list[int]:
        shift = _as_integer(first) - 1
        return [value + shift for value in self._draw_list(_call_site(), n, 1, n, distinct=True)]

    def parents(self, n: int, *, first: int = 1) -> list[int]:
        """Return the parent of each vertex of a tree but the root. A parent precedes its child."""
        n, shift, call_site = _count(n), _as_integer(first) - 1, _call_site()
        self._choices.require_room(n)
        proposed = self._choices.propose_parents(call_site, n)
        return [parent + shift for parent in self._choices.record_many(call_site, proposed, 1, n)]

    def tree(self, n: int, *, first: int = 1) -> list[tuple[int, int]]:
        """Return the n - 1 edges of a tree, in any order and direction."""
        return self._draw_edges(_call_site(), n, max(0, _as_integer(n) - 1), True, False, first)

    def graph(
        self, n: int, m: int, *, connected: bool = False, directed: bool = False, first: int = 1
    ) -> list[tuple[int, int]]:
        """Return m edges, without self-loops or duplicates. `connected` ignores their direction."""
        return self._draw_edges(_call_site(), n, m, connected, directed, first)

    def weighted(
        self, edges: Sequence[tuple[int, int]], low: int, high: int
    ) -> list[tuple[int, int, int]]:
        """Add a weight to each edge (u, v) of `tree` or `graph`, giving (u, v, weight)."""
        weights = self._draw_list(_call_site(), len(edges), low, high)
        return [(u, v, weight) for (u, v), weight in zip(edges, weights, strict=True)]

    def assume(self, condition: object) -> None:
        """Discard this input and make another, unless `condition` is true."""
        if not condition:
            raise Rejected

    def _draw_list(
        self, call_site: int, count: int, low: int, high: int, distinct: bool = False
    ) -> list[int]:
        if not (count := _count(count)):
            return []
        (low, high), choices = _bounds(low, high), self._choices
        if distinct and count > high - low + 1:
            raise ValueError(f"there are no {count} distinct integers from {low} to {high}")
        choices.require_room(count)
        values = choices.propose_many(call_site, count, low, high, distinct)
        values = _made_distinct(values, low, high) if distinct else values
        return choices.record_many(call_site, values, low, high)

    def _draw_edges(
        self, call_site: int, n: int, m: int, connected: bool, directed: bool, first: int
    ) -> list[tuple[int, int]]:
        n, m, choices = _count(n), _count(m), self._choices
        least, most = max(0, n - 1) if connected else 0, n * (n - 1) // (1 if directed else 2)
        if not least <= m <= most:
            raise ValueError(f"such a graph on {n} vertices has {least} to {most} edges, not {m}")
        choices.require_room(2 * m)
        proposed = choices.propose_edges(call_site, n, m, connected) if m else ()
        legal = _legal_graph(proposed, n, m, connected, directed)
        edges, shift = choices.record_pairs(call_site, legal, 1, n), _as_integer(first) - 1
        return [(u + shift, v + shift) for u, v in edges] if shift else edges


class _Real(float):
    def __repr__(self) -> str:
        """Write 0.000001 instead of 1e-06, because contest inputs have no exponents."""
        return f"{Decimal(super().__repr__()):f}"


def _call_site() -> int:
    """Identify the user's call of `draw`. Include its caller, in case the call is in a wrapper."""
    frame = sys._getframe(2)
    caller = frame.f_back or frame
    return hash((frame.f_code.co_firstlineno, frame.f_lasti, caller.f_lasti)) >> 1


def _as_integer(value: int) -> int:
    if isinstance(value, float):
        raise TypeError(f"{value!r} is a float: write whole numbers as in 2 * 10**5")
    return index(value)


def _count(value: int) -> int:
    if (value := _as_integer(value)) < 0:
        raise ValueError(f"a count cannot be {value}")
    return value


def _last_index(alphabet: str) -> int:
    if not isinstance(alphabet, str) or not alphabet:
        raise ValueError("the alphabet must be a string of one letter or more")
    return len(alphabet) - 1


def _bounds(low: int, high: int) -> tuple[int, int]:
    if _as_integer(low) > _as_integer(high):
        raise ValueError(f"there is no integer from {low} to {high}")
    return index(low), index(high)


def _made_distinct(values: Iterable[int], low: int, high: int) -> Iterator[int]:
    """Replace each repeated value by the next unused value, wrapping from `high` to `low`.

    >>> list(_made_distinct([3, 3, 1], 1, 3))
    [3, 1, 2]
    """
    taken: dict[int, int] = {}
    for wanted in values:
        value = _follow(taken, wanted) if wanted in taken else wanted
        taken[value] = value + 1 if value < high else low
        yield value


def _legal_graph(
    edges: Iterable[tuple[int, int]], n: int, m: int, connected: bool, directed: bool
) -> Iterator[tuple[int, int]]:
    """Replace self-loops and duplicates by unused edges, and connect the graph if `connected`.

    >>> list(_legal_graph([(1, 1), (2, 1), (3, 2)], 4, 3, connected=True, directed=False))
    [(1, 2), (2, 3), (3, 4)]
    """
    taken: dict[int, int] = {}
    # A union-find of the components. `outside` searches for a vertex not yet joined to vertex 1.
    joined: dict[int, int] = {}
    outside = 1
    for done, (u, v) in enumerate(edges):
        while u == v or (u - 1) * n + v - 1 in taken:
            if u == v:
                _mark_used(taken, n, u, v)
            u, v = divmod(_follow(taken, (u - 1) * n + v - 1), n)
            u, v = u + 1, v + 1
        if connected:
            a, b = _follow(joined, u), _follow(joined, v)
            if a == b and m - done == n - 1 - len(joined):  # No edge can be spared for a cycle.
                while _follow(joined, outside) == _follow(joined, 1):
                    outside += 1
                v = outside if a == _follow(joined, 1) else 1
                b = _follow(joined, v)
            if a != b:
                joined[a] = b
        _mark_used(taken, n, u, v)
        if not directed:
            _mark_used(taken, n, v, u)
        yield u, v


def _mark_used(taken: dict[int, int], n: int, u: int, v: int) -> None:
    """Mark the edge (u, v) as used, by linking its number to the number of the next edge."""
    pair = (u - 1) * n + v - 1
    taken[pair] = (pair + 1) % (n * n)


def _follow(links: dict[int, int], start: int) -> int:
    """Follow the links from `start` and return their end. Compress the path, as union-find does."""
    end = start
    while end in links:
        end = links[end]
    while start != end:
        links[start], start = end, links[start]
    return end
