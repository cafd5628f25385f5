"""Make judge data for the user's own problem. Its answers are the reference's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from reference.problem import Refused
from verify.custom import setting
from verify.custom.given import Broken, Given
from verify.custom.parts import Parts
from verify.custom.problem import Custom
from verify.formats import LAYOUTS
from verify.formats.listing import MAX_BYTES
from verify.formats.package import Package, Test
from verify.formats.write import Target
from verify.jobs.g_opponents import Opponents
from verify.jobs.g_results import Generated, Row
from verify.running import build
from verify.threads import Progress


def generate(
    target: Target, parts: Parts, seed: int, count: int, against: Sequence[Path], progress: Progress
) -> Generated:
    target.require_room()
    progress("compiling", 0)
    programs = [build.from_file(path, parts.limits_for(path)) for path in against]
    opponents = Opponents(programs, seed, progress)
    with parts.opened(must_answer=True) as problem:
        chosen: list[tuple[str, Given]] = []
        progress("making tests", 0)
        for each in islice(_different(problem, seed), count):
            chosen.append(each)
            progress("making tests", len(chosen) / count)
        # Judges stop at the first failure, and a small one is the more useful.
        chosen[1:] = sorted(chosen[1:], key=lambda each: len(each[1].text))
        chosen += opponents.answer(problem, [given for _, given in chosen]) if against else []
        progress("checking answers", 0)
        package = setting.package(parts, [_test(problem, given) for _, given in chosen])
    target.layout.review(target.folder, package)
    kept_in, kept = target.store(package, setting.shipped(parts), lambda _: None)
    rows = [Row(purpose, f"{len(given.data):,} bytes") for purpose, given in chosen]
    assurance = "The answers are what the reference gives, and nothing proves them."
    warnings = [f"only {len(rows)} different inputs were found"] * (len(rows) < count)
    if package.checker and not target.layout.carries(package.checker):
        advice = "set one on the judge, or it will reject right outputs"
        warnings.append(f"these files do not hold the checker or tolerance: {advice}")
    found = Generated(rows, package, opponents.results, kept_in, kept, assurance, warnings=warnings)
    return replace(found, notes=_left_to_do(target, package))


def _left_to_do(target: Target, package: Package) -> list[str]:
    if target.layout in (LAYOUTS["flat"], LAYOUTS["luogu"]):
        return []
    notes = ["The statement is a blank form with the sample: write it before you upload."]
    if target.layout is LAYOUTS["icpc"]:
        notes.append("The input validator knows only these inputs: replace it to add others.")
        notes += ["Add a right solution to submissions/accepted."] * (not package.solutions)
    return notes


def _different(problem: Custom, seed: int) -> Iterator[tuple[str, Given]]:
    seen, size = set(), 0
    for purpose, given in problem.source.tests(seed, lambda each: problem.expected(each) or b""):
        if given not in seen:
            size += len(given.data) + len(problem.expected(given) or b"")
            if size > MAX_BYTES:
                raise Refused(f"the data is over the limit of {MAX_BYTES >> 20} MiB: lower --files")
            seen.add(given)
            yield purpose, given


def _test(problem: Custom, given: Given) -> Test:
    assert problem.reference and given.answer is not None
    problem.reference.solver.vouch(given)
    problem.accepts(given, given.answer, given.answer)  # It raises if a checker does not agree.
    try:
        return Test(given.data.decode(), given.answer.decode())
    except UnicodeDecodeError:
        raise Broken("a test or its answer is not UTF-8.").on(given) from None
