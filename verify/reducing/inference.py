"""Infer the simplest input format that fits all of the given texts.

A format is a sequence of parts, such as "the line `n m`" or "m lines of 2 tokens". The tokens of a
line such as `n m` are variables, which can count later rows or tokens. Each part has a cost, about
1 for a typical part and more for an unusual one. The simplest format has the lowest total cost.
"""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product

from verify.reducing.format import MAX_WIDTH, Count, Format, Lines, Part, Varying

_MAX_PARTS, _MAX_STEPS = 14, 20_000
# The extra cost of a count, by (times, plus): n, n - 1, n + 1, 2n and 2n - 1.
_FORMS = {(1, 0): 0.0, (1, -1): 0.3, (1, 1): 0.6, (2, 0): 0.5, (2, -1): 1.5}
# The extra cost of lines whose widths vary.
_VARYING = {Varying.COUNTED: 0.9, Varying.BY_KIND: 1.0, Varying.FREE: 5.0}
_FIXED_TOKEN = 0.25  # The cost of each variable on a line such as `n m`.
_REUSE = 0.2  # The extra cost of a count whose variable already counts something else.
_TRIVIAL = 1.5  # The extra cost of a count, or its variable, that never exceeds 1 in the texts.
_CASES = 1.5  # The cost of repeated test cases that have a count, or a last line such as `0 0`.
_UNCOUNTED_CASES = 6.0  # The cost of test cases that repeat until the text ends.
_COLUMN = 0.05  # The cost of each column in lines of constant width, such as m lines `u v`.
_LETTERS = 0.4  # The discount for a grid of letters whose width is given by a variable.
# A tie-breaker: after `n q`, a list more likely has n values, and a block more likely has q lines.
_TIE = 0.001
_LAST_LINE = re.compile(r"(?i)((0|-1) ?)+|end|[#*]")


@dataclass(frozen=True)
class _Reading:
    """An unfinished format, and how far it has read each text. Only the first case is read."""

    format: Format
    is_in_body: bool
    # For each text, the number of its next line and the values of its variables.
    lines: tuple[int, ...]
    variables: tuple[tuple[int, ...], ...]


def infer(texts: Sequence[Lines], fits: Callable[[Format], bool] | None = None) -> Format | None:
    """Return the cheapest format that fits, by a best-first search, or None if none is found.

    `fits` replaces the usual test of a finished format, which is that it fits every text exactly.
    """
    texts = sorted(texts, key=len)  # Short texts rule out wrong formats soonest.
    start = _Reading(Format(()), False, (0,) * len(texts), ((),) * len(texts))
    order, seen = count(1), set[object]()
    waiting = [(0.0, 0, start)]
    while waiting and len(seen) < _MAX_STEPS:
        cost, _, reading = heapq.heappop(waiting)
        format = reading.format
        key = reading.lines, reading.variables, reading.is_in_body and format
        if key in seen:
            continue
        seen.add(key)
        is_whole = format.body if reading.is_in_body else reading.lines[0] == len(texts[0])
        if is_whole and (fits(format) if fits else all(map(format.fits, texts))):
            return format
        if len(format.parts) < _MAX_PARTS:
            for extra, longer in (*_with_a_part(reading, texts), *_with_cases(reading, texts)):
                heapq.heappush(waiting, (cost + extra, next(order), longer))
    return None


def _with_cases(reading: _Reading, texts: Sequence[Lines]) -> Iterator[tuple[float, _Reading]]:
    """Yield each way to start repeated test cases here, with its cost."""

    def opened(format: Format) -> _Reading:
        return replace(reading, format=format, is_in_body=True)

    if reading.is_in_body:
        return
    used = reading.format.counting_variables()
    for cases, cost in _counts(reading):
        if cases == Count(cases.variable) and cases.variable not in used:
            yield _CASES + cost, opened(replace(reading.format, cases=cases))
    if not reading.format.head:
        ends = {" ".join(text.on(len(text) - 1)) for text in texts}
        if len(ends) == 1 and _LAST_LINE.fullmatch(ends.pop()):
            yield _CASES, opened(Format((), has_last_line=True))
        if len(texts) == 1 or len(set(map(len, texts))) > 1:
            yield _UNCOUNTED_CASES, opened(Format(()))


def _with_a_part(reading: _Reading, texts: Sequence[Lines]) -> Iterator[tuple[float, _Reading]]:
    """Yield each extension by one part that fits all the texts, with its cost."""
    for part, cost in _parts(reading, texts):
        ends, variables = [], [*map(list, reading.variables)]
        for text, start, text_variables in zip(texts, reading.lines, variables, strict=True):
            if (end := part.end(text, start, text_variables)) is None:
                break
            ends.append(end)
        if len(ends) == len(texts) and tuple(ends) != reading.lines:
            format = reading.format
            if reading.is_in_body:
                format = replace(format, body=(*format.body, part))
            else:
                format = replace(format, head=(*format.head, part))
            values = tuple(map(tuple, variables))
            yield 1 + cost, _Reading(format, reading.is_in_body, tuple(ends), values)


def _parts(reading: _Reading, texts: Sequence[Lines]) -> Iterator[tuple[Part, float]]:
    """Yield the parts that match the next line of at least one text, with their costs."""
    counts = list(_counts(reading))
    widths: dict[tuple[int | Count | Varying, bool], float] = {}
    for text, line, values in zip(texts, reading.lines, reading.variables, strict=True):
        if line < len(text):
            if (tokens := text.widths[line]) <= MAX_WIDTH:
                widths[tokens, False] = _FIXED_TOKEN * tokens
            for (length, cost), letters in product(counts, (False, True)):
                if length.value(values) == text.width(line, letters):
                    widths[length, letters] = cost + _TIE * (length.variable + letters)
    widths |= {(how, False): cost for how, cost in _VARYING.items()}
    for (width, letters), cost in widths.items():
        if width is not Varying.BY_KIND:
            yield Part(1, width, letters), cost
        for rows, extra in counts:
            if isinstance(width, Count):  # A grid's height usually comes before its width.
                extra += cost + _REUSE * (rows.variable >= width.variable) - _LETTERS * letters
            elif isinstance(width, int):
                extra += _COLUMN * width - _TIE * rows.variable
            else:  # Penalise n + 1 rows and the like, which could absorb a neighbouring line.
                extra = cost + 3 * extra - _TIE * rows.variable
            yield Part(rows, width, letters), extra


def _counts(reading: _Reading) -> Iterator[tuple[Count, float]]:
    """Yield the counts that can be formed from the variables read so far, with their costs."""
    used = reading.format.counting_variables()
    for variable, values in enumerate(zip(*reading.variables, strict=True)):
        if min(values) >= 0 and Count(variable) != reading.format.cases:
            for form, cost in _FORMS.items():
                is_trivial = min(max(values), form[0] * max(values) + form[1]) <= 1
                extra = _REUSE * (variable in used) + _TRIVIAL * is_trivial
                yield Count(variable, *form), cost + extra
