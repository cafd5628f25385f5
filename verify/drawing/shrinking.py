"""Shrink the draws of a failing input: the edits, and the order in which to try them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations, compress, islice
from math import isqrt, log10
from random import Random

from verify.drawing import styles
from verify.drawing.dependencies import MAX_SIZE, Dependencies
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.tape import Record
from verify.engine.shrink import Attempt, OutOfBudget

# Counted in draws, so that a busy machine changes nothing.
_EFFORT = 3_000_000
# Past so many draws, an input is cut only in large pieces.
_LARGE = 2000
_PIECES = 8
# How many new inputs to try for a shorter one, how many in a row may be old, and up to what size.
_RESAMPLES, _MAX_IDLE, _MAX_TO_RESAMPLE = 100, 25, 200
_MAX_TO_PAIR = 12
# Of a list, only the first so many items are dropped in turn before resampling.
_MAX_CUTS = 30
# One draw costs about as much as so many characters, and a call of `make_input` as so many draws.
_CHARACTERS_A_DRAW, _DRAWS_A_CALL = 20, 20


class Shrinking:
    """With `rounds`, values become round, not small: an error would shrink with them."""

    def __init__(self, generator: InputGenerator, start: Drawn, rounds: bool = False) -> None:
        self._rounds = rounds
        self._generator, self._deps, self._spent = generator, generator.dependencies, 0
        self._useless: set[int] = set()
        self.best = start

    @property
    def is_large(self) -> bool:
        return len(self.best.values) > _LARGE or len(self.best.text) > _CHARACTERS_A_DRAW * _LARGE

    def run(self, attempt: Attempt[Drawn]) -> None:
        """Length comes first, since a fine search of each value is wasted on items that go."""
        self._attempt = attempt
        coarse, fine = (
            [self._cut, self._flatten],
            [self._lower_each, self._lower_pairs, self._scatter],
        )
        if self._rounds:
            fine = [self._round_each]
        while self.is_large and self._empty():
            pass
        self._settle(coarse[::-1] if self.is_large else coarse)
        while True:
            while self._resample():
                self._settle(coarse)
            length = len(self.best.values)
            self._settle([*fine, *coarse])
            if len(self.best.values) == length:
                return

    def _settle(self, ways: Sequence[Callable[[], None]]) -> None:
        """In turn, until each has left the best as it is."""
        turn = idle = 0
        while idle < len(ways):
            before = self.best
            ways[turn % len(ways)]()
            turn, idle = turn + 1, idle + 1 if self.best is before else 0

    def _empty(self) -> bool:
        """One size to its lowest. A large input has few tries, so the shortest comes first."""
        drawn, deps = self.best, self._deps
        places = sorted(drawn.sites.index(site) for site in deps.sizes & {*drawn.sites})
        wholes = [(Counted(drawn, deps, p), deps.simplest[drawn.sites[p]]) for p in places]
        records = [each for whole, low in wholes if whole.count > low for each in whole.first(low)]
        for record in sorted(records, key=lambda record: len(record[0])):
            if self._try([record]):
                return True
        return False

    def _cut(self) -> None:
        place = 0
        while (counted := self._next_count(place)) is not None:
            place = counted + 1
            whole = Counted(self.best, self._deps, counted)
            if whole.count > _PIECES:
                self._lower(whole.first, whole.count)
            self._cut_pieces(counted)
        if self._deps.redraws and not self.is_large:
            drawn = self.best
            stretches = (
                range(p, p + n) for n in (3, 2, 1) for p in range(len(drawn.values) - n + 1)
            )
            self._try(edited(drawn, {}, each) for each in stretches)

    def _next_count(self, start: int) -> int | None:
        sites, deps = self.best.sites, self._deps
        places = range(start, len(sites))
        counts = (p for p in places if sites[p] in deps.counts or sites[p] in deps.sizes)
        return next((p for p in counts if self.best.values[p] > deps.simplest[sites[p]]), None)

    def _cut_pieces(self, place: int) -> None:
        piece = max(1, self.best.values[place] // 2)
        while piece and not (self.is_large and piece * _PIECES < self.best.values[place]):
            start = 0
            while start + piece <= (whole := Counted(self.best, self._deps, place)).count:
                if not self._try(whole.without(start, start + piece)):
                    start += piece
                if place >= len(self.best.values):
                    return
            piece = piece // 2 if piece > 3 else piece - 1
        while not self.is_large and place < len(self.best.values):
            if not self._try(Counted(self.best, self._deps, place).contractions()):
                return

    def _resample(self) -> bool:
        """New random inputs that are shorter, for when no edit of this one keeps the fault."""
        drawn, cuts, place = self.best, list[Record](), 0
        if len(drawn.values) > _MAX_TO_RESAMPLE or self.is_large or not self._deps.sizes:
            return False
        while (counted := self._next_count(place)) is not None:
            place, whole = counted + 1, Counted(drawn, self._deps, counted)
            cuts += (
                each for i in range(min(whole.count, _MAX_CUTS)) for each in whole.without(i, i + 1)
            )
            cuts += whole.contractions()

        def shorter() -> Iterator[Drawn]:
            known, idle = set[str](), 0
            for each in resampled(self._generator, drawn, cuts):
                self._spend(len(drawn.values))
                is_shorter = (
                    each and len(each.values) < len(drawn.values) and each.rank < drawn.rank
                )
                if (
                    each
                    and is_shorter
                    and not (each.text in known or self._generator.has_made(each))
                ):
                    known.add(each.text)
                    idle = 0
                    yield each
                elif (idle := idle + 1) == _MAX_IDLE:
                    return

        if cuts:
            self.best = self._attempt(islice(shorter(), _RESAMPLES)) or drawn
        return self.best is not drawn

    def _flatten(self) -> None:
        """Many values at once: all, then those of each site."""
        sites = [s for s in dict.fromkeys(self.best.sites) if s not in self._deps.sizes]
        singly = [{site} for site in sites]
        for group in [set(sites), *singly] if len(sites) > 1 else singly:
            if len(places := self._free(group)) < 2:
                continue
            if self._try(mapped(self.best, places, lambda _: 0)):
                continue
            self._try(ranked(self.best, places))
            drawn, places = self.best, self._free(group)
            top = max((abs(drawn.values[p]) for p in places), default=0)
            if top > 4 and not self._rounds:
                self._lower(partial(scaled, drawn, places, top), top, rough=True)
            self._zero_pieces(group)

    def _zero_pieces(self, group: set[int]) -> None:
        piece = len(self._free(group)) // 2
        while piece > 2 and not (self.is_large and piece * _PIECES < len(self._free(group))):
            places = self._free(group)
            for start in range(0, len(places), piece):
                some = places[start : start + piece]
                self._try(mapped(self.best, some, lambda _: 0))
            piece //= 2

    def _lower_each(self) -> None:
        """Equal values together, since a fault may need them equal, and then one by one."""
        if self.is_large and len(self._free()) > _PIECES:
            return
        equal = defaultdict(list)
        for place in self._free():
            equal[abs(self.best.values[place])].append(place)
        groups = [each for each in equal.values() if len(each) > 1]
        for places in groups + [[place] for place in self._free()]:
            drawn = self.best
            if places[-1] < len(drawn.values):
                top = abs(drawn.values[places[0]])
                self._lower(partial(scaled, drawn, places, top), top)
                self._try(mapped(self.best, places, abs))

    def _round_each(self) -> None:
        for place in [] if self.is_large else self._free():
            if place < len((drawn := self.best).values):
                self._try(edited(drawn, {place: v}) for v in rounder(drawn.values[place]))

    def _lower_pairs(self) -> None:
        """Two values by the same amount, to keep a difference or a sum."""
        places = [place for place in self._free() if abs(self.best.values[place]) > 9]
        for pair in combinations(places, 2) if len(places) <= _MAX_TO_PAIR else ():
            drawn = self.best
            if pair[-1] < len(drawn.values):
                least = min(abs(drawn.values[place]) for place in pair)
                self._lower(partial(shifted, drawn, pair, least), least)

    def _scatter(self) -> None:
        """Where the input is a few numbers, failures lie far apart, and bisection falls short."""
        while not self._deps.sizes and len(self.best.values) <= _MAX_TO_PAIR:
            if not self._try(scattered(self.best, _RESAMPLES)):
                return

    def _lower(
        self, record: Callable[[int], Iterable[Record]], high: int, rough: bool = False
    ) -> None:
        """The least number that still gives a failing record, by bisection."""
        if self._try(each for n in range(min(high, 3)) for each in record(n)):
            return
        low = 2
        if high - low < 2:
            return
        if self._try(record(high // 2)):
            high //= 2
        elif rough:
            return
        elif self._try(record(high - 1)):
            low, high = max(low, high // 2), high - 1
        else:
            return
        while high - low > (1 + high // 4 if rough else 1):
            if self._try(record(middle := between(low, high))):
                high = middle
            else:
                low = middle

    def _free(self, sites: set[int] | None = None) -> list[int]:
        """The places of the values that are no sizes, and could be simpler."""
        sizes, simplest = self._deps.sizes, self._deps.simplest
        return [
            place
            for place, (site, value) in enumerate(
                zip(self.best.sites, self.best.values, strict=True)
            )
            if value != simplest.get(site, 0)
            and (site in sites if sites else site not in sizes or not 0 <= value <= MAX_SIZE)
        ]

    def _try(self, records: Iterable[Record]) -> bool:
        before, tried = self.best, set[int]()

        def simpler() -> Iterator[Drawn]:
            for sites, values in records:
                # Doubled, since -1 and -2 have the same hash.
                key = hash((before.seed, *sites, *(2 * value for value in values)))
                if key not in tried and key not in self._useless:
                    tried.add(key)
                    self._spend(len(values))
                    drawn = self._generator.replay((sites, values), before.seed)
                    if drawn and self._rank(drawn) < self._rank(before):
                        yield drawn

        self.best = self._attempt(simpler()) or before
        if self.best is before:
            self._useless |= tried
        return self.best is not before

    def _rank(self, drawn: Drawn) -> tuple[object, ...]:
        digits = sum(len(str(abs(v)).rstrip("0")) for v in drawn.values) if self._rounds else 0
        return drawn.tokens, digits, *drawn.rank

    def _spend(self, draws: int) -> None:
        self._spent += max(draws, len(self.best.text) // _CHARACTERS_A_DRAW) + _DRAWS_A_CALL
        if self._spent > _EFFORT:
            raise OutOfBudget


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


def rounder(value: int) -> list[int]:
    """Numbers of one significant digit, the smallest first, and then this one with fewer.

    >>> rounder(-437)[7:]
    [-30, -50, -100, -200, -300, -500, -1000, -400, -440]
    """
    length = len(str(abs(value)))
    simple = [0, *(digit * 10**n for n in range(length) for digit in (1, 2, 3, 5)), 10**length]
    near = (round(value, n - length) for n in range(1, min(length, 4)))
    return [*(_signed(each, value) for each in simple), *near]


def _signed(magnitude: int, like: int) -> int:
    return -magnitude if like < 0 else magnitude


_PAST_ANY_BOUND = 10**40


def resampled(
    generator: InputGenerator, drawn: Drawn, cuts: Sequence[Record]
) -> Iterator[Drawn | None]:
    """Without end. `cuts` are records with one item fewer."""
    random = Random(drawn.seed)
    while True:
        style, seed = styles.varied(random, random.randint(0, drawn.size)), random.getrandbits(62)
        if not cuts or random.random() < 0.2:
            yield generator.sample(style, seed)
        elif random.random() < 0.5:
            pinned = defaultdict(list)
            for site, value in zip(*random.choice(cuts), strict=True):
                if site in generator.dependencies.sizes:
                    pinned[site].append(value)
            yield generator.sample(styles.varied(random, drawn.size), seed, dict(pinned))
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
