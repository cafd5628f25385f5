"""Encode an HDU 5945 case as an SMT query with one variable per move: `v3` is X after 3 moves.

This is the simplest encoding, but Z3's time grows exponentially with the number of moves.
"""

from reference import smt
from reference.problem import BadInput, Case

MAX_MOVES = 12


def query(case: Case, moves: int) -> str:
    """Return a query that is satisfiable exactly when at most `moves` moves take X to 1."""
    if moves > MAX_MOVES:
        raise BadInput(f"{moves} moves are over the per-move encoding's limit of {MAX_MOVES}")
    x, k, t = case
    last = max(0, moves)
    facts = [f"(<= 0 {smt.numeral(moves)})", f"(= v0 {x})", f"(= v{last} 1)"]
    for i in range(moves):
        before, after = f"v{i}", f"v{i + 1}"
        subtracts = f"(<= 1 (- {before} {after}) {t})"
        divides = f"(= {before} (* {k} {after}))"
        stays_at_1 = f"(= {before} {after} 1)"
        facts += [f"(>= {after} 1)", f"(or {subtracts} {divides} {stays_at_1})"]
    return smt.script(case, moves, (f"v{i}" for i in range(last + 1)), facts)
