"""Get a solution's answers to many cases, and find the pattern of its failures."""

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

# For each case that was run, the answer given, or None if the solution gave none.
Answers = Mapping[Case, int | None]

# Of those that hold of all failures, a corner is told, or else the rarest.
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
ELSEWHERE = ("small", "large")
_SMALL = 1000
# A pattern is told only if chance would give it less often than this.
_CHANCE = 1e-3
# Fewer failures show no pattern, and a lower edge below this value is no news.
_ENOUGH, _LEAST_EDGE = 3, 20


def corner(case: Case) -> str:
    """The part of the problem that a case lies in. Solutions tend to go wrong part by part."""
    special = (name for name in CORNERS if _CONDITIONS[name](*case))
    return next(special, ELSEWHERE[case.x > _SMALL])


def wrong(answers: Answers) -> dict[Case, int | None]:
    return {case: said for case, said in answers.items() if said != fewest_moves(*case)}


def failure_pattern(answers: Answers, simplest: Case) -> list[str]:
    failing = wrong(answers)
    if not failing:
        return []
    patterns = [
        *_only_when(answers, failing),
        *_from(answers, failing, simplest),
        *_by_how_much(failing),
    ]
    told = f": {', '.join(patterns)}" if patterns else ""
    tried = f"Of {len(answers):,} cases tried, to X = {max(answers).x}"
    return [f"{tried}, it fails {len(failing):,}{told}."]


def _only_when(answers: Answers, failing: Answers) -> list[str]:
    shares = {
        name: sum(holds(*case) for case in answers) / len(answers)
        for name, holds in _CONDITIONS.items()
        if all(holds(*case) for case in failing)
    }
    name = min(shares, key=lambda each: (each not in CORNERS, shares[each]), default=None)
    is_telling = name and len(failing) > 1 and shares[name] ** len(failing) < _CHANCE
    return [f"only when {name}"] if is_telling else []


def _from(answers: Answers, failing: Answers, simplest: Case) -> list[str]:
    found = []
    for column, name in enumerate("Xkt"):
        values = {case[column] for case in failing}
        share = sum(case[column] >= min(values) for case in answers) / len(answers)
        if len(failing) < _ENOUGH or min(values) != simplest[column]:
            continue  # Only the shrinker looks for the very edge.
        if len(values) == 1 and min(values) > 2:
            found.append(f"only with {name} = {min(values)}")
        elif min(values) > _LEAST_EDGE and share ** len(failing) < _CHANCE:
            found.append(f"from {name} = {min(values)} up")
    return found


def _by_how_much(failing: Answers) -> list[str]:
    errors = [said - fewest_moves(*case) for case, said in failing.items() if said is not None]
    if len(errors) < max(_ENOUGH, len(failing)):
        return []
    if len(set(errors)) > 1 and len(set(failing.values())) == 1:
        return [f"always with the answer {next(iter(failing.values()))}"]
    if min(errors) < 0 < max(errors):
        return []
    amount = f"{abs(errors[0])} " if len(set(errors)) == 1 else ""
    return [f"always {amount}too {'many' if errors[0] > 0 else 'few'}"]


_MIN_RUNS, _RUN_SECONDS = 8, 0.3
_CHEAP_X = 10**4


@cache
def standard() -> tuple[File, File]:
    """Many small cases and a few large ones. The zoo's answers to them are on record."""
    draw = Rng(0)
    small = [*small_cases(5), *(Case(k**n, k, 0) for k in range(2, 11) for n in range(1, 5))]
    small += [c for top in (40, 200, 1000) for c in files.mixed(draw, top, 200)]
    small += [draw_case(name, draw, 200) for name in ["many divisions", "no slack"] * 100]
    large = [draw_case(name, draw, top) for name in FAMILIES for top in (10**4, 10**5, 10**5)]
    large += files.mixed(draw, MAX_VALUE, 8)
    return tuple(draw.shuffled(dict.fromkeys(small))), tuple(dict.fromkeys(large))


