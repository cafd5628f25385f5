"""Subtasks, and `fxx grade`."""

import os
import shutil
import subprocess
import time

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
