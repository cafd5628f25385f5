"""Where a solution passes and fails, in two slices of the inputs through a failing case."""

from dataclasses import dataclass

from reference.problem import MAX_VALUE, Case, File, is_legal
from verify.judging.trials import Judge, Trial
from verify.problems.hdu5945 import regions, survey

_COLUMNS, _ROWS = 48, 12
_RUNS = 1500


@dataclass(frozen=True)
class Slice:
    # The variable of the rows: k or t. X runs along the columns.
    name: str
    rows: dict[int, list[Case]]


@dataclass(frozen=True)
class Map:
    centre: Case
    slices: list[Slice]
    # A case that is not here is illegal, or was not run.
    passed: dict[Case, bool]


def chart(judge: Judge[File], fault: Trial[File], centre: Case) -> Map:
    xs = _axis(1, centre.x, _COLUMNS)
    slices = [
        Slice(name, {v: [centre._replace(x=x, **{name: v}) for x in xs] for v in values})
        for name, values in (("t", _axis(0, centre.t, _ROWS)), ("k", _axis(1, centre.k, _ROWS)))
    ]
    rows = [row for each in slices for row in each.rows.values()]
    groups = [tuple(filter(is_legal, row)) for row in [[centre], *rows]]
    if centre.x <= _COLUMNS:
        groups = [groups[0], sum(groups[1:], ())]
    answers = survey.ask(judge, fault, groups, _RUNS)
    failing = regions.wrong(answers)
    return Map(centre, slices, {case: case not in failing for case in answers})


def _axis(low: int, value: int, count: int) -> list[int]:
    """Every value from `low` if that reaches this one, and otherwise a geometric series."""
    if value < low + count:
        return list(range(low, low + count))
    top = min(MAX_VALUE, 4 * value)
    series = {round(top ** (n / (count - 4))) for n in range(count - 3)}
    return sorted({low, value - 1, value} | series)
