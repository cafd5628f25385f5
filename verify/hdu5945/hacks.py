"""List the hacks: inputs that have broken published solutions to HDU 5945, and similar inputs.

Some hacks depend on the state that earlier cases leave behind, so they come first in their tests.
"""

from itertools import product
from math import isqrt

from reference.problem import MAX_VALUE, Case, File


def _parse(text: str) -> File:
    return tuple(Case(*map(int, case.split())) for case in text.split(","))


# With t = 0 the DP's queue is empty, so a careless read finds a value from the previous case.
_STALE_SLOT = _parse("7 1 1, 4 2 0, 9 1 1, 8 2 0, 12 1 2, 9 3 0, 40 2 1, 16 2 0")
_STALE_TABLE = _parse("15 5 2, 8 2 0, 40 3 2, 27 3 0")
# These have t just over k. They break a DP whose monotonic queue pops from the back only on a
# strict >, and is never emptied.
STRICT_POP = _parse(
    "57 2 3, 65 4 5, 37 3 4, 46 3 4, 65 2 3, 73 3 4, 81 4 5, 81 4 6, 89 2 3, 97 4 7, 101 5 6"
)
_MISREAD_RULES = _parse("1 1 0, 4 2 3, 2 3 1, 3 4 1, 4 5 1, 5 2 2, 9 4 5, 11 2 3")
# Reading an empty queue fails only once X exceeds the queue's block size. 46341^2 overflows an int.
_NO_SUBTRACTION = _parse("257 257 0, 46341 46341 0, 513 513 0, 1025 1025 0, 65537 65537 0")

FILES: dict[str, File] = {
    "a stale queue slot, and a pop on a strict >": _STALE_SLOT + STRICT_POP,
    "a stale table, misread rules and t = 0": _STALE_TABLE + _MISREAD_RULES + _NO_SUBTRACTION,
    "an empty queue, with nothing before it": _NO_SUBTRACTION[:1],
}


def alone() -> list[Case]:
    """Return the cases that are likeliest to fail as a test's only case, simplest first."""
    sizes = [2**e + 1 for e in range(MAX_VALUE.bit_length())] + [isqrt(2**31) + 1]
    return sorted({*(Case(size, size, 0) for size in sizes), *sum(FILES.values(), ())})


def pairs() -> list[Case]:
    """Return a flat list of pairs of cases as in `_STALE_SLOT`: one with t > 0, then t = 0."""
    before = (Case(x, k, t) for x, k, t in product((7, 15, 40), (1, 2, 5), (1, 2)))
    after = [Case(k**n, k, 0) for k, n in ((2, 1), (2, 2), (2, 3), (3, 2), (5, 1))]
    return [case for pair in product(before, after) for case in pair]
