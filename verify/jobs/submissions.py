"""Find each student's program in a folder or zip that holds the work of a whole class.

A student hands in one source file or one folder. Students may be grouped in folders, such as
`monday/ann` and `monday/bob`. `tasks` always means the problem's short names in lower case, the
likeliest first. They pick out the right file or folder if a student has several programs.
"""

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
from verify.jobs.programs import programs_among, without_test_scripts
from verify.running import sources
from verify.running.languages import HEADERS, LANGUAGE_NAMES, language_of
from verify.running.recipe import has_main

MAX_SUBMISSIONS = 5000
# Files with these suffixes cannot be marked, but are a student's work, so the report lists them.
_OTHER_CODE = {".pas", ".pp", ".cs", ".rb", ".hs", ".zip", ".rar", ".7z"}
_CODE = re.compile(
    r"(?m)^[ \t]*#[ \t]*include\b|\b(int|void|fn)\s+main\s*\(|^\s*print\(|\binput\(\)"
)
# A build tool's folder is recognised by its name, or by a file that the tool leaves there.
_BUILD_FOLDER = re.compile(r"cmake-build-.*|CMakeFiles|site-packages|node_modules|__pycache__")
_BUILD_MARKS = "CMakeCache.txt", "pyvenv.cfg", "CACHEDIR.TAG"
_PROJECT_MARKS = "src", "CMakeLists.txt", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "*.sln"
_LINK = "a link, which could lead to another student's work"
_NOT_SOURCE = "not a source file"
_MISNAMED = f"Its file extension is not one for {LANGUAGE_NAMES}."


@dataclass(frozen=True)
class Submission:
    name: str
    # The main source file, or a sentence that says why there is none.
    source: Path | str
    # A sentence that says which file was chosen, if the student has several programs.
    note: str | None = None
    # The student's headers and sources that are not programs, which a build may need.
    companions: tuple[Path, ...] = ()
    # Whether the student has other sources, in which case fxx may have chosen the wrong file.
    has_other_sources: bool = False


@dataclass(frozen=True)
class Submissions:
    submissions: list[Submission]
    skipped: dict[str, str]
    # The folder that holds the sources. For a zip, this is a temporary folder.
    root: Path

    @property
    def paths(self) -> frozenset[Path]:
        paths = (self.root / submission.name for submission in self.submissions)
        return frozenset(Path(os.path.realpath(path)) for path in paths)


@contextmanager
def collect(source: Path, tasks: Sequence[str]) -> Iterator[Submissions]:
    """Provide the submissions in a folder or zip. A zip stays unpacked until the block ends."""
    with tempfile.TemporaryDirectory(prefix="fxx-") as scratch:
        root = source if source.is_dir() else Path(scratch)
        files = listing.of_source(source, listing.MAX_BYTES)
        for name, file in files.items():
            # Unpacking would turn a link into a copy, possibly of a classmate's work.
            if not isinstance(file, str) and file.is_link_in_a_zip:
                files[name] = _LINK
        skipped = {name: why for name, why in files.items() if isinstance(why, str)}
        if root != source:
            for name, entry in [*files.items(), *listing.folders_in_zip(source)]:
                if not isinstance(entry, str) and (why := listing.unpack(entry, root, name)):
                    skipped[name] = why
        # Map each file's name to the reason why the file cannot be read, or to None.
        names = {normpath(name): skipped.get(name) for name in files if not listing.leads_out(name)}
        # A zip often wraps all the submissions in one more folder. Descend into that folder.
        while len(only := _folders(root)) == 1 and _is_wrapper(only[0], root, tasks):
            skipped |= {name: why or _NOT_SOURCE for name, why in names.items() if "/" not in name}
            root = only[0]
            names = {name.partition("/")[2]: why for name, why in names.items() if "/" in name}
        found = list(_submissions(root, names, tasks, skipped))
        if not found:
            raise Refused(f"{source} holds no submission: add a source file or folder per student")
        if len(found) > MAX_SUBMISSIONS:
            raise Refused(f"{source} is over the limit of {MAX_SUBMISSIONS:,} submissions")
        yield Submissions(sorted(found, key=lambda s: listing.natural_order(s.name)), skipped, root)


def _is_build_folder(folder: Path) -> bool:
    if _BUILD_FOLDER.fullmatch(folder.name):
        return True
    # A project is not skipped, because the student may have run the build tool beside the sources.
    return any((folder / name).exists() for name in _BUILD_MARKS) and not _is_project(folder)


def _is_project(folder: Path) -> bool:
    """Return whether a folder is one person's project, whose subfolders are not students."""
    return any(any(folder.glob(pattern)) for pattern in _PROJECT_MARKS)


def _folders(root: Path) -> list[Path]:
    folders = (p for p in root.iterdir() if p.is_dir() and not listing.is_hidden(p.name))
    return [folder for folder in folders if not _is_build_folder(folder)]


def _is_wrapper(folder: Path, root: Path, tasks: Sequence[str]) -> bool:
    """Return whether the only folder in `root` holds the whole class, and not one student."""
    if folder.is_symlink() or _is_project(folder) or any(map(_is_work, root.iterdir())):
        return False
    paths = [path for path in folder.iterdir() if language_of(path) and path.is_file()]
    inner = _folders(folder)
    # A path such as game/game.cpp means that this is a student with one folder per problem.
    nested = (path for subfolder in inner for path in subfolder.iterdir() if path.is_file())
    if any(path.stem.lower() == path.parent.name.lower() in tasks for path in nested):
        return False
    misnamed = [path for path in folder.iterdir() if _is_work(path) and not language_of(path)]
    return len(inner) > (1 if paths else 0) or len(programs_among(paths)) + len(misnamed) > 1


