"""Survey a wrong solution to HDU 5945: run it on many cases, and find a pattern in its failures.

The result is a sentence for the report, or a map of the cases around a failing case `X k t`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from fast.intervals import fewest_moves
from reference.problem import MAX_CASES, MAX_VALUE, Case, File
from verify import tokens
from verify.engine.trials import Judge, Task, Trial
from verify.hdu5945 import files
from verify.hdu5945.bounds import Bounds
from verify.hdu5945.families import FAMILIES, Rng, draw_case, small_cases
from verify.running.verdicts import Verdict

# Maps each case that was run to the solution's answer, or to None if it gave no answer.
Answers = Mapping[Case, int | None]

# A report names one condition that all failures meet: one of CORNERS if possible, else the rarest.
_CONDITIONS: dict[str, Callable[[int, int, int], bool]] = {
    "X = 1": lambda x, k, t: x == 1,
    "t = 0": lambda x, k, t: t == 0,
    "k = 1": lambda x, k, t: k == 1,
    "k > X": lambda x, k, t: k > x,
    "k = 1 or k > X": lambda x, k, t: k == 1 or k > x,
    "t = 1": lambda x, k, t: t == 1,
    "k = 2": lambda x, k, t: k == 2,
    "k = X": lambda x, k, t: k == x,
    "k = t": lambda x, k, t: k == t,
    "k divides X": lambda x, k, t: x % k == 0,
    "t >= X - 1": lambda x, k, t: t >= x - 1,
    "t < k": lambda x, k, t: t < k,
    "t >= k": lambda x, k, t: t >= k,
    "1 < k <= X": lambda x, k, t: 1 < k <= x,
}
CORNERS = ("X = 1", "t = 0", "k = 1", "k > X")
GENERAL_REGIONS = ("small", "large")
_SMALL = 1000  # The largest X in the region "small".
# A pattern is reported only if the probability that it arises by chance is below this.
_CHANCE = 1e-3
_MIN_FAILURES = 3  # Fewer failures show no threshold and no typical error.
_MIN_THRESHOLD = 20  # A threshold, as in "from X = 500 up", is reported only if it is over this.


def region(case: Case) -> str:
    """Return the case's region: the first of CORNERS that it meets, or "small" or "large"."""
    special = (name for name in CORNERS if _CONDITIONS[name](*case))
    return next(special, GENERAL_REGIONS[case.x > _SMALL])


def wrong(answers: Answers) -> dict[Case, int | None]:
    return {case: answer for case, answer in answers.items() if answer != fewest_moves(*case)}


def failure_pattern(answers: Answers, simplest: Case) -> list[str]:
    """Return a note on which cases fail, and by how much. `simplest` is the shrunk case."""
    failing = wrong(answers)
    if not failing:
        return []
    where = _only_when(answers, failing) + _thresholds(answers, failing, simplest)
    patterns = where + _by_how_much(failing)
    details = f": {', '.join(patterns)}" if patterns else ""
    tried = f"{len(answers):,} cases with X up to {max(answers).x}"
    return [f"It fails {len(failing):,} of {tried}{details}."]


def _only_when(answers: Answers, failing: Answers) -> list[str]:
    shares = {
        name: sum(holds(*case) for case in answers) / len(answers)
        for name, holds in _CONDITIONS.items()
        if all(holds(*case) for case in failing)
    }
    name = min(shares, key=lambda key: (key not in CORNERS, shares[key]), default=None)
    is_significant = name and len(failing) > 1 and shares[name] ** len(failing) < _CHANCE
    return [f"only when {name}"] if is_significant else []


def _thresholds(answers: Answers, failing: Answers, simplest: Case) -> list[str]:
    phrases = []
    for column, name in enumerate("Xkt"):
        values = {case[column] for case in failing}
        share = sum(case[column] >= min(values) for case in answers) / len(answers)
        if len(failing) < _MIN_FAILURES or min(values) != simplest[column]:
            continue  # Trust a threshold only if shrinking stopped at the same value.
        if len(values) == 1 and min(values) > 2:
            phrases.append(f"only with {name} = {min(values)}")
        elif min(values) > _MIN_THRESHOLD and share ** len(failing) < _CHANCE:
            phrases.append(f"from {name} = {min(values)} up")
    return phrases


