"""Show why an answer is what it is: the levels, a best path, and where the greedy goes astray."""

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
_ALL_ROWS = 9
_PATH_WIDTH = 72


def add_arguments(parser: ArgumentParser) -> None:
    options.add_case(parser)
    options.add_html(parser)


def run(args: Namespace) -> int:
    reasoning = explain(options.case(args))
    emit(False, {}, _describe(reasoning))
    if args.html:
        from verify.hdu5945.pictures import page_of  # Its libraries take a while to load.

        args.html.write_bytes(page_of(reasoning))
    return cli.HOLDS


def _describe(reasoning: Explanation) -> list[str]:
    x, paths = reasoning.case.x, [("best", reasoning.path)]
    if reasoning.greedy.astray:
        paths.append(("greedy", reasoning.greedy.path))
    return [
        headline(reasoning),
        "",
        *wrap(IDEA, 80),
        *columns([("level", "values", "moves", "total", ""), *_rows(reasoning)], "  "),
        "",
        *columns([(name, _abridged(x, path)) for name, path in paths]),
        *wrap(greedy_words(reasoning), 80),
    ]


def _rows(reasoning: Explanation) -> list[tuple[str, ...]]:
    best, last = len(reasoning.legs) - 1, len(reasoning.levels) - 1
    near = {0, 1, 2, best - 1, best, best + 1, last}
    shown = [j for j in range(last + 1) if last < _ALL_ROWS or j in near]
    rows: list[tuple[str, ...]] = []
    for before, j in pairwise([-1, *shown]):
        level = reasoning.levels[j]
        total = "-" if level.total is None else str(level.total)
        if j > before + 1:
            rows.append(("...", "", "", "", ""))
        rows.append(
            (
                str(j),
                span(level.lo, level.hi),
                str(level.cost),
                total,
                "<- best" if j == best else "",
            )
        )
    return rows


def _abridged(x: int, path: list[Stride]) -> str:
    text = show_path(x, path)
    if len(text) <= _PATH_WIDTH:
        return text
    start, end = (re.split(r" (?=\[)", text)[:2], re.split(r"(?<=\]) ", text)[-2:])
    return " ".join([*start, "...", *end]) if len(path) > 2 else text
