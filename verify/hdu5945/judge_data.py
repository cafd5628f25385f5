"""Assemble judge data for HDU 5945: its tests, statement, validator and known solutions.

Several functions take the arguments `terms` and `points`. `terms` holds the bounds on X, k, t and
T, overall and for each subtask. `points` lists what each subtask is worth, and is empty if there
are no subtasks. The zoo is fxx's collection of right and wrong solutions.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reference.judge_format import format_input
from reference.problem import MAX_CASES, MAX_VALUE, SAMPLE, Case, File
from verify import zoo
from verify.engine import selection
from verify.engine.selection import DEFAULT_TESTS, MAX_TESTS, Selection, SubtaskTests
from verify.errors import Refused, Undecided
from verify.formats.package import Package, TestGroup, TestTexts
from verify.formats.statement import Statement
from verify.hdu5945.bounds import LIMITS, Bounds, Terms
from verify.hdu5945.certify import BY_PROOF, certify
from verify.hdu5945.selection import FILES_THAT_KILL_THE_ZOO, plan
from verify.hdu5945.stored import answers_to, read_legal
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict

_QUICK = 3 * 10**8  # The O(X*t) DP surely passes a test that takes at most this many steps.
_SLOW = 5 * 10**10  # It surely times out on a test that takes at least this many.


def choose(
    terms: Terms, points: Sequence[int], seed: int, count: int | None, progress: Progress
) -> Selection[File]:
    enough = FILES_THAT_KILL_THE_ZOO * len(terms.parts)
    default = max(selection.DEFAULT_TESTS_WITH_SUBTASKS, enough) if points else DEFAULT_TESTS
    count = count or default
    if count < len(points):
        raise Refused(f"--files {count} is too few for {len(points)} subtasks")

    def planned(total: int) -> SubtaskTests[File]:
        # If the tests do not divide evenly, the later subtasks, which tend to be wider, get more.
        return [
            [*plan(seed + index, (total + index) // len(terms.parts), bounds, sample=not points)]
            for index, bounds in enumerate(terms.parts)
        ]

    def packaged(parts: SubtaskTests[File]) -> Package:
        return package(terms, points, [[test for _, test in part] for part in parts])

    def earlier(total: int) -> Package | None:
        return packaged(planned(min(MAX_TESTS, total))) if total >= len(terms.parts) else None

    progress("choosing cases", 0)
    too_few = f"with under {FILES_THAT_KILL_THE_ZOO} tests{' per subtask' if points else ''}"
    return Selection(
        planned(count),
        packaged,
        lambda _, whole: _certify(terms, whole, progress),
        shipped(),
        [f"{too_few}, known wrong solutions may pass"] if count < enough else [],
        earlier,
        reference=next(right.path for right in zoo.right() if right.path.name == "intervals.cpp"),
    )


def _certify(terms: Terms, whole: Package, progress: Progress) -> tuple[str, int]:
    """Confirm every answer in the package. Return a summary, and how many were too large for Z3."""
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
    rest = f"For the other {by_proof:,}, fxx relied on the proved solver and a checked path."
    return f"Z3 certified {claims.total() - by_proof:,} of the answers. {rest}", by_proof


def _methods(claim: tuple[Case, int]) -> list[str]:
    """Return the methods that confirm a (case, answer) claim. Raise if it is not confirmed."""
    case, answer = claim
    certificate = certify(case, ["bfs", "z3-phases"])
    advice = f"see `fxx certify {case}`; nothing was written"
    if certificate.contradicted or certificate.answer != answer:
        raise Refused(f"the built-in methods disagree on {case}: {advice}")
    if not {"z3-phases", BY_PROOF} & set(certificate.methods):
        raise Undecided(f"Z3 could not decide {case}: {advice}")
    return certificate.methods


def package(terms: Terms, points: Sequence[int], groups: Sequence[Sequence[File]]) -> Package:
    """Build the package from one list of tests per subtask, or a single list without subtasks."""
    worths: Sequence[int | None] = [*points] or [None]
    parts = []
    for tests, worth, bounds in zip(groups, worths, terms.parts, strict=True):
        texts = [TestTexts(format_input(test), answers_to(test).decode()) for test in tests]
        parts.append(TestGroup(texts, worth, _ends(bounds, " ")))
    validator = Path(__file__).with_name("validate.cpp").read_text(encoding="utf-8")
    return Package(
        name="Fxx and Game",
        uuid="5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0",
        source="HDU 5945, BestCoder Round #89",
        limits=LIMITS.usual,
        statement=statement(terms, points),
        validator={"validate.cpp": validator.replace("@BOUNDS@", _ends(terms.bounds, ", "))},
        solutions={p: v for p, v in _solutions(terms, groups).items() if p in shipped()},
        parts=parts,
        note=terms.note,
    )


def shipped() -> list[Path]:
    # Only C and C++ are included. By default, Kattis's problemtools needs JDK 21 to run Java. It
    # runs Python with PyPy, which cannot start within this problem's 64 MB.
    return [s.path for s in zoo.right() + zoo.wrong() if s.path.suffix in (".c", ".cpp")]


def _ends(bounds: Bounds, separator: str) -> str:
    return separator.join(str(span[end]) for span in bounds.by_name().values() for end in (0, -1))


def _solutions(terms: Terms, groups: Sequence[Sequence[File]]) -> dict[Path, Verdict | None]:
    """Return the verdicts that are known without a run, so that no compiler is needed."""
    if terms == Terms():
        return {known.path: known.verdict for known in zoo.right() + zoo.wrong()}
    paths = {known.path.name: known.path for known in zoo.right() + zoo.wrong()}
    if terms.bounds.top > MAX_VALUE or terms.bounds.cases[-1] > MAX_CASES:
        return {paths["intervals.cpp"]: Verdict.AC}
    verdicts: dict[Path, Verdict | None] = {known.path: Verdict.AC for known in zoo.right()}
    steps = [max(sum(x * min(x, t + 1) for x, _, t in test) for test in tests) for tests in groups]
    if max(steps) >= _SLOW and not any(_QUICK < count < _SLOW for count in steps):
        # None means that the solution passes some subtasks and times out on others.
        verdicts[paths["quadratic_dp.cpp"]] = None if min(steps) <= _QUICK else Verdict.TLE
    return verdicts


_STORY = [
    "A counter starts at $X$, and you want it to show $1$. In one move you may either lower it by "
    "any whole number from $1$ to $t$, or divide it by $k$ if it shows a multiple of $k$.",
    "Find the fewest moves that you need.",
]


def statement(terms: Terms, points: Sequence[int]) -> Statement:
    full = terms.bounds.by_name()
    x, k, t, cases = (_latex_range(name, span) for name, span in full.items())
    sections = {
        "Input": [
            f"The first line holds the number of cases, $T$ ({cases}). Each of the next $T$ lines "
            f"holds three integers $X$, $k$ and $t$ ({x}, {k} and {t}). In every case, the counter "
            "can be brought to $1$."
        ],
        "Output": ["For each case, print one line with the fewest moves."],
    }
    for number, (worth, bounds) in enumerate(zip(points, terms.subtasks, strict=True), 1):
        spans = bounds.by_name().items()
        tighter = [_latex_range(name, span) for name, span in spans if span != full[name]]
        line = f"Subtask {number} ({worth} points): {', '.join(tighter) or 'no further bounds'}."
        rule = "A subtask earns its points only if all its tests pass."
        sections.setdefault("Scoring", [rule]).append(line)
    sample = terms.bounds.fitted(SAMPLE)
    samples = [(format_input(sample), answers_to(sample).decode())]
    return Statement(_STORY, [*sections.items()], samples)


def _latex_range(name: str, span: range) -> str:
    low, high = _latex_number(span[0]), _latex_number(span[-1])
    return f"${name} = {low}$" if low == high else rf"${low} \le {name} \le {high}$"


def _latex_number(value: int) -> str:
    power = len(str(value)) - 1
    return f"10^{{{power}}}" if power > 3 and value == 10**power else str(value)
