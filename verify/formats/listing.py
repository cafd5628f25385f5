"""List the files in a folder or a zip. Each is read only when it is needed."""

import errno
import io
import lzma
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from verify.errors import Refused

_MAX_LINK = 4096
_UTF8_FLAG, _WINDOWS = 0x800, 0
# Of all that is held in memory or unpacked at once, such as an FPS file or a class's zip.
MAX_BYTES = 64 * 2**20
_MAX_FILES = 50_000
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError


@dataclass(frozen=True)
class Entry:
    size: int
    open: Callable[[], IO[bytes]]
    # None for a file within a zip or an FPS file.
    path: Path | None = None
    is_link_in_a_zip: bool = False

    def read(self, most: int | None = None) -> bytes:
        try:
            with self.open() as file:
                # Bounded, in case a zip's header lies.
                return file.read(most or self.size + 1)
        except _ZIP_ERRORS as error:
            raise Refused(f"this is not a readable zip: {error}") from None


# Each name with its file, or with the reason why it cannot be read.
Listing = Iterator[tuple[str, Entry | str]]


def of_source(source: Path, most: int, depth: int = -1) -> dict[str, Entry | str]:
    """All that a folder holds, or a zip of so many bytes, open as long as its entries live."""

    if source.is_dir():
        return _bounded(of_folder(source, depth), source)
    return of_archive(file_entry(source), source, most)


def of_archive(entry: Entry, name: Path | str, most: int) -> dict[str, Entry | str]:
    # A zip within a zip is held in memory, since to seek in one is to unpack it from its start.
    if entry.size > (limit := most if entry.path else MAX_BYTES):
        raise Refused(f"{name} is over the limit of {limit >> 20:,} MiB")
    try:
        archive = zipfile.ZipFile(entry.path or io.BytesIO(entry.read()))
    except _ZIP_ERRORS as error:
        raise Refused(f"{name} is neither a folder nor a readable zip: {error}") from None
    if sum(info.file_size for info in archive.infolist()) > most:
        raise Refused(f"{name} unpacks to over the limit of {most >> 20:,} MiB")
    return _bounded(of_zip(archive), name)


def _bounded(files: Listing, name: Path | str) -> dict[str, Entry | str]:
    if len(found := dict(islice(files, _MAX_FILES + 1))) > _MAX_FILES:
        raise Refused(f"{name} is over the limit of {_MAX_FILES:,} files")
    return found


def bytes_entry(data: bytes) -> Entry:
    return Entry(len(data), partial(io.BytesIO, data))


def file_entry(path: Path) -> Entry:
    return Entry(path.stat().st_size, lambda: path.open("rb"), path)


def of_folder(folder: Path, depth: int = -1, above: tuple[str, ...] = ()) -> Listing:
    """Follows links. It goes only `depth` folders down, if that is not negative."""
    above += (os.path.realpath(folder),)
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name):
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
    names = _names(archive)
    members = {posixpath.normpath(name): info for info, name in names.items()}
    for info, name in names.items():
        if name.endswith("/") or any(map(is_hidden, name.split("/"))):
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
            yield (
                name,
                Entry(target.file_size, partial(archive.open, target), None, target is not info),
            )


def folders_in_zip(source: Path) -> list[tuple[str, None]]:
    """Those with an entry of their own, as an empty one has."""
    with zipfile.ZipFile(source) as archive:
        names = [name for name in _names(archive).values() if name.endswith("/")]
    return [(name, None) for name in names if not any(map(is_hidden, name.split("/")))]


def _names(archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, str]:
    names = {info: info.orig_filename for info in archive.infolist()}
    raw = {info: n.encode("cp437") for info, n in names.items() if not info.flag_bits & _UTF8_FLAG}
    encoding = _encoding(b"/".join(raw.values()), any(i.create_system == _WINDOWS for i in raw))
    names |= {info: name.decode(encoding) for info, name in raw.items()}
    # Some Windows tools write backslashes.
    return {info: name.replace("\\", "/").replace("\0", "") for info, name in names.items()}


def _encoding(names: bytes, is_from_windows: bool) -> str:
    """A zip does not say how it encodes names: macOS uses UTF-8, and Chinese Windows GBK."""
    readings = {}
    for encoding in "utf-8", "gbk", "cp437":
        with suppress(UnicodeError):
            readings[encoding] = names.decode(encoding)
    # GBK that happens to be valid UTF-8 reads as letters of two bytes, in a jumble of scripts.
    letters = {c for c in readings.get("utf-8", "") if not c.isascii()}
    if "gbk" in readings and letters and max(letters) < "\u0800":
        scripts = {unicodedata.name(c, "").partition(" ")[0] for c in letters} - {"COMBINING"}
        if is_from_windows or len(scripts) > 1:
            return "gbk"
    return next(iter(readings))


def _is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def leads_out(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/")


def unpack(entry: Entry | None, root: Path, name: str) -> str | None:
    """Why it could not be, if so. None stands for a folder."""
    if leads_out(name):
        return "its path leads out of the zip"
    try:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if entry:
            (root / name).write_bytes(entry.read())
        else:
            (root / name).mkdir(exist_ok=True)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise  # A cut file must not be marked.
        return f"it could not be unpacked: {getattr(error, 'strerror', None) or error}"
    return None


def is_hidden(name: str) -> bool:
    # Many ICPC packages keep their time limit in the last.
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", "..", ".timelimit"))


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]
