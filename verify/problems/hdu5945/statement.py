"""The game's statement, for any bounds and subtasks."""

from collections.abc import Sequence

from reference.problem import SAMPLE
from verify.formats.statement import Statement
from verify.problems.hdu5945.game import GAME
from verify.problems.hdu5945.terms import Terms

_STORY = [
    "A counter starts at $X$, and you want it to show $1$. In one move you may either lower it by "
    "any whole number from $1$ to $t$, or divide it by $k$ if it shows a multiple of $k$.",
    "Find the fewest moves that you need.",
]


def statement(terms: Terms, points: Sequence[int]) -> Statement:
    full = terms.bounds.by_name()
    x, k, t, cases = (_range(*each) for each in full.items())
    sections = {
        "Input": [
            f"The first line holds the number of cases, $T$ ({cases}). Each of the next $T$ lines "
            f"holds three integers $X$, $k$ and $t$ ({x}, {k} and {t}). In every case, the counter "
            "can be brought to $1$."
        ],
        "Output": ["For each case, print one line with the fewest moves."],
    }
    for number, (worth, bounds) in enumerate(zip(points, terms.subtasks, strict=True), 1):
        tighter = [
            _range(name, span) for name, span in bounds.by_name().items() if span != full[name]
        ]
        words = f"Subtask {number} ({worth} points): {', '.join(tighter) or 'no further bounds'}."
        rule = "A subtask earns its points only if all its tests pass."
        sections.setdefault("Scoring", [rule]).append(words)
    sample = terms.bounds.fitted(SAMPLE)
    return Statement(_STORY, sections, (GAME.text(sample), GAME.expected(sample).decode()))


def _range(name: str, span: range) -> str:
    low, high = _number(span[0]), _number(span[-1])
    return f"${name} = {low}$" if low == high else rf"${low} \le {name} \le {high}$"


def _number(value: int) -> str:
    power = len(str(value)) - 1
    return f"10^{{{power}}}" if power > 3 and value == 10**power else str(value)
