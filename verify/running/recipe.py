"""What a language says about building one solution, and the tools that do it."""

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
from verify.running.sources import Sources, Uses, gather
from verify.running.threads import check_interrupt

MAX_TOOL_SECONDS = 300
# What the main file and its binary are called in a build. No helper is likely to share it.
STEM = "fxx_solution"
# Comments and literals, in languages that write them as C does.
NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


@dataclass(frozen=True)
class BuildOptions:
    """How to build and run. `instrument` and `bits32` are for C and C++ alone."""

    # Contests that use files do not define ONLINE_JUDGE, and their programs rely on that.
    file_io: FileNames | None = None
    instrument: Instrument = Instrument.NONE
    bits32: bool = False
    # The real paths of a class's submissions. No build takes a file from any but its own.
    classmates: frozenset[Path] = frozenset()
    # Headers, and sources to compile with the main file although it does not name them.
    companions: tuple[Path, ...] = ()
    # If there is one, it confines both the build and the program.
    sandbox: Sandbox | None = None
    # The interpreter for Python. By default it is python3, or PyPy if the first line names that.
    python: str | None = None
    # A package's folder that holds, by language, the files to add to a solution.
    included: Path | None = None

    def sources(self, path: Path, uses: Uses, companions: Iterable[Path] = ()) -> Sources:
        """fxx itself copies them for the build, so it has to keep to the sandbox's rules."""
        main = Path(os.path.realpath(path))
        closed = self.classmates | (self.sandbox.secrets if self.sandbox else frozenset())

        def may_use(file: Path) -> bool:
            real = Path(os.path.realpath(file))
            places = {real, *real.parents}
            if self.sandbox and places.isdisjoint([main.parent, self.sandbox.root]):
                return False
            return all(main.is_relative_to(place) for place in places & closed)

        return gather(path, uses, may_use, companions)


# From a command, its folder and its environment: whether it succeeded, and what it printed.
RunTool = Callable[[Sequence[str], Path, Mapping[str, str]], tuple[bool, str]]


@dataclass(frozen=True)
class Recipe:
    """Write the sources, and pass the stages in the main file's folder."""

    file_name: str
    sources: Sources
    # In each stage, the commands are tried until one succeeds.
    stages: list[list[list[str]]]
    # From the built folder to the program.
    program: Callable[[Path], Program]
    # For a sandbox, the files that the tools and the program need beyond the system's.
    installation: Callable[[], Iterable[str]]
    environment: dict[str, str] = field(default_factory=dict)
    # Source files of fxx's own, by name.
    extras: dict[str, str] = field(default_factory=dict)
    # Called before a build, for an environment in which its first command may be quicker.
    shortcut: Callable[[], dict[str, str]] = dict
    # A last step in the built folder. It gives the files from elsewhere that the build read.
    finish: Callable[[Path, RunTool], Iterable[Path]] = lambda *_: ()
    # Other paths that only the tools need, such as the folders of `-I`.
    tools_read: Sequence[str] = ()
    # From the compiler's complaint, what else the user should know.
    advice: Callable[[str], str] = lambda _: ""


Language = Callable[[Path, Limits, BuildOptions], Recipe]


def own_source(name: str) -> str:
    """A file of fxx's that is built in with a solution."""
    return (Path(__file__).with_name("languages") / name).read_text(encoding="utf-8")


def find_tool(variable: str | None, *names: str) -> list[str]:
    """The command that the environment variable holds, or else the first name on the PATH."""
    chosen = words_in(variable) if variable else []
    for name in chosen[:1] or names:
        if path := shutil.which(name):
            return [os.path.abspath(path), *chosen[1:]]
    if chosen:
        raise MissingTool(f"{chosen[0]}, which {variable} names, is not on the PATH")
    raise MissingTool(f"{names[0]} is not on the PATH: install it")


def words_in(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise MissingTool(f"{variable} cannot be split into words: {error}") from None


def run_tool(
    command: Sequence[str], folder: Path, environment: Mapping[str, str] = {}
) -> tuple[bool, str]:
    """Whether the tool succeeded, and what it printed."""
    deadline = time.monotonic() + MAX_TOOL_SECONDS

    def poll() -> None:
        check_interrupt()
        if time.monotonic() > deadline:
            raise CannotRun(f"{command[0]} did not finish in {MAX_TOOL_SECONDS} s")

    code, said = system.run_to_end(command, str(folder), environment, poll)
    if code < 0:
        raise CannotRun(f"{command[0]} was killed: {signal.strsignal(-code)}")
    return code == 0, said.decode(errors="replace")
