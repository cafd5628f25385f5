"""Define HDU 5945's time and memory limits, and the bounds on its variables X, k, t and T.

A user changes the statement's bounds with a condition, such as `X<=1000,t<=10`.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice

from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import MAX_CASES, MAX_VALUE, Case, File, is_solvable
from verify.errors import Refused
from verify.running.model import MIB, DefaultLimits, Limits

LIMITS = DefaultLimits(Limits(1.5, 64 * MIB), java=Limits(3.0, 128 * MIB))
# No case allows this many divisions, because 2^60 is over the largest X that fxx accepts.
_MAX_DIVISIONS = 60


@dataclass(frozen=True)
class Bounds:
    x: range = range(1, MAX_VALUE + 1)
    k: range = range(1, MAX_VALUE + 1)
    t: range = range(MAX_VALUE + 1)
    cases: range = range(1, MAX_CASES + 1)

    def by_name(self) -> dict[str, range]:
        return {"X": self.x, "k": self.k, "t": self.t, "T": self.cases}

    @property
    def top(self) -> int:
        """The largest value that X, k or t may take, but at least the statement's 10^6."""
        return max(MAX_VALUE, self.x[-1], self.k[-1], self.t[-1])

    def holds(self, case: Case) -> bool:
        x, k, t = case
        return x in self.x and k in self.k and t in self.t and is_solvable(case)

    def within(self, other: "Bounds") -> bool:
        pairs = zip(self.by_name().values(), other.by_name().values(), strict=True)
        return all(inner[0] in outer and inner[-1] in outer for inner, outer in pairs)

    def fit(self, case: Case) -> Case:
        """Return the case if it is legal. Otherwise, change its numbers to make it legal.

        >>> Bounds(t=range(1)).fit(Case(30, 3, 7))
        Case(x=27, k=3, t=0)
        """
        if self.holds(case):
            return case
        x, k = _wrapped(case.x, self.x), _wrapped(case.k, self.k)
        if self.t[0] == 0 and 0 in (case.t, self.t[-1]):
            powers = [k**n for n in range(_MAX_DIVISIONS) if k**n in self.x]
            if powers:
                return Case(max([powers[0], *(p for p in powers if p <= max(x, k))]), k, 0)
            if self.t[-1] == 0:
                return next(iter(self.powers()))
        return Case(x, k, _wrapped(case.t, self.steps))

    def sized(self, test: File) -> File:
        """Drop or repeat cases until their number, T, is within the bounds."""
        return tuple(islice(cycle(test), clamp(len(test), self.cases)))

    def fitted(self, test: File) -> File:
        return self.sized(tuple(map(self.fit, test)))

    @property
    def steps(self) -> range:
        """The allowed values of t other than 0, or just 0 if no other value is allowed."""
        return self.t[1:] or self.t if self.t[0] == 0 else self.t

    def powers(self) -> list[Case]:
        """Return a case with t = 0 and X = k^n for each n that the ranges of X and k allow."""
        cases = []
        for n in range(_MAX_DIVISIONS):
            place = bisect_left(self.k, self.x[0], key=n.__rpow__)
            cases += [Case(k**n, k, 0) for k in self.k[place : place + 1] if k**n in self.x]
        return cases


STATEMENT = Bounds()


def clamp(value: int, span: range) -> int:
    return min(max(value, span[0]), span[-1])


def _wrapped(value: int, span: range) -> int:
    # Wrap around, because clamping would put most cases on the same value.
    return value if value in span else span[value % len(span)]


_MAX_ALLOWED_T = 10**4
_NAMES = {"X": "X", "x": "X", "k": "k", "K": "k", "t": "t", "T": "T"}
_SPELLINGS = {"≤": "<=", "≥": ">=", "==": "=", "**": "^", "\N{FULLWIDTH COMMA}": ","}
_SIGN = re.compile(r"([<>]=?|=)")
_MIRRORED = str.maketrans("<>", "><")
_NUMBER = re.compile(
    r"(?P<plain>[0-9]{1,30}(?:\.[0-9]{1,30})?(?:[eE][0-9]{1,2})?)"
    r"|(?:(?P<times>[0-9]{1,9})\*)?(?P<base>[0-9]{1,9})\^(?P<power>[0-9]{1,2})"
)


