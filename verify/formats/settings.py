"""Hold what a judge's problem package says about judging: limits, comparison and programs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from verify.formats import listing
from verify.formats.listing import Entry
from verify.running import sources
from verify.running.model import DefaultLimits, FileNames, Limits
from verify.tokens import Comparison

ACCEPTED = "accepted"
# The files in this folder of a package are added to every solution.
INCLUDE = "include"
# Java gets this much extra memory, because judges count only its heap and fxx the whole JVM.
_JVM_MEGABYTES = 64


class Flags(NamedTuple):
    """The arguments that the input validators and the output validator get for one test."""

    input: tuple[str, ...] = ()
    output: tuple[str, ...] = ()
    # Pairs of an input validator's name and its own arguments, which replace `input`.
    named: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # The comparison that ICPC's default output validator makes when given `output`.
    comparison: Comparison | None = None

    def for_input_validator(self, path: str) -> tuple[str, ...]:
        by_name = dict(self.named)
        return by_name.get(Path(path).name, by_name.get(Path(path).stem, self.input))


class Timing(NamedTuple):
    """How a time limit is derived from the slowest run of an accepted solution."""

    multiplier: float
    # The limit is rounded up to a multiple of this many seconds.
    resolution: float = 1


@dataclass(frozen=True)
class Settings:
    """How a package's tests are judged. A limit is None if the package does not state it."""

    milliseconds: int | None = None
    megabytes: int | None = None
    comparison: Comparison = field(default_factory=Comparison)
    # A description of the package's checker if fxx cannot run it, for use in messages.
    foreign_checker: str = ""
    output_bytes: int | None = None
    file_io: FileNames | None = None
    # The Python interpreter that the package's judge uses.
    python: str | None = None
    timing: Timing | None = None
    # The flags for a new input, such as a shrunk one. None if `Flags.output` differs among tests.
    flags: Flags | None = field(default_factory=Flags)
    # Whether the output validator may give a score to an accepted output.
    has_awards: bool = False

    def limits(self, defaults: DefaultLimits) -> DefaultLimits:
        def capped(limits: Limits) -> Limits:
            return replace(limits, output_bytes=self.output_bytes or limits.output_bytes)

        for_java = self.megabytes and self.megabytes + _JVM_MEGABYTES
        return DefaultLimits(
            capped(defaults.overridden(self.milliseconds, self.megabytes).usual),
            capped(defaults.overridden(self.milliseconds, for_java).java),
        )


class JurySolution(NamedTuple):
    # The ICPC folder that declares its verdict, such as "wrong_answer".
    declared: str
    # The interpreter for this solution, if the package names one.
    python: str | None = None
    sets_time_limit: bool = True


class Unmade(NamedTuple):
    """A test whose answer, and perhaps also its input, the package's programs must generate."""

    input: str
    answer: str
    # The stored input, or else a generator with its arguments.
    source: Entry | tuple[str, ...]


class Convention(Enum):
    """How an interactor is called, and how its verdict is read."""

    KATTIS = auto()
    TESTLIB = auto()
    HYDRO = auto()  # As testlib's, but the verdict is the start of stderr.
    DMOJ = auto()  # Its arguments are the input and the answer.


class JuryInteractor(NamedTuple):
    name: str
    convention: Convention
    # False if any fault of the solution outranks the interactor's rejection, as on Hydro and DMOJ.
    ends_at_rejection: bool = True
    # Whether the judge makes the interactor, and the solution, write without buffering.
    is_unbuffered: bool = False
    is_solution_unbuffered: bool = False


@dataclass(frozen=True)
class Programs:
    """The programs in a package. Each is a file or a folder, named by its path in the package."""

    files: Mapping[str, Entry]
    checkers: Sequence[str] = ()
    # Whether the checkers follow the Kattis (ICPC) convention or testlib's. None if unknown.
    is_kattis: bool | None = False
    input_validators: Sequence[str] = ()
    submissions: Mapping[str, JurySolution] = field(default_factory=dict)
    # For each program that fxx cannot run, the reason.
    obstacles: Mapping[str, str] = field(default_factory=dict)
    # The submission that generates the answers of the tests in `unmade`.
    main: str | None = None
    unmade: Sequence[Unmade] = ()
    interactor: JuryInteractor | None = None

    @property
    def accepted(self) -> list[str]:
        return [name for name, jury in self.submissions.items() if jury.declared == ACCEPTED]

    @property
    def has_includes(self) -> bool:
        return any(name.startswith(f"{INCLUDE}/") for name in self.files)

    def unpack(self, folder: Path) -> None:
        """Copy the programs' files, except oversized ones, into `folder` so they can be built."""
        for name, entry in self.files.items():
            is_included = name.startswith(f"{INCLUDE}/")  # Such a file may be a large table.
            if entry.size <= (listing.MAX_BYTES if is_included else sources.MAX_BYTES):
                listing.unpack(entry, folder, name)
