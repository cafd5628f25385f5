"""The order in which one text is made smaller. It offers candidates, and reads no clock."""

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
from verify.reducing.cutting import Bounded, CutMethod, Cutter
from verify.reducing.format import ANY_LINES, Format, Lines
from verify.reducing.inference import infer
from verify.reducing.parsed import Axis, Dimension, Integers, Parsed, query_parts
from verify.reducing.wording import Wording

# In characters. Runs are made ahead of need, which is too wasteful above the first.
_LARGE, _MEDIUM, _SMALL = 200_000, 5000, 1500
# Into how many pieces a dimension is cut: at first, next, and last as far as the work allows.
_PIECES, _MAX_WORK = (4, 16, 256), 10**7
_MAX_WORDS = 50
# Random tries for a way on, once no cut helps: for an input of over so many tokens.
_TRIES = {30: 3000, 12: 400, 4: 60}


class Reduction:
    def __init__(self, text: str, others: Sequence[str], has_validator: bool) -> None:
        """`others` are more inputs of the problem. They tell a rule from an accident."""
        self._has_validator, self._random = has_validator, Random(0)
        lines, samples = Lines(text), [each for each in map(Lines, others) if len(each)]
        format = infer([lines, *samples]) if len(lines) else None
        if samples and len(lines) and not format:
            format, samples = infer([lines]), []
        # How many of the others fit the format.
        self.samples = len(samples)
        self._format: Format = format or ANY_LINES
        self._kinds = query_parts(self._format, lines)
        self._parse = lru_cache(2)(self._parsed)
        self._known = [Parsed(self._format, each, self._kinds) for each in (lines, *samples)]
        self._constraints = Constraints(self._known)
        self._text, self._key = text, _key(text)
        self._cutter = Cutter(self._known[0], self._constraints)
        # The method that helped last, and what the present candidates are excused from.
        self._method: CutMethod | None = None
        self._ignores_bounds = self._has_whole_cases = False
        self.wording = Wording(self._format, self._constraints)
        # Blind cuts break a count nearly every time, and only a validator would tell.
        self.is_possible = bool(len(lines) and (format or has_validator))

    def allows(self, text: str) -> bool:
        """Whether a candidate may be legal. With a validator, it need only have the format."""
        parsed = self._parse(text)
        is_excused = self._has_validator or self._has_whole_cases
        return parsed is not None and (is_excused or self._is_like_the_known(parsed))

    def exceeded(self, text: str) -> list[str]:
        """The variables that bound some values in every known input, but not in this one."""
        found = self._constraints.exceeded(parsed) if (parsed := self._parse(text)) else []
        return sorted({self.wording.names[each.bound.variable] for each in found})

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
            or self._shake()
        ):
            pass

    @property
    def _parsed_best(self) -> Parsed:
        return self._cutter.parsed

    def _parsed(self, text: str) -> Parsed | None:
        lines = Lines(text)
        is_whole = len(lines) and self._format.fits(lines)
        return Parsed(self._format, lines, self._kinds) if is_whole else None

    def _is_like_the_known(self, parsed: Parsed) -> bool:
        may_exceed = self._ignores_bounds or self._constraints.exceeded(self._parsed_best)
        if not may_exceed and self._constraints.exceeded(parsed):
            return False
        return self._constraints.allow(parsed)

    def _try(self, texts: Iterable[str | None]) -> bool:
        """Move on to the first of them that is simpler and keeps the fault."""
        simpler = (each for each in texts if each and _key(each) < self._key)
        for candidates in ([e] for e in simpler) if len(self._text) > _LARGE else [simpler]:
            if (found := self._attempt(candidates)) is not None:
                parsed = self._parse(found)
                assert parsed
                self._text, self._key = found, _key(found)
                self._cutter = Cutter(parsed, self._constraints)
                return True
        return False

    def _cut_cases(self) -> bool:
        """Whole cases are legal as they are. Those that are left then join the known inputs."""
        if not self._parsed_best.cases:
            return False
        self._has_whole_cases = True
        found = self._sweeps([self._parsed_best.cases], CutMethod(Bounded.INDICES), 256)
        self._has_whole_cases = False
        self._constraints = Constraints([self._parsed_best, *self._known])
        self._cutter = Cutter(self._parsed_best, self._constraints)
        return found

    def _keep_few(self) -> bool:
        """Many faults show in any small part of an input, and those are cheap to try."""

        def candidates() -> Iterator[str | None]:
            cutter, most = self._cutter, 2
            sized = [each for each in cutter.parsed.dimensions if each.axes]
            while 16 * most <= max((each.size for each in sized), default=0):
                large = [each for each in sized if each.size > most]
                first = {each: np.arange(most) for each in large}
                some = {each: self._some(each.size, most) for each in large}
                for method in cutter.methods()[:2]:
                    yield from (cutter.cut(kept, method) for kept in (first, some))
                most *= 4

        return self._try(candidates())

    def _some(self, size: int, count: int) -> Integers:
        return np.array(sorted(self._random.sample(range(size), count)), np.int64)

    def _cut(self, limits: Sequence[int]) -> bool:
        if (cases := self._parsed_best.cases) and self._sweeps(
            [cases], CutMethod(Bounded.INDICES), limits[-1]
        ):
            return True
        for pieces in limits:
            for method in sorted(self._cutter.methods(), key=lambda each: each != self._method):
                self._ignores_bounds = method.bounded is Bounded.UNRELATED
                # To give up a bound is a risk, taken only if the input would stay large.
                is_wanted = not self._ignores_bounds or self._has_validator
                is_wanted = is_wanted or len(self._text) > _MEDIUM
                found = is_wanted and self._sweeps(self._dimensions(), method, pieces)
                self._ignores_bounds = False
                if found:
                    self._method = method
                    return True
        return False

    def _sweeps(self, dimensions: Sequence[Dimension], method: CutMethod, pieces: int) -> bool:
        """Try to lose each half of each dimension, then each quarter, and so on."""
        lengths, found = {each.name: each.size for each in dimensions}, False
        while lengths:
            for name, length in list(lengths.items()):
                size = each.size if (each := self._named(name)) else 0
                lengths[name] = length = (min(length, size) + 1) // 2
                most = min(pieces, max(_PIECES[1], _MAX_WORK // len(self._text)))
                if size and size <= most * length:
                    found |= self._sweep(name, length, method)
                if length <= 1 or size > most * length:
                    del lengths[name]
        return found

    def _sweep(self, name: tuple[object, ...], length: int, method: CutMethod) -> bool:
        found, end, starts = False, 2**63, dict[int, int]()

        def candidates(dimension: Dimension, end: int) -> Iterator[str | None]:
            items = np.arange(dimension.size)
            for stop in range(min(end, dimension.size), 0, -length):
                start = max(0, stop - length)
                text = self._cutter.cut({dimension: np.delete(items, slice(start, stop))}, method)
                starts.setdefault(hash(text), start)
                yield text

        while (each := self._named(name)) and self._try(candidates(each, end)):
            found, end = True, starts[hash(self._text)]
            starts.clear()
        return found

    def _named(self, name: tuple[object, ...]) -> Dimension | None:
        every = [self._parsed_best.cases, *self._dimensions()]
        return next((each for each in every if each and each.name == name), None)

    def _dimensions(self) -> list[Dimension]:
        """Those with the most tokens first. A variable that only bounds indices is one too."""
        parsed, constraints = self._parsed_best, self._constraints
        named = {e.target for e in self._cutter.references if e.target.size <= 4 * len(self._text)}
        found = [each for each in parsed.dimensions if each.axes or each in named]
        found.sort(key=lambda each: -sum(len(axis.positions) for axis in each.axes))
        strings = [
            position
            for column in values.editable(parsed, constraints)
            if column.name in constraints.alphabets
            and not parsed.format.parts[column.name.part].letters
            for position in column.positions[: _MAX_WORDS + 1].tolist()
        ]
        # Strings that no variable counts lose letters: all of one length together, and each alone.
        for position in strings if len(strings) <= _MAX_WORDS else ():
            size = len(parsed.words[position])
            alike = [each for each in strings if len(parsed.words[each]) == size]
            for group in [alike] * (len(alike) > 1 and alike[0] == position) + [[position]]:
                name = "letters", strings.index(position), len(group) > 1
                found.append(Dimension(name, size, None, [Axis(np.array(group), None)]))
        return found

    def _lower_together(self) -> bool:
        if len(self._text) > _LARGE:
            return False
        renumbered = self._cutter.cut({}, CutMethod(Bounded.INDICES, drops_unused=True))
        lowered = values.lowered_together(self._parsed_best, self._constraints)
        return self._try(chain([renumbered], lowered))

    def _lower(self) -> bool:
        found = False
        for position in range(self._key[0] if len(self._text) <= _SMALL else 0):
            while self._try(values.lowered(self._parsed_best, self._constraints, position)):
                found = True
        return found

    def _shake(self) -> bool:
        """Cut at random and change some values: a smaller input may fail with other values only."""
        cutter, random = self._cutter, self._random
        sized = [each for each in self._dimensions() if each.axes and each.size > 1]
        tries = next((tries for least, tries in _TRIES.items() if self._key[0] > least), 0)

        def candidates() -> Iterator[str]:
            for _ in range(4 * tries):
                kept = {}
                for each in random.sample(sized, random.randint(1, min(3, len(sized)))):
                    sizes = each.size - 1, each.size - 1, random.randrange(1, each.size)
                    kept[each] = self._some(each.size, random.choice(sizes))
                if any(each.name[0] == "letters" for each in kept):  # These can overlap.
                    kept = dict([kept.popitem()])
                text = cutter.cut(kept, random.choice(cutter.methods()))
                if text and (parsed := self._parsed(text)):
                    text = values.shaken(parsed, self._constraints, random)
                    parsed = self._parsed(text)
                    # A validator may allow more than the known inputs show.
                    is_long_shot = self._has_validator and random.random() < 0.2
                    if parsed and (is_long_shot or self._is_like_the_known(parsed)):
                        yield text

        if not sized or len(self._text) > _MEDIUM:
            return False
        return self._try(islice(candidates(), tries))


def _key(text: str) -> tuple[int, int, str]:
    """Simpler is fewer tokens, then fewer characters, then earlier in the alphabet."""
    return tokens.count(text.encode(errors="surrogateescape")), len(text), text
