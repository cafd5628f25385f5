"""Define the oracle: the part of a problem that decides whether an output is right."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Protocol, TypeVar

from verify.errors import Error
from verify.formats.scoring import Award
from verify.running.model import Partner

# The input of one test, in any hashable form that suits its problem.
Input = TypeVar("Input")
_Judged = TypeVar("_Judged", contravariant=True)


class Lack(Enum):
    """Why an input has no answer, in words that a report can quote."""

    TOO_SLOW = "the reference needs too much time or memory for it"
    FAILED = "the reference fails on it"
    SKIPPED = "the reference was already too slow for an input of this size or smaller"
    NO_REFERENCE = "there is no reference"
    CHECKER_FAILED = "the checker fails on it"


@dataclass(frozen=True)
class NoAnswer:
    lack: Lack
    # If a program failed, this is the whole error message, including the input.
    details: str = ""


Answer = bytes | NoAnswer


class WrongPart(NamedTuple):
    """The first wrong case or token. `number` counts from 1, or is None for the whole output."""

    number: int | None
    case: str | None
    expected: bytes
    actual: bytes


@dataclass(frozen=True)
class Mismatch:
    notes: list[str]
    part: WrongPart | None = None
    # How obvious the error is. Below 1, the numbers are so close that it looks like rounding.
    clarity: float = 1


@dataclass(frozen=True)
class Ruling:
    """What an interactor makes of one dialogue. With none of the first three, it accepts."""

    mismatch: Mismatch | None = None
    doubt: NoAnswer | None = None  # Set if the dialogue cannot be judged.
    error: Error | None = None  # Set if the interactor itself has failed.
    award: Award | None = None
    record: bytes = b""  # What a testlib interactor has written for the checker.


class Oracle(Protocol[_Judged]):
    def text(self, test: _Judged, /) -> str:
        """Return the text that a solution reads."""

    def expected(self, test: _Judged, /) -> Answer:
        """Return the right output, or the reason why it is not known."""

    def compare(
        self, test: _Judged, expected: Answer, actual: bytes, /
    ) -> Mismatch | NoAnswer | None:
        """Return None if the output is right, and `NoAnswer` if it cannot be judged."""

    def partner(self, test: _Judged, expected: Callable[[], Answer], /) -> Partner | None:
        """For an interactive problem, return the interactor for one run. It gives a `Ruling`."""
        return None

    def award(self, test: _Judged, expected: bytes, actual: bytes, /) -> Award | None:
        """Return the points of a right output, if a checker decides the points."""
        return None

    def objection(self, test: _Judged, /) -> str | None:
        """Return why the input may be illegal, and so must not be reported, or else None."""
        return None

    def dispute(self, test: _Judged, /) -> str | None:
        """Return a report if trusted solutions disagree on the input, which then proves nothing."""
        return None

    def is_edited(self, test: _Judged, /) -> bool:
        """Return whether the input was made by editing a text, which can make an input illegal."""
        return False

    def require_sound(self, test: _Judged, /) -> None:
        """Raise an error if the expected output of this input cannot be trusted."""
        return
