"""The game's judge data: its tests, statement, validator and known solutions."""

from collections.abc import Sequence
from pathlib import Path

from reference.problem import MAX_CASES, MAX_VALUE, SAMPLE, File
from verify import zoo
from verify.formats.package import Package, Part, Statement, Test
from verify.hdu5945.bounds import Bounds, Terms
from verify.hdu5945.game import GAME
from verify.limits import GAME_LIMITS
from verify.running.verdicts import Verdict

# Steps of the O(X*t) DP on one file that are surely within the time limit, and surely not.
_QUICK, _SLOW = 3 * 10**8, 5 * 10**10


def package(terms: Terms, points: Sequence[int], files: Sequence[Sequence[File]]) -> Package:
    """`files` has those of each subtask, or without subtasks one list of all."""
    worths: Sequence[int | None] = [*points] or [None]
    parts = [
        Part(
            [Test(GAME.text(f), GAME.expected(f).decode()) for f in own], worth, _ends(bounds, " ")
        )
        for own, worth, bounds in zip(files, worths, terms.parts, strict=True)
    ]
    validator = Path(__file__).with_name("validate.cpp").read_text(encoding="utf-8")
    return Package(
        name="Fxx and Game",
        uuid="5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0",
        source="HDU 5945, BestCoder Round #89",
        limits=GAME_LIMITS.usual,
        statement=statement(terms, points),
        validator_cpp=validator.replace("@BOUNDS@", _ends(terms.bounds, ", ")),
        solutions={p: v for p, v in _solutions(terms, files).items() if p in shipped()},
        parts=parts,
        note=terms.note,
    )


def shipped() -> list[Path]:
    # By default problemtools needs JDK 21 for Java, and PyPy, which cannot start in 64 MB.
    return [each.path for each in zoo.right() + zoo.wrong() if each.path.suffix in (".c", ".cpp")]


def _ends(bounds: Bounds, separator: str) -> str:
    return separator.join(str(span[end]) for span in bounds.by_name().values() for end in (0, -1))


def _solutions(terms: Terms, files: Sequence[Sequence[File]]) -> dict[Path, Verdict | None]:
    """Only those whose result is known without a run, so that no compiler changes the bytes."""
    if terms == Terms():
        return {each.path: each.verdict for each in zoo.right() + zoo.wrong()}
    paths = {each.path.name: each.path for each in zoo.right() + zoo.wrong()}
    if terms.bounds.top > MAX_VALUE or terms.bounds.cases[-1] > MAX_CASES:
        return {paths["intervals.cpp"]: Verdict.AC}
    found: dict[Path, Verdict | None] = {each.path: Verdict.AC for each in zoo.right()}
    steps = [max(sum(x * min(x, t + 1) for x, _, t in file) for file in own) for own in files]
    if max(steps) >= _SLOW and not any(_QUICK < each < _SLOW for each in steps):
        found[paths["quadratic_dp.cpp"]] = None if min(steps) <= _QUICK else Verdict.TLE
    return found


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
