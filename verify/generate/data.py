"""Make judge data: plan it, add counterexamples, certify every answer, and write it."""

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from reference.problem import Case, Refused, Undecided
from verify import zoo
from verify.answers.certify import BY_PROOF, certify
from verify.audit.review import read_legal
from verify.formats import write
from verify.formats.layout import Layout
from verify.formats.package import Package
from verify.generate import keep
from verify.problems.hdu5945 import setting
from verify.problems.hdu5945.terms import Terms
from verify.running.progress import Progress
from verify.selection import MAX_FILES
from verify.selection.plan import Planned, plan

# The tests of each subtask, or without subtasks one list of all.
Parts = list[list[Planned]]


@dataclass(frozen=True)
class Order:
    terms: Terms
    points: Sequence[int]
    seed: int
    # Of tests in all.
    count: int


@dataclass(frozen=True)
class Opponent:
    """A solution named by `--against`, and the number of a test that kills it, if any does."""

    name: str
    killed_by: int | None
    added: bool


@dataclass(frozen=True)
class Generated:
    parts: Parts
    package: Package
    opponents: list[Opponent]
    # How many answers are past Z3's reach, and rest on the proved solver.
    by_proof: int
    archive: Path | None
    # Where the replaced files went that fxx could not write again, and how many they are.
    kept_in: Path
    kept: int


def generate(
    folder: Path,
    layout: Layout,
    order: Order,
    *,
    against: Sequence[Path],
    as_zip: bool,
    force: bool,
    progress: Progress,
) -> Generated:
    archive = keep.beside(folder, ".zip") if as_zip else None
    write.require_room(folder, archive, force)
    progress("choosing cases", 0)
    parts = _planned(order, order.count)
    layout.review(folder, _packaged(order, parts))
    opponents = _answer_opponents(order, parts, against, progress) if against else []
    package = _packaged(order, parts)
    by_proof = _certify(order.terms, package, progress)

    def laid_out(package: Package) -> dict[Path, bytes]:
        files = {
            n: c.encode() if isinstance(c, str) else c for n, c in layout.files(package).items()
        }
        zipped = {archive: write.zipped(files)} if archive else {}
        return {folder / name: data for name, data in files.items()} | zipped

    def earlier() -> dict[Path, bytes]:
        """What this seed gives for as many tests as the folder has now."""
        had = min(MAX_FILES, sum(p.suffix == ".in" and p.exists() for p in {*new, *stale}))
        return laid_out(_packaged(order, _planned(order, had))) if had >= len(parts) else {}

    write.require_room(folder, archive, force)  # Again, since a while has passed.
    solutions = [each.path.name for each in zoo.right() + zoo.wrong()]
    new, stale = laid_out(package), list(layout.leftovers(folder, solutions))
    kept_in, copies = keep.copies(folder, {*new, *stale}, new, earlier)
    write.replace_all({**copies, **new}, stale)
    return Generated(parts, package, opponents, by_proof, archive, kept_in, len(copies))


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
    return setting.package(order.terms, order.points, [[t.file for t in part] for part in parts])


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
    """Add to each part a counterexample for each solution that it lets through."""
    # Imported here because running programs needs POSIX, and plain generating does not.
    from verify.audit.grades import Trying, grade, load

    progress("compiling", 0)
    programs, done = [load(path) for path in against], 0
    found = [Opponent(program.name, None, False) for program in programs]
    for tests, bounds in zip(parts, order.terms.parts, strict=True):
        for index, program in enumerate(programs):
            files = {str(number): test.file for number, test in enumerate(tests, done + 1)}
            (result,) = grade(Trying(files, bounds), [program], order.seed, progress)
            if trial := result.counterexample:
                tests.append(Planned(f"gives {program.name} {trial.verdict.value}", trial.input))
                found[index] = Opponent(program.name, done + len(tests), True)
            elif result.killers and not found[index].killed_by:
                found[index] = Opponent(program.name, int(result.killers[0]), False)
        done += len(tests)
    return found
