"""`fxx prove`: its time, other seeds and versions of Z3, and mutants of the proved solvers."""

import ast
import inspect
import multiprocessing
import resource
import signal
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

from fast import intervals
from reference import table
from tests.benchmarks.measure import FXX, medians, target
from tests.edits import module_at
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.theorems import HINTS, prove

LONG_RUNS = list(product([65537, 999_983, 10**6], [1, 2, 3, 500_001], [1, 32768, 40_000, 200_001]))
OLDEST_Z3 = "z3-solver==4.13.0.0"
ON_THREE_SEEDS = """import z3
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof.theorems import HINTS, prove
found = [prove(name, METHODS[name].load(), seed) for name in HINTS for seed in range(3)]
print(z3.get_version_string(), *(each.status.value for each in found))"""


def proofs(folder):
    runs = {name: ([FXX, "prove", name],) for name in HINTS} | {"all": ([FXX, "prove"],)}
    for name, took in medians(runs, 3).items():
        limit = 45 if name == "all" else 15
        target(took < limit, f"fxx prove, {name}: {took:.1f} s (under {limit})")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "-q", OLDEST_Z3], check=True)
    for python in folder / "bin/python", sys.executable:
        root = Path(__file__).parents[2]
        said = subprocess.check_output([python, "-c", ON_THREE_SEEDS], cwd=root, text=True)
        version, *standings = said.split()
        target(set(standings) == {"proved"}, f"Z3 {version}: {dict(Counter(standings))}")


def mutants(source, folder):
    """universalmutator's mutants that parse, one for each distinct syntax tree."""
    folder.mkdir()
    mutate = Path(sys.executable).with_name("mutate")
    command = [mutate, source, "python", "--noCheck", "--mutantDir", folder]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    seen = {ast.dump(ast.parse(source.read_bytes()))}
    for path in sorted(folder.glob("*.mutant.*")):
        try:
            compile(tree := ast.parse(path.read_bytes()), path, "exec")
        except SyntaxError:
            continue
        if ast.dump(tree) not in seen:
            yield path
        seen.add(ast.dump(tree))


def changes_an_answer(path, seconds=10, largest=10**6):
    """In a process of its own, since a mutant may never end."""

    def compare():
        signal.alarm(seconds)
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        sys.stderr = None
        module = module_at(path)
        solver, top = module.fewest_moves, max(1, min(100, module.MAX_X))
        for k, t in product(range(1, 10), range(10)):
            for x, right in enumerate(table.answers(top, k, t).tolist()[1:], 1):
                try:
                    assert solver(x, k, t) == right != table.UNSOLVABLE
                except ValueError:
                    assert right == table.UNSOLVABLE
        # Some lines of `bfs` matter only on runs longer than a piece.
        for case in LONG_RUNS if path.name.startswith("bfs") else ():
            assert case[0] > largest or solver(*case) == intervals.fewest_moves(*case)

    child = multiprocessing.get_context("fork").Process(target=compare)
    child.start()
    child.join()
    return child.exitcode != 0


def standing(solver, path):
    try:
        return prove(solver, module_at(path)).status.value
    except NotUnderstood:
        return "not understood"
    except Exception as error:  # Mostly on import.
        return type(error).__name__


def proof_mutants(folder):
    for solver in HINTS:
        source = Path(inspect.getfile(METHODS[solver].load()))
        assert not changes_an_answer(source)
        paths = list(mutants(source, folder / solver))
        standings = {path: standing(solver, path) for path in paths if changes_an_answer(path)}
        # A proved one may only be slow, so it gets more time and shorter runs.
        found = Counter(
            s for p, s in standings.items() if s != "proved" or changes_an_answer(p, 60, 10**5)
        )
        summary = f"of {len(paths)} mutants, {found.total()} change an answer: {dict(found)}"
        target(not found["proved"], f"{solver}: {summary}")
