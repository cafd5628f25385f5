"""Explain the answer to one case of HDU 5945, the fewest moves from X to 1.

It shows the levels (level j holds the values reached with j divisions), a best
path, and where the greedy algorithm goes wrong.
"""

import re
from argparse import ArgumentParser, Namespace
from itertools import pairwise
from textwrap import wrap

from reference.problem import Stride, show_path
from verify import cli
from verify.cli import options
from verify.cli.output import emit
from verify.hdu5945.explain import IDEA, Explanation, explain, greedy_words, headline, span
from verify.text import columns

EXAMPLE = "fxx explain 11 2 3 --html why.html"
_MAX_ROWS = 9  # With more levels than this, show only the first, the last and those near the best.
_PATH_WIDTH = 72


def add_arguments(parser: ArgumentParser) -> None:
    options.add_case(parser)
    options.add_html(parser)


def run(args: Namespace) -> int:
    explanation = explain(options.case(args))
    emit(False, {}, _describe(explanation))
    if args.html:
        from verify.hdu5945.pictures import page_of  # Its libraries take a while to load.

        args.html.write_bytes(page_of(explanation))
    return cli.NO_FAULT


def _describe(explanation: Explanation) -> list[str]:
    x, paths = explanation.case.x, [("best", explanation.path)]
    if explanation.greedy.astray:
        paths.append(("greedy", explanation.greedy.path))
    return [
        f"HDU 5945, {headline(explanation)}",
        "",
        *wrap(IDEA, 80),
        *columns([("level", "values", "moves", "total", ""), *_rows(explanation)], "  "),
        "",
        *columns([(name, _abridged(x, path)) for name, path in paths]),
        *wrap(greedy_words(explanation), 80),
    ]


def _rows(explanation: Explanation) -> list[tuple[str, ...]]:
    best, last = len(explanation.legs) - 1, len(explanation.levels) - 1
    near = {0, 1, 2, best - 1, best, best + 1, last}
    shown = [j for j in range(last + 1) if last < _MAX_ROWS or j in near]
    rows: list[tuple[str, ...]] = []
    for before, j in pairwise([-1, *shown]):
        level = explanation.levels[j]
        total = "-" if level.total is None else str(level.total)
        if j > before + 1:
            rows.append(("...", "", "", "", ""))
        arrow = "<- best" if j == best else ""
        rows.append((str(j), span(level.lo, level.hi), str(level.cost), total, arrow))
    return rows


def _abridged(x: int, path: list[Stride]) -> str:
    text = show_path(x, path)
    if len(text) <= _PATH_WIDTH:
        return text
    start, end = (re.split(r" (?=\[)", text)[:2], re.split(r"(?<=\]) ", text)[-2:])
    return " ".join([*start, "...", *end]) if len(path) > 2 else text
