"""Make the inputs for the short stress test of `grade`. All submissions share the same inputs."""

import threading
from collections.abc import Iterator
from functools import cached_property

from verify.custom.inputs import TestInput
from verify.custom.oracle import CustomOracle
from verify.custom.source import InputSource
from verify.errors import Error


class ShortSearch:
    """Inputs that threads share. Each input and its answer are made once, on first use."""

    def __init__(self, oracle: CustomOracle) -> None:
        self.oracle = oracle
        self._lock, self._made, self._new = threading.Lock(), list[TestInput](), self._answered()
        self._failure: Error | None = None

    @property
    def _source(self) -> InputSource | None:
        return self.oracle.parts.source

    @cached_property
    def minimum(self) -> int:
        """The number of inputs. This must first be read before any thread starts."""
        return self._source.minimum(is_short=True) if self._source else 0

    @property
    def has_started(self) -> bool:
        return bool(self._made)

    def __iter__(self) -> Iterator[TestInput]:
        for index in range(self.minimum):
            if index >= len(self._made):
                self._make(index)
            if index >= len(self._made):
                return
            yield self._made[index]

    def _answered(self) -> Iterator[TestInput]:
        assert self._source
        validators = self.oracle.parts.validators
        for test in validators.screened(self._source, 0):
            self.oracle.expected(test)
            yield test

    def _make(self, index: int) -> None:
        with self._lock:
            if index < len(self._made):
                return
            if self._failure:
                raise self._failure
            try:
                self._made += filter(None, [next(self._new, None)])
            except Error as error:
                self._failure = error
                raise
