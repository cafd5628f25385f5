"""Loop invariants and lemmas for the proof of the interval solver, `fast.intervals`.

Level j is `(lo, hi, cost)`. The hints show that `cost` moves reach every value from lo to hi, and
that a path with j divisions stays inside the level's `bounds`, so no path beats the solver.

The rival is an arbitrary path from X to 1, of LENGTH moves. `within(a, b, n)` says that at most n
moves lead from a to b, and `rising(a, b, c)` that a <= b <= c. `Loop` explains the hook methods.
"""

from collections.abc import Sequence

from verify.hdu5945.proof.hints import bounds, carry, extend, subtract
from verify.hdu5945.proof.logic import Claims, Context, for_all
from verify.hdu5945.proof.specification import HAS_RIVAL, LENGTH, RIVAL, STAY, K, T, X, within
from verify.hdu5945.proof.state import Snapshot
from verify.hdu5945.proof.statements import Ghosts, Hints, Loop
from verify.hdu5945.proof.terms import Term, TermMap, every, implies, ite, larger, number, rising

# The identity map. Reading `_VALUES[v]` makes the facts about reachable values apply to v.
_VALUES = TermMap("values", lambda value: value)


class _LevelLoop(Loop):
    """The proof-only variable `turn` is the index of the rival's next division."""

    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        lo, hi, cost = now.level
        return {
            "the level is not empty": rising(1, lo, hi),
            "every value of the level is reachable": for_all(
                [_VALUES], lambda v: rising(lo, v, hi), lambda v: _reached(v, cost)
            ),
            "`best` moves are enough": within(X, 1, now.best),
            "a shorter path has to divide again": implies(
                _rival_wins(now),
                _divides_at(now.turn),
                bounds(now.level, RIVAL[now.turn], now.turn),
            ),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.level[1]]

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        proof.use(STAY, X)
        return _enter_level(proof, now, number(0))

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        (old_lo, _, old_cost), (lo, hi, cost) = head.level, now.level

        def by_dividing(inner: Context, value: Term) -> None:
            via = larger(old_lo, value * K)
            inner.mention(_VALUES[via])
            subtract(inner, via, old_cost, value * K, cost - old_cost - 1)
            extend(inner, value * K, cost - 1, value)

        proof.have("the next level is not empty", rising(1, lo, hi))
        reachable = for_all([_VALUES], lambda v: rising(lo, v, hi), lambda v: _reached(v, cost))
        proof.have("the next level is reachable", reachable, by_dividing)
        carry(proof, head.level, now.level, RIVAL[head.turn + 1], head.turn)
        return _enter_level(proof, now, head.turn + 1)


class _ExponentLoop(Loop):
    """With t = 0 the rival can only divide, as the loop does."""

    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        same = rising(0, now.moves, LENGTH) & (RIVAL[now.moves] == now.value)
        return {
            "the value is reachable": (now.value >= 1) & within(X, now.value, now.moves),
            "every path comes this way": implies(HAS_RIVAL, same),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.value]

    def enter(self, proof: Context, now: Snapshot) -> None:
        proof.use(STAY, X)

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> None:
        extend(proof, head.value, head.moves, now.value)

    def leave(self, proof: Context, now: Snapshot) -> None:
        proof.induction(
            LENGTH - now.moves,
            lambda i: {
                "no move changes the value": implies(HAS_RIVAL, RIVAL[now.moves + i] == now.value)
            },
        )


def _enter_level(proof: Context, now: Snapshot, start: Term) -> Ghosts:
    """Show that subtractions lead from this level to 1, and find the rival's next division."""
    lo, _, cost = now.level
    proof.mention(_VALUES[lo])
    subtract(proof, lo, cost, 1, (lo - 1 + T - 1) // T)

    def claims(i: Term, turn: Term) -> Claims:
        return {
            "subtracting keeps the level's bound": implies(
                _rival_wins(now),
                rising(0, turn, LENGTH),
                bounds(now.level, RIVAL[turn], turn),
                (turn == start + i) | _divides_at(turn),
            )
        }

    def step(_: Context, i: Term, turn: Term) -> Sequence[Term]:
        return [ite(_divides_at(turn), turn, turn + 1)]

    return {"turn": proof.induction(LENGTH - start, claims, [start], step)[0]}


def _rival_wins(now: Snapshot) -> Term:
    return every(HAS_RIVAL, now.best > LENGTH)


def _divides_at(move: Term) -> Term:
    after = RIVAL[move + 1]
    return every(rising(0, move, LENGTH - 1), K > 1, after >= 1, after * K == RIVAL[move])


def _reached(value: Term, moves: Term) -> Term:
    return within(X, _VALUES[value], moves)


HINTS: Hints = {"fewest_moves": [_LevelLoop()], "_exponent": [_ExponentLoop()]}
