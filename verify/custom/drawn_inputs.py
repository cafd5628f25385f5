"""Inputs from the problem file's `make_input`, in each of its subtasks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from verify.budgets import Budgets
from verify.custom import host
from verify.custom.helpers import ProblemFile
from verify.custom.inputs import TestInput
from verify.custom.source import InputSource, Meter
from verify.drawing import slowest
from verify.drawing.inputs import Drawn, InputGenerator
from verify.drawing.shrinking import Shrinking
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial
from verify.errors import GeneratorFailed, ProblemFailed
from verify.running.verdicts import Verdict

CAPPED = "make_input rejected the large ones, or a loop in it did not end"


class DrawnInputs(InputSource):
    def __init__(
        self,
        file: ProblemFile,
        subtasks: Sequence[int | None],
        budgets: Budgets,
        rounds: Callable[[], bool],
    ) -> None:
        """`subtasks` holds indices, or just None. `rounds` tells whether there is a tolerance."""
        self._file, self._subtasks, self._budgets, self._rounds = file, subtasks, budgets, rounds
        self._generator = cache(self.new_generator)
        self._ran_out = False

    def within(self, subtask: int) -> "DrawnInputs":
        return DrawnInputs(self._file, [subtask], self._budgets, self._rounds)

    @property
    def name(self) -> str:
        return f"make_input in {self._file.path}"

    def new_generator(self, subtask: int | None) -> InputGenerator:
        def call(function: Callable[..., object], *args: Any) -> object:
            try:
                return self._file.call("make_input", host.within(subtask, function), *args)[0]
            except ProblemFailed as error:
                where = "" if subtask is None else f"\nThat was in subtask {subtask + 1}."
                raise GeneratorFailed(f"{error}{where}") from None

        def call_many(
            function: Callable[..., object], chunks: Iterable[list[host.Args]]
        ) -> Iterator[Any]:
            replies = self._file.call_many("make_input", host.within(subtask, function), chunks)
            return (each and each.result for each in replies)

        return InputGenerator(call, call_many)

    def minimum(self, is_short: bool) -> int:
        wanted = self._budgets.short_drawn_tests if is_short else self._budgets.drawn_tests
        return len(self._subtasks) * max(
            self._generator(s).affordable(wanted) for s in self._subtasks
        )

    def fork_server_minimum(self) -> int:
        wanted = self._budgets.fork_server_tests
        return sum(self._generator(subtask).affordable(wanted) for subtask in self._subtasks)

    def slowest(self, seed: int, meter: Meter) -> Iterator[Iterable[TestInput]]:
        def rounds(subtask: int | None) -> Iterator[Iterable[TestInput]]:
            given = partial(_given, subtask)
            climb = slowest.Climb(self._generator(subtask), lambda e: meter([*map(given, e)]), seed)
            return (map(given, made) for made in climb.rounds())

        # The last tends to be the largest, and all share the meter's time.
        climbs = [rounds(each) for each in reversed(self._subtasks)]
        while True:
            yield (given for climb in climbs for given in next(climb, ()))

    def describe(self, given: TestInput) -> str:
        if not isinstance(given.origin, Drawn):
            return ""
        return slowest.in_words(given.origin, self._generator(given.subtask).dependencies)

    def smaller(self, given: TestInput) -> Iterator[tuple[int, TestInput]]:
        """The same shape at sizes that double, up to half of its own."""
        if isinstance(drawn := given.origin, Drawn) and drawn.style:
            size = min(drawn.size, drawn.cost, drawn.style.level)
            for level in filter(None, (size >> shift for shift in range(7, 0, -1))):
                made = self._generator(given.subtask).sample(drawn.style.at(level), drawn.seed)
                yield level, _given(given.subtask, made)

    def search(self, seed: int) -> Iterator[TestInput]:
        """The subtasks take turns."""
        searches = deque(self._search(each, seed) for each in self._subtasks)
        while searches:
            if given := next(search := searches.popleft(), None):
                searches.append(search)
                yield given
        self._ran_out = True

    def _search(self, subtask: int | None, seed: int) -> Iterator[TestInput]:
        found = 0
        for drawn in self._generator(subtask).search(seed):
            found += 1
            yield _given(subtask, drawn)
        if found == 1 and drawn.used_random and not drawn.values:
            why = "gives the same input every time: remove its call of random.seed"
            raise GeneratorFailed(f"{self._file.path}: make_input {why}")

    def search_notes(self) -> Iterator[str]:
        for each in self._subtasks:
            if self._generator(each).is_capped:
                where = "" if each is None else f" of subtask {each + 1}"
                yield f"No input{where} had full size, since {CAPPED}."
        if self._ran_out:
            yield "It ended early, since make_input gave no new input in a long while."

    def shrink(self, failure: Trial[TestInput], attempt: Attempt[TestInput]) -> None:
        start, subtask = failure.input.origin, failure.input.subtask
        assert isinstance(start, Drawn)

        def attempt_draws(candidates: Iterable[Drawn]) -> Drawn | None:
            simpler = attempt(_given(subtask, drawn) for drawn in candidates)
            return simpler.origin if simpler and isinstance(simpler.origin, Drawn) else None

        shrinking = Shrinking(self._generator(subtask), start, self._rounds())
        # A large TLE is not shrunk, because every candidate would take seconds.
        if not (shrinking.is_large and failure.verdict is Verdict.TLE):
            shrinking.run(attempt_draws)

    def shrinking_notes(self, given: TestInput, capped: bool) -> list[str]:
        assert isinstance(given.origin, Drawn)
        advice = "make_input uses Python's `random`: only what comes from `draw` can be shrunk."
        return [advice] if given.origin.used_random else []


def _given(subtask: int | None, drawn: Drawn) -> TestInput:
    return TestInput(drawn.text, drawn, subtask)
