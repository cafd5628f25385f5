"""A number line for each level, with the best path and the greedy's across them."""

from collections.abc import Iterator
from itertools import pairwise

import svg
from markupsafe import Markup

from verify.cli.report.pages.canvas import WIDTH, box, dot, label, line, picture
from verify.cli.report.text import counted
from verify.explain.levels import Leg, legs
from verify.explain.story import Story

# Past this X, each line shows only the values that matter, evenly spaced.
TO_SCALE = 32
_ROW, _TOP = 84, 44
_LEFT, _RIGHT = 190, WIDTH - 80

_Ticks = dict[int, float]


def draw(story: Story) -> Markup:
    greedy = legs(story.case.x, story.greedy.path) if story.greedy.astray else []
    ticks = [_ticks(story, j, greedy) for j in range(len(story.levels))]
    parts = [part for j, row in enumerate(ticks) for part in _level(story, j, row)]
    parts += [*_path("greedy", greedy, ticks, -5), *_path("best", story.legs, ticks, 0)]
    for j, leg in enumerate(story.legs):
        if leg.subtractions:
            middle = (ticks[j][leg.start] + ticks[j][leg.end]) / 2
            words = counted(leg.subtractions, "subtraction")
            parts.append(label("middle move", middle, _y(j) - 15, words))
    return picture(f"The levels of {story.case}", _y(len(ticks) - 1) + _TOP, parts)


def _y(level: int) -> int:
    return _TOP + level * _ROW


def _ticks(story: Story, j: int, greedy: list[Leg]) -> _Ticks:
    if story.case.x <= TO_SCALE:
        values, gaps = list(range(1, story.levels[j].hi + 1)), story.case.x - 1
    else:
        ends = (
            v for leg in story.legs[j : j + 1] + greedy[j : j + 1] for v in (leg.start, leg.end)
        )
        values = sorted({1, story.levels[j].lo, story.levels[j].hi, *ends})
        gaps = len(values) - 1
    return {value: _LEFT + (_RIGHT - _LEFT) * i / max(1, gaps) for i, value in enumerate(values)}


def _level(story: Story, j: int, ticks: _Ticks) -> Iterator[svg.Element]:
    level, y = story.levels[j], _y(j)
    is_best = j == len(story.legs) - 1
    yield label("strong", 8, y - 14, f"level {j}" + ", the best" * is_best)
    yield label("faint", 8, y + 2, counted(level.cost, "move"))
    if level.total is not None:
        yield label("faint", 8, y + 18, f"total {level.total}")
    for (a, left), (b, right) in pairwise(ticks.items()):
        yield line("axis" if b == a + 1 else "gap", (left, y), (right, y))
    yield box("reach", ticks[level.lo] - 9, y - 9, ticks[level.hi] - ticks[level.lo] + 18, 18)
    crowded = len(ticks) * len(str(level.hi)) > 90
    for i, (value, x) in enumerate(ticks.items()):
        yield line("axis", (x, y - 4), (x, y + 4))
        yield label("middle", x, y + 24 + 13 * (crowded and i % 2), value)


def _path(kind: str, path: list[Leg], ticks: list[_Ticks], lift: int) -> Iterator[svg.Element]:
    points = [
        (ticks[j][value], _y(j) + lift)
        for j, leg in enumerate(path)
        for value in (leg.start, leg.end)
    ]
    yield from [line(kind, *points)] if points else []
    yield from (dot(f"{kind}-dot", *point) for point in dict.fromkeys(points))
