"""The game behind the engine's interface."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

from fast import intervals
from reference.judge_format import format_answers, format_input
from reference.problem import Case, File
from verify.cases import boxes, enumeration, nudges, order, scouting, simpler_files
from verify.judging import tokens
from verify.judging.problem import Batch, Problem
from verify.problems.hdu5945.regions import corner
from verify.selection import DEFAULT_FILES

# The core is these, the default judge data and the boxes. Most faults show in the first dozen.
_SEARCH_IN_CORE = 300
_INTEGER = re.compile(rb"-?[0-9]+")


class _Game:
    simpler = staticmethod(simpler_files.passes)
    text = staticmethod(format_input)
    cases = staticmethod(len)
    exhaustive = staticmethod(enumeration.steps)
    scouts = staticmethod(scouting.rounds)

    def core(self) -> int:
        return _SEARCH_IN_CORE + DEFAULT_FILES + sum(1 for _ in boxes.files())

    def inputs(self, seed: int) -> Iterator[tuple[str, File]]:
        search = order.files(seed)
        yield from islice(search, _SEARCH_IN_CORE)
        yield from _default_data()
        yield from boxes.files()
        yield from search

    def expected(self, given: File) -> bytes:
        return format_answers([intervals.fewest_moves(*case) for case in given]).encode()

    def accepts(self, given: File, expected: bytes, actual: bytes) -> bool:
        return tokens.first_difference(expected, actual) is None

    def explain_output(self, given: File, expected: bytes, actual: bytes) -> list[str]:
        odd = not all(map(_INTEGER.fullmatch, tokens.split(actual)))
        return (
            tokens.miscount(expected, actual) or ["It printed something other than integers."] * odd
        )

    def explain_input(self, given: File, passes: Callable[[Iterable[File]], bool]) -> list[str]:
        if len(given) > 1 and passes((case,) for case in set(given)):
            why = "each of these passes alone. Is state left between cases?"
            return [f"It needs an earlier case: {why}"]
        if len(given) == 1 and passes([(Case(3, 2, 1), *given)]):
            return ["It fails only when the case is alone or first. Is something set up too late?"]
        return []

    def pieces(self, given: File, actual: bytes | None) -> Iterable[tuple[Hashable, File]]:
        said = tokens.integers(actual or b"")
        if not said or len(said) != len(given):
            return [((corner(case), 0), (case,)) for case in dict.fromkeys(given)]
        errors = {c: n - intervals.fewest_moves(*c) for c, n in zip(given, said, strict=True)}
        return [((corner(c), error // abs(error)), (c,)) for c, error in errors.items() if error]

    def probes(self, seed: int) -> Iterator[File]:
        return ((case,) for case in nudges.probes(seed))

    def nudged(self, given: File, a: int, b: int) -> Iterable[File]:
        return [(case,) for case in nudges.nudged(given[0], a, b)]

    def around(self, given: File, slowest: float) -> Sequence[Batch[File]]:
        return scouting.around(given[0], slowest)


@cache
def _default_data() -> list[tuple[str, File]]:
    from verify.selection.plan import plan  # It needs numpy, which takes a while to load.

    return [("judge data", test.file) for test in plan(0, DEFAULT_FILES)]


GAME: Problem[File] = _Game()
