"""The pruned BFS over a bytearray of visited values: O(X) bytes, touched only in slices.

The frontier is runs of consecutive values, and layers in which nothing can happen are taken all at
once, so long chains cost a few Python steps. Tested, not proved: see docs/proof.md.
"""

from fast._checks import require_case, unsolvable

__all__ = ["fewest_moves"]

MAX_X = 10**7

_MARKS = bytearray(b"\1") * 32768

_Run = tuple[int, int]  # The values from lo to hi, both included.


def fewest_moves(x: int, k: int, t: int) -> int:
    """The fewest moves from x to 1. ValueError if there is no path or x is over 10^7.

    >>> fewest_moves(10**6, 500001, 1)
    500000
    """
    require_case(x, k, t, MAX_X)
    visited = bytearray(x + 1)
    frontier = [_visit(visited, x, x + 1)]
    moves = 0
    while not visited[1]:
        if not frontier:
            raise unsolvable(x, k)
        layers = min([_layers_to_next_event(run, k, t) for run in frontier])
        reached: list[_Run] = []
        for lo, hi in frontier:
            reached += _unvisited_runs(visited, (lo + k - 1) // k, hi // k)
        for lo, _ in frontier:
            # The pruning: go up from the farthest subtraction and stop at the first visited value.
            farthest = max(1, lo - layers * t)
            if not visited[farthest]:
                reached.append(_visit(visited, farthest, visited.find(1, farthest)))
        frontier = sorted(reached)
        moves += layers
    return moves


def _layers_to_next_event(run: _Run, k: int, t: int) -> int:
    """How many layers the run can take at once without passing 1 or a multiple of k."""
    lo, hi = run
    event = hi // k * k if 1 < k <= hi else 1
    return max(1, (lo - event + t - 1) // t) if t else 1


def _unvisited_runs(visited: bytearray, lo: int, hi: int) -> list[_Run]:
    """Visit what is new from lo to hi."""
    runs = []
    while (lo := visited.find(0, lo, hi + 1)) >= 0:
        end = visited.find(1, lo, hi + 1)
        runs.append(_visit(visited, lo, hi + 1 if end < 0 else end))
    return runs


def _visit(visited: bytearray, lo: int, end: int) -> _Run:
    # In pieces: one large temporary would cost more in page faults than the whole search.
    for start in range(lo, end, len(_MARKS)):
        marks = _MARKS[: end - start]
        visited[start : start + len(marks)] = marks
    return lo, end - 1
