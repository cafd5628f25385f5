"""The report of `fxx explain`, within one screen."""

import re
from itertools import pairwise
from textwrap import wrap

from reference.problem import Stride
from verify.cli.report.output import columns
from verify.cli.report.text import counted, show_path
from verify.hdu5945.explain import Explanation

IDEA = (
    "Level j is what paths with j divisions reach: every value in its range, in that many moves. "
    "Subtracting on to 1 gives the level's total, and the least total is the answer."
)
_ALL_ROWS = 9
_PATH_WIDTH = 72


def describe(story: Explanation) -> list[str]:
    x, paths = story.case.x, [("best", story.path)]
    paths += [("greedy", story.greedy.path)] * bool(story.greedy.astray)
    return [
        headline(story),
        "",
        *wrap(IDEA, 80),
        *columns([("level", "values", "moves", "total", ""), *_rows(story)], "  "),
        "",
        *columns([(name, _abridged(x, path)) for name, path in paths]),
        *wrap(greedy_words(story), 80),
    ]


def headline(story: Explanation) -> str:
    needs = counted(story.answer, "move") if story.answer else "no move is needed"
    return f"X k t = {story.case}: {needs}"


def span(lo: int, hi: int) -> str:
    return f"{lo} to {hi}" if lo < hi else str(lo)


def greedy_words(story: Explanation) -> str:
    rule = "The greedy divides at the nearest multiple of k, or subtracts all the way."
    if not story.greedy.astray:
        return f"{rule} It is right here."
    value, nearest, better = story.greedy.astray
    return (
        f"{rule} It takes {counted(story.greedy.moves, 'move')}, and goes astray at {value}: it "
        f"tries only {nearest}, and a best path divides {better}."
    )


def _rows(story: Explanation) -> list[tuple[str, ...]]:
    best, last = len(story.legs) - 1, len(story.levels) - 1
    near = {0, 1, 2, best - 1, best, best + 1, last}
    shown = [j for j in range(last + 1) if last < _ALL_ROWS or j in near]
    rows: list[tuple[str, ...]] = []
    for before, j in pairwise([-1, *shown]):
        level = story.levels[j]
        total = "-" if level.total is None else str(level.total)
        rows += [("...", "", "", "", "")] * (j > before + 1)
        rows.append(
            (str(j), span(level.lo, level.hi), str(level.cost), total, "<- best" * (j == best))
        )
    return rows


def _abridged(x: int, path: list[Stride]) -> str:
    text = show_path(x, path)
    if len(text) <= _PATH_WIDTH:
        return text
    start, end = (re.split(r" (?=\[)", text)[:2], re.split(r"(?<=\]) ", text)[-2:])
    return " ".join([*start, "...", *end]) if len(path) > 2 else text
