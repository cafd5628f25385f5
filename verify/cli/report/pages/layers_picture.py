"""A row for each layer of the BFS: its new values, and under them what the pruning skips."""

from collections.abc import Iterator
from math import log

import svg
from markupsafe import Markup

from verify.cli.report.pages.canvas import WIDTH, box, label, line, picture
from verify.cli.report.pages.levels_picture import TO_SCALE
from verify.cli.report.story_text import span
from verify.explain.layers import Layer, size
from verify.explain.story import Story

_ROW, _GAP, _TOP = 34, 18, 34
_LEFT, _RIGHT = 190, WIDTH - 200


def draw(story: Story) -> Markup:
    x, y, last = story.case.x, _TOP, -1
    parts: list[svg.Element] = []
    for layer in story.layers:
        if layer.moves > last + 1:
            parts.append(label("faint", 8, y + 8, "..."))
            y += _GAP
        parts += _layer(layer, x, y)
        y, last = y + _ROW, layer.moves
    return picture(f"The BFS's layers for {story.case}", y, [*_axis(x, y), *parts])


def _place(edge: int, x: int) -> float:
    """Where this value's cell begins."""
    share = (edge - 1) / x if x <= TO_SCALE else log(edge) / log(x + 1)
    return _LEFT + (_RIGHT - _LEFT) * share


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
    yield from (line("grid", (_place(e, x), _TOP - 6), (_place(e, x), bottom - 4)) for e in edges)


def _layer(layer: Layer, x: int, y: int) -> Iterator[svg.Element]:
    yield label("strong", 8, y + 14, f"layer {layer.moves}")
    for kind, spans, top, height in (
        ("new", layer.new, y, 14),
        ("skipped", layer.skipped, y + 16, 7),
    ):
        for lo, hi in spans:
            left = _place(lo, x)
            yield box(kind, left, top, max(3, _place(hi + 1, x) - left), height, span(lo, hi))
        if spans:
            yield label("faint", _RIGHT + 12, top + height / 2 + 4, f"{size(spans)} {kind}")
