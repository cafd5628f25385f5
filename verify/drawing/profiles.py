"""Input profiles, and the profiles that a search tries.

A profile describes one input of the user's `make_input`. Its level limits the sizes, such as n. Its
settings decide the rest, for example "rising values" or "a star-shaped tree".

A call site is one call of a `Draw` method in the user's code. A list, tree or graph may be cut into
pieces, each with its own settings. A span is the greatest distance of a value from the simplest
legal value, which is the one closest to 0.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle, product
from math import inf
from random import Random
from typing import Any

from verify.drawing.dependencies import Dependencies
from verify.drawing.patterns import PATTERNS
from verify.drawing.shapes import EDGES, GRIDS, LEAVES, POINTS, TREES, WEIGHTS

# Names a setting: (kind, call site, piece). A shorter key applies to all pieces or all call sites.
Key = tuple[str] | tuple[str, int] | tuple[str, int, int]

# The level that allows every size to reach its upper bound.
FULL = 10**18
SMALL_SPAN, _MAX_SMALL_SPAN = 3, 100
# The span that sets no limit. A span between 0 and 1 is an exponent: 0.5 is sqrt(high - low).
WIDE = inf
# A "size" setting (factor, power) gives about factor * n**power, where n is the largest size that
# the level allows. So TOP gives n, BOTTOM the least size, and _ROOT a little over sqrt(n).
TOP, BOTTOM, _ROOT = (1.0, 1.0), (0.0, 1.0), (1.4, 0.5)


@dataclass(frozen=True)
class Profile:
    # How far a size may exceed its lower bound.
    level: int
    # A setting that is missing here is chosen at random, by its function in OPTIONS.
    settings: Mapping[Key, Any] = field(default_factory=dict)
    # If true, the level and settings are ignored, and every draw is uniform between its bounds.
    is_plain: bool = False

    def at(self, level: int) -> "Profile":
        return replace(self, level=level)

    def updated(self, changes: Mapping[Key, Any]) -> "Profile":
        return replace(self, settings={**self.settings, **changes})


def _one_of(*options: object) -> Callable[[Random], object]:
    return lambda random: random.choice(options)


def _cuts(random: Random) -> tuple[float, ...]:
    """Choose where to cut lists. Early cuts are favoured, since a first item is often special."""
    count = random.choice([0, 0, 0, 0, 1, 1, 2, 2, 3, 4])
    return tuple(sorted(random.random() ** random.choice([1, 1, 1, 5]) for _ in range(count)))


def _size(random: Random) -> tuple[float, float]:
    share = random.random()
    return random.choice([*[TOP] * 10, *[(share, 1)] * 4, *[(1, share)] * 4, _ROOT, BOTTOM])


def _span(random: Random) -> float:
    small = round(2 ** random.uniform(0, 5))
    return random.choice([small, small, small, round(2 ** random.uniform(3, 20)), WIDE, WIDE, WIDE])


def _index_span(random: Random) -> float:
    return random.choice([*[WIDE] * 6, random.random(), random.random(), random.randint(1, 4)])


# For each kind of setting, the function that chooses a random value for it.
OPTIONS: dict[str, Callable[[Random], Any]] = {
    # Where to cut each list, tree or graph into pieces, as fractions of its length.
    "cuts": _cuts,
    "size": _size,
    # Whether a size that is drawn repeatedly, such as once per test case, varies between draws.
    "uneven": _one_of(True, True, False),
    "span": _span,
    # A factor that widens a call site's span. A value such as a capacity is most interesting when
    # it is roughly the sum of a few other values.
    "stretch": _one_of(1, 1, 1, 1, 3, 4, 6),
    "index span": _index_span,
    "pattern": _one_of(
        *PATTERNS, *["random"] * 9, *["equal", "few different", "repeated", "related", "edge"] * 2
    ),
    # Whether patterns also apply to lists of three values or fewer. This is sometimes off, because
    # the patterns can make only a few such lists.
    "patterned": _one_of(True, False),
    "seed": lambda random: random.getrandbits(30),
    "shape": _one_of(*TREES, LEAVES, "random", "random", "deep", "path"),
    # Which earlier vertex a piece of a tree hangs from: 0 is the first, and 1 is the last.
    "root": lambda random: random.choice([0, 1, 1, random.random()]),
    # A graph starts as a tree on this fraction of its vertices.
    "used": lambda random: random.choice([1, 1, 1, 1, 1 / 3, random.random()]),
    "kept": _one_of(1, 1, 1, 1, 0.9, 0.5, 0),  # The fraction of that tree's edges that remain.
    "edges": _one_of(*EDGES, "random", "random"),
    "shuffled": _one_of(True, False),
    "flipped": _one_of(0, 0, 0.5, 0.5, 1),
    # For these three, None means that the values follow a "pattern" instead of a shape.
    "weights": _one_of(*WEIGHTS, *[None] * 4),
    "points": _one_of(*POINTS, *[None] * 6),
    "grid": _one_of(*GRIDS, *[None] * 6),
}

PLAIN = Profile(FULL, is_plain=True)
_UNIFORM: dict[Key, Any] = {
    ("cuts",): (),
    ("size",): TOP,
    ("uneven",): False,
    ("span",): WIDE,
    ("stretch",): 1,
    ("index span",): WIDE,
    ("pattern",): "random",
    ("patterned",): True,
    ("shape",): "random",
    ("used",): 1,
    ("kept",): 1,
    ("edges",): "random",
    ("weights",): None,
    ("points",): None,
    ("grid",): None,
}
_IN_ORDER: dict[Key, Any] = {("shuffled",): False, ("flipped",): 0}


def uniform(level: int, span: float = WIDE) -> Profile:
    """Return the profile with random values, and every size as large as the level allows."""
    return Profile(level, _UNIFORM | {("span",): span})


def varied(random: Random, level: int) -> Profile:
    """Return a random profile. Half of them use one span throughout, so that equal values occur."""
    shared: dict[Key, Any] = {("span",): _span(random)} if random.random() < 0.5 else {}
    if random.random() < 0.4:
        pattern = random.choice(["random"] * 6 + ["copied", "repeated", OPTIONS["pattern"](random)])
        shared |= {("pattern",): pattern, ("index span",): WIDE}
    if random.random() < 0.5:
        shared |= {("patterned",): False}
    return Profile(level, shared)


# Roughly how many inputs are made at level 0, at level 1, and so on.
_INPUTS_PER_TINY_LEVEL = [8, 16, 24, 28, 28, 20]
TINY_INPUTS = sum(_INPUTS_PER_TINY_LEVEL)
# These levels rise slowly. An exponential brute force then times out before n is large enough to
# overflow an expression such as `1 << n`, which would make it print a wrong answer.
_STEP_LEVELS = [7, 9, 11, 15, 19, 23, 27, 31, 39, 49, 63, 99]
_INPUTS_PER_STEP, _INPUTS_AFTER_STEPS = 4, 120


# A search starts with this many inputs at level 1, at level 2, and so on.
_INPUTS_PER_MODEST_LEVEL = [8, 16, 36, 40, 36, 32, 32]
_MODEST_SPANS = [3, 5, 10, 10, 10, 20, 30, 100]
_VARYING = "size", "stretch"


def modest(random: Random) -> Iterator[Profile]:
    """Yield profiles with small sizes and small values, which even a naive brute force solves."""
    like_a_generator = {key: value for key, value in _UNIFORM.items() if key[0] not in _VARYING}
    for level, times in enumerate(_INPUTS_PER_MODEST_LEVEL, 1):
        for number in range(times):
            base = Profile(level, like_a_generator) if number % 3 else varied(random, level)
            span = random.choice(_MODEST_SPANS[: 2 + 2 * level])
            yield base.updated({("span",): span, ("uneven",): True})


def simplest() -> Profile:
    return uniform(0, 0).updated({("index span",): 0})


def tiny(random: Random, deps: Dependencies) -> Iterator[Profile]:
    yield simplest()
    for level, times in enumerate(_INPUTS_PER_TINY_LEVEL):
        yield uniform(level, SMALL_SPAN)
        corners = [-1, *range(7 if level in (0, 2) else 1)]
        yield from (_corner(uniform(level), bits, deps) for bits in corners)
        yield from (varied(random, level) for _ in range(times - 3))


def steps(random: Random) -> Iterator[Profile]:
    for level in _STEP_LEVELS:
        yield uniform(level, SMALL_SPAN)
        yield from (varied(random, level) for _ in range(_INPUTS_PER_STEP - 1))
    yield from (varied(random, random.randint(4, 15)) for _ in range(_INPUTS_AFTER_STEPS))


def growing(deps: Dependencies) -> Iterator[Profile]:
    """Return the profiles for sizes of 300, 1,000, 3,000 and so on."""
    levels = (digit * 10**power - 1 for power in range(2, 8) for digit in (3, 10))
    return (_largest(level, deps) for level in levels)


def hard(level: int, deps: Dependencies) -> Iterator[Profile]:
    """Yield profiles with every pattern and shape, starting with those that find the most bugs."""
    base, sizes = _largest(level, deps), _sizes(deps)
    kinds = "shape", "edges", "points", "grid", "weights"
    turns = zip(cycle(TREES), cycle(EDGES), cycle(POINTS), cycle(GRIDS), cycle(WEIGHTS))
    by_pattern = [base]
    next(turns)
    for pattern, turn in zip([*PATTERNS][1:], turns, strict=False):
        chosen: dict[Key, Any] = {(kind,): name for kind, name in zip(kinds, turn, strict=True)}
        if pattern in ("highest", "lowest"):  # A shape would move the values off their bounds.
            chosen |= {("points",): None, ("grid",): None, ("weights",): None}
        by_pattern.append(base.updated(chosen | _IN_ORDER | {("pattern",): pattern}))
    yield from by_pattern[:5]
    yield uniform(level) if deps.shares_total else base.updated({("span",): 1})
    yield base.updated({("size",): (0.7, 1), ("uneven",): True})
    for call_site in sizes[:2] if len(sizes) > 1 else ():
        yield from (uniform(level).updated({("size", call_site): size}) for size in (BOTTOM, _ROOT))
    yield from (_corner(base, bits, deps) for bits in (1, 2))
    yield from by_pattern[5:]
    yield from (profile.updated({("span",): 1}) for profile in by_pattern[11:16])


def hard_graphs() -> Iterator[Profile]:
    """Yield a profile for each kind of extra edges and weights on a path-shaped tree."""
    # A short path leaves room for extra edges. "lowest" puts a source vertex at the path's start.
    base = uniform(FULL).updated({("shape",): "path", ("used",): 1 / 3, ("pattern",): "lowest"})
    for edges, weights in product(EDGES, WEIGHTS):
        yield base.updated(_IN_ORDER | {("edges",): edges, ("weights",): weights})


def _sizes(deps: Dependencies) -> list[int]:
    return [call_site for call_site in deps.lines if call_site in deps.sizes]


def _largest(level: int, deps: Dependencies) -> Profile:
    """Return the profile for the largest sizes, with the fewest cases if they share a total."""
    return uniform(level).updated({("size", _sizes(deps)[0]): BOTTOM} if deps.shares_total else {})


def _corner(base: Profile, bits: int, deps: Dependencies) -> Profile:
    """Put each non-size call site at a bound: the i-th is at its upper bound if bit i is set."""
    ends: dict[Key, Any] = {}
    for i, call_site in enumerate(call for call in deps.lines if call not in deps.sizes):
        ends["pattern", call_site] = "highest" if bits >> i & 1 else "lowest"
    return base.updated(ends | {("pattern",): "highest" if bits < 0 else "extreme"})


def label(profile: Profile, deps: Dependencies) -> str:
    """Describe the settings that apply to the whole input, such as "path shape, rising values"."""
    shared, parts = profile.settings.get, []
    if deps.has_edges:
        parts.append(f"{shared(('shape',), 'any')} shape")
    small = " small" if shared(("span",), WIDE) <= _MAX_SMALL_SPAN else ""
    return ", ".join([*parts, f"{shared(('pattern',), 'mixed')}{small} values"])
