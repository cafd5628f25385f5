"""Hold the tests that were read from disk, with their settings, package and cached results."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from verify.custom.builds import Builds
from verify.custom.inputs import TestInput, as_text
from verify.custom.making import make_missing_tests
from verify.custom.package import JuryPrograms
from verify.custom.pasted import is_truncated
from verify.custom.time_limit import TimeLimit
from verify.engine.oracle import Answer
from verify.formats.listing import Entry
from verify.formats.pairing import Role
from verify.formats.read import Reading, read_tests
from verify.formats.settings import Programs, Settings
from verify.formats.stored import StoredTest, TestSet
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress

_INPUT_NAME = re.compile(r"(?i)(.*/)?([^/.]*\d|i\.\d+)")
_ANSWER_NAME = re.compile(r"(?i).*\.(expected|sol|ok|res)|(.*/)?o\.\d+")
# To infer a format, fxx reads up to _EXAMPLES samples and as many other tests, if they are small.
_EXAMPLES, _EXAMPLE_BYTES = 12, 2**16


class StoredTests:
    """The tests from all the paths on the command line. Threads share this object."""

    def __init__(self, builds: Builds, sandbox: Sandbox | None) -> None:
        self._builds, self._sandbox = builds, sandbox
        self.tests: list[StoredTest] = []
        self.settings = Settings()
        self.package: JuryPrograms | None = None
        self.package_tests: list[StoredTest] = []
        # fxx tries a package's programs on these tests before it trusts them.
        self.samples: list[StoredTest] = []
        self.time_limit: TimeLimit | None = None
        # The reference's answers to tests that have no answer file.
        self.answers: dict[StoredTest, Answer] = {}
        # For each pair of a test and a subtask, why the test is illegal, or None if it is legal.
        self.objections: dict[tuple[StoredTest, int | None], str | None] = {}
        # For a test with an answer file, the reference's answer, or None if they agree.
        self.rivals: dict[StoredTest, Answer | None] = {}
        # What the user should know about a test, or under the key None about all of them.
        self.notes: dict[StoredTest | None, str] = {}
        # The tests whose answer files have already been compared with the reference.
        self.confirmed: set[StoredTest] = set()

    def add(self, data: Path, answer: Path | None, reading: Reading, progress: Progress) -> TestSet:
        def make(programs: Programs, settings: Settings) -> Mapping[str, Entry]:
            self.package = JuryPrograms(programs, settings, self._builds, self._sandbox)
            return make_missing_tests(self.package, progress)

        loaded = read_tests(data, recognise, answer, replace(reading, make=make))
        whole = loaded.whole or loaded
        self.tests += loaded.tests + (loaded.whole.tests if loaded.whole else [])
        if loaded.settings != Settings():
            self.settings = loaded.settings
        if programs := loaded.programs:
            if not programs.unmade:
                self.package = JuryPrograms(programs, loaded.settings, self._builds, self._sandbox)
            self.package_tests = tests = whole.shortest_first()
            self.samples = [test for test in tests if test.is_sample] or tests[:1]
        return loaded

    @cached_property
    def has_answers(self) -> bool:
        """Whether any answer file holds more than whitespace. Read this after the last `add`."""
        return any(
            test.answer.entry.read(_EXAMPLE_BYTES).strip() for test in self.tests if test.answer
        )

    def small(self) -> list[StoredTest]:
        small = (test for test in self.tests if test.input.entry.size <= _EXAMPLE_BYTES)
        return sorted(small, key=lambda test: test.input.entry.size)

    def examples(self, excluded: TestInput) -> list[str]:
        """Return the texts of the small samples, and of other small tests of varied sizes."""
        small = self.small()
        samples = [test for test in small if test.is_sample][:_EXAMPLES]
        spread = small[:: len(small) // _EXAMPLES + 1]
        texts = (as_text(test.input.data) for test in samples + spread)
        return [
            text
            for text in dict.fromkeys(texts)
            if text != excluded.text and not is_truncated(text)
        ]


def recognise(name: str, head: bytes) -> Role | None:
    """Tell an input from an answer by the file's name alone, since any text could be an input."""
    if _INPUT_NAME.fullmatch(name):
        return Role.INPUT
    return Role.ANSWER if _ANSWER_NAME.fullmatch(name) else None
