"""Detect which judge's format a problem package is in, and call the reader for that format.

Each reader's `read` returns None if the files are not in its format.
"""

import os
from pathlib import Path
from typing import NamedTuple

from verify.errors import Refused
from verify.formats.dmoj import CONFIG as DMOJ_CONFIG
from verify.formats.flat import CONFIG as FLAT_CONFIG
from verify.formats.readers import beside, dmoj, flat, fps, hydro, icpc, luogu, polygon
from verify.formats.readers.base import ParsedPackage, RawPackage

__all__ = ["RawPackage", "package_around", "parse_package"]


def parse_package(raw: RawPackage) -> ParsedPackage:
    # Try Polygon and ICPC first: they may hold a file named like another format's config.
    if parsed := polygon.read(raw) or icpc.read(raw):
        return parsed
    matches = [match for reader in (dmoj, hydro, luogu, fps, flat) if (match := reader.read(raw))]
    if len(matches) > 1:
        both = " and ".join(match.own_files[0] for match in matches)
        raise Refused(f"{both} belong to different formats: remove one")
    return matches[0] if matches else beside.with_neighbours(raw, ParsedPackage(raw.paired()))


class EnclosingPackage(NamedTuple):
    top: Path
    # How many levels of subfolders belong to the package, or -1 for all.
    depth: int = -1
    # Whether the path that the user gave selects all of the package's tests.
    is_whole: bool = False


def package_around(path: Path, is_one_file: bool) -> EnclosingPackage | None:
    """Return the package that contains `path` among its tests, or None if there is none."""
    absolute = Path(os.path.abspath(path))

    def as_typed(folder: Path) -> Path:
        return folder if path.is_absolute() else Path(os.path.relpath(folder))

    if polygon.is_its_settings(absolute) or dmoj.is_its_archive(absolute):
        return EnclosingPackage(as_typed(absolute.parent), is_whole=True)
    for folder in absolute, *absolute.parents:
        if icpc.is_its_tests(folder) or polygon.is_its_tests(folder):
            return EnclosingPackage(as_typed(folder.parent), is_whole=folder == absolute)
    if not is_one_file:
        return None
    if top := next((p for p in absolute.parents[:2] if (p / DMOJ_CONFIG).is_file()), None):
        return EnclosingPackage(as_typed(top))
    configs = *hydro.CONFIGS, FLAT_CONFIG
    names = (file.name.lower() for file in absolute.parent.iterdir())
    has_rules = any(name in configs or beside.is_special(name) for name in names)
    return EnclosingPackage(as_typed(absolute.parent), depth=0) if has_rules else None
