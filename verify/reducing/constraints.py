"""What all the known inputs have in common. Without a validator, a smaller one must have it too."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, groupby, product
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.reducing import graphs
from verify.reducing.parsed import Column, ColumnName, Dimension, Integers, Parsed

REAL = re.compile(r"-?[0-9]{1,18}\.[0-9]{1,30}")
# On average, a column that a variable bounds reaches this share of it.
_LEAST_REACH = 0.3
_FEW_WORDS, _FEW_LETTERS = 6, 5
# With fewer cases, a relation between two counts is taken for an accident.
_CASES_TO_RELATE_COUNTS = 3
DIFFER, AT_MOST, UNIQUE, CONNECTED = "differ", "at most", "unique", "connected"
ASCENDING, DESCENDING, BELOW_OWN = "ascending", "descending", "below its own index"


@dataclass(frozen=True)
class Bound:
    """A column's values are among the first `times` * n from `base`, or just below it."""

    variable: int
    times: int
    base: int
    # Whether they surely name items, as the ends of edges do. Others may be bounded by accident.
    is_index: bool = False


class BoundedColumn(NamedTuple):
    """A bounded column of one case."""

    column: Column
    bound: Bound
    target: Dimension

    def indices(self, values: Integers) -> Integers:
        """From 0. A negative one stands for no item."""
        return values[self.column.positions] - self.bound.base

    @property
    def is_foreign(self) -> bool:
        """Whether it runs along another dimension than the one that bounds it."""
        return self.column.along not in (None, self.target)


