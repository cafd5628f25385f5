"""All that running, judging, searching and shrinking know of a problem."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

# One whole input file, in any hashable form that suits its problem.
Input = TypeVar("Input")
_Legal = TypeVar("_Legal", covariant=True)


class OutOfEffort(Exception):
    """A pass raises this when making or answering simpler inputs has cost enough."""


class Batch(Protocol[_Legal]):
    """Many cases in one file, which may be illegal. So it only points to a fault."""

    def __len__(self) -> int: ...

    def text(self) -> str: ...

    def expected(self) -> bytes: ...

    def legal(self) -> _Legal | None:
        """The same file as an input, if it is small enough to be one."""

    def parts(self) -> "Sequence[Batch[_Legal]]":
        """Smaller batches that hold its cases in order, unless it is legal."""

    def alone(self) -> Iterable[_Legal]:
        """Each case as an input of its own."""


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
    # The same candidates in bulk, for a program that takes them so.
    batches: Sequence[Batch[Input]] = ()
    # If it is told of the candidate that fails, the passes go on, and do not start again.
    tell: Callable[[Input], None] | None = None
    # The shrinking of a TLE ends before it, since each of its candidates would take seconds.
    stays_large: bool = False


class Problem(Protocol[Input]):
    """A subclass may leave out the methods from `pieces` on. They only make the search stronger."""

    def core(self) -> int:
        """How many of the inputs a pass has to include, however long they take."""

    def inputs(self, seed: int) -> Iterator[tuple[str, Input]]:
        """The legal inputs to try, in order, each with its kind. They depend on the seed alone."""

    def simpler(self, given: Input) -> Iterable[Pass[Input]]:
        """The passes to try, in order."""

    def text(self, given: Input) -> str: ...

    def cases(self, given: Input) -> int: ...

    def expected(self, given: Input) -> bytes | None:
        """None if no answer is at hand. Then only time, memory and crashes are judged."""

    def accepts(self, given: Input, expected: bytes, actual: bytes) -> bool: ...

    def explain_output(self, given: Input, expected: bytes, actual: bytes) -> list[str]:
        """What is plainly amiss with an output that is not accepted."""

    def explain_input(self, given: Input, passes: Callable[[Iterable[Input]], bool]) -> list[str]:
        """What a failure depends on. `passes` runs the solution on other inputs."""

    def pieces(self, given: Input, actual: bytes | None) -> Iterable[tuple[Hashable, Input]]:
        """The parts that may fail alone, each with its kind of fault. None is a crash's output."""
        return [("", given)]

    def exhaustive(self) -> Iterator[tuple[str, Sequence[Batch[Input]]]]:
        """All small cases, a step at a time, with words for all that is covered by then."""
        return iter(())

    def scouts(
        self, seed: int, constants: Sequence[int], slowest: float
    ) -> Iterator[Sequence[Batch[Input]]]:
        """Rounds of batches, to suit a program's numbers and its seconds on its slowest input."""
        return iter(())

    def probes(self, seed: int) -> Iterator[Input]:
        """Cheap inputs from which to start steering."""
        return iter(())

    def nudged(self, given: Input, a: int, b: int) -> Iterable[Input]:
        """Similar inputs, on which two values that a program compares may meet or cross."""
        return ()

    def around(self, given: Input, slowest: float) -> Sequence[Batch[Input]]:
        """Many cases that are partly the same as this input's."""
        return ()
