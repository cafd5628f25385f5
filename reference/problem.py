"""Define the rules of HDU 5945: its cases, limits, moves and paths.

A case `X k t` asks for the fewest moves that take X to 1. A move subtracts a number from 1 to t, or
divides by k if k divides the value.
"""

from collections import namedtuple
from collections.abc import Iterable

# Importing `typing` would slow `fxx solve`: see the start-up rows in docs/benchmarks.md.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class _Triple(NamedTuple):
        x: int
        k: int
        t: int
else:
    _Triple = namedtuple("_Triple", "x k t")

MAX_CASES = 20
MAX_VALUE = 10**6


class BadInput(ValueError):
    """Input that is malformed, illegal or past a stated limit. The message is for the user."""


class GaveUp(Exception):
    """A solving method, such as Z3, gave up. This is never evidence for or against an answer."""


class Case(_Triple):
    """One instance of the problem. A case is simpler if it sorts earlier: by x, then k, then t."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self.x} {self.k} {self.t}"


File = tuple[Case, ...]  # The cases of one test.
SAMPLE: File = (Case(9, 2, 1), Case(11, 3, 3))

# One move made several times in a row: ("-", amount, times) or ("/", k, times).
Stride = tuple[str, int, int]


def is_subtraction(before: int, after: int, t: int) -> bool:
    # The proofs call this function with formulas as arguments, which support `&` but not `and`.
    return (after >= 1) & (before - after >= 1) & (before - after <= t)


def is_division(before: int, after: int, k: int) -> bool:
    return (after >= 1) & (after * k == before)


def is_solvable(case: Case) -> bool:
    x, k, t = case
    while t == 0 and k > 1 and x >= k and x % k == 0:
        x //= k
    return t >= 1 or x == 1


def objection(case: Case, top: int = MAX_VALUE) -> str | None:
    """Return why the case is unsolvable or out of range, or None. `top` is the largest value.

    >>> objection(Case(7, 2, 0))
    '7 cannot reach 1: with t = 0, X must be a power of k = 2'
    """
    x, k, t = case
    if not 1 <= x <= top:
        return f"X = {x} is out of range: it must be from 1 to {top}"
    if not 1 <= k <= top:
        return f"k = {k} is out of range: it must be from 1 to {top}"
    if not 0 <= t <= top:
        return f"t = {t} is out of range: it must be from 0 to {top}"
    if not is_solvable(case):
        return f"{x} cannot reach 1: with t = 0, X must be a power of k = {k}"
    return None


def is_legal(case: Case) -> bool:
    return objection(case) is None


def path_length(case: Case, path: Iterable[Stride]) -> int | None:
    """Return the path's number of moves, or None if a move is illegal or it does not end at 1.

    >>> path_length(Case(9, 2, 1), [("-", 1, 1), ("/", 2, 3)])
    4
    """
    value, moves = case.x, 0
    for sign, amount, times in path:
        if times < 1:
            return None
        if sign == "-":
            # Of several equal subtractions, check only the last, which lands lowest.
            value -= amount * times
            if not is_subtraction(value + amount, value, case.t):
                return None
        elif (sign, amount) == ("/", case.k):
            for _ in range(times):
                if not is_division(value, value // amount, amount):
                    return None
                value //= amount
        else:
            return None
        moves += times
    return moves if value == 1 else None


def show_path(x: int, path: Iterable[Stride]) -> str:
    """Format a path as its values, with the moves between them in brackets.

    >>> show_path(9, [("-", 1, 1), ("/", 2, 3)])
    '9 [-1] 8 [/2 x 3] 1'
    """
    parts = [str(x)]
    for sign, amount, times in path:
        x = x - amount * times if sign == "-" else x // amount**times
        parts += [f"[{sign}{amount}" + (f" x {times}]" if times > 1 else "]"), str(x)]
    return " ".join(parts)
