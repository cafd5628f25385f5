"""All that is told of one case, in text and in pictures."""

from dataclasses import dataclass

from fast.intervals import fewest_moves, optimal_path
from reference.problem import Case, Stride
from verify.explain.greedy import Greedy, greedy
from verify.explain.layers import Layer, layer
from verify.explain.levels import Leg, Level, legs, levels

_LAYERS_AT_EACH_END = 6


@dataclass(frozen=True)
class Story:
    case: Case
    answer: int
    path: list[Stride]
    legs: list[Leg]
    levels: list[Level]
    greedy: Greedy
    # The first few, a few between and the last few.
    layers: list[Layer]


def tell(case: Case) -> Story:
    answer, path, found = fewest_moves(*case), optimal_path(*case), levels(case)
    first = range(min(answer + 1, _LAYERS_AT_EACH_END))
    shown = {*first, *(answer - n for n in first), *(answer * n // 4 for n in range(4))}
    layers = [layer(found, case.t, moves) for moves in sorted(shown)]
    return Story(case, answer, path, legs(case.x, path), found, greedy(case), layers)
