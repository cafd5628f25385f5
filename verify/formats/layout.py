"""What a judge's format is to a writer: a way to lay a package out as files."""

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
    """How much data suits a judge as it is set up by default."""

    tests: int = 200
    size: int = 128 * MIB


@dataclass(frozen=True)
class Layout:
    # The path of each test's input.
    inputs: Callable[[Package], list[str]]
    files: Callable[[Package], Mapping[str, str | bytes]]
    # From a folder and the names of all known solutions, what an earlier run could have left.
    leftovers: Callable[[Path, Collection[str]], Iterable[Path]]
    # What the format cannot carry.
    lacks: Callable[[Package], list[str]]
    # Warnings about a package in a folder. It raises if they cannot work.
    review: Callable[[Path, Package], list[str]] = lambda *_: []
    # Whether its files make the judge use this checker.
    carries: Callable[[ShippedChecker], bool] = lambda _: False
    room: Callable[[Limits], Room] = lambda _: Room()
    # In which a setter's statement may be written. None, if the format holds no statement.
    markups: Collection[Markup] = (Markup.MARKDOWN,)
    # Whether its judge gives all or nothing, unless there are subtasks.
    is_pass_fail: bool = False


def numbered(package: Package, folder: str = "") -> list[str]:
    return [f"{folder}{number}.in" for number in range(1, len(package.tests) + 1)]


def numbered_in(folder: Path, pattern: str = r"[1-9][0-9]*\.(in|out)") -> list[Path]:
    return [path for path in folder.glob("*") if re.fullmatch(pattern, path.name)]


def paired(package: Package, inputs: Sequence[str], suffix: str = ".out") -> dict[str, str]:
    files: dict[str, str] = {}
    for name, test in zip(inputs, package.tests, strict=True):
        files |= {name: test.input, name.removesuffix(".in") + suffix: test.answers}
    return files
