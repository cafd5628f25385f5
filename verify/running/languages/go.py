"""Make the build Recipe for a Go solution, which may import only the standard library."""

import re
import shutil
import threading
from functools import cache as remembered
from pathlib import Path

from verify.running import cache
from verify.running.model import Limits, Program
from verify.running.names import STEM
from verify.running.recipe import BuildOptions, Recipe, RunTool, find_tool, output_of

# These keep the user's settings and the network out of the build.
_ENVIRONMENT = {"GOENV": "off", "GOWORK": "off", "GOPROXY": "off", "GOTOOLCHAIN": "local"}
_ENVIRONMENT |= {"GO111MODULE": "on", "CGO_ENABLED": "0", "GOFLAGS": "", "GOOS": "", "GOARCH": ""}
# Go compiles its standard library on demand, which takes over ten seconds. So fxx compiles these
# packages once. Each build gets a copy of the result, which keeps it from affecting other builds.
_COMMON_PACKAGES = (
    "bufio bytes container/heap container/list fmt io/ioutil log math/big math/rand os sort strings"
)
_GO_CACHE = f".{STEM}_cache"
_LOCK = threading.Lock()


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    root, version = _root_and_version(find_tool(None, "go")[0])
    go_build = [f"{root}/bin/go", "build", "-trimpath"]
    sources = options.sources_of_a_package(path)
    alone = [*go_build, "-buildmode=exe", "-o", STEM, f"./{STEM}.go"]
    others = [f"./{name}" for name in sources.helpers if re.fullmatch(r"[^/]+(?<!_test)\.go", name)]

    def compile_library(folder: Path) -> list[Path]:
        variables = _ENVIRONMENT | _folders(folder) | {"TMPDIR": str(folder.parent)}
        (folder / "go.mod").write_text(_module(version))
        output_of([*go_build, *_COMMON_PACKAGES.split()], folder, variables)
        return []

    def copy_library(folder: Path) -> dict[str, str]:
        with _LOCK:
            library = cache.entry(repr((go_build, version, _COMMON_PACKAGES)), compile_library)
        shutil.copytree(library / _GO_CACHE, folder / _GO_CACHE)
        return _folders(folder)

    def delete_library(folder: Path, _: RunTool) -> list[Path]:
        shutil.rmtree(folder / _GO_CACHE)
        return []

    def program(folder: Path) -> Program:
        # The garbage collector would use CPU time on every idle core, and would let the heap grow
        # to twice its live size, whatever the memory limit.
        environment = {"GOMAXPROCS": "1", "GOMEMLIMIT": str(limits.memory_bytes * 7 // 8)}
        return Program(
            str(path), [str(folder / STEM)], limits, environment=environment, start_cost=2
        )

    return Recipe(
        f"{STEM}.go",
        sources,
        [[alone, [*alone, *others]] if others else [alone]],
        program,
        list,
        _ENVIRONMENT,
        extras={"go.mod": _module(version)},
        prepare=copy_library,
        finish=delete_library,
        tools_read=[root],
        may_cure=lambda _, failures: "undefined" in failures[0] or "missing method" in failures[0],
    )


@remembered
def _root_and_version(launcher: str) -> tuple[str, str]:
    """Return Go's own folder and its version, such as "1.22". `launcher` may be only a shim."""
    output = output_of([launcher, "env", "GOROOT", "GOVERSION"], Path.cwd(), _ENVIRONMENT)
    root, version = output.splitlines()[-2:]
    # Versions before 1.16 print an empty line here.
    return root, next(iter(re.findall(r"\d+\.\d+", version)), "1.15")


def _module(version: str) -> str:
    """Return a go.mod that allows the newest syntax, and hides any go.mod in a folder above."""
    return f"module solution\ngo {version}\n"


def _folders(build: Path) -> dict[str, str]:
    return {"GOCACHE": str(build / _GO_CACHE), "GOPATH": "/nonexistent"}
