"""What a package says about judging: its limits, its way of comparing, and its programs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from verify.formats import listing
from verify.formats.listing import Entry
from verify.running import sources
from verify.running.model import DefaultLimits, FileNames, Limits
from verify.tokens import Comparison

ACCEPTED = "accepted"
# The folder of a package's files that are added to every solution.
INCLUDE = "include"
# Judges charge Java for its heap alone, and fxx measures the whole JVM.
_JVM_MEGABYTES = 64


class Flags(NamedTuple):
    """The arguments that a test gives to the validators."""

    input: tuple[str, ...] = ()
    output: tuple[str, ...] = ()
    # Arguments for one input validator alone, with that validator's name.
    named: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # What `output` means to the format's default validator.
    comparison: Comparison | None = None

    def for_input_validator(self, path: str) -> tuple[str, ...]:
        own = dict(self.named)
        return own.get(Path(path).name, own.get(Path(path).stem, self.input))


class Timing(NamedTuple):
    """How a time limit is derived from the slowest run of an accepted solution."""

    multiplier: float
    # The limit is rounded up to a multiple of so many seconds.
    resolution: float = 1


@dataclass(frozen=True)
class Settings:
    """How a package has its tests judged. A limit that it does not give is None."""

    milliseconds: int | None = None
    megabytes: int | None = None
    comparison: Comparison = field(default_factory=Comparison)
    # In words, a checker that the package's judge uses and that fxx cannot run.
    foreign_checker: str = ""
    output_bytes: int | None = None
    file_io: FileNames | None = None
    # The interpreter that its judge runs Python with.
    python: str | None = None
    timing: Timing | None = None
    # For an input that is not among the tests. None if the tests' own output flags differ.
    flags: Flags | None = field(default_factory=Flags)
    # Whether its output validator may give points to an accepted output.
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
    # Its own interpreter, if the package names one.
    python: str | None = None
    sets_time_limit: bool = True


class Unmade(NamedTuple):
    """A test whose answer, and perhaps whose input, the package's programs have to make."""

    input: str
    answer: str
    # The stored input, or else a generator with its arguments.
    source: Entry | tuple[str, ...]


@dataclass(frozen=True)
class Programs:
    """Those that a package brings. Each is a file or a folder, named from the package's top."""

    files: Mapping[str, Entry]
    checkers: Sequence[str] = ()
    # Whether the checkers are called in Kattis' way or in testlib's. None if that is not stated.
    is_kattis: bool | None = False
    input_validators: Sequence[str] = ()
    submissions: Mapping[str, JurySolution] = field(default_factory=dict)
    # For each program that fxx must not run as it would any other, why.
    obstacles: Mapping[str, str] = field(default_factory=dict)
    # The submission that writes the answers of the unmade tests.
    main: str | None = None
    unmade: Sequence[Unmade] = ()

    @property
    def accepted(self) -> list[str]:
        return [name for name, each in self.submissions.items() if each.declared == ACCEPTED]

    @property
    def has_includes(self) -> bool:
        return any(name.startswith(f"{INCLUDE}/") for name in self.files)

    def unpack(self, folder: Path) -> None:
        """A copy, since the package may be a zip."""
        for name, entry in self.files.items():
            is_included = name.startswith(f"{INCLUDE}/")  # Such a file may be a large table.
            if entry.size <= (listing.MAX_BYTES if is_included else sources.MAX_BYTES):
                listing.unpack(entry, folder, name)
