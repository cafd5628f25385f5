"""Measure fxx against its targets. With no section named, all run, for about three hours."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from tests.benchmarks import core, data, dialogues, marking, mutation, proofs, stress
from tests.benchmarks.classics import score as classics
from tests.benchmarks.subtle import score

SECTIONS = {
    "solve": core.solve,
    "certify": core.certify,
    "sweeps": core.sweeps,
    "proofs": proofs.proofs,
    "proof-mutants": proofs.proof_mutants,
    "floor": stress.floor,
    "class-of-40": marking.class_of_40,
    "dialogue-rate": dialogues.rate,
    "dialogue-verdicts": dialogues.verdicts,
    "subtle": score.subtle,
    "catching": stress.catching,
    "minimum": stress.minimum,
    "busy": stress.busy,
    "classics-tuned": classics.tuned,
    "classics-held-out": classics.held_out,
    "memory": data.memory,
    "data": data.data,
    "subtasks": marking.subtasks,
    "grade": marking.grade,
    "mutation": mutation.mutation,
}

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
names = parser.parse_args().sections or list(SECTIONS)
if unknown := set(names) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
with tempfile.TemporaryDirectory(prefix="fxx-bench-") as scratch:
    os.environ["XDG_CACHE_HOME"] = scratch
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in names:
        print(f"\n{name}", flush=True)
        folder = Path(scratch, name)
        folder.mkdir()
        SECTIONS[name](folder)
