"""All that `stress`, `shrink`, `judge`, `grade`, `generate` and `audit` know of a problem."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from verify.engine.answers import Answer, NoAnswer
from verify.formats.layout import Room
from verify.formats.package import Package
from verify.formats.scoring import Award
from verify.formats.stored import StoredTest, TestSet
from verify.running.model import DefaultLimits
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress
from verify.text import Row

if TYPE_CHECKING:
    from verify.engine.tally import Stress
    from verify.engine.trials import Finding, Judge, Trial

# One whole input file, in any hashable form that suits its problem.
Input = TypeVar("Input")
_Legal = TypeVar("_Legal", covariant=True)
# Two measures of an input, the more telling first, such as its tokens and its bytes.
Size = tuple[int, int]

# Of generated tests. With subtasks, the default is as many as Hydro allows at 1.5 s each.
DEFAULT_TESTS, DEFAULT_TESTS_WITH_SUBTASKS, MAX_TESTS = 30, 40, 200
# The purpose of a generated test that the setter's own samples replace.
THE_SAMPLE = "the sample"


class Problem(Protocol[Input]):
    @property
    def limits(self) -> DefaultLimits: ...

    @property
    def building(self) -> BuildOptions:
        """How its judge builds and runs a solution."""
        return BuildOptions()

    @property
    def batching(self) -> Batching[Input] | None:
        return None

    @property
    def rules(self) -> Rules[Input]: ...

    def text(self, given: Input) -> str: ...

    def expected(self, given: Input) -> Answer:
        """The right output, or why there is none."""

    def compare(self, given: Input, expected: Answer, actual: bytes) -> Mismatch | NoAnswer | None:
        """None if the output is right, and `NoAnswer` if the output cannot be judged."""

    def award(self, given: Input, expected: bytes, actual: bytes) -> Award | None:
        """The points of a right output, if a checker decides those."""
        return None

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, Problem[Input]]:
        """The stored tests, and this problem with the settings that are stored with them."""

    def read(self, test: StoredTest) -> LoadedTest[Input]:
        """As leniently as is safe. Raises Refused if the test cannot be used."""

    def admit(self, test: StoredTest) -> Input:
        """For a search to start with. Raises Refused unless it is legal and its answer is right."""

    def validate(self, test: StoredTest) -> Validation[Input]:
        """As strictly as a judge's validator."""

    def objection(self, given: Input) -> str | None:
        """Why an input may not be reported. The default is for those that are legal as made."""
        return None

    def require_sound(self, given: Input) -> None:
        """Raises if its own answer to this input is not to be trusted."""
        return

    def notes(self) -> list[str]:
        """Afterwards, which of a package's programs were used, or could not be."""
        return []

    def search(self, seed: int, effort: Effort) -> Search[Input]: ...

    def simpler(self, given: Input) -> Passes[Input]: ...

    def explain(
        self, judge: Judge[Input], findings: Sequence[Finding[Input]]
    ) -> list[Finding[Input]]:
        """Each different fault once, with its reasons."""

    def describe(self, trial: Trial[Input], in_full: bool) -> Description[Input]: ...

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[Input]: ...

    def behaviour(self, judge: Judge[Input], trial: Trial[Input]) -> Hashable:
        """What a program does on many inputs, unless `explain` has told its mistake by that."""
        return None

    def answered_by(self, solution: Path, sandbox: Sandbox | None) -> Problem[Input] | None:
        """The same with this solution's answers, right or wrong. None if its own are better."""
        return None

    def for_thread(self) -> AbstractContextManager[Problem[Input]]:
        """The same problem with processes of its own, for use beside this one."""


@dataclass(frozen=True)
class Subproblem(Generic[Input]):
    condition: str
    problem: Problem[Input]
    # Whether a test from elsewhere may join it, once its problem has validated that.
    takes_tests: bool = True


@dataclass(frozen=True)
class KnownSolution:
    path: Path
    name: str
    # What is wrong with it. None if it is right, or may be.
    fault: str | None = None
    # Whether that fault is sure to show within the problem's bounds.
    must_fail: bool = False


@dataclass(frozen=True)
class Rules(Generic[Input]):
    """What good judge data has to cover."""

    subtasks: Sequence[Subproblem[Input]] = ()
    # As the user wrote the bounds, and each of their ends in words such as "T = 20".
    condition: str = ""
    extremes: Sequence[str] = ()
    solutions: Sequence[KnownSolution] = ()
    # What is at hand to check data by.
    has_validator: bool = True
    # Whether the validator is fxx's own, and so cannot be the one at fault.
    is_validator_built_in: bool = False
    has_reference: bool = True
    has_inputs: bool = True
    # Whether the time limit is the problem's, and not just fxx's default.
    has_time_limit: bool = True


class WrongPart(NamedTuple):
    """The first wrong case or token, counted from 1. With no number, it is the whole output."""

    number: int | None
    case: str | None
    expected: bytes
    actual: bytes


@dataclass(frozen=True)
class Mismatch:
    notes: list[str]
    part: WrongPart | None = None
    # Under 1 if the numbers are so close that a reader would blame rounding.
    clarity: float = 1


@dataclass(frozen=True)
class LoadedTest(Generic[Input]):
    input: Input
    # With None, the problem's own answer holds.
    answer: bytes | None
    note: str | None = None


@dataclass(frozen=True)
class Flaw:
    file: str
    line: int | None
    cause: str


