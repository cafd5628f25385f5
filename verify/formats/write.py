"""Put generated files in place without losing anything: all of them, or none."""

import io
import os
import shutil
import zipfile
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from verify.errors import Refused
from verify.formats.layout import Layout
from verify.formats.package import Package

_ANSWER_SUFFIXES = (".out", ".ans", ".a", ".output", ".answer", ".expected", ".sol", ".ok", ".res")


def require_room(folder: Path, archive: Path | None, force: bool) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise Refused(f"{folder} is not a folder")
    if force:
        return
    if folder.is_dir() and any(folder.iterdir()):
        raise Refused(f"{folder} is not empty: choose another folder, or pass --force")
    if archive and os.path.lexists(archive):
        raise Refused(f"{archive} exists: move it, or pass --force")


def replace_all(new: Mapping[Path, bytes | Path], stale: Collection[Path]) -> None:
    """Write or copy the new files and remove the stale. Any failure or interrupt undoes it all."""
    old = [path for path in {*new, *stale} if os.path.lexists(path)]
    if folder := next((path for path in old if path.is_dir()), None):
        raise Refused(f"{folder} is a folder, where a file has to go")
    # Each step's undoing is noted before the step, so that no interrupt can fall between them.
    with ExitStack() as undo:
        for path, data in new.items():
            for parent in reversed(path.parents):
                if not parent.exists():
                    undo.callback(_quietly, os.rmdir, parent)
                    parent.mkdir()
            undo.callback(_quietly, os.unlink, _beside(path, "new"))
            if isinstance(data, Path):
                shutil.copy2(data, _beside(path, "new"))
            else:
                _beside(path, "new").write_bytes(data)
        for path in old:
            undo.callback(_quietly, os.replace, _beside(path, "old"), path)
            path.rename(_beside(path, "old"))
        for path in new:
            undo.callback(_quietly, os.unlink, path)
            _beside(path, "new").rename(path)
        undo.pop_all()
        for path in old:
            # A judge would take an empty folder for a subtask with no tests.
            undo.callback(_quietly, os.rmdir, path.parent)
            undo.callback(_beside(path, "old").unlink)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes everywhere: no clock, no host system, and no compressor, as those differ."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, for the mode below.
            info.external_attr = 0o100644 << 16
            archive.writestr(info, data)
    return buffer.getvalue()


def add_test(folder: Path, text: str, answers: bytes | None) -> list[Path]:
    """Write one more flat test, under the first number that no file has."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = {path.stem for path in folder.iterdir()}
    number = next(n for n in count(1) if str(n) not in taken)
    new = {folder / f"{number}.in": text.encode(errors="surrogateescape")}
    new |= {} if answers is None else {folder / f"{number}.out": answers}
    replace_all(new, stale=())
    return list(new)


def _beside(path: Path, role: str) -> Path:
    # In the same folder, so that a rename cannot cross file systems.
    return path.with_name(f".{path.name}.{os.getpid()}.{role}")


def _quietly(step: Callable[..., object], *paths: Path) -> None:
    with suppress(OSError):
        step(*paths)


def beside(folder: Path, suffix: str) -> Path:
    # `.` and `..` have no name of their own to add to.
    return Path(f"{os.path.abspath(folder) if folder.name in ('', '..') else folder}{suffix}")


def copies_to_keep(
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


def _orphaned_answers(new: Mapping[Path, bytes], stale: Collection[Path]) -> list[Path]:
    """Those under another suffix, whose inputs are about to go or to change."""
    inputs = (p for p in {*new, *stale} if p.suffix == ".in" and p.is_file())
    going = [path for path in inputs if not _holds(path, new.get(path))]
    answers = (path.with_suffix(suffix) for path in going for suffix in _ANSWER_SUFFIXES)
    return [path for path in answers if path.is_file() and path not in new and path not in stale]


def _holds(path: Path, data: bytes | None) -> bool:
    return data is not None and path.stat().st_size == len(data) and path.read_bytes() == data


@dataclass(frozen=True)
class Target:
    folder: Path
    layout: Layout
    as_zip: bool
    force: bool

    @property
    def archive(self) -> Path | None:
        return beside(self.folder, ".zip") if self.as_zip else None

    def require_room(self) -> None:
        require_room(self.folder, self.archive, self.force)

    def store(
        self,
        package: Package,
        solutions: Collection[Path],
        earlier: Callable[[int], Package | None],
    ) -> tuple[Path, int]:
        """Where the kept files went, and how many they are.

        `solutions` are all that a package may hold. `earlier` gives this seed's for so many tests.
        """

        def as_before() -> dict[Path, bytes]:
            known = earlier(sum(path.suffix == ".in" and path.exists() for path in {*new, *stale}))
            return self._laid_out(known) if known else {}

        self.require_room()  # Again, since a while has passed.
        new = self._laid_out(package)
        stale = list(self.layout.leftovers(self.folder, [path.name for path in solutions]))
        stale += _orphaned_answers(new, stale)
        kept_in, copies = copies_to_keep(self.folder, {*new, *stale}, new, as_before)
        replace_all({**copies, **new}, stale)
        return kept_in, len(copies)

    def _laid_out(self, package: Package) -> dict[Path, bytes]:
        texts = self.layout.files(package)
        files = {name: c.encode() if isinstance(c, str) else c for name, c in texts.items()}
        archive = {self.archive: zipped(files)} if self.archive else {}
        return {self.folder / name: data for name, data in files.items()} | archive
