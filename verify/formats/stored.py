"""Hold the tests that were read from a folder, zip or judge's package, with their settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
        """Read the file. It is not cached, so that only one test at a time is in memory."""
        return self.entry.read()


@dataclass(frozen=True)
class StoredTest:
    input: Stored
    # None if there is no answer file, or if several differ. `rivals` names the files that differ.
    answer: Stored | None
    rivals: tuple[str, ...] = ()
    # These two are set only for a test from a package.
    flags: Flags | None = None
    is_sample: bool = False

    def require_usable(self, answer_needed: bool) -> None:
        if self.rivals or (answer_needed and not self.answer):
            raise Refused(f"{self.input.name} {self.lack}")

    @property
    def lack(self) -> str:
        if self.rivals:
            return f"has answer files that differ, {' and '.join(self.rivals)}: remove one"
        return "has no .out or .ans file beside it, and no other answer file matches it"


@dataclass(frozen=True)
class TestSet:
    tests: list[StoredTest]
    # For each file that is not part of a test, the reason.
    skipped: dict[str, str]
    # Empty if the score is not reported by subtask.
    subtasks: Sequence[Subtask] = ()
    # The note that fxx left in the settings file if it generated these tests, such as the bounds.
    note: str = ""
    # The reason why fxx cannot compute the judge's score, or None if it can.
    unscored: str | None = None
    settings: Settings = field(default_factory=Settings)
    # The parts of the score when there are no subtasks. If empty, all tests weigh the same.
    shares: Sequence[Subtask] = ()
    is_pass_fail: bool = False
    programs: Programs | None = None
    settings_files: Sequence[Entry] = field(default=(), compare=False)
    # A message about tests that the package lacks. If set, a pass counts as undecided, not as AC.
    missing: str | None = None
    # The unsupported settings that the user chose to ignore.
    ignored: Sequence[str] = ()
    # The package's full test set, if the user selected only some of its tests.
    whole: "TestSet | None" = None

    def paths(self) -> list[Path]:
        """Return the files on disk that hold the tests, the settings and the programs."""
        tests = (file.entry for test in self.tests for file in (test.input, test.answer) if file)
        programs = self.programs.files.values() if self.programs else ()
        paths = [entry.path for entry in (*tests, *self.settings_files, *programs) if entry.path]
        return paths + (self.whole.paths() if self.whole else [])

    @property
    def has_rules(self) -> bool:
        """Whether the tests come with settings or programs that decide how a run is judged."""
        return bool(self.programs) or self.settings != Settings()

    def joined_with(self, other: "TestSet") -> "TestSet":
        """Return the tests of both sets, with the rules of the one that has any."""
        if (
            self.has_rules
            and other.has_rules
            and (self.programs or self.settings != other.settings)
        ):
            raise Refused("two of the --tests have their own settings or programs: give only one")
        base = self if self.has_rules else other
        return replace(base, tests=self.tests + other.tests, skipped=self.skipped | other.skipped)

    def shortest_first(self) -> list[StoredTest]:
        return sorted(self.tests, key=lambda test: test.input.entry.size)

    def weights(self) -> Sequence[Subtask]:
        names = [test.input.name for test in self.tests]
        if self.is_pass_fail:
            return all_or_nothing(names)
        return self.subtasks or self.shares or equal_shares(names)
