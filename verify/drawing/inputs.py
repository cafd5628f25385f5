"""Run `make_input`: in the order of a search, for judge data, and on edited records."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any

from verify import tokens
from verify.drawing import sampling
from verify.drawing.dependencies import MAX_SIZE, Dependencies, Probe, learn
from verify.drawing.draw import Draw
from verify.drawing.sampling import FULL, PLAIN, Sampling, Style
from verify.drawing.tape import MAX_DRAWS, Overrun, Record, Replay, Tape

MAX_CHARACTERS = 32 * 2**20
MakeInput = Callable[[Draw], object]


@dataclass(frozen=True, eq=False)
class Drawn:
    text: str
    tokens: int
    sites: Sequence[int]
    values: Sequence[int]
    # The largest of its sizes, and of its other values but indices.
    size: int
    magnitude: int
    # It seeds Python's `random`, so that a `make_input` that uses it can still be replayed.
    seed: int
    used_random: bool

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """What simpler means."""
        values = self.values
        return self.tokens, len(self.text), len(values), sum(map(abs, values)), [*map(abs, values)]


def probed(make_input: MakeInput, probe: Probe) -> Probe:
    probe.length = len(_text(make_input, probe, 0))
    return probe


def sample(
    make_input: MakeInput,
    deps: Dependencies,
    style: Style,
    seed: int,
    pinned: Mapping[int, Sequence[int]],
    limit: int,
) -> Drawn | set[int]:
    """Past the limit, it gives the sites that were drawing, or raises if nothing can help."""
    tape = Sampling(style, deps, seed, pinned, limit)
    try:
        return _drawn(make_input, deps, tape, seed)
    except Overrun:
        looping = set(tape.sites[len(tape.sites) // 2 :])
        may_be_smaller = deps.surely_loops and style != PLAIN
        if tape.limit == MAX_DRAWS and looping <= deps.redraws and not may_be_smaller:
            raise
        return looping


def replay(make_input: MakeInput, deps: Dependencies, record: Record, seed: int) -> Drawn | None:
    """None if it wants far more draws than the record holds."""
    try:
        return _drawn(make_input, deps, Replay(record, 2 * len(record[0]) + 100), seed)
    except Overrun:
        return None


def _drawn(make_input: MakeInput, deps: Dependencies, tape: Tape, seed: int) -> Drawn:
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
        max((largest.pop(site, 0) for site in deps.sizes), default=0),
        max([magnitude, *(value for site, value in largest.items() if site not in deps.indices)]),
        seed,
        random.random() != random.Random(seed).random(),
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
# The opening of a search has fewer inputs than this.
CORE = 500
# So many reach the first few of full size.
SHORT_CORE = 370
_LEAST_CORE, _SMALL_DRAWS = 40, 4000
# The full-size inputs of the opening end at so many draws, but are at least so many.
_FULL_DRAWS, _FULL_FILES = 3_000_000, 6
# After it, large inputs may take this many draws for each input that is made.
_DRAWS_A_FILE = 1000
# So many known inputs in a row mean that few others exist.
_MAX_REPEATS = 1000
# After so many, the rest are plain random ones, since patterns may have hidden some.
_MAX_STYLED_REPEATS = 200
# Where a loop ends only in smaller inputs, sizes fall by this factor at a time, down to about this.
_STEP_DOWN, _MIN_LEVEL = 8, 32
_TRIAL_LEVEL = 5
# On the way up to full size: where to stop, and where inputs are cheap enough for every pattern.
_MAX_RISING_DRAWS, _MAX_HARD_DRAWS, _HARD_LEVELS = 25_000, 5000, (299, 2999)


class InputGenerator:
    def __init__(self, call: Call) -> None:
        self._call = call
        self.dependencies = learn(lambda probe: call(probed, probe))
        # Where even the smallest input is large, fewer are made.
        self._stride = 1 + self.dependencies.usual // _SMALL_DRAWS
        self._max_level = FULL
        # The hashes of the search's texts.
        self._seen: set[int] = set()

    def core(self, is_short: bool) -> int:
        return max(_LEAST_CORE, (SHORT_CORE if is_short else CORE) // self._stride)

    def sample(self, style: Style, seed: int, pinned: Mapping[int, Sequence[int]] = {}) -> Drawn:
        return self._sampled(style, seed, pinned)[1]

    @property
    def is_capped(self) -> bool:
        return self._max_level < FULL

    def _sampled(
        self, style: Style, seed: int, pinned: Mapping[int, Sequence[int]]
    ) -> tuple[Style, Drawn]:
        """A loop that does not end gets plainer values, then smaller sizes, then plain ones."""
        deps = self.dependencies
        if style != PLAIN and style.level > self._max_level:
            style = replace(style, level=self._max_level)
        # Far more draws than its level explains suggest that `make_input` waits for other values.
        limit = 20 * deps.usual + 1000 + 5 * (style.level + 3) ** 3
        while isinstance(made := self._call(sample, deps, style, seed, pinned, limit), set):
            if not made <= deps.redraws:
                deps.redraws |= made
                deps.surely_loops |= limit < MAX_DRAWS
            elif limit < MAX_DRAWS:
                limit = MAX_DRAWS
            elif style.level > _MIN_LEVEL:
                self._max_level = min(style.level, MAX_SIZE) // _STEP_DOWN
                style = replace(style, level=self._max_level)
            else:
                style = PLAIN
        return style, made

    def replay(self, record: Record, seed: int) -> Drawn | None:
        drawn: Drawn | None = self._call(replay, self.dependencies, record, seed)
        return drawn

    def has_made(self, drawn: Drawn) -> bool:
        return hash(drawn.text) in self._seen

    def search(self, seed: int) -> Iterator[tuple[Style, Drawn]]:
        """Different inputs, for as long as there seem to be more."""
        random, repeats = Random(seed), 0
        self._seen = set()
        styled = chain(self.rising(random), self._full(random), self._later(random))
        while True:
            style, drawn = (
                next(styled) if repeats < _MAX_STYLED_REPEATS else self.made(PLAIN, random)
            )
            repeats = repeats + 1 if self.has_made(drawn) else 0
            if repeats == _MAX_REPEATS:
                return
            if not repeats:
                self._seen.add(hash(drawn.text))
                yield style, drawn

    def rising(self, random: Random) -> Iterator[tuple[Style, Drawn]]:
        """From the simplest input up to nearly full size, with no long step."""
        # A pattern that keeps a loop from ending is cheapest to find in a small input.
        for style in sampling.hard(_TRIAL_LEVEL, self.dependencies) if self._stride == 1 else ():
            self.sample(style, 0)
        for style in islice(
            chain(sampling.tiny(random), sampling.steps(random)), 0, None, self._stride
        ):
            yield self.made(style, random)
        for style in sampling.climb(self.dependencies):
            yield (made := self.made(style, random))
            if made[1].size < style.level or len(made[1].values) > _MAX_RISING_DRAWS:
                return
            if len(made[1].values) < _MAX_HARD_DRAWS and style.level in _HARD_LEVELS:
                yield from (
                    self.made(each, random)
                    for each in sampling.hard(style.level, self.dependencies)
                )

    def made(self, style: Style, random: Random) -> tuple[Style, Drawn]:
        return self._sampled(style, random.getrandbits(62), {})

    def _full(self, random: Random) -> Iterator[tuple[Style, Drawn]]:
        spent = 0
        for number, style in enumerate(sampling.hard(FULL, self.dependencies)):
            if spent > _FULL_DRAWS and number >= _FULL_FILES:
                return
            yield (made := self.made(style, random))
            spent += _cost(made[1])

    def _later(self, random: Random) -> Iterator[tuple[Style, Drawn]]:
        credit = -_DRAWS_A_FILE * CORE
        while True:
            if credit > 0:
                level = random.choice([FULL, random.getrandbits(random.randint(6, 18))])
            else:
                level = random.getrandbits(random.choice([2, 3, 3, 3, 4, 4, 5, 7]))
            yield (made := self.made(sampling.varied(random, level), random))
            credit += _DRAWS_A_FILE - _cost(made[1])


def _cost(drawn: Drawn) -> int:
    return max(len(drawn.values), len(drawn.text) // 20)
