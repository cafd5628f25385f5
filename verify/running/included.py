"""Merge a solution with the files in a problem package's `include` folder, as its judge would.

An included file replaces a solution's file of the same name. If it has the name of a main file,
such as Main.java, it is a driver: it starts the program and calls the solution.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify.running import cache
from verify.running.languages import c_family, go, java, javascript, kotlin, python, rust
from verify.running.recipe import Language, Recipe
from verify.running.sources import write_files

# For each language: its subfolder of `include`, and the file names that mark a driver.
_FOLDERS: dict[Language, tuple[str, tuple[str, ...]]] = {
    c_family.c: ("c", ()),
    c_family.cpp: ("cpp", ()),
    go.recipe: ("go", ("main.go",)),
    java.recipe: ("java", ("Main.java",)),
    javascript.recipe: ("javascript", ("main.js",)),
    kotlin.recipe: ("kotlin", ("Main.kt", "main.kt")),
    python.recipe: ("python3", ("__main__.py", "main.py")),
    rust.recipe: ("rust", ("main.rs",)),
}
_FOLDER_FOR_ALL_LANGUAGES = "default"


@dataclass(frozen=True)
class Merged:
    root: Path  # The cached folder that holds all the files.
    main: Path  # The driver if there is one, and otherwise the same as `solution`.
    solution: Path  # The copy of the solution's own main file.
    others: tuple[Path, ...]  # Every file except `main`.
    links: dict[str, str]  # Symlinks to the included files, so that the program can open them.


def merge(path: Path, language: Language, recipe: Recipe, included: Path) -> Merged | None:
    """Copy the solution and the included files to one folder. Return None if none are included."""
    subfolder, drivers = _FOLDERS[language]
    added = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for folder in (included / _FOLDER_FOR_ALL_LANGUAGES, included / subfolder)
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
    if not added:
        return None
    driver = next((name for name in added if Path(name).name in drivers), None)
    helpers = {name: text.encode() for name, text in recipe.sources.helpers.items()}
    solution = _solution_file_name(path, recipe, driver, helpers | added)
    files = {**helpers, solution: recipe.sources.main.encode(), **added}
    home = recipe.sources.home

    def fill(folder: Path) -> list[Path]:
        write_files(folder / home, files)
        return []

    root = cache.entry(repr(("included", home, files)), fill)
    paths = {name: Path(os.path.normpath(root / home / name)) for name in files}
    main = paths.pop(driver or solution)
    links = {first: str(root / home / first) for first in (name.split("/")[0] for name in added)}
    return Merged(root, main, root / home / solution, tuple(paths.values()), links)


def _solution_file_name(
    path: Path, recipe: Recipe, driver: str | None, others: Mapping[str, bytes]
) -> str:
    """Name the solution's copy. If the driver imports exactly one missing module, use that name."""
    if not driver:
        return path.name
    suffix, text = Path(driver).suffix, others[driver].decode(errors="replace")
    if suffix == ".java":  # The recipe has named the file after its public class.
        return path.name if recipe.file_name == Path(driver).name else recipe.file_name
    imported = python.nonstandard_imports(text) if suffix == ".py" else {*rust.MODULE.findall(text)}
    missing = imported - {Path(name).parts[0].removesuffix(suffix) for name in others}
    stem = missing.pop() if len(missing) == 1 else path.stem
    return str(Path(driver).with_name(stem + suffix))
