"""Make judge data: plan it, add counterexamples, certify every answer, and write it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from reference.judge_format import format_answers, format_input, read_input
from reference.problem import Case, Refused, Undecided
from verify.answers.certify import certify
from verify.formats import write
from verify.formats.layout import Layout
from verify.problems.hdu5945.setting import setting
from verify.running.progress import Progress
from verify.selection.plan import Planned, plan


@dataclass(frozen=True)
class Opponent:
    """A solution named by `--against`, and the number of the test that kills it, if any does."""

    name: str
    killed_by: int | None
    added: bool


@dataclass(frozen=True)
class Generated:
    tests: list[Planned]
    opponents: list[Opponent]
    archive: Path | None


def archive_path(folder: Path) -> Path:
    # `.` and `..` have no name of their own to add to.
    return Path(f"{os.path.abspath(folder) if folder.name in ('', '..') else folder}.zip")


def generate(
    folder: Path,
    layout: Layout,
    *,
    seed: int,
    count: int,
    against: Sequence[Path],
    as_zip: bool,
    force: bool,
    progress: Progress,
) -> Generated:
    archive = archive_path(folder) if as_zip else None
    write.require_room(folder, archive, force)
    progress("choosing cases", 0)
    tests = plan(seed, count)
    opponents = _answer_opponents(tests, against, seed, progress) if against else []
    texts = []
    # Z3 works outside Python's lock.
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as threads:
        for index, test in enumerate(tests):
            progress("certifying answers", index / len(tests))
            text = format_input(test.file)
            cases = read_input(text.encode(), f"test {index + 1}", strict=True)
            texts.append((text, format_answers(threads.map(_certified_answer, cases))))
    files = layout.files(setting(), texts)
    new = {folder / name: data for name, data in files.items()}
    if archive:
        new[archive] = write.zipped(files)
    write.require_room(folder, archive, force)  # Again, since a while has passed.
    write.replace_all(new, write.numbered_tests(folder, layout))
    return Generated(tests, opponents, archive)


def _certified_answer(case: Case) -> int:
    certificate = certify(case, ["bfs", "z3-phases"])
    advice = f"see `fxx certify {case}`; nothing was written"
    if certificate.contradicted:
        raise Refused(f"the built-in methods disagree on {case}: {advice}")
    if "z3-phases" not in certificate.methods:
        raise Undecided(f"Z3 could not decide {case}: {advice}")
    return certificate.answer


def _answer_opponents(
    tests: list[Planned], against: Sequence[Path], seed: int, progress: Progress
) -> list[Opponent]:
    """Add to `tests` a counterexample for each solution that they let through."""
    # Imported here because running programs needs POSIX, and plain generating does not.
    from verify.audit.grades import grade, load

    progress("compiling", 0)
    opponents = []
    for program in [load(path) for path in against]:
        files = {str(number): test.file for number, test in enumerate(tests, 1)}
        (result,) = grade(files, [program], seed, progress)
        killers = [int(name) for name in result.killers]
        if trial := result.counterexample:
            tests.append(Planned(f"gives {program.name} {trial.verdict.value}", trial.input))
            killers = [len(tests)]
        opponents.append(Opponent(program.name, min(killers, default=None), added=bool(trial)))
    return opponents
