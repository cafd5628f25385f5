"""The inputs of a short search, made and answered once for a whole class."""

import threading
from collections.abc import Iterator

from verify.custom.inputs import TestInput
from verify.errors import Error


class ShortSearch:
    """Threads share it. Each input is made when the first of them asks for it."""

    def __init__(self, core: int, answered: Iterator[TestInput]) -> None:
        self.core, self._answered = core, answered
        self._lock, self._made = threading.Lock(), list[TestInput]()
        self._failure: Error | None = None

    def __iter__(self) -> Iterator[TestInput]:
        for index in range(self.core):
            if index >= len(self._made):
                self._make(index)
            if index >= len(self._made):
                return
            yield self._made[index]

    def _make(self, index: int) -> None:
        with self._lock:
            if index < len(self._made):
                return
            if self._failure:
                raise self._failure
            try:
                self._made += filter(None, [next(self._answered, None)])
            except Error as error:
                self._failure = error
                raise
