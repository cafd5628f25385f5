"""Shrink a failing input by editing its draws and running the user's `make_input` on them again.

A draw is one integer that `make_input` asked for, and its call site is the call that asked. A
record lists the call sites and values of an input's draws, and a place is an index into a record. A
size is a draw that decides how long the input is, such as n. An index is a draw that a size bounds,
such as a vertex number. A count is a draw that decides how many items a list has. A shrinking pass
is a method that tries one kind of edit.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations, compress, islice
from math import isqrt, log10
from random import Random

from verify.drawing import profiles
from verify.drawing.choices import Record
from verify.drawing.dependencies import MAX_SIZE, Dependencies
from verify.drawing.inputs import Drawn, InputGenerator
from verify.engine.shrink import Attempt, OutOfBudget

# The budget for shrinking. It counts draws, so that the result does not depend on machine load.
_EFFORT = 3_000_000
_CHARS_PER_DRAW = 20  # This many characters of input cost as much as one draw.
_DRAWS_PER_RUN = 20  # Each attempt costs this many extra draws.
_LARGE = 2000  # An input with more draws than this is large.
_PIECES = 8  # The lists of a large input are cut into at most about this many pieces.
_RESAMPLES = 100  # Resampling tries up to this many shorter random inputs.
_MAX_IDLE = 25  # Resampling stops after this many useless inputs in a row.
_MAX_TO_RESAMPLE = 200  # An input with more draws than this is not resampled.
_MAX_CUTS = 30  # Resampling tries to drop each of this many items at the start of a list.
_MAX_TO_PAIR = 12  # Every pair of values is tried only if there are at most this many values.


class Shrinking:
    """Shrinks one input. With `rounds`, it prefers round values: small ones hide float errors."""

    def __init__(self, generator: InputGenerator, start: Drawn, rounds: bool = False) -> None:
        self._rounds = rounds
        self._generator, self._deps, self._spent = generator, generator.dependencies, 0
        # The hashes of the records that have been tried without success.
        self._useless: set[int] = set()
        self.best = start

    @property
    def is_large(self) -> bool:
        return len(self.best.values) > _LARGE or len(self.best.text) > _CHARS_PER_DRAW * _LARGE

    def run(self, attempt: Attempt[Drawn]) -> None:
        """Run the passes. Cuts come first, as it is wasteful to tune values that are then cut."""
        self._attempt = attempt
        coarse = [self._cut, self._lower_together]
        lowering = [self._lower_each, self._lower_pairs, self._scatter]
        fine = [self._round_each] if self._rounds else lowering
        while self.is_large and self._minimise_a_size():
            pass
        self._settle(coarse[::-1] if self.is_large else coarse)
        while True:
            while self._resample():
                self._settle(coarse)
            length = len(self.best.values)
            self._settle([*fine, *coarse])
            if len(self.best.values) == length:
                return

    def _settle(self, passes: Sequence[Callable[[], None]]) -> None:
        """Run the passes in turn until none of them improves the input."""
        turn = idle = 0
        while idle < len(passes):
            before = self.best
            passes[turn % len(passes)]()
            turn, idle = turn + 1, idle + 1 if self.best is before else 0

    def _minimise_a_size(self) -> bool:
        """Try each size at its lowest value, shortest result first. Return whether one fails."""
        drawn, deps = self.best, self._deps
        records: list[Record] = []
        for place in sorted(map(drawn.call_sites.index, deps.sizes & {*drawn.call_sites})):
            if drawn.values[place] > (lowest := deps.simplest[drawn.call_sites[place]]):
                records += Counted(drawn, deps, place).first(lowest)
        records.sort(key=lambda record: len(record[0]))
        return any(self._try([record]) for record in records)

    def _cut(self) -> None:
        """Remove items from every list, and remove the draws that a retry loop has discarded."""
        place = 0
        while (counted := self._next_count(place)) is not None:
            place = counted + 1
            items = Counted(self.best, self._deps, counted)
            if items.count > _PIECES:
                self._lower(items.first, items.count)
            self._cut_pieces(counted)
        if self._deps.retried and not self.is_large:
            drawn, length = self.best, len(self.best.values)
            runs = (range(p, p + n) for n in (3, 2, 1) for p in range(length - n + 1))
            self._try(edited(drawn, {}, run) for run in runs)

    def _next_count(self, start: int) -> int | None:
        """Return the first place from `start` on that holds a count above its lowest value."""
        call_sites, deps = self.best.call_sites, self._deps
        places = range(start, len(call_sites))
        counts = (p for p in places if call_sites[p] in deps.counts or call_sites[p] in deps.sizes)
        return next((p for p in counts if self.best.values[p] > deps.simplest[call_sites[p]]), None)

    def _cut_pieces(self, place: int) -> None:
        """Remove ever shorter runs of the items counted at `place`, and then contract edges."""
        piece = max(1, self.best.values[place] // 2)
        while piece and not (self.is_large and piece * _PIECES < self.best.values[place]):
            start = 0
            while start + piece <= (items := Counted(self.best, self._deps, place)).count:
                if not self._try(items.without(start, start + piece)):
                    start += piece
                if place >= len(self.best.values):
                    return
            piece = piece // 2 if piece > 3 else piece - 1
        while not self.is_large and place < len(self.best.values):
            if not self._try(Counted(self.best, self._deps, place).contractions()):
                return

    def _resample(self) -> bool:
        """Try shorter random inputs, in case no edit keeps the fault. Return whether one fails."""
        drawn, cuts, place = self.best, list[Record](), 0
        if len(drawn.values) > _MAX_TO_RESAMPLE or self.is_large or not self._deps.sizes:
            return False
        while (counted := self._next_count(place)) is not None:
            place, items = counted + 1, Counted(drawn, self._deps, counted)
            for i in range(min(items.count, _MAX_CUTS)):
                cuts += items.without(i, i + 1)
            cuts += items.contractions()

        def shorter() -> Iterator[Drawn]:
            known, idle = set[str](), 0
            for new in resampled(self._generator, drawn, cuts):
                self._spend(len(drawn.values))
                is_shorter = new and len(new.values) < len(drawn.values) and new.rank < drawn.rank
                if new and is_shorter and not (new.text in known or self._generator.has_made(new)):
                    known.add(new.text)
                    idle = 0
                    yield new
                elif (idle := idle + 1) == _MAX_IDLE:
                    return

        if cuts:
            self.best = self._attempt(islice(shorter(), _RESAMPLES)) or drawn
        return self.best is not drawn

    def _lower_together(self) -> None:
        """Lower many values at once: first all of them, then those of each call site."""
        used = dict.fromkeys(self.best.call_sites)
        free = [call_site for call_site in used if call_site not in self._deps.sizes]
        singly = [{call_site} for call_site in free]
        for group in [set(free), *singly] if len(free) > 1 else singly:
            if len(places := self._lowerable(group)) < 2:
                continue
            if self._try(mapped(self.best, places, lambda _: 0)):
                continue
            self._try(ranked(self.best, places))
            drawn, places = self.best, self._lowerable(group)
            top = max((abs(drawn.values[p]) for p in places), default=0)
            if top > 4 and not self._rounds:
                self._lower(partial(scaled, drawn, places, top), top, rough=True)
            self._zero_pieces(group)

    def _zero_pieces(self, group: set[int]) -> None:
        piece = len(self._lowerable(group)) // 2
        while piece > 2 and not (self.is_large and piece * _PIECES < len(self._lowerable(group))):
            places = self._lowerable(group)
            for start in range(0, len(places), piece):
                self._try(mapped(self.best, places[start : start + piece], lambda _: 0))
            piece //= 2

    def _lower_each(self) -> None:
        """Lower equal values together, since the fault may need them equal, and then each alone."""
        if self.is_large and len(self._lowerable()) > _PIECES:
            return
        equal = defaultdict(list)
        for place in self._lowerable():
            equal[abs(self.best.values[place])].append(place)
        groups = [group for group in equal.values() if len(group) > 1]
        for places in groups + [[place] for place in self._lowerable()]:
            drawn = self.best
            if places[-1] < len(drawn.values):
                top = abs(drawn.values[places[0]])
                self._lower(partial(scaled, drawn, places, top), top)
                self._try(mapped(self.best, places, abs))

    def _round_each(self) -> None:
        for place in [] if self.is_large else self._lowerable():
            if place < len((drawn := self.best).values):
                self._try(edited(drawn, {place: v}) for v in rounder(drawn.values[place]))

    def _lower_pairs(self) -> None:
        """Move two values towards 0 by the same amount, which keeps their difference or sum."""
        places = [place for place in self._lowerable() if abs(self.best.values[place]) > 9]
        for pair in combinations(places, 2) if len(places) <= _MAX_TO_PAIR else ():
            drawn = self.best
            if pair[-1] < len(drawn.values):
                least = min(abs(drawn.values[place]) for place in pair)
                self._lower(partial(shifted, drawn, pair, least), least)

    def _scatter(self) -> None:
        """Try random lower values for an input of a few numbers. Bisection misses rare failures."""
        while not self._deps.sizes and len(self.best.values) <= _MAX_TO_PAIR:
            if not self._try(scattered(self.best, _RESAMPLES)):
                return

    def _lower(
        self, records: Callable[[int], Iterable[Record]], high: int, rough: bool = False
    ) -> None:
        """Bisect for the least n < `high` at which `records(n)` fails. If `rough`, stop early."""
        if self._try(candidate for n in range(min(high, 3)) for candidate in records(n)):
            return
        low = 2
        if high - low < 2:
            return
        if self._try(records(high // 2)):
            high //= 2
        elif rough:
            return
        elif self._try(records(high - 1)):
            low, high = max(low, high // 2), high - 1
        else:
            return
        while high - low > (1 + high // 4 if rough else 1):
            if self._try(records(middle := between(low, high))):
                high = middle
            else:
                low = middle

    def _lowerable(self, call_sites: set[int] | None = None) -> list[int]:
        """Return the places of the values that could be simpler. By default, skip the sizes."""
        sizes, simplest = self._deps.sizes, self._deps.simplest
        places = []
        for place, call_site in enumerate(self.best.call_sites):
            value = self.best.values[place]
            is_size = call_site in sizes and 0 <= value <= MAX_SIZE
            is_wanted = call_site in call_sites if call_sites else not is_size
            if is_wanted and value != simplest.get(call_site, 0):
                places.append(place)
        return places

    def _try(self, records: Iterable[Record]) -> bool:
        """Adopt the first record that gives a simpler failing input. Return False if none does."""
        before, tried = self.best, set[int]()

        def simpler() -> Iterator[Drawn]:
            for call_sites, values in records:
                # The values are doubled because -1 and -2 have the same hash.
                key = hash((before.seed, *call_sites, *(2 * value for value in values)))
                if key not in tried and key not in self._useless:
                    tried.add(key)
                    self._spend(len(values))
                    drawn = self._generator.replay((call_sites, values), before.seed)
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
        self._spent += max(draws, len(self.best.text) // _CHARS_PER_DRAW) + _DRAWS_PER_RUN
        if self._spent > _EFFORT:
            raise OutOfBudget


def edited(drawn: Drawn, changes: Mapping[int, int], gone: Collection[int] = ()) -> Record:
    values, kept = list(drawn.values), [True] * len(drawn.values)
    for place, value in changes.items():
        values[place] = value
    for place in gone:
        kept[place] = False
    return [*compress(drawn.call_sites, kept)], [*compress(values, kept)]


class Counted:
    """A draw that counts items, such as n for a list, with the edits that remove some items."""

    def __init__(self, drawn: Drawn, deps: Dependencies, place: int) -> None:
        self._drawn, self._deps, self._place = drawn, deps, place
        self._call_site, self.count = drawn.call_sites[place], drawn.values[place]

    def first(self, count: int) -> Iterator[Record]:
        """Yield the record with only the draws of the first `count` items."""
        columns = self._columns.values()
        gone = [place for column in columns for place in self._rows(column, count, self.count)]
        yield edited(self._drawn, {self._place: count}, gone)

    def without(self, start: int, stop: int) -> Iterator[Record]:
        """Yield each plausible record without the items in range(start, stop)."""
        lower = {self._place: self.count - (stop - start)}
        for gone in self._items(start, stop):
            if self._indices:
                for target in start, start - 1:
                    yield edited(self._drawn, self._renumbered(start, stop, target) | lower, gone)
            yield edited(self._drawn, lower, gone)
            removed = [p for p in self._indices if p in gone] if stop == start + 1 else []
            for index in map(self._index, removed[:1]):
                # If the item holds a parent, its children move to that parent. If it holds a value
                # of a permutation, the greater values move down by one.
                yield edited(self._drawn, self._renumbered(start, stop, index) | lower, gone)
                yield edited(self._drawn, self._renumbered(index, index + 1, index) | lower, gone)

    def contractions(self) -> Iterator[Record]:
        """Treat two consecutive indices as an edge, and yield records that merge its two ends."""
        drawn, deps, call_sites = self._drawn, self._deps, self._drawn.call_sites
        for place in sorted({*self._indices} & {second - 1 for second in self._indices}):
            call_site = call_sites[place]
            backwards = range(place, -1, -1)
            counts = (p for p in backwards if call_site in deps.counts.get(call_sites[p], ()))
            if (edge_count := next(counts, None)) is None or call_sites[place + 1] == call_site:
                continue
            columns = Counted(drawn, deps, edge_count)._columns
            edges = columns.get(call_site, [])
            if place not in edges:
                continue
            row = edges.index(place)
            edge = [column[row] for column in columns.values() if len(column) == len(edges)]
            ends = self._index(place), self._index(place + 1)
            for lost, kept in ends, ends[::-1]:
                vertex = [c[lost] for c in self._columns.values() if lost < len(c) == self.count]
                lower = {edge_count: drawn.values[edge_count] - 1, self._place: self.count - 1}
                changes = self._renumbered(lost, lost + 1, kept - (kept > lost)) | lower
                yield edited(drawn, changes, edge + vertex)

    @cached_property
    def _scope(self) -> range:
        """Return the places in this test case, which ends at this call site's next draw."""
        call_sites, start = self._drawn.call_sites, self._place + 1
        if self._call_site in call_sites[start:]:
            return range(start, call_sites.index(self._call_site, start))
        return range(start, len(call_sites))

    @cached_property
    def _columns(self) -> dict[int, list[int]]:
        """Map each call site that this draw counts to its column, the places of its draws."""
        counted, call_sites = self._deps.counts.get(self._call_site, ()), self._drawn.call_sites
        columns = defaultdict(list)
        for place in self._scope:
            if call_sites[place] in counted:
                columns[call_sites[place]].append(place)
        return dict(columns)

    @cached_property
    def _indices(self) -> list[int]:
        bounded = self._deps.bounds.get(self._call_site, set()) - self._deps.sizes
        return [place for place in self._scope if self._drawn.call_sites[place] in bounded]

    def _index(self, place: int) -> int:
        """Return the index at `place`, converted to count from 0."""
        return self._drawn.values[place] - (self._deps.simplest[self._drawn.call_sites[place]] > 0)

    def _renumbered(self, start: int, stop: int, target: int) -> dict[int, int]:
        """Renumber for the removal of range(start, stop). A removed index becomes `target`."""
        changes = {}
        for place in self._indices:
            if (old := self._index(place)) >= start:
                new = old - (stop - start) if old >= stop else target
                changes[place] = self._drawn.values[place] + new - old
        return changes

    def _rows(self, column: list[int], start: int, stop: int) -> list[int]:
        """Return the places in `column` that belong to the items in range(start, stop)."""
        count = self.count
        if abs(len(column) - count) <= 1:
            # A list of n - 1 values starts at item 1, because the root has no parent.
            shift = max(0, count - len(column))
            return column[max(0, start - shift) : stop - shift]
        return column[start * len(column) // count : stop * len(column) // count]

    def _items(self, start: int, stop: int) -> list[set[int]]:
        """Return the items' places for each guess at the layout: list, cases, table or matrix."""
        count, columns = self.count, list(self._columns.values())

        def rows(column: list[int]) -> list[int]:
            return self._rows(column, start, stop)

        def across(column: list[int]) -> list[int]:
            is_table = len(column) > count and len(column) % count == 0
            picked = (p for i, p in enumerate(column) if start <= i % count < stop)
            return [*picked] if is_table else rows(column)

        def square(column: list[int]) -> list[int]:
            return rows(column) + across(column) if len(column) == count**2 else rows(column)

        def cases(column: list[int]) -> list[int]:
            """Handle items of varying length, which all start with the same call site."""
            if len(columns[0]) != count:
                return rows(column)
            marks = [*columns[0], self._scope.stop]
            return [place for place in column if marks[start] <= place < marks[stop]]

        layouts: list[set[int]] = []
        for layout in rows, cases, across, square:
            gone = {place for column in columns for place in layout(column)}
            if gone not in layouts:
                layouts.append(gone)
        return layouts


def mapped(drawn: Drawn, places: Sequence[int], change: Callable[[int], int]) -> Iterator[Record]:
    """Yield the record with `change` applied to the values at `places`, if that changes any."""
    values = drawn.values
    changes = {place: change(values[place]) for place in places if place < len(values)}
    if any(values[place] != value for place, value in changes.items()):
        yield edited(drawn, changes)


def ranked(drawn: Drawn, places: Sequence[int]) -> Iterator[Record]:
    """Yield records with the values replaced by their ranks, so 70, -5, 900 becomes 2, -1, 3."""
    order = sorted({abs(drawn.values[place]) for place in places})
    for first in 1, 2:
        ranks = {s * v: s * rank for rank, v in enumerate(order, first) for s in (-1, 1)}
        yield from mapped(drawn, places, ranks.__getitem__)


def scaled(drawn: Drawn, places: Sequence[int], top: int, to: int) -> Iterator[Record]:
    return mapped(drawn, places, lambda v: _signed(-(-abs(v) * to // top), v))


def shifted(drawn: Drawn, places: Sequence[int], old: int, new: int) -> Iterator[Record]:
    return mapped(drawn, places, lambda v: _signed(abs(v) - old + new, v))


def between(low: int, high: int) -> int:
    """Choose the next number for a bisection. Faults often start at or just past a round number.

    >>> [between(*ends) for ends in [(2, 200), (70_000, 90_000), (100_000, 200_000), (11, 15)]]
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
        if inside := [n for n in rounds if low < n < high]:
            return min(inside, key=lambda n: abs(2 * n - low - high))
    return (low + high) // 2


def rounder(value: int) -> list[int]:
    """Return numbers with one significant digit, smallest first, and then roundings of `value`.

    >>> rounder(-437)[7:]
    [-30, -50, -100, -200, -300, -500, -1000, -400, -440]
    """
    length = len(str(abs(value)))
    simple = [0, *(digit * 10**n for n in range(length) for digit in (1, 2, 3, 5)), 10**length]
    near = (round(value, n - length) for n in range(1, min(length, 4)))
    return [*(_signed(magnitude, value) for magnitude in simple), *near]


def _signed(magnitude: int, like: int) -> int:
    return -magnitude if like < 0 else magnitude


_PAST_ANY_BOUND = 10**40


def resampled(
    generator: InputGenerator, drawn: Drawn, cuts: Sequence[Record]
) -> Iterator[Drawn | None]:
    """Yield random inputs forever, mostly based on `cuts`: records with one item removed."""
    random = Random(drawn.seed)
    while True:
        profile = profiles.varied(random, random.randint(0, drawn.size))
        seed = random.getrandbits(62)
        if not cuts or random.random() < 0.2:
            yield generator.sample(profile, seed)
        elif random.random() < 0.5:
            pinned = defaultdict(list)
            for call_site, value in zip(*random.choice(cuts), strict=True):
                if call_site in generator.dependencies.sizes:
                    pinned[call_site].append(value)
            yield generator.sample(profiles.varied(random, drawn.size), seed, dict(pinned))
        else:
            record = _mutated(generator, drawn, random.choice(cuts), random)
            yield generator.replay(record, drawn.seed)


def scattered(drawn: Drawn, count: int) -> list[Record]:
    """Return `count` records with the values moved randomly towards 0, the lowest record first."""
    random = Random(drawn.seed)

    def lowered(value: int) -> int:
        step = random.getrandbits(random.randint(0, value.bit_length())) % (abs(value) + 1)
        magnitude = random.choice([step, abs(value) - step, abs(value) - random.randint(0, 12)])
        return max(0, magnitude) * (1 if value > 0 else -1)

    lists = ([*map(lowered, drawn.values)] for _ in range(count))
    return [(drawn.call_sites, values) for values in sorted(lists, key=lambda v: sum(map(abs, v)))]


def _mutated(generator: InputGenerator, drawn: Drawn, record: Record, random: Random) -> Record:
    """Return the record with a few values changed, which may make up for its removed item."""
    call_sites, values = record[0], list(record[1])
    sizes = generator.dependencies.sizes
    free = [place for place, call_site in enumerate(call_sites) if call_site not in sizes]
    for place in random.sample(free, min(len(free), random.choice([1, 1, 2, 2, 3]))):
        value, other, step = values[place], random.choice(drawn.values), random.choice([1, 1, 2, 3])
        end = random.choice([_PAST_ANY_BOUND, -_PAST_ANY_BOUND])
        options = [value + step, value - step, value + other, value - other, other, 2 * value, end]
        values[place] = random.choice(options)
    return call_sites, values
