"""List the files in a folder or a zip without reading them, and unpack a file on request."""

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

_MAX_LINK_BYTES = 4096
_UTF8_FLAG, _WINDOWS = 0x800, 0
# The most that fxx holds in memory or unpacks at once, such as an FPS file or a zip of solutions.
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

    def read(self, max_bytes: int | None = None) -> bytes:
        try:
            with self.open() as file:
                # Always limit the read, because a zip's header may understate the size.
                return file.read(max_bytes or self.size + 1)
        except _ZIP_ERRORS as error:
            raise Refused(f"this is not a readable zip: {error}") from None


# Yields each file's name with its entry, or with the reason why the file cannot be read.
Listing = Iterator[tuple[str, Entry | str]]


def of_source(source: Path, max_bytes: int, depth: int = -1) -> dict[str, Entry | str]:
    """List a folder, or a zip of at most `max_bytes`. The entries keep the zip open."""
    if source.is_dir():
        return _collect(of_folder(source, depth), source)
    return of_archive(file_entry(source), source, max_bytes)


def of_archive(entry: Entry, name: Path | str, max_bytes: int) -> dict[str, Entry | str]:
    # A nested zip is read into memory, because seeking in it would unpack it again from the start.
    if entry.size > (limit := max_bytes if entry.path else MAX_BYTES):
        raise Refused(f"{name} is over the limit of {limit >> 20:,} MiB")
    try:
        archive = zipfile.ZipFile(entry.path or io.BytesIO(entry.read()))
    except _ZIP_ERRORS as error:
        raise Refused(f"{name} is neither a folder nor a readable zip: {error}") from None
    if sum(info.file_size for info in archive.infolist()) > max_bytes:
        raise Refused(f"{name} unpacks to over the limit of {max_bytes >> 20:,} MiB")
    return _collect(_of_zip(archive), name)


def _collect(files: Listing, name: Path | str) -> dict[str, Entry | str]:
    if len(listed := dict(islice(files, _MAX_FILES + 1))) > _MAX_FILES:
        raise Refused(f"{name} is over the limit of {_MAX_FILES:,} files")
    return listed


def bytes_entry(data: bytes) -> Entry:
    return Entry(len(data), partial(io.BytesIO, data))


def file_entry(path: Path) -> Entry:
    return Entry(path.stat().st_size, lambda: path.open("rb"), path)


def of_folder(folder: Path, depth: int = -1, parents: tuple[str, ...] = ()) -> Listing:
    """List a folder, following links, down to `depth` levels of subfolders (-1 for all)."""
    parents += (os.path.realpath(folder),)
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name):
            continue
        if os.path.isfile(path):
            yield path.name, file_entry(path)
        elif not os.path.isdir(path):
            yield path.name, "a broken link, or not a plain file"
        elif any(Path(parent).is_relative_to(os.path.realpath(path)) for parent in parents):
            yield path.name, "a link to a folder that contains it"
        elif depth:
            yield from ((f"{path.name}/{n}", e) for n, e in of_folder(path, depth - 1, parents))


def _of_zip(archive: zipfile.ZipFile) -> Listing:
    names = _decoded_names(archive)
    members = {posixpath.normpath(name): info for info, name in names.items()}
    for info, name in names.items():
        if name.endswith("/") or any(map(is_hidden, name.split("/"))):
            continue
        if members[posixpath.normpath(name)] is not info:
            yield f"{name} (an earlier copy)", "the zip holds this name twice"
            continue
        target: zipfile.ZipInfo | None = info
        if _is_link(info):
            link = os.fsdecode(Entry(0, partial(archive.open, info)).read(_MAX_LINK_BYTES))
            target = members.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), link)))
        if target is None or target.is_dir() or _is_link(target):
            yield name, "a link that points to no file in the zip"
        else:
            opener = partial(archive.open, target)
            yield name, Entry(target.file_size, opener, is_link_in_a_zip=target is not info)


def folders_in_zip(source: Path) -> list[tuple[str, None]]:
    """List the folders that a zip stores as members. An empty folder appears in no other way."""
    with zipfile.ZipFile(source) as archive:
        names = [name for name in _decoded_names(archive).values() if name.endswith("/")]
    return [(name, None) for name in names if not any(map(is_hidden, name.split("/")))]


def _decoded_names(archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, str]:
    names = {info: info.orig_filename for info in archive.infolist()}
    raw = {info: n.encode("cp437") for info, n in names.items() if not info.flag_bits & _UTF8_FLAG}
    is_from_windows = any(info.create_system == _WINDOWS for info in raw)
    encoding = _guess_encoding(b"/".join(raw.values()), is_from_windows)
    names |= {info: name.decode(encoding) for info, name in raw.items()}
    # Some Windows tools write backslashes.
    return {info: name.replace("\\", "/").replace("\0", "") for info, name in names.items()}


def _guess_encoding(names: bytes, is_from_windows: bool) -> str:
    """Guess the encoding of a zip's file names: macOS uses UTF-8, and Chinese Windows GBK."""
    decoded = {}
    for encoding in "utf-8", "gbk", "cp437":
        with suppress(UnicodeError):
            decoded[encoding] = names.decode(encoding)
    # If GBK is misread as UTF-8, it gives letters below U+0800, often from several alphabets.
    letters = {c for c in decoded.get("utf-8", "") if not c.isascii()}
    if "gbk" in decoded and letters and max(letters) < "\u0800":
        scripts = {unicodedata.name(c, "").partition(" ")[0] for c in letters} - {"COMBINING"}
        if is_from_windows or len(scripts) > 1:
            return "gbk"
    return next(iter(decoded))


def _is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def leads_out(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/")


def unpack(entry: Entry | None, root: Path, name: str) -> str | None:
    """Write a file, or a folder if `entry` is None, under `root`. On failure, return why."""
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
            raise  # Out of space: stop, so that a truncated solution is never graded.
        return f"it could not be unpacked: {getattr(error, 'strerror', None) or error}"
    return None


def is_hidden(name: str) -> bool:
    # .timelimit is not hidden, because many ICPC packages keep their time limit in it.
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", "..", ".timelimit"))


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]
