"""Draw the SVG pictures and HTML pages that explain a case of HDU 5945.

The pictures show the case's levels, the layers of a breadth-first search (explain.py defines both),
and a map of the cases that a solution passes and fails. A `kind` is a class in picture.css.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import log
from pathlib import Path

import svg
from markupsafe import Markup, escape

from reference.problem import show_path
from verify import pages
from verify.hdu5945 import explain
from verify.hdu5945.explain import Explanation, Layer, Leg, legs, size, span
from verify.hdu5945.survey import FailureMap, Slice
from verify.text import counted

WIDTH = 960


def page_of(reasoning: Explanation) -> bytes:
    title = explain.headline(reasoning)
    return pages.page("hdu5945/templates/explain.html", title=title, **_template_values(reasoning))


def html_of(chart: FailureMap, needs_several: bool) -> Markup:
    """Return the map's HTML. `needs_several` says that the failing test has several cases."""
    reasoning = explain.explain(chart.centre)
    values = {"map": of_map(chart), "centre": str(chart.centre), "answer": reasoning.answer}
    values |= _template_values(reasoning)
    return pages.fragment("hdu5945/templates/map.html", needs_several=needs_several, **values)


def _template_values(reasoning: Explanation) -> dict[str, object]:
    greedy = reasoning.greedy
    return {
        "idea": explain.IDEA,
        "path": show_path(reasoning.case.x, reasoning.path),
        "greedy": explain.greedy_words(reasoning),
        "greedy_path": greedy.astray and show_path(reasoning.case.x, greedy.path),
        "levels": of_levels(reasoning),
        "layers": of_layers(reasoning),
        "to_scale": reasoning.case.x <= TO_SCALE,
    }


def picture(title: str, height: float, parts: list[svg.Element]) -> Markup:
    """Return an SVG element. It embeds its style sheet, so that it also works as a file."""
    style = Path(__file__).with_name("templates").joinpath("picture.css").read_text("utf-8")
    head: list[svg.Element] = [svg.Title(text=escape(title)), svg.Style(text=style)]
    paper = box("paper", 0, 0, WIDTH, height)
    view = svg.ViewBoxSpec(0, 0, WIDTH, height)
    text_on_top = sorted(parts, key=lambda part: isinstance(part, svg.Text))
    elements = [*head, paper, *text_on_top]
    return Markup(svg.SVG(viewBox=view, elements=elements, extra={"role": "img"}))


def label(kinds: str, x: float, y: float, text: object) -> svg.Element:
    return svg.Text(class_=kinds.split(), x=round(x, 1), y=round(y, 1), text=escape(text))


def line(kind: str, *points: tuple[float, float]) -> svg.Element:
    corners = [svg.Point(round(x, 1), round(y, 1)) for x, y in points]
    return svg.Polyline(class_=[kind], points=corners)


def dot(kind: str, x: float, y: float) -> svg.Element:
    return svg.Circle(class_=[kind], cx=round(x, 1), cy=round(y, 1), r=4)


def box(kind: str, x: float, y: float, width: float, height: float, tip: str = "") -> svg.Element:
    return svg.Rect(
        class_=[kind],
        x=round(x, 1),
        y=round(y, 1),
        width=round(width, 1),
        height=round(height, 1),
        elements=[svg.Title(text=escape(tip))] if tip else None,
    )


# Pictures are to scale up to this X. Beyond it, a level shows only its key values, evenly spaced.
TO_SCALE = 32
_ROW, _TOP = 84, 44
_LEFT, _RIGHT = 190, WIDTH - 80

_Ticks = dict[int, float]  # Maps each value marked on a level's line to its horizontal position.


def of_levels(reasoning: Explanation) -> Markup:
    greedy = legs(reasoning.case.x, reasoning.greedy.path) if reasoning.greedy.astray else []
    ticks = [_ticks(reasoning, j, greedy) for j in range(len(reasoning.levels))]
    parts = [part for j, row in enumerate(ticks) for part in _level(reasoning, j, row)]
    parts += [*_path("greedy", greedy, ticks, -5), *_path("best", reasoning.legs, ticks, 0)]
    for j, leg in enumerate(reasoning.legs):
        if leg.subtractions:
            middle = (ticks[j][leg.start] + ticks[j][leg.end]) / 2
            caption = counted(leg.subtractions, "subtraction")
            parts.append(label("middle move", middle, _y(j) - 15, caption))
    return picture(f"The levels of {reasoning.case}", _y(len(ticks) - 1) + _TOP, parts)


def _y(level: int) -> int:
    return _TOP + level * _ROW


def _ticks(reasoning: Explanation, j: int, greedy: list[Leg]) -> _Ticks:
    if reasoning.case.x <= TO_SCALE:
        values, gaps = list(range(1, reasoning.levels[j].hi + 1)), reasoning.case.x - 1
    else:
        level_legs = reasoning.legs[j : j + 1] + greedy[j : j + 1]
        ends = (value for leg in level_legs for value in (leg.start, leg.end))
        values = sorted({1, reasoning.levels[j].lo, reasoning.levels[j].hi, *ends})
        gaps = len(values) - 1
    return {value: _LEFT + (_RIGHT - _LEFT) * i / max(1, gaps) for i, value in enumerate(values)}


