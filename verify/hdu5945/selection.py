"""Choose the tests for HDU 5945's judge data, strongest first, so that any prefix is good data.

A trait is something that a case `X k t` can expose, such as an overflow or a near miss (a nearly
right algorithm). The "strongest" cases are those that together cover the most traits.
"""

from bisect import bisect_right
from collections.abc import Iterator
from decimal import Context
from itertools import chain, cycle, islice, product, zip_longest
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.judge_format import LENIENT_MAX_VALUE, read_input
from reference.problem import MAX_CASES, SAMPLE, Case, File
from reference.table import Ints
from verify.engine.selection import THE_SAMPLE
from verify.hdu5945 import files, hacks
from verify.hdu5945.batches import Bend, by_intervals
from verify.hdu5945.bounds import STATEMENT, Bounds
from verify.hdu5945.families import FAMILIES, Rng, draw_case, sizes, small_cases

# This many tests are enough to fail every wrong solution in fxx's collection, the zoo.
FILES_THAT_KILL_THE_ZOO = 8
# The number of attempts to give a case a different answer from the case before it.
_NEIGHBOUR_TRIES = 20
# tests/benchmarks/subtle/choose.py writes this list of cases, with the strongest first.
CHOSEN_FILE = Path(__file__).with_name("chosen.txt")
CHOSEN = "cases that kill subtle mutants"


class Planned(NamedTuple):
    purpose: str
    file: File


def plan(seed: int, count: int, bounds: Bounds = STATEMENT, sample: bool = True) -> list[Planned]:
    """Return `count` different tests, or fewer if the bounds do not allow that many."""
    draw = Rng(seed, bounds)
    candidates = Candidates(draw)
    if count == 1 and sample:
        test = SAMPLE + candidates.strongest(count=MAX_CASES - len(SAMPLE))
        return [Planned("the sample, followed by the strongest cases", bounds.fitted(test))]
    tests = chain([(THE_SAMPLE, SAMPLE)] if sample else [], _tests(draw, candidates))
    purposes: dict[File, str] = {}
    for purpose, test in islice(tests, 3 * count):
        purposes.setdefault(bounds.fitted(test), purpose)
        if len(purposes) == count:
            break
    return [Planned(purpose, test) for test, purpose in purposes.items()]


def _tests(draw: Rng, candidates: "Candidates") -> Iterator[tuple[str, File]]:
    max_cases, strongest = draw.bounds.cases[-1], candidates.strongest()
    # If T is small, the strongest cases need several tests, which alternate with the other tests.
    parts = [files.zigzag(strongest[i : i + max_cases]) for i in range(0, MAX_CASES, max_cases)]
    for part, other in zip_longest(parts, _other_tests(draw, candidates)):
        yield from [("the strongest cases of every size", part)] if part else []
        yield other


