"""Describe an input format as a sequence of parts, and check whether a text has that format.

A part is a block of similar lines. A fixed part is one line with a constant number of tokens, and
those tokens are the format's variables. For example, a graph has the fixed part `n m` and then a
part with m rows of width 2.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

_MAX_DIGITS = 18
_MAX_KINDS = 10  # The most kinds of query in a part of width `Varying.BY_KIND`.
MAX_WIDTH = 12  # The largest constant width that a part, or one kind of query, may have.


class Lines:
    """A text's tokens, grouped into lines. Blank lines are not numbered."""

    def __init__(self, text: str) -> None:
        self.words = text.split()
        all_widths = np.fromiter(map(len, map(str.split, text.split("\n"))), np.int64)
        # The number of newline characters after each line.
        self.breaks = np.diff(np.flatnonzero(all_widths), append=len(all_widths) - 1).clip(1)
        self.widths: list[int] = all_widths[all_widths > 0].tolist()
        self.starts = [0, *accumulate(self.widths)]

    def __len__(self) -> int:
        return len(self.widths)

    def on(self, line: int) -> list[str]:
        return self.words[self.starts[line] : self.starts[line + 1]]

    def firsts(self, start: int, end: int) -> list[str]:
        return [self.words[at] for at in self.starts[start:end]]

    def are_alike(self, start: int, end: int, letters: bool) -> bool:
        """Tell whether the lines in range(start, end) have equal widths, in tokens or letters."""
        changes = self._length_changes if letters else self._width_changes
        return changes[bisect_right(changes, start)] >= end

    def width(self, line: int, letters: bool) -> int:
        if letters:
            return len(self.words[self.starts[line]]) if self.widths[line] == 1 else -1
        return self.widths[line]

    @cached_property
    def _width_changes(self) -> list[int]:
        return _changes(self.widths)

    @cached_property
    def _length_changes(self) -> list[int]:
        return _changes([self.width(line, True) for line in range(len(self))])


def _changes(values: Sequence[int]) -> list[int]:
    """Return the indices at which the value changes, followed by the length."""
    return [*(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]


def as_count(word: str) -> int:
    """Return the token as a count, or a negative number if it cannot be a count."""
    return int(word) if word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS else -9


class Count(NamedTuple):
    """The count `times * variable + plus`, such as n - 1 or 2n. Variables are numbered from 0."""

    variable: int
    times: int = 1
    plus: int = 0

    def value(self, variables: Sequence[int]) -> int:
        return self.times * variables[self.variable] + self.plus


class Varying(Enum):
    # Each line's first token is the number of tokens that follow it.
    COUNTED = auto()
    # Each line's first token is the kind of a query, and the kind decides the line's width.
    BY_KIND = auto()
    # The text does not state the number of lines or tokens.
    FREE = auto()


class Part(NamedTuple):
    rows: int | Count | Varying
    width: int | Count | Varying
    # Whether each line is a single string, so that the width counts letters instead of tokens.
    letters: bool = False

    @property
    def is_fixed(self) -> bool:
        return self.rows == 1 and isinstance(self.width, int)

    def end(self, lines: Lines, start: int, variables: list[int]) -> int | None:
        """Match this part from line `start`. Return the next line's number, or None on a mismatch.

        If the part is fixed, also append the values of its tokens to `variables`.
        """
        rows, width = (n.value(variables) if isinstance(n, Count) else n for n in self[:2])
        assert isinstance(width, int | Varying)
        end = start + rows if isinstance(rows, int) else len(lines)
        if end < start or (isinstance(width, int) and width < 0):
            return None
        if end == start or width == 0:
            return start
        if end > len(lines):
            return None
        if isinstance(width, Varying):
            return end if _widths_match(width, lines, start, end) else None
        if lines.width(start, self.letters) != width:
            return None
        if self.is_fixed:
            variables += map(as_count, lines.on(start))
        return end if rows == 1 or lines.are_alike(start, end, self.letters) else None


def _widths_match(how: Varying, lines: Lines, start: int, end: int) -> bool:
    pairs = ((lines.words[lines.starts[at]], lines.widths[at]) for at in range(start, end))
    if how is Varying.COUNTED:
        return all(as_count(first) == width - 1 for first, width in pairs)
    kinds: dict[str, int] = {}
    return how is Varying.FREE or all(
        kinds.setdefault(first, width) == width <= MAX_WIDTH and len(kinds) <= _MAX_KINDS
        for first, width in pairs
    )


class Placed(NamedTuple):
    """The range of lines that a part occupies in a text."""

    # Test cases are numbered from 1. The parts of the format's head have case 0.
    case: int
    # The part's index in `Format.parts`.
    number: int
    start: int
    end: int


@dataclass(frozen=True)
class Format:
    head: tuple[Part, ...]
    # The parts of one test case, if the input has several. They repeat after the head.
    body: tuple[Part, ...] = ()
    # The number of cases. If None, they run to the end of the text or to a last line such as `0 0`.
    cases: Count | None = None
    has_last_line: bool = False

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.head + self.body

    def counting_variables(self) -> set[int]:
        """Return the variables that give the number of rows or the width of some part."""
        return {n.variable for part in self.parts for n in part[:2] if isinstance(n, Count)}

    def fits(self, lines: Lines) -> bool:
        return all(self.places(lines))

    def places(self, lines: Lines) -> Iterator[Placed | None]:
        """Yield the location of each part in the text. End with None if the text does not fit."""
        at, case, last = 0, 0, len(lines) - self.has_last_line
        variables: list[int] = []
        parts, first, shared = self.head, 0, 0
        while True:
            for number, part in enumerate(parts, first):
                if (end := part.end(lines, at, variables)) is None:
                    yield None
                    return
                yield Placed(case, number, at, at := end)
            if not case:
                parts, first, shared = self.body, len(self.head), len(variables)
            del variables[shared:]
            # Cases may take up no lines, so limit their number to keep this loop finite.
            if at >= last or not parts or case > len(lines):
                break
            case += 1
        if at != last or (self.cases and self.cases.value(variables) != case):
            yield None


ANY_LINES = Format((Part(Varying.FREE, Varying.FREE),))