class Constraints:
    def __init__(self, known: Sequence[Parsed]) -> None:
        self._seen = defaultdict[ColumnName, list[tuple[Parsed, Column]]](list)
        for parsed in known:
            for column in parsed.columns:
                self._seen[column.name].append((parsed, column))
        # For each column of text, its letters. For one of a few keywords, those too.
        self.alphabets: dict[ColumnName, set[str]] = {}
        self.keywords: dict[ColumnName, set[str]] = {}
        # The columns of a variable that counts something.
        self.counts = {n for n, seen in self._seen.items() if any(_is_count(c) for _, c in seen)}
        self._learn_texts()
        self.bounds = self._bounds()
        self.ranges = {name: self._range(name) for name in self._seen}
        self._holds: dict[Hashable, bool] = {}
        for parsed in known:
            for key, is_so in self._properties(parsed):
                self._holds[key] = self._holds.get(key, True) and is_so

    def holds(self, *key: Hashable) -> bool:
        """Whether a property, followed by its columns' names, is true of every known input."""
        return self._holds.get(key, False)

    def allow(self, parsed: Parsed) -> bool:
        """All but the bounds that may be accidents, which `exceeded` tells."""
        for column in parsed.columns:
            if column.name not in self._seen:
                return False
            (low, high), numbers = self.ranges[column.name], self._numbers(parsed, column)
            if numbers.min() < low or numbers.max() > high:
                return False
            if column.name in self.keywords and not self.keywords[column.name].issuperset(
                parsed.words[column.positions]
            ):
                return False
        if any(each.bound.is_index or each.column.variable for each in self.exceeded(parsed)):
            return False
        if any(each.axes and not each.size and each.count is None for each in parsed.dimensions):
            return False
        return all(is_so or not self._holds.get(key) for key, is_so in self._properties(parsed))

    def exceeded(self, parsed: Parsed) -> list[BoundedColumn]:
        return [
            each
            for each in self.references(parsed)
            if each.indices(parsed.values).max() >= each.bound.times * each.target.size
        ]

    def references(self, parsed: Parsed) -> list[BoundedColumn]:
        return [
            BoundedColumn(column, bound, column.variables[bound.variable])
            for column in parsed.columns
            if (bound := self.bounds.get(column.name))
        ]

    def pairs(self, parsed: Parsed) -> Iterator[tuple[BoundedColumn, BoundedColumn]]:
        """Two indices on each line, such as the ends of edges or of ranges."""
        indices = (each for each in self.references(parsed) if each.bound.is_index)
        for _, group in groupby(indices, lambda each: (each.column.case, _table(each.column.name))):
            if len(both := list(group)) == 2:
                yield both[0], both[1]

    def order_pairs(self, parsed: Parsed, values: Integers) -> None:
        """Put the lesser index first, in place, wherever the known inputs do."""
        for first, second in self.pairs(parsed):
            if self.holds(AT_MOST, first.column.name, second.column.name):
                u, v = first.column.positions, second.column.positions
                values[u], values[v] = np.sort([values[u], values[v]], 0)

    def _learn_texts(self) -> None:
        for name, seen in self._seen.items():
            others = (p.words[c.positions[~p.is_integer[c.positions]]] for p, c in seen)
            has_letters = seen[0][0].format.parts[name.part].letters
            if has_letters or not all(REAL.fullmatch(word) for each in others for word in each):
                words = Counter(word for p, c in seen for word in p.words[c.positions].tolist())
                self.alphabets[name] = set("".join(words))
                if not has_letters and len(words) <= min(_FEW_WORDS, words.total() // 3):
                    self.keywords[name] = set(words)

    def _numbers(self, parsed: Parsed, column: Column) -> NDArray[Any]:
        """A string stands for its length."""
        words, is_text = parsed.words[column.positions], column.name in self.alphabets
        if not is_text and parsed.is_integer[column.positions].all():
            return parsed.values[column.positions]
        if not is_text and all(map(REAL.fullmatch, words[~parsed.is_integer[column.positions]])):
            return words.astype(float)
        return np.fromiter(map(len, words), np.int64)

    def _range(self, name: ColumnName) -> tuple[float, float]:
        numbers = [self._numbers(*each) for each in self._seen[name]]
        low, high = min(e.min().item() for e in numbers), max(e.max().item() for e in numbers)
        parsed, column = self._seen[name][0]
        if name in self.counts or self._bounds_others(column):
            # The first size is often at least 2, as for a tree or a pair of points.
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
        of_lists: set[int] = set()
        # Lists first: a single number is bounded only by a count, or by what bounds a list.
        for name, seen in sorted(self._seen.items(), key=lambda e: bool(e[1][0][1].variable)):
            is_integer = all(p.is_integer[c.positions].all() for p, c in seen)
            if is_integer and name not in self.counts | self.alphabets.keys():
                fitting[name] = sorted(_fitting_bounds(seen, of_lists), key=lambda e: -e[0])
                of_lists |= {b.variable for _, b in fitting[name][:1] if not seen[0][1].variable}
        bounds = {name: each[0][1] for name, each in fitting.items() if each}
        tables = defaultdict(list)
        for name in bounds:
            if (column := self._seen[name][0][1]).along:
                tables[_table(name)].append((column, fitting[name]))
        for table in tables.values():
            bounds |= _indices(table)
        return bounds

    def _properties(self, parsed: Parsed) -> Iterator[tuple[Hashable, bool]]:
        numbers = {column: self._numbers(parsed, column) for column in parsed.columns}
        for column, own in numbers.items():
            if column.name in self.alphabets:
                found = self._of_text(parsed.words[column.positions].tolist(), column.name)
            else:
                found = _of_numbers(own) if not column.variable else iter(())
            yield from (((what, column.name), is_so) for what, is_so in found)
        for each in self.references(parsed):
            yield from (((what, each.column.name), so) for what, so in _of_indices(each, parsed))
        for first, second in self.pairs(parsed):
            u, v = (each.indices(parsed.values) for each in (first, second))
            names, size = (first.column.name, second.column.name), first.target.size
            yield (UNIQUE, *names), bool(graphs.first_of_each(u, v).all())
            yield (CONNECTED, *names), graphs.parents(u, v, size) is not None
        tables = defaultdict(list)
        for column in parsed.columns:
            tables[column.case, None if column.variable else _table(column.name)].append(column)
        for (_, table), columns in tables.items():
            yield from self._relations(columns, numbers)
            if table and len(columns) > 1:
                lines = zip(
                    *(parsed.words[each.positions].tolist() for each in columns), strict=True
                )
                yield (UNIQUE, table), len(set(lines)) == len(columns[0].positions)

    def _relations(
        self, columns: Iterable[Column], numbers: dict[Column, NDArray[Any]]
    ) -> Iterator[tuple[Hashable, bool]]:
        """Between the tokens of a line, or the variables of a case."""
        for first, second in combinations(columns, 2):
            a, b, names = numbers[first], numbers[second], (first.name, second.name)
            counts, texts = (sum(n in s for n in names) for s in (self.counts, self.alphabets))
            is_scarce = len(self._seen.get(first.name, ())) < _CASES_TO_RELATE_COUNTS
            if texts == 1 or (counts == 2 and is_scarce):
                continue
            if first.variable and is_scarce and not texts:  # To be equal once means nothing.
                yield from ((("less", *names), a[0] < b[0]), (("more", *names), a[0] > b[0]))
                continue
            yield (AT_MOST, *names), bool((a <= b).all())
            yield (AT_MOST, *names[::-1]), bool((a >= b).all())
            if not texts and (not counts or (a <= b).all() or (a >= b).all()):
                yield (DIFFER, *names), bool((a != b).all())

    def _of_text(self, words: list[str], name: ColumnName) -> Iterator[tuple[Hashable, bool]]:
        letters, alphabet = Counter("".join(words)), self.alphabets[name]
        yield UNIQUE, len(set(words)) == len(words)
        yield "no leading zero", not any(word.startswith("0") for word in words)
        for letter in alphabet if len(alphabet) <= _FEW_LETTERS else ():
            if name not in self.keywords:
                yield from (
                    (("has", letter), letter in letters),
                    (("one", letter), letters[letter] == 1),
                )
        if alphabet == set("()"):
            depths = [[*accumulate(1 if c == "(" else -1 for c in word)] for word in words]
            yield "balanced", all(min(each) == each[-1] == 0 for each in depths)


def _is_count(column: Column) -> bool:
    return bool(column.variable and column.variable.axes)


def _table(name: ColumnName) -> tuple[int, str]:
    """It is the same for columns that share their lines."""
    return name.part, name.kind


def _fitting_bounds(
    seen: Sequence[tuple[Parsed, Column]], of_lists: set[int]
) -> Iterator[tuple[float, Bound]]:
    """Each with how closely it fits."""
    lows, highs = ([int(f(p.values[c.positions])) for p, c in seen] for f in (np.min, np.max))
    column = seen[0][1]
    for variable, times in product(range(len(column.variables)), (1, 2)):
        targets = [each.variables[variable] for _, each in seen]
        sizes, target = [times * each.size for each in targets], targets[0]
        is_count = any(each.axes for each in targets)
        if min(lows) < -1 or any(high > size for high, size in zip(highs, sizes, strict=True)):
            continue
        if target is column.variable or target is seen[0][0].cases or min(sizes) < 1:
            continue
        if times == 2 and is_count and not any(axis.length.times == 2 for axis in target.axes):
            continue
        weights = [log(1 + size) for size in sizes]
        reach = np.average(
            [(1 + h) / (1 + s) for h, s in zip(highs, sizes, strict=True)], 0, weights
        )
        has_zero = any((p.values[c.positions] == 0).any() for p, c in seen)
        reaches_size = any(high == size for high, size in zip(highs, sizes, strict=True))
        is_parent = _is_parent(column, variable)
        if (
            (is_count or variable in of_lists)
            if column.variable
            else reach >= _LEAST_REACH or is_parent
        ):
            # Where n and m are near, the ends of the m edges are bounded by n.
            fit = reach * (1.5 if is_parent else 0.8 if target is column.along else 1) / times**0.1
            yield float(fit), Bound(variable, times, int(reaches_size or not has_zero))


def _indices(
    table: Sequence[tuple[Column, list[tuple[float, Bound]]]],
) -> dict[ColumnName, Bound]:
    """Two on a line name items, unless they are a point. So do the n - 1 parents of a tree."""
    choices = defaultdict(list)
    for column, fitting in table:
        for fit, bound in fitting:
            choices[bound.variable, bound.times].append((fit, column.name, bound.base))
    column, found = table[0][0], list[tuple[float, dict[ColumnName, Bound]]]()
    for (variable, times), columns in choices.items():
        fits, names, bases = zip(*sorted(columns, reverse=True)[:2], strict=True)
        if _is_parent(column, variable) or (
            column.variables[variable] is not column.along and names[1:]
        ):
            found.append(
                (sum(fits), dict.fromkeys(names, Bound(variable, times, min(bases), True)))
            )
    return max(found, key=lambda each: each[0])[1] if found else {}


def _is_parent(column: Column, variable: int) -> bool:
    """Whether it has a value for each of the variable's items but the first."""
    is_own = column.variables[variable] is column.along
    return is_own and column.items is not None and bool(column.items[0] == 1)


def _of_numbers(numbers: NDArray[Any]) -> Iterator[tuple[Hashable, bool]]:
    yield ASCENDING, bool((numbers[:-1] <= numbers[1:]).all())
    yield DESCENDING, bool((numbers[:-1] >= numbers[1:]).all())
    ordered = np.sort(numbers)
    yield UNIQUE, bool((ordered[:-1] != ordered[1:]).all())
    yield "no zero", bool(numbers.all())


def _of_indices(each: BoundedColumn, parsed: Parsed) -> Iterator[tuple[Hashable, bool]]:
    indices, items, size = each.indices(parsed.values), each.column.items, each.target.size
    if each.column.along is each.target and items is not None:
        yield "not its own index", bool((indices != items).all())
        yield BELOW_OWN, bool((indices < items).all())
        if len(items) == size - 1:
            yield CONNECTED, graphs.parents(items, indices, size) is not None
    elif each.is_foreign and not each.bound.is_index and not each.target.axes:
        yield "has every value", len(np.unique(indices)) == size
