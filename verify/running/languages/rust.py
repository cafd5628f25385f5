"""Make the build Recipe for a Rust solution, which is compiled by rustc without cargo."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from verify.running.model import Limits, Program
from verify.running.names import STEM
from verify.running.recipe import BuildOptions, Recipe, find_tool, run_tool
from verify.running.sandbox import installation
from verify.running.sources import bundled_source

MODULE = re.compile(r"\bmod\s+(\w+)\s*;")


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    flags = ["-O", "--edition=2021", "--cfg", "ONLINE_JUDGE", f"{STEM}.rs", "-o", STEM]
    (rustc,) = find_tool(None, "rustc")
    build = [_behind_rustup(rustc) if options.sandbox else rustc, *flags]
    # rustc links with the C compiler, so the fork server's C source can be a linker argument.
    hooks = f"{STEM}_hooks.c"
    stages = [[[*build, "-C", f"link-arg={hooks}", "-C", "link-arg=-lc"], build]]

    def program(folder: Path) -> Program:
        argv = [str(folder / STEM)]
        return Program(str(path), argv, limits, fork_server_argv=argv)

    sources = options.sources(path, _files_used)
    extras = {hooks: bundled_source("fork_server.c")}

    def tools() -> list[str]:
        return [*installation(build[0]), *installation(find_tool(None, "cc")[0])]

    return Recipe(f"{STEM}.rs", sources, stages, program, tools, extras=extras)


@cache
def _behind_rustup(launcher: str) -> str:
    """Return the real rustc. rustup's launcher needs the user's home, which a sandbox hides."""
    works, output = run_tool([launcher, "--print", "sysroot"], Path.cwd())
    compiler = Path(output.strip().rpartition("\n")[2], "bin/rustc")
    return str(compiler) if works and compiler.is_file() else launcher


def _files_used(file: Path, text: str, home: Path) -> Iterator[Path]:
    for name in MODULE.findall(text):
        for folder in file.parent, file.with_suffix(""):
            yield from (folder / f"{name}.rs", folder / name / "mod.rs")
    for name in re.findall(r'(?:\binclude\w*!\(|#\[path\s*=)\s*"([^"/][^"]*)"', text):
        yield file.parent / name
