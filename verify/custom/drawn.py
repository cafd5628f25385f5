"""Inputs from the problem file's `make_input`."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, count, cycle, islice
from random import Random

from verify.custom.given import Given
from verify.custom.problem_file import ProblemFile
from verify.custom.source import Source
from verify.drawing import sampling
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.sampling import FULL, Style
from verify.drawing.shrinking import Shrinking
from verify.engine.problem import Pass
from verify.formats.listing import MAX_BYTES

_SAMPLE = Style(4, sampling.SMALL_SPAN)
_MEDIUM = 2999
# Large tests end here, so that the data can be read back.
_LARGE_BYTES = MAX_BYTES * 5 // 8
_MAX_TRIES = 600


class DrawnInputs(Source):
    def __init__(self, file: ProblemFile) -> None:
        self._file, self._ran_out = file, False

    @cached_property
    def _maker(self) -> InputGenerator:
        return InputGenerator(lambda *args: self._file.call("make_input", *args)[0])

    def core(self, is_brief: bool) -> int:
        return self._maker.core(is_brief)

    def inputs(self, seed: int) -> Iterator[tuple[str, Given]]:
        yield from map(self._labelled, self._maker.search(seed))
        self._ran_out = True

    def simpler(self, given: Given) -> Iterator[Pass[Given]]:
        if not isinstance(given.origin, Drawn):
            return
        shrinking = Shrinking(self._maker, given.origin)

        def tell(found: Given) -> None:
            assert isinstance(found.origin, Drawn)
            shrinking.best = found.origin

        for attempt in shrinking.attempts():
            candidates = (Given(each.text, each) for each in attempt)
            yield Pass(candidates, tell=tell, stays_large=shrinking.is_large)

    def tests(self, seed: int, answer: Callable[[Given], bytes]) -> Iterator[tuple[str, Given]]:
        random, small, seen = Random(seed), [], Counter[bytes]()
        # The reference climbs as in a search: asked at once for full size, it might overflow.
        for style, drawn in self._maker.rising(random):
            answer(given := Given(drawn.text, drawn))
            small += [(style.words(self._maker.roles), given)] * (style.level < 100)
        (_, simplest), *small = small
        random.shuffle(small)

        def times_seen(test: tuple[str, Given]) -> int:
            """Rare answers come first, so that YES and NO are both there."""
            seen[key := answer(test[1])] += 1
            return seen[key]

        def made(level: int) -> Iterator[tuple[str, Given]]:
            looks = chain(
                sampling.hard(level, self._maker.roles),
                (sampling.varied(random, level) for _ in count()),
            )
            return (self._labelled(self._maker.made(style, random)) for style in looks)

        full, medium = made(FULL), made(_MEDIUM)
        little = chain([("the simplest input", simplest)], sorted(small, key=times_seen), made(9))
        yield "the sample", self._labelled(self._maker.made(_SAMPLE, random))[1]
        spent = largest = 0
        for kind in islice(cycle([full, full, little, medium, little]), _MAX_TRIES):
            purpose, given = next(kind if spent + largest < _LARGE_BYTES else little)
            yield purpose, given
            size = len(given.text) + len(given.answer or b"")
            spent, largest = spent + size, max(largest, size)

    def notes(self, given: Given, capped: bool) -> list[str]:
        if not isinstance(given.origin, Drawn):
            return ["It is a stored test, which has no draws to shrink."]
        advice = "make_input uses Python's `random`: only what comes from `draw` can be shrunk."
        return [advice] * given.origin.used_random

    def pass_notes(self) -> list[str]:
        return [
            "It ended early, since make_input gave no new input in a long while."
        ] * self._ran_out

    def _labelled(self, made: tuple[Style, Drawn]) -> tuple[str, Given]:
        return made[0].words(self._maker.roles), Given(made[1].text, made[1])
