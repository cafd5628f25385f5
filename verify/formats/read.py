"""Find the tests in a folder or a zip, flat or ICPC. A zip is read in memory, never unpacked."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from verify.formats import icpc
from verify.formats.layout import BadData

MAX_BYTES = 64 * 2**20
MAX_TESTS = 5000

_ANSWER_SUFFIXES = (".out", ".ans")
# What the file holds in bytes, and how to get them.
_Entry = tuple[int, Callable[[], bytes]]


@dataclass(frozen=True)
class Stored:
    name: str
    data: bytes


@dataclass(frozen=True)
class StoredTest:
    input: Stored
    answer: Stored | None


def read_tests(source: Path) -> list[StoredTest]:
    """Every `.in` file, in natural order, with the `.out` or `.ans` beside it."""
    if source.is_dir():
        return _pair(source, _folder_entries(source))
    if source.stat().st_size > MAX_BYTES:
        raise BadData(f"{source} is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        with zipfile.ZipFile(source) as archive:
            return _pair(source, _zip_entries(archive))
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError) as error:
        raise BadData(f"{source} is neither a folder nor a readable zip: {error}") from None


def _folder_entries(folder: Path) -> dict[str, _Entry]:
    def fail(error: OSError) -> None:
        raise error

    paths = (Path(at, name) for at, _, names in os.walk(folder, onerror=fail) for name in names)
    return {
        path.relative_to(folder).as_posix(): (path.stat().st_size, path.read_bytes)
        for path in paths
        if path.is_file()
    }


def _zip_entries(archive: zipfile.ZipFile) -> dict[str, _Entry]:
    def entry(info: zipfile.ZipInfo) -> _Entry:
        def read() -> bytes:
            with archive.open(info) as file:
                return file.read(info.file_size + 1)  # Bounded, in case the header lies.

        return info.file_size, read

    if sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
        raise BadData(f"{archive.filename} unpacks to over the limit of {MAX_BYTES >> 20} MiB")
    return {info.filename: entry(info) for info in archive.infolist() if not info.is_dir()}


def _pair(source: Path, entries: dict[str, _Entry]) -> list[StoredTest]:
    by_suffix = {
        (stem, suffix.lower()): name
        for name in icpc.among_tests(entries) or entries
        # Hidden files include the `._1.in` that macOS adds to a zip.
        if not PurePosixPath(name).name.startswith(".")
        for stem, suffix in [os.path.splitext(name)]
    }
    pairs = {
        name: next((by_suffix[stem, s] for s in _ANSWER_SUFFIXES if (stem, s) in by_suffix), None)
        for (stem, suffix), name in by_suffix.items()
        if suffix == ".in"
    }
    if not pairs:
        raise BadData(f"{source} holds no .in file")
    size = sum(entries[name][0] for pair in pairs.items() for name in pair if name)
    if len(pairs) > MAX_TESTS or size > MAX_BYTES:
        raise BadData(f"{source} is over the limit of {MAX_TESTS} tests or {MAX_BYTES >> 20} MiB")

    def stored(name: str) -> Stored:
        return Stored(name, entries[name][1]())

    return [
        StoredTest(stored(name), stored(answer) if (answer := pairs[name]) else None)
        for name in sorted(pairs, key=_natural_order)
    ]


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]
