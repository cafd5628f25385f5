"""Ways to fill a list of values, and the known hard shapes of trees and graphs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice, repeat
from math import isqrt
from random import Random

from verify.drawing.tape import simplest

# From one draw's bounds to its value.
Sampler = Callable[[int, int], int]
# From the list's likely length, and all that was drawn so far.
Pattern = Callable[[Random, int, Sequence[int]], Sampler]
_BITS = 64
_WHOLE = 2**_BITS


def _shares(stream: Callable[[Random, int], Iterator[int]]) -> Pattern:
    """A share of 0 is the lower bound, and one of `_WHOLE` the upper."""

    def pattern(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
        share = stream(random, length).__next__
        return lambda low, high: min(high, low + (share() * (high - low + 1) >> _BITS))

    return pattern


def _uniform(random: Random, length: int = 0) -> Iterator[int]:
    return map(random.getrandbits, repeat(_BITS))


def _ramp(length: int) -> Iterator[int]:
    return ((2 * (i % length) + 1) * _WHOLE // (2 * length) for i in count())


def _few(random: Random, length: int) -> Iterator[int]:
    return map(random.choice, repeat([*islice(_uniform(random), random.randint(2, 3))]))


def _runs(random: Random, length: int) -> Iterator[int]:
    run = random.choice([length, length // 2, isqrt(length)]) + 1
    while True:
        yield from sorted(islice(_uniform(random), run), reverse=random.random() < 0.5)


def _periodic(random: Random, length: int) -> Iterator[int]:
    return cycle(islice(_uniform(random), random.randint(2, 2 + isqrt(length))))


def _palindrome(random: Random, length: int) -> Iterator[int]:
    half = [*islice(_uniform(random), (length + 1) // 2)]
    return cycle(half + half[: length // 2][::-1])


def _all_but_one(random: Random, length: int) -> Iterator[int]:
    usual, odd = random.sample([0, _WHOLE, random.getrandbits(_BITS)], 2)
    place = random.choice([0, length - 1, random.randrange(length)])
    return (odd if i == place else usual for i in count())


def _fibonacci(random: Random, length: int) -> Iterator[int]:
    word, before = [0, _WHOLE], [0]
    while len(word) < length:
        word, before = word + before, word
    return cycle(word)


def _edges(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    def sample(low: int, high: int) -> int:
        bits = random.randint(0, max(-low, high).bit_length())
        round_number = random.choice([2**bits, 10 ** (bits * 3 // 10)]) * _sign(random, low, high)
        value = random.choice([low, high, 0, round_number]) + random.choice([0, 0, -1, 1])
        return max(low, min(high, value))

    return sample


def _log_scale(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    def sample(low: int, high: int) -> int:
        distance = random.getrandbits(random.randint(0, (high - low).bit_length()))
        return max(low, min(high, simplest(low, high) + distance * _sign(random, low, high)))

    return sample


def _near_an_end(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    at_top = random.random() < 0.7

    def sample(low: int, high: int) -> int:
        gap = random.randint(0, min(high - low, 2 + length))
        return high - gap if at_top or low >= 0 else low + gap

    return sample


def _related(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    def sample(low: int, high: int) -> int:
        a, b = (random.choice(drawn or [0]) for _ in range(2))
        value = random.choice([a, a, a + 1, a - 1, a + b, a - b, -a, 2 * a])
        is_kept = low <= value <= high and random.random() < 0.75
        return value if is_kept else random.randint(low, high)

    return sample


def _copied(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    """A stretch of what came before, as a word that occurs in its text."""
    start = random.randint(0, max(0, len(drawn) - length))
    copy = iter(drawn[start : start + length])

    def sample(low: int, high: int) -> int:
        return (
            value if low <= (value := next(copy, high + 1)) <= high else random.randint(low, high)
        )

    return sample


def _sign(random: Random, low: int, high: int) -> int:
    return 1 if low >= 0 else -1 if high <= 0 else random.choice([1, -1])


PATTERNS: dict[str, Pattern] = {
    "random": _shares(_uniform),
    "highest": _shares(lambda *_: repeat(_WHOLE)),
    "lowest": _shares(lambda *_: repeat(0)),
    "rising": _shares(lambda _, length: _ramp(length)),
    "falling": _shares(lambda _, length: (_WHOLE - share for share in _ramp(length))),
    "extreme": _shares(lambda random, _: (_WHOLE * (s & 1) for s in _uniform(random))),
    "equal": _shares(lambda random, _: repeat(random.getrandbits(_BITS))),
    "alternating": _shares(lambda *_: cycle([_WHOLE, 0])),
    "rising then falling": _shares(lambda _, n: (_WHOLE - abs(2 * s - _WHOLE) for s in _ramp(n))),
    "sorted runs of": _shares(_runs),
    "few different": _shares(_few),
    "all but one equal": _shares(_all_but_one),
    "periodic": _shares(_periodic),
    "mirrored": _shares(_palindrome),
    # These two words break string hashes and naive matching.
    "Thue-Morse": _shares(lambda *_: (_WHOLE * (i.bit_count() & 1) for i in count())),
    "Fibonacci word": _shares(_fibonacci),
    "edge": _edges,
    "log-scale": _log_scale,
    "nearly extreme": _near_an_end,
    "related": _related,
    "copied": _copied,
}


_Edge = tuple[int, int]

# For vertex v of n, counted from 0, its parent.
TREES: dict[str, Callable[[Random, int, int], int]] = {
    "random": lambda random, v, n: int(random.random() * v),
    "path": lambda _, v, n: v - 1,
    "star": lambda *_: 0,
    "binary": lambda _, v, n: (v - 1) // 2,
    "caterpillar": lambda _, v, n: max(0, v - 2 + v % 2),
    "broom": lambda _, v, n: min(v - 1, n // 2),
    "spider": lambda _, v, n: max(0, v - isqrt(n) - 1),
    "deep": lambda random, v, n: max(0, v - 1 - int(random.random() * 4)),
}


def shaped_edges(random: Random, n: int, m: int, shape: str | None) -> list[_Edge]:
    """A tree and more edges. A named shape keeps its labels, so that vertex 1 is its root."""
    parent = TREES[shape or random.choice([*TREES, "random", "random", "deep"])]
    # Where edges are missing from the tree, the graph may fall into parts.
    kept = min(m, n - 1 if shape else random.choice([n - 1, n - 1, n - 1, n - 2, n // 2, 0]))
    is_in_one_piece = kept == n - 1 or shape not in (None, "random")
    below = range(1, kept + 1) if is_in_one_piece else random.sample(range(1, n), kept)
    found = [(parent(random, v, n), v) for v in below]
    more = _uniform_edges if shape == "random" else random.choice(_EXTRAS)
    found += islice(more(random, n), m - len(found))
    if shape in (None, "random") and random.random() < 0.7:
        random.shuffle(found)
        flipped = random.choice([0, 0.5, 0.5, 1])
        found = [(v, u) if random.random() < flipped else (u, v) for u, v in found]
        used = [*dict.fromkeys(vertex for edge in found for vertex in edge)]
        label = dict(zip(used, random.sample(range(n), len(used)), strict=True))
        found = [(label[u], label[v]) for u, v in found]
    return [(u + 1, v + 1) for u, v in found]


def _uniform_edges(random: Random, n: int) -> Iterator[_Edge]:
    while True:
        yield int(random.random() * n), int(random.random() * n)


def _cycle_and_chords(random: Random, n: int) -> Iterator[_Edge]:
    yield n - 1, 0
    for gap in count(2):
        yield from ((v, (v + gap) % n) for v in range(n))


def _grid(random: Random, n: int) -> Iterator[_Edge]:
    yield from ((v - isqrt(n), v) for v in range(isqrt(n), n))
    yield from _uniform_edges(random, n)


def _clique(random: Random, n: int) -> Iterator[_Edge]:
    return ((u % n, v % n) for v in count(1) for u in range(v))


def _bipartite(random: Random, n: int) -> Iterator[_Edge]:
    return ((u - u % 2, min(v | 1, n - 1)) for u, v in _uniform_edges(random, n))


_EXTRAS = [
    _uniform_edges,
    _uniform_edges,
    _uniform_edges,
    _cycle_and_chords,
    _grid,
    _clique,
    _bipartite,
]
