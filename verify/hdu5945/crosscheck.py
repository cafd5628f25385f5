"""Fuzz fxx's own solvers for HDU 5945 against each other, and shrink any disagreement.

Three engines make the cases: the families of families.py, the Hypothesis library, and sweeps. A
sweep fixes k and t, and compares the answers for every X with those of the reference table.
"""

import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, takewhile
from random import Random

import numpy as np
from hypothesis import HealthCheck, Phase, configuration, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from fast import intervals, monotonic_queue
from reference import table
from reference.problem import MAX_VALUE, Case, File, GaveUp, path_length
from reference.table import Ints
from verify.engine.shrink import Shrinker
from verify.hdu5945 import shrinking
from verify.hdu5945.batches import by_intervals
from verify.hdu5945.bounds import STATEMENT
from verify.hdu5945.families import FAMILIES, SIZES, Rng, draw_case
from verify.hdu5945.methods import METHODS
from verify.running.threads import Progress, silent

# Maps each method's name to its answer, or to a description of how it failed.
Answers = dict[str, int | str]

_SHRINK_RUNS = 20_000
_SHRINK_SECONDS = 10  # Time is limited too, because one run can take 0.3 s at full size.


@dataclass(frozen=True)
class SolverDisagreement:
    case: Case
    answers: Answers
    found_by: str


@dataclass(frozen=True)
class Crosscheck:
    pairs: dict[str, int]  # The number of cases compared, for each pair of methods.
    sources: dict[str, int]  # The number of cases from each family, Hypothesis and the sweeps.
    sweep_seconds: float
    undecided: int  # The number of cases on which Z3 gave up.
    disagreement: SolverDisagreement | None


