"""Define `Layout`, which says how to write a problem package as files in one judge's format."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from verify.formats.checkers import ShippedChecker
from verify.formats.package import Package
from verify.formats.statement import Markup
from verify.running.model import MIB, Limits


class Room(NamedTuple):
    """The number of tests, and their total bytes, that a judge handles by default."""

    tests: int = 200
    size: int = 128 * MIB


@dataclass(frozen=True)
class Layout:
    # Returns the path of each test's input.
    inputs: Callable[[Package], list[str]]
    files: Callable[[Package], Mapping[str, str | bytes]]
    # Lists the files that an earlier run may have left, given the folder and the solutions' names.
    leftovers: Callable[[Path, Collection[str]], Iterable[Path]]
    # Returns notes for the user on what the format cannot hold, and what to set up on the judge.
    lacks: Callable[[Package], list[str]]
    # Returns warnings about writing a package to a folder, or raises `Refused` if it cannot work.
    review: Callable[[Path, Package], list[str]] = lambda *_: []
    # Returns whether the format can make the judge use this checker.
    carries: Callable[[ShippedChecker], bool] = lambda _: False
    room: Callable[[Limits], Room] = lambda _: Room()
    # The markup languages that a statement may be written in. Empty if the format has no statement.
    markups: Collection[Markup] = (Markup.MARKDOWN,)
    # Whether the judge scores a problem without subtasks as all or nothing.
    is_pass_fail: bool = False
    can_be_interactive: bool = False


def numbered_inputs(package: Package, folder: str = "") -> list[str]:
    return [f"{folder}{number}.in" for number in range(1, len(package.tests) + 1)]


def numbered_files(folder: Path, pattern: str = r"[1-9][0-9]*\.(in|out)") -> list[Path]:
    return [path for path in folder.glob("*") if re.fullmatch(pattern, path.name)]


def files_of_tests(package: Package, inputs: Sequence[str], suffix: str = ".out") -> dict[str, str]:
    files: dict[str, str] = {}
    for name, test in zip(inputs, package.tests, strict=True):
        files |= {name: test.input, name.removesuffix(".in") + suffix: test.answers}
    return files
