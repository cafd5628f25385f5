"""Loop invariants and lemmas for the proof of the BFS solver, `fast.bfs`.

The main invariant is the textbook one: only the frontier has a move to an unvisited value. The
frontier is a list of runs, which are ranges `(lo, hi)` of values. A layer is one move of the BFS.
A run's event is the highest value up to hi at which a path can divide, or 1 if there is none.

The rival is an arbitrary path from X to 1, of LENGTH moves. `within(a, b, n)` says that at most n
moves lead from a to b, and `rising(a, b, c)` that a <= b <= c. `Loop` explains the hook methods.

These ghost variables exist only in the proof:
- `owner[v]` and `new_owner[v]` are the indexes of v's run in `frontier` and in `reached`.
- `top` is an upper bound on the frontier's values. It falls with each iteration of the search.
- `old` and `old_moves` are `visited` and `moves` before the iteration; `total` is `moves` after it.
"""

from collections.abc import Sequence

from verify.hdu5945.proof import specification
from verify.hdu5945.proof.hints import subtract
from verify.hdu5945.proof.logic import Claims, Context, Fact, for_all
from verify.hdu5945.proof.specification import HAS_RIVAL, LENGTH, RIVAL, K, T, X, is_move, within
from verify.hdu5945.proof.state import Slots, Snapshot
from verify.hdu5945.proof.statements import Ghosts, Hints, Loop
from verify.hdu5945.proof.terms import (
    TRUE,
    Term,
    TermMap,
    every,
    implies,
    ite,
    larger,
    number,
    rising,
)


