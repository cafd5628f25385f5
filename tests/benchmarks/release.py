"""Whether anything has become slower than in the last release, which comes from git's history."""

import os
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
    if installed := os.environ.get("FXX_RELEASE"):
        return installed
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


_TINY = """def make_input(draw):
    n = draw.integer(1, 8)
    return f"{n}\\n{' '.join(map(str, draw.integers(n, -1000, 1000)))}\\n"
"""
_SUMS = {
    "a.cpp": "#include <iostream>\nint main() { long n, x, s = 0; std::cin >> n; "
    "while (n-- && std::cin >> x) s += x; std::cout << s; }",
    "a.py": "input()\nprint(sum(map(int, input().split())))",
    "A.java": "public class A { public static void main(String[] a) { "
    "java.util.Scanner in = new java.util.Scanner(System.in); long s = 0; "
    "for (int n = in.nextInt(); n > 0; n--) s += in.nextInt(); System.out.println(s); } }",
}


def tiny_inputs(folder):
    both = FXX, _install(folder / "release")
    for name, source in {"p.py": _TINY, **_SUMS}.items():
        (folder / name).write_text(source)
    problem = "--problem", folder / "p.py", "--reference", folder / "a.cpp"
    for name, wanted in zip(_SUMS, (5, 5, 20), strict=True):
        results = [fxx_json("stress", folder / name, *problem, fxx=fxx) for fxx in both]
        new, old = (each["files"] / each["search_seconds"] for each in results)
        target(new >= wanted * old, f"{name}: {new:,.0f} / {old:,.0f} a second = {new / old:.1f}")


def clearing(folder):
    """Wrong solutions of the game that clear 8 MB for every case, each compiled afresh."""
    both = FXX, _install(folder / "release")
    clear = 'static char big[8 << 20]; memset(big, x, sizeof big); asm("" :: "r"(big) : "memory");'
    sources = {name: ZOO[name].read_text() for name in ("strict_pop.cpp", "stale_slot.cpp")}
    for name in "nearest_multiple", "back_never_emptied", "product_overflow", "stale_table":
        source = ZOO[f"{name}.cpp"].read_text()
        assert source.count('printf("') == 1
        sources[f"{name}.cpp"] = "#include <cstring>\n" + source.replace(
            'printf("', clear + 'printf("'
        )
    for name, source in sources.items():
        (folder / name).write_text(source)
        new, old = (_seconds(fxx, "stress", folder / name) for fxx in both)
        target(3 * new <= old, f"{name}: {new:.1f} s / {old:.1f} s = {new / old:.2f}")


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
        times.append(_seconds(FXX, "grade", students, data, *problem, *options))
    confined, free = times
    target(
        confined <= 1.15 * free, f"grade: {confined:.0f} s / {free:.0f} s = {confined / free:.2f}"
    )
