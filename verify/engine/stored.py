"""Define how a problem loads and validates stored tests: those in a folder, zip or package."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol

from verify.engine.oracle import Input
from verify.formats.stored import StoredTest


@dataclass(frozen=True)
class LoadedTest(Generic[Input]):
    input: Input
    # If this is None, the oracle supplies the answer.
    answer: bytes | None
    note: str | None = None


@dataclass(frozen=True)
class Flaw:
    file: str
    line: int | None
    cause: str


@dataclass(frozen=True)
class Validation(Generic[Input]):
    # The input, or the reason why it is illegal.
    input: Input | Flaw
    wrong_answers: Sequence[Flaw] = ()
    # The bounds that the input reaches, each in the form "T = 20".
    extremes: Sequence[str] = ()
    # Whether a reference was able to check the stored answer.
    is_answer_checked: bool = True


class TestReader(Protocol[Input]):
    def read(self, test: StoredTest, verifies: bool = True) -> LoadedTest[Input]:
        """Load a test, tolerating harmless flaws such as CR line ends, or raise Refused.

        If `verifies` is false, the checks by a validator and a reference may be skipped.
        """

    def admit(self, test: StoredTest) -> Input:
        """Return the input, or raise Refused unless it is legal and its answer is right."""

    def validate(self, test: StoredTest, thoroughly: bool = False) -> Validation[Input]:
        """Report whether a test is legal. If `thoroughly`, also check its bytes and its answer."""
