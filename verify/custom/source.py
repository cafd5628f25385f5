"""The interface of a source of new inputs, such as `make_input` or a generator program."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from verify.custom.inputs import TestInput
from verify.engine.memory import Memory
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial

# A meter returns the solution's running cost on each input, or [] once its time budget is spent.
Meter = Callable[[Sequence[TestInput]], Sequence[float]]


class InputSource(Memory[TestInput], Protocol):
    # Some short inputs that the source has made. They help to infer the input format.
    examples: Sequence[str] = ()
    is_validated: bool = False  # Whether the source itself asks the validators about each input.

    @property
    def name(self) -> str: ...

    def within(self, subtask: int) -> "InputSource":
        return self

    def minimum(self, is_short: bool) -> int:
        """Return the minimum number of tests for a search. `grade` runs a short search."""

    def fork_server_minimum(self) -> int:
        """Return the minimum number of tests for a full search that can use the fork server."""

    def search(self, seed: int) -> Iterator[TestInput]: ...

    def slowest(self, seed: int, meter: Meter) -> Iterator[Iterable[TestInput]]:
        """Search for the slowest input. For each round, yield the slow inputs to be judged."""
        return iter(())

    def shrink(
        self, failure: Trial[TestInput], attempt: Attempt[TestInput], has_time: Callable[[], bool]
    ) -> TestInput | None:
        """Shrink the failing input. Return the result if its text should be edited further."""

    def smaller(self, test: TestInput) -> Iterator[tuple[int, TestInput]]:
        """Yield smaller inputs of the same shape, with their sizes, smallest first."""
        return iter(())

    def describe(self, test: TestInput) -> str:
        """Describe the shape of one of this source's inputs. For any other input, return ""."""

    def shrinking_notes(self, test: TestInput, capped: bool) -> list[str]:
        """Say what limited the shrinking of this failing input."""

    def doubt(self) -> str | None:
        """Return why the latest search made too few inputs for a pass, or None."""
        return None

    def search_notes(self) -> Iterator[str]:
        """Say in which ways a search that found no fault was weaker than intended."""
