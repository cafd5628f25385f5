"""Tell a student's programs from the helpers, test scripts and build folders beside them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from verify.errors import Refused
from verify.running import sources
from verify.running.recipe import NOT_CODE

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import)\b(.*)")
_MAIN = re.compile(r"\bmain\s*\(")
_MAIN_GUARD = re.compile(r"""(?m)^if\b.*__name__.*["']__main__["']""")
_READS_INPUT = re.compile(
    r"\binput\(|\bstdin(\.read|\.buffer|\(\))|\bin sys\.stdin|\bopen\(0|\bfileinput\b"
    r"|\b(scanf|getchar|fgets|fread)\b|\bcin\s*(>>|\.get|,)|\bSystem\.in\b"
)
# Such as test_main, tests/, MainTest and TestMain, but not contest or latest.
_TEST_NAME = re.compile(r"(?<![A-Za-z])(unit)?test(s|er)?(?![a-z])|Test(s|er)?(?![a-z])")
# A tool made all that is in a folder of such a name, or in one that holds such a file.
_BUILD_FOLDER = re.compile(r"cmake-build-.*|CMakeFiles|site-packages|node_modules|__pycache__")
_BUILD_MARKS = "CMakeCache.txt", "pyvenv.cfg", "CACHEDIR.TAG"
_PROJECT_MARKS = "src", "CMakeLists.txt", "Cargo.toml", "pom.xml", "build.gradle", "*.sln"


def is_build_folder(folder: Path) -> bool:
    if _BUILD_FOLDER.fullmatch(folder.name):
        return True
    # A build may also be made in the very folder of the sources.
    return any((folder / name).exists() for name in _BUILD_MARKS) and not is_project(folder)


def is_project(folder: Path) -> bool:
    """Whether it is laid out as one person's project, so that its subfolders are not students."""
    return any(any(folder.glob(pattern)) for pattern in _PROJECT_MARKS)


def without_test_scripts(paths: Sequence[Path], top: Path) -> list[Path]:
    """All but those that are named as tests below `top` and read no input, unless none is left."""

    def is_test(path: Path) -> bool:
        is_named_so = _TEST_NAME.search(str(path.relative_to(top)))
        return bool(is_named_so and not _READS_INPUT.search(_text(path)))

    return [path for path in paths if not is_test(path)] or list(paths)


def programs_among(paths: Sequence[Path]) -> list[Path]:
    """Those that are not helpers."""
    texts = {path: _text(path) for path in paths}
    python = {path: text for path, text in texts.items() if path.suffix.lower() == ".py"}
    imports = {
        path: set(re.findall(r"\w+", " ".join(_IMPORT.findall(text)))) - {path.stem}
        for path, text in python.items()
    }
    imported = {"__init__"}.union(*imports.values())
    # These run by themselves, whoever imports them.
    whole = {p.stem for p, t in python.items() if _MAIN_GUARD.search(t) and _READS_INPUT.search(t)}

    def is_program(path: Path, text: str) -> bool:
        if path not in python:
            return has_main(path)
        only_calls_one = imports[path] & whole and not _READS_INPUT.search(text)
        if only_calls_one and path.stem.lower() != "main":
            return False
        return path.stem in whole or path.stem not in imported

    return [path for path, text in texts.items() if is_program(path, text)]


def has_main(path: Path) -> bool:
    return bool(_MAIN.search(NOT_CODE.sub(" ", _text(path))))


def _text(path: Path) -> str:
    with suppress(OSError, Refused):
        return sources.read(path)
    return ""
