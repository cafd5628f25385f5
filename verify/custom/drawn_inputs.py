"""Inputs from the problem file's `make_input`, in each of its subtasks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from verify.custom import host
from verify.custom.helpers import ProblemFile
from verify.custom.inputs import Affordable, TestInput
from verify.drawing import slowest
from verify.drawing.inputs import CORE, QUICK_CORE, SHORT_CORE, Drawn, InputGenerator
from verify.drawing.shrinking import Shrinking
from verify.engine.problem import Meter, Pass, Passes
from verify.errors import GeneratorFailed, ProblemFailed

CAPPED = "make_input rejected the large ones, or a loop in it did not end"


class DrawnInputs:
    def __init__(self, file: ProblemFile, subtasks: Sequence[int | None]) -> None:
        """`subtasks` are their indices, or just None."""
        self._file, self._subtasks = file, subtasks
        self._generator = cache(self.new_generator)
        self._ran_out = False

    def within(self, subtask: int) -> "DrawnInputs":
        return DrawnInputs(self._file, [subtask])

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

    def core(self, is_short: bool) -> int:
        wanted = SHORT_CORE if is_short else CORE
        return len(self._subtasks) * max(self._generator(s).core(wanted) for s in self._subtasks)

    def quick_core(self) -> int:
        return sum(self._generator(each).core(QUICK_CORE) for each in self._subtasks)

    def slowest(self, seed: int, meter: Meter[TestInput]) -> Iterator[Iterable[TestInput]]:
        def rounds(subtask: int | None) -> Iterator[Iterable[TestInput]]:
            given = partial(_given, subtask)
            climb = slowest.Climb(self._generator(subtask), lambda e: meter([*map(given, e)]), seed)
            return (map(given, made) for made in climb.rounds())

        # The last tends to be the largest, and all share the meter's time.
        climbs = [rounds(each) for each in reversed(self._subtasks)]
        while True:
            yield (given for climb in climbs for given in next(climb, ()))

    def shape(self, given: TestInput) -> str:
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

    def shortfalls(self) -> Iterator[str]:
        """How a pass fell short of what was wanted."""
        for each in self._subtasks:
            if self._generator(each).is_capped:
                where = "" if each is None else f" of subtask {each + 1}"
                yield f"No input{where} had full size, since {CAPPED}."
        if self._ran_out:
            yield "It ended early, since make_input gave no new input in a long while."

    def simpler(self, given: TestInput, affordable: Affordable, rounds: bool) -> Passes[TestInput]:
        assert isinstance(given.origin, Drawn)
        shrinking = Shrinking(self._generator(given.subtask), given.origin, rounds)
        attempts, best = shrinking.attempts(), None
        with suppress(StopIteration):
            while True:
                candidates = map(partial(_given, given.subtask), attempts.send(best))
                found = yield Pass(affordable(candidates), is_large=shrinking.is_large)
                best = found.origin if found and isinstance(found.origin, Drawn) else None

    def notes(self, given: TestInput, capped: bool) -> list[str]:
        """How far this failing input could be shrunk."""
        assert isinstance(given.origin, Drawn)
        advice = "make_input uses Python's `random`: only what comes from `draw` can be shrunk."
        return [advice] if given.origin.used_random else []


def _given(subtask: int | None, drawn: Drawn) -> TestInput:
    return TestInput(drawn.text, drawn, subtask)
