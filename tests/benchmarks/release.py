"""Whether anything has become slower than in the last release, which comes from git's history."""

import statistics
import subprocess
import time
import venv
from pathlib import Path

from tests.benchmarks.measure import FXX, fxx_json, target
from tests.programs import ZOO

COMMIT = "0122510"
_ROOT = Path(__file__).parents[2]
_EXAMPLE = _ROOT / "examples/max_subarray"
# Times drift by about this much from run to run.
_NOISE = 1.15


def _install(folder):
    venv.create(folder, with_pip=True)
    install = [folder / "bin/pip", "install", "-q", f"git+{_ROOT.as_uri()}@{COMMIT}"]
    subprocess.run(install, check=True, capture_output=True)
    return folder / "bin/fxx"


def _seconds(*command):
    started = time.perf_counter()
    assert subprocess.run(command, capture_output=True).returncode in (0, 1), command
    return time.perf_counter() - started


def against_release(folder):
    both, data = (FXX, _install(folder / "release")), folder / "data"
    (folder / "class").mkdir()
    for name in "intervals.cpp", "always_divides.cpp", "stale_queue.cpp", "greedy.py":
        (folder / "class" / name).write_bytes(ZOO[name].read_bytes())
    problem = ["--problem", _EXAMPLE / "problem.py", "--reference", _EXAMPLE / "slow.cpp"]
    for name, rounds, args in [
        ("solve", 31, ["solve", "1000000", "2", "1"]),
        ("generate", 3, ["generate", data, "--force"]),
        ("judge", 9, ["judge", ZOO["intervals.cpp"], data]),
        ("audit", 1, ["audit", data]),
        ("grade", 3, ["grade", folder / "class", data]),
        ("stress, a wrong answer", 7, ["stress", ZOO["always_divides.cpp"]]),
        ("stress, leftover state", 3, ["stress", ZOO["stale_table.cpp"]]),
        ("stress, a TLE", 1, ["stress", ZOO["quadratic_dp.cpp"]]),
        ("stress, another problem", 7, ["stress", _EXAMPLE / "wrong.cpp", *problem]),
    ]:
        # The first round builds the programs.
        _, *times = ([_seconds(fxx, *args) for fxx in both] for _ in range(1 + rounds))
        new, old = map(statistics.median, zip(*times, strict=True))
        target(new <= _NOISE * old, f"{name}: {new:.2f} s / {old:.2f} s = {new / old:.2f}")
    results = [fxx_json("stress", ZOO["intervals.cpp"], fxx=fxx) for fxx in both]
    new, old = (each["cases"] / each["search_seconds"] for each in results)
    target(_NOISE * new >= old, f"cases a second: {new:,.0f} / {old:,.0f} = {new / old:.2f}")
