"""`fxx stress`."""

import statistics
import subprocess
import sys
from contextlib import contextmanager

from reference.judge_format import format_input
from reference.problem import Case, is_legal
from tests.benchmarks.measure import fxx_json, target
from tests.programs import GAME, ZOO, load, right_cpp, searched
from verify import zoo
from verify.engine.trials import Judge, Task
from verify.hdu5945.families import Rng
from verify.running.pool import Pool


def floor(folder):
    (folder / "empty.c").write_text("int main(void) { return 0; }\n")
    peak = fxx_json("stress", folder / "empty.c")["memory_kb"] / 1024
    target(peak < 16, f"peak memory of an empty C program = {peak:.1f} MB (under 16)")


def catching(_):
    times, missed = [], []
    for solution in zoo.wrong():
        program = load(solution.path)
        for seed in range(10):
            result = searched(program, seed=seed)
            times.append(result.search_seconds)
            if not result.finding or result.finding.trial.verdict is not solution.verdict:
                missed.append((solution.path.name, seed))
    target(not missed, f"{len(times) - len(missed)} of {len(times)} caught {missed or ''}")
    median = statistics.median(times)
    target(
        median < 1, f"time to the first failure: median {median:.2f} s, worst {max(times):.2f} s"
    )


def minimum(folder):
    """Against plain enumeration: one case to a file up to X = 30, and planted needles up to 64."""
    box = [Case(x, k, t) for x in range(1, 31) for k in range(1, 33) for t in range(33)]
    files = [(case,) for case in box if is_legal(case)]
    known = {}
    for solution in zoo.wrong():
        with Pool() as pool:
            program = load(solution.path)
            trials = Judge(GAME.oracle, pool).attempt(Task(program, file) for file in files)
            if least := next((each.input for each in trials if each.failed), None):
                known[solution.path] = least
    draw = Rng(0)
    for x in range(31, 65, 3):
        needle = Case(x, draw.between(1, x + 2), draw.between(1, x + 1))
        # Packed into one number, so that the source names none of the three.
        planted = f"x > 500 || x * 10000 + k * 100 + t == {x * 10000 + needle.k * 100 + needle.t}"
        (folder / f"{x}.cpp").write_text(
            right_cpp(each=f"answer += k < 100 && t < 100 && ({planted});")
        )
        known[folder / f"{x}.cpp"] = (needle,)
    runs = [(path, seed) for path in known for seed in range(2)]
    missed = [
        (path.name, seed)
        for path, seed in runs
        if fxx_json("stress", path, "--seed", seed)["input"] != format_input(known[path])
    ]
    target(not missed, f"{len(runs) - len(missed)} of {len(runs)} are the minimum {missed or ''}")


@contextmanager
def busy_loops(count):
    spin = [sys.executable, "-c", "import signal\nsignal.alarm(3600)\nwhile True: pass"]
    # Linux shares a core out by session, so each loop needs its own to weigh as much as a run.
    loops = [subprocess.Popen(spin, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def busy(_):
    def outcomes():
        found = {name: fxx_json("stress", path) for name, path in ZOO.items()}
        return {name: (each["verdict"], each.get("input")) for name, each in found.items()}

    idle = outcomes()
    with busy_loops(12):
        crowded = outcomes()
    declared = {each.path.name: each.verdict for each in zoo.right() + zoo.wrong()}
    false = [name for found in (idle, crowded) for name in ZOO if found[name][0] != declared[name]]
    target(not false, f"{len(false)} false verdicts of {2 * len(ZOO)} {false or ''}")
    moved = {name: (idle[name], crowded[name]) for name in ZOO if idle[name] != crowded[name]}
    target(not moved, f"{len(moved)} of {len(ZOO)} differ beside 12 busy loops {moved or ''}")
