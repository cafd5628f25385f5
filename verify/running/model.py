"""The data types for running programs: a Job asks to run a Program, and a Run is the result.

Limits decide a run's verdict. A ceiling is a second set of limits, at which the run is stopped.
A worker is the process that starts and measures programs. A confined program runs in the sandbox.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Protocol

MIB = 2**20
# The largest limits that an option, a problem file or a package may set.
MAX_MILLISECONDS, MAX_MEGABYTES = 600_000, 65_536
# A pattern for the name of a file that a program may be asked to read or write.
FILE_NAME = r"\w[\w.-]{0,99}"
# A generous estimate of the start-up time of a program whose `start_cost` is 1.
_START_SECONDS = 0.01


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float
    memory_bytes: int
    output_bytes: int = MIB
    # If set, this tells the user why a run that is too slow here may still pass on the real judge.
    time_doubt: str = ""

    @property
    def milliseconds(self) -> int:
        return round(self.cpu_seconds * 1000)

    @property
    def megabytes(self) -> int:
        return self.memory_bytes // MIB

    @property
    def own_seconds(self) -> float:
        """Return the limit on time spent running or sleeping. Waiting for a core is not counted."""
        return 2 * self.cpu_seconds + 1


@dataclass(frozen=True)
class DefaultLimits:
    """A problem's limits, which may differ by language."""

    usual: Limits
    java: Limits
    python: Limits | None = None  # None if Python gets the usual limits.

    def of(self, source: Path | None) -> Limits:
        suffix = source.suffix.lower() if source else ""
        by_suffix = {".java": self.java, ".kt": self.java, ".py": self.python, ".py3": self.python}
        return by_suffix.get(suffix) or self.usual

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
    NONE = auto()
    SANITIZERS = auto()
    UNOPTIMISED_SANITIZERS = auto()  # Builds four times as fast, so it suits one small input.
    STEP_COUNT = auto()
    COVERAGE = auto()


class View(NamedTuple):
    """The paths of this machine that a confined program can see."""

    readable: tuple[str, ...]
    hidden: tuple[str, ...] = ()  # Paths inside the readable ones that stay invisible.
    writable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    """A built program: how to start it, its limits, and what fxx knows about its source."""

    name: str
    argv: list[str]
    limits: Limits
    folder: str | None = None  # The working folder. None means an empty scratch folder.
    # The symlinks to create in the working folder, from name to target.
    links: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    sanitized: bool = False
    calls_freopen: bool = False
    reopens_stdin: bool = False  # It opens /dev/stdin, so fxx cannot see whether it has read.
    has_wide_long: bool = False  # It uses `long`, which has 64 bits here but 32 on Windows judges.
    via_shell: bool = False
    file_io: FileNames | None = None
    start_cost: int = 1  # Its start-up time, as a rough multiple of a compiled C program's.
    constants: tuple[int, ...] = ()  # The integers that appear in its source.
    # Maps each source file's name in the build to the path that the user knows it by.
    sources: dict[str, str] = field(default_factory=dict)
    # The compiler's warnings that point to a likely bug, each as "a.cpp:7: message".
    warnings: tuple[str, ...] = ()
    fork_server_argv: list[str] | None = None  # None if it has no fork server (fork_server.py).
    # For C and C++, this builds the program again with other instrumentation.
    rebuild: Callable[[Instrument], "Program"] | None = None
    # For a program that runs under CPython, this builds it again for PyPy.
    for_pypy: Callable[[], "Program"] | None = None
    view: View | None = None  # None if it is not confined, and so runs with the user's rights.

    @property
    def start_seconds(self) -> float:
        return self.start_cost * _START_SECONDS

    def cut_short(self, seconds: float) -> Limits:
        """Return its limits, with the CPU time capped at `seconds` plus the start-up time."""
        capped = min(self.limits.cpu_seconds, seconds + self.start_seconds)
        return replace(self.limits, cpu_seconds=capped)


class Partner(Protocol):
    """The interactor for one run of a solution to an interactive problem."""

    # Whether the solution is killed as soon as the interactor has rejected the dialogue.
    ends_at_rejection: bool
    environment: Mapping[str, str]  # Extra variables for the solution.

    def start(self, pipes: Sequence[int]) -> None:
        """Start it with these pipes for its input, its output and its beats: see relay.py."""

    def finish(self) -> object:
        """Wait for its end, and return its ruling."""

    def cancel(self) -> None: ...


class Dialogue(NamedTuple):
    transcript: bytes  # See transcripts.py.
    # Whether the interactor ended without having seen the end of the solution's output.
    interactor_ended_first: bool
    is_stuck: bool  # Whether both sides were waiting to read.
    is_flooded: bool  # Whether the solution was killed for printing too much.
    ends_at_rejection: bool  # As in `Partner`.
    ruling: object  # The result of `Partner.finish`.


@dataclass(frozen=True)
class Job:
    """A request to run a program on one input. The program is killed if it exceeds the ceiling."""

    program: Program
    stdin: bytes
    ceiling: Limits
    tick_seconds: float = 0.01  # The interval between checks of the program's time and memory.
    wanted_files: tuple[str, ...] = ()  # Files that the program may write, for `Run.files`.
    partner: Partner | None = None  # If set, the program talks to it, and does not get `stdin`.


@dataclass(frozen=True)
class Run:
    exit_code: int  # -n if signal n killed the program.
    stopped: bool  # Whether the worker killed the program, as it does at a ceiling.
    cpu_seconds: float
    peak_bytes: int
    stdout: bytes
    stderr: bytes  # Only the last 8 KiB.
    read_input: bool
    asleep_seconds: float = 0
    stack_cap: int | None = None  # The stack limit in bytes, if the machine caps it too low.
    # The first 4 KiB of each of the job's `wanted_files` that the program wrote, by name.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # With a partner, `stdout` holds only the solution's lines from this dialogue's transcript.
    dialogue: Dialogue | None = None
