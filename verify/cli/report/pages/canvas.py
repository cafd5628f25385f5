"""What the pictures share. svg.py escapes nothing, so text enters only through `label`."""

from pathlib import Path

import svg
from markupsafe import Markup, escape

WIDTH = 960


def picture(title: str, height: float, parts: list[svg.Element]) -> Markup:
    """With its own colours, so that it also stands alone as a file."""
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
