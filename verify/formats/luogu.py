"""Write test data for the Luogu judge: no subfolders, and one number in each test's file name."""

import tempfile
from functools import cache
from pathlib import Path

from verify.formats import configs
from verify.formats.checkers import MAIN
from verify.formats.layout import Layout, Room, files_of_tests, numbered_files, numbered_inputs
from verify.formats.package import Package
from verify.running.languages import c_family

CONFIG = "config.yml"
# Luogu accepts a zip of up to 50 MB, so the tests stay a little below that.
_MAX_BYTES = 45 * 10**6


def _files(package: Package) -> dict[str, str]:
    limits = package.limits
    common = {"timeLimit": limits.milliseconds, "memoryLimit": limits.memory_bytes // 1024}
    config = {
        f"{n}.in": common | ({"score": group.points, "subtaskId": index} if group.points else {})
        for index, (group, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    }
    tests = files_of_tests(package, numbered_inputs(package))
    files = {CONFIG: configs.as_yaml(config, package.note), **tests}
    checker = package.checker
    return files | ({MAIN: checker.cpp[MAIN]} if checker and checker.needs_only_testlib else {})


def _review(folder: Path, package: Package) -> list[str]:
    checker = package.checker
    if checker and checker.needs_only_testlib and _needs_newer_cpp(tuple(checker.cpp.items())):
        return [f"Luogu builds {MAIN} as C++14, but here it does not compile as C++14"]
    return []


@cache
def _needs_newer_cpp(sources: tuple[tuple[str, str], ...]) -> bool:
    with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
        for name, text in sources:
            Path(scratch, name).write_bytes(text.encode())
        return not c_family.compiles_as("c++14", Path(scratch, MAIN))


def _setup_notes(package: Package) -> list[str]:
    notes = ["Luogu's zip cannot hold the statement: --format hydro writes it in Markdown."]
    if package.is_scored:
        notes.append("On the site, set each subtask's scoring to minimum: the zip cannot set it.")
    if package.checker and package.checker.needs_only_testlib:
        notes.append(f"On the site, tag the problem Special Judge, or {MAIN} is not used.")
    return notes


LAYOUT = Layout(
    inputs=numbered_inputs,
    files=_files,
    leftovers=lambda folder, _: numbered_files(folder),
    lacks=_setup_notes,
    review=_review,
    carries=lambda checker: checker.needs_only_testlib,
    room=lambda _: Room(100, _MAX_BYTES),
    markups=(),
)
