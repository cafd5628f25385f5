"""What a judge's format is: a way to lay a package out as files, and to read its points back."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.formats.checkers import Checker
from verify.formats.listing import Entry
from verify.formats.package import Package, Subtask

Files = Mapping[str, Entry]


@dataclass(frozen=True)
class Scheme:
    # None of them, if files weigh equally.
    subtasks: list[Subtask]
    note: str
    # The files that say so, first, and others of the format that are not tests.
    own_files: Sequence[str]


@dataclass(frozen=True)
class Layout:
    # The path of each test's input.
    inputs: Callable[[Package], list[str]]
    files: Callable[[Package], Mapping[str, str | bytes]]
    # From a folder and the names of all known solutions, what an earlier run could have left.
    leftovers: Callable[[Path, Collection[str]], Iterable[Path]]
    # From all files and the names of the inputs. None if they are not in this format.
    read: Callable[[Files, Sequence[str]], Scheme | None]
    # What the format cannot carry.
    lacks: Callable[[Package], list[str]]
    # Warnings about a package in a folder. It raises if they cannot work.
    review: Callable[[Path, Package], list[str]] = lambda *_: []
    # Whether its files make the judge use this checker.
    carries: Callable[[Checker], bool] = lambda _: False


def numbered(package: Package, folder: str = "") -> list[str]:
    return [f"{folder}{number}.in" for number in range(1, len(package.tests) + 1)]


def numbered_in(folder: Path, pattern: str = r"[1-9][0-9]*\.(in|out)") -> list[Path]:
    return [path for path in folder.glob("*") if re.fullmatch(pattern, path.name)]


def paired(package: Package, inputs: Sequence[str], suffix: str = ".out") -> dict[str, str]:
    files: dict[str, str] = {}
    for name, test in zip(inputs, package.tests, strict=True):
        files |= {name: test.input, name.removesuffix(".in") + suffix: test.answers}
    return files
