"""Python 3."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from verify.errors import CannotRun
from verify.running.model import Limits, Program
from verify.running.recipe import STEM, BuildOptions, Recipe, own_source, run_tool
from verify.running.sandbox import installation, installed_under
from verify.running.sources import Sources

_PACK = f"{STEM}_pack.py"
_IMPORT = re.compile(r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|[^\n;#]*)")
_PYTHON_2 = re.compile(
    # Python's own hints, then print >>, except A, e, raise A, e, <>, 10L and backquotes.
    r"Missing parentheses in call|leading zeros in decimal|multiple exception types"
    r"|\bprint[ \t]+[^ \t(=]|\braise \w+,|<>|\b\d+L\b|`.+`"
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    python, name = _interpreter(shutil.which("python3")), f"{STEM}.py"
    found = options.sources(path, imports)
    helpers = {each: _as_utf8(text) for each, text in found.helpers.items()}
    sources = replace(found, main=_as_utf8(found.main), helpers=helpers)

    def program(folder: Path) -> Program:
        argv = [python, "-B", str(folder / name)]
        packed = [python, "-B", str(folder / _PACK), argv[-1], *_shareable(sources)]
        # In a sandbox, HOME does not lead to the libraries of `pip install --user`.
        environment = {"PYTHONUSERBASE": _places(python)[0]} if options.sandbox else {}
        return Program(
            str(path), argv, limits, environment=environment, start_cost=30, packed=packed
        )

    def advice(complaint: str) -> str:
        is_old = _PYTHON_2.search(complaint)
        return "It looks like Python 2, and fxx runs Python 3." if is_old else ""

    check = [python, "-I", "-m", "py_compile", name]
    extras = {_PACK: own_source("packs.py")}
    tools = partial(files_of, python)
    return Recipe(name, sources, [[check]], program, tools, extras=extras, advice=advice)


def files_of(python: str) -> list[str]:
    """The interpreter with its libraries, but not the projects that are installed as editable."""
    _, user_site, prefix, base_prefix = _places(python)
    return [
        *installation(python),
        *installed_under(prefix),
        *installed_under(base_prefix),
        user_site,
    ]


@cache
def _places(python: str) -> list[str]:
    places = "site.getuserbase(), site.getusersitepackages(), sys.prefix, sys.base_prefix"
    ask = [python, "-I", "-c", f"import json, site, sys; print(json.dumps([{places}]))"]
    works, said = run_tool(ask, Path("/"))
    if not works:
        raise CannotRun(f"{python} could not be started: {said.strip()[:2000]}")
    found: list[str] = json.loads(said.splitlines()[-1])
    return found


def _shareable(sources: Sources) -> list[str]:
    """The libraries that it imports. Its own modules may read the input, and are left out."""
    own = {Path(name).parts[0].removesuffix(".py") for name in sources.helpers}
    named = (
        [package] if package else re.findall(r"(?:^|,)\s*([\w.]+)", names)
        for dots, package, names in _IMPORT.findall(sources.main)
        if not dots
    )
    libraries = (sys.stdlib_module_names | {"numpy"}) - own - {"this", "antigravity"}
    return [name for names in named for name in names if name.partition(".")[0] in libraries]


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
