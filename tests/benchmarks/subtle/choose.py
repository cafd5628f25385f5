"""Choose the cases of verify/hdu5945/chosen.txt: `python -m tests.benchmarks.subtle.choose`.

An edit under a condition on the case fails just where the bare edit fails and the condition holds.
So each bare edit is run once on a pool of cases, and is then crossed with conditions of its own.
No mutant of the benchmark is read.
"""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np

from reference.problem import MAX_CASES
from tests.benchmarks.subtle.mutants import RIGHT, case_condition, single_edits
from verify.engine.selection import DEFAULT_TESTS
from verify.hdu5945 import batches, sampling, selection

FILES = 5
_LINEAR_EDITS = 40
_FAULTS = 120_000
_MARKS = Path(__file__).with_name("marks.cpp").read_text()


def failures(solver, rows):
    text = "".join(
        f"{x} {k} {t} {a}\n" for x, k, t, a in np.c_[rows, batches.answers(rows)].tolist()
    )
    with tempfile.TemporaryDirectory() as scratch:
        build = ["g++", "-O2", "-w", "-include", "algorithm", "-xc++", "-", "-o", "marks"]
        subprocess.run(build, input=solver + _MARKS, text=True, cwd=scratch, check=True)
        run = ["sh", "-c", "ulimit -t 15; ulimit -v 500000; exec ./marks"]
        said = subprocess.run(run, input=text.encode(), cwd=scratch, capture_output=True).stdout
    return np.frombuffer(said, np.uint8) == ord("1") if len(said) == len(rows) else None


def holds(condition, rows):
    values = dict(zip("xkt", rows.T, strict=True))
    return np.all([eval(a.replace("/", "//"), values) for a in condition.split("&&")], axis=0)


def escapes(marks, rows, known):
    """For each made-up fault that the first `known` cases miss, the other cases that kill it."""
    random, seen = Random(0), {}
    for _ in range(_FAULTS):
        atoms = [case_condition(random) for _ in range(random.choice([1, 2, 2]))]
        if not any(arbitrary for _, arbitrary in atoms):
            for text, _ in atoms:
                if text not in seen:
                    seen[text] = np.packbits(holds(text, rows))
            masks = (np.unpackbits(seen[text], count=len(rows)).view(bool) for text, _ in atoms)
            killers = np.flatnonzero(np.logical_and.reduce([random.choice(marks), *masks]))
            if len(killers) and killers[0] >= known:
                yield killers


def cover(faults, size, count):
    """Greedily: each case kills the most that are left."""
    gains = np.bincount(np.concatenate(faults), minlength=size)
    for _ in range(count):
        yield (best := int(gains.argmax()))
        dead = [f[min(f.searchsorted(best), len(f) - 1)] == best for f in faults]
        for killers in (f for f, is_dead in zip(faults, dead, strict=True) if is_dead):
            gains[killers] -= 1
        faults, gains[best] = (
            [f for f, is_dead in zip(faults, dead, strict=True) if not is_dead],
            -1,
        )


def main():
    others = [each for each in selection.plan(0, DEFAULT_TESTS) if each.purpose != selection.CHOSEN]
    # The costliest files repeat one case, near enough.
    known = [c for each in others for c in each.file[: 1 if "worst" in each.purpose else None]]
    pool = batches.legal_rows(*sampling.shapes(sampling.ArrayRng(0, 60_000)))
    rows = np.concatenate([known, np.unique(sampling.thinned(pool, 3 * 10**8), axis=0)])
    solvers = []
    for path in RIGHT:
        edits = list(single_edits(path))
        solvers += edits if path.stem == "intervals" else Random(0).sample(edits, _LINEAR_EDITS)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        found = threads.map(lambda solver: failures(solver, rows), solvers)
        marks = [each for each in found if each is not None and each.any()]
    faults = list(escapes(marks, rows, len(known)))
    chosen = rows[list(cover(faults, len(rows), FILES * MAX_CASES))]
    selection.CHOSEN_FILE.write_text(batches.CaseBatch(chosen).text())
    print(f"{len(marks)} edits, {len(rows)} cases, {len(faults)} faults that the rest misses")


if __name__ == "__main__":
    main()
