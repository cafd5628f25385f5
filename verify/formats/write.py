"""Write generated test data to a folder, all or nothing, and back up the files that it replaces."""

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


def replace_all(new: Mapping[Path, bytes | Path], stale: Collection[Path]) -> None:
    """Write or copy the new files and remove the stale ones. A failure or Ctrl-C undoes it all."""
    old = [path for path in {*new, *stale} if os.path.lexists(path)]
    if folder := next((path for path in old if path.is_dir()), None):
        raise Refused(f"{folder} is a folder, but fxx must write a file there: move it")
    # Register each undo action before its step, so that an interrupt cannot fall between the two.
    with ExitStack() as undo:
        for path, data in new.items():
            for parent in reversed(path.parents):
                if not parent.exists():
                    undo.callback(_attempt, os.rmdir, parent)
                    parent.mkdir()
            undo.callback(_attempt, os.unlink, _temporary(path, "new"))
            if isinstance(data, Path):
                shutil.copy2(data, _temporary(path, "new"))
            else:
                _temporary(path, "new").write_bytes(data)
        for path in old:
            undo.callback(_attempt, os.replace, _temporary(path, "old"), path)
            path.rename(_temporary(path, "old"))
        for path in new:
            undo.callback(_attempt, os.unlink, path)
            _temporary(path, "new").rename(path)
        undo.pop_all()
        for path in old:
            # A judge would take an empty folder for a subtask with no tests.
            undo.callback(_attempt, os.rmdir, path.parent)
            undo.callback(_temporary(path, "old").unlink)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Return an uncompressed zip with a fixed date and host, so its bytes are reproducible."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, for the mode below.
            info.external_attr = 0o100644 << 16
            archive.writestr(info, data)
    return buffer.getvalue()


def add_test(folder: Path, text: str, answers: bytes | None) -> list[Path]:
    """Write a test as N.in and N.out, with the first free number N, and return their paths.

    If the folder has the same test already, return its paths. If it lacks the answer, add that.
    """
    folder.mkdir(parents=True, exist_ok=True)
    data, taken = text.encode(errors="surrogateescape"), {path.stem for path in folder.iterdir()}
    for same in (
        path for path in sorted(folder.glob("*.in")) if path.is_file() and _matches(path, data)
    ):
        old = [path for path in map(same.with_suffix, _ANSWER_SUFFIXES) if path.exists()]
        if answers is None or any(_matches(path, answers) for path in old):
            return [same, *old]
        if not old:
            replace_all({same.with_suffix(".out"): answers}, stale=())
            return [same, same.with_suffix(".out")]
    number = next(n for n in count(1) if str(n) not in taken)
    new = {folder / f"{number}.in": data}
    new |= {} if answers is None else {folder / f"{number}.out": answers}
    replace_all(new, stale=())
    return list(new)


def _temporary(path: Path, role: str) -> Path:
    # Stay in the same folder, because a rename cannot cross file systems.
    return path.with_name(f".{path.name}.{os.getpid()}.{role}")


def _attempt(step: Callable[..., object], *paths: Path) -> None:
    with suppress(OSError):
        step(*paths)


def beside(folder: Path, suffix: str) -> Path:
    # `.` and `..` have no name to append the suffix to, so use their absolute path.
    return Path(f"{os.path.abspath(folder) if folder.name in ('', '..') else folder}{suffix}")


def _plan_backup(
    folder: Path,
    replaced: Collection[Path],
    new: Mapping[Path, bytes],
    earlier: Callable[[], Mapping[Path, bytes]],
) -> tuple[Path, dict[Path, Path]]:
    """Return an unused backup folder, and a map from each backup's path to the file to copy.

    Files that fxx can regenerate need no backup. `earlier` returns those files, and is called only
    if some file is about to change.
    """
    changed = [path for path in replaced if path.is_file() and not _matches(path, new.get(path))]
    regenerated = earlier() if changed else {}
    # A test's input and its answers stay together.
    stems = {path.with_suffix("") for path in changed if not _matches(path, regenerated.get(path))}
    kept = sorted(path for path in replaced if path.is_file() and path.with_suffix("") in stems)
    base = beside(folder, ".kept")
    if not os.access(base.parent, os.W_OK):
        base = folder / ".kept"
    places = (Path(f"{base}-{number}") if number > 1 else base for number in count(1))
    place = next(path for path in places if not os.path.lexists(path))
    names = (path.relative_to(folder) if folder in path.parents else path.name for path in kept)
    return place, {place / name: path for name, path in zip(names, kept, strict=True)}


def _orphaned_answers(new: Mapping[Path, bytes], stale: Collection[Path]) -> list[Path]:
    """Return old answer files, such as 1.ans, whose inputs are about to change or be removed."""
    inputs = (p for p in {*new, *stale} if p.suffix == ".in" and p.is_file())
    changing = [path for path in inputs if not _matches(path, new.get(path))]
    answers = (path.with_suffix(suffix) for path in changing for suffix in _ANSWER_SUFFIXES)
    return [path for path in answers if path.is_file() and path not in new and path not in stale]


def _matches(path: Path, data: bytes | None) -> bool:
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
        if os.path.lexists(self.folder) and not self.folder.is_dir():
            raise Refused(f"{self.folder} is not a folder")
        if self.force:
            return
        if self.folder.is_dir() and any(self.folder.iterdir()):
            raise Refused(f"{self.folder} is not empty: choose another folder, or pass --force")
        if self.archive and os.path.lexists(self.archive):
            raise Refused(f"{self.archive} exists: move it, or pass --force")

    def store(
        self,
        package: Package,
        solutions: Collection[Path],
        earlier: Callable[[int], Package | None],
    ) -> tuple[Path, int]:
        """Write the package. Return the backup folder and the number of files backed up.

        `solutions` lists every solution that an earlier run may have included. `earlier(n)` returns
        the package that the same seed gives for n tests, or None.
        """

        def earlier_files() -> dict[Path, bytes]:
            known = earlier(sum(path.suffix == ".in" and path.exists() for path in {*new, *stale}))
            return self._files(known) if known else {}

        self.require_room()  # Check again: the folder may have changed during generation.
        new = self._files(package)
        stale = list(self.layout.leftovers(self.folder, [path.name for path in solutions]))
        stale += _orphaned_answers(new, stale)
        kept_in, copies = _plan_backup(self.folder, {*new, *stale}, new, earlier_files)
        replace_all({**copies, **new}, stale)
        return kept_in, len(copies)

    def _files(self, package: Package) -> dict[Path, bytes]:
        texts = self.layout.files(package)
        files = {name: c.encode() if isinstance(c, str) else c for name, c in texts.items()}
        archive = {self.archive: zipped(files)} if self.archive else {}
        return {self.folder / name: data for name, data in files.items()} | archive
