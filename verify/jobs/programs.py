"""Tell a student's programs from the helper files and test scripts beside them.

A program is a source file that runs by itself. A helper is imported by or linked into a program.
"""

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
# This matches test_main, tests/, MainTest and TestMain, but not contest or latest.
_TEST_NAME = re.compile(r"(?<![A-Za-z])(unit)?test(s|er)?(?![a-z])|Test(s|er)?(?![a-z])")


def without_test_scripts(paths: Sequence[Path], top: Path) -> list[Path]:
    """Return the paths that are not test scripts, or all the paths if none would be left.

    A test script reads no input, and has a word such as "test" in its path below `top`.
    """

    def is_test(path: Path) -> bool:
        has_test_name = _TEST_NAME.search(str(path.relative_to(top)))
        return bool(has_test_name and not _READS_INPUT.search(_text(path)))

    return [path for path in paths if not is_test(path)] or list(paths)


def programs_among(paths: Sequence[Path]) -> list[Path]:
    texts = {path: _text(path) for path in paths}
    python = {path: text for path, text in texts.items() if path.suffix.lower() == ".py"}
    imports = {
        path: set(re.findall(r"\w+", " ".join(_IMPORT.findall(text)))) - {path.stem}
        for path, text in python.items()
    }
    imported = {"__init__"}.union(*imports.values())
    # A module that has a main guard and reads input is a program even if another file imports it.
    guarded = [path for path, text in python.items() if _MAIN_GUARD.search(text)]
    standalone = {path.stem for path in guarded if _READS_INPUT.search(python[path])}

    def is_program(path: Path, text: str) -> bool:
        if path not in python:
            return has_main(path)
        is_only_a_caller = imports[path] & standalone and not _READS_INPUT.search(text)
        if is_only_a_caller and path.stem.lower() != "main":
            return False
        return path.stem in standalone or path.stem not in imported

    return [path for path, text in texts.items() if is_program(path, text)]


def has_main(path: Path) -> bool:
    return bool(_MAIN.search(NOT_CODE.sub(" ", _text(path))))


def _text(path: Path) -> str:
    with suppress(OSError, Refused):
        return sources.read(path)
    return ""
