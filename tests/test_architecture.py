import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parent.parent
OURS = {"reference", "fast", "verify"}
POSIX_ONLY = ["resource", "fcntl", "termios", "pwd", "grp"]


# A package imports only from those after it, and from the modules at the top of `verify`.
ORDER = [
    "cli",
    "drafting",
    "hdu5945",
    "zoo",
    "custom",
    "jobs",
    "drawing",
    "reducing",
    "engine",
    "formats",
    "running",
]
# What starts, limits, signals or waits for a process.
PROCESS_MODULES = {"subprocess", "multiprocessing", "resource", "fcntl", "select", "ctypes"}
PROCESS_CALLS = r"\b(os\.(posix_spawn|fork|exec|system|popen|wait|kill|sched_)|signal\.setitimer)"


def imports(folder, pattern="**/*.py"):
    for path in (ROOT / folder).glob(pattern):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def home(name):
    """The package in ORDER that holds an imported name."""
    return max((p for p in ORDER if f"{name}.".startswith(f"verify.{p}.")), key=len, default=None)


def packages(names):
    return {name.partition(".")[0] for name in names}


def in_new_python(code, *args, **options):
    command = [sys.executable, "-c", code, *args]
    return subprocess.run(command, input="1\n9 2 1\n", text=True, capture_output=True, **options)


def test_fast_uses_only_itself_and_the_standard_library():
    assert packages(imports("fast")) - sys.stdlib_module_names == {"fast"}


def test_reference_uses_neither_fast_nor_verify():
    assert packages(imports("reference")) & OURS == {"reference"}


def test_the_order_lists_every_package():
    found = {path.parent.name for path in (ROOT / "verify").glob("*/__init__.py")}
    assert found == set(ORDER)


@pytest.mark.parametrize("package", ORDER)
def test_imports_run_one_way(package):
    names = imports(f"verify/{package}")
    assert set(map(home, names)) <= {None, *ORDER[ORDER.index(package) :]}


def test_only_the_game_and_the_command_line_know_the_game():
    assert {p for p in ORDER if packages(imports(f"verify/{p}")) & OURS - {"verify"}} == {
        "cli",
        "hdu5945",
    }
    at_the_top = list(imports("verify", "*.py"))
    assert packages(at_the_top) & OURS == {"verify"} and not any(map(home, at_the_top))


def test_few_modules_call_the_systems_process_interface():
    def calls(path):
        is_importer = packages(imports(path.parent, path.name)) & PROCESS_MODULES
        return is_importer or re.search(PROCESS_CALLS, path.read_text())

    # fork_server.py is built in with a Python solution.
    found = sorted(
        path.relative_to(ROOT).as_posix() for path in ROOT.glob("verify/**/*.py") if calls(path)
    )
    assert found == [
        f"verify/running/{name}.py"
        for name in ("jail", "languages/fork_server", "relay", "system", "worker")
    ]
    users = [p.name for p in ROOT.glob("verify/**/*.py") if "import jail" in p.read_text()]
    assert sorted(users) == ["system.py", "worker.py"]


def test_one_module_starts_pools_of_threads():
    users = [p.name for p in ROOT.glob("verify/**/*.py") if "PoolExecutor" in p.read_text()]
    assert users == ["threads.py"]


def test_the_shrinker_has_no_clock_and_no_process():
    names = list(imports("verify/engine", "shrink.py"))
    assert packages(names) == {"collections", "contextlib", "itertools", "typing", "verify"}
    assert [name for name in names if home(name)] == ["verify.engine.oracle.Input"]


def sources():
    return [path for folder in OURS for path in (ROOT / folder).rglob("*.py")]


def test_no_import_cycle_not_even_for_types():
    modules = {".".join(p.relative_to(ROOT).with_suffix("").parts): p for p in sources()}
    modules = {name.removesuffix(".__init__"): path for name, path in modules.items()}
    graph = nx.DiGraph()
    for module, path in modules.items():
        for name in imports(path.parent, path.name):
            graph.add_edge(module, name if name in modules else name.rpartition(".")[0])
    assert next(nx.simple_cycles(graph), None) is None


def test_a_public_class_name_has_one_meaning():
    names = Counter(
        n for p in sources() for n in re.findall(r"(?m)^class ([A-Z]\w*)", p.read_text())
    )
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize(
    ("method", "foreign"),
    [("interval", False), ("bfs", False), ("plain-bfs", False), ("dp", False), ("graph", True)],
)
def test_solve_loads_no_third_party_module(method, foreign):
    code = """import sys
before = set(sys.modules)
from verify.cli.main import main
main(sys.argv[1:])
print(*set(sys.modules) - before)"""
    answer, *loaded = in_new_python(code, "solve", "--method", method).stdout.split()
    assert answer == "4"
    assert bool(packages(loaded) - sys.stdlib_module_names - OURS) is foreign


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["solve", "explain", "certify", "prove", "crosscheck", "generate"]
)
def test_commands_that_run_no_program_load_without_posix_modules(command):
    code = f"""import sys
sys.modules.update(dict.fromkeys({POSIX_ONLY}))
from verify.cli.main import main
main(sys.argv[1:])"""
    assert "example:" in in_new_python(code, command, "--help").stdout


@pytest.mark.slow
def test_the_users_own_modules_do_not_shadow_ours(script, save, tmp_path):
    for name in OURS:
        save(f"{name}.py", "raise SystemExit('shadowed')")
    command = [script, "crosscheck", "--seconds", "0.01"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert {path.stem for path in tmp_path.iterdir()} == OURS
