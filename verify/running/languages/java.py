"""Make the build Recipe for a Java solution, whatever its file, class or package is called.

Kotlin shares the part that finds the main class and starts the JVM.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.errors import CannotRun, DoesNotCompile
from verify.running.model import Limits, Program
from verify.running.recipe import NOT_CODE, BuildOptions, Recipe, RunTool, find_tool, output_of
from verify.running.sandbox import installation
from verify.running.sources import Sources, bundled_source, named_from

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
_WARM_JVM_SOURCE = f"{_WARM_JVM}.java"
_LISTING = "classes.txt"  # Holds javap's description of the built classes, used to find `main`.
_TYPE = r"\b(?:class|interface|enum|record)\s+([\w$.]+)"
# The signatures of `main`, as javap prints them. The second is allowed since Java 25.
_MAINS = (
    r"public static [\w ]*void main\(java\.lang\.String(\[\]|\.\.\.)\)",
    r"void main\((java\.lang\.String(\[\]|\.\.\.))?\)",
)


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    javac = find_tool(None, "javac")
    companions = [file for file in options.companions if file.suffix == ".java"]
    sources = options.sources(path, _classes_named, companions)
    outline, nested = NOT_CODE.sub(" ", sources.main), 1
    while nested:  # Remove all the {...} blocks, which leaves only the top-level declarations.
        outline, nested = re.subn(r"\{[^{}]*\}", ";", outline)
    # javac wants the file named after its public top-level type.
    public = re.search(r"\bpublic\s+(?:\w+\s+)*?" + _TYPE, outline)
    name = f"{public[1] if public else 'Main'}.java"
    build = [*javac, "-encoding", "UTF-8", "-cp", ".", "-d", ".", name]
    build += [f"./{named_from(path, file)}" for file in companions]
    # If the warm JVM does not compile, build without it.
    return on_jvm(path, limits, options, name, sources, [[[*build, _WARM_JVM_SOURCE], build]])


def warm_jvm_build() -> list[str]:
    """Return the command that compiles the warm JVM alone, out of sight of the user's classes."""
    return [*find_tool(None, "javac"), "-cp", "no-classes", "-d", ".", _WARM_JVM_SOURCE]


def on_jvm(
    path: Path,
    limits: Limits,
    options: BuildOptions,
    file_name: str,
    sources: Sources,
    stages: list[list[list[str]]],
    jars: Sequence[Path] = (),
) -> Recipe:
    """Return the Recipe for `stages` that write class files. The program also needs `jars`."""
    javac, java = find_tool(None, "javac"), find_tool(None, "java")
    javap = find_tool(None, "javap", str(Path(os.path.realpath(javac[0])).with_name("javap")))
    jvm = [*java, *_JVM_FLAGS.split(), f"-Xmx{max(16, limits.megabytes)}m"]
    jvm += [] if options.file_io else ["-DONLINE_JUDGE=true"]

    def list_classes(folder: Path, run: RunTool) -> list[Path]:
        classes = [f"./{file.relative_to(folder)}" for file in sorted(folder.rglob("*.class"))]
        listing = output_of([*javap, *classes], folder, _ENVIRONMENT, run) if classes else ""
        (folder / _LISTING).write_bytes(listing.encode())
        return []

    def program(folder: Path) -> Program:
        main = _main_class(path, Path(file_name), (folder / _LISTING).read_bytes().decode())
        output_of([*jvm, "-version"], Path("/"), _ENVIRONMENT)
        links = {_LINK: str(folder)} | {f".{jar.name}": str(jar.resolve()) for jar in jars}
        class_path = ["-cp", os.pathsep.join(links)]
        argv = [*jvm, *class_path, main]
        # A warm JVM runs too briefly to gain from the optimising JIT compiler, so turn that off.
        warm = [*jvm, "-XX:TieredStopAtLevel=1", *class_path, _WARM_JVM, _LINK, main]
        return Program(
            str(path), argv, limits, None, links, _ENVIRONMENT, start_cost=90, fork_server_argv=warm
        )

    def installed() -> list[str]:
        tools = (file for tool in (javac, java, javap) for file in installation(tool[0]))
        return [*tools, *(str(jar.resolve()) for jar in jars)]

    extras = {_WARM_JVM_SOURCE: bundled_source(_WARM_JVM_SOURCE)}
    return Recipe(
        file_name, sources, stages, program, installed, _ENVIRONMENT, extras, finish=list_classes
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


def _main_class(path: Path, copy: Path, listing: str) -> str:
    """Return the class in the file `copy` that has a `main`. Prefer one named after the file."""
    is_kotlin = copy.suffix == ".kt"
    names = [f"{copy.stem[0].upper()}{copy.stem[1:]}Kt"] if is_kotlin else [copy.stem, path.stem]
    classes = [text for text in listing.split('Compiled from "') if text.startswith(copy.name)]
    for method in _MAINS:
        mains = [re.findall(_TYPE, text)[0] for text in classes if re.search(method, text)]
        likely = [m for name in names for m in mains if m.split(".")[-1] == name]
        if len(mains) > 1 and not likely:
            advice = "keep only one" if is_kotlin else "make one class public"
            raise CannotRun(f"{path} has main in {' and '.join(mains)}: {advice}")
        if mains:
            return str((likely or mains)[0])
    wanted = "fun main()" if is_kotlin else "public static void main(String[] args)"
    raise DoesNotCompile(f"{path} has no `{wanted}`")
