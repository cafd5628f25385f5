"""The bounded-step encoding: one variable per move. The plainest, but exponential in the answer."""

from reference import smt
from reference.problem import BadInput, Case

MAX_MOVES = 12


def query(case: Case, moves: int) -> str:
    """Satisfiable exactly when at most `moves` moves suffice. `v3` is the value after 3 moves."""
    if moves > MAX_MOVES:
        raise BadInput(f"{moves} moves are over the per-move encoding's limit of {MAX_MOVES}")
    x, k, t = case
    last = max(0, moves)
    facts = [f"(<= 0 {smt.numeral(moves)})", f"(= v0 {x})", f"(= v{last} 1)"]
    for i in range(moves):
        before, after = f"v{i}", f"v{i + 1}"
        subtracts = f"(<= 1 (- {before} {after}) {t})"
        divides = f"(= {before} (* {k} {after}))"
        rests = f"(= {before} {after} 1)"
        facts += [f"(>= {after} 1)", f"(or {subtracts} {divides} {rests})"]
    return smt.script(case, moves, (f"v{i}" for i in range(last + 1)), facts)
