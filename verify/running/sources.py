"""Read a solution's main source file and its helpers: the files that it includes or imports."""

import io
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from verify.errors import DoesNotCompile
from verify.running.model import MIB

MAX_BYTES = MIB
_MAX_FILES = 500

# Takes a file's path and text and the main file's folder. Returns the paths the file may use.
Uses = Callable[[Path, str, Path], Iterable[Path]]


@dataclass(frozen=True)
class Sources:
    main: str  # The text of the main file.
    home: Path  # The main file's folder, relative to the deepest folder that holds all the files.
    helpers: dict[str, str]  # The text of each other file, by its path relative to `home`.


def gather(
    path: Path,
    uses: Uses,
    may_use: Callable[[Path], bool] = lambda _: True,
    companions: Iterable[Path] = (),
) -> Sources:
    """Read the main file and `companions`, then every file that they use, recursively."""
    main = Path(os.path.realpath(path))
    texts = {main: read(path)}
    texts |= {_real_location(file): read(file) for file in filter(may_use, companions)}
    for file in (queue := [*texts]):
        for used in (Path(os.path.normpath(name)) for name in uses(file, texts[file], main.parent)):
            if used not in texts and os.path.isfile(used) and may_use(used):
                if len(texts) >= _MAX_FILES:
                    raise DoesNotCompile(f"{path} uses over the limit of {_MAX_FILES} files")
                texts[used] = read(used)
                queue.append(used)
    root = os.path.commonpath([file.parent for file in texts])
    helpers = {os.path.relpath(file, main.parent): texts[file] for file in queue[1:]}
    return Sources(texts[main], main.parent.relative_to(root), helpers)


def named_from(main: Path, file: Path) -> str:
    """Return the path of `file` relative to the folder of `main`, as in `Sources.helpers`."""
    return os.path.relpath(_real_location(file), os.path.dirname(os.path.realpath(main)))


def _real_location(file: Path) -> Path:
    return Path(os.path.realpath(file.parent), file.name)


def read(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise DoesNotCompile(f"{path} is over the limit of {MAX_BYTES // MIB} MiB for source")
    if b"\0" in data:
        raise DoesNotCompile(f"{path} is UTF-16 or not text: save it as UTF-8")
    # Text in another encoding, such as GBK, is usually in comments, so replacing it is harmless.
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()


def text_or_nothing(path: Path) -> str:
    """Return the text of a source file, or "" if it cannot be read as one."""
    with suppress(OSError, DoesNotCompile):
        return read(path) if path.is_file() else ""
    return ""


def bundled_source(name: str) -> str:
    """Return the text of a file in languages/ that fxx builds into solutions."""
    return (Path(__file__).with_name("languages") / name).read_text(encoding="utf-8")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = Path(os.path.normpath(folder / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
