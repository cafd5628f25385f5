"""Work out what `fxx explain` shows about the answer to one case `X k t` of HDU 5945.

Level j is a range of values that paths reach with j divisions (see fast/intervals.py).
Layer n is the set of values that a breadth-first search reaches in n moves and no fewer. The greedy
is a common wrong solution, which only ever divides at the nearest multiple of k.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fast.intervals import all_levels, fewest_moves, finish, optimal_path
from reference.problem import Case, Stride
from verify.text import counted

IDEA = (
    "Level j shows the values that j divisions reach, and the moves that this takes. "
    "Its total adds the subtractions down to 1. The least total is the answer."
)


@dataclass(frozen=True)
class Level:
    """Every value from `lo` to `hi` is reached in `cost` moves, with this level's divisions."""

    lo: int
    hi: int
    cost: int
    # The length of the best path that makes no further division, or None if there is no such path.
    total: int | None


@dataclass(frozen=True)
class Leg:
    """The part of a path within one level, which subtracts from `start` down to `end`."""

    start: int
    end: int
    subtractions: int


def levels(case: Case) -> list[Level]:
    x, k, t = case
    if t:
        return [Level(*level, finish(level, t)) for level in all_levels(x, k, t)]
    last = fewest_moves(*case)
    return [Level(x // k**j, x // k**j, j, j if j == last else None) for j in range(last + 1)]


def legs(x: int, path: Iterable[Stride]) -> list[Leg]:
    """Split a path from `x` into one leg for each level that it reaches.

    >>> legs(11, [("-", 3, 1), ("/", 2, 1), ("-", 3, 1)])
    [Leg(start=11, end=8, subtractions=1), Leg(start=4, end=1, subtractions=1)]
    """
    path_legs = [Leg(x, x, 0)]
    for sign, amount, times in path:
        last = path_legs[-1]
        if sign == "-":
            path_legs[-1] = Leg(last.start, last.end - amount * times, last.subtractions + times)
        else:
            quotients = (last.end // amount**n for n in range(1, times + 1))
            path_legs += [Leg(value, value, 0) for value in quotients]
    return path_legs


@dataclass(frozen=True)
class Greedy:
    moves: int
    path: list[Stride]
    # The greedy's first wrong turn, if any: (value, multiple that it picks, a better multiple).
    astray: tuple[int, int, int] | None


def greedy(case: Case) -> Greedy:
    value, k, t = case
    answer = fewest_moves(*case)
    if t == 0:
        return Greedy(answer, optimal_path(*case), None)
    path: list[Stride] = []
    finished, astray = [_subtractions(value - 1, t)], None
    while 1 < k <= value:
        before, value = value, value // k
        path += [*_subtractions(before % k, t), ("/", k, 1)]
        finished.append(path + _subtractions(value - 1, t))
        if not astray and _length(path) + fewest_moves(value, k, t) > answer:
            astray = before, value * k, legs(before, optimal_path(before, k, t))[0].end
    best = min(reversed(finished), key=_length)
    return Greedy(_length(best), best, astray if _length(best) > answer else None)


def _subtractions(distance: int, t: int) -> list[Stride]:
    whole, part = divmod(distance, t)
    return [stride for stride in (("-", t, whole), ("-", part, min(part, 1))) if stride[2]]


def _length(path: list[Stride]) -> int:
    return sum(times for _, _, times in path)


# A range of values (lo, hi), with both ends included.
Span = tuple[int, int]


@dataclass(frozen=True)
class Layer:
    moves: int
    # The values that this many moves reach and fewer moves do not.
    new: list[Span]
    # Values that are one subtraction away from the previous layer, but were already visited.
    skipped: list[Span]


def layer(levels: Sequence[Level], t: int, moves: int) -> Layer:
    def within(n: int) -> list[Span]:
        return _merged((max(1, v.lo - (n - v.cost) * t), v.hi) for v in levels if v.cost <= n)

    visited = within(moves - 1)
    before = _without(visited, within(moves - 2))
    targets = _merged((max(1, lo - t), hi - 1) for lo, hi in before if t and hi > 1)
    new = _without(within(moves), visited)
    return Layer(moves, new, _without(targets, new))


def size(spans: Iterable[Span]) -> int:
    return sum(hi - lo + 1 for lo, hi in spans)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for lo, hi in sorted(spans):
        if merged and lo <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(hi, merged[-1][1])
        else:
            merged.append((lo, hi))
    return merged


def _without(spans: list[Span], holes: list[Span]) -> list[Span]:
    for start, end in holes:
        sides = (((lo, min(hi, start - 1)), (max(lo, end + 1), hi)) for lo, hi in spans)
        spans = [(lo, hi) for pair in sides for lo, hi in pair if lo <= hi]
    return spans


_LAYERS_AT_EACH_END = 6


@dataclass(frozen=True)
class Explanation:
    case: Case
    answer: int
    path: list[Stride]
    legs: list[Leg]
    levels: list[Level]
    greedy: Greedy
    # A selection of the layers: the first few, the last few, and a few in between.
    layers: list[Layer]


def explain(case: Case) -> Explanation:
    answer, path, case_levels = fewest_moves(*case), optimal_path(*case), levels(case)
    first = range(min(answer + 1, _LAYERS_AT_EACH_END))
    shown = {*first, *(answer - n for n in first), *(answer * n // 4 for n in range(4))}
    layers = [layer(case_levels, case.t, moves) for moves in sorted(shown)]
    return Explanation(case, answer, path, legs(case.x, path), case_levels, greedy(case), layers)


def headline(explanation: Explanation) -> str:
    needs = counted(explanation.answer, "move") if explanation.answer else "no move is needed"
    return f"X k t = {explanation.case}: {needs}"


def span(lo: int, hi: int) -> str:
    return f"{lo} to {hi}" if lo < hi else str(lo)


def greedy_words(explanation: Explanation) -> str:
    rule = "The greedy divides at the nearest multiple of k, or subtracts all the way."
    if not explanation.greedy.astray:
        return f"{rule} It is right here."
    value, nearest, better = explanation.greedy.astray
    moves = counted(explanation.greedy.moves, "move")
    why = f"it tries only {nearest}, and a best path divides {better}"
    return f"{rule} It takes {moves}, and goes astray at {value}: {why}."
