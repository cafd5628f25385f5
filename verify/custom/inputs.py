"""Define `TestInput`: the text of one test for the user's problem, and where it came from."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from verify import tokens
from verify.drawing.inputs import Drawn
from verify.engine.oracle import Answer
from verify.errors import ProblemFailed, Refused
from verify.formats.settings import Flags
from verify.formats.stored import Stored, StoredTest
from verify.running import cache
from verify.text import abridged, decoded, is_abridged

if TYPE_CHECKING:  # Its libraries take a while to load.
    from verify.reducing.reduction import Reduction

# In `TestInput.weight`, this many characters count as one token.
_TOKEN_LENGTH = 12
# An input of at most this many characters may run in the fork server.
SMALL = 2**14


class FromSeed(NamedTuple):
    """The origin of an input that the user's generator printed."""

    seed: int


@dataclass(frozen=True)
class FromMutation:
    """The origin of an input that was made by changing a stored test."""


class FromFile(NamedTuple):
    """The origin of a stored test. `answer` comes from its answer file, or else the reference."""

    name: str
    answer: Answer | None = None
    has_answer_file: bool = False


class FromEditing(NamedTuple):
    """The origin of an input that was made by shrinking the text of another input."""

    reduction: "Reduction"
    # A description of the input that the shrinking started from.
    start: str


@dataclass(frozen=True)
class TestInput:
    """One input. Two inputs are equal if their texts are equal, whatever their other fields."""

    text: str
    origin: Drawn | FromSeed | FromMutation | FromFile | FromEditing | None = field(
        default=None, compare=False
    )
    # The index of the subtask whose bounds the input must keep.
    subtask: int | None = field(default=None, compare=False)
    # The validators' arguments, for a package's test and for inputs that are shrunk from it.
    flags: Flags | None = field(default=None, compare=False)
    # A one-line description of the input's size and shape. It is set when a failure is reported.
    summary: str = field(default="", compare=False)

    @property
    def file(self) -> str:
        return self.origin.name if isinstance(self.origin, FromFile) else ""

    @property
    def is_answer_stored(self) -> bool:
        return isinstance(self.origin, FromFile) and self.origin.has_answer_file

    @property
    def is_generated(self) -> bool:
        return isinstance(self.origin, Drawn | FromSeed | FromMutation)

    @property
    def is_changed(self) -> bool:
        """Whether fxx made this text from another, by shrinking or mutation. It may be illegal."""
        return self.is_edited or isinstance(self.origin, FromMutation)

    @property
    def is_edited(self) -> bool:
        return isinstance(self.origin, FromEditing)

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    @property
    def tokens(self) -> int:
        return self.origin.tokens if isinstance(self.origin, Drawn) else tokens.count(self.data)

    @property
    def weight(self) -> int:
        """The input's size in tokens, adjusted so that a long string counts as many tokens."""
        return max(1, self.tokens, len(self.text) // _TOKEN_LENGTH)

    @property
    def magnitude(self) -> int:
        """The largest value that `make_input` drew, apart from sizes and indices, or else 0."""
        return self.origin.magnitude if isinstance(self.origin, Drawn) else 0

    def failure(self, message: str, **outputs: bytes) -> ProblemFailed:
        """Return an error that blames the problem's code, and shows this input and `outputs`."""
        lines = [message, "The input:", *(f"  {line}" for line in abridged(self.text))]
        if is_abridged(self.text):
            lines.append(f"The whole input is in {self._saved_copy()}")
        for name, output in outputs.items():
            shown = abridged(decoded(output) or "(nothing)")
            lines += [f"The {name} output:", *(f"  {line}" for line in shown)]
        return ProblemFailed("\n".join(lines))

    def _saved_copy(self) -> Path:
        def fill(folder: Path) -> list[Path]:
            (folder / "input.txt").write_bytes(self.data)
            return []

        return cache.entry(repr(self.text), fill) / "input.txt"


def cleaned(data: bytes) -> bytes:
    """Return the data with LF line ends, a final newline, and no BOM or closing Ctrl-Z."""
    data = re.sub(rb"\r\n?", b"\n", data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"))
    return data if data.endswith(b"\n") or not data else data + b"\n"


def as_input(test: StoredTest, subtask: int | None = None) -> TestInput:
    answer = cleaned(_data(test.answer)) if test.answer else None
    origin = FromFile(test.input.name, answer, has_answer_file=bool(test.answer))
    return TestInput(as_text(_data(test.input)), origin, subtask, test.flags)


def of_cases(cases: Sequence[str]) -> str:
    """Return the text of a test that holds these cases, after their number."""
    return f"{len(cases)}\n{''.join(cases)}"


def stored_answer(test: TestInput) -> bytes:
    assert isinstance(test.origin, FromFile) and isinstance(test.origin.answer, bytes)
    return test.origin.answer


def as_text(data: bytes) -> str:
    return cleaned(data).decode(errors="surrogateescape")


def _data(file: Stored) -> bytes:
    if b"\0" in (data := file.data):
        raise Refused(f"{file.name} is UTF-16 or not text: save it as UTF-8")
    return data
