"""Define the interface between a problem and the commands that work for any problem."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol

from verify.budgets import Budgets
from verify.engine.memory import Memory
from verify.engine.oracle import Input, Oracle
from verify.engine.runner import SearchRunner
from verify.engine.screening import Screening
from verify.engine.selection import Selection
from verify.engine.shrink import Shrinker
from verify.engine.stored import TestReader
from verify.engine.tally import Effort, Search, Stress
from verify.engine.trials import Finding, Judge, Trial, WrongCase
from verify.formats.layout import Room
from verify.formats.stored import TestSet
from verify.running.model import DefaultLimits
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress
from verify.text import Row


@dataclass(frozen=True)
class Description(Generic[Input]):
    rows: list[Row]  # The input and the two outputs, as rows of a table.
    brief: str  # The same in one line.
    # Rows that say why the expected output is right.
    why: list[Row]
    certified_by: list[str] = field(default_factory=list)
    # A function that runs the solution on more inputs, and returns HTML showing where it fails.
    pictures: Callable[[Judge[Input]], str] | None = None
    # The labels of the expected and the actual output, which say whose each output is.
    labels: tuple[str, str] = ("expected", "actual")
    # The words that replace "wrong answer" if the expected output is not known to be right.
    disagreement: str | None = None
    # Whether the input is known to be legal.
    validated: bool = True
    # Why the failure proves nothing, if its input may well be illegal.
    doubt: str | None = None
    # A description of the input format, if fxx had to infer the format.
    format: str | None = None


@dataclass(frozen=True)
class SearchSummary:
    # Descriptions of the largest compared input and of the slowest input.
    largest: str
    slowest: str
    notes: list[str]
    # Extra keys for the JSON report.
    data: Mapping[str, object] = field(default_factory=dict)


class Reporter(Protocol[Input]):
    """The part of a problem that explains failures and searches to the user."""

    def explain(
        self, judge: Judge[Input], findings: Sequence[Finding[Input]]
    ) -> list[Finding[Input]]:
        """Add the reasons to each finding, and drop findings that repeat an earlier fault."""

    def describe(self, trial: Trial[Input], in_full: bool) -> Description[Input]: ...

    def wrong_case(self, judge: Judge[Input], trial: Trial[Input]) -> WrongCase | None:
        """Return the first wrong case, if the test holds several and fxx can tell them apart."""

    def summarize(self, result: Stress[Input]) -> SearchSummary: ...

    def behaviour(self, judge: Judge[Input], trial: Trial[Input]) -> Hashable:
        """Return a value that is equal for two programs that fail alike on many inputs."""
        return None

    def notes(self) -> list[str]:
        """Return notes for every report, such as which of a package's programs were used."""
        return []


class Problem(Protocol[Input]):
    @property
    def budgets(self) -> Budgets: ...

    @property
    def limits(self) -> DefaultLimits: ...

    @property
    def building(self) -> BuildOptions:
        """Return the options with which the problem's judge builds and runs a solution."""

    @property
    def rules(self) -> "Rules[Input]": ...

    @property
    def oracle(self) -> Oracle[Input]: ...

    @property
    def reader(self) -> TestReader[Input]: ...

    @property
    def reporter(self) -> Reporter[Input]: ...

    @property
    def screening(self) -> Screening[Input] | None: ...

    @property
    def memory(self) -> Memory[Input]: ...

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "Problem[Input]"]:
        """Return the stored tests, and this problem with the settings stored beside them."""

    def with_new_inputs(self, is_required: bool) -> "Problem[Input]":
        """Return the problem that searches use, once all stored tests have been found.

        If nothing else makes inputs, it makes them from those tests. Unless `is_required`, that is
        first tried out, and is left out if it does not work.
        """

    def search(self, seed: int, effort: Effort) -> Search[Input]: ...

    def stages(self, runner: SearchRunner[Input]) -> Iterator[Trial[Input]]:
        """Run the search's tests and any stages of the problem's own, and yield each failure."""

    def shrink(self, judge: Judge[Input], failure: Trial[Input], shrinker: Shrinker[Input]) -> None:
        """Offer the shrinker simpler and simpler inputs, starting from the failure's input."""

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[Input]: ...

    def answered_by(self, solution: Path, sandbox: Sandbox | None) -> "Problem[Input] | None":
        """Return a copy with `solution` as its reference, or None if no reference is needed."""

    def for_thread(self) -> AbstractContextManager["Problem[Input]"]:
        """Return a copy with its own helper processes, for use in another thread."""


@dataclass(frozen=True)
class Subproblem(Generic[Input]):
    """A subtask: the problem under narrower bounds."""

    condition: str
    problem: Problem[Input]
    # Whether the subtask's validator checks its bounds, so that the user's tests can be added.
    takes_tests: bool = True


@dataclass(frozen=True)
class KnownSolution:
    path: Path
    name: str
    # What is wrong with the solution, or None if it is not known to be wrong.
    fault: str | None = None
    # Whether that fault is sure to show within the problem's bounds.
    must_fail: bool = False


@dataclass(frozen=True)
class Rules(Generic[Input]):
    """What judge data for a problem has to cover, and what is available to check the data."""

    subtasks: Sequence[Subproblem[Input]] = ()
    # The bounds as the user wrote them.
    condition: str = ""
    extremes: Sequence[str] = ()  # Each end of a bound, in the form "T = 20".
    solutions: Sequence[KnownSolution] = ()
    has_validator: bool = True
    # Whether the validator is part of fxx, and so cannot be the one at fault.
    is_validator_built_in: bool = False
    has_reference: bool = True
    has_inputs: bool = True
    mutates_tests: bool = False  # Whether new inputs come from changing the stored tests.
    is_interactive: bool = False
    # Whether the time limit belongs to the problem, and is not just fxx's default.
    has_time_limit: bool = True
    is_time_limit_derived: bool = False
    # A function that counts the cases in an input, if the problem's inputs hold several.
    cases: Callable[[Input], int] | None = None
