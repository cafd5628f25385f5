"""Rust, without cargo."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from verify.running.model import Limits, Program
from verify.running.recipe import STEM, BuildOptions, Recipe, find_tool, own_source, run_tool
from verify.running.sandbox import installation


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    flags = ["-O", "--edition=2021", "--cfg", "ONLINE_JUDGE", f"{STEM}.rs", "-o", STEM]
    (rustc,) = find_tool(None, "rustc")
    build = [_behind_rustup(rustc) if options.sandbox else rustc, *flags]
    # It links by way of the C compiler, which can take this file too.
    hooks = f"{STEM}_hooks.c"
    stages = [[[*build, "-C", f"link-arg={hooks}", "-C", "link-arg=-lc"], build]]

    def program(folder: Path) -> Program:
        return Program(
            str(path), [str(folder / STEM)], limits, fork_server_argv=[str(folder / STEM)]
        )

    sources = options.sources(path, _modules)
    extras = {hooks: own_source("fork_server.c")}

    def tools() -> list[str]:
        return [*installation(build[0]), *installation(find_tool(None, "cc")[0])]

    return Recipe(f"{STEM}.rs", sources, stages, program, tools, extras=extras)


@cache
def _behind_rustup(launcher: str) -> str:
    """rustup's `rustc` reads its settings in the user's home, which a sandbox hides."""
    works, said = run_tool([launcher, "--print", "sysroot"], Path.cwd())
    compiler = Path(said.strip().rpartition("\n")[2], "bin/rustc")
    return str(compiler) if works and compiler.is_file() else launcher


def _modules(file: Path, text: str, home: Path) -> Iterator[Path]:
    for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
        for at in file.parent, file.with_suffix(""):
            yield from (at / f"{name}.rs", at / name / "mod.rs")
    for name in re.findall(r'(?:\binclude\w*!\(|#\[path\s*=)\s*"([^"/][^"]*)"', text):
        yield file.parent / name
