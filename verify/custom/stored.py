"""The stored tests of the user's problem, and what comes with them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from verify.custom.builds import Builds
from verify.custom.inputs import TestInput, as_text
from verify.custom.making import made_tests
from verify.custom.package import JuryPrograms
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
# Besides the samples, so many tests up to this size help to infer a format.
_EXAMPLES, _EXAMPLE_BYTES = 12, 2**16


class StoredTests:
    """Those of every folder that a command was given. Threads share it."""

    def __init__(self, builds: Builds, sandbox: Sandbox | None) -> None:
        self._builds, self._sandbox = builds, sandbox
        self.tests: list[StoredTest] = []
        self.settings = Settings()
        self.package: JuryPrograms | None = None
        # The package's tests, and those on which its programs are tried before they are trusted.
        self.package_tests: list[StoredTest] = []
        self.samples: list[StoredTest] = []
        self.time_limit: TimeLimit | None = None
        # The reference's answers to tests that have no answer file.
        self.answers: dict[StoredTest, Answer] = {}
        # For a test in a subtask, why it is illegal, if it is.
        self.objections: dict[tuple[StoredTest, int | None], str | None] = {}
        # For a test with an answer file, the reference's answer, or None if they agree.
        self.rivals: dict[StoredTest, Answer | None] = {}
        # Those whose answers the reference has been asked to confirm.
        self.confirmed: set[StoredTest] = set()

    def add(self, data: Path, answer: Path | None, how: Reading, progress: Progress) -> TestSet:
        def make(programs: Programs, settings: Settings) -> Mapping[str, Entry]:
            self.package = JuryPrograms(programs, settings, self._builds, self._sandbox)
            return made_tests(self.package, progress)

        found = read_tests(data, recognise, answer, replace(how, make=make))
        whole = found.whole or found
        self.tests += found.tests + (found.whole.tests if found.whole else [])
        if found.settings != Settings():
            self.settings = found.settings
        if programs := found.programs:
            if not programs.unmade:
                self.package = JuryPrograms(programs, found.settings, self._builds, self._sandbox)
            self.package_tests = tests = whole.shortest_first()
            self.samples = [each for each in tests if each.is_sample] or tests[:1]
        return found

    def small(self) -> list[StoredTest]:
        small = (each for each in self.tests if each.input.entry.size <= _EXAMPLE_BYTES)
        return sorted(small, key=lambda each: each.input.entry.size)

    def examples(self, given: TestInput) -> list[str]:
        """Other inputs than this one: the samples, and others of all the sizes that are cheap."""
        small = self.small()
        samples = [each for each in small if each.is_sample][:_EXAMPLES]
        spread = small[:: len(small) // _EXAMPLES + 1]
        texts = (as_text(each.input.data) for each in samples + spread)
        return [each for each in dict.fromkeys(texts) if each != given.text]


def recognise(name: str, head: bytes) -> Role | None:
    """By the name alone, since any text could be an input."""
    if _INPUT_NAME.fullmatch(name):
        return Role.INPUT
    return Role.ANSWER if _ANSWER_NAME.fullmatch(name) else None
