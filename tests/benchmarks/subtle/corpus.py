"""The mutants that an independent search shows to be wrong, and that are not blatant."""

import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from reference.problem import MAX_CASES, MAX_VALUE, SAMPLE, Case
from tests.benchmarks.subtle.mutants import MAIN, mutant
from tests.programs import GAME

CANDIDATES = 1000
_ORACLE_SECONDS = 3
_ORACLE = Path(__file__).with_name("oracle.cpp").read_text()


@dataclass(frozen=True)
class Fault:
    source: Path
    arbitrary: bool
    held_out: bool


def faults(folder):
    """Built in the folder, or in $FXX_CORPUS, where a later run finds them again."""
    folder = Path(os.environ.get("FXX_CORPUS", folder))
    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(filter(None, threads.map(lambda n: _fault(n, folder), range(CANDIDATES))))


def fails(binary, file):
    """Whether the plain build fails this legal file. It is bounded in time, memory and output."""
    bounded = ["sh", "-c", 'ulimit -t 2; ulimit -v 500000; exec "$0"', binary]
    done = subprocess.run(bounded, input=GAME.oracle.text(file).encode(), capture_output=True)
    return bool(done.returncode) or done.stdout != GAME.oracle.expected(file)


def _fault(number, folder):
    made = mutant(number)
    source, verdict = folder / f"{made.name}.cpp", folder / f"{made.name}.json"
    if not verdict.exists():
        source.write_text(made.solver + MAIN)
        verdict.write_text(json.dumps(_witness(made, source)))
    kept = json.loads(verdict.read_text())
    return kept and Fault(source, made.arbitrary, held_out=number // 5 % 2 == 1)


def _witness(made, source):
    binary = source.with_suffix("")
    subprocess.run(["g++", "-O2", "-w", source, "-o", binary], check=True)
    if fails(binary, SAMPLE) or fails(binary, _careless_test()):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        build = ["g++", "-O2", "-w", f"-DON_CASE={made.on_case}", "-xc++", "-", "-o", "oracle"]
        subprocess.run(build, input=made.solver + _ORACLE, text=True, cwd=scratch, check=True)
        search = ["sh", "-c", f"ulimit -t 9; ulimit -v 500000; exec ./oracle {_ORACLE_SECONDS}"]
        lines = subprocess.run(search, cwd=scratch, capture_output=True).stdout.splitlines()
    file = tuple(Case(*map(int, line.split())) for line in lines)
    return next((each for each in (file[-1:], file) if each and fails(binary, each)), None)


def _careless_test():
    """A fault that one file of random cases finds is not subtle."""
    random = Random(0)
    tops = [30, 1000, 1000, MAX_VALUE] * (MAX_CASES // 4)
    return tuple(Case(*(random.randint(1, n) for n in (top, top // 3, top // 3))) for top in tops)
