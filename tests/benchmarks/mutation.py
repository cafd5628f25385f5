"""The mutation score of the default data, beside uniform random data of the same size."""

import difflib
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

from reference.problem import MAX_VALUE, SAMPLE
from tests.benchmarks.measure import note, target
from tests.programs import GAME, load, searched
from verify import zoo
from verify.engine.selection import DEFAULT_TESTS
from verify.engine.trials import Judge, Task
from verify.errors import CannotRun
from verify.hdu5945.families import Rng, draw_case
from verify.hdu5945.selection import plan
from verify.running.pool import Pool
from verify.running.verdicts import Verdict

LONG_STRESS_SECONDS = 20


def mutants(source, folder):
    """universalmutator's mutants that compile, one for each distinct binary."""
    folder.mkdir()
    mutate = Path(sys.executable).with_name("mutate")
    command = [mutate, source, "cpp", "--noCheck", "--mutantDir", folder]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    seen = set()
    for path in [source, *sorted(folder.glob("*.mutant.*"))]:
        try:
            program = load(path)
        except CannotRun:
            continue
        digest = sha256(Path(program.argv[0]).read_bytes()).digest()
        if digest not in seen and path != source:
            yield program
        seen.add(digest)


def first_failure(pool, program, files):
    trials = Judge(GAME.oracle, pool).attempt(Task(program, file) for file in files)
    return next((trial.verdict for trial in trials if trial.verdict is not Verdict.AC), None)


def change(source, mutant):
    lines = difflib.ndiff(source.read_text().splitlines(), Path(mutant).read_text().splitlines())
    return " ".join(" ".join(line.split()) for line in lines if line[0] in "+-")


def mutation(folder):
    ours = [test.file for test in plan(0, DEFAULT_TESTS)]
    draw = Rng(0)
    uniform = [SAMPLE]
    uniform += [tuple(draw_case("uniform", draw, MAX_VALUE) for _ in file) for file in ours[1:]]
    sources = [solution.path for solution in zoo.right() if solution.path.suffix == ".cpp"]
    with ThreadPoolExecutor() as threads:
        samples = list(threads.map(lambda s: list(mutants(s, folder / s.stem)), sources))
    total = Counter()
    for source, programs in zip(sources, samples, strict=True):
        count = Counter(mutants=len(programs))
        for program in programs:
            with Pool() as pool:
                verdict = first_failure(pool, program, ours)
                by_uniform = first_failure(pool, program, uniform)
                found = searched(program, LONG_STRESS_SECONDS, 1).finding
            if found:
                count.update(refuted=1, ours=bool(verdict), uniform=bool(by_uniform))
            if found and not verdict:
                note(f"data misses {change(source, program.name)}: {found.trial.input[:2]}")
            if (verdict or by_uniform) and not found:
                note(f"stress misses {change(source, program.name)}")
        note(f"{source.name}: {dict(count)}")
        total += count
    killed, refuted = total["ours"], total["refuted"]
    target(killed == refuted, f"of {total['mutants']} mutants, {refuted} refuted, {killed} killed")
    note(f"uniform random data kills {total['uniform']} ({total['uniform'] / refuted:.0%})")