def _other_tests(draw: Rng, candidates: "Candidates") -> Iterator[tuple[str, File]]:
    bounds, top = draw.bounds, draw.bounds.x[-1]
    bands = {"small": (1, 200), "middle": (201, max(10**5, top // 10)), "full": (top // 2, top)}
    costliest, alone = files.costliest(bounds), f"T = {bounds.cases[0]}"
    smallest = tuple(small_cases(4))
    methods = zip(range(bounds.cases[-1]), cycle(costliest.values()))
    yield "time and memory: each method's worst case", tuple(test[i] for i, test in methods)
    yield from _state_left(draw, "state left between cases, small", 200)
    yield "the smallest cases, in order", smallest[:MAX_CASES]
    yield f"{alone}: a hard case alone", candidates.strongest(*bands["middle"], count=1)
    if 0 in bounds.t and bounds.powers():
        yield "t = 0", _filled((Case(2 ** (top.bit_length() - 1), 2, 0),), "t = 0", draw)
    for kind, test in hacks.FILES.items():
        yield from [(f"hacks: {kind}", legal)] if (legal := (*filter(bounds.holds, test),)) else []
    chosen = tuple(filter(bounds.holds, read_input(CHOSEN_FILE.read_bytes(), CHOSEN_FILE.name)))
    by_kills = [(CHOSEN, chosen[i : i + MAX_CASES]) for i in range(0, len(chosen), MAX_CASES)]
    yield from by_kills[:2]
    for band, (low, high) in bands.items():
        yield f"near-miss algorithms, {band} size", candidates.strongest(low, high)
    yield "the bounds of X, k and t", _filled(tuple(corners(bounds)), "edges", draw)
    for name, test in path_corners(bounds).items():
        yield from [(f"each number of divisions at its largest k, {name}", test)] if test else []
    yield from _state_left(draw, "state left between cases, full size", top)
    yield from by_kills[2:]
    yield f"{alone}: the smallest input", smallest[:1]
    yield f"{alone}: the longest answer", (Case(top, bounds.k[0], bounds.steps[0]),)
    for method, test in costliest.items():
        yield f"the worst for {method}", test
    while True:
        for band, (low, high) in bands.items():
            yield f"more near-miss algorithms, {band} size", candidates.strongest(low, high)
            yield _every_family(draw, min(high, top))
            yield from _state_left(draw, f"more state left, {band} size", high)


def _state_left(draw: Rng, purpose: str, top: int) -> list[tuple[str, File]]:
    has_several = draw.bounds.cases[-1] > 1
    return [(purpose, files.related(draw, top, _NEIGHBOUR_TRIES))] if has_several else []


def _every_family(draw: Rng, top: int) -> tuple[str, File]:
    cases = tuple(draw_case(name, draw, top) for name in FAMILIES)
    cases += files.mixed(draw, top, MAX_CASES - len(cases))
    return f"every family, X up to {top}", tuple(draw.shuffled(cases))


def _filled(cases: File, family: str, draw: Rng) -> File:
    """Add different cases from the family until the test is full, or the attempts run out."""
    for _ in range(10 * MAX_CASES):
        if len(cases) == MAX_CASES:
            break
        if (case := draw_case(family, draw, draw.bounds.x[-1])) not in cases:
            cases += (case,)
    return cases


# A sweep fixes k and t, and adds up to _SWEEP_LENGTH evenly spaced values of X to the candidates.
_SWEEPS_PER_SIZE, _SWEEP_LENGTH = 40, 96


def corners(bounds: Bounds) -> list[Case]:
    """Return every legal case in which X, k and t are each at a bound. t may also be 1."""
    x, k, t = bounds.x, bounds.k, bounds.t
    box = product((x[0], x[-1]), (k[0], k[-1]), (t[0], bounds.steps[0], t[-1]))
    return list(filter(bounds.holds, dict.fromkeys(map(Case._make, box))))


def path_corners(bounds: Bounds) -> dict[str, File]:
    """Return two tests. For each n, they hold a case with the largest k that allows n divisions.

    In the test "no slack", X = k^n. In "with slack", a subtraction comes before every division.
    """
    top, bits = bounds.x[-1], bounds.x[-1].bit_length()
    ks = range(max(2, bounds.k[0]), bounds.k[-1] + 1)

    def start(k: int, divisions: int, t: int) -> int:
        return int(k**divisions + t * (k**divisions - 1) // (k - 1))

    def largest_k(divisions: int, t: int) -> range:
        return ks[: bisect_right(ks, top, key=lambda k: start(k, divisions, t))][-1:]

    exact, slack = [], []
    for n in range(1, bits):
        exact += [Case(k**n, k, bounds.steps[0]) for k in largest_k(n, 0)]
        for k in largest_k(n, 1):
            t = min(k - 1, (top - k**n) // (start(k, n, 1) - k**n))
            slack.append(Case(start(k, n, t), k, t))
    spread = -(-bits // MAX_CASES)  # Wide bounds allow more divisions than a test has cases.
    by_name = {"no slack": exact, "with slack": slack}
    return {name: (*filter(bounds.holds, cases[::-spread]),) for name, cases in by_name.items()}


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
        """Greedily pick unused cases with X from `low` to `high` to cover the most traits."""
        covered = np.zeros(len(self._traits), dtype=np.int64)
        chosen = []
        for _ in range(count):
            # A trait is worth 64 times less each time that it is covered.
            worth = 64 ** np.maximum(4 - covered, 0)
            allowed = self._unused & (low <= self._x) & (self._x <= high)
            # If narrow bounds leave no such case, allow any unused case, and then any case.
            allowed = next((mask for mask in (allowed, self._unused) if mask.any()), ~allowed)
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
    # Rare traits need several divisions, and a t that spans multiples of k. Sweep X for such pairs.
    for top in tops:
        for _ in range(_SWEEPS_PER_SIZE):
            k = draw.scaled(draw.pick((3, isqrt(isqrt(top)), isqrt(top)))) + 1
            t = draw.pick((draw.scaled(k * k), draw.between(1, top // draw.scaled(50) // k)))
            stride = draw.scaled(max(1, top // (2 * _SWEEP_LENGTH)))
            cases += [Case(x, k, t) for x in range(top, 0, -stride)[:_SWEEP_LENGTH]]
    return list(map(bounds.fit, cases))


Flags = NDArray[np.bool_]

_NEVER = 2 * 10**18  # This cost is higher than any answer, so a path that has it is never chosen.


def traits(x: Ints, k: Ints, t: Ints, bounds: Bounds = STATEMENT) -> dict[str, Flags]:
    """Map each trait's name to an array that says which of the legal cases have the trait.

    Only integers and correctly rounded floats are used, so that every machine agrees.
    """
    subtracts, top, real_x = t > 0, bounds.x[-1], x.astype(np.float64)
    some_t = np.maximum(t, 1)
    right = by_intervals(x, k, some_t)
    near_misses = _near_misses(x, k, some_t)
    flags = {name: subtracts & (answers != right) for name, answers in near_misses.items()}
    for limit in 2**7, 2**8, 2**15, 2**16, 2**19, 2**31, 2**32, 2**53, top - 2:
        flags[f"an answer over {limit}"] = subtracts & (right > limit)
    for name, other in ("k", k), ("t", t):
        for bits in 32, 64:
            overflows = real_x * other >= 2.0**bits
            flags[f"X * {name} over {bits} bits"] = overflows & (k < x) & (right > 1)
    earlier = by_intervals(np.maximum(x - 1 - t, 1), k, some_t)
    dip = (x > k) & (k > t) & (t > 2) & (x % k == 1) & (right <= earlier)
    drift = _logarithm_drift(x, k, ~subtracts & (k > 1) & (x > k))
    return flags | {
        "X = 1 with k = 1 and t = 0": (x == 1) & (k == 1) & ~subtracts,
        "X = 1 with a move allowed": (x == 1) & subtracts,
        "X at its bound": x == top,
        "X loses its last bits in a double": real_x.astype(np.int64) != x,
        "k and t at their bounds": (k == bounds.k[-1]) & (t == bounds.t[-1]),
        "X - 1 beats all else in reach, and so empties a sliding window": dip,
        "k = 1, with a part move": (k == 1) & subtracts & ((x - 1) % some_t > 0) & (x > t),
        "k > X, with no part move": (k > x) & subtracts & ((x - 1) % some_t == 0) & (x > t),
        "t = 0 with k * k over 32 bits": ~subtracts & (k >= 2**16) & (x > 1),
        "t = 0 with the most divisions": ~subtracts & (k == 2) & (2 * x > top),
        "log X / log k falls short": drift < 0,
        "log X / log k overshoots": drift > 0,
        "too slow for O(X*t)": (real_x * t > 5 * 10**9) & (k > x // 2) & (right > 5),
    }


def _near_misses(x: Ints, k: Ints, t: Ints) -> dict[str, Ints]:
    # A bend alters v = (lo, hi, cost), which says that j divisions reach lo..hi in `cost` moves.
    def bent(bend: Bend) -> Ints:
        return by_intervals(x, k, t, bend)

    def keep_nearest(count: int, after: int = 0) -> Bend:
        return lambda v, j: (np.maximum(v[0], v[1] - count + 1), *v[1:]) if j > after else v

    def keep_farthest(after: int) -> Bend:
        return lambda v, j: (v[0], v[0], v[2]) if j > after else v

    def divide_at_most(divisions: Any) -> Bend:
        return lambda v, j: (*v[:2], np.where(j > divisions, _NEVER, v[2]))

    def only_at(division: int, end: int) -> Bend:
        return lambda v, j: (v[end], v[end], v[2]) if j == division else v

    divisible = (k > 1) & (x % k == 0)
    answers = {
        "reaches t - 1": by_intervals(x, k, np.maximum(t - 1, 1)),
        "reaches t + 1": by_intervals(x, k, t + 1),
        "stops at 2": by_intervals(np.maximum(x - 1, 1), k, t),
        "starts one higher": by_intervals(x + 1, k, t),
        "divides whenever it can": np.where(
            divisible, 1 + by_intervals(np.maximum(x // k, 1), k, t), by_intervals(x, k, t)
        ),
        "takes any remainder in one move": bent(lambda v, j: (*v[:2], np.minimum(v[2], 2 * j))),
        "misses the farthest multiple": bent(lambda v, _: (np.minimum(v[0] + 1, v[1]), *v[1:])),
        "misses the nearest multiple": bent(lambda v, _: (v[0], np.maximum(v[1] - 1, v[0]), v[2])),
    }
    for count in 1, 2, 30, 1000, 10000:
        answers[f"tries the {count} nearest multiples"] = bent(keep_nearest(count))
    for after in 1, 2:
        answers[f"takes the nearest multiple after {after}"] = bent(keep_nearest(1, after))
    for after in 0, 1, 2:
        answers[f"takes the farthest multiple after {after}"] = bent(keep_farthest(after))
    for division in 1, 2:
        ends = (bent(only_at(division, end)) for end in (0, 1))
        answers[f"tries only both ends at division {division}"] = np.minimum(*ends)
    for divisions in 1, 4, 10, 17:
        answers[f"divides at most {divisions} times"] = bent(divide_at_most(divisions))
    return answers


def _logarithm_drift(x: Ints, k: Ints, powers: Flags) -> NDArray[np.float64]:
    """Return the rounding error of log(X) / log(k) in doubles, where X is a power of k."""
    ln = Context(prec=30).ln
    drift = np.zeros(len(x))
    for i in np.flatnonzero(powers):
        ratio = float(ln(int(x[i]))) / float(ln(int(k[i])))
        drift[i] = ratio - round(ratio)
    return drift
