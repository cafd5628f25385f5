"""Hints are the loop invariants and lemmas that guide Z3 through the proof of each solver.

This module holds the proof steps that several solvers share. The problem is to take X to 1, where a
move subtracts 1 to T or divides exactly by K. `within(a, b, n)` says that at most n moves lead from
a to b, and `rising(a, b, c)` that a <= b <= c.
"""

from verify.hdu5945.proof.decide import DISTRIBUTION
from verify.hdu5945.proof.logic import Context
from verify.hdu5945.proof.specification import JOIN, MOVE, STAY, K, T, X, within
from verify.hdu5945.proof.terms import Like, Term, every, larger, rising

# (lo, hi, cost): with a given number of divisions, `cost` moves reach every value from lo to hi.
Level = tuple[Term, Term, Term]


def extend(proof: Context, via: Term, moves: Term, to: Term) -> None:
    """Extend a path of `moves` moves from X to `via` by one move, from `via` to `to`."""
    proof.use(MOVE, via, to)
    proof.use(JOIN, X, via, to, moves, 1, moves + 1)


def subtract(proof: Context, via: Term, moves: Term, to: Like, steps: Term) -> None:
    """Extend a path of `moves` moves from X to `via` by `steps` subtractions, down to `to`."""

    def step(inner: Context, i: Term) -> None:
        here, there = larger(to, via - i * T), larger(to, via - (i + 1) * T)
        extend(inner, here, moves + i, there)
        inner.use(STAY, here)
        inner.use(JOIN, X, here, here, moves + i, 0, moves + i + 1)

    name = "n subtractions cover any distance up to n*t"
    proof.induction(
        steps, lambda i: {name: within(X, larger(to, via - i * T), moves + i)}, (), step
    )


def bounds(level: Level, value: Term, moves: Term) -> Term:
    """Claim the bounds that hold for `value` after `moves` moves with this level's divisions."""
    lo, hi, cost = level
    return every(moves >= cost, rising(lo - (moves - cost) * T, value, hi))


def carry(proof: Context, level: Level, following: Level, quotient: Term, moves: Term) -> None:
    """Add the algebra that Z3 needs to carry `bounds` across a division, to the next level."""
    # `spare` counts the path's subtractions beyond those that the next level needs. Each lowers the
    # quotient by up to t if it comes after the division, but only by t / k if it comes before.
    spent, spare = following[2] - level[2] - 1, moves + 1 - following[2]
    proof.use(DISTRIBUTION, spent, spare, T)
    proof.use(DISTRIBUTION, quotient, spare * T, K)
