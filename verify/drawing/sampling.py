"""Choose the values of one input by its style. Styles are tried small first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import cycle
from math import isqrt, prod
from random import Random

from verify.drawing import patterns
from verify.drawing.dependencies import Dependencies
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
_MIXTURE = [*PATTERNS, *["random"] * 10, "related", "related", "edge"]


class Sampling(Tape):
    """`pinned` gives the first values of some sizes."""

    def __init__(
        self, style: Style, deps: Dependencies, seed: int, pinned: Mapping[int, Sequence[int]]
    ) -> None:
        # Far more draws than its level explains show that `make_input` waits for other values.
        likely = 20 * deps.usual + 50 * (style.level + 3) ** 3
        super().__init__(MAX_DRAWS if deps.redraws else likely)
        self._style, self._deps, self._random = style, deps, Random(seed)
        self._pinned = {site: iter(values) for site, values in pinned.items()}
        self._samplers: dict[int, Sampler] = {s: partial(self._size, s) for s in deps.sizes}
        self._sizes: dict[int, int] = {}
        self._order: dict[int, int] = {}
        # Strings over a whole alphabet seldom repeat anything.
        self._letters = WIDE if style.shape else self._random.choice([1, 1, 1, 2, 2, 3, WIDE])

    def propose(self, site: int, low: int, high: int) -> int:
        if site not in self._samplers:
            self._samplers[site] = self._sampler(site, self._length(site), self._span(site))
        return self._samplers[site](low, high)

    def propose_many(
        self, site: int, count: int, low: int, high: int, distinct: bool
    ) -> Iterable[int]:
        if site in self._deps.sizes:
            return super().propose_many(site, count, low, high, distinct)
        pattern = self._pattern(site)
        if distinct and pattern == "random" and high - low < 4 * count:
            return self._random.sample(range(low, high + 1), count)
        span = min(self._span(site), self._letters if low == 0 and high < 128 else WIDE)
        span = max(span, count) if distinct else span
        sample = self._sampler(site, count, span, pattern)
        return (sample(low, high) for _ in range(count))

    def propose_edges(self, site: int, n: int, m: int) -> Iterable[tuple[int, int]]:
        shape = None if self._deps.redraws else self._style.shape
        return patterns.shaped_edges(self._random, n, m, shape) if m else ()

    def _size(self, site: int, low: int, high: int) -> int:
        style, is_repeated = self._style, site in self._sizes
        order = [*self._sizes, site].index(site)
        least = simplest(low, high)
        top = min(high, least + style.level)
        if (pinned := next(self._pinned.get(site, iter(())), None)) is not None:
            value = max(low, min(high, pinned))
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
        if span == WIDE and not self._deps.redraws:
            return pattern
        patience = 2 * length + 8 if self._deps.redraws else MAX_DRAWS

        def sample(low: int, high: int) -> int:
            nonlocal patience
            if (patience := patience - 1) < 0:
                return self._random.randint(low, high)
            centre = simplest(low, high)
            if span == WIDE:
                return pattern(low, high)
            return pattern(max(low, centre - span), min(high, centre + span))

        return sample
