"""Find each student's program: one file, or one folder."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from posixpath import normpath

from verify.errors import Refused
from verify.formats import listing
from verify.jobs.programs import (
    has_main,
    is_build_folder,
    is_project,
    programs_among,
    without_test_scripts,
)
from verify.running import sources
from verify.running.languages import HEADERS, language_of

MAX_SUBMISSIONS = 5000
# Somebody's work, which must not be passed over as if it were a stray note.
_OTHER_CODE = {".pas", ".pp", ".go", ".kt", ".cs", ".js", ".rb", ".hs", ".zip", ".rar", ".7z"}
_CODE = re.compile(
    r"(?m)^[ \t]*#[ \t]*include\b|\b(int|void|fn)\s+main\s*\(|^\s*print\(|\binput\(\)"
)
_LINK = "a link, which could lead to another student's work"
_NOT_SOURCE = "not a source file"
_MISNAMED = "Its name does not end as that of a source file in C, C++, Java, Python or Rust."


@dataclass(frozen=True)
class Submission:
    name: str
    # The main source file, or why there is none.
    source: Path | str
    # Which of several programs that is.
    note: str | None = None
    # The student's headers and sources that are not programs, which a build may need.
    companions: tuple[Path, ...] = ()
    # Whether the student has other sources, so that the wrong one may have been taken for main.
    has_other_sources: bool = False


@dataclass(frozen=True)
class Submissions:
    submissions: list[Submission]
    skipped: dict[str, str]
    # The folder that the sources are in, which for a zip is a scratch one.
    root: Path

    @property
    def paths(self) -> frozenset[Path]:
        """The real path of each student's file or folder."""
        return frozenset(Path(os.path.realpath(self.root / each.name)) for each in self.submissions)


@contextmanager
def collect(source: Path, tasks: Sequence[str]) -> Iterator[Submissions]:
    """`tasks` are the problem's short names, which single out one of a student's programs."""
    with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
        root = source if source.is_dir() else Path(scratch)
        files = listing.of_source(source, listing.MAX_BYTES)
        # Unpacked, such a link would be a copy, which may be of a classmate's work.
        files |= {
            n: _LINK for n, e in files.items() if not isinstance(e, str) and e.is_link_in_a_zip
        }
        skipped = {name: why for name, why in files.items() if isinstance(why, str)}
        if root != source:
            for name, entry in [*files.items(), *listing.folders_in_zip(source)]:
                if not isinstance(entry, str) and (why := listing.unpack(entry, root, name)):
                    skipped[name] = why
        # With the cause, if the file cannot be read.
        names = {normpath(name): skipped.get(name) for name in files if not listing.leads_out(name)}
        # A zip often wraps the class in one more folder.
        while len(only := _folders(root)) == 1 and _is_wrapper(only[0], root, tasks):
            skipped |= {name: why or _NOT_SOURCE for name, why in names.items() if "/" not in name}
            root, names = (
                only[0],
                {n.partition("/")[2]: why for n, why in names.items() if "/" in n},
            )
        found = _submissions(root, names, tasks, skipped)
        if not found:
            raise Refused(
                f"{source} holds no submission: a source file or a folder for each student"
            )
        if len(found) > MAX_SUBMISSIONS:
            raise Refused(f"{source} is over the limit of {MAX_SUBMISSIONS:,} submissions")
        yield Submissions(sorted(found, key=lambda s: listing.natural_order(s.name)), skipped, root)


def _folders(root: Path) -> list[Path]:
    folders = (p for p in root.iterdir() if p.is_dir() and not listing.is_hidden(p.name))
    return [folder for folder in folders if not is_build_folder(folder)]


def _is_wrapper(folder: Path, root: Path, tasks: Sequence[str]) -> bool:
    if folder.is_symlink() or is_project(folder) or any(map(_is_work, root.iterdir())):
        return False
    paths = [path for path in folder.iterdir() if language_of(path) and path.is_file()]
    inner = _folders(folder)
    # A student's folder has one program, or a folder for each problem with a program of its name.
    if any(
        p.stem.lower() == f.name.lower() in tasks for f in inner for p in f.iterdir() if p.is_file()
    ):
        return False
    misnamed = [path for path in folder.iterdir() if _is_work(path) and not language_of(path)]
    return len(inner) > (1 if paths else 0) or len(programs_among(paths)) + len(misnamed) > 1


def _is_work(path: Path) -> bool:
    """Whether a loose file is some student's, even if it cannot be marked."""
    if any(language_of(Path(f"a{s}")) or s.lower() in _OTHER_CODE for s in path.suffixes):
        return not path.is_dir()
    with suppress(OSError, Refused):
        is_text = path.suffix.lower() in ("", ".txt") and path.is_file()
        return is_text and bool(_CODE.search(sources.read(path)))
    return False


