"""Choose the values of one input by its style. Styles are tried small first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import cycle
from math import isqrt, prod
from random import Random

from verify.drawing import patterns
from verify.drawing.dependencies import MAX_SIZE, Dependencies
from verify.drawing.patterns import PATTERNS, TREES, Sampler
from verify.drawing.tape import MAX_DRAWS, Tape, simplest

FULL = 10**18
SMALL_SPAN, SMALL_LEVEL = 3, 100
# For each of the smallest levels, how many inputs it gets.
_TINY = [8, 16, 24, 28, 28, 20]
# The steps are short, so that an exponential reference is seen to be slow before it overflows.
_STEPS = [7, 9, 11, 15, 19, 23, 27, 31, 39, 49, 63, 99]
_A_STEP, _AFTER_THE_STEPS = 4, 120
_SPANS = [1, 2, 3, 3, 5, 5, 10, 10, 30, 100, 10**4, 10**6, *[FULL**2] * 6]
WIDE = _SPANS[-1]


class Sizes(Enum):
    """How the sizes of one input use its level."""

    ALL = "all sizes"
    ANY = "random sizes"
    UNEVEN = "uneven sizes"
    FIRST_LOW = "the first size lowest"
    SECOND_LOW = "the second size lowest"
    SQUARE = "the first size near its square root"


@dataclass(frozen=True)
class Style:
    # How far a size may be above its lower bound, and a value away from 0.
    level: int
    span: int = WIDE
    sizes: Sizes = Sizes.ALL
    # With None, each list and each graph takes its own.
    pattern: str | None = "random"
    shape: str | None = "random"
    # In place of a pattern: bit i says whether the i-th list or value is at its highest.
    corner: int | None = None

    def words(self, deps: Dependencies) -> str:
        is_small, parts = self.level < SMALL_LEVEL, []
        if deps.sizes and (is_small or self.sizes is Sizes.ALL):
            parts.append(
                "small" if is_small else "full size" if self.level == FULL else "medium size"
            )
        elif deps.sizes:
            parts.append(self.sizes.value)
        if deps.has_edges:
            parts.append(f"{self.shape or 'any'} shape")
        values = f"{self.pattern or 'mixed'}{' small' if self.span <= SMALL_LEVEL else ''} values"
        return ", ".join([*parts, values if self.corner is None else "lowest and highest values"])


SIMPLEST = Style(0, 0)
# Every draw is uniform between its bounds, whatever fxx has inferred of it.
PLAIN = Style(FULL, sizes=Sizes.ANY, pattern="plain random")


def tiny(random: Random) -> Iterator[Style]:
    yield SIMPLEST
    for level, times in enumerate(_TINY):
        yield Style(level, SMALL_SPAN)
        corners = [-1, *range(7 if level in (0, 2) else 1)]
        yield from (Style(level, shape=None, corner=each) for each in corners)
        yield from (varied(random, level) for _ in range(times - 3))


def steps(random: Random) -> Iterator[Style]:
    for level in _STEPS:
        yield Style(level, SMALL_SPAN)
        yield from (varied(random, level) for _ in range(_A_STEP - 1))
    yield from (varied(random, random.randint(4, 15)) for _ in range(_AFTER_THE_STEPS))


def climb(deps: Dependencies) -> Iterator[Style]:
    """Sizes of 300, 1,000, 3,000 and so on."""
    levels = (digit * 10**power - 1 for power in range(2, 8) for digit in (3, 10))
    return (_largest(level, deps) for level in levels)


def hard(level: int, deps: Dependencies) -> Iterator[Style]:
    """Every pattern and shape, those that break the most first."""
    base = _largest(level, deps)
    styles = [replace(base, pattern=p, shape=s) for p, s in zip(PATTERNS, cycle(TREES))]
    yield from styles[:5]
    yield Style(level) if deps.is_shared else replace(base, span=1, shape=None)
    ways = [*Sizes] if len(deps.sizes) > 1 else [Sizes.ANY]
    yield from (Style(level, sizes=each) for each in ways if each not in (Sizes.ALL, base.sizes))
    yield from (replace(base, corner=each) for each in (1, 2))
    yield from styles[5:]
    yield from (replace(each, span=1) for each in styles[11:16])


def _largest(level: int, deps: Dependencies) -> Style:
    return Style(level, sizes=Sizes.FIRST_LOW if deps.is_shared else Sizes.ALL)


def varied(random: Random, level: int) -> Style:
    named = random.choice([*PATTERNS])
    pattern = random.choice(["random", "random", "random", "copied", None, None, named])
    sizes = random.choice([*Sizes, *[Sizes.ALL, Sizes.ANY, Sizes.UNEVEN] * 3])
    if random.random() < 0.05:
        return Style(level, WIDE, sizes, None, None, random.getrandbits(16))
    return Style(level, random.choice(_SPANS), sizes, pattern, None)


def span_within(random: Random, span: int) -> int:
    return min(span, random.choice([*_SPANS, *[WIDE] * len(_SPANS)]))


# Past so many draws, a size that is drawn again takes its lowest value: sizes multiply.
_MAX_REPEATED = 400_000
# A site may draw twice what its sizes explain and so many more. At so many times that, it is plain.
_SPARE_DRAWS, _ANY_VALUE_FROM = 8, 4
_MIXTURE = [*PATTERNS, *["random"] * 10, "related", "related", "edge"]


class Sampling(Tape):
    """`pinned` gives the first values of some sizes.

    A site that may be in a loop gives up its pattern once it has drawn more than the sizes explain,
    and later its span or level too.
    """

    def __init__(
        self,
        style: Style,
        deps: Dependencies,
        seed: int,
        pinned: Mapping[int, Sequence[int]],
        limit: int = MAX_DRAWS,
    ) -> None:
        super().__init__(limit)
        self._style, self._deps, self._random = style, deps, Random(seed)
        self._pinned = {site: iter(values) for site, values in pinned.items()}
        self._samplers: dict[int, Sampler] = {s: partial(self._at_size, s) for s in deps.sizes}
        self._values: dict[int, Sampler] = {}
        self._sizes: dict[int, int] = {}
        self._order: dict[int, int] = {}
        # Strings over a whole alphabet seldom repeat anything.
        self._letters = WIDE if style.shape else self._random.choice([1, 1, 1, 2, 2, 3, WIDE])
        # For each site, how many draws its present list was likely to take, and has taken.
        self._likely: dict[int, int] = {}
        self._taken: Counter[int] = Counter()
        self._is_plain = style == PLAIN

    def propose(self, site: int, low: int, high: int) -> int:
        if self._is_plain or site in self._deps.redraws:
            excess = self._excess(site, 1)
            if excess >= _ANY_VALUE_FROM:
                return self._random.randint(low, high)
            if excess and site not in self._deps.sizes:
                return self._random.randint(*_within(self._span(site), low, high))
        if site not in self._samplers:
            self._samplers[site] = self._sampler(site, self._length(site), self._span(site))
        return self._samplers[site](low, high)

    def propose_many(
        self, site: int, count: int, low: int, high: int, distinct: bool
    ) -> Iterable[int]:
        if site in self._deps.sizes and not self._is_plain:
            return super().propose_many(site, count, low, high, distinct)
        excess = self._excess(site, count)
        pattern = "random" if excess else self._pattern(site)
        if distinct and pattern == "random" and high - low < 4 * count:
            return self._random.sample(range(low, high + 1), count)
        if excess >= _ANY_VALUE_FROM:
            return (self._random.randint(low, high) for _ in range(count))
        span = min(self._span(site), self._letters if low == 0 and high < 128 else WIDE)
        span = max(span, count) if distinct else span
        sample = self._sampler(site, count, span, pattern)
        return (sample(low, high) for _ in range(count))

    def propose_edges(self, site: int, n: int, m: int) -> Iterable[tuple[int, int]]:
        shape = self._style.shape
        if self._excess(site, m):
            if self._is_plain or self._random.random() < 0.5:
                return ((self._random.randint(1, n), self._random.randint(1, n)) for _ in range(m))
            shape = None
        return patterns.shaped_edges(self._random, n, m, shape) if m else ()

    def _excess(self, site: int, count: int) -> int:
        """How many times over the site has drawn what was likely, with these draws."""
        if self._is_plain:
            return _ANY_VALUE_FROM
        if site not in self._deps.redraws:
            return 0
        if site not in self._likely:
            self._likely[site] = 2 * max(count, self._length(site)) + _SPARE_DRAWS
        self._taken[site] += count
        return self._taken[site] // self._likely[site]

    def _at_size(self, site: int, low: int, high: int) -> int:
        """One site can draw a size and then a value, as in a comprehension over their bounds."""
        if site in self._sizes and (low < 0 or high > MAX_SIZE):
            if site not in self._values:
                self._values[site] = self._sampler(site, self._length(site), self._span(site))
            return self._values[site](low, high)
        if low < 0 and (high <= 0 or self._random.random() < 0.5):
            return -self._size(site, -high, -low)
        return self._size(site, low, high)

    def _size(self, site: int, low: int, high: int) -> int:
        style, is_repeated = self._style, site in self._sizes
        order = [*self._sizes, site].index(site)
        least = simplest(low, high)
        top = high if style.level == FULL else min(high, least + style.level)
        is_looping = self._taken[site] >= self._likely.get(site, MAX_DRAWS)
        if (pinned := next(self._pinned.get(site, iter(())), None)) is not None:
            value = max(low, min(high, pinned))
        elif is_looping:
            value = self._random.randint(least, min(high, top + self._taken[site]))
        elif is_repeated and len(self.values) > min(_MAX_REPEATED, 20 + 6 * style.level):
            value = least
        elif style.sizes is Sizes.ANY or (
            is_repeated and top < SMALL_LEVEL and style.shape is None
        ):
            value = max(self._random.randint(least, top) for _ in range(2))
        elif style.sizes is Sizes.UNEVEN and order:
            value = least + min(top - least, self._random.randint(0, 2 * isqrt(top - least)))
        elif (style.sizes, order) in ((Sizes.FIRST_LOW, 0), (Sizes.SECOND_LOW, 1)):
            value = least
        elif (style.sizes, order) == (Sizes.SQUARE, 0):
            value = min(top, least + isqrt(2 * (top - least)))
        else:
            value = top
        self._sizes[site] = value
        for each in self._deps.counts.get(site, set()) - self._deps.sizes:
            self._samplers.pop(each, None)  # A new list starts.
            if not is_looping:
                self._likely.pop(each, None)
                self._taken.pop(each, None)
        return value

    def _length(self, site: int) -> int:
        counts = self._deps.counts
        over = {each for each in self._sizes if site in counts.get(each, ())}
        innermost = (self._sizes[each] for each in over if not counts[each] & over)
        return max(1, min(MAX_DRAWS // 5, prod(innermost)))

    def _pattern(self, site: int) -> str:
        if (corner := self._style.corner) is not None:
            bit = self._order.setdefault(site, len(self._order))
            return "highest" if corner >> bit & 1 else "lowest"
        return self._style.pattern or self._random.choice(_MIXTURE)

    def _span(self, site: int) -> int:
        style = self._style
        if site in self._deps.indices or style.corner is not None:
            return WIDE
        return style.span if style.pattern else span_within(self._random, style.span)

    def _sampler(self, site: int, length: int, span: int, name: str | None = None) -> Sampler:
        pattern = PATTERNS[name or self._pattern(site)](self._random, length, self.values)
        if span == WIDE:
            return pattern
        return lambda low, high: pattern(*_within(span, low, high))


def _within(span: int, low: int, high: int) -> tuple[int, int]:
    centre = simplest(low, high)
    return (low, high) if span == WIDE else (max(low, centre - span), min(high, centre + span))