def _level(reasoning: Explanation, j: int, ticks: _Ticks) -> Iterator[svg.Element]:
    level, y = reasoning.levels[j], _y(j)
    is_best = j == len(reasoning.legs) - 1
    yield label("strong", 8, y - 14, f"level {j}, the best" if is_best else f"level {j}")
    yield label("faint", 8, y + 2, counted(level.cost, "move"))
    if level.total is not None:
        yield label("faint", 8, y + 18, f"total {level.total}")
    for (a, left), (b, right) in pairwise(ticks.items()):
        yield line("axis" if b == a + 1 else "gap", (left, y), (right, y))
    yield box("reach", ticks[level.lo] - 9, y - 9, ticks[level.hi] - ticks[level.lo] + 18, 18)
    crowded = len(ticks) * len(str(level.hi)) > 90
    for i, (value, x) in enumerate(ticks.items()):
        yield line("axis", (x, y - 4), (x, y + 4))
        yield label("middle", x, y + (37 if crowded and i % 2 else 24), value)


def _path(kind: str, path: list[Leg], ticks: list[_Ticks], lift: int) -> Iterator[svg.Element]:
    points = [
        (ticks[j][value], _y(j) + lift)
        for j, leg in enumerate(path)
        for value in (leg.start, leg.end)
    ]
    yield from [line(kind, *points)] if points else []
    yield from (dot(f"{kind}-dot", *point) for point in dict.fromkeys(points))


_LAYER_ROW, _GAP, _LAYER_TOP = 34, 18, 34
_LAYER_LEFT, _LAYER_RIGHT = 190, WIDTH - 200


def of_layers(reasoning: Explanation) -> Markup:
    x, y, last = reasoning.case.x, _LAYER_TOP, -1
    parts: list[svg.Element] = []
    for layer in reasoning.layers:
        if layer.moves > last + 1:
            parts.append(label("faint", 8, y + 8, "..."))
            y += _GAP
        parts += _layer(layer, x, y)
        y, last = y + _LAYER_ROW, layer.moves
    return picture(f"The BFS's layers for {reasoning.case}", y, [*_axis(x, y), *parts])


def _place(edge: int, x: int) -> float:
    """Return the left side of the cell for the value `edge`, on an axis from 1 to `x`."""
    share = (edge - 1) / x if x <= TO_SCALE else log(edge) / log(x + 1)
    return _LAYER_LEFT + (_LAYER_RIGHT - _LAYER_LEFT) * share


def _axis(x: int, bottom: int) -> Iterator[svg.Element]:
    if x <= TO_SCALE:
        for value in range(1, x + 1):
            yield label("middle faint", (_place(value, x) + _place(value + 1, x)) / 2, 20, value)
        edges = list(range(1, x + 2))
    else:
        powers = range(0, len(str(x)), 1 + len(str(x)) // 8)
        edges = [10**n for n in powers]
        for n in powers:
            yield label("middle faint", _place(10**n, x), 20, 10**n if n < 4 else f"10^{n}")
    for edge in edges:
        yield line("grid", (_place(edge, x), _LAYER_TOP - 6), (_place(edge, x), bottom - 4))


def _layer(layer: Layer, x: int, y: int) -> Iterator[svg.Element]:
    yield label("strong", 8, y + 14, f"layer {layer.moves}")
    bars = ("new", layer.new, y, 14), ("skipped", layer.skipped, y + 16, 7)
    for kind, spans, top, height in bars:
        for lo, hi in spans:
            left = _place(lo, x)
            yield box(kind, left, top, max(3, _place(hi + 1, x) - left), height, span(lo, hi))
        if spans:
            yield label("faint", _LAYER_RIGHT + 12, top + height / 2 + 4, f"{size(spans)} {kind}")


_MAP_LEFT, _CELL, _MARGIN = 96, 16, 58


def of_map(chart: FailureMap) -> Markup:
    parts: list[svg.Element] = []
    top = 0
    for grid in chart.slices:
        parts += _slice(chart, grid, top + 28)
        top += _MARGIN + _CELL * len(grid.rows)
    return picture("Where the solution passes and fails", top, parts)


def _slice(chart: FailureMap, grid: Slice, top: int) -> Iterator[svg.Element]:
    fixed = f"k = {chart.centre.k}" if grid.name == "t" else f"t = {chart.centre.t}"
    yield label("strong", _MAP_LEFT, top - 8, f"With {fixed}")
    xs = [case.x for case in next(iter(grid.rows.values()))]
    width, bottom = (WIDTH - _MAP_LEFT - 24) / len(xs), top + _CELL * len(grid.rows)
    for row, (value, cases) in enumerate(grid.rows.items()):
        y = top + row * _CELL
        yield label("faint", 8, y + 12, f"{grid.name} = {value}")
        for column, case in enumerate(cases):
            kind = {True: "passes", False: "fails", None: "unrun"}[chart.passed.get(case)]
            cell = _MAP_LEFT + column * width, y, width - 2, _CELL - 2
            yield from [box(kind, *cell, f"{case}: {kind}")] if chart.bounds.holds(case) else []
            yield from [box("ring", *cell)] if case == chart.centre else []
    yield label("faint", 8, bottom + 12, "X")
    for column in range(0, len(xs), 2 if xs[-1] < 1000 else 4):
        yield label("middle faint", _MAP_LEFT + (column + 0.5) * width - 1, bottom + 12, xs[column])
