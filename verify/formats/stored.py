"""Stored tests as they were read, with all that their package says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.errors import Refused
from verify.formats.listing import Entry
from verify.formats.scoring import Subtask, all_or_nothing, equal_shares
from verify.formats.settings import Flags, Programs, Settings


@dataclass(frozen=True)
class Stored:
    name: str
    entry: Entry

    @property
    def data(self) -> bytes:
        """It is read each time, so that memory follows the largest test."""
        return self.entry.read()


@dataclass(frozen=True)
class StoredTest:
    input: Stored
    # None if there is no answer file, or if there are several that differ: the rivals.
    answer: Stored | None
    rivals: tuple[str, ...] = ()
    # Only a package gives flags, or marks a sample.
    flags: Flags | None = None
    is_sample: bool = False

    def require_usable(self, answer_needed: bool) -> None:
        if self.rivals or (answer_needed and not self.answer):
            raise Refused(f"{self.input.name} {self.lack}")

    @property
    def lack(self) -> str:
        if self.rivals:
            return f"has answer files that differ, {' and '.join(self.rivals)}: remove one"
        return "has no .out or .ans file beside it, and no other answer file is its match"


@dataclass(frozen=True)
class TestSet:
    tests: list[StoredTest]
    # For each file that is no part of a test, why.
    skipped: dict[str, str]
    # None of them, if the score is not told by subtask.
    subtasks: Sequence[Subtask] = ()
    # What fxx noted when it wrote the tests.
    note: str = ""
    # Why the judge's score cannot be told, if it cannot.
    unscored: str | None = None
    settings: Settings = field(default_factory=Settings)
    # Without subtasks, the parts of the score, unless the files weigh equally.
    shares: Sequence[Subtask] = ()
    is_pass_fail: bool = False
    programs: Programs | None = None
    settings_files: Sequence[Entry] = field(default=(), compare=False)
    # Which tests the package lacks. To pass the others is then no pass.
    missing: str | None = None
    # The unsupported settings that the user chose to go on without.
    ignored: Sequence[str] = ()
    # If these are only some of a package's tests, all of that package's.
    whole: "TestSet | None" = None

    def paths(self) -> list[Path]:
        """The files on disk that hold its tests, settings and programs."""
        tests = (file.entry for test in self.tests for file in (test.input, test.answer) if file)
        programs = self.programs.files.values() if self.programs else ()
        own = [entry.path for entry in (*tests, *self.settings_files, *programs) if entry.path]
        return own + (self.whole.paths() if self.whole else [])

    def shortest_first(self) -> list[StoredTest]:
        return sorted(self.tests, key=lambda each: each.input.entry.size)

    def weights(self) -> Sequence[Subtask]:
        names = [test.input.name for test in self.tests]
        if self.is_pass_fail:
            return all_or_nothing(names)
        return self.subtasks or self.shares or equal_shares(names)
