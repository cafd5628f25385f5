"""Define subtasks, and compute the score that a solution earns on them."""

from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Award(NamedTuple):
    """The score that a checker gives an accepted output: points, or a fraction of full marks."""

    value: float
    is_share: bool = False


# Returns the points earned, given the names of the passed tests and their awards.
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
    return _rounded(sum(subtask.earned(passed, awards) for subtask in subtasks))


def full_score(subtasks: Sequence[Subtask]) -> float:
    return _rounded(sum(subtask.points for subtask in subtasks))


def _rounded(points: float) -> float:
    return int(rounded) if (rounded := round(points, 2)) % 1 == 0 else rounded