def _by_how_much(failing: Answers) -> list[str]:
    errors = [moves - fewest_moves(*case) for case, moves in failing.items() if moves is not None]
    if len(errors) < max(_MIN_FAILURES, len(failing)):
        return []
    if len(set(errors)) > 1 and len(set(failing.values())) == 1:
        return [f"always with the answer {next(iter(failing.values()))}"]
    if min(errors) < 0 < max(errors):
        return []
    amount = f"{abs(errors[0])} " if len(set(errors)) == 1 else ""
    return [f"always {amount}too {'high' if errors[0] > 0 else 'low'}"]


_MIN_RUNS, _RUN_SECONDS = 8, 0.3
_CHEAP_X = 10**4
_MAX_GROUP = 250  # A solution that clears a large array for each case can run this many in time.


@cache
def standard() -> tuple[File, File]:
    """Return the fixed small and large cases on which known mistakes are recognised."""
    draw = Rng(0)
    small = [*small_cases(5), *(Case(k**n, k, 0) for k in range(2, 11) for n in range(1, 5))]
    small += [c for top in (40, 200, 1000) for c in files.mixed(draw, top, 200)]
    small += [draw_case(name, draw, 200) for name in ["many divisions", "no slack"] * 100]
    large = [draw_case(name, draw, top) for name in FAMILIES for top in (10**4, 10**5, 10**5)]
    large += files.mixed(draw, MAX_VALUE, 8)
    return tuple(draw.shuffled(dict.fromkeys(small))), tuple(dict.fromkeys(large))


