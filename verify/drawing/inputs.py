"""Run `make_input`: in the order of a search, for judge data, and on edited records."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, count, islice
from math import inf
from random import Random
from typing import Any

from verify import tokens
from verify.drawing import styles
from verify.drawing.dependencies import MAX_SIZE, Dependencies, Probe, learn
from verify.drawing.draw import Draw
from verify.drawing.sampling import Sampling
from verify.drawing.styles import FULL, PLAIN, Style
from verify.drawing.tape import MAX_DRAWS, Overrun, Pair, Record, Rejected, Replay, Tape

MAX_CHARACTERS = 32 * 2**20
MakeInput = Callable[[Draw], object]
# How often a rejected input is made again at one level, and until how many draws are spent.
_TRIES, _TRIES_DRAWS = 60, 50_000


@dataclass(frozen=True, eq=False)
class Drawn:
    text: str
    tokens: int
    sites: Sequence[int]
    values: Sequence[int]
    bounds: Mapping[int, Pair]
    # The largest of its sizes, and of its other values but indices.
    size: int
    magnitude: int
    # It seeds Python's `random`, so that a `make_input` that uses it can still be replayed.
    seed: int
    used_random: bool
    # With every choice that was made. An edited record has none.
    style: Style | None

    @property
    def cost(self) -> int:
        """In draws."""
        return max(len(self.values), len(self.text) // 20)

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """What simpler means."""
        values = self.values
        return self.tokens, len(self.text), len(values), sum(map(abs, values)), [*map(abs, values)]


def probed(make_input: MakeInput, probe: Probe) -> Probe:
    try:
        probe.length = len(_text(make_input, probe, 0))
    except Rejected:
        probe.is_rejected = True
    return probe


def sample(
    make_input: MakeInput,
    deps: Dependencies,
    style: Style,
    seed: int,
    pinned: Mapping[int, Sequence[int]],
    limit: int,
) -> Drawn | set[int] | None:
    """None if every try is rejected.

    Past the limit, it gives the sites that were drawing, or raises if nothing can help.
    """
    spent = 0
    for tries in range(_TRIES):
        tape = Sampling(style, deps, seed + tries, pinned, limit)
        try:
            return _drawn(
                make_input, deps, tape, seed + tries, replace(style, choices=tape.choices)
            )
        except Overrun:
            looping = set(tape.sites[len(tape.sites) // 2 :])
            may_be_smaller = deps.surely_loops and not style.is_plain
            if tape.limit == MAX_DRAWS and looping <= deps.redraws and not may_be_smaller:
                raise
            return looping
        except Rejected:
            if (spent := spent + len(tape.values)) > _TRIES_DRAWS and tries:
                break
            if not style.is_plain:
                other = styles.varied(Random(seed - tries), style.level)
                # With small sizes, it would pass for an input of full size.
                other = other.but({("size",): styles.TOP}) if style.level == FULL else other
                style = other if tries else styles.uniform(style.level)
    return None


def replay(make_input: MakeInput, deps: Dependencies, record: Record, seed: int) -> Drawn | None:
    """None if it is rejected, or wants far more draws than the record holds."""
    with suppress(Overrun, Rejected):
        return _drawn(make_input, deps, Replay(record, 2 * len(record[0]) + 100), seed, None)
    return None


def refuse(make_input: MakeInput) -> None:
    raise ValueError("its draw.assume rejects every input that was tried")


def _drawn(
    make_input: MakeInput, deps: Dependencies, tape: Tape, seed: int, style: Style | None
) -> Drawn:
    text = _text(make_input, tape, seed)
    largest = dict.fromkeys(tape.sites, 0)
    magnitude = 0
    for site, value in zip(tape.sites, tape.values, strict=True):
        if not 0 <= value <= MAX_SIZE:  # It is a value, whatever else its site draws.
            magnitude = max(magnitude, abs(value))
        elif value > largest[site]:
            largest[site] = value
    return Drawn(
        text,
        tokens.count(text.encode()),
        tape.sites,
        tape.values,
        tape.bounds,
        max((largest.pop(site, 0) for site in deps.sizes), default=0),
        max([magnitude, *(value for site, value in largest.items() if site not in deps.indices)]),
        seed,
        random.random() != random.Random(seed).random(),
        style,
    )


def _text(make_input: MakeInput, tape: Tape, seed: int) -> str:
    random.seed(seed)
    text = make_input(Draw(tape))
    if not isinstance(text, str):
        raise TypeError(f"it must return the input as a str, and returned {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"its input is over the limit of {MAX_CHARACTERS >> 20} MiB")
    # A stored test is read back in this form, and must then have the same answer.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else text + "\n"


# Calls a function of this module with the user's `make_input` before the other arguments.
Call = Callable[..., Any]
# The same for chunks of such arguments, made on every core. It gives None for a call that fails.
CallMany = Callable[[Callable[..., Any], Iterable[list[tuple[Any, ...]]]], Iterator[Any]]
# If the smallest input has over _SMALL_DRAWS draws, a search has fewer tests, down to this number.
_FEWEST_TESTS, _SMALL_DRAWS = 40, 4000
# The full-size inputs of the opening end at so many draws, but are at least so many.
_FULL_DRAWS, _FULL_FILES = 3_000_000, 6
# After it, the time that each bit length of the level gets, from 1 up. Longer ones get the last.
_SHARES = [0.2, 0.7, 2, 2, 1.5, 1.5, 1.5, 2, 2.5, 2.5, 2, 1, 0.3]
# The level also limits how many values all test cases have together.
_LEAST_BITS = 7
# To run an input takes about as long as so many draws.
_DRAWS_A_RUN, _CHUNK = 400, 64
# So many known inputs in a row mean that few others exist.
_MAX_REPEATS = 1000
# After so many, the rest are plain random ones, since patterns may have hidden some.
_MAX_STYLED_REPEATS = 200
# Where only smaller inputs can be made, sizes fall by this factor at a time, down to about this.
_STEP_DOWN, _MIN_LEVEL = 8, 32
_TRIAL_LEVEL = 5
_CANDIDATE_DRAWS = 3000
# On the way up to full size: where to stop, and where inputs are cheap enough for every pattern.
_MAX_RISING_DRAWS, _MAX_HARD_DRAWS, _HARD_LEVELS = 25_000, 5000, (299, 2999)


class InputGenerator:
    def __init__(self, call: Call, call_many: CallMany) -> None:
        self._call, self._call_many = call, call_many
        self.dependencies = learn(lambda probe: call(probed, probe))
        # Where even the smallest input is large, fewer are made.
        self._stride = 1 + self.dependencies.usual // _SMALL_DRAWS
        self._max_level = FULL
        # How many inputs were asked for at full size, by whether they had it.
        self._at_full_size: Counter[bool] = Counter()
        # The most draws of an input at each level, and the level that is as good as full.
        self._costs: dict[int, int] = {}
        self.top_level = 1
        # The hashes of the search's texts.
        self._seen: set[int] = set()

    def affordable(self, wanted: int) -> int:
        return max(_FEWEST_TESTS, wanted // self._stride)

    @property
    def is_capped(self) -> bool:
        return set(self._at_full_size) == {False} or self._max_level < FULL

    def cost(self, level: int) -> int:
        """The most draws that an input is likely to take, by those that were made."""
        above = min((each for each in self._costs if each >= level), default=max(self._costs))
        return self._costs[above] * level // max(level, min(above, self.top_level), 1)

    def made(self, style: Style, random: Random) -> Drawn:
        return self.sample(style, random.getrandbits(62))

    def sample(self, style: Style, seed: int, pinned: Mapping[int, Sequence[int]] = {}) -> Drawn:
        """If every try is rejected, it has smaller sizes, or else larger ones."""
        level = min(style.level, MAX_SIZE)
        lower = (level // _STEP_DOWN**n for n in range(1, level.bit_length() // 3))
        others = map(styles.uniform, chain(lower, (2**n for n in range(1, 12) if 2**n > level)))
        for each in chain([style], others, [PLAIN] * 20):
            if made := self._unless_rejected(
                each, seed := seed + _TRIES * (each is not style), pinned
            ):
                return self._noted(style, made)
        return self._noted(style, self._call(refuse))

    def many(self, wanted: Iterable[Style], random: Random, chunk: int) -> Iterator[Drawn]:
        """As `made` gives them, but ahead of time and on every core."""
        deps, waiting, rest = self.dependencies, deque[tuple[Style, int]](), iter(wanted)
        # What is learnt meanwhile must not depend on how far ahead the cores are.
        deps, most = replace(deps, redraws={*deps.redraws}), self._max_level

        def chunks() -> Iterator[list[tuple[Any, ...]]]:
            while some := [(style, random.getrandbits(62)) for style in islice(rest, chunk)]:
                waiting.extend(some)
                capped = ((style.at(min(style.level, most)), seed) for style, seed in some)
                yield [(deps, each, seed, {}, self._limit(each)) for each, seed in capped]

        for made in self._call_many(sample, chunks()):
            style, seed = waiting.popleft()
            yield self._noted(style, made) if isinstance(made, Drawn) else self.sample(style, seed)

    def _limit(self, style: Style) -> int:
        """Far more draws than its level explains suggest that `make_input` waits for others."""
        return min(MAX_DRAWS, 20 * self.dependencies.usual + 1000 + 5 * (style.level + 3) ** 3)

    def _unless_rejected(
        self, style: Style, seed: int, pinned: Mapping[int, Sequence[int]]
    ) -> Drawn | None:
        """A loop that does not end gets plainer values, then smaller sizes, then plain ones."""
        deps = self.dependencies
        if not style.is_plain:
            style = style.at(min(style.level, self._max_level))
        limit = self._limit(style)
        while isinstance(made := self._call(sample, deps, style, seed, pinned, limit), set):
            if not made <= deps.redraws:
                deps.redraws |= made
                deps.surely_loops |= limit < MAX_DRAWS
            elif limit < MAX_DRAWS:
                limit = MAX_DRAWS
            elif style.level > _MIN_LEVEL:
                self._max_level = min(style.level, MAX_SIZE) // _STEP_DOWN
                style = style.at(self._max_level)
            else:
                style = PLAIN
        found: Drawn | None = made
        return found

    def _noted(self, wanted: Style, made: Drawn) -> Drawn:
        assert made.style
        if wanted.level == FULL and wanted.choices.get(("size",)) == styles.TOP:
            self._at_full_size[made.style.level == FULL] += 1
        return made

    def replay(self, record: Record, seed: int) -> Drawn | None:
        drawn: Drawn | None = self._call(replay, self.dependencies, record, seed)
        return drawn

    def has_made(self, drawn: Drawn) -> bool:
        return hash(drawn.text) in self._seen

    def search(self, seed: int) -> Iterator[Drawn]:
        """Different inputs, for as long as there seem to be more."""
        random, repeats = Random(seed), 0
        self._seen = set()
        opening = map(self._measured, chain(self.rising(random), self._full(random)))
        styled = chain(opening, self._later(Random(random.random())))
        while True:
            drawn = next(styled) if repeats < _MAX_STYLED_REPEATS else self.made(PLAIN, random)
            repeats = repeats + 1 if self.has_made(drawn) else 0
            if repeats == _MAX_REPEATS:
                return
            if not repeats:
                self._seen.add(hash(drawn.text))
                yield drawn

    def rising(self, random: Random) -> Iterator[Drawn]:
        """From the simplest input up to nearly full size, with no long step."""
        deps = self.dependencies
        # A pattern that keeps a loop from ending is cheapest to find in a small input.
        for style in styles.hard(_TRIAL_LEVEL, deps) if self._stride == 1 else ():
            self.sample(style, 0)
        small = chain(styles.tiny(random, deps), styles.steps(random))
        yield from (self.made(style, random) for style in islice(small, 0, None, self._stride))
        for style in styles.growing(deps):
            yield (made := self.made(style, random))
            if made.size < style.level or len(made.values) > _MAX_RISING_DRAWS:
                return
            if len(made.values) < _MAX_HARD_DRAWS and style.level in _HARD_LEVELS:
                yield from (self.made(each, random) for each in styles.hard(style.level, deps))

    def _measured(self, drawn: Drawn) -> Drawn:
        assert drawn.style
        level = drawn.style.level
        self._costs[level] = max(self._costs.get(level, 0), drawn.cost)
        self.top_level = max(self.top_level, min(drawn.size, drawn.cost))
        return drawn

    def _full(self, random: Random) -> Iterator[Drawn]:
        hard, spent = styles.hard(FULL, self.dependencies), 1
        for made in self.many(islice(hard, _FULL_FILES), Random(random.random()), 1):
            yield made
            spent += made.cost
        more = max(0, _FULL_DRAWS * _FULL_FILES // spent - _FULL_FILES)
        yield from self.many(islice(hard, more), Random(random.random()), 1)

    def candidates(self, random: Random, count: int) -> Iterator[Drawn]:
        """For judge data: those that rise to nearly full size, and then so many cheap ones."""
        yield from map(self._measured, self.rising(random))
        later = self._later(Random(random.random()), _CANDIDATE_DRAWS)
        yield from islice(later, count // self._stride)

    def _later(self, random: Random, most_draws: float = inf) -> Iterator[Drawn]:
        """Each scale gets its share of the time, so the larger are the rarer."""
        bits = range(1, max(_LEAST_BITS, self.top_level.bit_length()) + 2)
        shares = chain(_SHARES, (_SHARES[-1] for _ in count()))
        draws = (self.cost(1 << each) // 2 for each in bits)
        costs = (_DRAWS_A_RUN + n if n <= most_draws or not i else inf for i, n in enumerate(draws))
        weights = [*accumulate(share / cost for cost, share in zip(costs, shares, strict=False))]

        def style() -> Style:
            (length,) = random.choices(bits, cum_weights=weights)
            level = random.randrange(1 << length - 1, 1 << length)
            return styles.varied(random, FULL if length == bits[-1] else level)

        yield from self.many((style() for _ in count()), random, max(1, _CHUNK // self._stride))
