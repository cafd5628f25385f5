"""Whole boxes of cases, for faults that fail on too few to be left to a random draw."""

from collections.abc import Iterator
from itertools import islice, product
from math import isqrt

from reference.problem import MAX_CASES, MAX_VALUE, Case, File

_MAX_X, _MAX_K, _MAX_T = 100, 5, 8


def files() -> Iterator[tuple[str, File]]:
    # A queue or window is worked hardest when X is many times both k and t.
    box = product(range(13, _MAX_X + 1), range(2, _MAX_K + 1), range(1, _MAX_T + 1))
    yield from _packed("small k and t, in order", (Case(*triple) for triple in box))
    # With t = 0 a queue is empty, so a careless read finds what the case before left there.
    before = (Case(x, k, t) for x, k, t in product((7, 15, 40), (1, 2, 5), (1, 2)))
    pairs = product(before, (Case(k**n, k, 0) for k, n in ((2, 1), (2, 2), (2, 3), (3, 2), (5, 1))))
    yield from _packed("t = 0 after a small case", (case for pair in pairs for case in pair))
    # And it shows only past a block of the queue, or where k * k outgrows an integer type.
    sizes = [2**e + 1 for e in range(MAX_VALUE.bit_length())] + [isqrt(2**31) + 1]
    for size in sizes:
        yield "t = 0, alone", (Case(size, size, 0),)


def _packed(kind: str, cases: Iterator[Case]) -> Iterator[tuple[str, File]]:
    while file := tuple(islice(cases, MAX_CASES)):
        yield kind, file
