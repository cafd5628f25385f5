"""Why one answer is what it is: the levels, the greedy's path, and the layers of a BFS."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fast import intervals
from fast.intervals import fewest_moves, optimal_path
from reference.problem import Case, Stride
from verify.text import counted

IDEA = (
    "Level j is what paths with j divisions reach: every value in its range, in that many moves. "
    "Subtracting on to 1 gives the level's total, and the least total is the answer."
)


@dataclass(frozen=True)
class Level:
    """With its number of divisions, `cost` moves reach every value from `lo` to `hi`."""

    lo: int
    hi: int
    cost: int
    # The length of the best path that divides no more, if there is one.
    total: int | None


@dataclass(frozen=True)
class Leg:
    """A path's stay on one level: it subtracts from `start` to `end`, then divides or is done."""

    start: int
    end: int
    subtractions: int


def levels(case: Case) -> list[Level]:
    x, k, t = case
    if t:
        return [Level(*each, intervals.finish(each, t)) for each in intervals.all_levels(x, k, t)]
    last = intervals.fewest_moves(*case)
    return [Level(x // k**j, x // k**j, j, j if j == last else None) for j in range(last + 1)]


def legs(x: int, path: Iterable[Stride]) -> list[Leg]:
    """One for each level that the path reaches.

    >>> legs(11, [("-", 3, 1), ("/", 2, 1), ("-", 3, 1)])
    [Leg(start=11, end=8, subtractions=1), Leg(start=4, end=1, subtractions=1)]
    """
    found = [Leg(x, x, 0)]
    for sign, amount, times in path:
        last = found[-1]
        if sign == "-":
            found[-1] = Leg(last.start, last.end - amount * times, last.subtractions + times)
        else:
            quotients = (last.end // amount**n for n in range(1, times + 1))
            found += [Leg(value, value, 0) for value in quotients]
    return found


@dataclass(frozen=True)
class Greedy:
    moves: int
    path: list[Stride]
    # If it is wrong: its last value on a best path, the multiple that it tries, and a better one.
    astray: tuple[int, int, int] | None


def greedy(case: Case) -> Greedy:
    value, k, t = case
    answer = fewest_moves(*case)
    if t == 0:
        return Greedy(answer, optimal_path(*case), None)
    path: list[Stride] = []
    finished, astray = [_down(value - 1, t)], None
    while 1 < k <= value:
        before, value = value, value // k
        path += [*_down(before % k, t), ("/", k, 1)]
        finished.append(path + _down(value - 1, t))
        if not astray and _length(path) + fewest_moves(value, k, t) > answer:
            astray = before, value * k, legs(before, optimal_path(before, k, t))[0].end
    best = min(reversed(finished), key=_length)
    return Greedy(_length(best), best, astray if _length(best) > answer else None)


def _down(distance: int, t: int) -> list[Stride]:
    whole, part = divmod(distance, t)
    return [stride for stride in (("-", t, whole), ("-", part, min(part, 1))) if stride[2]]


def _length(path: list[Stride]) -> int:
    return sum(times for _, _, times in path)


# The values from the first to the second, both included.
Span = tuple[int, int]


@dataclass(frozen=True)
class Layer:
    moves: int
    # What this many moves reach, and fewer do not.
    new: list[Span]
    # Where subtractions from the layer before would land on visited values.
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
    # The first few, a few between and the last few.
    layers: list[Layer]


def explain(case: Case) -> Explanation:
    answer, path, found = fewest_moves(*case), optimal_path(*case), levels(case)
    first = range(min(answer + 1, _LAYERS_AT_EACH_END))
    shown = {*first, *(answer - n for n in first), *(answer * n // 4 for n in range(4))}
    layers = [layer(found, case.t, moves) for moves in sorted(shown)]
    return Explanation(case, answer, path, legs(case.x, path), found, greedy(case), layers)


def headline(reasoning: Explanation) -> str:
    needs = counted(reasoning.answer, "move") if reasoning.answer else "no move is needed"
    return f"X k t = {reasoning.case}: {needs}"


def span(lo: int, hi: int) -> str:
    return f"{lo} to {hi}" if lo < hi else str(lo)


def greedy_words(reasoning: Explanation) -> str:
    rule = "The greedy divides at the nearest multiple of k, or subtracts all the way."
    if not reasoning.greedy.astray:
        return f"{rule} It is right here."
    value, nearest, better = reasoning.greedy.astray
    moves = counted(reasoning.greedy.moves, "move")
    why = f"it tries only {nearest}, and a best path divides {better}"
    return f"{rule} It takes {moves}, and goes astray at {value}: {why}."