@dataclass(frozen=True)
class Validation(Generic[Input]):
    # The input, or why it is illegal.
    input: Input | Flaw
    wrong_answers: Sequence[Flaw] = ()
    # Its least and greatest values, in the words of `Rules.extremes`.
    extremes: Sequence[str] = ()
    # Whether a reference was able to check the stored answer.
    is_answer_checked: bool = True


class Effort(Enum):
    """How much a search must do. When grading it is short, and shorter if runs are slow."""

    FULL = auto()
    SHORT = auto()
    SHORTEST = auto()


@dataclass(frozen=True)
class Screening(Generic[Input]):
    """Which inputs may run in packs, where only those that seem to fail get a plain run."""

    is_small: Callable[[Input], bool]
    # How many inputs a pass has to include, while packs suit the solution.
    core: int = 0
    # Their likely answers, from packs of so many seconds. None leaves one to `Problem.expected`.
    answers: Callable[[Pool, Sequence[Input], float], Sequence[bytes | None]] | None = None


# What each input costs the solution, in any one unit. It gives nothing once its time is used up.
Meter = Callable[[Sequence[Input]], Sequence[float]]


@dataclass(frozen=True)
class Search(Generic[Input]):
    # How many of the inputs a pass has to include, however long they take.
    core: int
    # Legal, and fixed by the seed alone.
    inputs: Iterator[Input]
    # From a failing input and its output (None for a crash), the parts that may fail alone, each
    # with its kind of fault.
    pieces: Callable[[Input, bytes | None], Iterable[tuple[Hashable, Input]]]
    # Afterwards, notes and JSON keys on what was covered.
    summary: Callable[[Stress[Input]], tuple[list[str], Mapping[str, object]]] = lambda _: ([], {})
    screening: Screening[Input] | None = None
    # Rounds of a search for the slowest input. Each gives those that deserve a plain run.
    slowest: Callable[[Meter[Input]], Iterator[Iterable[Input]]] | None = None
    # An input's size and shape, in a line.
    in_words: Callable[[Input], str] = lambda _: ""
    size: Callable[[Input], Size] = lambda _: (0, 0)
    size_in_words: Callable[[Size], str] = str
    # False if the user gave nothing to judge outputs by, and so looks only for crashes and limits.
    compares_outputs: bool = True


class Batch(Protocol[_Legal]):
    """Many cases in one file, which may be illegal. So it only points to a fault."""

    def __len__(self) -> int: ...

    def text(self) -> str: ...

    def expected(self) -> bytes: ...

    def legal(self) -> _Legal | None:
        """The same file as an input, if it is small enough to be one."""

    def parts(self) -> Sequence[Batch[_Legal]]:
        """Smaller batches that hold its cases in order, unless it is legal."""

    def alone(self) -> Iterable[_Legal]:
        """Each case as an input of its own."""


class Batching(Protocol[Input]):
    """For a problem whose files hold many cases."""

    def cases(self, given: Input) -> int: ...

    def exhaustive(self) -> Iterator[tuple[str, Sequence[Batch[Input]]]]:
        """All small cases, a step at a time, with words for all that is covered by then."""

    def random(
        self, seed: int, constants: Sequence[int], slowest: float
    ) -> Iterator[Sequence[Batch[Input]]]:
        """Rounds of batches, to suit a program's numbers and its seconds on its slowest input."""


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
    # A pass that seldom helps gets only this share of the shrinker's budget.
    share: float = 1
    # The same candidates as batches, for a program that takes them so.
    batches: Sequence[Batch[Input]] = ()
    # The shrinking of a TLE ends before a large pass, since each candidate would take seconds.
    is_large: bool = False


# It yields each pass, and is sent the first candidate that keeps the fault, or None.
Passes = Generator[Pass[Input], Input | None, None]


class OutOfBudget(Exception):
    """Shrinking has used up its runs, or the problem its time for making and answering inputs."""


@dataclass(frozen=True)
class Description(Generic[Input]):
    """A failure in its problem's terms."""

    # The input and the two outputs, as rows and in one line.
    rows: list[Row]
    brief: str
    # What stands behind the expected output.
    why: list[Row]
    certified_by: list[str] = field(default_factory=list)
    # Runs the solution some more, and gives HTML that shows where it fails.
    pictures: Callable[[Judge[Input]], str] | None = None
    # In place of "wrong answer", where the expected output is not known to be right.
    disagreement: str | None = None
    # Whether the input is known to be legal.
    validated: bool = True
    # In words, if it had to be inferred.
    format: str | None = None


# For each subtask, or once for all the data, the tests with their purposes.
SubtaskTests = list[list[tuple[str, Input]]]


@dataclass(frozen=True)
class Selection(Generic[Input]):
    parts: SubtaskTests[Input]
    package: Callable[[SubtaskTests[Input]], Package]
    # Raises unless every answer can be trusted. Gives a sentence on what stands behind them, and
    # how many rest on a proved solver.
    certify: Callable[[SubtaskTests[Input], Package], tuple[str, int]]
    # Every solution that such a package may hold.
    shipped: Sequence[Path]
    warnings: Sequence[str] = ()
    # This seed's package for another number of tests, if that is cheap to make.
    earlier: Callable[[int], Package | None] = lambda _: None
    # A right solution, to time.
    reference: Path | None = None
    # In words, each bound that none of the tests reaches.
    bounds_missed: Sequence[str] = ()
