"""The whole numbers that a source file names, in any of the languages."""

import re
from collections.abc import Iterable, Iterator

_MAX_DIGITS = 19
_NUMBER = re.compile(
    r"(?<![\w.])(?:0[xX](?P<hex>[\da-fA-F]{1,16})(?![\da-fA-F])"
    r"|(?P<base>\d{1,9})[a-zA-Z]{0,3} ?(?P<sign><<|\*\*|[eE]\+?) ?(?P<power>\d\d?)\b"
    r"|(?P<plain>\d[\d_']*))"
)


def constants(texts: Iterable[str]) -> tuple[int, ...]:
    """Each once, in the order of the source.

    >>> constants(["a1[1e6 + 5] = 0x1F + (1LL << 4) - 10**3 * 46_341L + 5;"])
    (1000000, 5, 31, 16, 1000, 46341)
    """
    return tuple(dict.fromkeys(value for text in texts for value in _values(text)))


def _values(text: str) -> Iterator[int]:
    for found in _NUMBER.finditer(text):
        if found["hex"]:
            yield int(found["hex"], 16)
        elif found["base"]:
            base, power = int(found["base"]), int(found["power"])
            yield {"<<": base << power, "**": base**power}.get(found["sign"], base * 10**power)
        elif len(digits := re.sub("[_']", "", found["plain"])) <= _MAX_DIGITS:
            yield int(digits)
