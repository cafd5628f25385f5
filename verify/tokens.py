"""Compare outputs token by token, as most judges do."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest

_PIECE = re.compile(rb"(?s).{1,65536}\S*")
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,99}")


def split(text: bytes) -> Iterator[bytes]:
    """A piece at a time: a list of all tokens would take twenty times the text's size."""
    return chain.from_iterable(piece[0].split() for piece in _PIECE.finditer(text))


def count(text: bytes) -> int:
    return sum(len(piece[0].split()) for piece in _PIECE.finditer(text))


def integers(text: bytes) -> list[int] | None:
    """The tokens' values, if each is an integer in its one plain spelling."""
    words = text.split()
    return list(map(int, words)) if all(map(_INTEGER.fullmatch, words)) else None


def first_difference(expected: bytes, actual: bytes) -> tuple[int, bytes, bytes] | None:
    """The index and the two tokens where the outputs part. A missing token is empty."""
    if expected == actual:
        return None
    pairs = enumerate(zip_longest(split(expected), split(actual), fillvalue=b""))
    return next(((index, a, b) for index, (a, b) in pairs if a != b), None)


def miscount(expected: bytes, actual: bytes) -> list[str]:
    wanted, got = count(expected), count(actual)
    if not got:
        return ["It printed no output."]
    words = f"{got} tokens where {wanted} should be"
    if got > wanted:
        return [f"It printed {words}: debug text on stdout?"]
    return [f"It printed only {words}."] if got < wanted else []
