"""The vocabulary of running programs."""

from dataclasses import dataclass, field

MIB = 2**20


class CannotRun(OSError):
    """A program could not be built or started. The message is for the user."""


class MissingTool(CannotRun):
    """The compiler or runtime that a program needs is not on the PATH."""


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float
    memory_bytes: int
    output_bytes: int = MIB

    @property
    def milliseconds(self) -> int:
        return round(self.cpu_seconds * 1000)

    @property
    def megabytes(self) -> int:
        return self.memory_bytes // MIB

    @property
    def wall_seconds(self) -> float:
        """Ends a program that waits and so never uses up its CPU time."""
        return 2 * self.cpu_seconds + 1


@dataclass(frozen=True)
class Program:
    name: str
    argv: list[str]
    limits: Limits
    # Where it runs. None is an empty scratch folder.
    folder: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    sanitized: bool = False
    calls_freopen: bool = False
    via_shell: bool = False
    # Roughly how many runs of a compiled program one start of this one costs.
    start_cost: int = 1


@dataclass(frozen=True)
class Job:
    """One run to make. The program is stopped once it passes a ceiling or its wall limit."""

    program: Program
    stdin: bytes
    ceiling: Limits


@dataclass(frozen=True)
class Run:
    exit_code: int  # Negative for a signal.
    stopped: bool  # By the worker, at a ceiling.
    cpu_seconds: float
    peak_bytes: int
    stdout: bytes
    stderr: bytes  # Only its end.
    read_input: bool
