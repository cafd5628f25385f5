"""Patterns for a list of integers, such as rising, periodic or all equal.

A pattern returns a sampler, which is called once for each item with that item's bounds. Many
patterns are written as a stream of fractions, where 0 is the lower bound and `_ONE` the upper.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice, repeat
from math import isqrt
from random import Random

from verify.drawing.choices import simplest

# Takes the lower and upper bound of one item, and returns its value.
Sampler = Callable[[int, int], int]
# Takes a random generator, the list's expected length, and the input's earlier values.
Pattern = Callable[[Random, int, Sequence[int]], Sampler]
_BITS = 64
_ONE = 2**_BITS - 1


def _scaled(stream: Callable[[Random, int], Iterator[int]]) -> Pattern:
    """Turn a function that makes a stream of fractions into a pattern."""
    return lambda random, length, _: _sampler(stream(random, length))


def _sampler(fractions: Iterator[int]) -> Sampler:
    def sample(low: int, high: int) -> int:
        if (at := next(fractions)) == _ONE:  # The formula would miss `high` in a very wide range.
            return high
        return low + (at * (high - low + 1) >> _BITS)

    return sample


def _uniform(random: Random, length: int = 0) -> Iterator[int]:
    return map(random.getrandbits, repeat(_BITS))


def _ramp(length: int) -> Iterator[int]:
    return ((2 * (i % length) + 1) * _ONE // (2 * length) for i in count())


def _few(random: Random, length: int) -> Iterator[int]:
    """Pick from two to four values in different parts of the range, some more often than others."""
    size = random.randint(2, 4)
    values = [(part * _ONE + random.getrandbits(_BITS)) // size for part in range(size)]
    pool = [value for value in values for _ in range(random.choice([1, 1, 2, 2, 3, 4, 8]))]
    return (pool[int(random.random() * len(pool))] for _ in count())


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
    usual, odd = random.sample([0, _ONE, random.getrandbits(_BITS)], 2)
    place = random.choice([0, length - 1, random.randrange(length)])
    return (odd if i == place else usual for i in count())


def _fibonacci(random: Random, length: int) -> Iterator[int]:
    word, before = [0, _ONE], [0]
    while len(word) < length:
        word, before = word + before, word
    return cycle(word)


def _zimin(random: Random, length: int) -> Iterator[int]:
    last = random.randint(2, 2 + length.bit_length() // 2)
    return (_ONE * min(last, (i & -i).bit_length() - 1) // last for i in count(1))


def _edge_values(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    """Pick values at or next to a bound, 0, a power of two or a power of ten."""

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


def _from_earlier(change: Callable[[Random, int, int], int]) -> Pattern:
    """Make a pattern that applies `change` to two earlier values, of this list or any other."""

    def pattern(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
        this_list: list[int] = []

        def earlier() -> int:
            among = this_list if this_list and random.random() < 0.6 else drawn or [0]
            return among[int(random.random() * len(among))]

        def sample(low: int, high: int) -> int:
            value = change(random, earlier(), earlier())
            if not low <= value <= high or random.random() < 0.25:
                value = random.randint(low, high)
            this_list.append(value)
            return value

        return sample

    return pattern


def _relative(random: Random, a: int, b: int) -> int:
    return random.choice([a, a, a + 1, a - 1, a + b, a - b, -a, 2 * a])


def _counting(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    steps = count()
    return lambda low, high: low + next(steps) % (high - low + 1)


def _copied(random: Random, length: int, drawn: Sequence[int]) -> Sampler:
    """Copy a run of earlier values, for example to make a word that occurs in its text."""
    start = random.randint(0, max(0, len(drawn) - length))
    copy = iter(drawn[start : start + length])

    def sample(low: int, high: int) -> int:
        value = next(copy, high + 1)
        return value if low <= value <= high else random.randint(low, high)

    return sample


def _sign(random: Random, low: int, high: int) -> int:
    return 1 if low >= 0 else -1 if high <= 0 else random.choice([1, -1])


PATTERNS: dict[str, Pattern] = {
    "random": _scaled(_uniform),
    "highest": _scaled(lambda *_: repeat(_ONE)),
    "lowest": _scaled(lambda *_: repeat(0)),
    "rising": _scaled(lambda _, length: _ramp(length)),
    "falling": _scaled(lambda _, length: (_ONE - fraction for fraction in _ramp(length))),
    "extreme": _scaled(lambda random, _: (_ONE * (s & 1) for s in _uniform(random))),
    "equal": _scaled(lambda random, _: repeat(random.getrandbits(_BITS))),
    "alternating": _scaled(lambda *_: cycle([_ONE, 0])),
    "rising then falling": _scaled(lambda _, n: (_ONE - abs(2 * s - _ONE) for s in _ramp(n))),
    "sorted runs": _scaled(_runs),
    "few different": _scaled(_few),
    "all but one equal": _scaled(_all_but_one),
    "periodic": _scaled(_periodic),
    "mirrored": _scaled(_palindrome),
    # These two words break string hashes and naive matching.
    "Thue-Morse": _scaled(lambda *_: (_ONE * (i.bit_count() & 1) for i in count())),
    "Fibonacci word": _scaled(_fibonacci),
    # Half of its letters are a, a quarter are b, and so on: abacabad.
    "Zimin word": _scaled(_zimin),
    "edge": _edge_values,
    "log-scale": _log_scale,
    "nearly extreme": _near_an_end,
    "counting": _counting,
    "related": _from_earlier(_relative),
    "repeated": _from_earlier(lambda _, a, b: a),
    "copied": _copied,
}


def following(fractions: Sequence[float]) -> Sampler:
    """Return a sampler that cycles through `fractions`: 0 is the lower bound and 1 the upper."""
    return _sampler(cycle([min(_ONE, int(fraction * _ONE)) for fraction in fractions]))
