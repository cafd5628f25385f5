"""What a problem gives when it is asked for the right output of an input."""

from dataclasses import dataclass
from enum import Enum


class Lack(Enum):
    """Why an input has no answer, in words that a report can quote."""

    TOO_SLOW = "the reference needs too much time or memory for it"
    FAILED = "the reference fails on it"
    SKIPPED = "the reference was too slow for an input that is no larger"
    NO_REFERENCE = "there is no reference"
    CHECKER_FAILED = "the checker fails on it"


@dataclass(frozen=True)
class NoAnswer:
    lack: Lack
    # For a failure, the whole message, with the input.
    details: str = ""


Answer = bytes | NoAnswer
