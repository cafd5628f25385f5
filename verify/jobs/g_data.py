"""Make the game's judge data: plan it, add counterexamples, certify every answer, and write it."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from reference.problem import Case, Refused, Undecided
from verify.formats.package import Package
from verify.formats.write import Target
from verify.hdu5945 import judge_data
from verify.hdu5945.bounds import Terms, condition_of
from verify.hdu5945.certify import BY_PROOF, certify
from verify.hdu5945.game import Game
from verify.hdu5945.proof.proved import require_proved
from verify.hdu5945.selection import FILES_THAT_KILL_THE_ZOO, MAX_FILES, Planned, plan
from verify.hdu5945.stored import read_legal
from verify.jobs.g_results import Generated, Opponent, Row
from verify.threads import Progress

# The tests of each subtask, or without subtasks one list of all.
Parts = list[list[Planned]]


@dataclass(frozen=True)
class Order:
    terms: Terms
    points: Sequence[int]
    seed: int
    # Of tests in all.
    count: int


def generate(
    target: Target, order: Order, against: Sequence[Path], progress: Progress
) -> Generated:
    require_proved()
    target.require_room()
    progress("choosing cases", 0)
    parts, terms = _planned(order, order.count), order.terms
    target.layout.review(target.folder, _packaged(order, parts))
    opponents = _answer_opponents(order, parts, against, progress) if against else []
    package = _packaged(order, parts)
    by_proof = _certify(terms, package, progress)

    def earlier(count: int) -> Package | None:
        had = min(MAX_FILES, count)
        return _packaged(order, _planned(order, had)) if had >= len(parts) else None

    kept_in, kept = target.store(package, judge_data.shipped(), earlier)
    rows = [
        Row(test.purpose, f"T = {len(test.file)}", len(test.file), n if order.points else None)
        for n, part in enumerate(parts, 1)
        for test in part
    ]
    assurance = "Z3 certified every answer."
    if by_proof:
        assurance = (
            f"Z3 certified {sum(row.cases for row in rows) - by_proof:,} of the answers. Past its "
            f"reach, the proved solver and a checked path certified {by_proof:,}."
        )
    words = [condition_of(each, terms.bounds) for each in terms.subtasks]
    scores, warnings = _scores(order, parts, progress)
    if order.count < FILES_THAT_KILL_THE_ZOO * len(terms.parts):
        few = f"under {FILES_THAT_KILL_THE_ZOO} files{' a subtask' * bool(order.points)}"
        warnings.append(f"{few}, known wrong solutions may pass")
    bounds, subtasks = condition_of(terms.bounds), [*zip(order.points, words, strict=True)]
    return Generated(
        rows,
        package,
        opponents,
        kept_in,
        kept,
        assurance,
        by_proof,
        bounds,
        subtasks,
        scores,
        warnings,
    )


def _planned(order: Order, count: int) -> Parts:
    if not (subtasks := order.terms.subtasks):
        return [plan(order.seed, count, order.terms.bounds)]
    # Later subtasks, which tend to be the wider, get what is left over.
    shares = [(count + index) // len(subtasks) for index in range(len(subtasks))]
    return [
        plan(order.seed + index, share, bounds, False)
        for index, (share, bounds) in enumerate(zip(shares, subtasks, strict=True))
    ]


def _packaged(order: Order, parts: Parts) -> Package:
    return judge_data.package(order.terms, order.points, [[t.file for t in part] for part in parts])


def _certify(terms: Terms, package: Package, progress: Progress) -> int:
    """Check the very texts that will be written. It gives how many answers rest on the proof."""
    claims: Counter[tuple[Case, int]] = Counter()
    for part, bounds in zip(package.parts, terms.parts, strict=True):
        for test in part.tests:
            cases = read_legal(test.input.encode(), "a test", bounds)
            claims.update(zip(cases, map(int, test.answers.split()), strict=True))
    by_proof = 0
    threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1))  # Z3 works outside Python's lock.
    try:
        for done, (claim, methods) in enumerate(
            zip(claims, threads.map(_methods, claims), strict=True)
        ):
            progress("certifying answers", done / len(claims))
            by_proof += claims[claim] * (BY_PROOF in methods)
    finally:
        threads.shutdown(cancel_futures=True)
    return by_proof


def _methods(claim: tuple[Case, int]) -> list[str]:
    case, answer = claim
    certificate = certify(case, ["bfs", "z3-phases"])
    advice = f"see `fxx certify {case}`; nothing was written"
    if certificate.contradicted or certificate.answer != answer:
        raise Refused(f"the built-in methods disagree on {case}: {advice}")
    if not {"z3-phases", BY_PROOF} & set(certificate.methods):
        raise Undecided(f"Z3 could not decide {case}: {advice}")
    return certificate.methods


def _answer_opponents(
    order: Order, parts: Parts, against: Sequence[Path], progress: Progress
) -> list[Opponent]:
    # Imported here because running programs needs POSIX, and plain generating does not.
    from verify.jobs.audit import load
    from verify.jobs.g_opponents import Opponents

    progress("compiling", 0)
    opponents = Opponents([load(path) for path in against], order.seed, progress)
    for tests, bounds in zip(parts, order.terms.parts, strict=True):
        added = opponents.answer(Game(bounds), [test.file for test in tests])
        tests += [Planned(*each) for each in added]
    return opponents.results


def _scores(
    order: Order, parts: Parts, progress: Progress
) -> tuple[dict[str, int | None], list[str]]:
    """The zoo's scores, or a warning. The data is written by now, and stands without them."""
    if not order.points or sys.platform == "win32":
        return {}, []
    from verify.jobs import g_preview  # Running programs needs POSIX.

    try:
        return g_preview.scores(order.points, [[t.file for t in p] for p in parts], progress), []
    except OSError as error:
        return {}, [f"the zoo could not be scored: {error}"]
