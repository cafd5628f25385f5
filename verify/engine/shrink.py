"""Shrink a failing input. Pure: it sees only a predicate, counts runs, and reads no clock."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, tee
from typing import Generic

from verify.engine.problem import Batch, Input, OutOfEffort, Pass

# For each input in turn: True if it shows the fault, False if it passes, None for another fault.
# It may read ahead, to run several at once, and may stop early, which ends the shrinking.
Predicate = Callable[[Iterable[Input]], Iterator[bool | None]]
# The legal parts of the batches that fail in any way, in order.
Sieve = Callable[[Sequence[Batch[Input]]], Iterator[Batch[Input]]]


class Shrinker(Generic[Input]):
    """Without `packs`, each run tries one input: costs add up, so packs never suit a limit."""

    def __init__(
        self,
        fails: Predicate[Input],
        budget: int,
        packs: bool = True,
        sieve: Sieve[Input] | None = None,
    ) -> None:
        self._fails, self._budget, self._packs, self._sieve = fails, budget, packs, sieve
        self._known: dict[Input, bool | None] = {}
        # Whether every pass has been tried on the last input, and has found nothing.
        self.finished = False

    def steps(
        self, given: Input, simpler: Callable[[Input], Iterable[Pass[Input]]]
    ) -> Iterator[Input]:
        """Ever simpler inputs that show the fault, as `given` does."""
        with suppress(OutOfEffort):
            ways = iter(simpler(given))
            while way := next(ways, None):
                for found in self._apply(way):
                    yield found
                    if way.tell:
                        way.tell(found)
                    else:
                        ways = iter(simpler(found))
            self.finished = True

    def _apply(self, way: Pass[Input]) -> list[Input]:
        """The first candidate that shows the fault, if any does."""
        packing = way.packing
        most = None if way.share == 1 else int(way.share * self._budget)
        packs_work = self._packs and (not packing or self._first([packing.control], False))
        if packs_work and way.batches and self._sieve:
            return self._among(self._sieve(way.batches), most)
        if not (packs_work and packing):
            return self._first(islice(way.candidates, most))
        rest = iter(way.candidates)
        groups = iter(lambda: list(islice(rest, packing.size)), [])
        packs = {packing.pack(group): group for group in groups}
        while suspect := self._first(packs, False):
            if found := self._first(packs.pop(suspect[0])):
                return found
        return []

    def _among(self, suspects: Iterable[Batch[Input]], most: int | None) -> list[Input]:
        tried = 0
        for suspect in suspects if self._budget else ():
            found = self._first(suspect.alone())
            tried += len(suspect)
            if found or (most is not None and tried >= most):
                return found
        return []

    def _first(self, inputs: Iterable[Input], same_fault: bool = True) -> list[Input]:
        inputs, ahead = tee(inputs)
        answers = self._fails(islice(self._new(ahead), self._budget - len(self._known)))
        for given in inputs:
            if given not in self._known:
                try:
                    self._known[given] = next(answers)
                except StopIteration:
                    raise OutOfEffort from None
            if self._known[given] or (self._known[given] is None and not same_fault):
                return [given]
        return []

    def _new(self, inputs: Iterable[Input]) -> Iterator[Input]:
        asked = set()
        for given in inputs:
            if given not in self._known and given not in asked:
                asked.add(given)
                yield given