def challenges(failing: Sequence[Case]) -> list[File]:
    """Cases beside and far from a few failing ones, to refute a pattern that holds by chance."""
    draw, ordered = Rng(0), sorted(failing)
    found: list[tuple[int, int, int]] = []
    for x, k, t in dict.fromkeys((ordered[0], ordered[len(ordered) // 2], ordered[-1])):
        xs, ks, ts = (
            [1, 2, 3, v - 1, v + 1, v + 2, v + 5, v // 2, 2 * v, 7 * v + 1] for v in (x, k, t)
        )
        found += [(v, k, t) for v in xs] + [(v, v + k - x, t) for v in xs] + [(x * k, k, t)]
        found += [(x, v, t) for v in (*ks, x, x + 1)] + [(x, k, v) for v in (*ts, k, x)]
        for more in 2, 3, 30:
            larger = min(max(x, MAX_VALUE), x * more + 1)
            found += [(larger, k, t * more), (larger, k * more, t), (larger, k + 1, t + 1)]
        found += [(x, draw.scaled(2 * x), draw.scaled(x)) for _ in range(4)]
    found += [draw_case("t = 0", draw, 10**5) for _ in range(16) if ordered[0].t == 0]
    cases = list(dict.fromkeys(map(Case._make, found)))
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
    """Each group shares a file if that keeps the fault. Cases that take too long are left out."""
    program = fault.program
    groups = [legal for group in groups if (legal := tuple(filter(bounds.holds, group)))]
    runs = max(_MIN_RUNS, runs // program.start_cost)
    ceiling = program.cut_short(_RUN_SECONDS)
    # Enough for a few runs that hang, and a millisecond for each of the others.
    seconds += 4 * ceiling.cpu_seconds + runs / 1000
    # A crash hides the rest of its file, and leftover state would change the answers.
    shares = fault.verdict is Verdict.WA and len(fault.input) == 1
    waiting = [(*group, *fault.input) for group in groups] if shares else _singly(groups)
    found: dict[Case, int | None] = {}
    while waiting and runs > 0 and seconds > 0:
        files, waiting = waiting[:runs], []
        for trial in judge.attempt(Task(program, file, ceiling) for file in files if seconds > 0):
            runs, seconds = runs - 1, seconds - trial.run.cpu_seconds - trial.run.asleep_seconds
            file, said = trial.input, _numbers(trial)
            # A solution that clears megabytes for each case needs its cases in shorter files.
            if (
                trial.verdict is Verdict.TLE
                and ceiling != program.limits
                and len(file) <= MAX_CASES
            ):
                continue
            if len(file) == 1:
                found[file[0]] = said[0] if said else None
            elif said and said[-1:] == _numbers(fault):
                found.update(zip(file, said, strict=True))
            elif len(file) > MAX_CASES:
                size = MAX_CASES - 1
                waiting += [(*file[i:-1][:size], file[-1]) for i in range(0, len(file) - 1, size)]
            else:
                waiting += _singly([file[:-1]])
    return found


def _singly(groups: Sequence[File]) -> list[File]:
    """From each group in turn, so that a short budget reaches them all."""
    numbered = sorted(
        (i, n, case) for n, group in enumerate(groups) for i, case in enumerate(group)
    )
    return [(case,) for case in dict.fromkeys(case for _, _, case in numbered)]


def _numbers(trial: Trial[File]) -> list[int] | None:
    if trial.verdict not in (Verdict.AC, Verdict.WA):
        return None
    said = tokens.integers(trial.run.stdout)
    return said if said and len(said) == len(trial.input) else None


_COLUMNS, _ROWS = 48, 12
_MAP_RUNS, _MAP_SECONDS = 1500, 10


@dataclass(frozen=True)
class Slice:
    # The variable of the rows: k or t. X runs along the columns.
    name: str
    rows: dict[int, list[Case]]


@dataclass(frozen=True)
class FailureMap:
    centre: Case
    bounds: Bounds
    slices: list[Slice]
    # A case that is not here is illegal, or was not run.
    passed: dict[Case, bool]


def chart(judge: Judge[File], bounds: Bounds, fault: Trial[File], centre: Case) -> FailureMap:
    xs = _axis(bounds.x, centre.x, _COLUMNS)
    slices = [
        Slice(name, {v: [centre._replace(x=x, **{name: v}) for x in xs] for v in values})
        for name, values in (
            ("t", _axis(bounds.t, centre.t, _ROWS)),
            ("k", _axis(bounds.k, centre.k, _ROWS)),
        )
    ]
    rows = [row for each in slices for row in each.rows.values()]
    groups = [tuple(row) for row in [[centre], *rows]]
    if centre.x <= _COLUMNS:
        groups = [groups[0], sum(groups[1:], ())]
    answers = ask(judge, bounds, fault, groups, _MAP_RUNS, _MAP_SECONDS)
    failing = wrong(answers)
    return FailureMap(centre, bounds, slices, {case: case not in failing for case in answers})


def _axis(span: range, value: int, count: int) -> list[int]:
    """Every value from the lowest if that reaches this one, and otherwise a geometric series."""
    if value in span[:count]:
        return list(span[:count])
    series = {span[0] + round((4 * value) ** (n / (count - 4))) for n in range(count - 3)}
    return sorted({span[0], value - 1, value} | {min(each, span[-1]) for each in series})
