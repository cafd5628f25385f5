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
from verify.generate import keep
from verify.problems.hdu5945.game import GAME
from verify.problems.hdu5945.setting import setting
from verify.running.progress import Progress
from verify.selection import MAX_FILES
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
    # Where the replaced files went that fxx could not write again, and how many they are.
    kept_in: Path
    kept: int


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
    archive = keep.beside(folder, ".zip") if as_zip else None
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

    def laid_out(texts: Sequence[tuple[str, str]]) -> dict[Path, bytes]:
        files = layout.files(setting(), texts)
        zipped = {archive: write.zipped(files)} if archive else {}
        return {folder / name: data for name, data in files.items()} | zipped

    def earlier() -> dict[Path, bytes]:
        """What this seed gives for as many tests as the folder has now."""
        numbers = range(1, MAX_FILES + 1)
        had = sum((folder / f"{layout.stem(number)}.in").exists() for number in numbers)
        files = [test.file for test in plan(seed, had)]
        return laid_out([(GAME.text(file), GAME.expected(file).decode()) for file in files])

    write.require_room(folder, archive, force)  # Again, since a while has passed.
    new, stale = laid_out(texts), write.numbered_tests(folder, layout)
    kept_in, copies = keep.copies(folder, {*new, *stale}, new, earlier)
    write.replace_all({**copies, **new}, stale)
    return Generated(tests, opponents, archive, kept_in, len(copies))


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
