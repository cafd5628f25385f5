"""The layers of a breadth-first search, worked out from the levels so that any X is quick."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verify.explain.levels import Level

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
