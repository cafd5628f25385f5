"""Make and shrink inputs by calling the problem file's `make_input(draw)`, for each subtask.

verify/drawing chooses the values that `draw` returns. This module connects it to the problem file.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from verify.budgets import Budgets
from verify.custom import host
from verify.custom.helpers import ProblemFile
from verify.custom.inputs import SMALL, TestInput
from verify.custom.source import InputSource, Meter
from verify.drawing import slowest
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.shrinking import Shrinking
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial
from verify.errors import GeneratorFailed, ProblemFailed
from verify.running.verdicts import Verdict

CAPPED = "make_input rejected the large ones, or a loop in it did not end"
_EXAMPLES, _EXAMPLE_STEP = 10, 3  # Every third input is kept as an example, until there are ten.


class DrawnInputs(InputSource):
    def __init__(
        self,
        file: ProblemFile,
        subtasks: Sequence[int | None],
        budgets: Budgets,
        has_tolerance: Callable[[], bool],
    ) -> None:
        """`subtasks` holds the indices of the subtasks, or is [None] if the problem has none."""
        self._file, self._subtasks, self._budgets = file, subtasks, budgets
        self._has_tolerance = has_tolerance
        self._generator = cache(self.new_generator)
        self._ran_out = False
        self.examples: list[str] = []

    def within(self, subtask: int) -> "DrawnInputs":
        return DrawnInputs(self._file, [subtask], self._budgets, self._has_tolerance)

    @property
    def name(self) -> str:
        return f"make_input in {self._file.path}"

    def new_generator(self, subtask: int | None) -> InputGenerator:
        def call(wrapper: Callable[..., object], *args: Any) -> object:
            try:
                return self._file.call("make_input", host.within(subtask, wrapper), *args)[0]
            except ProblemFailed as error:
                where = "" if subtask is None else f"\nThat was in subtask {subtask + 1}."
                raise GeneratorFailed(f"{error}{where}") from None

        def call_many(
            wrapper: Callable[..., object], chunks: Iterable[list[host.Args]]
        ) -> Iterator[Any]:
            replies = self._file.call_many("make_input", host.within(subtask, wrapper), chunks)
            return (reply and reply.result for reply in replies)

        return InputGenerator(call, call_many)

    def minimum(self, is_short: bool) -> int:
        wanted = self._budgets.short_drawn_tests if is_short else self._budgets.drawn_tests
        counts = [self._generator(subtask).affordable(wanted) for subtask in self._subtasks]
        return len(counts) * max(counts)

    def fork_server_minimum(self) -> int:
        wanted = self._budgets.fork_server_tests
        return sum(self._generator(subtask).affordable(wanted) for subtask in self._subtasks)

    def slowest(self, seed: int, meter: Meter) -> Iterator[Iterable[TestInput]]:
        def rounds(subtask: int | None) -> Iterator[Iterable[TestInput]]:
            wrap = partial(_as_test, subtask)
            generator = self._generator(subtask)
            climb = slowest.Climb(generator, lambda group: meter([*map(wrap, group)]), seed)
            return (map(wrap, group) for group in climb.rounds())

        # The subtasks share one time budget, so start with the last, which is usually the largest.
        climbs = [rounds(subtask) for subtask in reversed(self._subtasks)]
        while True:
            yield (test for climb in climbs for test in next(climb, ()))

    def describe(self, test: TestInput) -> str:
        if not isinstance(test.origin, Drawn):
            return ""
        return slowest.in_words(test.origin, self._generator(test.subtask).dependencies)

    def smaller(self, test: TestInput) -> Iterator[tuple[int, TestInput]]:
        """Yield inputs of the same shape at 1/128, 1/64, ... and 1/2 of this input's size."""
        if isinstance(drawn := test.origin, Drawn) and drawn.profile:
            size = min(drawn.size, drawn.cost, drawn.profile.level)
            for level in filter(None, (size >> shift for shift in range(7, 0, -1))):
                made = self._generator(test.subtask).sample(drawn.profile.at(level), drawn.seed)
                yield level, _as_test(test.subtask, made)

    def search(self, seed: int) -> Iterator[TestInput]:
        """Yield new inputs, one from each subtask in turn."""
        searches = deque(self._search(subtask, seed) for subtask in self._subtasks)
        while searches:
            if test := next(search := searches.popleft(), None):
                searches.append(search)
                yield test
        self._ran_out = True

    def _search(self, subtask: int | None, seed: int) -> Iterator[TestInput]:
        count = 0
        for drawn in self._generator(subtask).search(seed):
            count += 1
            if count % _EXAMPLE_STEP == 0 and len(self.examples) < _EXAMPLES:
                self.examples += [drawn.text] * (len(drawn.text) <= SMALL)
            yield _as_test(subtask, drawn)
        if count == 1 and drawn.used_random and not drawn.values:
            why = "gives the same input every time: remove its call of random.seed"
            raise GeneratorFailed(f"{self._file.path}: make_input {why}")

    def search_notes(self) -> Iterator[str]:
        for subtask in self._subtasks:
            if self._generator(subtask).is_capped:
                where = "" if subtask is None else f" of subtask {subtask + 1}"
                yield f"No input{where} had full size, since {CAPPED}."
        if self._ran_out:
            yield "The search ended early, since make_input kept repeating earlier inputs."

    def shrink(
        self, failure: Trial[TestInput], attempt: Attempt[TestInput], has_time: Callable[[], bool]
    ) -> None:
        start, subtask = failure.input.origin, failure.input.subtask
        assert isinstance(start, Drawn)

        def attempt_draws(candidates: Iterable[Drawn]) -> Drawn | None:
            simpler = attempt(_as_test(subtask, drawn) for drawn in candidates)
            return simpler.origin if simpler and isinstance(simpler.origin, Drawn) else None

        shrinking = Shrinking(self._generator(subtask), start, self._has_tolerance())
        # A large TLE is not shrunk, because every candidate would take seconds.
        if not (shrinking.is_large and failure.verdict is Verdict.TLE):
            shrinking.run(attempt_draws)

    def recipe(self, test: TestInput) -> Any:
        if not isinstance(drawn := test.origin, Drawn):
            return None
        return {
            "draws": [[*drawn.call_sites], drawn.values],
            "seed": drawn.seed,
            "subtask": test.subtask,
        }

    def recall(self, recipe: Any) -> TestInput | None:
        if (subtask := recipe["subtask"]) not in self._subtasks:
            return None
        drawn = self._generator(subtask).replay(recipe["draws"], recipe["seed"])
        return _as_test(subtask, drawn) if drawn else None

    def shrinking_notes(self, test: TestInput, capped: bool) -> list[str]:
        assert isinstance(test.origin, Drawn)
        advice = "make_input uses Python's `random`: only what comes from `draw` can be shrunk."
        return [advice] if test.origin.used_random else []


def _as_test(subtask: int | None, drawn: Drawn) -> TestInput:
    return TestInput(drawn.text, drawn, subtask)