def _submissions(
    root: Path, names: Mapping[str, str | None], tasks: Sequence[str], skipped: dict[str, str]
) -> list[Submission]:
    found = []
    files: dict[str, list[Path]] = {each.name: [] for each in _folders(root)}
    is_built = cache(is_build_folder)
    for name, unreadable in names.items():
        path = root / name
        if "/" in name:
            is_code = (language_of(path) or path.suffix in HEADERS) and not unreadable
            if is_code and not path.resolve().is_relative_to(
                (root / Path(name).parts[0]).resolve()
            ):
                skipped[name] = _LINK
            elif is_code and not any(is_built(root / above) for above in Path(name).parents[:-2]):
                files.setdefault(name.partition("/")[0], []).append(path)
        elif not _is_work(path):
            skipped[name] = unreadable or _NOT_SOURCE
        elif unreadable:
            found.append(Submission(name, f"It cannot be read: {unreadable}."))
        else:
            found.append(Submission(name, path if language_of(path) else _MISNAMED))
    programs = {name: _programs(paths, root / name) for name, paths in files.items()}
    for student in _in_folders(root, programs, tasks):
        top = student.name.partition("/")[0]
        found.append(_with_companions(student, root / student.name, files[top], programs[top]))
    return found


def _programs(files: Sequence[Path], folder: Path) -> list[Path]:
    candidates = without_test_scripts([path for path in files if language_of(path)], folder)
    return programs_among(candidates) or candidates


def _with_companions(
    student: Submission, folder: Path, files: Sequence[Path], programs: Sequence[Path]
) -> Submission:
    if isinstance(student.source, Path) and not student.source.resolve().is_relative_to(
        folder.resolve()
    ):
        return Submission(student.name, f"Its program is {_LINK}.")
    others = [path for path in files if folder in path.parents and path != student.source]
    rest = without_test_scripts([path for path in others if path not in programs], folder)
    companions = tuple(path for path in rest if path.suffix in HEADERS or not has_main(path))
    return replace(student, companions=companions, has_other_sources=bool(others))


def _in_folders(
    root: Path, programs: Mapping[str, Sequence[Path]], tasks: Sequence[str]
) -> list[Submission]:
    """Programs in several subfolders are a student's problems, or a group's students."""

    def subfolder(name: str, path: Path) -> str:
        return path.relative_to(root / name).parts[0] if path.parent != root / name else ""

    inside = {name: {subfolder(name, path) for path in paths} for name, paths in programs.items()}
    # Students share the names of their problems' folders, and groups do not share their students.
    shared = Counter(each.lower() for subfolders in inside.values() for each in subfolders)
    found = []
    for name, paths in programs.items():
        own = [p for task in tasks for p in paths if subfolder(name, p).lower() == task]
        loose = [p for p in paths if not subfolder(name, p)]
        # One loose program beside one folder is likelier a student's own and its drafts.
        has_drafts = len(loose) == 1 and len(inside[name]) == 2
        if own or len(inside[name]) < 2 or has_drafts or is_project(root / name):
            found.append(_chosen(name, own or paths, paths, root, tasks))
        elif not loose and all(shared[each.lower()] > 1 for each in inside[name]):
            cause = f"It has several problems, such as {' and '.join(sorted(inside[name])[:2])}"
            found.append(Submission(name, f"{cause}: name the data after the one to mark."))
        else:
            found += [Submission(f"{name}/{path.name}", path) for path in loose]
            members = {
                f"{name}/{each}": [p for p in paths if subfolder(name, p) == each]
                for each in {*inside[name], *(f.name for f in _folders(root / name))} - {""}
            }
            found += _in_folders(root, members, tasks)
    return found


def _chosen(
    name: str, likely: Sequence[Path], every: Sequence[Path], root: Path, tasks: Sequence[str]
) -> Submission:
    def shown(paths: Sequence[Path]) -> str:
        return " and ".join(str(path.relative_to(root / name)) for path in paths[:2])

    if not likely:
        return Submission(name, "It has no source file in C, C++, Java, Python or Rust.")
    for stem in None, *tasks, "main", "solution":
        if len(found := [p for p in likely if stem in (None, p.stem.lower())]) == 1:
            others = [path for path in every if path not in found]
            note = f"{shown(found)} was marked, and not {shown(others)}." if others else None
            return Submission(name, found[0], note)
    return Submission(
        name, f"It has several programs, such as {shown(likely)}: keep one, or call it main."
    )
