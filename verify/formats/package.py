"""All that a format may have to carry: a problem, its statement, its tests and its points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.formats.checkers import ShippedChecker
from verify.formats.scoring import Subtask, all_or_nothing, equal_shares
from verify.formats.statement import Statement
from verify.running.model import Limits
from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class TestTexts:
    input: str
    answers: str

    @property
    def as_sample(self) -> tuple[str, str]:
        return self.input, self.answers.removesuffix("\n") + "\n"


@dataclass(frozen=True)
class TestGroup:
    """A subtask. Without any, one part holds all tests, the samples first, and has no points."""

    tests: Sequence[TestTexts]
    points: int | None = None
    # Arguments that hold the validator to this part's bounds.
    validator_flags: str = ""


@dataclass(frozen=True)
class Package:
    name: str
    uuid: str
    source: str
    limits: Limits
    statement: Statement
    # Its files, by their paths under `input_validators`. None of them, if there is none.
    validator: Mapping[str, str]
    # For each solution to ship, its verdict, or None if it earns only some of the points.
    solutions: Mapping[Path, Verdict | None]
    parts: Sequence[TestGroup]
    # One line for fxx itself to read back. It goes in a comment.
    note: str = ""
    # None if outputs are compared token by token.
    checker: ShippedChecker | None = None
    # Whether its judge gives all or nothing, unless there are subtasks.
    is_pass_fail: bool = False

    @property
    def is_scored(self) -> bool:
        return self.parts[0].points is not None

    @property
    def tests(self) -> list[TestTexts]:
        return [test for part in self.parts for test in part.tests]

    @property
    def longest_answer(self) -> int:
        return max(len(test.answers.encode()) for test in self.tests)

    def weights(self) -> list[Subtask]:
        """Its tests are named by their numbers."""
        if not self.is_scored:
            names = [str(n) for n in range(1, len(self.tests) + 1)]
            return all_or_nothing(names) if self.is_pass_fail else equal_shares(names)
        return [Subtask(part.points or 0, tuple(map(str, own))) for part, own in self.numbers()]

    def numbers(self) -> list[tuple[TestGroup, range]]:
        """Each part with the numbers of its tests, which count on from 1."""
        found, done = [], 1
        for part in self.parts:
            found.append((part, range(done, done := done + len(part.tests))))
        return found
