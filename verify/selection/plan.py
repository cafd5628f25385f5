"""Which files the judge data holds, strongest first, so that any prefix is good data."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path

from reference.judge_format import read_input
from reference.problem import MAX_CASES, SAMPLE, Case, File
from verify.cases import arrangements
from verify.cases.bounds import STATEMENT, Bounds
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, small_cases
from verify.selection.candidates import Candidates, corners

_PATIENT = 20
# Written by tests/benchmarks/subtle/choose.py, the strongest first.
CHOSEN_FILE = Path(__file__).with_name("chosen.txt")
CHOSEN = "cases that kill subtle mutants"


@dataclass(frozen=True)
class Planned:
    purpose: str
    file: File


def plan(seed: int, count: int, bounds: Bounds = STATEMENT, sample: bool = True) -> list[Planned]:
    """There are fewer than `count` only if the bounds allow too few different files."""
    draw = Draw(seed, bounds)
    candidates = Candidates(draw)
    if count == 1 and sample:
        file = SAMPLE + candidates.strongest(count=MAX_CASES - len(SAMPLE))
        return [Planned("the sample, followed by the strongest cases", bounds.fitted(file))]
    files = chain([("the sample", SAMPLE)] * sample, _files(draw, candidates))
    found: dict[File, str] = {}
    for purpose, file in islice(files, 3 * count):
        found.setdefault(bounds.fitted(file), purpose)
        if len(found) == count:
            break
    return [Planned(purpose, file) for file, purpose in found.items()]


def _files(draw: Draw, candidates: Candidates) -> Iterator[tuple[str, File]]:
    most, strongest = draw.bounds.cases[-1], candidates.strongest()
    # Where T is small, the strongest cases take every other file until all are in.
    parts = [arrangements.zigzag(strongest[i : i + most]) for i in range(0, MAX_CASES, most)]
    for part, other in zip_longest(parts, _other_files(draw, candidates)):
        yield from [("the strongest cases of every size", part)] if part else []
        yield other


def _other_files(draw: Draw, candidates: Candidates) -> Iterator[tuple[str, File]]:
    bounds, top = draw.bounds, draw.bounds.x[-1]
    bands = {"small": (1, 200), "middle": (201, max(10**5, top // 10)), "full": (top // 2, top)}
    costliest, alone = arrangements.costliest(bounds), f"T = {bounds.cases[0]}"
    smallest = tuple(small_cases(4))
    methods = zip(range(bounds.cases[-1]), cycle(costliest.values()))
    yield "time and memory: each method's worst case", tuple(file[i] for i, file in methods)
    yield from _state_left(draw, "state left between cases, small", 200)
    yield "the smallest cases, in order", smallest[:MAX_CASES]
    yield f"{alone}: a hard case alone", candidates.strongest(*bands["middle"], count=1)
    if 0 in bounds.t and bounds.powers():
        yield "t = 0", _filled((Case(2 ** (top.bit_length() - 1), 2, 0),), "t = 0", draw)
    chosen = tuple(filter(bounds.holds, read_input(CHOSEN_FILE.read_bytes(), CHOSEN_FILE.name)))
    by_kills = [(CHOSEN, chosen[i : i + MAX_CASES]) for i in range(0, len(chosen), MAX_CASES)]
    yield from by_kills[:2]
    for band, (low, high) in bands.items():
        yield f"near-miss algorithms, {band} size", candidates.strongest(low, high)
    yield "the bounds of X, k and t", _filled(tuple(corners(bounds)), "edges", draw)
    yield from _state_left(draw, "state left between cases, full size", top)
    yield from by_kills[2:]
    yield f"{alone}: the smallest input", smallest[:1]
    yield f"{alone}: the longest answer", (Case(top, bounds.k[0], bounds.steps[0]),)
    for method, file in costliest.items():
        yield f"the worst for {method}", file
    while True:
        for band, (low, high) in bands.items():
            yield f"more near-miss algorithms, {band} size", candidates.strongest(low, high)
            yield _every_family(draw, min(high, top))
            yield from _state_left(draw, f"more state left, {band} size", high)


def _state_left(draw: Draw, purpose: str, top: int) -> list[tuple[str, File]]:
    has_several = draw.bounds.cases[-1] > 1
    return [(purpose, arrangements.related(draw, top, _PATIENT))] if has_several else []


def _every_family(draw: Draw, top: int) -> tuple[str, File]:
    cases = tuple(draw_case(name, draw, top) for name in FAMILIES)
    cases += arrangements.mixed(draw, top, MAX_CASES - len(cases))
    return f"every family, X up to {top}", tuple(draw.shuffled(cases))


def _filled(cases: File, family: str, draw: Draw) -> File:
    # Narrow bounds may allow fewer than a full file.
    for _ in range(10 * MAX_CASES):
        if len(cases) == MAX_CASES:
            break
        if (case := draw_case(family, draw, draw.bounds.x[-1])) not in cases:
            cases += (case,)
    return cases
