"""Guess a problem's constraints from the properties that all its known inputs share.

Without a validator, a shrunk input must have these properties too: for example, a list stays sorted
and a graph stays connected. A variable is a token on a line such as `n m`. A column is the tokens
of one test case that have the same role, such as all edge weights. A table is the columns that
share their lines. A dimension is the items that a variable counts, such as the n vertices.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, combinations, groupby, product
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.reducing import graphs
from verify.reducing.parsed import Column, ColumnName, Dimension, Integers, Parsed

REAL = re.compile(r"-?[0-9]{1,18}\.[0-9]{1,30}")
# A variable bounds a column only if the column's maximum averages at least this fraction of it.
_LEAST_REACH = 0.3
_FEW_WORDS = 6  # The most distinct words in a column of keywords, such as `add` and `del`.
_FEW_LETTERS = 5  # With at most this many letters, learn rules such as "S occurs exactly once".
# With fewer test cases than this, a relation between two counts is taken for a coincidence.
_CASES_TO_RELATE_COUNTS = 3
DIFFER, AT_MOST, UNIQUE, CONNECTED = "differ", "at most", "unique", "connected"
ASCENDING, DESCENDING, BELOW_OWN = "ascending", "descending", "below its own index"
# The key of each property, and whether an input has that property.
_Properties = Iterator[tuple[Hashable, bool]]


@dataclass(frozen=True)
class Bound:
    """A column's values are below `base + times * variable`, as in 1..n or 0..2n-1."""

    variable: int
    times: int
    base: int
    # True if the values are known to refer to items, as edge ends do. Other bounds may be chance.
    is_index: bool = False


class BoundedColumn(NamedTuple):
    """A column with its bound. `target` is the dimension of the variable that bounds it."""

    column: Column
    bound: Bound
    target: Dimension

    def indices(self, values: Integers) -> Integers:
        """Return the column's values as indices from 0. A negative index refers to no item."""
        return values[self.column.positions] - self.bound.base

    @property
    def is_foreign(self) -> bool:
        """Tell whether one kind of item refers to another here, as edges refer to vertices."""
        return self.column.along not in (None, self.target)


