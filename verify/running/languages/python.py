"""Python 3, with CPython or with PyPy."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from verify.errors import CannotRun, MissingTool
from verify.running.model import Limits, Program
from verify.running.recipe import STEM, BuildOptions, Recipe, find_tool, own_source, run_tool
from verify.running.sandbox import installation, installed_under
from verify.running.sources import Sources

PYPY = "pypy3"
INSTALL_PYPY = "`sudo apt install pypy3` or `brew install pypy3`"
# By default PyPy sizes this heap by the processor's cache, so its memory would vary by machine.
_PYPY_ENVIRONMENT = {"PYPY_GC_NURSERY": "4MB"}
_OLD_SHEBANG, _PYPY_SHEBANG = re.compile(r"#!.*\b(python|pypy)2"), re.compile(r"#!.*\bpypy")
_PACK = f"{STEM}_pack.py"
_IMPORT = re.compile(r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|[^\n;#]*)")
_PYTHON_2 = re.compile(
    # Python's own hints, then print >>, except A, e, raise A, e, <>, 10L and backquotes.
    r"Missing parentheses in call|leading zeros in decimal|multiple exception types"
    r"|\bprint[ \t]+[^ \t(=]|\braise \w+,|<>|\b\d+L\b|`.+`"
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    found, name = options.sources(path, imports), f"{STEM}.py"
    if _OLD_SHEBANG.match(found.main):
        raise MissingTool(f"the first line of {path} names Python 2, and fxx runs Python 3")
    wanted = options.python or (PYPY if _PYPY_SHEBANG.match(found.main) else "python3")
    if wanted == PYPY and not shutil.which(PYPY):
        doubt = f"its judge runs Python with PyPy, which is not installed: run {INSTALL_PYPY}"
        wanted, limits = "python3", replace(limits, time_doubt=doubt)
    launcher = shutil.which(wanted) if wanted == "python3" else find_tool(None, wanted)[0]
    python = _interpreter(launcher)
    helpers = {each: _as_utf8(text) for each, text in found.helpers.items()}
    sources = replace(found, main=_as_utf8(found.main), helpers=helpers)

    def program(folder: Path) -> Program:
        argv = [python, "-B", str(folder / name)]
        fork_server_argv = [python, "-B", str(folder / _PACK), argv[-1], *_shareable(sources)]
        # In a sandbox, HOME does not lead to the libraries of `pip install --user`.
        environment = {"PYTHONUSERBASE": _places(python)[0]} if options.sandbox else {}
        environment |= _PYPY_ENVIRONMENT if is_pypy(python) else {}
        return Program(
            str(path),
            argv,
            limits,
            environment=environment,
            start_cost=30,
            fork_server_argv=fork_server_argv,
        )

    def advice(complaint: str) -> str:
        is_old = _PYTHON_2.search(complaint)
        return "It looks like Python 2, and fxx runs Python 3." if is_old else ""

    check = [python, "-I", "-m", "py_compile", name]
    extras = {_PACK: own_source("fork_server.py")}
    tools = partial(files_of, python)
    return Recipe(name, sources, [[check]], program, tools, extras=extras, advice=advice)


def is_pypy(interpreter: str) -> bool:
    return "pypy" in os.path.basename(os.path.realpath(interpreter))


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


def lacking_modules(source: str) -> set[str]:
    """Those that a source imports and that are not in the standard library."""
    return {name.partition(".")[0] for name in _imported(source)} - sys.stdlib_module_names


def _imported(source: str) -> Iterator[str]:
    for dots, package, names in _IMPORT.findall(source):
        if not dots:
            yield from [package] if package else re.findall(r"(?:^|,)\s*([\w.]+)", names)


def _shareable(sources: Sources) -> list[str]:
    """The libraries that it imports. Its own modules may read the input, and are left out."""
    own = {Path(name).parts[0].removesuffix(".py") for name in sources.helpers}
    libraries = (sys.stdlib_module_names | {"numpy"}) - own - {"this", "antigravity"}
    return [name for name in _imported(sources.main) if name.partition(".")[0] in libraries]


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
    """The Python behind a command, which may be a slow shim. Without one, the one running fxx."""
    if launcher is None:
        return sys.executable
    ask = [launcher, "-I", "-S", "-c", "import sys; print(sys.executable)"]
    works, said = run_tool(ask, Path.cwd())
    if works and said.strip():
        return said.splitlines()[-1]
    if os.path.basename(launcher) != "python3":
        raise MissingTool(f"{launcher} could not be started as Python 3: {said.strip()[:300]}")
    return sys.executable
