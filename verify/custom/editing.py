"""Shrink an input that has no draws, by editing its text."""

from collections.abc import Sequence
from contextlib import suppress

from verify.custom.inputs import Affordable, TestInput
from verify.engine.problem import Pass, Passes
from verify.reducing.reduction import Reduction
from verify.text import counted


class Editing:
    def __init__(
        self, given: TestInput, name: str, others: Sequence[str], has_validator: bool
    ) -> None:
        """`name` says what the input is, and `others` are more inputs of the problem."""
        self._flags = given.flags
        self.reduction = Reduction(given.text, others, has_validator)
        self.origin = f"{name}, of {counted(given.tokens, 'token')}"
        given.editing = self

    def passes(self, affordable: Affordable) -> Passes[TestInput]:
        if not self.reduction.is_possible:
            return
        attempts, best = self.reduction.attempts(), None
        with suppress(StopIteration):
            while True:
                found = yield Pass(affordable(map(self._given, attempts.send(best))))
                best = found.text if found else None

    def _given(self, text: str) -> TestInput:
        return TestInput(text, flags=self._flags, editing=self, is_edited=True)