def crosscheck(seconds: float, seed: int, progress: Progress = silent) -> Crosscheck:
    """Give the three engines equal time, and at least one turn each. Stop at a disagreement."""
    fuzzer = _Fuzzer(seed)
    engines = {"families": fuzzer.families, "sweeps": fuzzer.sweep, "hypothesis": fuzzer.hypothesis}
    spent = dict.fromkeys(engines, 0.0)
    disagreement = None
    # Hypothesis would otherwise leave a `.hypothesis` folder in the current directory.
    with tempfile.TemporaryDirectory(prefix="fxx-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            while not disagreement and (sum(spent.values()) < seconds or 0 in spent.values()):
                progress("cross-checking", sum(spent.values()) / seconds)
                name = min(spent, key=spent.__getitem__)
                started = time.perf_counter()
                disagreement = engines[name]()
                spent[name] += time.perf_counter() - started
        finally:
            configuration.set_hypothesis_home_dir(None)
    pairs = dict(sorted(fuzzer.pairs.items()))
    smallest = _shrunk(disagreement) if disagreement else None
    return Crosscheck(pairs, dict(fuzzer.sources), spent["sweeps"], fuzzer.undecided, smallest)


class _Fuzzer:
    def __init__(self, seed: int) -> None:
        # Each engine has its own random stream, so its cases do not depend on the others' turns.
        self._family_draw, self._sweep_draw = Rng(2 * seed), Rng(2 * seed + 1)
        self._hypothesis_random = Random(seed)
        self.pairs: Counter[str] = Counter()
        self.sources: Counter[str] = Counter()
        self.undecided = 0

    def families(self) -> SolverDisagreement | None:
        for top in SIZES:
            for family in FAMILIES:
                if disagreement := self._compare(draw_case(family, self._family_draw, top), family):
                    return disagreement
        return None

    def hypothesis(self) -> SolverDisagreement | None:
        results: dict[Case, SolverDisagreement | None] = {}

        def disagrees(case: Case) -> bool:
            if case not in results:
                results[case] = self._compare(case, "hypothesis")
            return results[case] is not None

        rules = settings(
            max_examples=100,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        try:
            case = find(cases(MAX_VALUE), disagrees, settings=rules, random=self._hypothesis_random)
            return results[case]
        except NoSuchExample:
            return None

    def sweep(self) -> SolverDisagreement | None:
        draw = self._sweep_draw
        x, k, t = draw_case(draw.pick(list(FAMILIES)), draw, draw.pick(SIZES))
        bound = MAX_VALUE if t else x
        covered = 0
        try:
            for name, covered, wrong in differences(bound, k, t):
                self.pairs[f"{name} vs table"] += covered
                if len(wrong):
                    case = Case(int(wrong[0]), k, t)
                    return SolverDisagreement(case, _ask(case, {name, "table"}), "sweeps")
        except Exception:
            # A solver crashed at some X up to the bound. Ask each solver separately to find which.
            case = Case(bound, k, t)
            answers = _ask(case, {"dp", "interval", "table"})
            if _agree(answers):
                raise
            return SolverDisagreement(case, answers, "sweeps")
        self.sources["sweeps"] += covered
        return None

    def _compare(self, case: Case, source: str) -> SolverDisagreement | None:
        try:
            answers = _ask(case, _affordable_methods(case))
        except GaveUp:
            self.undecided += 1
            return None
        self.sources[source] += 1
        self.pairs.update(f"{a} vs {b}" for a, b in combinations(sorted(answers), 2))
        return None if _agree(answers) else SolverDisagreement(case, answers, source)


def _path_answer(case: Case) -> int | str:
    length = path_length(case, intervals.optimal_path(*case))
    return "an illegal path" if length is None else length


def _affordable_methods(case: Case) -> set[str]:
    return {"path", *(name for name, method in METHODS.items() if method.fuzzed(case))}


def _ask(case: Case, names: Iterable[str]) -> Answers:
    answers: Answers = {}
    for name in sorted(names):
        try:
            answers[name] = _path_answer(case) if name == "path" else METHODS[name].solver()(case)
        except GaveUp:
            raise
        except Exception as error:  # A crash is one more way to be wrong.
            answers[name] = repr(error)
    return answers


def _agree(answers: Answers) -> bool:
    return len(set(answers.values())) == 1 and isinstance(next(iter(answers.values())), int)


def _shrunk(original: SolverDisagreement) -> SolverDisagreement:
    """Shrink the case. To save time, compare only the table and one method that disagrees."""
    right = METHODS["table"].solver()(original.case)
    wrong = [name for name in (*METHODS, "path") if original.answers.get(name, right) != right]
    pair = {"table", *wrong[:1]}
    deadline = time.monotonic() + _SHRINK_SECONDS

    def fails(tests: Iterable[File]) -> Iterator[bool]:
        in_time = takewhile(lambda _: time.monotonic() < deadline, tests)
        return (not _agree(_ask(case, pair)) for (case,) in in_time)

    steps: list[File] = [(original.case,)]
    shrinker = Shrinker(fails, _SHRINK_RUNS, steps.append)
    shrinker.run(lambda _: shrinking.CaseShrinker(shrinker, STATEMENT, None).shrink(steps[0]))
    (best,) = steps[-1]
    names = {*original.answers, *pair} | _affordable_methods(best)
    return SolverDisagreement(best, _ask(best, names), original.found_by)


def differences(bound: int, k: int, t: int) -> Iterator[tuple[str, int, Ints]]:
    """Sweep X up to `bound`. Yield (solver, number of legal cases, values of X it gets wrong)."""
    right = table.answers(bound, k, t)[1:]
    legal = int(np.count_nonzero(right < table.UNSOLVABLE))
    by_dp = np.array(monotonic_queue.answers(bound, k, t)[1:], dtype=np.int64)
    yield "dp", legal, np.flatnonzero((by_dp != right) & (right < table.UNSOLVABLE)) + 1
    if t > 0:
        # Work on pieces that are small enough to stay in the processor's cache.
        pieces = np.array_split(np.arange(1, bound + 1, dtype=np.int64), bound // 16384 + 1)
        computed = np.concatenate([by_intervals(x, k, t) for x in pieces])
        yield "interval", legal, np.flatnonzero(computed != right) + 1


@st.composite
def cases(draw: st.DrawFn, top: int) -> Case:
    """Draw a solvable case with values up to `top`, on a log scale, which finds more faults."""

    def value(low: int) -> int:
        bits = draw(st.integers(1, top.bit_length()))
        return draw(st.integers(low, min(top, 2**bits)))

    k, t = value(1), value(0)
    if t > 0:
        return Case(value(1), k, t)
    powers = [k**n for n in range(top.bit_length()) if k**n <= top]
    return Case(draw(st.sampled_from(powers)), k, 0)
