"""Encode an HDU 5945 case as an SMT query that stays small even for the largest legal X.

A path from X to 1 is split at its divisions into stretches of subtractions, and each stretch gets
three variables. This relies on three facts that follow from the rules. A stretch of m subtractions
covers exactly the distances from m to m*t. A shortest path never divides by 1. No move raises the
value, so a path divides at most log_k X times.
"""

from reference import smt
from reference.problem import BadInput, Case

MAX_DIVISIONS = 20


def require_fit(case: Case) -> None:
    if (divisions := _most_divisions(case)) > MAX_DIVISIONS:
        raise BadInput(
            f"{divisions} possible divisions are over the full-size encoding's limit of "
            f"{MAX_DIVISIONS}"
        )


def query(case: Case, moves: int) -> str:
    """Return a query that is satisfiable exactly when at most `moves` moves take X to 1.

    Stretch i goes from `start_i` to `land_i` in `count_i` subtractions. Either the path ends there
    or a division leads to the next stretch, and nothing constrains the stretches after the end.
    """
    require_fit(case)
    x, k, t = case
    stretches = range(_most_divisions(case) + 1)
    rest = "false"
    for i in reversed(stretches):
        subtracts = f"(<= 0 count_{i} (- start_{i} land_{i}) (* {t} count_{i}))"
        spent = " ".join(f"count_{j}" for j in range(i + 1))
        ends = f"(and (= land_{i} 1) (<= (+ {i} {spent}) {smt.numeral(moves)}))"
        divides = f"(and (= land_{i} (* {k} start_{i + 1}))\n{rest})"
        then = ends if i == stretches[-1] else f"(or {ends} {divides})"
        rest = f"(and {subtracts} (>= land_{i} 1) {then})"
    variables = (f"{name}_{i}" for i in stretches for name in ("start", "count", "land"))
    return smt.script(case, moves, variables, [f"(= start_0 {x})", rest])


def _most_divisions(case: Case) -> int:
    divisions = 0
    while case.k > 1 and case.k ** (divisions + 1) <= case.x:
        divisions += 1
    return divisions
