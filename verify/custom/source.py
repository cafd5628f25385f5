"""The interface of a source of new inputs, such as `make_input` or a generator program."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from verify.custom.inputs import TestInput
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial

# This returns what each input costs the solution, or an empty list once its time is used up.
Meter = Callable[[Sequence[TestInput]], Sequence[float]]


class InputSource(Protocol):
    # Some short inputs that the source has made. They help to infer the input format.
    examples: Sequence[str] = ()

    @property
    def name(self) -> str: ...

    def within(self, subtask: int) -> "InputSource":
        return self

    def minimum(self, is_short: bool) -> int:
        """Return the number of tests that a full or a short search has to run."""

    def fork_server_minimum(self) -> int:
        """Return that number for a full search in which the fork server can be used."""

    def search(self, seed: int) -> Iterator[TestInput]: ...

    def slowest(self, seed: int, meter: Meter) -> Iterator[Iterable[TestInput]]:
        """Search for the slowest input. Each round yields the inputs that deserve a normal run."""
        return iter(())

    def shrink(self, failure: Trial[TestInput], attempt: Attempt[TestInput]) -> TestInput | None:
        """Shrink the failing input. Return the result if editing its text could shrink it more."""

    def smaller(self, test: TestInput) -> Iterator[tuple[int, TestInput]]:
        """Yield smaller inputs of the same shape, with their sizes, in rising order."""
        return iter(())

    def describe(self, test: TestInput) -> str:
        """Describe the shape of one of this source's inputs. For any other input, return ""."""

    def shrinking_notes(self, test: TestInput, capped: bool) -> list[str]:
        """Say what limited the shrinking of this failing input."""

    def search_notes(self) -> Iterator[str]:
        """Say in which ways a search that found no fault was weaker than intended."""
