"""Put an SMT-LIB query to Z3. Queries are text, so a saved one is exactly what was decided."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

import z3

from reference.problem import BadInput, Case, GaveUp

TIMEOUT_MS = 20_000

# Writes the query "do at most this many moves suffice?".
Encoding = Callable[[Case, int], str]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.ctx = z3.Context()  # Threads may not share one.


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
    """Whether the solver's assertions can all hold. Z3's `unknown` raises GaveUp.

    Z3 is limited by its own count of work if `resources` is given, and otherwise by the clock.
    `waiting` is called now and then, and may raise to stop it.
    """
    # Left to itself, Z3 swallows Ctrl-C and answers `unknown`.
    solver.set(ctrl_c=False, **({"rlimit": resources} if resources else {"timeout": TIMEOUT_MS}))
    # Python cannot take an interrupt while its own thread is inside Z3.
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
    # On legal cases, about three times as quick as Z3's default strategy.
    solver = z3.Then("simplify", "propagate-values", "solve-eqs", "smt", ctx=_THREAD.ctx).solver()
    solver.from_string(query)
    return decide(solver)


def fewest_moves(encoding: Encoding, case: Case, guess: int = 0) -> int:
    """The answer to a solvable case, by Z3 alone. A right guess only saves queries."""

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
