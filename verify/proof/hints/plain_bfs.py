"""`fast.plain_bfs`: its labels are lengths of paths, and obey the three rules of `pruning`."""

from collections.abc import Sequence
from functools import partial

from verify.proof.game import HAS_RIVAL, LENGTH, STAY, K, T, X, is_move, within
from verify.proof.hints import pruning
from verify.proof.hints.paths import extend
from verify.proof.logic import Claims, Context, for_all
from verify.proof.state import View
from verify.proof.statements import Ghosts, Hints, Loop
from verify.proof.terms import Map, Term, every, implies, ite, larger, number, rising, smaller


class _Search(Loop):
    """Ghosts: a visited value's `label` and `slot`; the `depth` of the slots before `edge`."""

    def invariant(self, now: View, entry: View) -> Claims:
        queue, label, slot, values = now.queue, now.label, now.slot, [now.visited]

        def seen(v: Term) -> Term:
            return _seen(now, v)

        def done(v: Term) -> Term:
            return every(seen(v), slot[v] < queue.start)

        def follows(v: Term, before: Term, gap: int) -> Term:
            return every(seen(v), label[v] <= label[before] + gap)

        def is_entry(i: Term) -> Term:
            value, moves = queue[i]
            layer = ite(i < now.edge, now.depth, now.depth + 1)
            return every(seen(value), slot[value] == i, label[value] == moves, moves == layer)

        return {
            "X has the label 0": seen(X) & (label[X] == 0),
            "the queue holds two layers": rising(queue.start, now.edge, queue.end),
            "each entry is a visited value with its label": for_all(
                [queue], lambda i: rising(queue.start, i, queue.end - 1), is_entry, spreads=True
            ),
            "each visited value has had an entry": for_all(
                values,
                seen,
                lambda v: (slot[v] < queue.end) & (done(v) | (queue[slot[v]][0] == v)),
                spreads=True,
            ),
            "each label is the length of a path": for_all(
                values,
                seen,
                lambda v: within(X, v, label[v]) & (label[v] <= smaller(now.depth + 1, X - v)),
            ),
            "the farthest subtraction is never skipped": for_all(
                values, done, lambda v: (v != 1) & follows(larger(1, v - T), v, 1)
            ),
            "a division is never skipped": for_all(
                values, lambda v: done(v) & (v % K == 0), lambda v: follows(v // K, v, 1)
            ),
            "only a quotient comes before the value above it": for_all(
                values,
                lambda v: seen(v) & (v < X),
                lambda v: follows(v + 1, v, 0) | follows(v * K, v, -1),
            ),
        }

    def variant(self, now: View) -> Sequence[Term]:
        return [X - now.depth, now.edge - now.queue.start]

    def enter(self, proof: Context, now: View) -> Ghosts:
        proof.use(STAY, X)
        zeros = Map(now.visited.family, lambda _: number(0))
        return {"label": zeros, "slot": zeros, "depth": number(0), "edge": number(1)}

    def head(self, proof: Context, now: View) -> Ghosts:
        # All with a label below the front's are done, and 1 is not. Give the rest that label.
        queue = now.queue
        front = ite(queue.start < queue.end, queue[queue.start][1], LENGTH + 1)

        def by(inner: Context) -> None:
            pruning.bound(inner, lambda v: ite(_seen(now, v), smaller(now.label[v], front), front))

        proof.have("the search is never behind a path", implies(HAS_RIVAL, front <= LENGTH), by)
        return None

    def again(self, proof: Context, now: View, head: View) -> Ghosts:
        value, moves, family = now.value, now.moves, now.visited.family

        def by_one_move(inner: Context, v: Term) -> None:
            inner.mention(head.label[value])
            extend(inner, value, moves, v)

        paths = for_all([now.visited], partial(is_move, value), lambda v: within(X, v, moves + 1))
        proof.have("one more move makes a path", paths, by_one_move)

        def new_slot(v: Term) -> Term:
            is_quotient = (value % K == 0) & (v == value // K)
            return ite(is_quotient, head.queue.end, now.queue.end - (now.lower - v))

        return {
            "label": Map(family, lambda v: ite(_seen(head, v), head.label[v], moves + 1)),
            "slot": Map(family, lambda v: ite(_seen(head, v), head.slot[v], new_slot(v))),
            "depth": moves,
            "edge": ite(moves == head.depth, head.edge, head.queue.end),
        }


class _Scan(Loop):
    def invariant(self, now: View, entry: View) -> Claims:
        first, end = entry.lower, entry.queue.end

        def is_marked(v: Term) -> Term:
            new = (entry.visited[v] == 0) & (now.visited[v] != 0)
            return ite(rising(first, v, now.lower - 1), new, now.visited[v] == entry.visited[v])

        def is_queued(i: Term) -> Term:
            (value, moves), (old_value, old_moves) = now.queue[i], entry.queue[i]
            return every(
                value == ite(i < end, old_value, first + i - end),
                moves == ite(i < end, old_moves, now.moves + 1),
            )

        return {
            "the scan stops by the value itself": rising(first, now.lower, now.value),
            "it has one entry for each value": now.queue.end == end + now.lower - first,
            "it marks only new values": for_all([now.visited], lambda v: v >= 0, is_marked),
            "it queues them in order": for_all([now.queue], lambda i: i < now.queue.end, is_queued),
        }

    def variant(self, now: View) -> Sequence[Term]:
        return [now.value - now.lower]


def _seen(now: View, value: Term) -> Term:
    return every(rising(1, value, X), now.visited[value] != 0)


HINTS: Hints = {"fewest_moves": [_Search(), _Scan()]}
