"""Decide which of the files that `--force` would replace must be kept, and where."""

import os
from collections.abc import Callable, Collection, Mapping
from itertools import count
from pathlib import Path


def beside(folder: Path, suffix: str) -> Path:
    # `.` and `..` have no name of their own to add to.
    return Path(f"{os.path.abspath(folder) if folder.name in ('', '..') else folder}{suffix}")


def copies(
    folder: Path,
    doomed: Collection[Path],
    new: Mapping[Path, bytes],
    earlier: Callable[[], Mapping[Path, bytes]],
) -> tuple[Path, dict[Path, Path]]:
    """A free folder, and for each copy to make there, its source.

    `earlier` gives the files that fxx can write again, and is called only if that matters.
    """
    changed = [path for path in doomed if path.is_file() and not _holds(path, new.get(path))]
    known = earlier() if changed else {}
    # A test's input and its answers stay together.
    stems = {path.with_suffix("") for path in changed if not _holds(path, known.get(path))}
    kept = sorted(path for path in doomed if path.is_file() and path.with_suffix("") in stems)
    base = beside(folder, ".kept")
    if not os.access(base.parent, os.W_OK):
        base = folder / ".kept"
    places = (Path(f"{base}-{number}") if number > 1 else base for number in count(1))
    place = next(each for each in places if not os.path.lexists(each))
    names = (path.relative_to(folder) if folder in path.parents else path.name for path in kept)
    return place, {place / name: path for name, path in zip(names, kept, strict=True)}


def _holds(path: Path, data: bytes | None) -> bool:
    return data is not None and path.stat().st_size == len(data) and path.read_bytes() == data
