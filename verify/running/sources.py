"""Read a solution's source file, and the files beside it that it uses."""

import io
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from verify.errors import DoesNotCompile
from verify.running.model import MIB

MAX_BYTES = MIB
_MAX_FILES = 500

# From a file's path and text and the solution's folder, the paths that it may refer to.
Uses = Callable[[Path, str, Path], Iterable[Path]]


@dataclass(frozen=True)
class Sources:
    main: str
    # The folder that holds the main file, relative to one that holds every file.
    home: Path
    # By path, relative to `home`.
    helpers: dict[str, str]


def gather(
    path: Path,
    uses: Uses,
    may_use: Callable[[Path], bool] = lambda _: True,
    companions: Iterable[Path] = (),
) -> Sources:
    """The main file, its `companions`, and every file that those refer to, directly or not."""
    main = Path(os.path.realpath(path))
    texts = {main: read(path)} | {_real(file): read(file) for file in filter(may_use, companions)}
    for file in (queue := [*texts]):
        for used in (Path(os.path.normpath(each)) for each in uses(file, texts[file], main.parent)):
            if used not in texts and os.path.isfile(used) and may_use(used):
                if len(texts) >= _MAX_FILES:
                    raise DoesNotCompile(f"{path} uses over the limit of {_MAX_FILES} files")
                texts[used] = read(used)
                queue.append(used)
    root = os.path.commonpath([file.parent for file in texts])
    helpers = {os.path.relpath(file, main.parent): texts[file] for file in queue[1:]}
    return Sources(texts[main], main.parent.relative_to(root), helpers)


def named_from(main: Path, file: Path) -> str:
    """A companion's key in `Sources.helpers`."""
    return os.path.relpath(_real(file), os.path.dirname(os.path.realpath(main)))


def _real(file: Path) -> Path:
    return Path(os.path.realpath(file.parent), file.name)


def read(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise DoesNotCompile(f"{path} is over the limit of {MAX_BYTES // MIB} MiB for source")
    if b"\0" in data:
        raise DoesNotCompile(f"{path} is UTF-16 or not text: save it as UTF-8")
    # Bytes that are not UTF-8, such as GBK, stand in comments, where their value does not matter.
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()
