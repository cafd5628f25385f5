"""From the tests that a solution passes to its points."""

from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Subtask:
    """Its points go only to a solution that passes all its tests."""

    points: float
    tests: tuple[str, ...]


def equal_shares(tests: Collection[str], points: float = 100) -> list[Subtask]:
    return [Subtask(points / len(tests), (test,)) for test in tests]


def score(subtasks: Sequence[Subtask], passed: Container[str]) -> float:
    """
    >>> score(equal_shares("abc"), "ab")
    66.67
    >>> score([Subtask(30, ("a",)), Subtask(70, ("b", "c"))], "ab")
    30
    """
    return _tidy(sum(each.points for each in subtasks if all(t in passed for t in each.tests)))


def full_score(subtasks: Sequence[Subtask]) -> float:
    return _tidy(sum(each.points for each in subtasks))


def _tidy(points: float) -> float:
    return int(whole) if (whole := round(points, 2)) % 1 == 0 else whole
