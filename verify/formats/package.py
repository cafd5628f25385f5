"""Define `Package`, a problem to write in a judge's format: its statement, tests and points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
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
    """One subtask. Without subtasks, one group with no points holds all tests, samples first."""

    tests: Sequence[TestTexts]
    points: int | None = None
    # The arguments that make the input validator check this subtask's bounds.
    validator_flags: str = ""


@dataclass(frozen=True)
class Package:
    name: str
    uuid: str
    source: str
    limits: Limits
    statement: Statement
    # The input validator's sources, by their paths under `input_validators`. May be empty.
    validator: Mapping[str, str]
    # The verdict of each solution to include, or None if it earns only some of the points.
    solutions: Mapping[Path, Verdict | None]
    parts: Sequence[TestGroup]
    # One line, such as the bounds, that is written in a comment for fxx to read back later.
    note: str = ""
    # None if outputs are compared token by token.
    checker: ShippedChecker | None = None
    # Whether the judge scores a problem without subtasks as all or nothing.
    is_pass_fail: bool = False
    # For an interactive problem: the files of a Kattis interactor, by name, and a function from a
    # sample's input to the reference's dialogue on it.
    interactor: Mapping[str, str] = field(default_factory=dict)
    dialogue: Callable[[str], str] = lambda _: ""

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
        """Return the subtasks that make up the score, with the tests named "1", "2" and so on."""
        if not self.is_scored:
            names = [str(n) for n in range(1, len(self.tests) + 1)]
            return all_or_nothing(names) if self.is_pass_fail else equal_shares(names)
        return [Subtask(part.points or 0, tuple(map(str, ids))) for part, ids in self.numbers()]

    def numbers(self) -> list[tuple[TestGroup, range]]:
        """Return each group with its tests' numbers, which run from 1 across all groups."""
        groups, start = [], 1
        for part in self.parts:
            groups.append((part, range(start, start := start + len(part.tests))))
        return groups
