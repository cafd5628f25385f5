"""`fast.monotonic_queue`: each entry is a path's length, and no move improves on it."""

from collections.abc import Sequence

from fast import monotonic_queue
from verify.hdu5945.proof.logic import Claims, Context, Fact, for_all
from verify.hdu5945.proof.specification import (
    HAS_RIVAL,
    JOIN,
    LENGTH,
    MOVE,
    RIVAL,
    STAY,
    K,
    T,
    X,
    is_move,
    within,
)
from verify.hdu5945.proof.state import Snapshot
from verify.hdu5945.proof.statements import Ghosts, Hints, Loop
from verify.hdu5945.proof.terms import Term, every, implies, ite, larger, rising, smaller

_NONE = monotonic_queue.UNSOLVABLE


class _Values(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        moves, window, last = now.moves, now.window, now.next_value - 1
        low = larger(1, last - T)

        def held(slot: Term) -> Term:
            return rising(window.start, slot, window.end - 1)

        return {
            "1 needs no move": moves[1] == 0,
            "each entry is the length of a path": for_all(
                [moves],
                lambda v: rising(1, v, X) & (moves[v] != _NONE),
                lambda v: rising(0, moves[v], v - 1, last - 1) & within(v, 1, moves[v]),
            ),
            "no move improves on an entry": for_all(
                [moves, moves],
                lambda v, w: every(rising(1, w, v, last), is_move(v, w), moves[w] != _NONE),
                lambda v, w: moves[v] <= moves[w] + 1,
            ),
            "the window ends with the last value": (window.start < window.end)
            & (window[window.end - 1] == last),
            "the window is within reach": for_all(
                [window], held, lambda i: rising(low, window[i], last)
            ),
            "the window's values rise": for_all(
                [window, window],
                lambda i, j: every(held(i), held(j), i < j),
                lambda i, j: window[i] < window[j],
            ),
            "each in the window is the best since the one before": for_all(
                [window, moves],
                lambda i, v: held(i) & rising(_after(now, i, low), v, last),
                lambda i, v: moves[window[i]] <= moves[v],
            ),
            "(its entries are read)": _entries(now),
        }

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        proof.use(STAY, 1)
        return None

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        proof.mention(now.window[now.window.end - 2])
        return None

    def leave(self, proof: Context, now: Snapshot) -> Ghosts:
        def claims(i: Term) -> Claims:
            value = RIVAL[LENGTH - i]
            good = (value >= 1) & implies(value <= X, now.moves[value] <= smaller(i, X))
            return {"each entry on a path is at most the rest of it": implies(HAS_RIVAL, good)}

        proof.induction(LENGTH, claims)
        return None


class _Pops(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        window, moves = now.window, now.moves
        first = _after(now, window.end, larger(1, now.value - T))
        return {
            "the window only shrinks": rising(window.start, window.end, entry.window.end),
            "all after the window's end are worse than `best`": for_all(
                [moves], lambda v: rising(first, v, now.value - 1), lambda v: moves[v] > now.best
            ),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.window.end - now.window.start]

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        for to in now.window[now.window.start], now.value // K:
            proof.use(MOVE, now.value, to)
            proof.use(JOIN, now.value, to, 1, 1, now.best, now.best + 1)
        return None


def _after(now: Snapshot, slot: Term, low: Term) -> Term:
    """The first value after that of the slot before."""
    return ite(slot == now.window.start, low, now.window[slot - 1] + 1)


def _entries(now: Snapshot) -> Fact:
    """It says nothing, but makes what is known of an entry known of each in the window."""
    return for_all(
        [now.window],
        lambda i: i == i,
        lambda i: now.moves[now.window[i]] == now.moves[now.window[i]],
        spreads=True,
    )


HINTS: Hints = {"answers": [_Values(), _Pops()]}
