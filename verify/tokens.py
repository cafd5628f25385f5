"""Compare a program's output with the expected output, as a judge does when there is no checker.

Outputs are compared token by token, where a token is a run of bytes between whitespace. Some judges
also compare the whitespace: see Spacing.
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from itertools import chain, islice, zip_longest

_PIECE = re.compile(rb"(?s).{1,65536}\S*")  # About 64 KiB of text, extended to the end of a token.
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,99}")
_NUMBER = re.compile(rb"[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][-+]?\d{1,4})?")


def split(text: bytes) -> Iterator[bytes]:
    """Yield the tokens lazily, since a list of them all would take twenty times the text's size."""
    return chain.from_iterable(piece[0].split() for piece in _PIECE.finditer(text))


def count(text: bytes) -> int:
    return sum(len(piece[0].split()) for piece in _PIECE.finditer(text))


def offset(text: bytes, index: int) -> int:
    """Return where the token with this index starts, or the text's length if there is none."""
    token = next(islice(re.finditer(rb"\S+", text), index, None), None)
    return token.start() if token else len(text)


def shared_length(a: Sequence[object], b: Sequence[object]) -> int:
    """Return the length of the longest common prefix of two tokens."""
    pairs = enumerate(zip(a, b, strict=False))
    return next((index for index, (x, y) in pairs if x != y), min(len(a), len(b)))


def integers(text: bytes) -> list[int] | None:
    """Return the tokens as integers, or None if any is not a plain integer (`+1` and `01` fail)."""
    words = text.split()
    return list(map(int, words)) if all(map(_INTEGER.fullmatch, words)) else None


def miscount(expected: bytes, actual: bytes) -> list[str]:
    """Return a note for the user if the output is empty or has the wrong number of tokens."""
    wanted, got = count(expected), count(actual)
    if not got:
        return ["It printed no output."]
    counts = f"{got:,} token{'s' * (got > 1)}, and the answer has {wanted:,}"
    if got > wanted:
        return [f"It printed {counts}: extra answers, or debug text on stdout?"]
    return [f"It printed only {counts}."] if got < wanted else []


def largest_error(expected: bytes, actual: bytes, cap: Decimal) -> Decimal:
    """Return the largest error of any number in the output, capped at `cap`.

    A number's error is the smaller of its absolute and relative errors. Any other wrong token
    counts as `cap`, unless only its letter case is wrong.

    >>> largest_error(b"0.5 x 200", b"0.51 x 204", Decimal(1))
    Decimal('0.02')
    """
    largest = Decimal(0)
    for wanted, got in zip_longest(split(expected), split(actual), fillvalue=b""):
        if wanted != got and _NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got):
            a, b = Decimal(wanted.decode()), Decimal(got.decode())
            largest = max(largest, abs(a - b) / max(Decimal(1), abs(a)))
        elif wanted.lower() != got.lower():
            largest = cap
        if largest >= cap:
            return cap
    return largest


class Spacing(Enum):
    """A judge's rule for whitespace. Each value tells the user how an output broke the rule."""

    ANY = ""
    LINES = "its line breaks differ, and this package's judge compares line by line"
    TRIMMED = "its spacing differs, and this package's judge ignores only trailing whitespace"
    EXACT_LINES = "its spacing differs, and this package's judge ignores only the last line's end"
    EXACT = "its spacing differs, and this package's judge allows no change in it"


@dataclass(frozen=True)
class Comparison:
    """A judge's rules for comparing outputs. A number is right if within either tolerance."""

    absolute: Decimal | None = None
    relative: Decimal | None = None  # As a fraction of the expected number.
    ignore_case: bool = False
    spacing: Spacing = Spacing.ANY

    @property
    def has_tolerance(self) -> bool:
        return self.absolute is not None or self.relative is not None

    def first_difference(self, expected: bytes, actual: bytes) -> tuple[int, bytes, bytes] | None:
        """Return (index, expected, actual) for the first wrong token. A missing token is b"".

        >>> near = Comparison(Decimal("0.001"), Decimal("0.001"), ignore_case=True)
        >>> near.first_difference(b"1000 x 0.5", b"1000.9 X 0.502")
        (2, b'0.5', b'0.502')
        """
        if expected == actual:
            return None
        pairs = enumerate(zip_longest(split(expected), split(actual), fillvalue=b""))
        return next(((i, a, b) for i, (a, b) in pairs if a != b and not self.allows(a, b)), None)

    def allows(self, wanted: bytes, got: bytes) -> bool:
        if self.ignore_case and wanted.lower() == got.lower():
            return True
        if not (self.has_tolerance and _NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got)):
            return False
        a, b = Decimal(wanted.decode()), Decimal(got.decode())
        return abs(a - b) <= max(self.absolute or 0, (self.relative or 0) * abs(a))

    def spacing_fault(self, expected: bytes, actual: bytes) -> str | None:
        """Return a note if an output whose tokens are right breaks the whitespace rule."""
        if self.spacing is Spacing.ANY or expected == actual:
            return None
        pairs = zip_longest(self._lines(expected), self._lines(actual), fillvalue=b"\0")
        if all(a == b or self._layout(a) == self._layout(b) for a, b in pairs):
            return None
        return f"Its tokens are right, but {self.spacing.value}."

    def _lines(self, text: bytes) -> Iterator[bytes]:
        """Split the text into lines, without the whitespace that the judge ignores."""
        if self.spacing is Spacing.LINES:
            return (line[0].rstrip() for line in re.finditer(rb"\S[^\r\n]*", text))
        if self.spacing is Spacing.TRIMMED:
            return map(bytes.rstrip, io.BytesIO(text.rstrip()))
        if self.spacing is Spacing.EXACT_LINES:
            return (line.rstrip(b"\r\n") for line in io.BytesIO(text))
        return io.BytesIO(text)

    def _layout(self, line: bytes) -> int | bytes:
        return count(line) if self.spacing is Spacing.LINES else re.sub(rb"\S+", b"x", line)


first_difference = Comparison().first_difference
