"""Choose the values of one input according to its input profile.

A call site is one call of a `Draw` method in the user's `make_input`. The profile has a level,
which limits the sizes, and settings such as a pattern (rising, all equal, ...) for each piece of a
list. A call site's span is how far its values may be from the legal value closest to 0.

A pattern could keep a retry loop from ever ending. So a call site that may be in such a loop has an
allowance of draws, after which it drops its pattern, and later also its span or level.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, pairwise, repeat
from math import ceil, prod
from random import Random
from typing import Any

from verify.drawing import shapes
from verify.drawing.choices import MAX_DRAWS, ChoiceSequence, Pair, simplest
from verify.drawing.dependencies import MAX_SIZE, Dependencies
from verify.drawing.patterns import PATTERNS, Sampler, following
from verify.drawing.profiles import FULL, OPTIONS, WIDE, Key, Profile

# Nested sizes multiply. Once an input has this many draws, a size drawn again gets its least value.
_MAX_REPEATED = 400_000
_SPARE_DRAWS = 8  # The allowance for a list of n values is 2n draws plus this many.
_ANY_VALUE_FROM = 4  # After this many allowances, a call site may draw any legal value.
# A list this short, such as one edge, is not cut into pieces. Its pattern goes on in the next list.
_SHORT = 3
_MAX_FLOAT = 10**300
# Maps a call site that draws a size to the values that its first draws must have.
Pinned = Mapping[int, Sequence[int]]


class Sampling(ChoiceSequence):
    """Proposes the values that a profile asks for. `Draw` then repairs and records them."""

    def __init__(
        self, profile: Profile, deps: Dependencies, seed: int, pinned: Pinned, limit: int
    ) -> None:
        super().__init__(limit)
        self._level, self._is_plain = profile.level, profile.is_plain
        self._deps, self._random = deps, Random(seed)
        # The profile's settings, and those that have been chosen at random since.
        self.settings = dict(profile.settings)
        self._pinned = {call_site: iter(values) for call_site, values in pinned.items()}
        # For each call site, the samplers for its next draws. A sampler maps bounds to a value.
        self._streams: dict[int, Iterator[Sampler]] = {
            call_site: repeat(partial(self._size_or_value, call_site)) for call_site in deps.sizes
        }
        # The samplers for the ordinary values of call sites that also draw a size.
        self._value_streams: dict[int, Iterator[Sampler]] = {}
        self._randoms: dict[Pair, Random] = {}
        self._spans: dict[int, float] = {}
        self._sizes: dict[int, int] = {}
        self._edge_lengths: list[float] = []
        # For each call site, the allowance for its current list and the number of draws so far.
        self._allowance: dict[int, int] = {}
        self._draws: Counter[int] = Counter()

    def propose(self, call_site: int, low: int, high: int) -> int:
        if self._is_plain or call_site in self._deps.retried:
            excess = self._excess(call_site, 1)
            if excess >= _ANY_VALUE_FROM:
                return self._random.randint(low, high)
            if excess and call_site not in self._deps.sizes:
                return self._random.randint(*_within(self._span(call_site), low, high))
        if call_site not in self._streams:
            self._streams[call_site] = self._stream(call_site, self._length(call_site))
        return next(self._streams[call_site])(low, high)

    def propose_many(
        self, call_site: int, count: int, low: int, high: int, distinct: bool
    ) -> Iterable[int]:
        if call_site in self._deps.sizes and not self._is_plain:
            return super().propose_many(call_site, count, low, high, distinct)
        if (excess := self._excess(call_site, count)) < _ANY_VALUE_FROM:
            low, high = _within(self._span(call_site), low, high, count if distinct else 0)
        if count <= _SHORT and not excess:
            if call_site not in self._streams:
                length = max(count, self._length(call_site))
                self._streams[call_site] = self._stream(call_site, length, WIDE)
            return [sample(low, high) for sample in islice(self._streams[call_site], count)]
        # `Draw` replaces a repeat by the next free value, which would leave runs in a permutation.
        if distinct and high - low < 4 * count and (excess or self._is_random(call_site)):
            return self._random.sample(range(low, high + 1), count)
        if excess:
            return [self._random.randint(low, high) for _ in range(count)]
        pieces = self._pieces(call_site, count)
        return [sample(low, high) for sample, n in pieces for _ in range(n)]

    def propose_parents(self, call_site: int, n: int) -> Iterable[int]:
        if self._excess(call_site, n):
            return [self._random.randint(1, vertex) for vertex in range(1, n)]
        return [parent + 1 for parent in self._parents(call_site, n)]

    def propose_edges(self, call_site: int, n: int, m: int, connected: bool) -> Iterable[Pair]:
        random = self._random
        if self._excess(call_site, m):
            return [(random.randint(1, n), random.randint(1, n)) for _ in range(m)]
        used = 1 if connected else self._setting("used", call_site)
        kept = 1 if connected else self._setting("kept", call_site)
        size = min(n, max(ceil(used * n), ceil((2 * m) ** 0.5) + 1))
        tree = ((parent, v) for v, parent in enumerate(self._parents(call_site, size), 1))
        edges = [*islice((edge for edge in tree if kept == 1 or random.random() < kept), m)]
        for piece, places in enumerate(self._cut(m - len(edges))):
            if places:
                extra_edges = shapes.EDGES[self._setting("edges", call_site, piece)]
                edges += islice(extra_edges(self._random_for(call_site, piece), size), len(places))
        labels = [*range(1, n + 1)]
        if self._setting("shuffled", call_site):
            random.shuffle(edges)
            random.shuffle(labels)
        self._edge_lengths = [abs(u - v) / size for u, v in edges]
        if flipped := self._setting("flipped", call_site):
            edges = [(v, u) if random.random() < flipped else (u, v) for u, v in edges]
        return [(labels[u], labels[v]) for u, v in edges]

    def propose_points(self, call_site: int, count: int, low: int, high: int) -> Iterable[Pair]:
        if self._excess(call_site, 0) or not (shape := self._setting("points", call_site)):
            xs = self.propose_many(call_site, count, low, high, False)
            ys = self.propose_many(call_site + 1, count, low, high, False)
            return zip(xs, ys, strict=True)
        self._excess(call_site, count)
        low, high = _within(self._span(call_site), low, high)
        points = shapes.POINTS[shape](self._random_for(call_site, 0), count, high - low)
        if self._setting("shuffled", call_site):
            self._random.shuffle(points)
        return [(min(high, low + max(0, x)), min(high, low + max(0, y))) for x, y in points]

    def propose_grid(self, call_site: int, rows: int, columns: int, last: int) -> Iterable[int]:
        if self._excess(call_site, 0) or not (last and (shape := self._setting("grid", call_site))):
            return self.propose_many(call_site, rows * columns, 0, last, False)
        self._excess(call_site, rows * columns)
        is_wall, random = shapes.GRIDS[shape], self._random_for(call_site, 0)
        cells = ((row, column) for row in range(rows) for column in range(columns))
        return [1 if is_wall(random, *cell, rows, columns) else 0 for cell in cells]

    def _setting(self, kind: str, *where: int) -> Any:
        """Return the setting for a piece, its call site or the whole input, or else choose one."""
        key: Key = (kind, *where)  # type: ignore[assignment]
        if key not in (settings := self.settings):
            wider = key[:2] if key[:2] in settings else key[:1]
            settings[key] = settings[wider] if wider in settings else OPTIONS[kind](self._random)
        return settings[key]

    def _random_for(self, call_site: int, piece: int) -> Random:
        """Return a generator for this piece alone, so other settings do not change the piece."""
        if (call_site, piece) not in self._randoms:
            self._randoms[call_site, piece] = Random(self._setting("seed", call_site, piece))
        return self._randoms[call_site, piece]

    def _cut(self, length: int) -> list[range]:
        cuts = self._setting("cuts") if length > _SHORT else ()
        return [range(*ends) for ends in pairwise([0, *(ceil(c * length) for c in cuts), length])]

    def _pieces(self, call_site: int, length: int) -> list[tuple[Sampler, int]]:
        has_one_per_edge = length == len(self._edge_lengths) > 1
        if has_one_per_edge and (weights := self._setting("weights", call_site)):
            return [(following([*map(shapes.WEIGHTS[weights], self._edge_lengths)]), length)]
        if length <= _SHORT and not self._setting("patterned", call_site):
            return [(self._random_for(call_site, 0).randint, length)]
        return [
            (PATTERNS[self._setting("pattern", call_site, piece)](random, n, self.values), n)
            for piece, places in enumerate(self._cut(length))
            if (n := len(places)) and (random := self._random_for(call_site, piece))
        ]

    def _is_random(self, call_site: int) -> bool:
        return not self._setting("cuts") and self._setting("pattern", call_site, 0) == "random"

    def _stream(self, call_site: int, length: int, span: float | None = None) -> Iterator[Sampler]:
        """Return a sampler for each draw of a list. The last repeats if the list is longer."""
        reach = self._span(call_site) if span is None else span

        def limited(sample: Sampler) -> Sampler:
            return lambda low, high: sample(*_within(reach, low, high))

        pieces = self._pieces(call_site, length)
        if reach != WIDE:
            pieces = [(limited(sample), n) for sample, n in pieces]
        return chain(*(repeat(*piece) for piece in pieces), repeat(pieces[-1][0]))

    def _parents(self, call_site: int, n: int) -> list[int]:
        parents = []
        for piece, vertices in enumerate(self._cut(n)):
            if vertices:
                fraction = self._setting("root", call_site, piece) if piece else 0
                root = round(fraction * (vertices.start - 1))
                shape = self._setting("shape", call_site, piece)
                parents += shapes.parents(self._random_for(call_site, piece), shape, vertices, root)
        return parents

    def _span(self, call_site: int) -> float:
        if call_site not in self._spans:
            if call_site in self._deps.indices:
                self._spans[call_site] = self._setting("index span", call_site)
            else:
                stretch = self._setting("stretch", self._deps.alike.get(call_site, call_site))
                self._spans[call_site] = self._setting("span", call_site) * stretch
        return self._spans[call_site]

    def _excess(self, call_site: int, count: int) -> int:
        """Count `count` more draws, and return how many allowances the call site has used up."""
        if self._is_plain:
            return _ANY_VALUE_FROM
        if call_site not in self._deps.retried:
            return 0
        if call_site not in self._allowance and count:
            self._allowance[call_site] = 2 * max(count, self._length(call_site)) + _SPARE_DRAWS
        self._draws[call_site] += count
        return self._draws[call_site] // self._allowance.get(call_site, 1)

    def _size_or_value(self, call_site: int, low: int, high: int) -> int:
        """Draw a size, or an ordinary value if the call site is reused with very wide bounds."""
        if call_site in self._sizes and (low < 0 or high > MAX_SIZE):
            if call_site not in self._value_streams:
                self._value_streams[call_site] = self._stream(call_site, self._length(call_site))
            return next(self._value_streams[call_site])(low, high)
        if low < 0 and (high <= 0 or self._random.random() < 0.5):
            return -self._size(call_site, -high, -low)
        return self._size(call_site, low, high)

    def _size(self, call_site: int, low: int, high: int) -> int:
        """Choose a size. Restart the pattern and allowance of each list whose length it decides."""
        least, is_repeated = simplest(low, high), call_site in self._sizes
        room = high - least if self._level == FULL else min(high - least, self._level)
        is_looping = self._draws[call_site] >= self._allowance.get(call_site, MAX_DRAWS)
        if (pinned := next(self._pinned.get(call_site, iter(())), None)) is not None:
            value = max(low, min(high, pinned))
        elif is_looping:
            value = self._random.randint(least, min(high, least + room + self._draws[call_site]))
        elif is_repeated and len(self.values) > min(_MAX_REPEATED, 20 + 6 * self._level):
            value = least
        else:
            is_new = is_repeated and self._setting("uneven", call_site)
            setting = OPTIONS["size"](self._random) if is_new else self._setting("size", call_site)
            factor, power = setting
            offset = ceil(factor * min(room + 1, _MAX_FLOAT) ** power) - 1
            value = least + (room if factor == power == 1 else max(0, min(room, offset)))
        previous, self._sizes[call_site] = self._sizes.get(call_site), value
        for counted in self._deps.counts.get(call_site, set()) - self._deps.sizes:
            if not previous == value <= _SHORT:
                self._streams.pop(counted, None)
            if not is_looping:
                self._allowance.pop(counted, None)
                self._draws.pop(counted, None)
        return value

    def _length(self, call_site: int) -> int:
        """Estimate the call site's number of draws, by multiplying the sizes that decide it."""
        counts = self._deps.counts
        counting = {size for size in self._sizes if call_site in counts.get(size, ())}
        innermost = (self._sizes[size] for size in counting if not counts[size] & counting)
        return max(1, min(MAX_DRAWS // 5, prod(innermost)))


def _within(span: float, low: int, high: int, least: int = 0) -> Pair:
    """Narrow the bounds to the span. A span below `least` is widened to `least`."""
    if span == WIDE:
        return low, high
    reach = round(min(high - low, _MAX_FLOAT) ** span if 0 < span < 1 else span)
    reach, centre = reach if reach > least else least, simplest(low, high)
    start, end = centre - reach, centre + reach
    return low if low > start else start, high if high < end else end
