"""`fxx generate` and `fxx audit`."""

import subprocess
import sys
import time

from tests.benchmarks.measure import FXX, fxx_json, note, seconds, target
from tests.programs import load
from verify import zoo
from verify.formats.listing import MAX_BYTES


def data(folder):
    for solution in zoo.wrong():
        load(solution.path)
    generating, auditing, survivors, rejected, needed = [], [], [], [], []
    for seed in range(10):
        where = folder / str(seed)
        generating.append(seconds([FXX, "generate", where, "--seed", str(seed)]))
        started = time.perf_counter()
        result = fxx_json("audit", where)
        auditing.append(time.perf_counter() - started)
        survivors += result["survivors"] + result["not_run"]
        needed += [
            result["files"].index(files[0]) + 1 for files in result["kills"].values() if files
        ]
        rejected += [
            (solution.path.name, seed)
            for solution in zoo.right()
            if fxx_json("judge", solution.path, where)["verdict"] != "AC"
        ]
    target(not survivors, f"{len(survivors)} of {len(zoo.wrong())} x 10 survive {survivors or ''}")
    target(not rejected, f"{len(rejected)} of {len(zoo.right())} x 10 right ones fail")
    note(f"the first {max(needed)} files are enough on every seed")
    target(max(generating) < 15, f"generate, slowest seed: {max(generating):.1f} s (under 15)")
    target(max(auditing) < 30, f"audit, slowest seed: {max(auditing):.1f} s (under 30)")


def memory(folder):
    (folder / "1.in").write_text("1\n9 2 1\n")
    size = (folder / "1.out").write_bytes(b"\xef\xbb\xbf" + b"10\r\n" * (MAX_BYTES // 4 - 9))
    # A process of its own, since a child's peak starts at its parent's.
    measure = "import os, sys; print(os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2][2])"
    for label, command in {
        "judge, a wrong answer": ["judge", "--cmd", "echo 4"],
        "judge, a flood": ["judge", "--cmd", "yes | head -c 200000000"],
        "audit": ["audit"],
    }.items():
        done = subprocess.run(
            [sys.executable, "-c", measure, FXX, *command, folder], capture_output=True
        )
        ratio = int(done.stdout.split()[-1]) * 1024 / size
        target(ratio < 5, f"{label}: {ratio:.1f} times the answer file (under 5)")
