"""Shrink a failing input that exists only as text, by running shrinking passes on it.

The text's format and constraints are inferred from the known inputs, which are the text itself and
other inputs of the problem. The passes remove items from a dimension, such as the n elements or the
m edges, and lower values. The caller runs the candidates, so nothing here depends on time.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from random import Random

import numpy as np

from verify import tokens
from verify.engine.shrink import Attempt
from verify.reducing import values
from verify.reducing.constraints import Constraints
from verify.reducing.cutting import CutMethod, Cutter, Treatment
from verify.reducing.format import ANY_LINES, Format, Lines
from verify.reducing.inference import infer
from verify.reducing.parsed import Axis, Dimension, Integers, Parsed, query_parts
from verify.reducing.wording import Wording

_LARGE = 200_000  # Above this many characters, run one candidate at a time instead of in advance.
_MEDIUM = 5000  # Above this many characters, skip the random changes of `_perturb`.
_SMALL = 1500  # Above this many characters, do not lower tokens one by one.
_PIECES = (4, 16, 256)  # The most pieces to cut a dimension into, in each round of cutting.
_MAX_WORK = 10**7  # Use more than 16 pieces only if pieces * characters is at most this.
# Letters are removed from strings without a count only if there are at most this many strings.
_MAX_WORDS = 50
# Once no cut helps, try random candidates: 3000 for a text of over 30 tokens, and so on.
_TRIES = {30: 3000, 12: 400, 4: 60}


class Reduction:
    def __init__(self, text: str, others: Sequence[str], has_validator: bool) -> None:
        """`others` are more inputs of the problem, which help to tell a rule from a coincidence."""
        self._has_validator, self._random = has_validator, Random(0)
        lines, samples = Lines(text), [other for other in map(Lines, others) if len(other)]
        format = infer([lines, *samples]) if len(lines) else None
        if samples and len(lines) and not format:
            format, samples = infer([lines]), []
        # The number of other inputs that were used to infer the format.
        self.samples = len(samples)
        self._format: Format = format or ANY_LINES
        self._kinds = query_parts(self._format, lines)
        self._parse = lru_cache(2)(self._parsed)
        self._known = [Parsed(self._format, known, self._kinds) for known in (lines, *samples)]
        self._constraints = Constraints(self._known)
        self._text, self._key = text, _key(text)
        self._cutter = Cutter(self._known[0], self._constraints)
        self._method: CutMethod | None = None  # The cut method that helped last.
        # Some passes set these flags to make `allows` less strict.
        self._ignores_bounds = self._has_whole_cases = False
        self.wording = Wording(self._format, self._constraints)
        # Without a format, nearly every cut breaks a count, and only a validator would notice.
        self.is_possible = bool(len(lines) and (format or has_validator))

    def allows(self, text: str) -> bool:
        """Tell whether a candidate may be legal. With a validator, only its format is checked."""
        parsed = self._parse(text)
        is_excused = self._has_validator or self._has_whole_cases
        return parsed is not None and (is_excused or self._meets_constraints(parsed))

    def exceeded(self, text: str) -> list[str]:
        """Name the variables that bound a column in every known input, but not in this text."""
        columns = self._constraints.exceeded(parsed) if (parsed := self._parse(text)) else []
        return sorted({self.wording.names[column.bound.variable] for column in columns})

    def run(self, attempt: Attempt[str]) -> None:
        self._attempt = attempt
        self._try([re.sub(r"\n\s*\n", "\n", self._parsed_best.text())])
        self._cut_cases()
        self._keep_few()
        while (
            self._cut(_PIECES[:2])
            or self._lower_together()
            or self._cut(_PIECES[2:])
            or self._lower()
            or self._perturb()
        ):
            pass

    @property
    def _parsed_best(self) -> Parsed:
        return self._cutter.parsed

    def _parsed(self, text: str) -> Parsed | None:
        lines = Lines(text)
        is_whole = len(lines) and self._format.fits(lines)
        return Parsed(self._format, lines, self._kinds) if is_whole else None

    def _meets_constraints(self, parsed: Parsed) -> bool:
        may_exceed = self._ignores_bounds or self._constraints.exceeded(self._parsed_best)
        if not may_exceed and self._constraints.exceeded(parsed):
            return False
        return self._constraints.allows(parsed)

    def _try(self, texts: Iterable[str | None]) -> bool:
        """Adopt the first text that is simpler and still fails. Return whether there is one."""
        simpler = (text for text in texts if text and _key(text) < self._key)
        for candidates in ([text] for text in simpler) if len(self._text) > _LARGE else [simpler]:
            if (failing := self._attempt(candidates)) is not None:
                parsed = self._parse(failing)
                assert parsed
                self._text, self._key = failing, _key(failing)
                self._cutter = Cutter(parsed, self._constraints)
                return True
        return False

    def _cut_cases(self) -> None:
        """Remove whole test cases. That is always legal, so the result becomes a known input."""
        if self._parsed_best.cases:
            self._has_whole_cases = True
            self._sweeps([self._parsed_best.cases], CutMethod(Treatment.INDICES), 256)
            self._has_whole_cases = False
            self._constraints = Constraints([self._parsed_best, *self._known])
            self._cutter = Cutter(self._parsed_best, self._constraints)

    def _keep_few(self) -> None:
        """Keep only 2, 8, 32, ... items. That is cheap to try, and many faults survive it."""

        def candidates() -> Iterator[str | None]:
            cutter, most = self._cutter, 2
            sized = [dim for dim in cutter.parsed.dimensions if dim.axes]
            while 16 * most <= max((dim.size for dim in sized), default=0):
                large = [dim for dim in sized if dim.size > most]
                first = {dim: np.arange(most) for dim in large}
                sampled = {dim: self._random_items(dim.size, most) for dim in large}
                for method in cutter.methods()[:2]:
                    yield from (cutter.cut(kept, method) for kept in (first, sampled))
                most *= 4

        self._try(candidates())

    def _random_items(self, size: int, count: int) -> Integers:
        return np.array(sorted(self._random.sample(range(size), count)), np.int64)

    def _cut(self, limits: Sequence[int]) -> bool:
        """Try each cut method, with each limit on the number of pieces, until one helps."""
        cases = self._parsed_best.cases
        if cases and self._sweeps([cases], CutMethod(Treatment.INDICES), limits[-1]):
            return True
        for pieces in limits:
            for method in sorted(self._cutter.methods(), key=lambda other: other != self._method):
                self._ignores_bounds = method.treatment is Treatment.UNRELATED
                # Ignoring a bound is risky without a validator, so only a long input justifies it.
                is_wanted = not self._ignores_bounds or self._has_validator
                is_wanted = is_wanted or len(self._text) > _MEDIUM
                helped = is_wanted and self._sweeps(self._dimensions(), method, pieces)
                self._ignores_bounds = False
                if helped:
                    self._method = method
                    return True
        return False

    def _sweeps(self, dimensions: Sequence[Dimension], method: CutMethod, pieces: int) -> bool:
        """Try to remove each half of each dimension, then each quarter, and so on."""
        lengths, helped = {dimension.name: dimension.size for dimension in dimensions}, False
        while lengths:
            for name, length in list(lengths.items()):
                size = dimension.size if (dimension := self._named(name)) else 0
                lengths[name] = length = (min(length, size) + 1) // 2
                most = min(pieces, max(_PIECES[1], _MAX_WORK // len(self._text)))
                if size and size <= most * length:
                    helped |= self._sweep(name, length, method)
                if length <= 1 or size > most * length:
                    del lengths[name]
        return helped

    def _sweep(self, name: tuple[object, ...], length: int, method: CutMethod) -> bool:
        """Try to remove each run of `length` items from a dimension, starting at its end."""
        helped, end, starts = False, 2**63, dict[int, int]()

        def candidates(dimension: Dimension, end: int) -> Iterator[str | None]:
            items = np.arange(dimension.size)
            for stop in range(min(end, dimension.size), 0, -length):
                start = max(0, stop - length)
                text = self._cutter.cut({dimension: np.delete(items, slice(start, stop))}, method)
                starts.setdefault(hash(text), start)
                yield text

        while (dimension := self._named(name)) and self._try(candidates(dimension, end)):
            helped, end = True, starts[hash(self._text)]
            starts.clear()
        return helped

    def _named(self, name: tuple[object, ...]) -> Dimension | None:
        dimensions = [self._parsed_best.cases, *self._dimensions()]
        return next((dim for dim in dimensions if dim and dim.name == name), None)

    def _dimensions(self) -> list[Dimension]:
        """Return the dimensions that have tokens or bound a column, with the most tokens first."""
        parsed, constraints = self._parsed_best, self._constraints
        targets = {bounded.target for bounded in self._cutter.bounded_columns}
        targets = {target for target in targets if target.size <= 4 * len(self._text)}
        dimensions = [dim for dim in parsed.dimensions if dim.axes or dim in targets]
        dimensions.sort(key=lambda dimension: -sum(len(axis.positions) for axis in dimension.axes))
        strings = [
            position
            for column in values.editable(parsed, constraints)
            if column.name in constraints.alphabets
            and not parsed.format.parts[column.name.part].letters
            for position in column.positions[: _MAX_WORDS + 1].tolist()
        ]
        # Add dimensions for strings without a count: one for each length, and one for each string.
        for position in strings if len(strings) <= _MAX_WORDS else ():
            size = len(parsed.words[position])
            alike = [other for other in strings if len(parsed.words[other]) == size]
            for group in [alike] * (len(alike) > 1 and alike[0] == position) + [[position]]:
                name = "letters", strings.index(position), len(group) > 1
                dimensions.append(Dimension(name, size, None, [Axis(np.array(group), None)]))
        return dimensions

    def _lower_together(self) -> bool:
        if len(self._text) > _LARGE:
            return False
        renumbered = self._cutter.cut({}, CutMethod(Treatment.INDICES, drops_unused=True))
        lowered = values.lowered_together(self._parsed_best, self._constraints)
        return self._try(chain([renumbered], lowered))

    def _lower(self) -> bool:
        helped = False
        for position in range(self._key[0] if len(self._text) <= _SMALL else 0):
            while self._try(values.lowered(self._parsed_best, self._constraints, position)):
                helped = True
        return helped

    def _perturb(self) -> bool:
        """Remove random items and change some values, as a smaller input may need other values."""
        cutter, random = self._cutter, self._random
        sized = [dim for dim in self._dimensions() if dim.axes and dim.size > 1]
        tries = next((tries for least, tries in _TRIES.items() if self._key[0] > least), 0)

        def candidates() -> Iterator[str]:
            for _ in range(4 * tries):
                kept = {}
                for dim in random.sample(sized, random.randint(1, min(3, len(sized)))):
                    sizes = dim.size - 1, dim.size - 1, random.randrange(1, dim.size)
                    kept[dim] = self._random_items(dim.size, random.choice(sizes))
                if any(dim.name[0] == "letters" for dim in kept):  # These can overlap.
                    kept = dict([kept.popitem()])
                text = cutter.cut(kept, random.choice(cutter.methods()))
                if text and (parsed := self._parsed(text)):
                    text = values.perturbed(parsed, self._constraints, random)
                    parsed = self._parsed(text)
                    # A validator may allow more than the known inputs show.
                    is_long_shot = self._has_validator and random.random() < 0.2
                    if parsed and (is_long_shot or self._meets_constraints(parsed)):
                        yield text

        if not sized or len(self._text) > _MEDIUM:
            return False
        return self._try(islice(candidates(), tries))


def _key(text: str) -> tuple[int, int, str]:
    """Order texts by their number of tokens, then by length, then alphabetically."""
    return tokens.count(text.encode(errors="surrogateescape")), len(text), text
