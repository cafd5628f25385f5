"""Read and write conditions such as `X<=1000,t<=10`. They are parsed, never evaluated."""

import re
from fractions import Fraction

from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import Refused
from verify.cases.bounds import STATEMENT, Bounds

_MOST_CASES = 10**4
_NAMES = {"X": "X", "x": "X", "k": "k", "K": "k", "t": "t", "T": "T"}
_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "=", "**": "^", "\N{FULLWIDTH COMMA}": ","}
_SIGN = re.compile(r"([<>]=?|=)")
_MIRRORED = str.maketrans("<>", "><")
_NUMBER = re.compile(
    r"(?P<plain>[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][0-9]{1,2})?)"
    r"|(?:(?P<times>[0-9]{1,9})\*)?(?P<base>[0-9]{1,9})\^(?P<power>[0-9]{1,2})"
)


def parse(text: str, base: Bounds = STATEMENT) -> Bounds:
    """The base with the ends that the condition gives.

    >>> parse("X<=1e9, 2<=k<5").k
    range(2, 5)
    """
    lows: dict[str, list[int]] = {name: [] for name in base.by_name()}
    highs: dict[str, list[int]] = {name: [] for name in lows}
    for name, sign, value in _comparisons(text):
        lows[name] += [value + (sign == ">")] * (sign[0] != "<")
        highs[name] += [value - (sign == "<")] * (sign[0] != ">")
    spans = []
    for name, span in base.by_name().items():
        low = max(STATEMENT.by_name()[name][0], max(lows[name], default=span[0]))
        high = min(highs[name], default=span[-1])
        most, words = (_MOST_CASES, "10^4") if name == "T" else (LENIENT_MAX_VALUE, "10^18")
        if max(low, high) > most:
            raise Refused(f"{text!r}: {name} is over the limit of {words}")
        if low > high:
            why = f"{name} would be at least {low} and at most {high}"
            raise Refused(f"no legal case meets {text!r}: {why}")
        spans.append(range(low, high + 1))
    bounds = Bounds(*spans)
    if bounds.t[-1] == 0 and not bounds.powers():
        why = "with t = 0, X must be a power of k, and none is in range"
        raise Refused(f"no legal case meets {text!r}: {why}")
    return bounds


def written(bounds: Bounds, base: Bounds = STATEMENT) -> str:
    """The condition that makes these bounds of the base.

    >>> written(parse("t=0, 1000 >= x > 5"))
    'X>=6,X<=1000,t=0'
    """
    parts = []
    for (name, span), old in zip(bounds.by_name().items(), base.by_name().values(), strict=True):
        if span != old and len(span) == 1:
            parts.append(f"{name}={span[0]}")
        else:
            parts += [f"{name}>={span[0]}"] * (span[0] != old[0])
            parts += [f"{name}<={span[-1]}"] * (span[-1] != old[-1])
    return ",".join(parts)


def _comparisons(text: str) -> list[tuple[str, str, int]]:
    for other, usual in _SPELLINGS.items():
        text = text.replace(other, usual)
    found = []
    for part in filter(None, map(str.strip, text.split(","))):
        words = [word.strip() for word in _SIGN.split(part)]
        triples = [words[i : i + 3] for i in range(0, len(words) - 1, 2)] or [["", "", ""]]
        for left, sign, right in triples:
            if right in _NAMES:
                left, sign, right = right, sign.translate(_MIRRORED), left
            if left not in _NAMES or (value := _number(right)) is None:
                how = "compare X, k, t or T with a whole number, as in X<=1e9,2<=k<=10,t=0"
                raise Refused(f"{part[:60]!r} is not a condition: {how}")
            found.append((_NAMES[left], sign, value))
    return found


def _number(word: str) -> int | None:
    if not (found := _NUMBER.fullmatch(re.sub(r"\s*([*^])\s*|(?<=\d)_(?=\d)", r"\1", word))):
        return None
    if found["base"]:
        return int(int(found["times"] or 1) * int(found["base"]) ** int(found["power"]))
    value = Fraction(found["plain"])
    return int(value) if value.denominator == 1 else None
