"""`fxx stress --problem` on the classics, against enumeration and against Hypothesis."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib import import_module

from tests.benchmarks.classics import HELD_OUT, TUNED
from tests.benchmarks.classics.enumeration import fewest, length
from tests.benchmarks.measure import fxx_json, note, target
from verify.custom import LIMITS
from verify.running import build

_SEEDS = range(5)
_MAIN = """#include <bits/stdc++.h>
using namespace std;
int main() {{
cin.tie(0)->sync_with_stdio(0);{}}}
"""
_SMALL = 40


@dataclass
class Row:
    seconds: float
    # With nothing compiled yet, for the first seed.
    cold_seconds: float
    tokens: int | None
    fewest: int | None
    rival_seconds: float
    rival_tokens: int | None


def tuned(folder):
    _score(folder, TUNED)


def held_out(folder):
    _score(folder, HELD_OUT)


def _score(folder, names):
    rows = []
    for name in names:
        module = import_module(f"tests.benchmarks.classics.{name}")
        for fault in module.WRONG:
            rows += (own := _measure(folder, name, module, fault))
            ours, theirs = ([getattr(r, key) for r in own] for key in ("tokens", "rival_tokens"))
            times = [
                statistics.median(getattr(r, k) for r in own) for k in ("seconds", "rival_seconds")
            ]
            note(
                f"{name}, {fault}: {ours} tokens in {times[0]:.2f} s ({own[0].cold_seconds:.1f} s "
                f"with compiling); fewest {own[0].fewest}; Hypothesis {theirs} in {times[1]:.2f} s"
            )
    caught = [row for row in rows if row.tokens]
    target(len(caught) == len(rows), f"{len(caught)} of {len(rows)} runs catch the fault")
    known = [row for row in rows if row.fewest]
    least = sum(row.tokens == row.fewest for row in known)
    target(least >= 0.95 * len(known), f"{least} of {len(known)} have the fewest tokens (95%)")
    both = [row for row in caught if row.rival_tokens]
    note(f"Hypothesis catches {sum(bool(row.rival_tokens) for row in rows)} of {len(rows)}")
    ratio = statistics.median(row.seconds / row.rival_seconds for row in both)
    total = sum(row.seconds for row in both) / sum(row.rival_seconds for row in both)
    target(
        max(ratio, total) <= 0.5, f"time against it: median {ratio:.2f}, in all {total:.2f} (0.5)"
    )
    larger = sum(row.tokens > row.rival_tokens for row in both)
    target(not larger, f"{larger} of {len(both)} inputs are larger than its own")
    large = [row for row in caught if row.tokens > 100_000]
    worst, cold = (max(getattr(r, key) for r in large) for key in ("seconds", "cold_seconds"))
    target(
        worst <= 10, f"over 100,000 numbers: at worst {worst:.1f} s, {cold:.1f} s with compiling"
    )


def _measure(folder, name, module, fault):
    assert module.WRONG[fault] != module.REFERENCE
    paths = [folder / "solution.cpp", folder / "reference.cpp"]
    for path, body in zip(paths, (module.WRONG[fault], module.REFERENCE), strict=True):
        path.write_text(f"// {name}, {fault}\n" + _MAIN.format(body))
    stress = ["stress", paths[0], "--problem", module.__file__, "--reference", paths[1]]
    cold, _ = _timed(fxx_json, *stress)
    programs = [build.from_file(path, LIMITS.usual).argv[0] for path in paths]
    rival = [sys.executable, "-m", "tests.benchmarks.classics.rival", name, *programs]
    rows = []
    for seed in _SEEDS:
        seconds, report = _timed(fxx_json, *stress, "--seed", seed)
        rival_seconds, text = _timed(subprocess.check_output, [*rival, str(seed)])
        sizes = length(report.get("input", "")) or None, length(text.decode()) or None
        rows.append(Row(seconds, cold, sizes[0], None, rival_seconds, sizes[1]))
    best = min(filter(None, [n for r in rows for n in (r.tokens, r.rival_tokens)]), default=0)
    least = fewest(module.make_input, *programs, best) if 0 < best <= _SMALL else None
    for row in rows:
        row.fewest = least
    return rows


def _timed(function, *args):
    started = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - started, result
