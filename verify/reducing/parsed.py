"""Parse a text by its format, to find the role of each token and the items that can be removed.

A format is a sequence of parts, which are blocks of similar lines. Take the line `n m` followed by
m lines `u v`. Its variables are n and m. Each variable is a dimension: a set of items, such as the
m edges. The tokens u and v lie on an axis of that dimension, so removing an edge removes them. All
the u form one column, and all the v another. A position is the index of a token in the text.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.reducing.format import Count, Format, Lines, Part, Placed, Varying, as_count

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

# An integer that fits in 64 bits, with no plus sign or leading zero.
_INTEGER = re.compile(r"0|-?(?:[1-9][0-9]{0,17}|[1-8][0-9]{18})")
_DETAILED_CASES = 50  # Later test cases can only be removed whole.
_DETAILED_LINES = 100  # In a longer part, lines of varying width can only be removed whole.
# Lines of equal width are queries if there are 30 or more, with 2 to 5 distinct first tokens.
_FEW_KINDS, _MANY_QUERIES = 5, 30


class Axis(NamedTuple):
    """Tokens that belong to the items of a dimension, or strings with a letter for each item."""

    positions: Integers
    # The index of each token along the axis, such as its row. It is None for strings.
    places: Integers | None
    length: Count = Count(0)
    # Whether the tokens form one line, which remains as a blank line if all are removed.
    is_list: bool = False

    def items(self, places: Integers) -> Integers:
        """Map places to items. A list of n - 1 values starts at item 1, and one of n + 1 at -1."""
        return (places - self.length.plus) // self.length.times


@dataclass(eq=False)
class Dimension:
    """A set of items that can be removed, such as the n vertices wherever they appear."""

    # Identifies the dimension, also after items have been removed from the text.
    name: tuple[object, ...]
    size: int
    # The position of the token that counts the items.
    count: int | None = None
    axes: list[Axis] = field(default_factory=list)


class ColumnName(NamedTuple):
    part: int
    place: int = 0
    # For the columns of a query, the query's first token.
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Column:
    """The tokens of one test case that have the same role, such as the weights of all edges."""

    name: ColumnName
    case: int
    positions: Integers
    # The variables that come before this column in the text, or on the same line.
    variables: tuple[Dimension, ...]
    # If the column is a single variable, such as n, that variable.
    variable: Dimension | None = None
    # The dimension whose items the tokens belong to, and the item of each token.
    along: Dimension | None = None
    items: Integers | None = None


class Parsed:
    def __init__(self, format: Format, lines: Lines, kinds: frozenset[int]) -> None:
        """Parse a text that fits `format`. `kinds` is the result of `query_parts`."""
        self.format, self._lines, self._kinds = format, lines, kinds
        self.words = np.array(lines.words, object)
        self.is_integer = np.fromiter(map(bool, map(_INTEGER.fullmatch, lines.words)), bool)
        self.values = np.zeros(len(self.words), np.int64)
        self.values[self.is_integer] = self.words[self.is_integer].astype(np.int64)
        self._starts = np.array(lines.starts)
        self._line_of = np.repeat(np.arange(len(lines)), lines.widths)
        self.columns: list[Column] = []
        self.dimensions: list[Dimension] = []
        self.cases: Dimension | None = None
        self._read()

    def text(
        self,
        values: Integers | None = None,
        words: Mapping[int, str] = {},
        gone: Flags | None = None,
    ) -> str:
        """Return the text with new `values` and `words`, and without the tokens in `gone`."""
        kept = np.arange(len(self.words)) if gone is None else np.flatnonzero(~gone)
        pieces = np.full(2 * len(kept), " ", object)
        pieces[::2] = self.words[kept]
        if values is not None:
            changed = np.flatnonzero(values[kept] != self.values[kept])
            pieces[2 * changed] = [*map(str, values[kept[changed]].tolist())]
        for position, word in words.items():
            if gone is None or not gone[position]:
                pieces[2 * kept.searchsorted(position)] = word
        lines = self._line_of[kept]
        last = np.flatnonzero(np.diff(lines, append=-1))
        pieces[2 * last + 1] = np.array("\n", object) * self._lines.breaks[lines[last]]
        return "".join(pieces.tolist())

    def items_along(self, axis: Axis) -> Iterator[tuple[int, list[str], str]]:
        """For each sequence on the axis, yield its last position, items and separator."""
        if axis.places is None:
            yield from ((at, [*self.words[at]], "") for at in axis.positions.tolist())
            return
        # In a grid, the places start again on each row.
        rows = np.split(axis.positions, np.flatnonzero(np.diff(axis.places) < 0) + 1)
        if axis.is_list or len(rows) > 1:
            yield from ((int(row[-1]), self.words[row].tolist(), " ") for row in rows)
            return
        items = np.split(axis.positions, np.flatnonzero(np.diff(axis.places)) + 1)
        texts = (self.text(gone=~np.isin(np.arange(len(self.words)), item)) for item in items)
        yield int(axis.positions[-1]), [text.removesuffix("\n") for text in texts], "\n"

    def _read(self) -> None:
        format, case_starts = self.format, list[int]()
        shared: list[Dimension] = []
        variables = shared
        for placed in filter(None, format.places(self._lines)):
            if placed.case > len(case_starts):
                case_starts.append(self._lines.starts[placed.start])
                variables = list(shared)
            if placed.case <= _DETAILED_CASES and placed.start < placed.end:
                self._add(format.parts[placed.number], placed, variables)
        if case_starts:
            end = self._lines.starts[len(self._lines) - format.has_last_line]
            positions = np.arange(case_starts[0], end)
            self.cases = Dimension(("cases",), len(case_starts))
            if format.cases:
                self.cases = shared[format.cases.variable]
            places = np.searchsorted(case_starts, positions, "right") - 1
            self.cases.axes.append(Axis(positions, places))
        # Shared variables must stay unchanged if some cases were not parsed in detail.
        fixed = [self.cases, *(shared if len(case_starts) > _DETAILED_CASES else [])]
        self.dimensions = [dimension for dimension in self.dimensions if dimension not in fixed]

    def _add(self, part: Part, placed: Placed, variables: list[Dimension]) -> None:
        case, number, start, end = placed
        positions = np.arange(self._starts[start], self._starts[end])
        rows = self._line_of[positions] - start
        places = positions - self._starts[start + rows]
        if part.is_fixed:
            new = [self._dimension(as_count(self.words[at]), placed, at) for at in positions]
            variables += new
            for place, variable in enumerate(new):
                name, token = ColumnName(number, place), positions[place : place + 1]
                self.columns.append(Column(name, case, token, tuple(variables), variable))
            return
        along, items = None, rows
        if isinstance(part.rows, Count):
            along, items = self._axis(variables, Axis(positions, rows, part.rows))
        elif part.rows is Varying.FREE:
            along = self._dimension(end - start, placed)
            along.axes.append(Axis(positions, rows))
        if isinstance(part.width, Count) and part.letters:
            variables[part.width.variable].axes.append(Axis(positions, None, part.width))
        elif isinstance(part.width, Count):
            across = self._axis(variables, Axis(positions, places, part.width, part.rows == 1))
            along, items = across if part.rows == 1 else (None, items)
        elif part.width in (Varying.COUNTED, Varying.FREE) and end - start <= _DETAILED_LINES:
            self._add_lines(placed, part.width is Varying.COUNTED)
        for name, chosen in self._columns(part, placed, rows, places):
            column = positions[chosen], tuple(variables), None, along, items[chosen]
            self.columns.append(Column(name, case, *column))

    def _columns(
        self, part: Part, placed: Placed, rows: Integers, places: Integers
    ) -> Iterator[tuple[ColumnName, Flags]]:
        """Yield the name of each column of a part, and a mask that selects its tokens."""
        number = placed.number
        if number in self._kinds:
            kinds = np.array(self._lines.firsts(placed.start, placed.end))
            yield ColumnName(number), places == 0
            for kind in np.unique(kinds).tolist():
                is_of_kind = (kinds == kind)[rows]
                for place in range(1, places[is_of_kind].max() + 1):
                    yield ColumnName(number, place, kind), is_of_kind & (places == place)
        elif isinstance(part.width, int):
            yield from ((ColumnName(number, p), places == p) for p in range(part.width))
        elif (listed := places >= (part.width is Varying.COUNTED)).any():
            yield ColumnName(number), listed

    def _add_lines(self, placed: Placed, are_counted: bool) -> None:
        """Give each line a dimension of its own, so that its tokens can be removed one by one."""
        for line in range(placed.start, placed.end):
            first = self._lines.starts[line]
            size = self._lines.widths[line] - are_counted
            dimension = self._dimension(size, placed, first if are_counted else None)
            dimension.axes.append(Axis(np.arange(size) + first + are_counted, np.arange(size)))

    def _dimension(self, size: int, placed: Placed, count: int | None = None) -> Dimension:
        self.dimensions.append(Dimension((placed.case, len(self.dimensions)), size, count))
        return self.dimensions[-1]

    @staticmethod
    def _axis(variables: list[Dimension], axis: Axis) -> tuple[Dimension, Integers]:
        """Add the axis to its variable. Return that variable and the item of each token."""
        assert axis.places is not None
        variables[axis.length.variable].axes.append(axis)
        return variables[axis.length.variable], axis.items(axis.places)


def query_parts(format: Format, lines: Lines) -> frozenset[int]:
    """Return the parts whose lines start with a kind of query, such as `1 l r` and `2 i x`."""
    numbers = {n for n, part in enumerate(format.parts) if part.width is Varying.BY_KIND}
    for _, number, start, end in filter(None, format.places(lines)):
        rows, width, _ = format.parts[number]
        if end - start >= _MANY_QUERIES and isinstance(width, int) and width > 1:
            is_plain = isinstance(rows, Count) and not rows.plus  # n - 1 lines are likely a tree.
            if is_plain and 1 < len(set(lines.firsts(start, end))) <= _FEW_KINDS:
                numbers.add(number)
    return frozenset(numbers)
