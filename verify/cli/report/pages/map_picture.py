"""A cell for each case of a map: passed, failed, or not run."""

from collections.abc import Iterator

import svg
from markupsafe import Markup

from verify.cli.report.pages.canvas import WIDTH, box, label, picture
from verify.problems.hdu5945.maps import Map, Slice

_LEFT, _CELL, _MARGIN = 96, 16, 58


def draw(chart: Map) -> Markup:
    parts: list[svg.Element] = []
    top = 0
    for each in chart.slices:
        parts += _slice(chart, each, top + 28)
        top += _MARGIN + _CELL * len(each.rows)
    return picture("Where the solution passes and fails", top, parts)


def _slice(chart: Map, part: Slice, top: int) -> Iterator[svg.Element]:
    fixed = f"k = {chart.centre.k}" if part.name == "t" else f"t = {chart.centre.t}"
    yield label("strong", _LEFT, top - 8, f"With {fixed}")
    xs = [case.x for case in next(iter(part.rows.values()))]
    width, bottom = (WIDTH - _LEFT - 24) / len(xs), top + _CELL * len(part.rows)
    for row, (value, cases) in enumerate(part.rows.items()):
        y = top + row * _CELL
        yield label("faint", 8, y + 12, f"{part.name} = {value}")
        for column, case in enumerate(cases):
            kind = {True: "passes", False: "fails", None: "unrun"}[chart.passed.get(case)]
            cell = _LEFT + column * width, y, width - 2, _CELL - 2
            yield from [box(kind, *cell, f"{case}: {kind}")] if chart.bounds.holds(case) else []
            yield from [box("ring", *cell)] if case == chart.centre else []
    yield label("faint", 8, bottom + 12, "X")
    for column in range(0, len(xs), 2 if xs[-1] < 1000 else 4):
        yield label("middle faint", _LEFT + (column + 0.5) * width - 1, bottom + 12, xs[column])
