"""List the files in a folder or a zip. A zip is read in memory, never unpacked."""

import os
import posixpath
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

_MAX_LINK = 4096


@dataclass(frozen=True)
class Entry:
    size: int
    open: Callable[[], IO[bytes]]

    def read(self, most: int | None = None) -> bytes:
        with self.open() as file:
            # Bounded, in case a zip's header lies.
            return file.read(most or self.size + 1)


# Each name with its file, or with the reason why it cannot be read.
Listing = Iterator[tuple[str, Entry | str]]


def file_entry(path: Path) -> Entry:
    return Entry(path.stat().st_size, lambda: path.open("rb"))


def of_folder(folder: Path, depth: int = -1, above: tuple[str, ...] = ()) -> Listing:
    """Follows links. It goes only `depth` folders down, if that is not negative."""
    above += (os.path.realpath(folder),)
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name):
            continue
        if os.path.isfile(path):
            yield path.name, file_entry(path)
        elif not os.path.isdir(path):
            yield path.name, "a broken link, or not a plain file"
        elif any(Path(each).is_relative_to(os.path.realpath(path)) for each in above):
            yield path.name, "a link to a folder above it"
        elif depth:
            yield from ((f"{path.name}/{n}", e) for n, e in of_folder(path, depth - 1, above))


def of_zip(archive: zipfile.ZipFile) -> Listing:
    def tidy(name: str) -> str:
        return name.replace("\\", "/")  # Some Windows tools write these.

    members = {posixpath.normpath(tidy(info.filename)): info for info in archive.infolist()}
    for info in archive.infolist():
        name = tidy(info.filename)
        if name.endswith("/") or any(map(_is_hidden, name.split("/"))):
            continue
        if members[posixpath.normpath(name)] is not info:
            yield f"{name} (an earlier copy)", "the zip holds this name twice"
            continue
        target: zipfile.ZipInfo | None = info
        if _is_link(info):
            to = os.fsdecode(Entry(0, partial(archive.open, info)).read(_MAX_LINK))
            target = members.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), to)))
        if target is None or target.is_dir() or _is_link(target):
            yield name, "a link to no file in the zip"
        else:
            yield name, Entry(target.file_size, partial(archive.open, target))


def _is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))
