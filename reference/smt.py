"""Run SMT-LIB queries with Z3, and use them to find the fewest moves for an HDU 5945 case.

Queries are plain text, so a query that is saved to a file is exactly the query that Z3 decided.
"""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

import z3

from reference.problem import BadInput, Case, GaveUp

TIMEOUT_MS = 20_000

# Given a case and n, returns a query that is satisfiable if at most n moves take X to 1.
Encoding = Callable[[Case, int], str]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.ctx = z3.Context()  # Threads must not share a Z3 context.


_THREAD = _PerThread()


def script(case: Case, moves: int, variables: Iterable[str], facts: Iterable[str]) -> str:
    lines = [
        f"; X k t = {case}. Satisfiable exactly when at most {moves} moves take X to 1.",
        "(set-logic QF_LIA)",
        *(f"(declare-const {name} Int)" for name in variables),
        *(f"(assert {fact})" for fact in facts),
        "(check-sat)",
    ]
    return "\n".join(lines) + "\n"


def numeral(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def decide(
    solver: z3.Solver, resources: int | None = None, waiting: Callable[[], None] = lambda: None
) -> bool:
    """Return whether the solver's assertions are satisfiable. Raise GaveUp if Z3 cannot tell.

    Z3 stops after `resources` units of work, or after TIMEOUT_MS if `resources` is not given.
    `waiting` is called every 0.1 s, and may raise an exception to stop Z3.
    """
    # By default, Z3 swallows Ctrl-C and answers `unknown`.
    solver.set(ctrl_c=False, **({"rlimit": resources} if resources else {"timeout": TIMEOUT_MS}))
    # Run Z3 in another thread, since a thread that is inside Z3 cannot handle an interrupt.
    with ThreadPoolExecutor(1) as thread:
        checking = thread.submit(solver.check)
        try:
            while not wait([checking], timeout=0.1).done:
                waiting()
            result = checking.result()
        finally:
            while not checking.done():
                solver.ctx.interrupt()
                wait([checking], timeout=0.01)
    if result == z3.unknown:
        raise GaveUp(f"Z3 answered unknown ({solver.reason_unknown()})")
    return bool(result == z3.sat)


def satisfiable(query: str) -> bool:
    # On legal cases, these tactics are about three times as fast as Z3's default strategy.
    solver = z3.Then("simplify", "propagate-values", "solve-eqs", "smt", ctx=_THREAD.ctx).solver()
    solver.from_string(query)
    return decide(solver)


def fewest_moves(encoding: Encoding, case: Case, guess: int = 0) -> int:
    """Return a solvable case's answer, using only Z3. A good `guess` only saves queries."""

    def suffice(moves: int) -> bool:
        return satisfiable(encoding(case, moves))

    low, high = 0, guess
    while not suffice(high):
        if high >= case.x - 1:  # Every move of a shortest path lowers the value.
            raise BadInput(f"Z3 finds no path at all for {case}")
        low, high = high + 1, 2 * high + 1
    if low == high or not suffice(high - 1):
        return high
    return bisect_left(range(high), True, low, high - 1, key=suffice)
