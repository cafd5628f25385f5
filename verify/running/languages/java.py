"""Make the build Recipe for a Java solution, whatever its file, class or package is called."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify.errors import CannotRun, DoesNotCompile
from verify.running.model import Limits, Program
from verify.running.recipe import NOT_CODE, BuildOptions, Recipe, RunTool, find_tool, run_tool
from verify.running.sandbox import installation
from verify.running.sources import bundled_source, named_from

_JVM_FLAGS = (
    # The default garbage collector alone would use up the memory limit.
    "-XX:+UseSerialGC -Xms16m -Xmn8m -Xss256m "
    # Leave no file in /tmp. Keep stack traces short, since fxx reads only the end of stderr.
    "-XX:-UsePerfData -XX:MaxJavaStackTraceDepth=6"
)
# In any other locale the JVM cannot open a path that is not ASCII.
_ENVIRONMENT = {"LC_ALL": "C.UTF-8"}
# A symlink to the build folder. The folder's own path may contain ":", which splits a class path.
_LINK = ".classes"
_WARM_JVM = "FxxWarmJvm"  # The class that runs many inputs in one JVM: see running/fork_server.py.
_LISTING = "classes.txt"  # Holds javap's description of the built classes, used to find `main`.
_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$.]+)"
# The signatures of `main`, as javap prints them. The second is allowed since Java 25.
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
    while nested:  # Remove all the {...} blocks, which leaves only the top-level declarations.
        outline, nested = re.subn(r"\{[^{}]*\}", ";", outline)
    # javac wants the file named after its public top-level type.
    public = re.search(r"\bpublic\s+(?:\w+\s+)*?" + _TYPE, outline)
    stem = public[1] if public else "Main"
    jvm = [*java, *_JVM_FLAGS.split(), f"-Xmx{max(16, limits.megabytes)}m"]
    jvm += [] if options.file_io else ["-DONLINE_JUDGE=true"]

    def list_classes(folder: Path, run: RunTool) -> list[Path]:
        classes = [f"./{file.relative_to(folder)}" for file in sorted(folder.rglob("*.class"))]
        listing = _run_or_raise([*javap, *classes], folder, run) if classes else ""
        (folder / _LISTING).write_bytes(listing.encode())
        return []

    def program(folder: Path) -> Program:
        main = _main_class(path, stem, (folder / _LISTING).read_bytes().decode())
        _run_or_raise([*jvm, "-version"], Path("/"))
        argv, links = [*jvm, "-cp", _LINK, main], {_LINK: str(folder)}
        # A warm JVM runs too briefly to gain from the optimising JIT compiler, so turn that off.
        warm = [*jvm, "-XX:TieredStopAtLevel=1", "-cp", _LINK, _WARM_JVM, _LINK, main]
        return Program(
            str(path), argv, limits, None, links, _ENVIRONMENT, start_cost=90, fork_server_argv=warm
        )

    build = [*javac, "-encoding", "UTF-8", "-cp", ".", "-d", ".", f"{stem}.java"]
    build += [f"./{named_from(path, file)}" for file in companions]
    extras = {f"{_WARM_JVM}.java": bundled_source(f"{_WARM_JVM}.java")}
    stages = [[[*build, *extras], build]]  # If the warm JVM does not compile, build without it.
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
    """Treat each capitalised name in the text as a class, and yield the file that would hold it."""
    code = NOT_CODE.sub(" ", text)
    declared = set(re.findall(_TYPE, code))
    for name in sorted(set(re.findall(r"[\w$]+(?:\.[\w$]+)*", code))):
        parts = name.split(".")
        for end, last in enumerate(parts):
            if last[0].isupper() and last not in declared:
                yield (home if end else file.parent).joinpath(*parts[:end], f"{last}.java")


def _main_class(path: Path, stem: str, listing: str) -> str:
    """Return the class in `stem`.java that has a `main` method. Prefer one named after the file."""
    classes = [text for text in listing.split('Compiled from "') if text.startswith(f"{stem}.java")]
    for method in _MAINS:
        mains = [re.findall(_TYPE, text)[0] for text in classes if re.search(method, text)]
        likely = [m for name in (stem, path.stem) for m in mains if m.split(".")[-1] == name]
        if len(mains) > 1 and not likely:
            raise CannotRun(f"{path} has main in {' and '.join(mains)}: make one class public")
        if mains:
            return str((likely or mains)[0])
    raise DoesNotCompile(f"{path} has no `public static void main(String[] args)`")


def _run_or_raise(command: list[str], folder: Path, run: RunTool = run_tool) -> str:
    started, output = run(command, folder, _ENVIRONMENT)
    if not started:
        raise CannotRun(f"{command[0]} could not be started: {output.strip()[:2000]}")
    return output
