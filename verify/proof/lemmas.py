"""Z3 proofs, over unbounded integers, of the lemmas behind the interval solver.

The formulas are not written here. They come from running `fast.intervals` and the move rules on Z3
terms, so a wrong edit there fails a proof. docs/algorithms.md joins the lemmas by induction.
"""

from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import z3

from fast import intervals
from reference import smt
from reference.problem import is_division, is_subtraction

Formula = Any


@dataclass(frozen=True)
class Lemma:
    name: str
    premises: list[Formula]
    claim: Formula
    # A slightly stronger claim that is false. Refuting it shows that the premises prove no more.
    false_twin: Formula
    # Stepping stones for a claim that Z3 finds hard in one piece. Each is proved before it is used.
    steps: tuple[Formula, ...] = ()

    def is_proved(self) -> bool:
        known = list(self.premises)
        for claim in (*self.steps, self.claim):
            if _consistent(*known, z3.Not(claim)):
                return False
            known.append(claim)
        return True

    def has_satisfiable_premises(self) -> bool:
        return _consistent(*self.premises)

    def twin_is_refuted(self) -> bool:
        return _consistent(*self.premises, z3.Not(self.false_twin))


def lemmas() -> list[Lemma]:
    """The lemmas about the solver's code as it is now."""
    # Z3's terms lack `//`, so lend it to them. They also take `a == b` for false in an `if`, which
    # would hide a branch from the proof, so forbid that.
    with (
        patch.object(z3.ArithRef, "__floordiv__", _floor_div, create=True),
        patch.object(z3.AstRef, "__bool__", _no_branching),
    ):
        return _state_lemmas()


def _state_lemmas() -> list[Lemma]:
    start, k, t, lo, hi, cost, x, y, n = z3.Ints("X k t lo hi cost x y n")
    level: Any = (lo, hi, cost)
    first: Any = intervals.first_level(start)
    following: Any = intervals.next_level(level, k, t, _larger)
    next_lo, next_hi, next_cost = following
    finish: Any = intervals.finish(level, t)
    can_divide = intervals.can_divide(level, k)

    def bounded(at: Any, value: Any, moves: Any) -> Formula:
        """The invariant: what holds of any value reached in that many moves, at that level."""
        return z3.And(moves >= at[2], at[0] - (moves - at[2]) * t <= value, value <= at[1])

    def within(value: Any, subtractions: Any) -> Formula:
        """The value is in this level's interval, or at most that many subtractions below it."""
        return z3.And(subtractions >= 0, value >= 1, lo - subtractions * t <= value, value <= hi)

    legal = [k >= 1, t >= 1, lo >= 1, lo <= hi]
    at_x = [*legal, x >= 1, bounded(level, x, n)]
    divides = [*at_x, k >= 2, is_division(x, y, k)]
    descends = [*legal, can_divide]
    spent = next_cost - cost - 1
    lower = _larger(y, x - t)
    return [
        Lemma(
            "start",
            [start >= 1],
            z3.And(bounded(first, start, 0), first[0] == start, first[1] == start, first[2] == 0),
            first[0] > 1,
        ),
        Lemma(
            "subtraction keeps the bound",
            [*at_x, is_subtraction(x, y, t)],
            bounded(level, y, n + 1),
            bounded(level, y, n),
        ),
        Lemma(
            "division by 1 keeps the bound",
            [*at_x, k == 1, is_division(x, y, k)],
            z3.And(bounded(level, y, n + 1), z3.Not(can_divide)),
            y < x,
        ),
        Lemma("no level is missed", divides, can_divide, hi > k),
        Lemma(
            "division carries the bound",
            divides,
            bounded(following, y, n + 1),
            bounded(following, y, n),
            steps=(
                y <= next_hi,
                x <= next_hi * k,
                n + 1 >= next_cost,
                (n + 1 - next_cost) * t * k >= (n + 1 - next_cost) * t,
                lo - spent * t <= (y + (n + 1 - next_cost) * t) * k,
                next_lo <= y + (n + 1 - next_cost) * t,
            ),
        ),
        Lemma("no path beats finish", [*at_x, x == 1], n >= finish, n > finish),
        Lemma(
            "levels shrink and are never empty",
            descends,
            z3.And(next_lo >= 1, next_lo <= next_hi, next_hi < hi),
            next_lo < next_hi,
            steps=(next_hi >= 1, lo - spent * t <= next_hi * k),
        ),
        Lemma(
            "the next level is reachable",
            [*descends, next_lo <= y, y <= next_hi],
            z3.And(within(y * k, spent), is_division(y * k, y, k)),
            within(y * k, spent - 1),
            steps=(y * k <= next_hi * k, next_lo * k <= y * k),
        ),
        Lemma("finish is reachable", legal, within(1, finish - cost), within(1, finish - cost - 1)),
        Lemma(
            "n subtractions cover any distance up to n*t",
            [t >= 1, y >= 1, y < x, x - n * t <= y],
            z3.And(n >= 1, is_subtraction(x, lower, t), y <= lower, lower - (n - 1) * t <= y),
            lower == y,
        ),
        Lemma(
            "t = 0 leaves only division",
            [t == 0],
            z3.Not(is_subtraction(x, y, t)),
            z3.Not(is_division(x, y, k)),
        ),
    ]


def _floor_div(a: Any, b: Any) -> Any:
    # SMT-LIB's `div` rounds down only when the divisor is positive.
    return z3.If(b > 0, a / b, (-a) / (-b))


def _no_branching(term: Any) -> bool:
    raise TypeError("code under proof must not branch on its arguments")


def _larger(a: Any, b: Any) -> Any:
    return z3.If(a > b, a, b)


def _consistent(*formulas: Formula) -> bool:
    solver = z3.Solver()
    solver.add(*formulas)
    return smt.decide(solver)
