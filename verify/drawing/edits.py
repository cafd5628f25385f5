"""Edits to a record of draws: fewer items, lower values, and resampled ones."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from math import isqrt, log10
from random import Random

from verify.drawing import sampling
from verify.drawing.dependencies import Dependencies
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.tape import Record


def edited(drawn: Drawn, changes: Mapping[int, int], gone: Collection[int] = ()) -> Record:
    """With other values at some places, and without some others."""
    values, kept = list(drawn.values), [True] * len(drawn.values)
    for place, value in changes.items():
        values[place] = value
    for place in gone:
        kept[place] = False
    return [*compress(drawn.sites, kept)], [*compress(values, kept)]


class Counted:
    """One draw that is a count, and the draws that depend on it."""

    def __init__(self, drawn: Drawn, deps: Dependencies, place: int) -> None:
        self._drawn, self._deps, self._place = drawn, deps, place
        self._site, self.count = drawn.sites[place], drawn.values[place]

    def first(self, count: int) -> Iterator[Record]:
        """With only so many items. Their values are not shifted into the next test case."""
        columns = self._columns.values()
        gone = [place for each in columns for place in self._rows(each, count, self.count)]
        yield edited(self._drawn, {self._place: count}, gone)

    def without(self, start: int, stop: int) -> Iterator[Record]:
        """Each likely way to drop these items, which count from 0."""
        lower = {self._place: self.count - (stop - start)}
        for gone in self._items(start, stop):
            if self._indices:
                for target in start, start - 1:
                    yield edited(self._drawn, self._renumbered(start, stop, target) | lower, gone)
            yield edited(self._drawn, lower, gone)
            own = [place for place in self._indices if place in gone] if stop == start + 1 else []
            for index in map(self._index, own[:1]):
                # Its children go to its parent, or else it is a permutation, and its value goes.
                yield edited(self._drawn, self._renumbered(start, stop, index) | lower, gone)
                yield edited(self._drawn, self._renumbered(index, index + 1, index) | lower, gone)

    def contractions(self) -> Iterator[Record]:
        """Where two indices in a row are an edge, drop it and make its ends one vertex."""
        drawn, deps, counted = self._drawn, self._deps, self._columns
        for place in sorted({*self._indices} & {each - 1 for each in self._indices}):
            site = drawn.sites[place]
            over = (p for p in range(place, -1, -1) if site in deps.counts.get(drawn.sites[p], ()))
            if (at := next(over, None)) is None or drawn.sites[place + 1] == site:
                continue
            columns = Counted(drawn, deps, at)._columns
            edges = columns.get(site, [])
            if place not in edges:
                continue
            edge = [
                each[edges.index(place)] for each in columns.values() if len(each) == len(edges)
            ]
            ends = self._index(place), self._index(place + 1)
            for lost, kept in ends, ends[::-1]:
                vertex = [each[lost] for each in counted.values() if lost < len(each) == self.count]
                lower = {at: drawn.values[at] - 1, self._place: self.count - 1}
                changes = self._renumbered(lost, lost + 1, kept - (kept > lost)) | lower
                yield edited(drawn, changes, edge + vertex)

    @cached_property
    def _scope(self) -> range:
        """Up to the next draw of the same site, as in the next test case."""
        sites, start = self._drawn.sites, self._place + 1
        is_last = self._site not in sites[start:]
        return range(start, len(sites) if is_last else sites.index(self._site, start))

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        """The places of each site that it counts."""
        counted, sites = self._deps.counts.get(self._site, ()), self._drawn.sites
        found = defaultdict(list)
        for place in self._scope:
            if sites[place] in counted:
                found[sites[place]].append(place)
        return dict(found)

    @cached_property
    def _indices(self) -> list[int]:
        bounded = self._deps.bounds.get(self._site, set()) - self._deps.sizes
        return [place for place in self._scope if self._drawn.sites[place] in bounded]

    def _index(self, place: int) -> int:
        """Counted from 0."""
        return self._drawn.values[place] - (self._deps.simplest[self._drawn.sites[place]] > 0)

    def _renumbered(self, start: int, stop: int, target: int) -> dict[int, int]:
        changes = {}
        for place in self._indices:
            if (old := self._index(place)) >= start:
                new = old - (stop - start) if old >= stop else target
                changes[place] = self._drawn.values[place] + new - old
        return changes

    def _rows(self, column: list[int], start: int, stop: int) -> list[int]:
        count = self.count
        if abs(len(column) - count) <= 1:
            # The first vertex has no parent, so a short list starts at the second item.
            shift = max(0, count - len(column))
            return column[max(0, start - shift) : stop - shift]
        return column[start * len(column) // count : stop * len(column) // count]

    def _items(self, start: int, stop: int) -> list[set[int]]:
        count, columns = self.count, list(self._columns.values())

        def rows(column: list[int]) -> list[int]:
            return self._rows(column, start, stop)

        def across(column: list[int]) -> list[int]:
            is_table = len(column) > count and len(column) % count == 0
            picked = (p for i, p in enumerate(column) if start <= i % count < stop)
            return [*picked] if is_table else rows(column)

        def square(column: list[int]) -> list[int]:
            return rows(column) + across(column) if len(column) == count**2 else rows(column)

        def stretch(column: list[int]) -> list[int]:
            """Items of different lengths, such as test cases, each start with the same site."""
            if len(columns[0]) != count:
                return rows(column)
            marks = [*columns[0], self._scope.stop]
            return [place for place in column if marks[start] <= place < marks[stop]]

        found: list[set[int]] = []
        for way in rows, stretch, across, square:
            gone = {place for column in columns for place in way(column)}
            if gone not in found:
                found.append(gone)
        return found


def mapped(drawn: Drawn, places: Sequence[int], change: Callable[[int], int]) -> Iterator[Record]:
    values = drawn.values
    changes = {place: change(values[place]) for place in places if place < len(values)}
    if any(values[place] != value for place, value in changes.items()):
        yield edited(drawn, changes)


def ranked(drawn: Drawn, places: Sequence[int]) -> Iterator[Record]:
    """The same order and signs, with no gaps."""
    order = sorted({abs(drawn.values[place]) for place in places})
    for first in 1, 2:
        ranks = {s * v: s * rank for rank, v in enumerate(order, first) for s in (-1, 1)}
        yield from mapped(drawn, places, ranks.__getitem__)


def scaled(drawn: Drawn, places: Sequence[int], top: int, to: int) -> Iterator[Record]:
    return mapped(drawn, places, lambda v: _signed(-(-abs(v) * to // top), v))


def shifted(drawn: Drawn, places: Sequence[int], old: int, new: int) -> Iterator[Record]:
    return mapped(drawn, places, lambda v: _signed(abs(v) - old + new, v))


def between(low: int, high: int) -> int:
    """Faults tend to start at a round number, or at an array's few spare items past one.

    >>> [between(*each) for each in [(2, 200), (70_000, 90_000), (100_000, 200_000), (11, 15)]]
    [20, 80000, 100032, 13]
    """
    if high > 4 * low:
        return isqrt(low * high)
    unit = 10 ** int(log10(low))
    rounds = [*(digit * unit for digit in range(1, 11)), 1 << low.bit_length()]
    if high - low > 100:
        if low == unit or low.bit_count() == 1:
            return low + 32
        if high.bit_count() == 1:
            return high - 1
        if inside := [each for each in rounds if low < each < high]:
            return min(inside, key=lambda each: abs(2 * each - low - high))
    return (low + high) // 2


def _signed(magnitude: int, like: int) -> int:
    return -magnitude if like < 0 else magnitude


_PAST_ANY_BOUND = 10**40


def resampled(
    generator: InputGenerator, drawn: Drawn, cuts: Sequence[Record]
) -> Iterator[Drawn | None]:
    """Without end. `cuts` are records with one item fewer."""
    random = Random(drawn.seed)
    while True:
        style, seed = sampling.varied(random, random.randint(0, drawn.size)), random.getrandbits(62)
        if not cuts or random.random() < 0.2:
            yield generator.sample(style, seed)
        elif random.random() < 0.5:
            pinned = defaultdict(list)
            for site, value in zip(*random.choice(cuts), strict=True):
                if site in generator.dependencies.sizes:
                    pinned[site].append(value)
            yield generator.sample(sampling.varied(random, drawn.size), seed, dict(pinned))
        else:
            yield generator.replay(
                _mutated(generator, drawn, random.choice(cuts), random), drawn.seed
            )


def scattered(drawn: Drawn, count: int) -> list[Record]:
    """The same draws with values nearer to 0, by large steps and small ones, the lowest first."""
    random = Random(drawn.seed)

    def lowered(value: int) -> int:
        step = random.getrandbits(random.randint(0, value.bit_length())) % (abs(value) + 1)
        magnitude = random.choice([step, abs(value) - step, abs(value) - random.randint(0, 12)])
        return max(0, magnitude) * (1 if value > 0 else -1)

    lists = ([*map(lowered, drawn.values)] for _ in range(count))
    return [(drawn.sites, each) for each in sorted(lists, key=lambda v: sum(map(abs, v)))]


def _mutated(generator: InputGenerator, drawn: Drawn, record: Record, random: Random) -> Record:
    """With a few values changed, to make up for the item that is gone."""
    sites, values = record[0], list(record[1])
    free = [place for place, site in enumerate(sites) if site not in generator.dependencies.sizes]
    for place in random.sample(free, min(len(free), random.choice([1, 1, 2, 2, 3]))):
        value, other, step = values[place], random.choice(drawn.values), random.choice([1, 1, 2, 3])
        end = random.choice([_PAST_ANY_BOUND, -_PAST_ANY_BOUND])
        options = [value + step, value - step, value + other, value - other, other, 2 * value, end]
        values[place] = random.choice(options)
    return sites, values