def challenges(failing: Sequence[Case]) -> list[File]:
    """Return cases near and far from a few failing ones, to refute a pattern due to chance."""
    draw, ordered = Rng(0), sorted(failing)
    triples: list[tuple[int, int, int]] = []
    for x, k, t in dict.fromkeys((ordered[0], ordered[len(ordered) // 2], ordered[-1])):
        xs, ks, ts = (
            [1, 2, 3, v - 1, v + 1, v + 2, v + 5, v // 2, 2 * v, 7 * v + 1] for v in (x, k, t)
        )
        triples += [(v, k, t) for v in xs] + [(v, v + k - x, t) for v in xs] + [(x * k, k, t)]
        triples += [(x, v, t) for v in (*ks, x, x + 1)] + [(x, k, v) for v in (*ts, k, x)]
        for more in 2, 3, 30:
            larger = min(max(x, MAX_VALUE), x * more + 1)
            triples += [(larger, k, t * more), (larger, k * more, t), (larger, k + 1, t + 1)]
        triples += [(x, draw.scaled(2 * x), draw.scaled(x)) for _ in range(4)]
    triples += [draw_case("t = 0", draw, 10**5) for _ in range(16) if ordered[0].t == 0]
    cases = list(dict.fromkeys(map(Case._make, triples)))
    small = tuple(case for case in cases if case.x <= _CHEAP_X)
    return list(filter(None, [small, tuple(case for case in cases if case.x > _CHEAP_X)]))


def ask(
    judge: Judge[File],
    bounds: Bounds,
    fault: Trial[File],
    groups: Sequence[File],
    runs: int,
    seconds: float = 0,
) -> Answers:
    """Return the faulty program's answers to the groups of cases, as far as the budget allows.

    If the fault is a wrong answer to one case, each group runs as one input, with that case last.
    If that case does not get the same wrong answer as before, the input is split and run again.
    """
    program = fault.program
    legal = (tuple(filter(bounds.holds, group)) for group in groups)
    groups = [g[i : i + _MAX_GROUP] for g in legal for i in range(0, len(g), _MAX_GROUP)]
    runs = max(_MIN_RUNS, runs // program.start_cost)
    ceiling = program.cut_short(_RUN_SECONDS)
    # Allow time for a few runs that hang, and a millisecond for each of the others.
    seconds += 4 * ceiling.cpu_seconds + runs / 1000
    # For other faults, cases run alone: a crash hides later answers, and stale state changes them.
    can_share_a_run = fault.verdict is Verdict.WA and len(fault.input) == 1
    waiting = [(*group, *fault.input) for group in groups] if can_share_a_run else _singly(groups)
    answers: dict[Case, int | None] = {}
    while waiting and runs > 0 and seconds > 0:
        tests, waiting = waiting[:runs], []
        for trial in judge.attempt(Task(program, test, ceiling) for test in tests if seconds > 0):
            runs, seconds = runs - 1, seconds - trial.run.cpu_seconds - trial.run.asleep_seconds
            test, printed = trial.input, _printed_answers(trial)
            # Skip a short input that timed out. A long one may just need splitting.
            was_cut_short = trial.verdict is Verdict.TLE and ceiling != program.limits
            if was_cut_short and len(test) <= MAX_CASES:
                continue
            if len(test) == 1:
                answers[test[0]] = printed[0] if printed else None
            elif printed and printed[-1:] == _printed_answers(fault):
                answers.update(zip(test, printed, strict=True))
            elif len(test) > MAX_CASES:
                size = MAX_CASES - 1
                waiting += [(*test[i:-1][:size], test[-1]) for i in range(0, len(test) - 1, size)]
            else:
                waiting += _singly([test[:-1]])
    return answers


def _singly(groups: Sequence[File]) -> list[File]:
    """Return a test for each case. The groups take turns, so that a small budget reaches all."""
    numbered = sorted(
        (i, n, case) for n, group in enumerate(groups) for i, case in enumerate(group)
    )
    return [(case,) for case in dict.fromkeys(case for _, _, case in numbered)]


def _printed_answers(trial: Trial[File]) -> list[int] | None:
    if trial.verdict not in (Verdict.AC, Verdict.WA):
        return None
    printed = tokens.integers(trial.run.stdout)
    return printed if printed and len(printed) == len(trial.input) else None


_COLUMNS, _ROWS = 48, 12
_MAP_RUNS, _MAP_SECONDS = 1500, 10


@dataclass(frozen=True)
class Slice:
    # A slice is a grid of cases. X varies along a row, and this variable, k or t, between rows.
    name: str
    rows: dict[int, list[Case]]


@dataclass(frozen=True)
class FailureMap:
    centre: Case
    bounds: Bounds
    slices: list[Slice]
    # A case that is missing from this dictionary is illegal, or was not run.
    passed: dict[Case, bool]


def chart(judge: Judge[File], bounds: Bounds, fault: Trial[File], centre: Case) -> FailureMap:
    """Run the program on two grids of cases around `centre`: X against t, and X against k."""
    xs = _axis(bounds.x, centre.x, _COLUMNS)
    axes = {"t": _axis(bounds.t, centre.t, _ROWS), "k": _axis(bounds.k, centre.k, _ROWS)}
    slices = [
        Slice(name, {v: [centre._replace(x=x, **{name: v}) for x in xs] for v in values})
        for name, values in axes.items()
    ]
    rows = [row for grid in slices for row in grid.rows.values()]
    groups = [tuple(row) for row in [[centre], *rows]]
    if centre.x <= _COLUMNS:
        groups = [groups[0], sum(groups[1:], ())]
    answers = ask(judge, bounds, fault, groups, _MAP_RUNS, _MAP_SECONDS)
    failing = wrong(answers)
    return FailureMap(centre, bounds, slices, {case: case not in failing for case in answers})


def _axis(span: range, value: int, count: int) -> list[int]:
    """Return the first `count` values of `span` if they hold `value`, else a geometric series."""
    if value in span[:count]:
        return list(span[:count])
    series = {span[0] + round((4 * value) ** (n / (count - 4))) for n in range(count - 3)}
    return sorted({span[0], value - 1, value} | {min(point, span[-1]) for point in series})
