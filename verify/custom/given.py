"""One input of the user's problem, and the error for when their own parts fail on it."""

from dataclasses import dataclass, field
from pathlib import Path

from verify import excerpts, tokens
from verify.drawing.inputs import Drawn
from verify.running import cache


@dataclass(unsafe_hash=True)
class Given:
    text: str
    # Its draws, or its generator's seed. A stored test has neither.
    origin: Drawn | int | None = field(default=None, compare=False)
    # Kept once it is known, so that a second run is judged like the first.
    answer: bytes | None = field(default=None, compare=False)

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogateescape")

    @property
    def tokens(self) -> int:
        return self.origin.tokens if isinstance(self.origin, Drawn) else tokens.count(self.data)

    @property
    def weight(self) -> int:
        """Its length, where a long string counts for more than one token."""
        return max(1, self.tokens, len(self.text) // 12)

    @property
    def magnitude(self) -> int:
        return self.origin.magnitude if isinstance(self.origin, Drawn) else 0


class Broken(OSError):
    """The problem's own code failed. It is never the solution's fault."""

    def on(self, given: Given, **outputs: bytes) -> "Broken":
        """With the input, and any outputs that go with it."""
        lines = [str(self), "The input:", *(f"  {line}" for line in excerpts.abridged(given.text))]
        if excerpts.is_abridged(given.text):
            lines.append(f"It is whole in {_kept(given)}")
        for name, output in outputs.items():
            shown = excerpts.abridged(output.decode(errors="backslashreplace") or "(nothing)")
            lines += [f"The {name} output:", *(f"  {line}" for line in shown)]
        return Broken("\n".join(lines))


def _kept(given: Given) -> Path:
    def fill(folder: Path) -> list[Path]:
        (folder / "input.txt").write_bytes(given.data)
        return []

    return cache.entry(repr(given.text), fill) / "input.txt"
