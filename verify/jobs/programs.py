"""Tell a student's programs from the helper files and test scripts beside them.

A program is a source file that runs by itself. A helper is imported by or linked into a program.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from verify.running.languages import javascript, language_of
from verify.running.recipe import has_main
from verify.running.sources import text_or_nothing

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import)\b(.*)")
_MAIN_GUARD = re.compile(r"""(?m)^if\b.*__name__.*["']__main__["']""")
_READS_INPUT = re.compile(
    r"\binput\(|\bstdin(\.read|\.buffer|\(\))|\bin sys\.stdin|\bopen\(0|\bfileinput\b"
    r"|\b(scanf|getchar|fgets|fread)\b|\bcin\s*(>>|\.get|,)|\bSystem\.`?in\b"
    r"|\bos\.Stdin|\bfmt\.Scan|\bread(ln|Line\(\))|\bprocess\.stdin|/dev/stdin|\bread\w*Sync\(\s*0"
)
# This matches test_main, tests/, MainTest and TestMain, but not contest or latest.
_TEST_NAME = re.compile(r"(?<![A-Za-z])(unit)?test(s|er)?(?![a-z])|Test(s|er)?(?![a-z])")


def without_test_scripts(paths: Sequence[Path], top: Path) -> list[Path]:
    """Return the paths that are not test scripts, or all the paths if none would be left.

    A test script reads no input, and has a word such as "test" in its path below `top`.
    """

    def is_test(path: Path) -> bool:
        has_test_name = _TEST_NAME.search(str(path.relative_to(top)))
        return bool(has_test_name and not _READS_INPUT.search(text_or_nothing(path)))

    return [path for path in paths if not is_test(path)] or list(paths)


def programs_among(paths: Sequence[Path]) -> list[Path]:
    texts = {path: text_or_nothing(path) for path in paths}
    python = {path: text for path, text in texts.items() if path.suffix.lower() == ".py"}
    imports = {
        path: set(re.findall(r"\w+", " ".join(_IMPORT.findall(text)))) - {path.stem}
        for path, text in python.items()
    }
    imported = {"__init__"}.union(*imports.values())
    # A module that has a main guard and reads input is a program even if another file imports it.
    guarded = [path for path, text in python.items() if _MAIN_GUARD.search(text)]
    standalone = {path.stem for path in guarded if _READS_INPUT.search(python[path])}
    scripts = _javascript_programs(texts)

    def is_program(path: Path, text: str) -> bool:
        if language_of(path) is javascript.recipe:
            return path in scripts
        if path not in python:
            return has_main(path)
        is_only_a_caller = imports[path] & standalone and not _READS_INPUT.search(text)
        if is_only_a_caller and path.stem.lower() != "main":
            return False
        return path.stem in standalone or path.stem not in imported

    return [path for path, text in texts.items() if is_program(path, text)]


def _javascript_programs(texts: Mapping[Path, str]) -> list[Path]:
    """Return the scripts that nothing imports and that read input, unlike those of a web page."""
    scripts = {path.resolve(): path for path in texts if language_of(path) is javascript.recipe}
    imports = {
        path: {scripts.get(file.resolve()) for file in javascript.imports(path, texts[path], path)}
        for path in scripts.values()
    }
    imported = {file for files in imports.values() for file in files}
    readers = {path for path in imports if _READS_INPUT.search(texts[path])}
    return [path for path in imports if path not in imported and {path, *imports[path]} & readers]
