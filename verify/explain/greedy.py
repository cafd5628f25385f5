"""The tempting greedy: divide at the nearest multiple of k, or subtract all the way."""

from dataclasses import dataclass

from fast.intervals import fewest_moves, optimal_path
from reference.problem import Case, Stride
from verify.explain.levels import legs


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
