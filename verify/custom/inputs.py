"""One input of the user's problem, with all that is known of it."""

import codecs
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from verify import tokens
from verify.drawing.inputs import Drawn
from verify.engine.answers import Answer, NoAnswer
from verify.errors import ProblemFailed
from verify.formats.settings import Flags
from verify.running import cache
from verify.text import abridged, decoded, is_abridged

if TYPE_CHECKING:
    from verify.custom.editing import Editing

# A long string weighs as much as numbers of this many characters.
_TOKEN_LENGTH = 12
# The characters of an input that may run in a pack.
SMALL = 2**14


@dataclass(unsafe_hash=True)
class TestInput:
    text: str
    # Its draws, or its generator's seed. A stored test has neither.
    origin: Drawn | int | None = field(default=None, compare=False)
    # The index of the subtask that it is held to.
    subtask: int | None = field(default=None, compare=False)
    # Kept once it is known, so that a second run is judged like the first.
    answer: bytes | None = field(default=None, compare=False)
    # Why it has none, once the reference has been asked in vain.
    no_answer: NoAnswer | None = field(default=None, compare=False)
    # For a stored test, its name and whether it has an answer file.
    file: str = field(default="", compare=False)
    is_answer_stored: bool = field(default=False, compare=False)
    # For a package's test, and what is cut from it.
    flags: Flags | None = field(default=None, compare=False)
    # Once its text has been shrunk, or was to be, what is known of that.
    editing: "Editing | None" = field(default=None, compare=False)
    is_edited: bool = field(default=False, compare=False)
    # Its size and shape, once its origin has been dropped.
    words: str = field(default="", compare=False)

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    @property
    def tokens(self) -> int:
        return self.origin.tokens if isinstance(self.origin, Drawn) else tokens.count(self.data)

    @property
    def weight(self) -> int:
        """Its length, where a long string counts for more than one token."""
        return max(1, self.tokens, len(self.text) // _TOKEN_LENGTH)

    @property
    def magnitude(self) -> int:
        return self.origin.magnitude if isinstance(self.origin, Drawn) else 0

    def keep(self, answer: Answer) -> None:
        if isinstance(answer, NoAnswer):
            self.no_answer = answer
        else:
            self.answer = answer

    def failure(self, message: str, **outputs: bytes) -> ProblemFailed:
        """For when the problem's own code fails on it. It shows the input and any outputs."""
        lines = [message, "The input:", *(f"  {line}" for line in abridged(self.text))]
        if is_abridged(self.text):
            lines.append(f"It is whole in {self._kept()}")
        for name, output in outputs.items():
            shown = abridged(decoded(output) or "(nothing)")
            lines += [f"The {name} output:", *(f"  {line}" for line in shown)]
        return ProblemFailed("\n".join(lines))

    def _kept(self) -> Path:
        def fill(folder: Path) -> list[Path]:
            (folder / "input.txt").write_bytes(self.data)
            return []

        return cache.entry(repr(self.text), fill) / "input.txt"


def cleaned(data: bytes) -> bytes:
    """As an editor on Linux would save it. Blank lines and tabs stay: they may mean something."""
    data = re.sub(rb"\r\n?", b"\n", data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"))
    return data if data.endswith(b"\n") or not data else data + b"\n"


# Ends the shrinking, by an exception, once the reference has taken too long.
Affordable = Callable[[Iterable[TestInput]], Iterable[TestInput]]
