"""What `stress` and the default data do to the held-out half of the subtle faults."""

import subprocess
from pathlib import Path

from reference.judge_format import read_input
from tests.benchmarks import release
from tests.benchmarks.measure import FXX, note, target
from tests.benchmarks.subtle.corpus import fails, faults

# `fxx stress` with its defaults, ended where it would begin to shrink a confirmed failure.
_UNSHRUNK = """import sys
from verify.cli.main import main
from verify.stress import diagnose
diagnose.Shrinker = diagnose.shrink = lambda *_, **__: sys.exit(1)
sys.exit(main(["stress", sys.argv[1]]))"""


def refutes(fxx, source):
    command = [Path(fxx).with_name("python"), "-I", "-c", _UNSHRUNK, source]
    done = subprocess.run(command, capture_output=True)
    assert done.returncode in (0, 1) and not done.stderr, done
    return done.returncode == 1


def subtle(folder):
    every = faults(folder)
    held_out = [each for each in every if each.held_out]
    general = [each for each in held_out if not each.arbitrary]
    note(f"{len(every)} faults, {len(held_out)} held out, {len(general)} not arbitrary")
    for name, fxx in ("this one", FXX), (release.COMMIT, release.install(folder)):
        subprocess.run([fxx, "generate", folder / name], check=True, capture_output=True)
        files = [tuple(read_input(path.read_bytes(), "")) for path in (folder / name).glob("*.in")]
        killed = sum(any(fails(f.source.with_suffix(""), each) for each in files) for f in general)
        refuted = sum(refutes(fxx, each.source) for each in held_out)
        for what, count, total, least in (
            ("stress refutes", refuted, len(held_out), 0.99),
            ("the data kills", killed, len(general), 0.95),
        ):
            words = f"{name}: {what} {count} of {total}, {count / total:.1%}"
            target(count >= least * total, words) if fxx == FXX else note(words)
