"""Find each student's program: one file, or one folder."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from posixpath import normpath

from verify.errors import Refused
from verify.formats import listing
from verify.formats.listing import Entry
from verify.running import sources
from verify.running.languages import language_of
from verify.running.recipe import NOT_CODE

MAX_SUBMISSIONS = 5000
# Somebody's work, which must not be passed over as if it were a stray note.
_OTHER_CODE = {".pas", ".pp", ".go", ".kt", ".cs", ".js", ".rb", ".hs", ".zip", ".rar", ".7z"}
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import)\b(.*)")
_MAIN = re.compile(r"\bmain\s*\(")


@dataclass(frozen=True)
class Submission:
    name: str
    # The main source file, or why there is none.
    source: Path | str


@dataclass(frozen=True)
class Submissions:
    submissions: list[Submission]
    skipped: dict[str, str]
    # The folder that the sources are in, which for a zip is a scratch one.
    root: Path


@contextmanager
def collect(source: Path, task: str | None) -> Iterator[Submissions]:
    """`task` is the problem's short name, which singles out a file among several programs."""
    with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
        root = source if source.is_dir() else Path(scratch)
        with listing.opened(source) as files:
            skipped = {name: why for name, why in files.items() if isinstance(why, str)}
            for name, entry in files.items() if root != source else ():
                if isinstance(entry, Entry) and (why := _unpack(entry, root, name)):
                    skipped[name] = why
            names = [normpath(name) for name in files if name not in skipped]
        # A zip often wraps the class in one more folder.
        while len(only := _folders(root)) == 1 and _is_wrapper(only[0], root):
            skipped |= {name: "not a source file" for name in names if "/" not in name}
            root, names = only[0], [n.partition("/")[2] for n in names if "/" in n]
        yield Submissions(_submissions(source, root, names, task, skipped), skipped, root)


def _unpack(entry: Entry, root: Path, name: str) -> str | None:
    if name.startswith("/") or ".." in name.split("/"):
        return "its path leads out of the zip"
    try:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(entry.read())
    except OSError as error:
        return f"it could not be unpacked: {error.strerror or error}"
    return None


def _folders(root: Path) -> list[Path]:
    return [p for p in root.iterdir() if p.is_dir() and not listing.is_hidden(p.name)]


def _is_wrapper(folder: Path, root: Path) -> bool:
    if folder.is_symlink() or any(map(language_of, root.iterdir())):
        return False
    # One program in it is one student's.
    paths = [path for path in folder.iterdir() if language_of(path) and path.is_file()]
    return len(_folders(folder)) > (1 if paths else 0) or len(_programs(paths)) > 1


def _submissions(
    source: Path, root: Path, names: Sequence[str], task: str | None, skipped: dict[str, str]
) -> list[Submission]:
    files: dict[str, list[Path]] = defaultdict(list, {each.name: [] for each in _folders(root)})
    for name in names:
        path = root / name
        if "/" in name or language_of(path) or path.suffix.lower() in _OTHER_CODE:
            files[name.partition("/")[0]] += [path] if language_of(path) else []
        else:
            skipped[name] = "not a source file"
    if not files:
        raise Refused(f"{source} holds no submission: a source file or a folder for each student")
    if len(files) > MAX_SUBMISSIONS:
        raise Refused(f"{source} is over the limit of {MAX_SUBMISSIONS:,} submissions")
    return [
        Submission(n, _main_file(files[n], task)) for n in sorted(files, key=listing.natural_order)
    ]


def _main_file(paths: Sequence[Path], task: str | None) -> Path | str:
    if not paths:
        return "It has no source file in C, C++, Java, Python or Rust."
    programs = _programs(paths) or paths
    for stem in None, (task or "fxx").lower(), "main", "solution":
        if len(found := [p for p in programs if stem in (None, p.stem.lower())]) == 1:
            return found[0]
    names = " and ".join(path.name for path in programs[:2])
    return f"It has several programs, such as {names}: keep one, or call it main."


def _programs(paths: Sequence[Path]) -> list[Path]:
    """Those that are not helpers."""
    texts = dict.fromkeys(paths, "")
    for path in paths:
        with suppress(OSError, Refused):
            texts[path] = sources.read(path)
    python = {path: text for path, text in texts.items() if path.suffix.lower() == ".py"}
    imported = {"__init__"}
    for path, text in python.items():
        imported |= set(re.findall(r"\w+", " ".join(_IMPORT.findall(text)))) - {path.stem}
    return [
        path
        for path, text in texts.items()
        if (path.stem not in imported if path in python else _MAIN.search(NOT_CODE.sub(" ", text)))
    ]
