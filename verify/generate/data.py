"""Make judge data: plan it, add counterexamples, certify every answer, and write it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reference.judge_format import format_answers, format_input, read_input
from verify.formats import write
from verify.formats.layouts import Layout, zipped
from verify.generate.answers import certified_answer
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
    for index, test in enumerate(tests):
        progress("certifying answers", index / len(tests))
        text = format_input(test.file)
        cases = read_input(text.encode(), f"test {index + 1}", strict=True)
        texts.append((text, format_answers(map(certified_answer, cases))))
    files = layout.files(texts)
    new = {folder / name: data for name, data in files.items()}
    if archive:
        new[archive] = zipped(files)
    write.require_room(folder, archive, force)  # Again, since a while has passed.
    write.replace_all(new, write.numbered_tests(folder, layout))
    return Generated(tests, opponents, archive)


def _answer_opponents(
    tests: list[Planned], against: Sequence[Path], seed: int, progress: Progress
) -> list[Opponent]:
    """Add to `tests` a counterexample for each solution that they let through."""
    # Imported here because running programs needs POSIX, and plain generating does not.
    from verify.audit import hunt
    from verify.problems import limits as solutions
    from verify.running.pool import Pool

    progress("compiling", 0)
    opponents = []
    with Pool() as pool:
        for program in [solutions.load(path) for path in against]:
            index = hunt.first_kill(pool, program, [test.file for test in tests])
            finding = hunt.counterexample(pool, program, seed, progress) if index is None else None
            if finding:
                index, verdict = len(tests), finding.trial.verdict.value
                tests.append(Planned(f"gives {program.name} {verdict}", finding.trial.file))
            number = None if index is None else index + 1
            opponents.append(Opponent(program.name, number, added=finding is not None))
    return opponents
