"""What each language needs: its tools, its dialect's repairs, and the commands to build and run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from verify.running.model import Limits, MissingTool

SANITIZER_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0:print_legend=0"}
BINARY = "solution"

_SANITIZE = "-g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
_JAVA_NOISE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_JVM = (
    # The default collector alone would use up the memory limit.
    "-XX:+UseSerialGC -Xms16m -Xmn8m -Xss256m -DONLINE_JUDGE=true "
    # No file left in /tmp by a killed JVM, and a trace short enough to show the exception's name.
    "-XX:-UsePerfData -XX:MaxJavaStackTraceDepth=6"
)


@dataclass(frozen=True)
class Recipe:
    """Write `source` to `file_name` in a folder, and try each command there until one succeeds."""

    file_name: str
    source: str
    attempts: list[list[str]]
    # From the built folder to the command that runs the program.
    command: Callable[[Path, Limits], list[str]] = field(
        default=lambda folder, _: [str(folder / BINARY)]
    )
    start_cost: int = 1
    sanitized: bool = False


def _c(source: str, sanitize: bool) -> Recipe:
    return _c_family("solution.c", _tool("CC", "gcc", "cc", "clang"), [], "gnu99", source, sanitize)


def _cpp(source: str, sanitize: bool) -> Recipe:
    compiler = _tool("CXX", "g++", "c++", "clang++")
    return _c_family("solution.cpp", compiler, _words("CXXFLAGS"), "gnu++11", source, sanitize)


def _c_family(
    name: str, compiler: list[str], flags: list[str], old: str, source: str, sanitize: bool
) -> Recipe:
    # The judge runs on Windows. To glibc, %I64d is a 32-bit int printed 64 wide.
    source = re.sub(r"(%[-+#0-9.*]*)I64([diouxX])", r"\1ll\2", source)
    source = re.sub(r"\btypedef[ \t]+[\w \t]+[ \t]__?int64[ \t]*;", "", source)
    # A GBK character can end in the byte of a backslash, which would swallow the next line.
    source = re.sub(r"(?<=[^\x00-\x7f])\\(?=\n)", "", source)
    base = [*compiler, "-O2", "-DONLINE_JUDGE", "-D__int64=long long", "-D_int64=long long"]
    base += _SANITIZE.split() if sanitize else []
    rest = [*flags, name, "-o", BINARY, "-lm"]
    # Static programs start twice as fast, but not every system can link them. The standard of the
    # contest's day still lets a global be called `data` or `size`.
    variants = [[], [f"-std={old}"]] if sanitize else [["-static"], [], [f"-std={old}"]]
    attempts = [base + extra + rest for extra in variants]
    return Recipe(name, source, attempts, start_cost=10 if sanitize else 1, sanitized=sanitize)


def _rust(source: str, sanitize: bool) -> Recipe:
    flags = ["-O", "--edition=2021", "--cfg", "ONLINE_JUDGE", "solution.rs", "-o", BINARY]
    return Recipe("solution.rs", source, [[*_tool(None, "rustc"), *flags]])


def _java(source: str, sanitize: bool) -> Recipe:
    javac, java = _tool(None, "javac"), _tool(None, "java")
    outline, nested = _JAVA_NOISE.sub(" ", source), 1
    while nested:
        outline, nested = re.subn(r"\{[^{}]*\}", ";", outline)
    # javac wants the file named after its public top-level type.
    public = re.search(
        r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)", outline
    )
    name = public[1] if public else "Main"

    def command(folder: Path, limits: Limits) -> list[str]:
        mains = [
            ".".join(path.relative_to(folder).with_suffix("").parts)
            for path in sorted(folder.rglob("*.class"), key=lambda p: (p.stem != name, p))
            if b"\x00\x04main" in path.read_bytes()
        ]
        heap = f"-Xmx{max(16, limits.megabytes)}m"
        return [*java, *_JVM.split(), heap, "-cp", str(folder), mains[0] if mains else name]

    attempt = [*javac, "-encoding", "UTF-8", "-d", ".", f"{name}.java"]
    return Recipe(f"{name}.java", source, [attempt], command, 90)


def _python(source: str, sanitize: bool) -> Recipe:
    python = _interpreter(shutil.which("python3"))
    # The copy is UTF-8, whatever the original declared.
    source = re.sub(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", source)
    check = [python, "-I", "-m", "py_compile", "solution.py"]
    return Recipe("solution.py", source, [check], lambda at, _: [python, f"{at}/solution.py"], 30)


@cache
def _interpreter(launcher: str | None) -> str:
    """The Python behind `python3`, which may be a slow shim. Without one, the one running fxx."""
    if launcher is None:
        return sys.executable
    ask = [launcher, "-I", "-c", "import sys; print(sys.executable)"]
    answer = subprocess.run(ask, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return os.fsdecode(answer.stdout.strip()) or sys.executable


def _tool(variable: str | None, *names: str) -> list[str]:
    chosen = _words(variable) if variable else []
    for name in chosen[:1] or names:
        if path := shutil.which(name):
            return [os.path.abspath(path), *chosen[1:]]
    if chosen:
        raise MissingTool(f"{chosen[0]}, which {variable} names, is not on the PATH")
    raise MissingTool(f"{names[0]} is not on the PATH: install it")


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise MissingTool(f"{variable} cannot be split into words: {error}") from None


RECIPES: dict[str, Callable[[str, bool], Recipe]] = {
    ".c": _c,
    **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", ".C"), _cpp),
    ".java": _java,
    ".py": _python,
    ".rs": _rust,
}
