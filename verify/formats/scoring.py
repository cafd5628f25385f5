"""Subtasks, and the score that a solution earns on them."""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Award(NamedTuple):
    """What an output validator gives an accepted output: its points, or a share of the test's."""

    value: float
    is_share: bool = False


# From the tests that passed and the awards for those, the points earned.
Grader = Callable[[Container[str], Mapping[str, Award]], float]


@dataclass(frozen=True)
class Subtask:
    points: float
    tests: tuple[str, ...]
    # Without a grader, the points go only to a solution that passes all the tests.
    grader: Grader | None = None

    def earned(self, passed: Container[str], awards: Mapping[str, Award]) -> float:
        if self.grader:
            return self.grader(passed, awards)
        return self.points if all(test in passed for test in self.tests) else 0


def equal_shares(tests: Collection[str], points: float = 100) -> list[Subtask]:
    return [Subtask(points / len(tests), (test,)) for test in tests]


def all_or_nothing(tests: Collection[str]) -> list[Subtask]:
    return [Subtask(100, tuple(tests))]


def score(
    subtasks: Sequence[Subtask], passed: Container[str], awards: Mapping[str, Award] = {}
) -> float:
    """
    >>> score(equal_shares("abc"), "ab")
    66.67
    >>> score([Subtask(30, ("a",)), Subtask(70, ("b", "c"))], "ab")
    30
    """
    return _tidy(sum(each.earned(passed, awards) for each in subtasks))


def full_score(subtasks: Sequence[Subtask]) -> float:
    return _tidy(sum(each.points for each in subtasks))


def _tidy(points: float) -> float:
    return int(whole) if (whole := round(points, 2)) % 1 == 0 else whole
