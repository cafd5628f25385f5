"""Python 3."""

import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.running.model import Limits, Program
from verify.running.recipe import STEM, BuildOptions, Recipe, run_tool
from verify.running.sources import gather

_IMPORT = re.compile(r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|[^\n;#]*)")
_PYTHON_2 = re.compile(
    # Python's own hints, then print >>, except A, e, raise A, e, <>, 10L and backquotes.
    r"Missing parentheses in call|leading zeros in decimal|multiple exception types"
    r"|\bprint[ \t]+[^ \t(=]|\braise \w+,|<>|\b\d+L\b|`.+`"
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    python, name = _interpreter(shutil.which("python3")), f"{STEM}.py"
    found = gather(path, imports, options.classmates)
    helpers = {each: _as_utf8(text) for each, text in found.helpers.items()}
    sources = replace(found, main=_as_utf8(found.main), helpers=helpers)

    def program(folder: Path) -> Program:
        return Program(str(path), [python, "-B", str(folder / name)], limits, start_cost=30)

    def advice(complaint: str) -> str:
        is_old = _PYTHON_2.search(complaint)
        return "It looks like Python 2, and fxx runs Python 3." if is_old else ""

    check = [python, "-I", "-m", "py_compile", name]
    return Recipe(name, sources, [[check]], program, advice=advice)


def imports(file: Path, text: str, home: Path) -> Iterator[Path]:
    for dots, package, names in _IMPORT.findall(text):
        for name in ["", *re.findall(r"\w[\w.]*", names)]:
            at = file.parent.joinpath(*[".."] * (len(dots) - 1)) if dots else home
            for part in filter(None, f"{package}.{name}".split(".")):
                yield from (at / f"{part}.py", at / part / "__init__.py")
                at /= part


def _as_utf8(source: str) -> str:
    """The copy is UTF-8, whatever the original declared."""
    return re.sub(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", source)


@cache
def _interpreter(launcher: str | None) -> str:
    """The Python behind `python3`, which may be a slow shim. Without one, the one running fxx."""
    if launcher is None:
        return sys.executable
    ask = [launcher, "-I", "-S", "-c", "import sys; print(sys.executable)"]
    works, said = run_tool(ask, Path.cwd())
    return said.splitlines()[-1] if works and said.strip() else sys.executable
