"""Get a solution's answer to each of many cases, within a budget."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from reference.problem import MAX_CASES, MAX_VALUE, Case, File
from verify.cases import arrangements
from verify.cases.bounds import Bounds
from verify.cases.draw import Draw
from verify.cases.families import FAMILIES, draw_case, small_cases
from verify.judging import tokens
from verify.judging.trials import Judge, Task, Trial
from verify.judging.verdicts import Verdict
from verify.problems.hdu5945.game import Game
from verify.problems.hdu5945.regions import Answers

_MIN_RUNS = 8
_SMALL = 10**4


@cache
def standard() -> tuple[File, File]:
    """Many small cases and a few large ones. The zoo's answers to them are on record."""
    draw = Draw(0)
    small = [*small_cases(5), *(Case(k**n, k, 0) for k in range(2, 11) for n in range(1, 5))]
    small += [c for top in (40, 200, 1000) for c in arrangements.mixed(draw, top, 200)]
    small += [draw_case(name, draw, 200) for name in ["many divisions", "no slack"] * 100]
    large = [draw_case(name, draw, top) for name in FAMILIES for top in (10**4, 10**5, 10**5)]
    large += arrangements.mixed(draw, MAX_VALUE, 8)
    return tuple(draw.shuffled(dict.fromkeys(small))), tuple(dict.fromkeys(large))


def challenges(failing: Sequence[Case]) -> list[File]:
    """Cases beside and far from a few failing ones, to refute a pattern that holds by chance."""
    draw, ordered = Draw(0), sorted(failing)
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
    small = tuple(case for case in cases if case.x <= _SMALL)
    return list(filter(None, [small, tuple(case for case in cases if case.x > _SMALL)]))


def bounds_of(judge: Judge[File]) -> Bounds:
    assert isinstance(judge.problem, Game)
    return judge.problem.bounds


def ask(judge: Judge[File], fault: Trial[File], groups: Sequence[File], runs: int) -> Answers:
    """Each group shares a file if that keeps the fault. Cases that take too long are left out."""
    program, bounds = fault.program, bounds_of(judge)
    groups = [legal for group in groups if (legal := tuple(filter(bounds.holds, group)))]
    runs = max(_MIN_RUNS, runs // program.start_cost)
    patience = min(program.limits.cpu_seconds, 0.3 + program.start_cost / 100)
    ceiling, seconds = replace(program.limits, cpu_seconds=patience), 4 * patience + runs / 1000
    # A crash hides the rest of its file, and leftover state would change the answers.
    shares = fault.verdict is Verdict.WA and len(fault.input) == 1
    waiting = [(*group, *fault.input) for group in groups] if shares else _singly(groups)
    found: dict[Case, int | None] = {}
    while waiting and runs > 0 and seconds > 0:
        files, waiting = waiting[:runs], []
        for trial in judge.attempt(Task(program, file, ceiling) for file in files if seconds > 0):
            runs, seconds = runs - 1, seconds - trial.run.cpu_seconds - trial.run.asleep_seconds
            file, said = trial.input, _numbers(trial)
            if trial.verdict is Verdict.TLE and patience < program.limits.cpu_seconds:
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
