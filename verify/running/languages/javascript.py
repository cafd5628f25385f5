"""Make the Recipe for a JavaScript solution, which runs under Node.js."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from verify.errors import CannotRun
from verify.running import system
from verify.running.model import MIB, Limits, Program
from verify.running.names import STEM
from verify.running.recipe import BuildOptions, Recipe, find_tool, output_of
from verify.running.sandbox import installation

SUFFIXES = ".js", ".mjs", ".cjs"
# With FORCE_COLOR set, `console.log` would print numbers in colour.
_ENVIRONMENT = {"NODE_OPTIONS": "", "FORCE_COLOR": "0"}
_NODE_MEGABYTES = 40  # What Node.js needs outside its heap.
# Each thread of Node.js reserves a whole stack. If one cannot start, Node.js may hang.
_ADDRESS_GIBIBYTES = 8
_STACK_KILOBYTES = 250_000  # Just under the smallest stack that system.py gives a program.
_LOCAL_IMPORT = re.compile(r"""\b(?:require|import|from)\s*\(?\s*["'](\.\.?/[^"'\n]*)["']""")
# Writes a package.json that says whether the main file is CommonJS or an ES module. Without one,
# that would depend on the version of Node.js, and on any package.json in a folder above.
_CHOOSE_MODULE_TYPE = """
const [main, packageJson] = process.argv.slice(1);
const source = fs.readFileSync(main, "utf8").replace(/^#!/, "//");
let type = "commonjs";
try { vm.compileFunction(source, ["exports", "require", "module"]); } catch { type = "module"; }
fs.writeFileSync(packageJson, JSON.stringify({ type }));
"""


def recipe(path: Path, limits: Limits, options: BuildOptions) -> Recipe:
    if not system.has_address_space(_ADDRESS_GIBIBYTES * 1024 * MIB):
        need = f"Node.js needs {_ADDRESS_GIBIBYTES} GiB of address space"
        raise CannotRun(f"{path} could not be started: {need}, so raise ulimit -v")
    node = _behind_shim(find_tool(None, "node", "nodejs")[0])
    sources, name = options.sources(path, imports), STEM + path.suffix.lower()
    package_json = "../" * len(sources.home.parts) + "package.json"
    choose = [node, "-e", _CHOOSE_MODULE_TYPE, name, package_json]
    # V8 sizes its heap by the machine's memory, so garbage alone could exceed the limit.
    young = min(16, max(1, limits.megabytes // 32))
    old = max(16, limits.megabytes - _NODE_MEGABYTES - 3 * young)
    flags = [f"--max-semi-space-size={young}", f"--max-old-space-size={old}"]
    flags += [f"--stack-size={_STACK_KILOBYTES}", "--single-threaded-gc"]
    flags += ["--stack-trace-limit=4"]  # Reports show only the end of stderr.

    def program(folder: Path) -> Program:
        return Program(
            str(path),
            [node, *flags, str(folder / name)],
            limits,
            environment=_ENVIRONMENT,
            reopens_stdin="/dev/stdin" in "".join([sources.main, *sources.helpers.values()]),
            start_cost=40,
        )

    stages = [[choose], [[node, "--check", name]]]
    return Recipe(name, sources, stages, program, lambda: installation(node), _ENVIRONMENT)


def imports(file: Path, text: str, home: Path) -> Iterator[Path]:
    """Yield every local path that `require` or `import` could refer to, even if it is missing."""
    for name in _LOCAL_IMPORT.findall(text):
        yield from (file.parent / (name + ending) for ending in ("", ".js", ".json", "/index.js"))


@cache
def _behind_shim(launcher: str) -> str:
    """Return the real Node.js. A version manager's launcher is slow, and needs the user's home."""
    output = output_of([launcher, "-p", "process.execPath"], Path.cwd(), _ENVIRONMENT)
    return output.splitlines()[-1]
