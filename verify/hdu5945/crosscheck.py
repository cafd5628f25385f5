"""The differential fuzzer of the built-in solvers: Hypothesis, the families, and numpy sweeps."""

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

# What each method said: an answer, or how it failed to give one.
Answers = dict[str, int | str]

_SHRINK_RUNS = 20_000
# A run can take a third of a second at full size.
_SHRINK_SECONDS = 10


@dataclass(frozen=True)
class SolverDisagreement:
    case: Case
    answers: Answers
    found_by: str


@dataclass(frozen=True)
class Crosscheck:
    pairs: dict[str, int]
    sources: dict[str, int]
    sweep_seconds: float
    undecided: int
    disagreement: SolverDisagreement | None


def crosscheck(seconds: float, seed: int, progress: Progress = silent) -> Crosscheck:
    """Give the three engines equal time, and at least one turn each. Stop at a disagreement."""
    fuzzer = _Fuzzer(seed)
    engines = {"families": fuzzer.families, "sweeps": fuzzer.sweep, "hypothesis": fuzzer.hypothesis}
    spent = dict.fromkeys(engines, 0.0)
    found = None
    # Hypothesis would otherwise leave a `.hypothesis` folder wherever the user stands.
    with tempfile.TemporaryDirectory(prefix="fxx-") as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            while not found and (sum(spent.values()) < seconds or 0 in spent.values()):
                progress("cross-checking", sum(spent.values()) / seconds)
                name = min(spent, key=spent.__getitem__)
                started = time.perf_counter()
                found = engines[name]()
                spent[name] += time.perf_counter() - started
        finally:
            configuration.set_hypothesis_home_dir(None)
    return Crosscheck(
        dict(sorted(fuzzer.pairs.items())),
        dict(fuzzer.sources),
        spent["sweeps"],
        fuzzer.undecided,
        _shrunk(found) if found else None,
    )


class _Fuzzer:
    def __init__(self, seed: int) -> None:
        # One stream each, so that no engine's cases depend on how many turns the others got.
        self._family_draw, self._sweep_draw = Rng(2 * seed), Rng(2 * seed + 1)
        self._hypothesis_random = Random(seed)
        self.pairs: Counter[str] = Counter()
        self.sources: Counter[str] = Counter()
        self.undecided = 0

    def families(self) -> SolverDisagreement | None:
        for top in SIZES:
            for family in FAMILIES:
                if found := self._compare(draw_case(family, self._family_draw, top), family):
                    return found
        return None

    def hypothesis(self) -> SolverDisagreement | None:
        found: dict[Case, SolverDisagreement | None] = {}

        def disagrees(case: Case) -> bool:
            if case not in found:
                found[case] = self._compare(case, "hypothesis")
            return found[case] is not None

        rules = settings(
            max_examples=100,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        try:
            strategy = cases(MAX_VALUE)
            return found[find(strategy, disagrees, settings=rules, random=self._hypothesis_random)]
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
            # A solver crashed somewhere below the bound. Ask case by case to name it.
            case = Case(bound, k, t)
            answers = _ask(case, {"dp", "interval", "table"})
            if _agree(answers):
                raise
            return SolverDisagreement(case, answers, "sweeps")
        self.sources["sweeps"] += covered
        return None

    def _compare(self, case: Case, source: str) -> SolverDisagreement | None:
        try:
            answers = _ask(case, _affordable(case))
        except GaveUp:
            self.undecided += 1
            return None
        self.sources[source] += 1
        self.pairs.update(f"{a} vs {b}" for a, b in combinations(sorted(answers), 2))
        return None if _agree(answers) else SolverDisagreement(case, answers, source)


def _by_path(case: Case) -> int | str:
    length = path_length(case, intervals.optimal_path(*case))
    return "an illegal path" if length is None else length


def _affordable(case: Case) -> set[str]:
    return {"path", *(name for name, method in METHODS.items() if method.fuzzed(case))}


def _ask(case: Case, names: Iterable[str]) -> Answers:
    answers: Answers = {}
    for name in sorted(names):
        try:
            answers[name] = _by_path(case) if name == "path" else METHODS[name].solver()(case)
        except GaveUp:
            raise
        except Exception as error:  # A crash is one more way to be wrong.
            answers[name] = repr(error)
    return answers


def _agree(answers: Answers) -> bool:
    return len(set(answers.values())) == 1 and isinstance(next(iter(answers.values())), int)


def _shrunk(found: SolverDisagreement) -> SolverDisagreement:
    """Shrink with the table and one method that differs from it, which keeps each try cheap."""
    right = METHODS["table"].solver()(found.case)
    wrong = [name for name in (*METHODS, "path") if found.answers.get(name, right) != right]
    pair = {"table", *wrong[:1]}
    deadline = time.monotonic() + _SHRINK_SECONDS

    def fails(files: Iterable[File]) -> Iterator[bool]:
        in_time = takewhile(lambda _: time.monotonic() < deadline, files)
        return (not _agree(_ask(case, pair)) for (case,) in in_time)

    steps: list[File] = [(found.case,)]
    shrinker = Shrinker(fails, _SHRINK_RUNS, steps.append)
    shrinker.run(lambda _: shrinking.CaseShrinker(shrinker, STATEMENT, None).shrink(steps[0]))
    (best,) = steps[-1]
    names = {*found.answers, *pair} | _affordable(best)
    return SolverDisagreement(best, _ask(best, names), found.found_by)


def differences(bound: int, k: int, t: int) -> Iterator[tuple[str, int, Ints]]:
    """For each solver: its name, how many legal cases were compared, and each X that differs."""
    right = table.answers(bound, k, t)[1:]
    legal = int(np.count_nonzero(right < table.UNSOLVABLE))
    by_dp = np.array(monotonic_queue.answers(bound, k, t)[1:], dtype=np.int64)
    yield "dp", legal, np.flatnonzero((by_dp != right) & (right < table.UNSOLVABLE)) + 1
    if t > 0:
        # In pieces that stay in the processor's cache.
        pieces = np.array_split(np.arange(1, bound + 1, dtype=np.int64), bound // 16384 + 1)
        found = np.concatenate([by_intervals(x, k, t) for x in pieces])
        yield "interval", legal, np.flatnonzero(found != right) + 1


@st.composite
def cases(draw: st.DrawFn, top: int) -> Case:
    """A solvable case with values up to `top`, each on a log scale, where the faults are."""

    def value(low: int) -> int:
        bits = draw(st.integers(1, top.bit_length()))
        return draw(st.integers(low, min(top, 2**bits)))

    k, t = value(1), value(0)
    if t > 0:
        return Case(value(1), k, t)
    powers = [k**n for n in range(top.bit_length()) if k**n <= top]
    return Case(draw(st.sampled_from(powers)), k, 0)
