"""Search for the input profile on which a solution is slowest, and describe a profile in words.

A profile has a level, which limits the sizes, and settings such as "rising values" for each call
site, which is a call of a `Draw` method in the user's `make_input`. The search is a hill climb. It
measures each profile at two small sizes and extrapolates the cost to full size. That can mislead,
so the best profiles are measured again at a larger size, and only a run at full size decides.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby
from math import inf, log
from random import Random
from typing import NamedTuple

from verify.drawing import profiles
from verify.drawing.dependencies import Dependencies
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.profiles import FULL, OPTIONS, TOP, WIDE, Profile

# Returns the solution's cost on each input, in any unit. Once out of time, it returns no costs.
Meter = Callable[[Sequence[Drawn]], Sequence[float]]

_DRAWS = 4000  # The number of draws at the larger of the two small sizes.
_FACTOR = 4  # The ratio between the two small sizes.
_STARTS = 96  # The number of profiles that a climb starts from.
_CLIMBERS = [8] * 4 + [4] * 4 + [2] * 4  # How many of the best profiles each step mutates.
_MUTANTS = 16  # The total number of mutants in one step.
_MEASURED_AGAIN, _AT_FULL_SIZE = 6, 2
# If the cost grows faster than n**_STEEP, more seeds are tried at full size, as one may be unlucky.
_STEEP, _MORE_TRIES = 1.6, 3
# Growth beyond n**2 more often comes from a threshold between the two sizes than from cubic time.
_MAX_POWER = 2


class _Scored(NamedTuple):
    score: float
    power: float
    profile: Profile


class Climb:
    def __init__(self, generator: InputGenerator, meter: Meter, seed: int) -> None:
        self._generator, self._meter, self._random = generator, meter, Random(seed)
        # The lowest cost seen. It estimates the work done on every input, such as a sieve.
        self._fixed_cost = inf
        self._level = next(
            level
            for level in (round(_FACTOR * 1.2**n) for n in count())
            if generator.cost(level) >= _DRAWS or level >= generator.top_level
        )

    def rounds(self) -> Iterator[Iterator[Drawn]]:
        """Climb repeatedly. After each climb, yield the full-size inputs likely to be slowest."""
        random, deps = self._random, self._generator.dependencies
        if self._level * 2 > self._generator.top_level:
            return  # Full size is so small that the ordinary search covers it well.
        self._measure([profiles.uniform(0, 0)])
        starts = [*profiles.hard(FULL, deps), *(profiles.hard_graphs() if deps.has_graph else ())]
        while True:
            starts += [self._start() for _ in range(_STARTS - len(starts))]
            best = self._scored(starts, self._level)
            for width in _CLIMBERS:
                best[:width] = self._improved(best[:width])
            larger = min(self._generator.top_level, self._level * _FACTOR * 2)
            leaders = [scored.profile for scored in best[:_MEASURED_AGAIN]]
            again = self._scored(leaders, larger) or best
            chosen = [scored.profile for scored in again[:_AT_FULL_SIZE]]
            if again and again[0].power > _STEEP:
                chosen += [_reseeded(chosen[0], random) for _ in range(_MORE_TRIES)]
            yield self._generator.many((profile.at(FULL) for profile in chosen), random, 1)
            starts = []

    def _start(self) -> Profile:
        """Return a random profile, usually with the largest sizes, as most slow inputs are long."""
        profile = profiles.varied(self._random, FULL)
        return profile.updated({("size",): TOP}) if self._random.random() < 0.7 else profile

    def _improved(self, climbers: list[_Scored]) -> list[_Scored]:
        """Let each profile compete only with its own mutants, so no early leader takes over."""
        n = _MUTANTS // max(1, len(climbers))
        mutants = [_mutant(profile, self._random) for *_, profile in climbers for _ in range(n)]
        scored = self._scored(mutants, self._level, in_order=True)
        families = ([*scored[i * n : (i + 1) * n], parent] for i, parent in enumerate(climbers))
        return _best_first([_best_first(family)[0] for family in families])

    def _scored(self, wanted: list[Profile], level: int, in_order: bool = False) -> list[_Scored]:
        """Predict each profile's cost at full size. Unless `in_order`, the highest comes first."""
        large, made = self._measure([profile.at(level) for profile in wanted])
        small, _ = self._measure([profile.at(level // _FACTOR) for profile in made])
        scored, fixed = [], self._fixed_cost
        for profile, high, low in zip(made, large, small, strict=False):
            high, low = (max(cost - fixed, fixed / 100, 1e-9) for cost in (high, low))
            power = min(max(0, log(high / low, _FACTOR)), _MAX_POWER) if high < inf > low else 0
            predicted = high * (self._generator.top_level / level) ** power
            scored.append(_Scored(predicted, power, profile))
        return scored if in_order else _best_first(scored)

    def _measure(self, wanted: list[Profile]) -> tuple[Sequence[float], list[Profile]]:
        """Return the cost of an input of each profile, and the profiles with all their settings."""
        made = [*self._generator.many(wanted, self._random, 2)]
        costs = self._meter(made)
        self._fixed_cost = min([self._fixed_cost, *costs])
        return costs, [drawn.profile for drawn in made if drawn.profile]


def _best_first(scored: list[_Scored]) -> list[_Scored]:
    return sorted(scored, key=lambda entry: -entry.score)


def _reseeded(profile: Profile, random: Random) -> Profile:
    seeds = [key for key in profile.settings if key[0] == "seed"]
    return profile.updated({key: OPTIONS["seed"](random) for key in seeds})


def _mutant(profile: Profile, random: Random) -> Profile:
    """Return the profile with one to three of its settings chosen again at random."""
    # Drop the settings for the whole input. Each call site has its own copy, which can now change.
    settings = {k: v for k, v in profile.settings.items() if k[1:] or k == ("cuts",)}
    keys = [key for key in settings if key[0] != "seed" or random.random() < 0.3]
    for key in random.sample(keys, min(len(keys), random.choice([1, 1, 2, 2, 3]))):
        settings[key] = OPTIONS[key[0]](random)
    return Profile(profile.level, settings)


# A description names these kinds of setting. It calls two of them by the words in _NOUNS.
_DESCRIBED = "pattern", "shape", "edges", "points", "grid"
_NOUNS = {"pattern": "values", "shape": "tree"}


def in_words(drawn: Drawn, deps: Dependencies) -> str:
    """Describe the number or the kind of list that each line of `make_input` drew."""
    if not drawn.profile:
        return ""
    settings, times, parts = drawn.profile.settings, Counter(drawn.call_sites), []
    for call_site in times:
        local = sorted((k, v) for k, v in settings.items() if k[1:2] == (call_site,) and v)
        phrases = [f"{drawn.values[drawn.call_sites.index(call_site)]:,}"]
        if times[call_site] > 1:
            phrases = [value for key, value in local if key[0] == "weights"]
            is_small = any(key[0].endswith("span") and value != WIDE for key, value in local)
            for kind in _DESCRIBED:
                names = [name for name, _ in groupby(v for key, v in local if key[0] == kind)]
                small = "small " * (is_small and kind == "pattern")
                phrases += [f"{' + '.join(names)} {small}{_NOUNS.get(kind, kind)}"] if names else []
        parts += [(deps.lines.get(call_site, 0), phrase) for phrase in phrases]
    lines = groupby(parts, key=lambda part: part[0])
    return "; ".join(f"line {n} drew {', '.join(p for _, p in group)}" for n, group in lines if n)
