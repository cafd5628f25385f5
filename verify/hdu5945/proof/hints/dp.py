"""Loop invariants and lemmas for the proof of the DP solver, `fast.monotonic_queue`.

They show that each entry `moves[v]` is the length of a path from v to 1, and that no move improves
on an entry. It follows that no path is shorter. A slot is a position in the deque `window`.

The rival is an arbitrary path from X to 1, of LENGTH moves. `within(a, b, n)` says that at most n
moves lead from a to b, and `rising(a, b, c)` that a <= b <= c. `Loop` explains the hook methods.
"""

from collections.abc import Sequence

from fast import monotonic_queue
from verify.hdu5945.proof import specification
from verify.hdu5945.proof.logic import Claims, Context, Fact, for_all
from verify.hdu5945.proof.specification import HAS_RIVAL, LENGTH, RIVAL, K, T, X, is_move, within
from verify.hdu5945.proof.state import Snapshot
from verify.hdu5945.proof.statements import Hints, Loop
from verify.hdu5945.proof.terms import Term, every, implies, ite, larger, rising, smaller

_NO_PATH = monotonic_queue.UNSOLVABLE


class _ValueLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        moves, window, last = now.moves, now.window, now.next_value - 1
        low = larger(1, last - T)

        def in_window(slot: Term) -> Term:
            return rising(window.start, slot, window.end - 1)

        return {
            "1 needs no move": moves[1] == 0,
            "each entry is the length of a path": for_all(
                [moves],
                lambda v: rising(1, v, X) & (moves[v] != _NO_PATH),
                lambda v: rising(0, moves[v], v - 1, last - 1) & within(v, 1, moves[v]),
            ),
            "no move improves on an entry": for_all(
                [moves, moves],
                lambda v, w: every(rising(1, w, v, last), is_move(v, w), moves[w] != _NO_PATH),
                lambda v, w: moves[v] <= moves[w] + 1,
            ),
            "the window ends with the last value": (window.start < window.end)
            & (window[window.end - 1] == last),
            "the window is within reach": for_all(
                [window], in_window, lambda i: rising(low, window[i], last)
            ),
            "the window's values rise": for_all(
                [window, window],
                lambda i, j: every(in_window(i), in_window(j), i < j),
                lambda i, j: window[i] < window[j],
            ),
            "each in the window is the best since the one before": for_all(
                [window, moves],
                lambda i, v: in_window(i) & rising(_after_previous(now, i, low), v, last),
                lambda i, v: moves[window[i]] <= moves[v],
            ),
            "(its entries are read)": _read_entries(now),
        }

    def enter(self, proof: Context, now: Snapshot) -> None:
        proof.use(specification.STAY, 1)

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> None:
        proof.mention(now.window[now.window.end - 2])

    def leave(self, proof: Context, now: Snapshot) -> None:
        def claims(i: Term) -> Claims:
            value = RIVAL[LENGTH - i]
            bounded = (value >= 1) & implies(value <= X, now.moves[value] <= smaller(i, X))
            return {"each entry on a path is at most the rest of it": implies(HAS_RIVAL, bounded)}

        proof.induction(LENGTH, claims)


class _PopLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        window, moves = now.window, now.moves
        first = _after_previous(now, window.end, larger(1, now.value - T))
        return {
            "the window only shrinks": rising(window.start, window.end, entry.window.end),
            "all after the window's end are worse than `best`": for_all(
                [moves], lambda v: rising(first, v, now.value - 1), lambda v: moves[v] > now.best
            ),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.window.end - now.window.start]

    def enter(self, proof: Context, now: Snapshot) -> None:
        for to in now.window[now.window.start], now.value // K:
            proof.use(specification.MOVE, now.value, to)
            proof.use(specification.JOIN, now.value, to, 1, 1, now.best, now.best + 1)


def _after_previous(now: Snapshot, slot: Term, low: Term) -> Term:
    """Return one more than the value in the window's previous slot, or `low` for its first slot."""
    return ite(slot == now.window.start, low, now.window[slot - 1] + 1)


def _read_entries(now: Snapshot) -> Fact:
    """Return a trivial fact that makes the facts about `moves` apply to the window's values."""
    return for_all(
        [now.window],
        lambda i: i == i,
        lambda i: now.moves[now.window[i]] == now.moves[now.window[i]],
        spreads=True,
    )


HINTS: Hints = {"answers": [_ValueLoop(), _PopLoop()]}
