"""State what it means for a solver of HDU 5945 to be correct.

The problem is to take X to 1 in the fewest moves. A move subtracts 1 to t, or divides exactly by k.
A correct solver returns the length of some path from X to 1, and no path is shorter. It raises
ValueError only if there is no path. To cover all paths, the proof reasons about one arbitrary path
from X to 1, called the rival.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from reference import problem
from verify.hdu5945.proof.decide import DISTRIBUTION
from verify.hdu5945.proof.logic import Context, Obligation, for_all
from verify.hdu5945.proof.statements import Executor, Hints
from verify.hdu5945.proof.terms import (
    TRUE,
    Like,
    Term,
    TermMap,
    every,
    implies,
    number,
    rising,
    symbol,
)

X, K, T = map(symbol, ("X", "k", "t"))
_is_subtraction: Callable[..., Any] = problem.is_subtraction
_is_division: Callable[..., Any] = problem.is_division


def is_move(before: Term, after: Term) -> Term:
    moves: Term = _is_subtraction(before, after, T) | _is_division(before, after, K)
    return moves


def within(start: Like, end: Like, moves: Like) -> Term:
    """Return the claim "at most `moves` moves lead from `start` to `end`"."""
    return symbol("within", number(start), number(end), number(moves), is_bool=True)


# Z3 knows only these three rules about `within`, so it can prove the claim only from a real path.
STAY = for_all([None], lambda _: TRUE, lambda a: within(a, a, 0))
MOVE = for_all([None] * 2, is_move, lambda a, b: within(a, b, 1))
JOIN = for_all(
    [None] * 6,
    lambda a, b, c, m, n, total: every(within(a, b, m), within(b, c, n), m + n <= total),
    lambda a, b, c, m, n, total: within(a, c, total),
)

# If HAS_RIVAL holds, the rival path visits the values RIVAL[0], RIVAL[1], ... RIVAL[LENGTH].
HAS_RIVAL, LENGTH = symbol("has_rival", is_bool=True), symbol("length")
RIVAL = TermMap("rival", lambda index: symbol("rival", index))
_RIVAL_FACTS = (
    LENGTH >= 0,
    implies(HAS_RIVAL, RIVAL[0] == X, RIVAL[LENGTH] == 1),
    for_all(
        [RIVAL],
        lambda i: HAS_RIVAL & rising(0, i, LENGTH - 1),
        lambda i: is_move(RIVAL[i], RIVAL[i + 1]),
    ),
)


def obligations(solver: FunctionType, max_x: int, hints: Hints) -> list[Obligation]:
    """Return the formulas that Z3 must prove to show the solver correct for X up to `max_x`."""

    def on_return(proof: Context, answer: Term) -> None:
        proof.shown = {**proof.shown, "the answer": answer}
        proof.oblige("no path is shorter than the answer", implies(HAS_RIVAL, answer <= LENGTH))
        proof.oblige("some path is as short as the answer", within(X, 1, answer))

    def on_raise(proof: Context) -> None:
        proof.oblige("it raises only if there is no path", ~HAS_RIVAL)

    context = Context(shown={"x": X, "k": K, "t": T})
    context.assume(rising(1, X, max_x), K >= 1, T >= 0)
    context.assume(STAY, MOVE, JOIN, DISTRIBUTION, *_RIVAL_FACTS)
    Executor(context, hints, on_return, on_raise).run(solver, [X, K, T])
    return context.obligations
