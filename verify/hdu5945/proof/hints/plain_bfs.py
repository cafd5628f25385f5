"""Loop invariants and lemmas for the proof of the pruned BFS solver, `fast.plain_bfs`.

A value's label is the number of moves at which the search first visits it. The hints show that each
label is the length of a path, and that the labels obey the three rules of docs/algorithms.md.
Those rules imply that no path from X to 1 is shorter than the label of 1.

The rival is an arbitrary path from X to 1, of LENGTH moves. `within(a, b, n)` says that at most n
moves lead from a to b, and `rising(a, b, c)` that a <= b <= c. `Loop` explains the hook methods.
"""

from collections.abc import Callable, Sequence
from functools import partial

from verify.hdu5945.proof import specification, terms
from verify.hdu5945.proof.decide import DISTRIBUTION
from verify.hdu5945.proof.hints import bounds, carry, extend
from verify.hdu5945.proof.logic import Claims, Context, Fact, for_all
from verify.hdu5945.proof.specification import HAS_RIVAL, LENGTH, RIVAL, K, T, X, is_move, within
from verify.hdu5945.proof.state import Snapshot
from verify.hdu5945.proof.statements import Ghosts, Hints, Loop
from verify.hdu5945.proof.terms import Term, TermMap, every, implies, ite, larger, number, rising


class _QueueLoop(Loop):
    """The hints for the main loop, with four variables that exist only in the proof.

    `label[v]` is v's label, and `slot[v]` is its position in the queue. The entries before position
    `edge` have the label `depth`, and the later entries have the label `depth + 1`.
    """

    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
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
                lambda v: (
                    within(X, v, label[v]) & (label[v] <= terms.smaller(now.depth + 1, X - v))
                ),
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

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [X - now.depth, now.edge - now.queue.start]

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        proof.use(specification.STAY, X)
        zeros = TermMap(now.visited.family, lambda _: number(0))
        return {"label": zeros, "slot": zeros, "depth": number(0), "edge": number(1)}

    def head(self, proof: Context, now: Snapshot) -> None:
        # The search has expanded every value whose label is below `front`, but has not expanded 1.
        # So the three rules hold if every other value is given the label `front`.
        queue = now.queue
        front = ite(queue.start < queue.end, queue[queue.start][1], LENGTH + 1)

        def by(inner: Context) -> None:
            _prove_rules(
                inner, lambda v: ite(_seen(now, v), terms.smaller(now.label[v], front), front)
            )

        proof.have("the search is never behind a path", implies(HAS_RIVAL, front <= LENGTH), by)

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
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
            "label": TermMap(family, lambda v: ite(_seen(head, v), head.label[v], moves + 1)),
            "slot": TermMap(family, lambda v: ite(_seen(head, v), head.slot[v], new_slot(v))),
            "depth": moves,
            "edge": ite(moves == head.depth, head.edge, head.queue.end),
        }


class _ScanLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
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

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.value - now.lower]


def _seen(now: Snapshot, value: Term) -> Term:
    return every(rising(1, value, X), now.visited[value] != 0)


HINTS: Hints = {"fewest_moves": [_QueueLoop(), _ScanLoop()]}


