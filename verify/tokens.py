"""Compare outputs as judges do with no checker: token by token, and some also by spacing."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from itertools import chain, zip_longest

_PIECE = re.compile(rb"(?s).{1,65536}\S*")
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,99}")
_NUMBER = re.compile(rb"[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][-+]?\d{1,4})?")


def split(text: bytes) -> Iterator[bytes]:
    """A piece at a time: a list of all tokens would take twenty times the text's size."""
    return chain.from_iterable(piece[0].split() for piece in _PIECE.finditer(text))


def count(text: bytes) -> int:
    return sum(len(piece[0].split()) for piece in _PIECE.finditer(text))


def integers(text: bytes) -> list[int] | None:
    """The tokens' values, if each is an integer in its one plain spelling."""
    words = text.split()
    return list(map(int, words)) if all(map(_INTEGER.fullmatch, words)) else None


def miscount(expected: bytes, actual: bytes) -> list[str]:
    wanted, got = count(expected), count(actual)
    if not got:
        return ["It printed no output."]
    words = f"{got} tokens where {wanted} should be"
    if got > wanted:
        return [f"It printed {words}: debug text on stdout?"]
    return [f"It printed only {words}."] if got < wanted else []


def largest_error(expected: bytes, actual: bytes, enough: Decimal) -> Decimal:
    """Absolute or relative, whichever is less. It stops at `enough`, which any other fault is.

    >>> largest_error(b"0.5 x 200", b"0.51 x 204", Decimal(1))
    Decimal('0.02')
    """
    largest = Decimal(0)
    for wanted, got in zip_longest(split(expected), split(actual), fillvalue=b""):
        if wanted != got and _NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got):
            a, b = Decimal(wanted.decode()), Decimal(got.decode())
            largest = max(largest, abs(a - b) / max(Decimal(1), abs(a)))
        elif wanted.lower() != got.lower():
            largest = enough
        if largest >= enough:
            return enough
    return largest


class Spacing(Enum):
    """What a judge asks of whitespace, with the words for an output that fails in that alone."""

    ANY = ""
    LINES = "its line breaks differ, and this package's judge compares line by line"
    TRIMMED = "its spacing differs, and this package's judge ignores only trailing whitespace"
    EXACT_LINES = "its spacing differs, and this package's judge ignores only the last line's end"
    EXACT = "its spacing differs, and this package's judge allows no change in it"


@dataclass(frozen=True)
class Comparison:
    # A number is right if it is within either tolerance. The second is relative to the answer.
    absolute: Decimal | None = None
    relative: Decimal | None = None
    ignore_case: bool = False
    spacing: Spacing = Spacing.ANY

    @property
    def has_tolerance(self) -> bool:
        return self.absolute is not None or self.relative is not None

    def first_difference(self, expected: bytes, actual: bytes) -> tuple[int, bytes, bytes] | None:
        """The index and the two tokens where the outputs part. A missing token is empty.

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
        """For an output whose tokens are right."""
        if self.spacing is Spacing.ANY or expected == actual:
            return None
        pairs = zip_longest(self._lines(expected), self._lines(actual), fillvalue=b"\0")
        if all(a == b or self._shape(a) == self._shape(b) for a, b in pairs):
            return None
        return f"Its tokens are right, but {self.spacing.value}."

    def _lines(self, text: bytes) -> Iterator[bytes]:
        if self.spacing is Spacing.LINES:
            return (line[0].rstrip() for line in re.finditer(rb"\S[^\r\n]*", text))
        if self.spacing is Spacing.TRIMMED:
            return map(bytes.rstrip, io.BytesIO(text.rstrip()))
        if self.spacing is Spacing.EXACT_LINES:
            return (line.rstrip(b"\r\n") for line in io.BytesIO(text))
        return io.BytesIO(text)

    def _shape(self, line: bytes) -> int | bytes:
        return count(line) if self.spacing is Spacing.LINES else re.sub(rb"\S+", b"x", line)


first_difference = Comparison().first_difference
