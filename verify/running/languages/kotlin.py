"""Make the build Recipe for a Kotlin solution. Once it is compiled, it runs as Java does."""

import os
import re
from dataclasses import replace
from pathlib import Path

from verify.errors import MissingTool
from verify.running.languages import java
from verify.running.model import Limits
from verify.running.recipe import BuildOptions, Recipe, find_tool

# Before Kotlin 1.8, the last two held a part of the standard library.
_LIBRARIES = "kotlin-stdlib.jar", "kotlin-stdlib-jdk7.jar", "kotlin-stdlib-jdk8.jar"
# The compiler runs too briefly to gain from the optimising JIT compiler. These halve its time.
_COMPILER_JVM_FLAGS = "-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    home = _home(find_tool(None, "kotlinc")[0])
    sources = options.sources_of_a_package(path)
    # Kotlin names a class after the file, so keep only the characters that are safe there.
    name = re.sub("[^A-Za-z0-9]", "_", path.stem) + ".kt"
    alone = [str(home / "bin/kotlinc"), "-nowarn", "-d", ".", name]
    together = [*alone, *(f"./{helper}" for helper in sources.helpers)]
    stages = [[alone, together] if sources.helpers else [alone], [java.warm_jvm_build()]]
    jars = [jar for library in _LIBRARIES if (jar := home / "lib" / library).exists()]
    on_jvm = java.on_jvm(path, limits, options, name, sources, stages, jars)
    variables = {"JAVA_OPTS": _COMPILER_JVM_FLAGS, "JAVACMD": find_tool(None, "java")[0]}
    return replace(
        on_jvm,
        environment=on_jvm.environment | variables,
        tools_read=[str(home / part) for part in ("bin", "lib", "build.txt")],
        may_cure=lambda _, failures: "unresolved reference" in failures[0].lower(),
    )


def _home(launcher: str) -> Path:
    """Return the folder of Kotlin's own files. Homebrew and conda-forge keep them in libexec."""
    prefix = Path(os.path.realpath(launcher)).parent.parent
    for home in prefix, prefix / "libexec", prefix / "libexec/kotlin":
        if (home / "lib" / _LIBRARIES[0]).is_file():
            return home
    raise MissingTool(
        f"{launcher} has no lib/{_LIBRARIES[0]} near it: put the bin folder of Kotlin's own "
        "installation first on the PATH"
    )
