"""What a language says about one solution."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from verify.running.model import Limits, Program
from verify.running.sources import Sources

# What the main file and its binary are called in a build. No helper is likely to share it.
STEM = "fxx_solution"
# Comments and literals, in languages that write them as C does.
NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


@dataclass(frozen=True)
class Flavour:
    """How to build and run. All but `file_io` is for C and C++ alone."""

    # Contests that use files do not define ONLINE_JUDGE, and their programs rely on that.
    file_io: str | None = None
    sanitize: bool = False
    bits32: bool = False
    trace: bool = False


@dataclass(frozen=True)
class Recipe:
    """Write the sources, and pass the stages in the main file's folder."""

    file_name: str
    sources: Sources
    # In each stage, the commands are tried until one succeeds.
    stages: list[list[list[str]]]
    # From the built folder to the program.
    program: Callable[[Path], Program]
    environment: dict[str, str] = field(default_factory=dict)
    # Source files of fxx's own, by name.
    extras: dict[str, str] = field(default_factory=dict)
    # A last step in the built folder. It gives the files from elsewhere that the build read.
    finish: Callable[[Path], Iterable[Path]] = lambda _: ()
    # From the compiler's complaint, what else the user should know.
    advice: Callable[[str], str] = lambda _: ""


Language = Callable[[Path, Limits, Flavour], Recipe]
