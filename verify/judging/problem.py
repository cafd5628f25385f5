"""All that running, judging, searching and shrinking know of a problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

# One whole input file, in any hashable form that suits its problem.
Input = TypeVar("Input")


@dataclass(frozen=True)
class Packing(Generic[Input]):
    """How to try several inputs in one run, if the program treats each the same among others."""

    size: int
    pack: Callable[[Sequence[Input]], Input]
    # The failing input among harmless ones. If this passes, packs would hide the fault.
    control: Input


@dataclass(frozen=True)
class Pass(Generic[Input]):
    """One way to simplify: legal inputs, each simpler than the failing one, simplest first."""

    candidates: Iterable[Input]
    packing: Packing[Input] | None = None
    # A long shot gets only this share of the shrinker's budget.
    share: float = 1


class Problem(Protocol[Input]):
    def core(self) -> int:
        """How many of the inputs a pass has to include, however long they take."""

    def inputs(self, seed: int) -> Iterator[tuple[str, Input]]:
        """The legal inputs to try, in order, each with its kind. They depend on the seed alone."""

    def simpler(self, given: Input) -> Iterable[Pass[Input]]:
        """The passes to try, in order."""

    def text(self, given: Input) -> str: ...

    def cases(self, given: Input) -> int: ...

    def expected(self, given: Input) -> bytes: ...

    def accepts(self, given: Input, expected: bytes, actual: bytes) -> bool: ...

    def explain_output(self, given: Input, expected: bytes, actual: bytes) -> list[str]:
        """What is plainly amiss with an output that is not accepted."""

    def explain_input(self, given: Input, passes: Callable[[Iterable[Input]], bool]) -> list[str]:
        """What a failure depends on. `passes` runs the solution on other inputs."""
