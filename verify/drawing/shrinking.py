"""Shrink the draws of a failing input. It only proposes, and is sent what failed."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice

from verify.drawing import edits
from verify.drawing.edits import Counted, edited
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.tape import Record
from verify.engine.problem import OutOfBudget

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

# It yields simpler inputs, and is sent the first of them that shows the fault, or None.
Attempts = Generator[Iterable[Drawn], Drawn | None, None]
# The same, and it returns whether it found a simpler input.
_Steps = Generator[Iterable[Drawn], Drawn | None, bool]


class Shrinking:
    def __init__(self, generator: InputGenerator, start: Drawn) -> None:
        self._generator, self._deps, self._spent = generator, generator.dependencies, 0
        self._useless: set[int] = set()
        self.best = start

    @property
    def is_large(self) -> bool:
        return len(self.best.values) > _LARGE or len(self.best.text) > _CHARACTERS_A_DRAW * _LARGE

    def attempts(self) -> Attempts:
        """Length comes first, since a fine search of each value is wasted on items that go."""
        coarse = [self._cut, self._flatten]
        while self.is_large and (yield from self._empty()):
            pass
        yield from self._settle(coarse[::-1] if self.is_large else coarse)
        while True:
            while (yield from self._resample()):
                yield from self._settle(coarse)
            length = len(self.best.values)
            yield from self._settle([self._lower_each, self._lower_pairs, self._scatter, *coarse])
            if len(self.best.values) == length:
                return

    def _settle(self, ways: Sequence[Callable[[], Attempts]]) -> Attempts:
        """In turn, until each has left the best as it is."""
        turn = idle = 0
        while idle < len(ways):
            before = self.best
            yield from ways[turn % len(ways)]()
            turn, idle = turn + 1, idle + 1 if self.best is before else 0

    def _empty(self) -> _Steps:
        """One size to its lowest. A large input has few tries, so the shortest comes first."""
        drawn, deps = self.best, self._deps
        places = sorted(drawn.sites.index(site) for site in deps.sizes & {*drawn.sites})
        wholes = [(Counted(drawn, deps, p), deps.simplest[drawn.sites[p]]) for p in places]
        records = [each for whole, low in wholes if whole.count > low for each in whole.first(low)]
        for record in sorted(records, key=lambda record: len(record[0])):
            if (yield from self._try([record])):
                return True
        return False

    def _cut(self) -> Attempts:
        place = 0
        while (counted := self._next_count(place)) is not None:
            place = counted + 1
            whole = Counted(self.best, self._deps, counted)
            if whole.count > _PIECES:
                yield from self._lower(whole.first, whole.count)
            yield from self._cut_pieces(counted)
        if self._deps.redraws and not self.is_large:
            drawn = self.best
            stretches = (
                range(p, p + n) for n in (3, 2, 1) for p in range(len(drawn.values) - n + 1)
            )
            yield from self._try(edited(drawn, {}, each) for each in stretches)

    def _next_count(self, start: int) -> int | None:
        sites, deps = self.best.sites, self._deps
        places = range(start, len(sites))
        counts = (p for p in places if sites[p] in deps.counts or sites[p] in deps.sizes)
        return next((p for p in counts if self.best.values[p] > deps.simplest[sites[p]]), None)

    def _cut_pieces(self, place: int) -> Attempts:
        piece = max(1, self.best.values[place] // 2)
        while piece and not (self.is_large and piece * _PIECES < self.best.values[place]):
            start = 0
            while start + piece <= (whole := Counted(self.best, self._deps, place)).count:
                if not (yield from self._try(whole.without(start, start + piece))):
                    start += piece
                if place >= len(self.best.values):
                    return
            piece = piece // 2 if piece > 3 else piece - 1
        while not self.is_large and place < len(self.best.values):
            if not (yield from self._try(Counted(self.best, self._deps, place).contractions())):
                return

    def _resample(self) -> _Steps:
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
            for each in edits.resampled(self._generator, drawn, cuts):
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
            self.best = (yield islice(shorter(), _RESAMPLES)) or drawn
        return self.best is not drawn

    def _flatten(self) -> Attempts:
        """Many values at once: all, then those of each site."""
        sites = [s for s in dict.fromkeys(self.best.sites) if s not in self._deps.sizes]
        singly = [{site} for site in sites]
        for group in [set(sites), *singly] if len(sites) > 1 else singly:
            if len(places := self._free(group)) < 2:
                continue
            if (yield from self._try(edits.mapped(self.best, places, lambda _: 0))):
                continue
            yield from self._try(edits.ranked(self.best, places))
            drawn, places = self.best, self._free(group)
            if (top := max((abs(drawn.values[p]) for p in places), default=0)) > 4:
                yield from self._lower(partial(edits.scaled, drawn, places, top), top, rough=True)
            yield from self._zero_pieces(group)

    def _zero_pieces(self, group: set[int]) -> Attempts:
        piece = len(self._free(group)) // 2
        while piece > 2 and not (self.is_large and piece * _PIECES < len(self._free(group))):
            places = self._free(group)
            for start in range(0, len(places), piece):
                some = places[start : start + piece]
                yield from self._try(edits.mapped(self.best, some, lambda _: 0))
            piece //= 2

    def _lower_each(self) -> Attempts:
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
                yield from self._lower(partial(edits.scaled, drawn, places, top), top)
                yield from self._try(edits.mapped(self.best, places, abs))

    def _lower_pairs(self) -> Attempts:
        """Two values by the same amount, to keep a difference or a sum."""
        places = [place for place in self._free() if abs(self.best.values[place]) > 9]
        for pair in combinations(places, 2) if len(places) <= _MAX_TO_PAIR else ():
            drawn = self.best
            if pair[-1] < len(drawn.values):
                least = min(abs(drawn.values[place]) for place in pair)
                yield from self._lower(partial(edits.shifted, drawn, pair, least), least)

    def _scatter(self) -> Attempts:
        """Where the input is a few numbers, failures lie far apart, and bisection falls short."""
        while not self._deps.sizes and len(self.best.values) <= _MAX_TO_PAIR:
            if not (yield from self._try(edits.scattered(self.best, _RESAMPLES))):
                return

    def _lower(
        self, record: Callable[[int], Iterable[Record]], high: int, rough: bool = False
    ) -> Attempts:
        """The least number that still gives a failing record, by bisection."""
        if (yield from self._try(each for n in range(min(high, 3)) for each in record(n))):
            return
        low = 2
        if high - low < 2:
            return
        if (yield from self._try(record(high // 2))):
            high //= 2
        elif rough:
            return
        elif (yield from self._try(record(high - 1))):
            low, high = max(low, high // 2), high - 1
        else:
            return
        while high - low > (1 + high // 4 if rough else 1):
            if (yield from self._try(record(middle := edits.between(low, high)))):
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
            if value != simplest.get(site, 0) and (site in sites if sites else site not in sizes)
        ]

    def _try(self, records: Iterable[Record]) -> _Steps:
        before, tried = self.best, set[int]()

        def simpler() -> Iterator[Drawn]:
            for sites, values in records:
                # Doubled, since -1 and -2 have the same hash.
                key = hash((before.seed, *sites, *(2 * value for value in values)))
                if key not in tried and key not in self._useless:
                    tried.add(key)
                    self._spend(len(values))
                    drawn = self._generator.replay((sites, values), before.seed)
                    if drawn and drawn.rank < before.rank:
                        yield drawn

        self.best = (yield simpler()) or before
        if self.best is before:
            self._useless |= tried
        return self.best is not before

    def _spend(self, draws: int) -> None:
        self._spent += max(draws, len(self.best.text) // _CHARACTERS_A_DRAW) + _DRAWS_A_CALL
        if self._spent > _EFFORT:
            raise OutOfBudget
