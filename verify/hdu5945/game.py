"""The game behind the engine's interface."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from fast import intervals
from reference.judge_format import format_answers, format_input
from reference.problem import Case, File
from verify import tokens
from verify.engine.problem import Batch, Pass
from verify.hdu5945 import batches, files, sampling, shrinking, steering
from verify.hdu5945.batches import within
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.selection import DEFAULT_FILES, plan
from verify.hdu5945.survey import corner

# The core is these, the default judge data and the boxes. Most faults show in the first dozen.
_SEARCH_IN_CORE = 300
_INTEGER = re.compile(rb"-?[0-9]+")


@dataclass(frozen=True)
class Game:
    bounds: Bounds = STATEMENT
    # For a shorter core than a pass of `fxx stress` needs.
    core_files: int | None = None

    text = staticmethod(format_input)
    cases = staticmethod(len)

    def core(self) -> int:
        return self.core_files or _SEARCH_IN_CORE + DEFAULT_FILES + sum(
            1 for _ in files.box_files()
        )

    def inputs(self, seed: int) -> Iterator[tuple[str, File]]:
        search = files.search_files(seed, self.bounds)
        yield from islice(search, _SEARCH_IN_CORE)
        yield from _default_data(self.bounds)
        yield from ((kind, self.bounds.fitted(file)) for kind, file in files.box_files())
        yield from search

    def simpler(self, given: File) -> Iterable[Pass[File]]:
        return shrinking.passes(given, self.bounds)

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
        if 1 not in self.bounds.cases or 2 not in self.bounds.cases:
            return []
        if len(given) > 1 and passes((case,) for case in set(given)):
            why = "each of these passes alone. Is state left between cases?"
            return [f"It needs an earlier case: {why}"]
        if len(given) == 1 and passes([(self.bounds.fit(Case(3, 2, 1)), *given)]):
            return ["It fails only when the case is alone or first. Is something set up too late?"]
        return []

    def pieces(self, given: File, actual: bytes | None) -> Iterable[tuple[Hashable, File]]:
        said, alone = tokens.integers(actual or b""), self._alone
        if not said or len(said) != len(given):
            return [((corner(case), 0), alone(case)) for case in dict.fromkeys(given)]
        errors = {c: n - intervals.fewest_moves(*c) for c, n in zip(given, said, strict=True)}
        return [
            ((corner(c), error // abs(error)), alone(c)) for c, error in errors.items() if error
        ]

    def exhaustive(self) -> Iterator[tuple[str, Sequence[Batch[File]]]]:
        proviso = "" if self.bounds == STATEMENT else " that the bounds allow"
        for words, step in batches.exhaustive():
            if legal := within(step, self.bounds):
                yield words + proviso, legal
            elif step[0].rows[0, 0] > min(self.bounds.x[-1], 100):
                return

    def scouts(
        self, seed: int, constants: Sequence[int], slowest: float
    ) -> Iterator[Sequence[Batch[File]]]:
        return (within(each, self.bounds) for each in sampling.rounds(seed, constants, slowest))

    def probes(self, seed: int) -> Iterator[File]:
        return map(self._alone, steering.probes(seed, self.bounds))

    def nudged(self, given: File, a: int, b: int) -> Iterable[File]:
        return map(self._alone, steering.nudged(given[0], a, b, self.bounds))

    def around(self, given: File, slowest: float) -> Sequence[Batch[File]]:
        return within(sampling.around(given[0], slowest), self.bounds)

    def _alone(self, case: Case) -> File:
        return self.bounds.sized((case,))


@cache
def _default_data(bounds: Bounds) -> list[tuple[str, File]]:
    return [("judge data", test.file) for test in plan(0, DEFAULT_FILES, bounds)]


GAME = Game()
