"""The game's judge data: its tests, statement, validator and known solutions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reference.judge_format import format_input
from reference.problem import MAX_CASES, MAX_VALUE, SAMPLE, Case, File
from verify import zoo
from verify.engine.selection import (
    DEFAULT_TESTS,
    DEFAULT_TESTS_WITH_SUBTASKS,
    MAX_TESTS,
    Selection,
    SubtaskTests,
)
from verify.errors import Refused, Undecided
from verify.formats.package import Package, TestGroup, TestTexts
from verify.formats.statement import Statement
from verify.hdu5945.bounds import LIMITS, Bounds, Terms
from verify.hdu5945.certify import BY_PROOF, certify
from verify.hdu5945.selection import FILES_THAT_KILL_THE_ZOO, plan
from verify.hdu5945.stored import answers_to, read_legal
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict

# Steps of the O(X*t) DP on one file that are surely within the time limit, and surely not.
_QUICK, _SLOW = 3 * 10**8, 5 * 10**10


def choose(
    terms: Terms, points: Sequence[int], seed: int, count: int | None, progress: Progress
) -> Selection[File]:
    enough = FILES_THAT_KILL_THE_ZOO * len(terms.parts)
    count = count or (max(DEFAULT_TESTS_WITH_SUBTASKS, enough) if points else DEFAULT_TESTS)
    if count < len(points):
        raise Refused(f"--files {count} is too few for {len(points)} subtasks")

    def planned(total: int) -> SubtaskTests[File]:
        # Later subtasks, which tend to be the wider, get what is left over.
        return [
            [*plan(seed + index, (total + index) // len(terms.parts), bounds, sample=not points)]
            for index, bounds in enumerate(terms.parts)
        ]

    def packaged(parts: SubtaskTests[File]) -> Package:
        return package(terms, points, [[file for _, file in part] for part in parts])

    def earlier(total: int) -> Package | None:
        return packaged(planned(min(MAX_TESTS, total))) if total >= len(terms.parts) else None

    progress("choosing cases", 0)
    few = f"under {FILES_THAT_KILL_THE_ZOO} files{' a subtask' if points else ''}"
    return Selection(
        planned(count),
        packaged,
        lambda _, whole: _certify(terms, whole, progress),
        shipped(),
        [f"{few}, known wrong solutions may pass"] if count < enough else [],
        earlier,
        reference=next(each.path for each in zoo.right() if each.path.name == "intervals.cpp"),
    )


def _certify(terms: Terms, whole: Package, progress: Progress) -> tuple[str, int]:
    """Check the very texts that will be written."""
    claims: Counter[tuple[Case, int]] = Counter()
    for part, bounds in zip(whole.parts, terms.parts, strict=True):
        for test in part.tests:
            cases = read_legal(test.input.encode(), "a test", bounds)
            claims.update(zip(cases, map(int, test.answers.split()), strict=True))
    by_proof = 0
    with Threads() as threads:  # Z3 works outside Python's lock.
        confirmed = zip(claims.values(), threads.map(_methods, claims), strict=True)
        for done, (times, methods) in enumerate(confirmed):
            progress("certifying answers", done / len(claims))
            by_proof += times if BY_PROOF in methods else 0
    if not by_proof:
        return "Z3 certified every answer.", 0
    rest = f"Past its reach, the proved solver and a checked path certified {by_proof:,}."
    return f"Z3 certified {claims.total() - by_proof:,} of the answers. {rest}", by_proof


def _methods(claim: tuple[Case, int]) -> list[str]:
    case, answer = claim
    certificate = certify(case, ["bfs", "z3-phases"])
    advice = f"see `fxx certify {case}`; nothing was written"
    if certificate.contradicted or certificate.answer != answer:
        raise Refused(f"the built-in methods disagree on {case}: {advice}")
    if not {"z3-phases", BY_PROOF} & set(certificate.methods):
        raise Undecided(f"Z3 could not decide {case}: {advice}")
    return certificate.methods


def package(terms: Terms, points: Sequence[int], files: Sequence[Sequence[File]]) -> Package:
    """`files` has those of each subtask, or without subtasks one list of all."""
    worths: Sequence[int | None] = [*points] or [None]
    parts = [
        TestGroup(
            [TestTexts(format_input(f), answers_to(f).decode()) for f in own],
            worth,
            _ends(bounds, " "),
        )
        for own, worth, bounds in zip(files, worths, terms.parts, strict=True)
    ]
    validator = Path(__file__).with_name("validate.cpp").read_text(encoding="utf-8")
    return Package(
        name="Fxx and Game",
        uuid="5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0",
        source="HDU 5945, BestCoder Round #89",
        limits=LIMITS.usual,
        statement=statement(terms, points),
        validator={"validate.cpp": validator.replace("@BOUNDS@", _ends(terms.bounds, ", "))},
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
    return Statement(
        _STORY, [*sections.items()], [(format_input(sample), answers_to(sample).decode())]
    )


def _range(name: str, span: range) -> str:
    low, high = _number(span[0]), _number(span[-1])
    return f"${name} = {low}$" if low == high else rf"${low} \le {name} \le {high}$"


def _number(value: int) -> str:
    power = len(str(value)) - 1
    return f"10^{{{power}}}" if power > 3 and value == 10**power else str(value)
