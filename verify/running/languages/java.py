"""Java, with any class name or package."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify.errors import CannotRun, DoesNotCompile
from verify.running.model import Limits, Program
from verify.running.recipe import (
    NOT_CODE,
    BuildOptions,
    Recipe,
    RunTool,
    find_tool,
    own_source,
    run_tool,
)
from verify.running.sandbox import installation
from verify.running.sources import named_from

_JVM = (
    # The default collector alone would use up the memory limit.
    "-XX:+UseSerialGC -Xms16m -Xmn8m -Xss256m "
    # No file left in /tmp by a killed JVM, and a trace short enough to show the exception's name.
    "-XX:-UsePerfData -XX:MaxJavaStackTraceDepth=6"
)
# In any other locale the JVM cannot open a path that is not ASCII.
_ENVIRONMENT = {"LC_ALL": "C.UTF-8"}
# A class path cannot hold a colon, so the program reaches its classes through a link.
_LINK = ".classes"
_PACK = "FxxWarmJvm"
_LISTING = "classes.txt"
_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$.]+)"
# As javap prints them. The second kind is allowed since Java 25.
_MAINS = (
    r"public static [\w ]*void main\(java\.lang\.String(\[\]|\.\.\.)\)",
    r"void main\((java\.lang\.String(\[\]|\.\.\.))?\)",
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    javac, java = find_tool(None, "javac"), find_tool(None, "java")
    javap = find_tool(None, "javap", str(Path(os.path.realpath(javac[0])).with_name("javap")))
    companions = [file for file in options.companions if file.suffix == ".java"]
    sources = options.sources(path, _classes_named, companions)
    outline, nested = NOT_CODE.sub(" ", sources.main), 1
    while nested:
        outline, nested = re.subn(r"\{[^{}]*\}", ";", outline)
    # javac wants the file named after its public top-level type.
    public = re.search(r"\bpublic\s+(?:\w+\s+)*?" + _TYPE, outline)
    stem = public[1] if public else "Main"
    jvm = [*java, *_JVM.split(), f"-Xmx{max(16, limits.megabytes)}m"]
    jvm += [] if options.file_io else ["-DONLINE_JUDGE=true"]

    def list_classes(folder: Path, run: RunTool) -> list[Path]:
        classes = [f"./{each.relative_to(folder)}" for each in sorted(folder.rglob("*.class"))]
        listing = _succeed([*javap, *classes], folder, run) if classes else ""
        (folder / _LISTING).write_bytes(listing.encode())
        return []

    def program(folder: Path) -> Program:
        main = _main_class(path, stem, (folder / _LISTING).read_bytes().decode())
        _succeed([*jvm, "-version"], Path("/"))
        argv, links = [*jvm, "-cp", _LINK, main], {_LINK: str(folder)}
        # A pack is over too soon to gain from the optimising compiler.
        fork_server_argv = [*jvm, "-XX:TieredStopAtLevel=1", "-cp", _LINK, _PACK, _LINK, main]
        return Program(
            str(path),
            argv,
            limits,
            None,
            links,
            _ENVIRONMENT,
            start_cost=90,
            fork_server_argv=fork_server_argv,
        )

    build = [*javac, "-encoding", "UTF-8", "-cp", ".", "-d", ".", f"{stem}.java"]
    build += [f"./{named_from(path, file)}" for file in companions]
    extras = {f"{_PACK}.java": own_source(f"{_PACK}.java")}
    stages = [[[*build, *extras], build]]
    return Recipe(
        f"{stem}.java",
        sources,
        stages,
        program,
        lambda: [file for tool in (javac, java, javap) for file in installation(tool[0])],
        _ENVIRONMENT,
        extras,
        finish=list_classes,
    )


def _classes_named(file: Path, text: str, home: Path) -> Iterator[Path]:
    code = NOT_CODE.sub(" ", text)
    declared = set(re.findall(_TYPE, code))
    for name in sorted(set(re.findall(r"[\w$]+(?:\.[\w$]+)*", code))):
        parts = name.split(".")
        for end, last in enumerate(parts):
            if last[0].isupper() and last not in declared:
                yield (home if end else file.parent).joinpath(*parts[:end], f"{last}.java")


def _main_class(path: Path, stem: str, listing: str) -> str:
    blocks = [each for each in listing.split('Compiled from "') if each.startswith(f"{stem}.java")]
    for method in _MAINS:
        mains = [re.findall(_TYPE, each)[0] for each in blocks if re.search(method, each)]
        likely = [m for name in (stem, path.stem) for m in mains if m.split(".")[-1] == name]
        if len(mains) > 1 and not likely:
            raise CannotRun(f"{path} has main in {' and '.join(mains)}: make one class public")
        if mains:
            return str((likely or mains)[0])
    raise DoesNotCompile(f"{path} has no `public static void main(String[] args)`")


def _succeed(command: list[str], folder: Path, run: RunTool = run_tool) -> str:
    started, words = run(command, folder, _ENVIRONMENT)
    if not started:
        raise CannotRun(f"{command[0]} could not be started: {words.strip()[:2000]}")
    return words
