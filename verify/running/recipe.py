"""Define the Recipe, which says how to build one solution, and find and run build tools.

Each module in languages/ makes a Recipe from a source file, and build.py carries it out.
"""

import os
import re
import shlex
import shutil
import signal
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify.errors import CannotRun, MissingTool
from verify.running import system
from verify.running.model import FileNames, Instrument, Limits, Program
from verify.running.sandbox import Sandbox
from verify.running.sources import Sources, Uses, gather, text_or_nothing
from verify.running.threads import check_interrupt

MAX_TOOL_SECONDS = 300
# Matches comments, strings and character literals, in languages that write them as C does.
NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_MAIN = re.compile(r"\bmain\s*\(")


@dataclass(frozen=True)
class BuildOptions:
    """Options for building and running. `instrument` and `bits32` apply only to C and C++."""

    # Files that replace stdin and stdout. With them, the build does not define ONLINE_JUDGE.
    file_io: FileNames | None = None
    instrument: Instrument = Instrument.NONE
    bits32: bool = False
    # The real paths of all students' submissions. A build may not use another student's files.
    classmates: frozenset[Path] = frozenset()
    # Headers and sources to build with the main file, even if it does not refer to them.
    companions: tuple[Path, ...] = ()
    sandbox: Sandbox | None = None  # If set, it confines both the build and the program.
    # The interpreter for Python. By default it is python3, or PyPy if the first line names that.
    python: str | None = None
    # A problem package's `include` folder, whose files are added to the solution: see included.py.
    included: Path | None = None

    def sources(self, path: Path, uses: Uses, companions: Iterable[Path] = ()) -> Sources:
        """Read the solution's source files, except any that it is not allowed to use."""
        # This code runs outside the sandbox, so it must itself skip the files that a sandbox hides.
        main = Path(os.path.realpath(path))
        forbidden = self.classmates | (self.sandbox.secrets if self.sandbox else frozenset())

        def may_use(file: Path) -> bool:
            real = Path(os.path.realpath(file))
            places = {real, *real.parents}
            if self.sandbox and places.isdisjoint([main.parent, self.sandbox.root]):
                return False
            return all(main.is_relative_to(place) for place in places & forbidden)

        return gather(path, uses, may_use, companions)

    def sources_of_a_package(self, path: Path) -> Sources:
        """Read a Go or Kotlin file and the files that it can use without naming them.

        These are the companions in its language, and the files beside it that have no `main`.
        """
        beside = Path(os.path.realpath(path)).parent.glob(f"*{path.suffix}")
        files = [file for file in sorted(beside) if text_or_nothing(file) and not has_main(file)]
        files += [file for file in self.companions if file.suffix == path.suffix]
        return self.sources(path, lambda *_: (), files)


# A function like `run_tool`, which may run the command in a sandbox.
RunTool = Callable[[Sequence[str], Path, Mapping[str, str]], tuple[bool, str]]


@dataclass(frozen=True)
class Recipe:
    """How to build a solution: write out its sources, then run the stages beside the main file."""

    file_name: str  # The name of the main file in the build.
    sources: Sources
    # Each stage, such as compiling or linking, lists commands that are tried until one succeeds.
    stages: list[list[list[str]]]
    program: Callable[[Path], Program]  # Makes the Program from the folder of the finished build.
    # Lists the non-system paths that a sandbox must show to the tools and to the program.
    installation: Callable[[], Iterable[str]]
    environment: dict[str, str] = field(default_factory=dict)
    # The source files that fxx adds, such as the fork server, from name to text.
    extras: dict[str, str] = field(default_factory=dict)
    # Returns environment variables that may speed up the first command: see precompiled.py.
    shortcut: Callable[[], dict[str, str]] = dict
    # Runs in the build folder before the stages, and returns more environment variables for them.
    prepare: Callable[[Path], dict[str, str]] = lambda _: {}
    # Runs after the stages, and returns the files outside the build folder that the build read.
    finish: Callable[[Path, RunTool], Iterable[Path]] = lambda *_: ()
    tools_read: Sequence[str] = ()  # Paths that only the tools need, such as the folders of `-I`.
    # Takes the compiler's error output, and returns a hint for the user or "".
    advice: Callable[[str], str] = lambda _: ""
    # Takes a command and the outputs of its stage's failed commands. If false, it is not tried.
    may_cure: Callable[[Sequence[str], Sequence[str]], bool] = lambda *_: True
    # Takes the output of a command that succeeded, and returns its lines for `Program.warnings`.
    warnings: Callable[[str], Iterable[str]] = lambda _: ()


Language = Callable[[Path, Limits, BuildOptions], Recipe]


def has_main(path: Path) -> bool:
    return bool(_MAIN.search(NOT_CODE.sub(" ", text_or_nothing(path))))


def find_tool(variable: str | None, *names: str) -> list[str]:
    """Return the command in the environment variable, or else the first of `names` on the PATH."""
    chosen = args_in(variable) if variable else []
    for name in chosen[:1] or names:
        if path := shutil.which(name):
            return [os.path.abspath(path), *chosen[1:]]
    if chosen:
        raise MissingTool(f"{chosen[0]}, which {variable} names, is not on the PATH")
    raise MissingTool(f"{names[0]} is not on the PATH: install it")


def args_in(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise MissingTool(f"{variable} cannot be split into words: {error}") from None


def run_tool(
    command: Sequence[str], folder: Path, environment: Mapping[str, str] = {}
) -> tuple[bool, str]:
    """Run a command in `folder`. Return whether it succeeded, and its stdout and stderr."""
    deadline = time.monotonic() + MAX_TOOL_SECONDS

    def poll() -> None:
        check_interrupt()
        if time.monotonic() > deadline:
            raise CannotRun(f"{command[0]} did not finish in {MAX_TOOL_SECONDS} s")

    code, output = system.run_to_end(command, str(folder), environment, poll)
    if code < 0:
        raise CannotRun(f"{command[0]} was killed: {signal.strsignal(-code)}")
    return code == 0, output.decode(errors="replace")


def output_of(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str] = {},
    run: RunTool = run_tool,
) -> str:
    """Return the output of a command that does not depend on the solution, and so must succeed."""
    succeeded, output = run(command, folder, environment)
    if not succeeded:
        raise CannotRun(f"{command[0]} could not be started: {output.strip()[:2000]}")
    return output
