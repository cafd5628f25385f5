"""Make the Recipe for a Python 3 solution: pick CPython or PyPy, and check the syntax."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from verify.errors import MissingTool
from verify.running.model import Limits, Program
from verify.running.names import STEM
from verify.running.recipe import BuildOptions, Recipe, find_tool, output_of, run_tool
from verify.running.sandbox import installation, installed_under
from verify.running.sources import Sources, bundled_source

PYPY = "pypy3"
INSTALL_PYPY = "`sudo apt install pypy3` or `brew install pypy3`"
# By default PyPy sizes its nursery by the processor's cache, so memory use would vary by machine.
_PYPY_ENVIRONMENT = {"PYPY_GC_NURSERY": "4MB"}
_PYTHON_2_SHEBANG, _PYPY_SHEBANG = re.compile(r"#!.*\b(python|pypy)2"), re.compile(r"#!.*\bpypy")
_FORK_SERVER = f"{STEM}_fork_server.py"
_IMPORT = re.compile(r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|[^\n;#]*)")
_PYTHON_2 = re.compile(
    # Signs of Python 2 in a syntax error: Python's hints, `print x`, `raise A, e`, <>, 10L, `x`.
    r"Missing parentheses in call|leading zeros in decimal|multiple exception types"
    r"|\bprint[ \t]+[^ \t(=]|\braise \w+,|<>|\b\d+L\b|`.+`"
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    original, name = options.sources(path, imports), f"{STEM}.py"
    if _PYTHON_2_SHEBANG.match(original.main):
        raise MissingTool(f"the first line of {path} names Python 2, and fxx runs Python 3")
    wanted = options.python or (PYPY if _PYPY_SHEBANG.match(original.main) else "python3")
    if wanted == PYPY and not shutil.which(PYPY):
        doubt = f"its judge runs Python with PyPy, which is not installed: run {INSTALL_PYPY}"
        wanted, limits = "python3", replace(limits, time_doubt=doubt)
    launcher = shutil.which(wanted) if wanted == "python3" else find_tool(None, wanted)[0]
    python = _interpreter(launcher)
    helpers = {file: _as_utf8(text) for file, text in original.helpers.items()}
    sources = replace(original, main=_as_utf8(original.main), helpers=helpers)

    def program(folder: Path) -> Program:
        argv = [python, "-B", str(folder / name)]
        preloaded = ",".join(_modules_to_preload(sources))
        server = [python, "-B", str(folder / _FORK_SERVER), preloaded, argv[-1]]
        # In a sandbox, HOME does not lead to the libraries of `pip install --user`.
        environment = {"PYTHONUSERBASE": _install_paths(python)[0]} if options.sandbox else {}
        environment |= _PYPY_ENVIRONMENT if is_pypy(python) else {}
        return Program(
            str(path), argv, limits, environment=environment, start_cost=30, fork_server_argv=server
        )

    def advice(errors: str) -> str:
        is_python_2 = _PYTHON_2.search(errors)
        return "It looks like Python 2, and fxx runs Python 3." if is_python_2 else ""

    check = [python, "-I", "-S", "-m", "py_compile", name]
    extras = {_FORK_SERVER: bundled_source("fork_server.py")}
    tools = partial(files_of, python)
    return Recipe(name, sources, [[check]], program, tools, extras=extras, advice=advice)


def is_pypy(interpreter: str) -> bool:
    return "pypy" in os.path.basename(os.path.realpath(interpreter))


def files_of(python: str) -> list[str]:
    """Return the paths of an interpreter and its libraries, leaving out editable installs."""
    _, user_site, prefix, base_prefix = _install_paths(python)
    libraries = [*installed_under(prefix), *installed_under(base_prefix), user_site]
    return [*installation(python), *libraries]


@cache
def _install_paths(python: str) -> list[str]:
    places = "site.getuserbase(), site.getusersitepackages(), sys.prefix, sys.base_prefix"
    ask = [python, "-I", "-c", f"import json, site, sys; print(json.dumps([{places}]))"]
    paths: list[str] = json.loads(output_of(ask, Path("/")).splitlines()[-1])
    return paths


def nonstandard_imports(source: str) -> set[str]:
    return {name.partition(".")[0] for name in _imported(source)} - sys.stdlib_module_names


def _imported(source: str) -> Iterator[str]:
    for dots, package, names in _IMPORT.findall(source):
        if not dots:
            yield from [package] if package else re.findall(r"(?:^|,)\s*([\w.]+)", names)


def _modules_to_preload(sources: Sources) -> list[str]:
    """Return the libraries that a solution imports. Omit its own modules, which may read stdin."""
    local = {Path(name).parts[0].removesuffix(".py") for name in sources.helpers}
    libraries = (sys.stdlib_module_names | {"numpy"}) - local - {"this", "antigravity"}
    return [name for name in _imported(sources.main) if name.partition(".")[0] in libraries]


def imports(file: Path, text: str, home: Path) -> Iterator[Path]:
    """Yield every local path that the imports in `text` could refer to, even if it is missing."""
    for dots, package, names in _IMPORT.findall(text):
        for name in ["", *re.findall(r"\w[\w.]*", names)]:
            folder = file.parent.joinpath(*[".."] * (len(dots) - 1)) if dots else home
            for part in filter(None, f"{package}.{name}".split(".")):
                yield from (folder / f"{part}.py", folder / part / "__init__.py")
                folder /= part


def _as_utf8(source: str) -> str:
    """Change any `coding:` declaration to UTF-8, since fxx writes its copy of the file in UTF-8."""
    return re.sub(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", source)


@cache
def _interpreter(launcher: str | None) -> str:
    """Return the interpreter that `launcher` (perhaps a slow shim) starts, or else fxx's own."""
    if launcher is None:
        return sys.executable
    ask = [launcher, "-I", "-S", "-c", "import sys; print(sys.executable)"]
    works, output = run_tool(ask, Path.cwd())
    if works and output.strip():
        return output.splitlines()[-1]
    if os.path.basename(launcher) != "python3":
        raise MissingTool(f"{launcher} could not be started as Python 3: {output.strip()[:300]}")
    return sys.executable
