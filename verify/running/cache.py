"""Cache builds on disk, in one folder for each key.

A manifest in the folder holds a hash of every file that the build made or read from elsewhere. If
any of those files has changed, the build is made again.
"""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from verify.running.model import MIB

MAX_BYTES = 1024 * MIB
# A build that was used this recently is never deleted, since another fxx may still be running it.
_SPARED_SECONDS = 3600
_MANIFEST = ".manifest"


def root() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "fxx"


def entry(key: str, fill: Callable[[Path], Iterable[Path]]) -> Path:
    """Return the folder for `key`, and build it first if it is missing or out of date.

    `fill` builds in the empty folder that it is given, and returns the outside files that it read.
    """
    cache = root()
    folder = cache / sha256(key.encode()).hexdigest()[:24]
    if _is_intact(folder):
        with suppress(OSError):
            os.utime(folder)
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    # Build in a temporary folder and then rename it, so that a partial build is never used.
    with tempfile.TemporaryDirectory(prefix="building-", dir=cache) as scratch:
        work = Path(scratch, "work")
        work.mkdir()
        files = [*fill(work), *(path.relative_to(work) for path in _files(work))]
        digests = {str(path): _digest(work / path) for path in files}
        (work / _MANIFEST).write_text(json.dumps(digests))
        try:
            if folder.exists() and not _is_intact(folder):
                folder.rename(Path(scratch, "broken"))
            work.rename(folder)
        except OSError:
            if not _is_intact(folder):  # Otherwise another fxx built it meanwhile.
                raise
    with suppress(OSError):  # Another fxx may be pruning too.
        _prune(cache)
    return folder


def _is_intact(folder: Path) -> bool:
    try:
        digests = json.loads((folder / _MANIFEST).read_bytes())
        return all(_digest(folder / name) == digest for name, digest in digests.items())
    except (OSError, ValueError):
        return False


def _digest(path: Path) -> str:
    if path.suffix == ".gch":  # Hashing a precompiled header would cost much of the time it saves.
        return str(path.stat().st_size)
    return sha256(path.read_bytes()).hexdigest() + ("x" if os.access(path, os.X_OK) else "")


def _files(folder: Path) -> list[Path]:
    return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]


def _prune(cache: Path) -> None:
    """Delete the least recently used builds that do not fit in MAX_BYTES."""
    total = 0
    for used, folder in sorted(((f.stat().st_mtime, f) for f in cache.iterdir()), reverse=True):
        total += sum(path.lstat().st_size for path in _files(folder))
        if total > MAX_BYTES and used < time.time() - _SPARED_SECONDS:
            shutil.rmtree(folder)
