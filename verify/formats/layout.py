"""What a judge's format is: a way to lay a problem and its tests out as files."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.judging.verdicts import Verdict
from verify.running.model import Limits


@dataclass(frozen=True)
class Setting:
    """What a judge needs of a problem besides its tests."""

    name: str
    uuid: str
    source: str
    limits: Limits
    statement_tex: str
    validator_cpp: str
    solutions: Mapping[Path, Verdict]


@dataclass(frozen=True)
class Layout:
    # From a test's number, counted from 1, to the name of its input without `.in`.
    stem: Callable[[int], str]
    answer_suffix: str
    # Matches the names of tests that this layout writes, for any number of tests.
    numbered: re.Pattern[str]
    # The files that do not depend on the tests.
    fixed: Callable[[Setting], dict[str, bytes]] = lambda _: {}
    # Warnings about a folder and a number of tests. It raises if they cannot work.
    review: Callable[[Path, int], list[str]] = lambda *_: []

    def files(self, setting: Setting, tests: Sequence[tuple[str, str]]) -> dict[str, bytes]:
        """All files by name, given each test's input and answers."""
        files = self.fixed(setting)
        for number, (text, answers) in enumerate(tests, 1):
            files[f"{self.stem(number)}.in"] = text.encode()
            files[self.stem(number) + self.answer_suffix] = answers.encode()
        return files


class BadData(OSError):
    """Tests cannot be read or written as asked. The message is for the user."""
