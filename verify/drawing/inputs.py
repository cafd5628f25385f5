"""Run the user's `make_input` to make inputs for a search, for judge data and for shrinking.

A draw is one integer that `make_input` asks for, and a call site is the call in its code that asks.
A record lists an input's draws. An input profile guides new draws: its level limits the sizes, such
as n, and its settings give the patterns. With a plain profile, every draw is uniform.

The functions that take `make_input` run in the problem file's process. `InputGenerator` calls them.
"""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, count, islice
from math import inf
from random import Random
from typing import Any, cast

from verify import tokens
from verify.drawing import profiles
from verify.drawing.choices import MAX_DRAWS, ChoiceSequence, Overrun, Record, Rejected, Replay
from verify.drawing.dependencies import MAX_SIZE, Dependencies, Probe, learn
from verify.drawing.draw import Draw
from verify.drawing.profiles import FULL, PLAIN, Profile
from verify.drawing.sampling import Pinned, Sampling

MAX_CHARACTERS = 32 * 2**20
MakeInput = Callable[[Draw], object]
_TRIES = 60  # The most attempts at one level to make an input that `draw.assume` accepts.
_TRIES_DRAWS = 50_000  # The attempts also end once they have taken this many draws.


@dataclass(frozen=True, eq=False)
class Drawn:
    """One input, with the draws that produced it."""

    text: str
    tokens: int
    call_sites: Sequence[int]
    values: Sequence[int]
    bounds: Mapping[int, tuple[int, int]]
    size: int  # The largest size.
    magnitude: int  # The largest absolute value that is neither a size nor bounded by one.
    # The seed of Python's `random`, so that a `make_input` that uses that module can be replayed.
    seed: int
    used_random: bool
    # The profile, including the settings chosen at random. It is None for a replayed record.
    profile: Profile | None

    @property
    def cost(self) -> int:
        """Estimate the work of making this input, in draws."""
        return max(len(self.values), len(self.text) // 20)

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """Return a sort key that puts simpler inputs first."""
        values = self.values
        return self.tokens, len(self.text), len(values), sum(map(abs, values)), [*map(abs, values)]


def probed(make_input: MakeInput, probe: Probe) -> Probe:
    try:
        probe.length = len(_text(make_input, probe, 0))
    except Rejected:
        probe.is_rejected = True
    return probe


def sample(
    make_input: MakeInput, deps: Dependencies, profile: Profile, seed: int, pinned: Pinned, cap: int
) -> Drawn | set[int] | None:
    """Make an input with this profile, or return None if `draw.assume` rejects every attempt.

    If it takes over `cap` draws, return the call sites that seem to be in a retry loop. The caller
    can then try again with other values. If that cannot help, raise `Overrun`.
    """
    spent = 0
    for tries in range(_TRIES):
        choices = Sampling(profile, deps, seed + tries, pinned, cap)
        try:
            # The choice sequence adds to its settings while the input is made.
            completed = replace(profile, settings=choices.settings)
            return _drawn(make_input, deps, choices, seed + tries, completed)
        except Overrun:
            looping = set(choices.call_sites[len(choices.call_sites) // 2 :])
            may_be_smaller = deps.has_retry_loop and not profile.is_plain
            if choices.limit == MAX_DRAWS and looping <= deps.retried and not may_be_smaller:
                raise
            return looping
        except Rejected:
            if (spent := spent + len(choices.values)) > _TRIES_DRAWS and tries:
                break
            if not profile.is_plain:
                other = profiles.varied(Random(seed - tries), profile.level)
                # Keep the sizes at their largest, or a small input would be counted as full size.
                other = other.updated({("size",): profiles.TOP}) if profile.level == FULL else other
                profile = other if tries else profiles.uniform(profile.level)
    return None


def replay(make_input: MakeInput, deps: Dependencies, record: Record, seed: int) -> Drawn | None:
    """Make an input from a record. Return None if it is rejected or needs far more draws."""
    with suppress(Overrun, Rejected):
        return _drawn(make_input, deps, Replay(record, 2 * len(record[0]) + 100), seed, None)
    return None


def refuse(make_input: MakeInput) -> None:
    """Raise in the problem file's process, so that the error is reported against `make_input`."""
    raise ValueError("draw.assume rejects every input that was tried: loosen its condition")


def _drawn(
    make_input: MakeInput,
    deps: Dependencies,
    choices: ChoiceSequence,
    seed: int,
    profile: Profile | None,
) -> Drawn:
    text = _text(make_input, choices, seed)
    largest = dict.fromkeys(choices.call_sites, 0)
    magnitude = 0
    for call_site, value in zip(choices.call_sites, choices.values, strict=True):
        if not 0 <= value <= MAX_SIZE:  # Not a size, even if its call site also draws sizes.
            magnitude = max(magnitude, abs(value))
        elif value > largest[call_site]:
            largest[call_site] = value
    size = max((largest.pop(call_site, 0) for call_site in deps.sizes), default=0)
    others = (value for call_site, value in largest.items() if call_site not in deps.indices)
    magnitude = max([magnitude, *others])
    used_random = random.random() != random.Random(seed).random()
    draws = choices.call_sites, choices.values, choices.bounds
    token_count = tokens.count(text.encode())
    return Drawn(text, token_count, *draws, size, magnitude, seed, used_random, profile)


def _text(make_input: MakeInput, choices: ChoiceSequence, seed: int) -> str:
    random.seed(seed)
    text = make_input(Draw(choices))
    if not isinstance(text, str):
        raise TypeError(f"it must return the input as a str, but returned {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"its input is over the limit of {MAX_CHARACTERS >> 20} MiB")
    # Normalise the text as reading a stored test does, so that both have the same answer.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else text + "\n"


# `call(function, *args)` runs `function(make_input, *args)` in the problem file's process.
Call = Callable[..., Any]
# Makes such calls on all CPU cores, for chunks of argument tuples. A failed call gives None.
CallMany = Callable[[Callable[..., Any], Iterable[list[tuple[Any, ...]]]], Iterator[Any]]
_SMALL_DRAWS = 4000  # If even small inputs take this many draws, fewer tests are run.
_FEWEST_TESTS = 40  # The number of tests is never reduced below this.
_FULL_DRAWS = 3_000_000  # The first full-size inputs of a search total about this many draws.
_FULL_TESTS = 6  # At least this many of those inputs are made.
# How random inputs share the time between levels 1, 2-3, 4-7 and so on. The last share repeats.
_TIME_SHARES = [0.2, 0.7, 2, 2, 1.5, 1.5, 1.5, 2, 2.5, 2.5, 2, 1, 0.3]
# Levels below 2**7 are tried even if all sizes are smaller: a level also limits the sum of sizes.
_LEAST_BITS = 7
_RUN_COST = 400  # Running a solution once takes about as long as this many draws.
_CHUNK = 64  # A worker process makes up to this many inputs at a time.
_REPEATS_BEFORE_PLAIN = 200  # After this many duplicates in a row, a search uses the plain profile.
_MAX_REPEATS = 1000  # After this many duplicates in a row, the search ends.
_MAX_SEEN = 10**6  # An endless search forgets its earlier inputs after this many.
_STEP_DOWN = 8  # If large inputs cannot be made, the level is repeatedly divided by this.
_MIN_LEVEL = 32  # If a retry loop does not end even at this level, the plain profile is used.
_TRIAL_LEVEL = 5  # Retry loops are first detected on inputs of this level.
_CANDIDATE_DRAWS = 3000  # Random candidates for judge data take at most about this many draws.
_MAX_RISING_DRAWS = 25_000  # `rising` ends once an input takes more draws than this.
_HARD_LEVELS = (299, 2999)  # At these levels, `rising` also tries every pattern and shape.
_MAX_HARD_DRAWS = 5000  # It does so only if an input of that level takes fewer draws than this.


class InputGenerator:
    def __init__(self, call: Call, call_many: CallMany) -> None:
        self._call, self._call_many = call, call_many
        self.dependencies = learn(lambda probe: call(probed, probe))
        # Only one in `_stride` of the small inputs is made, if even those take many draws.
        self._stride = 1 + self.dependencies.small_draws // _SMALL_DRAWS
        self._max_level = FULL
        # The number of requests for a full-size input that were met (True) and not met (False).
        self._at_full_size: Counter[bool] = Counter()
        self._costs: dict[int, int] = {}  # The highest `Drawn.cost` seen at each level.
        self.top_level = 1  # Above this level, inputs stop growing.
        self._seen: set[int] = set()  # The hashes of the texts that the current search has yielded.

    def affordable(self, wanted: int) -> int:
        """Return how many tests to run instead of `wanted`: fewer if every input is large."""
        return max(_FEWEST_TESTS, wanted // self._stride)

    @property
    def is_capped(self) -> bool:
        """Tell whether `draw.assume` or an endless loop has prevented inputs of full size."""
        return set(self._at_full_size) == {False} or self._max_level < FULL

    def cost(self, level: int) -> int:
        """Estimate the most draws that an input of this level takes, from the inputs so far."""
        if not self._costs:
            return self.dependencies.small_draws
        above = min((known for known in self._costs if known >= level), default=max(self._costs))
        return self._costs[above] * level // max(level, min(above, self.top_level), 1)

    def made(self, profile: Profile, random: Random) -> Drawn:
        return self.sample(profile, random.getrandbits(62))

    def sample(self, profile: Profile, seed: int, pinned: Pinned | None = None) -> Drawn:
        """Make an input. If the profile's inputs are rejected, try smaller and then larger ones."""
        level = min(profile.level, MAX_SIZE)
        lower = (level // _STEP_DOWN**n for n in range(1, level.bit_length() // 3))
        others = map(profiles.uniform, chain(lower, (2**n for n in range(1, 12) if 2**n > level)))
        for tried in chain([profile], others, [PLAIN] * 20):
            seed += 0 if tried is profile else _TRIES
            if made := self._unless_rejected(tried, seed, pinned or {}):
                return self._noted(profile, made)
        return self._noted(profile, self._call(refuse))

    def many(self, wanted: Iterable[Profile], random: Random, chunk: int) -> Iterator[Drawn]:
        """Yield an input for each profile. They are made in advance, on all CPU cores."""
        deps, waiting, rest = self.dependencies, deque[tuple[Profile, int]](), iter(wanted)
        # Workers get a snapshot, so that their inputs do not depend on how far ahead they are.
        deps, max_level = replace(deps, retried={*deps.retried}), self._max_level

        def chunks() -> Iterator[list[tuple[Any, ...]]]:
            while seeded := [(profile, random.getrandbits(62)) for profile in islice(rest, chunk)]:
                waiting.extend(seeded)
                capped = ((p.at(min(p.level, max_level)), seed) for p, seed in seeded)
                yield [(deps, profile, seed, {}, self._limit(profile)) for profile, seed in capped]

        for made in self._call_many(sample, chunks()):
            profile, seed = waiting.popleft()
            is_made = isinstance(made, Drawn)  # If not, make it again here, with retries.
            yield self._noted(profile, made) if is_made else self.sample(profile, seed)

    def _limit(self, profile: Profile) -> int:
        """Return the number of draws beyond which `make_input` is probably in a retry loop."""
        plausible = 20 * self.dependencies.small_draws + 1000 + 5 * (profile.level + 3) ** 3
        return min(MAX_DRAWS, plausible)

    def _unless_rejected(self, profile: Profile, seed: int, pinned: Pinned) -> Drawn | None:
        """Make an input. If it loops, drop the patterns, then lower the level, then use `PLAIN`."""
        deps = self.dependencies
        if not profile.is_plain:
            profile = profile.at(min(profile.level, self._max_level))
        limit = self._limit(profile)
        while isinstance(made := self._call(sample, deps, profile, seed, pinned, limit), set):
            if not made <= deps.retried:
                deps.retried |= made
                deps.has_retry_loop |= limit < MAX_DRAWS
            elif limit < MAX_DRAWS:
                limit = MAX_DRAWS
            elif profile.level > _MIN_LEVEL:
                self._max_level = min(profile.level, MAX_SIZE) // _STEP_DOWN
                profile = profile.at(self._max_level)
            else:
                profile = PLAIN
        return cast(Drawn | None, made)

    def _noted(self, wanted: Profile, made: Drawn) -> Drawn:
        assert made.profile
        if wanted.level == FULL and wanted.settings.get(("size",)) == profiles.TOP:
            self._at_full_size[made.profile.level == FULL] += 1
        return made

    def replay(self, record: Record, seed: int) -> Drawn | None:
        return cast(Drawn | None, self._call(replay, self.dependencies, record, seed))

    def has_made(self, drawn: Drawn) -> bool:
        return hash(drawn.text) in self._seen

    def search(self, seed: int) -> Iterator[Drawn]:
        """Yield distinct inputs, for as long as new ones keep appearing."""
        random, repeats = Random(seed), 0
        self._seen = set()
        opening = map(
            self._measured, chain(self._by_value(self.rising(random)), self._full(random))
        )
        guided = chain(
            self._modest(Random(f"modest {seed}")),
            opening,
            self._at_random(Random(random.random())),
        )
        while True:
            drawn = next(guided) if repeats < _REPEATS_BEFORE_PLAIN else self.made(PLAIN, random)
            repeats = repeats + 1 if self.has_made(drawn) else 0
            if repeats == _MAX_REPEATS:
                return
            if not repeats:
                if len(self._seen) == _MAX_SEEN:
                    self._seen.clear()
                self._seen.add(hash(drawn.text))
                yield drawn

    def _modest(self, random: Random) -> Iterator[Drawn]:
        """Yield the inputs that start a search. A brute force is often slow on large values."""
        wanted = chain([profiles.simplest()], profiles.modest(random))
        yield from (self.made(profile, random) for profile in islice(wanted, 0, None, self._stride))

    def _by_value(self, rising: Iterator[Drawn]) -> Iterator[Drawn]:
        """Yield the rising inputs, with the tiny ones in order of their largest value."""
        tiny = islice(rising, profiles.TINY_INPUTS // self._stride)
        yield from sorted(tiny, key=lambda drawn: drawn.magnitude.bit_length() // 4)
        yield from rising

    def rising(self, random: Random) -> Iterator[Drawn]:
        """Yield inputs that grow gradually from the simplest to nearly full size."""
        deps = self.dependencies
        # Detect retry loops first, on small inputs, where an endless loop costs the least.
        for profile in profiles.hard(_TRIAL_LEVEL, deps) if self._stride == 1 else ():
            self.sample(profile, 0)
        small = chain(profiles.tiny(random, deps), profiles.steps(random))
        yield from (self.made(profile, random) for profile in islice(small, 0, None, self._stride))
        for profile in profiles.growing(deps):
            yield (made := self.made(profile, random))
            if made.size < profile.level or len(made.values) > _MAX_RISING_DRAWS:
                return
            if len(made.values) < _MAX_HARD_DRAWS and profile.level in _HARD_LEVELS:
                yield from (self.made(hard, random) for hard in profiles.hard(profile.level, deps))

    def _measured(self, drawn: Drawn) -> Drawn:
        assert drawn.profile
        level = drawn.profile.level
        self._costs[level] = max(self._costs.get(level, 0), drawn.cost)
        self.top_level = max(self.top_level, min(drawn.size, drawn.cost))
        return drawn

    def _full(self, random: Random) -> Iterator[Drawn]:
        """Yield full-size inputs with the patterns and shapes that find the most bugs."""
        hard, spent = profiles.hard(FULL, self.dependencies), 1
        for made in self.many(islice(hard, _FULL_TESTS), Random(random.random()), 1):
            yield made
            spent += made.cost
        more = max(0, _FULL_DRAWS * _FULL_TESTS // spent - _FULL_TESTS)
        yield from self.many(islice(hard, more), Random(random.random()), 1)

    def candidates(self, random: Random, count: int) -> Iterator[Drawn]:
        """Yield candidates for judge data: the rising inputs, then up to `count` cheap ones."""
        yield from map(self._measured, self.rising(random))
        later = self._at_random(Random(random.random()), _CANDIDATE_DRAWS)
        yield from islice(later, count // self._stride)

    def _at_random(self, random: Random, most_draws: float = inf) -> Iterator[Drawn]:
        """Yield random inputs forever. Levels share the time, so large inputs are rarer."""
        bits = range(1, max(_LEAST_BITS, self.top_level.bit_length()) + 2)
        shares = chain(_TIME_SHARES, (_TIME_SHARES[-1] for _ in count()))
        draws = (self.cost(1 << length) // 2 for length in bits)
        costs = (_RUN_COST + n if n <= most_draws or not i else inf for i, n in enumerate(draws))
        weights = [*accumulate(share / cost for cost, share in zip(costs, shares, strict=False))]

        def profile() -> Profile:
            (length,) = random.choices(bits, cum_weights=weights)
            level = random.randrange(1 << length - 1, 1 << length)
            return profiles.varied(random, FULL if length == bits[-1] else level)

        yield from self.many((profile() for _ in count()), random, max(1, _CHUNK // self._stride))
