"""Where a solution passes and fails, in two slices of the inputs through a failing case."""

from dataclasses import dataclass

from reference.problem import Case, File
from verify.cases.bounds import Bounds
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
    bounds: Bounds
    slices: list[Slice]
    # A case that is not here is illegal, or was not run.
    passed: dict[Case, bool]


def chart(judge: Judge[File], fault: Trial[File], centre: Case) -> Map:
    bounds = survey.bounds_of(judge)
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
    answers = survey.ask(judge, fault, groups, _RUNS)
    failing = regions.wrong(answers)
    return Map(centre, bounds, slices, {case: case not in failing for case in answers})


def _axis(span: range, value: int, count: int) -> list[int]:
    """Every value from the lowest if that reaches this one, and otherwise a geometric series."""
    if value in span[:count]:
        return list(span[:count])
    series = {span[0] + round((4 * value) ** (n / (count - 4))) for n in range(count - 3)}
    return sorted({span[0], value - 1, value} | {min(each, span[-1]) for each in series})