def _prove_rules(proof: Context, label_of: Callable[[Term], Term]) -> None:
    """Prove the three rules, and derive from them that the label of 1 is at most LENGTH."""
    label, definition = proof.define("label", label_of)
    rules = {
        "rule 1, the farthest subtraction": for_all(
            [label], lambda v: rising(1, v, X), lambda v: label[larger(1, v - T)] <= label[v] + 1
        ),
        "rule 2, the division": for_all(
            [label], lambda v: rising(1, v * K, X), lambda v: label[v] <= label[v * K] + 1
        ),
        "rule 3, the value above": for_all(
            [label],
            lambda v: rising(1, v, X - 1),
            lambda v: (label[v + 1] <= label[v]) | ((v * K <= X) & (label[v * K] < label[v])),
        ),
    }

    def neighbours(inner: Context, v: Term) -> None:
        inner.mention(label_of(v), label_of(v * K), v * K // K)

    def by_the_rules(inner: Context) -> None:
        inner.forget(definition)
        _follow_rival(inner, label)

    for name, rule in rules.items():
        proof.have(name, rule, neighbours)
    proof.use(definition, 1)
    proof.use(definition, X)
    proof.have("no path beats the label of 1", implies(HAS_RIVAL, label[1] <= LENGTH), by_the_rules)


def _follow_rival(proof: Context, label: TermMap) -> None:
    """Show by induction on the rival's moves that the search keeps up with the rival.

    The induction tracks a level `(lo, hi, cost)`, as in `fast.intervals`: the range that `cost`
    moves reach with as many divisions as the rival has made. The label of lo is at most `cost`.
    """

    def behind(i: Term) -> Term:
        return every(HAS_RIVAL, label[1] > i)

    def claims(i: Term, lo: Term, hi: Term, cost: Term) -> Claims:
        return {
            "the level bounds the rival": implies(behind(i), bounds((lo, hi, cost), RIVAL[i], i)),
            "the level is narrow": implies(behind(i), rising(1, lo, hi, X), hi - lo <= T),
            "the search has reached the level": implies(behind(i), label[lo] <= cost),
            "labels fall within a band": _falling(label, hi, behind(i)),
        }

    def step(inner: Context, i: Term, lo: Term, hi: Term, cost: Term) -> Sequence[Term]:
        quotient, top = RIVAL[i + 1], hi // K
        divides = inner.named("divides", every(behind(i + 1), K > 1, quotient * K == RIVAL[i]))
        steps = inner.named("steps", ite(lo <= top * K, 0, (lo - top * K + T - 1) // T))
        front = inner.named("front", larger(1, lo - steps * T))
        lowest = inner.named("lowest", (front + K - 1) // K)
        inner.have(
            "the rival has subtracted as often", implies(divides, rising(0, steps, i - cost))
        )
        inner.have("the front is near", implies(divides, rising(top * K - T, front, top * K)))
        _descend(inner, label, lo, steps, divides)
        inner.have("a front below its band is one move from 1", implies(divides, front > top))
        _climb(inner, label, front, lowest * K, divides)
        inner.have(
            "labels fall within the next band",
            _falling(label, top, divides),
            lambda context, v: _climb(context, label, v * K, (v + 1) * K, divides),
        )
        following = (lowest, top, cost + steps + 1)
        carry(inner, (lo, hi, cost), following, quotient, i)
        inner.use(DISTRIBUTION, lowest, T, K)
        return [ite(divides, new, old) for new, old in zip(following, (lo, hi, cost), strict=True)]

    lo, _, cost = proof.induction(LENGTH, claims, [X, X, number(0)], step)
    _descend(proof, label, lo, LENGTH - cost, behind(LENGTH))


def _falling(label: TermMap, top: Term, premise: Term) -> Fact:
    """Claim that labels never increase as the value goes from `top // K + 1` up to `top`."""
    return for_all(
        [label],
        lambda v: premise & rising(top // K + 1, v, top - 1),
        lambda v: label[v + 1] <= label[v],
    )


def _descend(proof: Context, label: TermMap, start: Term, steps: Term, premise: Term) -> None:
    def claims(i: Term) -> Claims:
        keeps_pace = label[larger(1, start - i * T)] <= label[start] + i
        return {"the search descends at full speed": implies(premise, keeps_pace)}

    proof.induction(steps, claims)


def _climb(proof: Context, label: TermMap, low: Term, high: Term, premise: Term) -> None:
    def claims(i: Term) -> Claims:
        return {
            "a higher value of the band is no later": implies(premise, label[low + i] <= label[low])
        }

    proof.induction(high - low, claims)
