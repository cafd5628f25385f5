"""Which files the judge data holds, strongest first, so that any prefix is good data."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from reference.judge_format import read_input
from reference.problem import MAX_CASES, MAX_VALUE, SAMPLE, Case, File
from verify.cases import arrangements
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, small_cases
from verify.selection.candidates import Candidates, corners

_BANDS = {"small": (1, 200), "middle": (201, 10**5), "full": (MAX_VALUE // 2, MAX_VALUE)}
_PATIENT = 20
# Written by tests/benchmarks/subtle/choose.py, the strongest first.
CHOSEN_FILE = Path(__file__).with_name("chosen.txt")
CHOSEN = "cases that kill subtle mutants"


@dataclass(frozen=True)
class Planned:
    purpose: str
    file: File


def plan(seed: int, count: int) -> list[Planned]:
    draw = Draw(seed)
    candidates = Candidates(draw)
    if count == 1:
        file = SAMPLE + candidates.strongest(count=MAX_CASES - len(SAMPLE))
        return [Planned("the sample, followed by the strongest cases", file)]
    return [Planned(*each) for each in islice(_files(draw, candidates), count)]


def _files(draw: Draw, candidates: Candidates) -> Iterator[tuple[str, File]]:
    costliest = arrangements.costliest()
    smallest = tuple(small_cases(4))
    yield "the sample", SAMPLE
    yield "the strongest cases of every size", arrangements.zigzag(candidates.strongest())
    costly_mix = tuple(file[i] for i, file in zip(range(MAX_CASES), cycle(costliest.values())))
    yield "time and memory: each method's worst case", costly_mix
    yield "state left between cases, small", arrangements.related(draw, 200, _PATIENT)
    yield "the smallest cases, in order", smallest[:MAX_CASES]
    yield "T = 1: a hard case alone", candidates.strongest(*_BANDS["middle"], count=1)
    yield "t = 0", _filled((Case(2 ** (MAX_VALUE.bit_length() - 1), 2, 0),), "t = 0", draw)
    chosen = tuple(read_input(CHOSEN_FILE.read_bytes(), CHOSEN_FILE.name))
    by_kills = [(CHOSEN, chosen[i : i + MAX_CASES]) for i in range(0, len(chosen), MAX_CASES)]
    yield from by_kills[:2]
    for band, bounds in _BANDS.items():
        yield f"near-miss algorithms, {band} size", candidates.strongest(*bounds)
    yield "the bounds of X, k and t", _filled(tuple(corners()), "edges", draw)
    yield "state left between cases, full size", arrangements.related(draw, MAX_VALUE, _PATIENT)
    yield from by_kills[2:]
    yield "T = 1: the smallest input", smallest[:1]
    yield "T = 1: the longest answer", (Case(MAX_VALUE, 1, 1),)
    for method, file in costliest.items():
        yield f"the worst for {method}", file
    while True:
        for band, (low, high) in _BANDS.items():
            yield f"more near-miss algorithms, {band} size", candidates.strongest(low, high)
            yield _every_family(draw, high)
            yield f"more state left, {band} size", arrangements.related(draw, high, _PATIENT)


def _every_family(draw: Draw, top: int) -> tuple[str, File]:
    cases = tuple(draw_case(name, draw, top) for name in FAMILIES)
    cases += arrangements.mixed(draw, top, MAX_CASES - len(cases))
    return f"every family, X up to {top}", tuple(draw.shuffled(cases))


def _filled(cases: File, family: str, draw: Draw) -> File:
    while len(cases) < MAX_CASES:
        if (case := draw_case(family, draw, MAX_VALUE)) not in cases:
            cases += (case,)
    return cases
