"""`solve`, `certify` and `crosscheck`."""

import sys
import time
import timeit

from fast import bfs, intervals
from reference.judge_format import format_input
from reference.problem import MAX_CASES, MAX_VALUE, Case, is_legal
from tests.benchmarks.measure import FXX, fxx_json, medians, note, seconds, target
from tests.programs import GAME, ZOO, load
from verify.engine.trials import Judge, Task
from verify.hdu5945 import files
from verify.hdu5945.bounds import LIMITS
from verify.hdu5945.certify import certify as certify_in_process
from verify.hdu5945.families import FAMILIES, Rng, draw_case
from verify.running import build
from verify.running.pool import Pool

UNDONE_TRICKS = {
    "as shipped": "pass",
    "with typing": "import typing",
    "without gc.freeze": "import gc; gc.freeze = int",
}


def worst_case(cost, draws, extra=()):
    """Sample every family at full size, climb from the worst, and time the leaders again."""
    draw = Rng(0)
    cases = {draw_case(name, draw, MAX_VALUE) for name in list(FAMILIES) * draws}
    cases |= {file[0] for file in files.costliest().values()} | set(extra)
    costs = {case: cost(case) for case in cases}
    for _ in range(4 * draws):
        leader = draw.pick(sorted(costs, key=costs.get)[-5:])
        case = Case(*(draw.pick((v, v, v - 1, v + 1, v // 2, 2 * v, MAX_VALUE)) for v in leader))
        if is_legal(case):
            costs[case] = cost(case)
    leaders = sorted(costs, key=costs.get)[-8:]
    return max(leaders, key=lambda case: min(cost(case) for _ in range(3)))


def solve(folder):
    def saved(name, cases):
        (folder / name).write_text(format_input(cases))
        return folder / name

    runs = {"bare Python": ([sys.executable, "-c", "pass"],)}
    for name in "bfs.cpp", "dp.cpp":
        argv = load(ZOO[name]).argv
        case = worst_case(
            lambda c, argv=argv: min(seconds(argv, saved("try", [c] * 5)) for _ in range(3)), 60
        )
        runs[name] = (argv, saved(name, [case] * MAX_CASES))
        note(f"worst for {name}: {case}")
    for method, module in ("interval", intervals), ("bfs", bfs):
        case = worst_case(
            lambda c, m=module: min(timeit.repeat(lambda: m.fewest_moves(*c), number=1, repeat=3)),
            300,
        )
        runs[method] = ([FXX, "solve", "--method", method], saved(method, [case] * MAX_CASES))
        note(f"worst for {method}: {case}")
        if module is bfs:
            program = build.from_command(f"exec '{FXX}' solve --method bfs", LIMITS.usual)
            with Pool(1) as pool:
                peak = next(
                    Judge(GAME.oracle, pool).attempt([Task(program, (case,) * MAX_CASES)])
                ).run.peak_bytes
    start = "{}; from verify.cli.main import console_script; console_script()"
    for name, undo in UNDONE_TRICKS.items():
        runs[name] = ([sys.executable, "-c", start.format(undo), "solve"], runs["interval"][1])
    times = medians(runs, 61)
    note(", ".join(f"{name} {times[name] / times['as shipped']:.2f}" for name in UNDONE_TRICKS))
    note(", ".join(f"{name} {value * 1000:.1f} ms" for name, value in times.items()))
    baseline = min(times["bfs.cpp"], times["dp.cpp"])
    for name, against, label, limit in (
        ("interval", baseline, "the faster C++", 0.5),
        ("interval", times["bare Python"], "bare Python", 3),
        ("bfs", baseline, "the faster C++", 1),
    ):
        ratio = times[name] / against
        target(ratio <= limit, f"{name} / {label} = {ratio:.2f} (at most {limit})")
    target(peak < 32 * 2**20, f"bfs peak memory = {peak / 2**20:.1f} MB (under 32)")

    cases = files.mixed(Rng(0), MAX_VALUE, 10**5)
    times = medians({n: ([FXX, "solve"], saved(f"{n}", cases * n)) for n in (1, 10)}, 5)
    ratio = times[10] / times[1]
    target(ratio <= 12, f"10^6 cases ({times[10]:.1f} s) / 10^5 cases = {ratio:.1f} (at most 12)")


def certify(_):
    def cost(case):
        started = time.perf_counter()
        assert certify_in_process(case).certified
        return time.perf_counter() - started

    # The largest graphs and the deepest searches that each reference accepts.
    edges = [Case(50000, 2, 4), Case(700, 2, 700), Case(999999, 2, 2), Case(807327, 12, 6)]
    case = worst_case(cost, 30, edges)
    took = medians({case: ([FXX, "certify", *map(str, case)],)}, 5)[case]
    target(took < 2, f"worst case found, {case}: {took:.2f} s (under 2)")


def sweeps(_):
    result = fxx_json("crosscheck", "--seconds", 30)
    rate = result["sources"]["sweeps"] / result["sweep_seconds"] / 10**6
    target(rate >= 1, f"{rate:.1f} million cases a second (at least 1)")