class Constraints:
    def __init__(self, known: Sequence[Parsed]) -> None:
        self._seen = defaultdict[ColumnName, list[tuple[Parsed, Column]]](list)
        for parsed in known:
            for column in parsed.columns:
                self._seen[column.name].append((parsed, column))
        # `alphabets` has each text column's letters. `keywords` has its words, if they are few.
        self.alphabets: dict[ColumnName, set[str]] = {}
        self.keywords: dict[ColumnName, set[str]] = {}
        # The names of the columns that are variables and count something.
        self.counts = {n for n, seen in self._seen.items() if any(_is_count(c) for _, c in seen)}
        self._learn_texts()
        self.bounds = self._bounds()
        self.ranges = {name: self._range(name) for name in self._seen}
        self._holds: dict[Hashable, bool] = {}
        for parsed in known:
            for key, is_true in self._properties(parsed):
                self._holds[key] = self._holds.get(key, True) and is_true

    def holds(self, *key: Hashable) -> bool:
        """Tell whether every known input has a property, as in `holds(UNIQUE, column_name)`."""
        return self._holds.get(key, False)

    def allows(self, parsed: Parsed) -> bool:
        """Check an input against the constraints, except for bounds that may be coincidences."""
        for column in parsed.columns:
            if column.name not in self._seen:
                return False
            (low, high), numbers = self.ranges[column.name], self._numbers(parsed, column)
            if numbers.min() < low or numbers.max() > high:
                return False
            keywords = self.keywords.get(column.name)
            if keywords and not keywords.issuperset(parsed.words[column.positions]):
                return False
        if any(over.bound.is_index or over.column.variable for over in self.exceeded(parsed)):
            return False
        if any(dim.axes and not dim.size and dim.count is None for dim in parsed.dimensions):
            return False
        return all(is_true or not self._holds.get(key) for key, is_true in self._properties(parsed))

    def exceeded(self, parsed: Parsed) -> list[BoundedColumn]:
        return [
            bounded
            for bounded in self.bounded_columns(parsed)
            if bounded.indices(parsed.values).max() >= bounded.bound.times * bounded.target.size
        ]

    def bounded_columns(self, parsed: Parsed) -> list[BoundedColumn]:
        return [
            BoundedColumn(column, bound, column.variables[bound.variable])
            for column in parsed.columns
            if (bound := self.bounds.get(column.name))
        ]

    def pairs(self, parsed: Parsed) -> Iterator[tuple[BoundedColumn, BoundedColumn]]:
        """Yield the pairs of index columns that share their lines, such as the ends of edges."""
        indices = (bounded for bounded in self.bounded_columns(parsed) if bounded.bound.is_index)
        for _, group in groupby(indices, lambda i: (i.column.case, _table(i.column.name))):
            if len(both := list(group)) == 2:
                yield both[0], both[1]

    def order_pairs(self, parsed: Parsed, values: Integers) -> None:
        """Put the lesser index of each pair first in `values`, wherever all known inputs do so."""
        for first, second in self.pairs(parsed):
            if self.holds(AT_MOST, first.column.name, second.column.name):
                u, v = first.column.positions, second.column.positions
                values[u], values[v] = np.sort([values[u], values[v]], 0)

    def _learn_texts(self) -> None:
        for name, seen in self._seen.items():
            non_integers = (p.words[c.positions[~p.is_integer[c.positions]]] for p, c in seen)
            has_letters = seen[0][0].format.parts[name.part].letters
            if has_letters or not all(map(REAL.fullmatch, chain.from_iterable(non_integers))):
                words = Counter(word for p, c in seen for word in p.words[c.positions].tolist())
                self.alphabets[name] = set("".join(words))
                if not has_letters and len(words) <= min(_FEW_WORDS, words.total() // 3):
                    self.keywords[name] = set(words)

    def _numbers(self, parsed: Parsed, column: Column) -> NDArray[Any]:
        """Return the column's values as numbers. A string counts as its length."""
        words, is_text = parsed.words[column.positions], column.name in self.alphabets
        if not is_text and parsed.is_integer[column.positions].all():
            return parsed.values[column.positions]
        if not is_text and all(map(REAL.fullmatch, words[~parsed.is_integer[column.positions]])):
            return words.astype(float)
        return np.fromiter(map(len, words), np.int64)

    def _range(self, name: ColumnName) -> tuple[float, float]:
        """Return the column's known range. Sizes, indices and string lengths may also go lower."""
        arrays = [self._numbers(parsed, column) for parsed, column in self._seen[name]]
        low, high = min(a.min().item() for a in arrays), max(a.max().item() for a in arrays)
        parsed, column = self._seen[name][0]
        if name in self.counts or self._bounds_others(column):
            # The first size often has to be at least 2, as for a tree or a pair of points.
            sizes = [v for v in column.variables if v is not parsed.cases and v.axes]
            low = min(low, 2 if sizes[:1] == [column.variable] or not _is_count(column) else 1)
        elif name in self.alphabets or name in self.bounds:
            low = min(low, self.bounds[name].base if name in self.bounds else 1)
        return low, high

    def _bounds_others(self, column: Column) -> bool:
        return any(
            other.variables[bound.variable] is column.variable
            for name, bound in self.bounds.items()
            for _, other in self._seen[name]
        )

    def _bounds(self) -> dict[ColumnName, Bound]:
        fitting: dict[ColumnName, list[tuple[float, Bound]]] = {}
        list_bounds: set[int] = set()
        # Do lists first: a variable's bound must be a count, or a variable that bounds some list.
        for name, seen in sorted(self._seen.items(), key=lambda e: bool(e[1][0][1].variable)):
            is_integer = all(p.is_integer[c.positions].all() for p, c in seen)
            if is_integer and name not in self.counts | self.alphabets.keys():
                fitting[name] = sorted(_fitting_bounds(seen, list_bounds), key=lambda e: -e[0])
                list_bounds |= {b.variable for _, b in fitting[name][:1] if not seen[0][1].variable}
        bounds = {name: fits[0][1] for name, fits in fitting.items() if fits}
        tables = defaultdict(list)
        for name in bounds:
            if (column := self._seen[name][0][1]).along:
                tables[_table(name)].append((column, fitting[name]))
        for table in tables.values():
            bounds |= _indices(table)
        return bounds

    def _properties(self, parsed: Parsed) -> _Properties:
        numbers = {column: self._numbers(parsed, column) for column in parsed.columns}
        for column, values in numbers.items():
            if column.name in self.alphabets:
                words = parsed.words[column.positions].tolist()
                properties = self._text_properties(words, column.name)
            else:
                properties = _number_properties(values) if not column.variable else iter(())
            yield from (((kind, column.name), is_true) for kind, is_true in properties)
        for bounded in self.bounded_columns(parsed):
            for kind, is_true in _index_properties(bounded, parsed):
                yield (kind, bounded.column.name), is_true
        for first, second in self.pairs(parsed):
            u, v = first.indices(parsed.values), second.indices(parsed.values)
            names, size = (first.column.name, second.column.name), first.target.size
            yield (UNIQUE, *names), bool(graphs.is_first_copy(u, v).all())
            yield (CONNECTED, *names), graphs.parents(u, v, size) is not None
        tables = defaultdict(list)
        for column in parsed.columns:
            tables[column.case, None if column.variable else _table(column.name)].append(column)
        for (_, table), columns in tables.items():
            yield from self._relations(columns, numbers)
            if table and len(columns) > 1:
                tokens = (parsed.words[column.positions].tolist() for column in columns)
                lines = zip(*tokens, strict=True)
                yield (UNIQUE, table), len(set(lines)) == len(columns[0].positions)

    def _relations(
        self, columns: Iterable[Column], numbers: dict[Column, NDArray[Any]]
    ) -> _Properties:
        """Yield comparisons between the columns of a table, or between the variables of a case."""
        for first, second in combinations(columns, 2):
            a, b, names = numbers[first], numbers[second], (first.name, second.name)
            counts, texts = (sum(n in s for n in names) for s in (self.counts, self.alphabets))
            is_scarce = len(self._seen.get(first.name, ())) < _CASES_TO_RELATE_COUNTS
            if texts == 1 or (counts == 2 and is_scarce):
                continue
            if first.variable and is_scarce and not texts:  # One equality may be chance.
                yield from ((("less", *names), a[0] < b[0]), (("more", *names), a[0] > b[0]))
                continue
            yield (AT_MOST, *names), bool((a <= b).all())
            yield (AT_MOST, *names[::-1]), bool((a >= b).all())
            if not texts and (not counts or (a <= b).all() or (a >= b).all()):
                yield (DIFFER, *names), bool((a != b).all())

    def _text_properties(self, words: list[str], name: ColumnName) -> _Properties:
        letters, alphabet = Counter("".join(words)), self.alphabets[name]
        yield UNIQUE, len(set(words)) == len(words)
        yield "no leading zero", not any(word.startswith("0") for word in words)
        if len(alphabet) <= _FEW_LETTERS and name not in self.keywords:
            for letter in alphabet:
                yield ("has", letter), letter in letters
                yield ("one", letter), letters[letter] == 1
        if alphabet == set("()"):
            depths = [[*accumulate(1 if c == "(" else -1 for c in word)] for word in words]
            yield "balanced", all(min(depth) == depth[-1] == 0 for depth in depths)


def _is_count(column: Column) -> bool:
    return bool(column.variable and column.variable.axes)


def _table(name: ColumnName) -> tuple[int, str]:
    """Return a key that is equal for columns that share their lines."""
    return name.part, name.kind


def _fitting_bounds(
    seen: Sequence[tuple[Parsed, Column]], list_bounds: set[int]
) -> Iterator[tuple[float, Bound]]:
    """Yield each bound that the column obeys in all known inputs, with a score for its fit."""
    lows, highs = ([int(f(p.values[c.positions])) for p, c in seen] for f in (np.min, np.max))
    column = seen[0][1]
    for variable, times in product(range(len(column.variables)), (1, 2)):
        targets = [known.variables[variable] for _, known in seen]
        sizes, target = [times * dimension.size for dimension in targets], targets[0]
        is_count = any(dimension.axes for dimension in targets)
        if min(lows) < -1 or any(high > size for high, size in zip(highs, sizes, strict=True)):
            continue
        if target is column.variable or target is seen[0][0].cases or min(sizes) < 1:
            continue
        if times == 2 and is_count and not any(axis.length.times == 2 for axis in target.axes):
            continue
        weights = [log(1 + size) for size in sizes]
        fractions = [(1 + high) / (1 + size) for high, size in zip(highs, sizes, strict=True)]
        reach = np.average(fractions, weights=weights)
        has_zero = any((p.values[c.positions] == 0).any() for p, c in seen)
        reaches_size = any(high == size for high, size in zip(highs, sizes, strict=True))
        is_parent = _is_parent(column, variable)
        bounds_a_variable = is_count or variable in list_bounds
        bounds_a_list = reach >= _LEAST_REACH or is_parent
        if bounds_a_variable if column.variable else bounds_a_list:
            # If n and m are close, prefer n as the bound for the ends of the m edges.
            fit = reach * (1.5 if is_parent else 0.8 if target is column.along else 1) / times**0.1
            yield float(fit), Bound(variable, times, int(reaches_size or not has_zero))


def _indices(table: Sequence[tuple[Column, list[tuple[float, Bound]]]]) -> dict[ColumnName, Bound]:
    """Find a table's index columns, such as edge ends or tree parents, and return their bounds."""
    choices = defaultdict(list)
    for column, fitting in table:
        for fit, bound in fitting:
            choices[bound.variable, bound.times].append((fit, column.name, bound.base))
    column, options = table[0][0], list[tuple[float, dict[ColumnName, Bound]]]()
    for (variable, times), columns in choices.items():
        fits, names, bases = zip(*sorted(columns, reverse=True)[:2], strict=True)
        is_foreign_pair = column.variables[variable] is not column.along and len(names) == 2
        if _is_parent(column, variable) or is_foreign_pair:
            bound = Bound(variable, times, min(bases), is_index=True)
            options.append((sum(fits), dict.fromkeys(names, bound)))
    return max(options, key=lambda scored: scored[0])[1] if options else {}


def _is_parent(column: Column, variable: int) -> bool:
    """Tell whether the column has a value for every item but the first, as a tree's parents do."""
    is_own = column.variables[variable] is column.along
    return is_own and column.items is not None and bool(column.items[0] == 1)


def _number_properties(numbers: NDArray[Any]) -> _Properties:
    yield ASCENDING, bool((numbers[:-1] <= numbers[1:]).all())
    yield DESCENDING, bool((numbers[:-1] >= numbers[1:]).all())
    ordered = np.sort(numbers)
    yield UNIQUE, bool((ordered[:-1] != ordered[1:]).all())
    yield "no zero", bool(numbers.all())


def _index_properties(bounded: BoundedColumn, parsed: Parsed) -> _Properties:
    indices, items, size = bounded.indices(parsed.values), bounded.column.items, bounded.target.size
    if bounded.column.along is bounded.target and items is not None:
        yield "not its own index", bool((indices != items).all())
        yield BELOW_OWN, bool((indices < items).all())
        if len(items) == size - 1:
            yield CONNECTED, graphs.parents(items, indices, size) is not None
    elif bounded.is_foreign and not bounded.bound.is_index and not bounded.target.axes:
        yield "has every value", len(np.unique(indices)) == size