def _is_work(path: Path) -> bool:
    """Return whether a file outside the students' folders is a submission, markable or not."""
    if any(language_of(Path(f"a{s}")) or s.lower() in _OTHER_CODE for s in path.suffixes):
        return not path.is_dir()
    with suppress(OSError, Refused):
        is_text = path.suffix.lower() in ("", ".txt") and path.is_file()
        return is_text and bool(_CODE.search(sources.read(path)))
    return False


def _submissions(
    root: Path, names: Mapping[str, str | None], tasks: Sequence[str], skipped: dict[str, str]
) -> Iterator[Submission]:
    """Yield the submissions among the named files, and add the other files to `skipped`."""
    files: dict[str, list[Path]] = {folder.name: [] for folder in _folders(root)}
    is_build_folder = cache(_is_build_folder)
    for name, unreadable in names.items():
        path = root / name
        if "/" in name:
            if unreadable or not (language_of(path) or path.suffix in HEADERS):
                continue
            if not _is_inside(path, root / Path(name).parts[0]):
                skipped[name] = _LINK
            elif not any(is_build_folder(root / parent) for parent in Path(name).parents[:-2]):
                files.setdefault(name.partition("/")[0], []).append(path)
        elif not _is_work(path):
            skipped[name] = unreadable or _NOT_SOURCE
        elif unreadable:
            yield Submission(name, f"It cannot be read: {unreadable}.")
        else:
            yield Submission(name, path if language_of(path) else _MISNAMED)
    programs = {name: _programs(paths, root / name) for name, paths in files.items()}
    for student in _in_folders(root, programs, tasks):
        top = student.name.partition("/")[0]
        yield _with_companions(student, root / student.name, files[top], programs[top])


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _programs(files: Sequence[Path], folder: Path) -> list[Path]:
    candidates = without_test_scripts([path for path in files if language_of(path)], folder)
    return programs_among(candidates) or candidates


def _with_companions(
    student: Submission, folder: Path, files: Sequence[Path], programs: Sequence[Path]
) -> Submission:
    if isinstance(student.source, Path) and not _is_inside(student.source, folder):
        return Submission(student.name, f"Its program is {_LINK}.")
    others = [path for path in files if folder in path.parents and path != student.source]
    rest = without_test_scripts([path for path in others if path not in programs], folder)
    companions = tuple(path for path in rest if path.suffix in HEADERS or not has_main(path))
    return replace(student, companions=companions, has_other_sources=bool(others))


def _in_folders(
    root: Path, programs: Mapping[str, Sequence[Path]], tasks: Sequence[str]
) -> Iterator[Submission]:
    """Yield one submission for each student's folder, and several for a group's folder."""

    def subfolder(name: str, path: Path) -> str:
        return path.relative_to(root / name).parts[0] if path.parent != root / name else ""

    inside = {name: {subfolder(name, path) for path in paths} for name, paths in programs.items()}
    # A subfolder name in several folders must name a problem, since no student is in two groups.
    uses = Counter(child.lower() for children in inside.values() for child in children)
    for name, paths in programs.items():
        for_task = [p for task in tasks for p in paths if subfolder(name, p).lower() == task]
        loose = [p for p in paths if not subfolder(name, p)]
        # One program beside one subfolder is probably a student's solution and a folder of drafts.
        has_drafts = len(loose) == 1 and len(inside[name]) == 2
        if for_task or len(inside[name]) < 2 or has_drafts or _is_project(root / name):
            yield _chosen(name, for_task or paths, paths, root, tasks)
        elif not loose and all(uses[child.lower()] > 1 for child in inside[name]):
            cause = f"It has several problems, such as {' and '.join(sorted(inside[name])[:2])}"
            yield Submission(name, f"{cause}: name the data after the one to grade.")
        else:
            yield from (Submission(f"{name}/{path.name}", path) for path in loose)
            members = {
                f"{name}/{child}": [p for p in paths if subfolder(name, p) == child]
                for child in {*inside[name], *(f.name for f in _folders(root / name))} - {""}
            }
            yield from _in_folders(root, members, tasks)


def _chosen(
    name: str, likely: Sequence[Path], programs: Sequence[Path], root: Path, tasks: Sequence[str]
) -> Submission:
    """Choose the student's solution among the `likely` programs, by file name if necessary."""

    def shown(paths: Sequence[Path]) -> str:
        return " and ".join(str(path.relative_to(root / name)) for path in paths[:2])

    if not likely:
        return Submission(name, f"It has no source file in {LANGUAGE_NAMES}.")
    for stem in None, *tasks, "main", "solution":
        matches = [path for path in likely if stem in (None, path.stem.lower())]
        if len(matches) == 1:
            others = [path for path in programs if path not in matches]
            note = f"{shown(matches)} was chosen as the solution, rather than {shown(others)}."
            return Submission(name, matches[0], note if others else None)
    advice = "keep only the solution, or name it main"
    return Submission(name, f"It has several programs, such as {shown(likely)}: {advice}.")
