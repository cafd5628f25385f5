"""Subtasks, and `fxx grade`."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from tests.benchmarks.measure import FXX, fxx_json, target
from tests.programs import ZOO

CONDITIONS = ["X<=1000", "t<=10", "k=1", "t=0"]


def subtasks(folder):
    """`audit` stresses each zoo solution that passes a subtask, within that subtask's bounds."""
    options = [word for each in CONDITIONS for word in ("--subtask", f"25:{each}")]
    for seed in range(3):
        fxx_json("generate", folder / str(seed), "--seed", seed, *options)
        result = fxx_json("audit", folder / str(seed))
        left = [(each["solution"], each["subtask"], each["input"]) for each in result["survivors"]]
        kills = sum(4 - score // 25 for score in result["scores"].values())
        target(not left, f"seed {seed}: {kills} kills in all subtasks, survivors {left}")


def _cost(*commands):
    """Seconds, and the peak memory in MB."""
    started, peak = time.perf_counter(), 0
    for command in commands:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert os.waitstatus_to_exitcode(status) in (0, 1), command
        peak = max(peak, usage.ru_maxrss)
    return time.perf_counter() - started, peak / 1024


def _class(folder, names, copies):
    folder.mkdir()
    for name in names:
        for number in range(copies):
            shutil.copy(ZOO[name], folder / f"{number}_{name}")
    return folder


def grade(folder):
    fxx_json("generate", data := folder / "data")
    names = "intervals.cpp", "always_divides.cpp", "stale_queue.cpp", "greedy.py"
    few, many = (_cost([FXX, "grade", _class(folder / f"x{n}", names, n), data]) for n in (1, 10))
    target(many[0] <= 11 * few[0], f"40 against 4: {many[0]:.0f} s / {few[0]:.1f} s")
    target(many[1] <= 1.25 * few[1], f"their memory: {many[1]:.0f} MB / {few[1]:.0f} MB")


_EXAMPLE = Path(__file__).parents[2] / "examples/max_subarray"
# Edits of the example's right solution. Half of the class is right.
_EDITS = [
    *[("", "")] * 4,
    ("if (sum < 0)", "if (x < 0)"),
    ("best = LLONG_MIN", "best = 0"),
    ("long long best = LLONG_MIN, sum = 0, x;", "long long best = LLONG_MIN, x; int sum = 0;"),
    ("if (sum < 0)", "if (sum < -1)"),
]


def class_of_40(folder):
    """No two sources are the same, and each run starts with an empty cache."""
    (students := folder / "class").mkdir()
    for number in range(40):
        source = (_EXAMPLE / "right.cpp").read_text().replace(*_EDITS[number % len(_EDITS)])
        source = source.replace("best", f"best{number}").replace("max(best", "max<long long>(best")
        (students / f"s{number}.cpp").write_text(source)
    problem = ["--problem", _EXAMPLE / "problem.py", "--reference", _EXAMPLE / "right.cpp"]
    fxx_json("generate", data := folder / "data", *problem, "--files", "30")
    times = []
    for number, options in enumerate([[], ["--no-sandbox"]]):
        os.environ["XDG_CACHE_HOME"] = str(folder / f"cache{number}")
        times.append(_cost([FXX, "grade", students, data, *problem, *options])[0])
    confined, free = times
    target(
        confined <= 1.15 * free, f"grade: {confined:.0f} s / {free:.0f} s = {confined / free:.2f}"
    )
