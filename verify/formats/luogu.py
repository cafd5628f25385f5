"""Write Luogu's zip of tests: flat, with one run of digits in each name."""

import tempfile
from functools import cache
from pathlib import Path

from verify.formats import configs
from verify.formats.checkers import MAIN
from verify.formats.layout import Layout, Room, numbered, numbered_in, paired
from verify.formats.package import Package
from verify.running.languages import c_family

CONFIG = "config.yml"
# Its site takes a zip of up to 50 MB.
_MAX_BYTES = 45 * 10**6


def _files(package: Package) -> dict[str, str]:
    limits = package.limits
    common = {"timeLimit": limits.milliseconds, "memoryLimit": limits.memory_bytes // 1024}
    config = {
        f"{n}.in": common | ({"score": part.points, "subtaskId": index} if part.points else {})
        for index, (part, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    }
    files = {CONFIG: configs.written(config, package.note), **paired(package, numbered(package))}
    checker = package.checker
    return files | ({MAIN: checker.cpp[MAIN]} if checker and checker.needs_only_testlib else {})


def _review(folder: Path, package: Package) -> list[str]:
    checker = package.checker
    if checker and checker.needs_only_testlib and _needs_newer_cpp(tuple(checker.cpp.items())):
        return [f"Luogu builds {MAIN} as C++14, and as such it does not compile here"]
    return []


@cache
def _needs_newer_cpp(sources: tuple[tuple[str, str], ...]) -> bool:
    with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
        for name, text in sources:
            Path(scratch, name).write_bytes(text.encode())
        return not c_family.compiles_as("c++14", Path(scratch, MAIN))


def _lacks(package: Package) -> list[str]:
    notes = ["Luogu's zip cannot hold the statement: --format hydro writes it in Markdown."]
    if package.is_scored:
        rule = "Nor can it say how a subtask is scored: on the site, set each to the minimum."
        notes.append(rule)
    if package.checker and package.checker.needs_only_testlib:
        notes.append(f"On the site, tag the problem Special Judge, or {MAIN} is not used.")
    return notes


LAYOUT = Layout(
    numbered,
    _files,
    lambda folder, _: numbered_in(folder),
    _lacks,
    _review,
    carries=lambda checker: checker.needs_only_testlib,
    room=lambda _: Room(100, _MAX_BYTES),
    markups=(),
)