def parse_condition(text: str, base: Bounds = STATEMENT) -> Bounds:
    """Apply the condition to `base`. A bound that the condition does not mention is kept.

    >>> parse_condition("X<=1e9, 2<=k<5").k
    range(2, 5)
    """
    lows: dict[str, list[int]] = {name: [] for name in base.by_name()}
    highs: dict[str, list[int]] = {name: [] for name in lows}
    for name, sign, value in _comparisons(text):
        if sign in (">", ">=", "="):
            lows[name].append(value + 1 if sign == ">" else value)
        if sign in ("<", "<=", "="):
            highs[name].append(value - 1 if sign == "<" else value)
    spans = []
    for name, span in base.by_name().items():
        low = max(STATEMENT.by_name()[name][0], max(lows[name], default=span[0]))
        high = min(highs[name], default=span[-1])
        limit, shown = (_MAX_ALLOWED_T, "10^4") if name == "T" else (LENIENT_MAX_VALUE, "10^18")
        if max(low, high) > limit:
            raise Refused(f"{text!r}: {name} is over the limit of {shown}")
        if low > high:
            why = f"{name} would be at least {low} and at most {high}"
            raise Refused(f"no legal case meets {text!r}: {why}")
        spans.append(range(low, high + 1))
    bounds = Bounds(*spans)
    if bounds.t[-1] == 0 and not bounds.powers():
        why = "with t = 0, X must be a power of k, and none is in range"
        raise Refused(f"no legal case meets {text!r}: {why}")
    return bounds


def condition_of(bounds: Bounds, base: Bounds = STATEMENT) -> str:
    """Return the condition that turns `base` into `bounds`.

    >>> condition_of(parse_condition("t=0, 1000 >= x > 5"))
    'X>=6,X<=1000,t=0'
    """
    parts = []
    for (name, span), old in zip(bounds.by_name().items(), base.by_name().values(), strict=True):
        if span != old and len(span) == 1:
            parts.append(f"{name}={span[0]}")
        else:
            ends = (">=", span[0], old[0]), ("<=", span[-1], old[-1])
            parts += [f"{name}{sign}{end}" for sign, end, before in ends if end != before]
    return ",".join(parts)


def _comparisons(text: str) -> list[tuple[str, str, int]]:
    """Return each comparison as (variable, sign, value). `2<=k<5` holds two comparisons."""
    for other, usual in _SPELLINGS.items():
        text = text.replace(other, usual)
    comparisons = []
    for part in filter(None, map(str.strip, text.split(","))):
        words = [word.strip() for word in _SIGN.split(part)]
        triples = [words[i : i + 3] for i in range(0, len(words) - 1, 2)] or [["", "", ""]]
        for left, sign, right in triples:
            if right in _NAMES:
                left, sign, right = right, sign.translate(_MIRRORED), left
            if left not in _NAMES or (value := _number(right)) is None:
                how = "compare X, k, t or T with a whole number, as in X<=1e9,2<=k<=10,t=0"
                raise Refused(f"{part[:60]!r} is not a condition: {how}")
            comparisons.append((_NAMES[left], sign, value))
    return comparisons


def _number(word: str) -> int | None:
    """Parse a whole number such as `1_000`, `2.5e3` or `5*10^5`. Return None for other text."""
    if not (match := _NUMBER.fullmatch(re.sub(r"\s*([*^])\s*|(?<=\d)_(?=\d)", r"\1", word))):
        return None
    if match["base"]:
        return int(int(match["times"] or 1) * int(match["base"]) ** int(match["power"]))
    value = Fraction(match["plain"])
    return int(value) if value.denominator == 1 else None


@dataclass(frozen=True)
class Terms:
    """The overall bounds of a set of judge data, and the bounds of each of its subtasks."""

    bounds: Bounds = STATEMENT
    subtasks: tuple[Bounds, ...] = ()

    def __post_init__(self) -> None:
        for subtask in self.subtasks:
            if not subtask.within(self.bounds):
                condition = condition_of(subtask, self.bounds)
                raise Refused(f"the subtask {condition} reaches past the bounds: see --bounds")

    @property
    def parts(self) -> tuple[Bounds, ...]:
        """The bounds of each subtask, or just the overall bounds if there are no subtasks."""
        return self.subtasks or (self.bounds,)

    @property
    def note(self) -> str:
        """The text that records these terms with the data. It is empty for the default terms.

        >>> Terms(parse_condition("X<=1e9"), (parse_condition("k=1"),)).note
        'bounds X<=1000000000; subtask X<=1000000,k=1'
        """
        parts = [f"bounds {condition_of(self.bounds)}"]
        parts += [f"subtask {condition_of(subtask, self.bounds)}" for subtask in self.subtasks]
        return "" if self == Terms() else "; ".join(map(str.strip, parts))


def from_note(note: str, override: Bounds | None = None) -> Terms:
    """Parse a `Terms.note`. If `override` gives other bounds, return those, with no subtasks."""
    first, *others = note.split(";")
    try:
        bounds = parse_condition(first.removeprefix("bounds"))
        subtasks = [parse_condition(s.strip().removeprefix("subtask"), bounds) for s in others]
    except Refused as refusal:
        if override:
            return Terms(override)
        where = "the `fxx:` comment in the data's settings"
        raise Refused(f"cannot read the bounds from {where}: {refusal}") from None
    return Terms(override) if override and override != bounds else Terms(bounds, tuple(subtasks))