class _SearchLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        visited, frontier = now.visited, now.frontier
        return {
            **_sound(visited, frontier, now.moves, now.top),
            "only the frontier has a move to something new": for_all(
                [visited, visited],
                lambda v, w: every(_seen(visited, v), is_move(v, w), ~_seen(visited, w)),
                lambda v, w: _in_run(frontier, now.owner[v], v),
            ),
            "the search keeps up with every path": (now.moves >= 0) & _keeps_up(now),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [now.top]

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        proof.use(specification.STAY, X)
        return {"owner": TermMap(now.visited.family, lambda _: number(0)), "top": X}

    def head(self, proof: Context, now: Snapshot) -> Ghosts:
        stuck = HAS_RIVAL & (now.frontier.end == 0)

        def claims(i: Term) -> Claims:
            seen = _seen(now.visited, RIVAL[now.moves + i])
            return {"with no frontier, no path leaves the visited": implies(stuck, seen)}

        def by(inner: Context) -> None:
            inner.induction(LENGTH - now.moves, claims)

        proof.have("with no frontier, 1 is visited", implies(stuck, now.visited[1] != 0), by)
        return {"old": now.visited, "old_moves": now.moves}

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        proof.have(
            "the frontier was not empty", now.top >= 1, lambda c: c.mention(head.frontier[0][0])
        )
        proof.have(
            "the layers keep up with every path",
            _keeps_up(now),
            lambda c: _follow_rival(c, now, head),
        )
        closed = for_all(
            [now.visited, now.visited],
            lambda v, w: _seen(now.old, v) & is_move(v, w),
            lambda v, w: _seen(now.visited, w),
        )
        proof.have(
            "every move of the old values has been made",
            closed,
            lambda c, v, w: c.mention(head.frontier[head.owner[v]][0]),
        )
        return {"top": now.top - 1, "owner": now.new_owner}


def _follow_rival(proof: Context, now: Snapshot, head: Snapshot) -> None:
    """Follow the rival through the layers that one iteration of the search takes at once."""
    frontier = head.frontier

    def trails(i: Term, j: Term) -> Term:
        """Claim that, after i layers, the rival is in run j or at most i subtractions below it."""
        lo, hi = frontier[j]
        return rising(0, j, frontier.end - 1) & rising(lo - i * T, RIVAL[head.moves + i], hi)

    def claims(i: Term, j: Term) -> Claims:
        value = RIVAL[head.moves + i]
        on_track = every(head.moves + i < LENGTH, value > 1, _seen(now.old, value) | trails(i, j))
        return {"in the layers taken at once, a path only subtracts": implies(HAS_RIVAL, on_track)}

    def one_move(inner: Context, i: Term, j: Term) -> tuple[Term, Term]:
        """Return whether the rival's next value was unvisited, and the run that it comes from."""
        value, after = RIVAL[head.moves + i], RIVAL[head.moves + (i + 1)]
        new = inner.named("new", HAS_RIVAL & ~_seen(now.old, after))
        run = inner.named("run", ite(_seen(now.old, value), head.owner[value], j))
        inner.have("a path to something new trails a run", implies(new, trails(i, run)))
        quiet, event = new & (now.layers > 1), _event(frontier[run][1])
        inner.have("it is above the run's event", implies(quiet, T >= 1, value > event))
        inner.have("so it subtracts", implies(quiet, rising(value - T, after, value)))
        return new, run

    def step(inner: Context, i: Term, j: Term) -> Sequence[Term]:
        new, run = one_move(inner, i, j)
        after, event = RIVAL[head.moves + (i + 1)], _event(frontier[run][1])
        inner.have("it still trails the run", implies(new, trails(i + 1, run)))
        inner.have("the event is a value", implies(new, event >= 1))
        inner.have("it stays above the event", implies(new, after > event))
        inner.have("so it is not at 1", implies(HAS_RIVAL, after > 1))
        return [run]

    (last,) = proof.induction(now.layers - 1, claims, [number(0)], step)
    new, run = one_move(proof, larger(now.layers - 1, 0), last)
    after, (lo, hi) = RIVAL[now.moves], frontier[run]
    below = rising(larger(1, lo - now.layers * T), after, lo - 1)
    divides = rising(1, after, X) & rising(lo, after * K, hi)
    proof.have("the last move is one that is tried", implies(new, below | divides))
    proof.mention(now.old[lo])


class _LayerCountLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        def is_quiet(j: Term) -> Term:
            lo, hi = now.frontier[j]
            return every(T >= 1, lo - now.layers * T + T > _event(hi))

        return {
            "a layer at least is taken": now.layers >= 1,
            "no run meets an event before the last layer": for_all(
                [now.frontier], lambda j: rising(0, j, now.frontier_done - 1), is_quiet
            ),
        }


class _SubtractionLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        visited, reach = now.visited, now.layers * T
        return {
            **_inner_invariant(now),
            "a gap within reach lies just below a run that is still to scan": for_all(
                [visited, visited],
                lambda b, v: every(
                    b > 1,
                    _seen(visited, b),
                    ~_seen(visited, b - 1),
                    _seen(now.old, v),
                    rising(b, v, b + reach - 1),
                ),
                lambda b, v: _seen(now.old, b) & (now.owner[b] >= now.frontier_done),
            ),
        }

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        total = now.moves + now.layers

        def by(inner: Context, v: Term) -> None:
            inner.use(specification.STAY, v)
            inner.use(specification.JOIN, X, v, v, now.moves, 0, total)

        paths = for_all([now.old], lambda v: _seen(now.old, v), lambda v: within(X, v, total))
        proof.have("more moves are enough too", paths, by)
        return {"total": total, "new_owner": now.owner}

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        def by(inner: Context, v: Term) -> None:
            inner.mention(now.old[now.lo])
            subtract(inner, now.lo, now.moves, v, now.layers)

        paths = for_all(
            [now.visited],
            lambda v: rising(larger(1, now.lo - now.layers * T), v, now.lo - 1),
            lambda v: within(X, v, now.total),
        )
        proof.have("the scan makes paths", paths, by)
        return _with_new_run(head)

    def leave(self, proof: Context, now: Snapshot) -> None:
        def by(inner: Context, v: Term, w: Term) -> None:
            inner.induction(v - w, lambda i: {"there is no gap": _seen(now.visited, v - i)})

        no_skips = for_all(
            [now.visited, now.visited],
            lambda v, w: every(_seen(now.old, v), rising(1, w, v, w + now.layers * T)),
            lambda v, w: _seen(now.visited, w),
        )
        proof.have("the pruning skips nothing", no_skips, by)


class _DivisionLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        return {
            **_inner_invariant(now),
            "what is visited stays so": _still_seen(now.visited, entry.visited),
            "the quotients of the runs so far are visited": for_all(
                [now.frontier, now.visited],
                lambda j, q: (j < now.frontier_done) & _in_run(now.frontier, j, q * K),
                lambda j, q: _seen(now.visited, q),
            ),
        }

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> None:
        def by(inner: Context, q: Term) -> None:
            inner.have("it was searched", rising((now.lo + K - 1) // K, q, now.hi // K))

        quotients = for_all(
            [now.visited], lambda q: rising(now.lo, q * K, now.hi), lambda q: _seen(now.visited, q)
        )
        proof.have("this run's quotients are visited", quotients, by)


class _QuotientLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        low, start = (now.lo + K - 1) // K, now.start
        is_new = rising(low, start, now.end - 1) & (now.visited[start] == 0)
        return {
            **_inner_invariant(now),
            "what is visited stays so": _still_seen(now.visited, entry.visited),
            "`start` is new": (start == -1) | is_new,
            "all before `start` are visited": for_all(
                [now.visited],
                lambda q: rising(low, q, ite(start < 0, now.end, start) - 1),
                lambda q: _seen(now.visited, q),
            ),
        }

    def variant(self, now: Snapshot) -> Sequence[Term]:
        return [ite(now.start < 0, 0, now.end - now.start)]

    def enter(self, proof: Context, now: Snapshot) -> None:
        def by(inner: Context, q: Term) -> None:
            inner.mention(now.old[q * K])
            inner.use(specification.MOVE, q * K, q)
            inner.use(specification.JOIN, X, q * K, q, now.old_moves, 1, now.total)

        def is_next(q: Term) -> Term:
            is_lower = _seen(now.old, q) | (q < now.top)
            return every(rising(1, q, X), within(X, q, now.total), is_lower)

        low = (now.lo + K - 1) // K
        paths = for_all([now.visited], lambda q: rising(low, q, now.end - 1), is_next)
        proof.have("a quotient is one move on", paths, by)

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        proof.mention(now.visited[now.stop - 1])
        return _with_new_run(head)


class _MarkingLoop(Loop):
    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        def mark(v: Term) -> Term:
            is_done = rising(now.start, v, now.stop - 1) & (v < now.next_at)
            return ite(is_done, 1, entry.visited[v])

        return {
            "the run is marked so far": for_all(
                [now.visited], lambda _: TRUE, lambda v: now.visited[v] == mark(v)
            )
        }


def _seen(visited: TermMap, value: Term) -> Term:
    return every(rising(1, value, X), visited[value] != 0)


def _event(hi: Term) -> Term:
    return ite((K > 1) & (hi >= K), hi // K * K, 1)


def _in_run(runs: Slots, j: Term, value: Term) -> Term:
    lo, hi = runs[j]
    return every(rising(0, j, runs.end - 1), rising(lo, value, hi))


def _keeps_up(now: Snapshot) -> Term:
    return implies(HAS_RIVAL, now.moves <= LENGTH, _seen(now.visited, RIVAL[now.moves]))


def _still_seen(visited: TermMap, before: TermMap) -> Fact:
    return for_all([visited], lambda v: _seen(before, v), lambda v: _seen(visited, v))


def _with_new_run(head: Snapshot) -> Ghosts:
    """Record in `new_owner` that the values just visited belong to the run just appended."""

    def owner(v: Term) -> Term:
        return ite(head.visited[v] != 0, head.new_owner[v], head.reached.end)

    return {"new_owner": TermMap(head.visited.family, owner)}


def _sound(visited: TermMap, runs: Slots, moves: Term, top: Term) -> Claims:
    """Claim that `moves` moves reach every visited value, and that the runs are visited."""
    return {
        "a mark is 1": for_all([visited], lambda _: TRUE, lambda v: rising(0, visited[v], 1)),
        "each visited value is reached": for_all(
            [visited], lambda v: _seen(visited, v), lambda v: within(X, v, moves)
        ),
        "the runs lie from 1 to the top": (runs.end >= 0) & (top <= X),
        "no run is empty": for_all(
            [runs], lambda j: rising(0, j, runs.end - 1), lambda j: rising(1, *runs[j], top)
        ),
        "each run is visited": for_all(
            [runs, visited], lambda j, v: _in_run(runs, j, v), lambda j, v: _seen(visited, v)
        ),
    }


def _inner_invariant(now: Snapshot) -> Claims:
    """Return the claims that hold throughout one iteration of the search loop."""
    return {
        **_sound(now.visited, now.reached, now.total, now.top - 1),
        "the old values stay visited": _still_seen(now.visited, now.old),
        "each new value is in a new run": for_all(
            [now.visited],
            lambda v: _seen(now.visited, v) & ~_seen(now.old, v),
            lambda v: _in_run(now.reached, now.new_owner[v], v),
        ),
    }


HINTS: Hints = {
    "fewest_moves": [_SearchLoop(), _SubtractionLoop(), _DivisionLoop()],
    "_layers_to_next_event": [_LayerCountLoop()],
    "_divide": [_QuotientLoop()],
    "_visit": [_MarkingLoop()],
}
