"""Record what a search must run and has run, and decide whether that is enough for an AC.

A search runs a solution on generated tests. A normal run is one outside the fork server.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic

from verify.engine.oracle import Input
from verify.engine.screening import Screening
from verify.engine.trials import Finding

# The number of outputs to compare before accepting a solution, unless the problem has fewer tests.
MIN_COMPARED = 100
# Two measures of an input, such as its tokens and its bytes. The more important one comes first.
Size = tuple[int, int]


class Effort(Enum):
    """How thorough a search is. `grade` uses SHORT, or SHORTEST if a program starts slowly."""

    FULL = auto()
    SHORT = auto()
    SHORTEST = auto()


@dataclass(frozen=True)
class Search(Generic[Input]):
    # The number of inputs that must run before the solution is accepted, however long they take.
    minimum: int
    # The inputs to try. They are all legal, and depend only on the seed.
    inputs: Iterator[Input]
    # A function from a failing input and its output (None after a crash) to the pieces of the
    # input, such as its cases, that may fail alone. Each has a label for its kind of fault.
    pieces: Callable[[Input, bytes | None], Iterable[tuple[Hashable, Input]]]
    screening: Screening[Input] | None = None
    # The minimum number of tests while the fork server is in use.
    fork_server_minimum: int = 0
    size: Callable[[Input], Size] = lambda _: (0, 0)
    # How to show the first measure of a size to the user.
    size_format: str = "size {:,}"
    cases: Callable[[Input], int] = lambda _: 1
    # False if nothing can judge outputs, so that the search looks only for crashes and limits.
    compares_outputs: bool = True
    # A function that returns why the inputs so far were too few for a pass, or None.
    doubt: Callable[[], str | None] = lambda: None


@dataclass
class Tally:
    tests: int = 0
    cases: int = 0
    compared: int = 0  # The number of tests whose output was judged.
    largest: Size = (0, 0)  # The size of the largest of those tests.

    def add(self, cases: int, compared_size: Size | None) -> None:
        self.tests += 1
        self.cases += cases
        if compared_size is not None:
            self.compared += 1
            self.largest = max(self.largest, compared_size)

    def remove(self, cases: int, was_compared: bool) -> None:
        self.tests -= 1
        self.cases -= cases
        self.compared -= was_compared


@dataclass
class Stress(Generic[Input]):
    """The result of a search."""

    search: Search[Input]
    # The minimum number of tests. It can grow beyond `search.minimum` during the search.
    minimum: int
    # Whether the user has set a deadline. The search may then end before its minimum.
    has_deadline: bool = False
    is_interrupted: bool = False
    # Whether the deadline came before all the stored tests had been run.
    skipped_stored_tests: bool = False
    normal: Tally = field(default_factory=Tally)
    forked: Tally = field(default_factory=Tally)  # The tests that ran only in the fork server.
    # Whether the fork server and a normal run disagreed. Then only normal runs count.
    fork_server_differed: bool = False
    # The number of tests that passed in the fork server and still need a normal run.
    normal_runs_owed: int = 0
    # Whether every input that the problem has was run.
    ran_out: bool = False
    # The number of cases that `Problem.stages` ran outside the tests, and a note on that work.
    extra_cases: int = 0
    stage_note: str = ""
    search_seconds: float = 0
    worst_cpu_seconds: float = 0
    worst_peak_bytes: int = 0
    slowest: Input | None = None
    # The number of runs that were over a limit, but were within the limit when run again.
    unconfirmed: int = 0
    # A report on each failing input that proves nothing, because trusted solutions disagree on it.
    disputes: list[str] = field(default_factory=list)
    findings: list[Finding[Input]] = field(default_factory=list)

    @property
    def finding(self) -> Finding[Input] | None:
        return self.findings[0] if self.findings else None

    @property
    def tests(self) -> int:
        return self.normal.tests + self.forked.tests

    @property
    def cases(self) -> int:
        return self.normal.cases + self.forked.cases + self.extra_cases

    @property
    def compared(self) -> int:
        return self.normal.compared + self.forked.compared

    @property
    def largest_compared(self) -> Size:
        return max(self.normal.largest, self.forked.largest)

    @property
    def comparisons_lacking(self) -> int:
        """Return how many more outputs must be compared before the solution is accepted."""
        is_complete = self.ran_out and 0 < self.compared == self.tests
        if is_complete or not self.search.compares_outputs:
            return 0
        return max(0, MIN_COMPARED - self.compared)

    @property
    def is_cut_short(self) -> bool:
        return self.tests < self.minimum or bool(self.normal_runs_owed)

    @property
    def doubt(self) -> str | None:
        """Return why the solution cannot be accepted although no fault was found, or None."""
        if self.findings:
            return None
        if self.is_interrupted:
            return "the search was interrupted"
        if self.disputes:
            return min(self.disputes, key=len)
        if self.skipped_stored_tests:
            return "time ran out before all the stored tests had been run"
        if doubt := self.search.doubt():
            return doubt
        if self.is_cut_short and not self.search.compares_outputs and self.tests < MIN_COMPARED:
            return f"time ran out after only {self.tests:,} tests"
        if self.is_cut_short and not self.has_deadline:
            return f"time ran out before the minimum of {self.minimum:,} tests had been run"
        if self.comparisons_lacking and self.is_cut_short and self.compared == self.tests:
            came = f"the deadline came after {self.tests:,} of the {MIN_COMPARED} tests"
            return f"{came} that a pass needs. Raise --seconds, or leave it out"
        if self.comparisons_lacking:
            wanted = "all" if self.ran_out and self.tests < MIN_COMPARED else MIN_COMPARED
            compared = f"only {self.compared:,} of {self.tests:,} outputs could be compared"
            return f"{compared}, and a pass needs {wanted}"
        return None
