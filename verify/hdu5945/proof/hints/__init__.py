"""The invariants and lemmas for each solver, and here the steps that several of them share."""

from verify.hdu5945.proof.decide import DISTRIBUTION
from verify.hdu5945.proof.logic import Context
from verify.hdu5945.proof.specification import JOIN, MOVE, STAY, K, T, X, within
from verify.hdu5945.proof.terms import Like, Term, every, larger, rising

# (lo, hi, cost), as in the interval solver.
Level = tuple[Term, Term, Term]


def extend(proof: Context, via: Term, moves: Term, to: Term) -> None:
    """A path from X to `via`, and one more move."""
    proof.use(MOVE, via, to)
    proof.use(JOIN, X, via, to, moves, 1, moves + 1)


def subtract(proof: Context, via: Term, moves: Term, to: Like, steps: Term) -> None:
    """A path from X to `via`, and then this many subtractions, each as long as it can be."""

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
    """What holds of any value that this many moves reach, with the level's number of divisions."""
    lo, hi, cost = level
    return every(moves >= cost, rising(lo - (moves - cost) * T, value, hi))


def carry(proof: Context, level: Level, following: Level, quotient: Term, moves: Term) -> None:
    """The algebra by which `bounds` outlives a division: subtracting is worth more after it."""
    spent, spare = following[2] - level[2] - 1, moves + 1 - following[2]
    proof.use(DISTRIBUTION, spent, spare, T)
    proof.use(DISTRIBUTION, quotient, spare * T, K)
