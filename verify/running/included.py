"""Add the files of a package's `include` folder to a solution, as the package's judge would.

Those files win where names clash. If one is the language's main file, it is a driver that calls
the solution.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify.running import cache
from verify.running.languages import c_family, java, python, rust
from verify.running.recipe import Language, Recipe

# For each language, its folder's name, and the names that a driver may have.
_FOLDERS: dict[Language, tuple[str, tuple[str, ...]]] = {
    c_family.c: ("c", ()),
    c_family.cpp: ("cpp", ()),
    java.recipe: ("java", ("Main.java",)),
    python.recipe: ("python3", ("__main__.py", "main.py")),
    rust.recipe: ("rust", ("main.rs",)),
}
_FOR_ALL = "default"
_RUST_MODULE = re.compile(r"\bmod\s+(\w+)\s*;")


@dataclass(frozen=True)
class Joined:
    top: Path
    main: Path
    # The solution's own main file.
    solution: Path
    others: tuple[Path, ...]
    # By name, the included files and folders, which the program may open as it runs.
    links: dict[str, str]


def joined(path: Path, language: Language, recipe: Recipe, included: Path) -> Joined | None:
    """A copy of the solution with those files. None if the package has none for the language."""
    code, drivers = _FOLDERS[language]
    added = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for folder in (included / _FOR_ALL, included / code)
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
    if not added:
        return None
    driver = next((name for name in added if Path(name).name in drivers), None)
    helpers = {name: text.encode() for name, text in recipe.sources.helpers.items()}
    name = _solutions_name(path, recipe, driver, helpers | added)
    files = {**helpers, name: recipe.sources.main.encode(), **added}
    home = recipe.sources.home

    def fill(folder: Path) -> list[Path]:
        for each, data in files.items():
            file = Path(os.path.normpath(folder / home / each))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        return []

    top = cache.entry(repr(("included", home, files)), fill)
    paths = {each: Path(os.path.normpath(top / home / each)) for each in files}
    main = paths.pop(driver or name)
    links = {first: str(top / home / first) for first in (each.split("/")[0] for each in added)}
    return Joined(top, main, top / home / name, tuple(paths.values()), links)


def _solutions_name(
    path: Path, recipe: Recipe, driver: str | None, others: Mapping[str, bytes]
) -> str:
    """The file's own, unless the driver asks for exactly one module that is not there."""
    if not driver:
        return path.name
    suffix, text = Path(driver).suffix, others[driver].decode(errors="replace")
    if suffix == ".java":  # The recipe has named the file after its public class.
        return path.name if recipe.file_name == Path(driver).name else recipe.file_name
    named = python.lacking_modules(text) if suffix == ".py" else {*_RUST_MODULE.findall(text)}
    lacking = named - {Path(name).parts[0].removesuffix(suffix) for name in others}
    stem = lacking.pop() if len(lacking) == 1 else path.stem
    return str(Path(driver).with_name(stem + suffix))
