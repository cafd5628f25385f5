"""Which files the judge data holds, strongest first, so that any prefix is good data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice, product, zip_longest
from math import isqrt
from pathlib import Path

import numpy as np

from reference.judge_format import LENIENT_MAX_VALUE, read_input
from reference.problem import MAX_CASES, SAMPLE, Case, File
from verify.hdu5945 import files
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.families import FAMILIES, draw_case, sizes, small_cases
from verify.hdu5945.rng import Rng
from verify.hdu5945.traits import traits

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
    draw = Rng(seed, bounds)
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


def _files(draw: Rng, candidates: Candidates) -> Iterator[tuple[str, File]]:
    most, strongest = draw.bounds.cases[-1], candidates.strongest()
    # Where T is small, the strongest cases take every other file until all are in.
    parts = [files.zigzag(strongest[i : i + most]) for i in range(0, MAX_CASES, most)]
    for part, other in zip_longest(parts, _other_files(draw, candidates)):
        yield from [("the strongest cases of every size", part)] if part else []
        yield other


def _other_files(draw: Rng, candidates: Candidates) -> Iterator[tuple[str, File]]:
    bounds, top = draw.bounds, draw.bounds.x[-1]
    bands = {"small": (1, 200), "middle": (201, max(10**5, top // 10)), "full": (top // 2, top)}
    costliest, alone = files.costliest(bounds), f"T = {bounds.cases[0]}"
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


def _state_left(draw: Rng, purpose: str, top: int) -> list[tuple[str, File]]:
    has_several = draw.bounds.cases[-1] > 1
    return [(purpose, files.related(draw, top, _PATIENT))] if has_several else []


def _every_family(draw: Rng, top: int) -> tuple[str, File]:
    cases = tuple(draw_case(name, draw, top) for name in FAMILIES)
    cases += files.mixed(draw, top, MAX_CASES - len(cases))
    return f"every family, X up to {top}", tuple(draw.shuffled(cases))


def _filled(cases: File, family: str, draw: Rng) -> File:
    # Narrow bounds may allow fewer than a full file.
    for _ in range(10 * MAX_CASES):
        if len(cases) == MAX_CASES:
            break
        if (case := draw_case(family, draw, draw.bounds.x[-1])) not in cases:
            cases += (case,)
    return cases


_SWEEPS_PER_SIZE = 40
_SWEEP_LENGTH = 96


def corners(bounds: Bounds) -> list[Case]:
    """Every legal mix of the variables' bounds."""
    x, k, t = bounds.x, bounds.k, bounds.t
    box = product((x[0], x[-1]), (k[0], k[-1]), (t[0], bounds.steps[0], t[-1]))
    return list(filter(bounds.holds, dict.fromkeys(map(Case._make, box))))


class Candidates:
    def __init__(self, draw: Rng) -> None:
        # Shuffled, so that the seed breaks ties.
        self._cases = draw.shuffled(sorted(set(_pool(draw))))
        x, k, t = np.array(self._cases, dtype=np.int64).T
        self._x = x
        self._traits = np.array(list(traits(x, k, t, draw.bounds).values()), dtype=np.int64)
        self._unused = np.ones(len(x), dtype=np.bool_)

    def strongest(
        self, low: int = 1, high: int = LENIENT_MAX_VALUE, count: int = MAX_CASES
    ) -> File:
        """Unused cases with X in the range that cover all traits, and then cover them again."""
        covered = np.zeros(len(self._traits), dtype=np.int64)
        chosen = []
        for _ in range(count):
            # A trait is worth 64 times less each time that it is covered.
            worth = 64 ** np.maximum(4 - covered, 0)
            allowed = self._unused & (low <= self._x) & (self._x <= high)
            # Narrow bounds can leave too few.
            allowed = next((each for each in (allowed, self._unused) if each.any()), ~allowed)
            best = int(np.argmax(np.where(allowed, worth @ self._traits, -1)))
            covered += self._traits[:, best]
            self._unused[best] = False
            chosen.append(self._cases[best])
        return tuple(chosen)


def _pool(draw: Rng) -> list[Case]:
    bounds = draw.bounds
    tops = [min(top, max(bounds.x[-1], 12)) for top in sizes(bounds)]
    cases = corners(bounds)
    cases += [draw_case(name, draw, top) for top in tops for name in list(FAMILIES) * 20]
    powers = (Case(k**n, k, 0) for k in range(2, 101) for n in range(3, bounds.top.bit_length()))
    cases += filter(bounds.holds, powers)
    # The rare traits need several divisions and a t that spans multiples: sweep X under such pairs.
    for top in tops:
        for _ in range(_SWEEPS_PER_SIZE):
            k = draw.scaled(draw.pick((3, isqrt(isqrt(top)), isqrt(top)))) + 1
            t = draw.pick((draw.scaled(k * k), draw.between(1, top // draw.scaled(50) // k)))
            stride = draw.scaled(max(1, top // (2 * _SWEEP_LENGTH)))
            cases += [Case(x, k, t) for x in range(top, 0, -stride)[:_SWEEP_LENGTH]]
    return list(map(bounds.fit, cases))


DEFAULT_FILES = 30
MAX_FILES = 200
FILES_THAT_KILL_THE_ZOO = 7
