"""`fxx stress` against an earlier release: the whole command, and small cases a second."""

import statistics
import time

from tests.benchmarks import release
from tests.benchmarks.measure import FXX, fxx_json, note, target
from tests.programs import ZOO
from verify import zoo


def _seconds(fxx, source):
    started = time.perf_counter()
    fxx_json("stress", source, fxx=fxx)
    return time.perf_counter() - started


def speed(folder):
    releases = FXX, release.install(folder)
    kinds = {"wrong answer": [], "TLE": [], "leftover state": []}
    for each in zoo.wrong():
        kind = {"WA": "wrong answer", "TLE": "TLE"}.get(each.verdict.value)
        if kind := "leftover state" if "stale" in each.path.name else kind:
            for fxx in releases:  # So that all is built.
                _seconds(fxx, each.path)
            kinds[kind].append([_seconds(fxx, each.path) for fxx in releases])
            note(f"{each.path.name}: " + " against ".join(f"{s:.1f} s" for s in kinds[kind][-1]))
    for kind, times in kinds.items():
        new, old = map(statistics.median, zip(*times, strict=True))
        target(new <= old / 2, f"{kind}: median {new:.1f} s / {old:.1f} s = {new / old:.2f}")
    for name in "intervals.cpp", "PrunedBfs.java", "by_intervals.py":
        results = [fxx_json("stress", ZOO[name], fxx=fxx) for fxx in releases]
        new, old = (each["cases"] / each["search_seconds"] for each in results)
        target(new >= 10 * old, f"{name}: {new:,.0f} / {old:,.0f} cases a second = {new / old:.0f}")
