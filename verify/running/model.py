"""The vocabulary of running programs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

MIB = 2**20
# The largest limits that an option, a problem file or a package may set.
MAX_MILLISECONDS, MAX_MEGABYTES = 600_000, 65_536
# A pattern for the name of a file that a program may be asked to read or write.
FILE_NAME = r"\w[\w.-]{0,99}"
# A generous time for each unit of `Program.start_cost`.
_START_SECONDS = 0.01


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float
    memory_bytes: int
    output_bytes: int = MIB
    # If a run that is over the time limit here may still pass on the judge, why, and what to do.
    time_doubt: str = ""

    @property
    def milliseconds(self) -> int:
        return round(self.cpu_seconds * 1000)

    @property
    def megabytes(self) -> int:
        return self.memory_bytes // MIB

    @property
    def own_seconds(self) -> float:
        """Ends a program that sleeps. It counts running and sleeping, not waiting for a core."""
        return 2 * self.cpu_seconds + 1


@dataclass(frozen=True)
class DefaultLimits:
    usual: Limits
    java: Limits
    # None if they are the usual ones.
    python: Limits | None = None

    def of(self, source: Path | None) -> Limits:
        suffix = source.suffix.lower() if source else ""
        own = {".java": self.java, ".py": self.python, ".py3": self.python}
        return own.get(suffix) or self.usual

    def overridden(self, milliseconds: int | None, megabytes: int | None) -> "DefaultLimits":
        def change(limits: Limits) -> Limits:
            if milliseconds:
                limits = replace(limits, cpu_seconds=milliseconds / 1000, time_doubt="")
            return replace(limits, memory_bytes=(megabytes or limits.megabytes) * MIB)

        python = self.python and change(self.python)
        return DefaultLimits(change(self.usual), change(self.java), python)


class FileNames(NamedTuple):
    """The files that a program reads and writes. An empty name stands for stdin or stdout."""

    input: str = ""
    output: str = ""

    @classmethod
    def of(cls, name: str) -> "FileNames":
        return cls(f"{name}.in", f"{name}.out")


class Instrument(Enum):
    """What a build of C or C++ has beyond a judge's."""

    NONE = auto()
    SANITIZERS = auto()
    # It takes a quarter of the time to build, and suits one small input.
    UNOPTIMISED_SANITIZERS = auto()
    STEP_COUNT = auto()
    COVERAGE = auto()


class View(NamedTuple):
    """The paths of this machine that a confined program can see."""

    readable: tuple[str, ...]
    # Within those, the paths that it cannot see after all.
    hidden: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    name: str
    argv: list[str]
    limits: Limits
    # Where it runs. None is a scratch folder, empty but for these links, by name.
    folder: str | None = None
    links: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    sanitized: bool = False
    calls_freopen: bool = False
    # Whether it was built with a `long` that is wider than a Windows judge's.
    has_wide_long: bool = False
    via_shell: bool = False
    file_io: FileNames | None = None
    # Roughly how many runs of a compiled program one start of this one costs.
    start_cost: int = 1
    # The numbers in its source.
    constants: tuple[int, ...] = ()
    # For each source file's name in the build, the user's path to it.
    sources: dict[str, str] = field(default_factory=dict)
    # The command that runs it on a pack of inputs, if there is one.
    fork_server_argv: list[str] | None = None
    # For C and C++, this builds it again.
    rebuild: Callable[[Instrument], "Program"] | None = None
    # For Python that does not run with PyPy, this builds it for PyPy.
    for_pypy: Callable[[], "Program"] | None = None
    # None if it is not confined, and so runs with the user's rights.
    view: View | None = None

    @property
    def start_seconds(self) -> float:
        return self.start_cost * _START_SECONDS

    def cut_short(self, seconds: float) -> Limits:
        """Its limits, but with only so long beyond its start-up."""
        most = min(self.limits.cpu_seconds, seconds + self.start_seconds)
        return replace(self.limits, cpu_seconds=most)


@dataclass(frozen=True)
class Job:
    """One run to make. The program is stopped once it passes a ceiling."""

    program: Program
    stdin: bytes
    ceiling: Limits
    # How often its use of time and memory is looked at.
    tick_seconds: float = 0.01
    # The files of its scratch folder whose start is wanted afterwards.
    wanted_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Run:
    exit_code: int  # Negative for a signal.
    stopped: bool  # By the worker, at a ceiling.
    cpu_seconds: float
    peak_bytes: int
    stdout: bytes
    stderr: bytes  # Only its end.
    read_input: bool
    asleep_seconds: float = 0
    # The stack's size, if this machine allows less than the memory limit.
    stack_cap: int | None = None
    # The start of each of the job's wanted files that it wrote, by name.
    files: Mapping[str, bytes] = field(default_factory=dict)
