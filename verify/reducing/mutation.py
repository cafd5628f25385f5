"""Make new inputs from a problem's known tests. Many are illegal, so a validator must filter them.

One method edits bare tokens, and so works for any input. The others use the inferred format: they
cut a test down or grow it, and edit or draw afresh the values of its columns. A column is the
tokens with one role, such as all edge weights.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import Any

import numpy as np

from verify.reducing import values
from verify.reducing.constraints import (
    ASCENDING,
    AT_MOST,
    BELOW_OWN,
    DESCENDING,
    UNIQUE,
    Constraints,
)
from verify.reducing.cutting import Cutter
from verify.reducing.format import ANY_LINES, Lines
from verify.reducing.inference import infer
from verify.reducing.parsed import Column, Parsed, query_parts

Method = Callable[[str], str | None]
_SMALL = 1500  # A text of up to this many characters is cheap to change.
_LARGE_SHARE = 0.04  # This share of the new inputs starts from a longer text.
_MAX_KEPT = 300  # The most new inputs that are kept to be changed again.
_SIZES = [2, 3, 4, 5, 6, 8, 10, 15, 30, 100]  # A cut keeps at most one of these numbers of items.
_SPANS = [1, 2, 3, 5, 10, 10, 30, 100, 1000]
_GROWTHS = [2, 3, 5, 10, 20, 100, 1000]  # The numbers of items that may be added to a test.
_MAX_GROWN = 30_000  # The most characters of a grown text.
# Weak tests may lie far within the real bounds, so this share of new columns tries a usual bound.
_WIDE_SHARE, _USUAL_BOUNDS = 0.15, [100, 1000, 10**5, 10**6, 10**9, 10**9, 10**18]
_NUMBER = re.compile(r"(-?\d{1,19})(?:\.(\d{1,15}))?")


class Mutator:
    def __init__(self, tests: Sequence[str], random: Random) -> None:
        texts, self._random = [lines for lines in map(Lines, tests) if len(lines)], random
        self._format = (texts and infer(texts)) or ANY_LINES
        self._kinds = query_parts(self._format, max(texts, key=len)) if texts else frozenset()
        self._constraints = Constraints([Parsed(self._format, text, self._kinds) for text in texts])
        self._small = [text for text in tests if len(text) <= _SMALL and text.strip()]
        self._large, self._kept = [text for text in tests if len(text) > _SMALL], list[str]()
        self._cutter = lru_cache(len(tests) + 10)(self._new_cutter)
        self._methods: list[Method] = [
            self._edit_tokens,
            self._edit_values,
            self._cut,
            self._redraw,
            self._grow,
        ]
        self._tried, self._legal = Counter[Method](), Counter[Method]()

    def candidate(self) -> tuple[Method, str | None]:
        """Return a method and its new text. A method is chosen more if its texts were legal."""
        random = self._random
        weights = [0.03 + (self._legal[m] + 1) / (self._tried[m] + 2) for m in self._methods]
        (method,) = random.choices(self._methods, weights)
        self._tried[method] += 1
        texts = random.choice([self._small, self._kept]) or self._small or self._kept
        if self._large and (not texts or random.random() < _LARGE_SHARE):
            texts = self._large
        return method, method(random.choice(texts)) if texts else None

    def reward(self, method: Method, text: str) -> None:
        """Note that a candidate was new and legal."""
        self._legal[method] += 1
        if len(text) <= _SMALL and text.strip():
            place = self._random.randrange(_MAX_KEPT)
            self._kept[place : place + 1] = [text]

    def _new_cutter(self, text: str) -> Cutter | None:
        if not (len(lines := Lines(text)) and self._format.fits(lines)):
            return None
        return Cutter(Parsed(self._format, lines, self._kinds), self._constraints)

    def _edit_tokens(self, text: str) -> str:
        """Change a few tokens, or swap, drop or repeat a line or a token."""
        random, rows = (
            self._random,
            [line.split(" ") for line in text.removesuffix("\n").split("\n")],
        )
        for _ in range(random.choice([1, 1, 1, 2, 3, 6])):
            row, kind = random.choice(rows), random.random()
            place = random.randrange(len(row))
            alike = [other for other in rows[-200:] if len(other) == len(row)]
            peers = [other[place] for other in alike] + (row[:200] if len(alike) < 3 else [])
            items: list[Any] = rows if len(alike) > 2 or len(row) < 3 else row
            if kind < 0.7:
                row[place] = _changed(row[place], peers or row, random)
            elif kind < 0.85:
                a, b = random.randrange(len(items)), random.randrange(len(items))
                items[a], items[b] = items[b], items[a]
            elif len(items) > 1:
                counts = {
                    str(len(row)) if items is row else str(len(alike) - n) for n in (-1, 0, 1)
                }
                at, step = random.randrange(1, len(items)), random.choice([-1, 1])
                items[at : at + 1] = [items[at][:] for _ in range(1 + step)]
                if places := [
                    (r, n) for r in rows[:3] for n, word in enumerate(r[:9]) if word in counts
                ]:
                    header, n = random.choice(places)
                    header[n] = str(int(header[n]) + step)
        return "".join(" ".join(row) + "\n" for row in rows)

    def _edit_values(self, text: str) -> str | None:
        cutter = self._cutter(text)
        return values.perturbed(cutter.parsed, self._constraints, self._random) if cutter else None

    def _cut(self, text: str) -> str | None:
        if not (cutter := self._cutter(text)):
            return None
        random, most, kept = self._random, self._random.choice(_SIZES), {}
        sized = [*cutter.parsed.dimensions, *filter(None, [cutter.parsed.cases])]
        for dimension in (
            dimension for dimension in sized if dimension.axes and dimension.size > 1
        ):
            count = random.randint(1, min(most, dimension.size))
            start = random.randint(0, dimension.size - count) * random.randint(0, 1)
            scattered = sorted(random.sample(range(dimension.size), count))
            if dimension.size > most or random.random() < 0.4:
                kept[dimension] = np.array(random.choice([scattered, range(start, start + count)]))
        return cutter.cut(kept, random.choice(cutter.methods()))

    def _grow(self, text: str) -> str | None:
        """Add copies of some items, such as rows or cases, and perhaps draw new values for all."""
        if len(text) > _SMALL or not (cutter := self._cutter(text)):
            return None
        random, parsed, words = self._random, cutter.parsed, dict[int, str]()
        counted = [
            d for d in (*parsed.dimensions, parsed.cases) if d and d.axes and d.count is not None
        ]
        if not counted or not (dimension := random.choice(counted)).size:
            return None
        extra = min(random.choice(_GROWTHS), _MAX_GROWN * dimension.size // len(text))
        for axis in dimension.axes:
            for last, items, separator in parsed.items_along(axis):
                copies = random.choices(items, k=extra * axis.length.times)
                words[last] = separator.join([words.get(last, parsed.words[last]), *copies])
        grown = parsed.text(words=words | {dimension.count or 0: str(dimension.size + extra)})
        return self._with_new_values(grown) if random.random() < 0.7 else grown

    def _redraw(self, text: str) -> str | None:
        """Keep only a test's format and perhaps its sizes, and draw new values for its columns."""
        shorter = self._cut(text) if self._random.random() < 0.7 else text
        return self._with_new_values(shorter or "")

    def _with_new_values(self, text: str) -> str | None:
        random, constraints = self._random, self._constraints
        if not (cutter := self._cutter(text)):
            return None
        parsed, words = cutter.parsed, dict[int, str]()
        shared, chance = random.choice(_SPANS), random.choice([0.3, 0.6, 1, 1])
        numbers, columns = parsed.values.copy(), values.editable(parsed, constraints)
        limits = {bounded.column: bounded for bounded in cutter.bounded_columns}
        for column in (column for column in columns if random.random() < chance):
            positions, (low, high) = column.positions.tolist(), constraints.ranges[column.name]
            if alphabet := sorted(constraints.alphabets.get(column.name, ())):
                letters = random.sample(alphabet, min(len(alphabet), random.choice([2, 2, 3, 99])))
                odds = [random.random() for _ in letters]
                words |= {
                    p: "".join(random.choices(letters, odds, k=len(parsed.words[p])))
                    for p in positions
                }
            elif not parsed.is_integer[positions].all():
                digits = random.randint(0, len(parsed.words[positions[0]].partition(".")[2]))
                words |= {p: f"{random.uniform(low, high):.{digits}f}" for p in positions}
            elif (top := random.choice(_USUAL_BOUNDS)) > high and random.random() < _WIDE_SHARE:
                numbers[positions] = self._column(column, -top if low < 0 else int(low), top, top)
            elif bounded := limits.get(column):
                base, size = bounded.bound.base, bounded.bound.times * bounded.target.size
                if not bounded.bound.is_index or random.random() < 0.5:
                    numbers[positions] = self._column(column, base, base + size - 1, size)
            else:
                span = shared if random.random() < 0.7 else random.choice(_SPANS)
                numbers[positions] = self._column(column, int(low), int(high), span)
        for pair in combinations([c for c in columns if c.along and c.case <= 1][:12], 2):
            for first, second in pair, pair[::-1]:
                is_ordered = constraints.holds(AT_MOST, first.name, second.name)
                if is_ordered and len(a := first.positions) == len(b := second.positions):
                    numbers[a], numbers[b] = np.sort([numbers[a], numbers[b]], 0)
        return parsed.text(numbers, words)

    def _column(self, column: Column, low: int, high: int, span: int) -> list[int]:
        """Draw values that are small, near the upper bound, or anywhere between the bounds."""
        random, count, holds = self._random, len(column.positions), self._constraints.holds
        is_unique = holds(UNIQUE, column.name) and count <= high - low + 1
        span, kind, centre = max(span, count * is_unique), random.random(), min(max(low, 0), high)
        if kind < 0.65:
            low, high = max(low, centre - span), min(high, centre + span)
        elif kind < 0.75:
            low = max(low, high - span)
        drawn = [random.randint(low, high) for _ in range(count)]
        if is_unique and count <= high - low + 1 < 2**62:
            drawn = random.sample(range(low, high + 1), count)
        elif kind > 0.9:
            drawn = [random.choice([low, high, value]) for value in drawn]
        if holds(BELOW_OWN, column.name) and column.items is not None:
            return [random.randint(low, low + max(0, item - 1)) for item in column.items.tolist()]
        is_sorted = holds(ASCENDING, column.name) or holds(DESCENDING, column.name)
        return sorted(drawn, reverse=not holds(ASCENDING, column.name)) if is_sorted else drawn


def _changed(word: str, peers: Sequence[str], random: Random) -> str:
    """Return another token for the place of `word`. `peers` are tokens in similar places."""
    if random.random() < 0.25:
        return random.choice(peers)
    if not (number := _NUMBER.fullmatch(word)) or (
        word.startswith("0") and word.isdigit() and word != "0"
    ):
        at, letter = random.randrange(len(word) + 1), random.choice("".join(peers) or "a")
        return (
            word[:at]
            + random.choice([letter, letter, letter, ""])
            + word[at + (random.random() < 0.8) :]
        )
    digits = len(number[2] or "")
    old, step = int(word.replace(".", "")), random.choice([1, 1, 2, 3, 10, 10**digits])
    nearby = [old + step, old - step, 2 * old, old // 2, 10 * old, old // 10, -old]
    new = random.choice([*nearby, random.randint(0, 10), random.randint(0, 2 * abs(old))])
    return f"{new / 10**digits:.{digits}f}" if digits else str(new)
