"""Measure how a slow solution's time grows with X, k and t."""

from dataclasses import replace
from math import log

from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import Case, File, objection
from verify.judging.trials import Judge, Task, Trial

_FACTOR = 3
# Long enough to measure, and short enough to measure several times.
_LEAST_SECONDS, _MOST_SECONDS = 0.05, 0.6
_TOLERANCE = 0.3


def describe(judge: Judge[File], slow: Trial[File]) -> list[str]:
    """Nothing, unless each of the three has a clear whole power."""
    program = slow.program
    ceiling = replace(program.limits, cpu_seconds=_MOST_SECONDS + program.start_cost / 100)

    def seconds(*files: File) -> list[float | None]:
        trials = judge.attempt(Task(program, file, ceiling) for file in files)
        return [None if each.run.exit_code else each.run.cpu_seconds for each in trials]

    (start,) = seconds((Case(1, 1, 1),))
    # Grow from far below until the time can be measured, then lower one number at a time.
    # A t near X is cut off at 1, which would blur its power.
    file = tuple(case._replace(t=min(case.t, max(3, case.x // 10))) for case in slow.input)
    for shift in range(8, -1, -1):
        base = _scaled(file, [2**-shift] * 3, _FACTOR**2)
        (took,) = seconds(base)
        if start is None or took is None:
            return []
        if took - start > max(_LEAST_SECONDS, 3 * start):
            break
    else:
        return []
    lower = [
        _scaled(base, [1 / _FACTOR if i == n else 1 for i in range(3)], _FACTOR) for n in range(3)
    ]
    powers = {}
    for column, less in enumerate(seconds(*lower)):
        if less is None or less <= start:
            return []
        before, after = (sum(case[column] for case in each) for each in (base, lower[column]))
        ratio = (took - start) / (less - start)
        powers["Xkt"[column]] = log(ratio, before / after if before > after else _FACTOR)
    if any(abs(power - round(power)) > _TOLERANCE for power in powers.values()):
        return []
    law = _formula({name: round(power) for name, power in powers.items()})
    return [f"Time grows as {law}, measured on smaller inputs like this one."] if law else []


def _scaled(file: File, factors: list[float], floor: int) -> File:
    def scaled(case: Case) -> Case:
        # A small value is part of the case's shape, not of its size.
        new = Case(*(max(min(v, floor), int(v * f)) for v, f in zip(case, factors, strict=True)))
        return case if objection(new, LENIENT_MAX_VALUE) else new

    return tuple(map(scaled, file))


def _formula(powers: dict[str, int]) -> str:
    """
    >>> _formula({"X": 2, "k": -1, "t": 1})
    'X^2*t / k'
    """
    terms = {name: name + f"^{abs(n)}" * (abs(n) > 1) for name, n in powers.items() if n}
    above = "*".join(term for name, term in terms.items() if powers[name] > 0)
    return above and " / ".join([above, *(t for name, t in terms.items() if powers[name] < 0)])
