"""Try simpler inputs within a budget of runs. This module starts no process and reads no clock.

A shrinking pass is a plain function that offers simpler inputs to `Shrinker.attempt`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, tee
from typing import Generic

from verify.engine.oracle import Input

# A function that returns the first candidate that still shows the fault, or None.
Attempt = Callable[[Iterable[Input]], Input | None]
# A function that yields a result for each input: True if it shows the fault, False if it passes,
# and None if it fails in another way. It may read ahead. If it stops early, the shrinking ends.
Predicate = Callable[[Iterable[Input]], Iterator[bool | None]]


class OutOfBudget(Exception):
    """Shrinking has used up its runs, or its time for making and answering inputs."""


class Shrinker(Generic[Input]):
    def __init__(
        self,
        fails: Predicate[Input],
        budget: int,
        on_step: Callable[[Input], None] = lambda _: None,
        has_time: Callable[[], bool] = lambda: True,
    ) -> None:
        """Allow `budget` runs, and call `on_step` with each simpler input that shows the fault."""
        self._fails, self.budget, self._on_step = fails, budget, on_step
        # A pass must call this during any long work of its own, and stop when it returns False.
        self.has_time = has_time
        # The predicate's results, by the hash of the input, since inputs can be megabytes long.
        self._known: dict[int, bool | None] = {}
        # Whether a pass left out candidates to save time. The pass itself sets this flag.
        self.has_skipped = False
        # Whether every pass ran to its end.
        self.finished = False
        # `share` multiplies its result by this. It is below 1 if the solution is always slow.
        self.share_factor = 1.0

    def run(self, passes: Callable[["Shrinker[Input]"], None]) -> None:
        with suppress(OutOfBudget):
            passes(self)
            self.finished = not self.has_skipped

    def attempt(self, candidates: Iterable[Input]) -> Input | None:
        """Return the first candidate that shows the fault, and record it as the best so far."""
        if (simpler := self._first(candidates, (True,))) is not None:
            self._on_step(simpler)
        return simpler

    def first_failing(self, inputs: Iterable[Input]) -> Input | None:
        """Return the first input that fails in any way. It is not recorded as the best."""
        return self._first(inputs, (True, None))

    def share(self, fraction: float) -> int:
        """Return this fraction of the budget, to limit a pass that seldom helps."""
        return int(fraction * self.share_factor * self.budget)

    def _first(self, inputs: Iterable[Input], wanted: tuple[bool | None, ...]) -> Input | None:
        inputs, ahead = tee(inputs)
        results = self._fails(islice(self._untried(ahead), self.budget - len(self._known)))
        for candidate in inputs:
            if (key := hash(candidate)) not in self._known:
                try:
                    self._known[key] = next(results)
                except StopIteration:
                    raise OutOfBudget from None
            if self._known[key] in wanted:
                return candidate
        return None

    def _untried(self, inputs: Iterable[Input]) -> Iterator[Input]:
        asked = set()
        for candidate in inputs:
            if (key := hash(candidate)) not in self._known and key not in asked:
                asked.add(key)
                yield candidate
