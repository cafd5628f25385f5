"""Solve HDU 5945 by a pruned BFS from X down to 1, over a bytearray of O(X) visited flags.

A move subtracts 1 to t, or divides exactly by k. The frontier is stored as runs of consecutive
values, and BFS layers that can only subtract are taken together, so a long chain of subtractions
costs only a few Python steps. `fxx prove` proves this code, and docs/algorithms.md explains it.
"""

from fast._checks import require_case, unsolvable

__all__ = ["fewest_moves"]

MAX_X = 10**7

_PIECE = 32768  # The most values that one slice assignment marks as visited.

_Run = tuple[int, int]  # The values from lo to hi, both included.


def fewest_moves(x: int, k: int, t: int) -> int:
    """Return the fewest moves from x to 1. Raise ValueError if there is no path or x > 10^7.

    >>> fewest_moves(10**6, 500001, 1)
    500000
    """
    require_case(x, k, t, MAX_X)
    # `visited` marks the values within `moves` moves of x. Only the frontier leads to new values.
    visited = bytearray(x + 1)
    visited[x] = 1
    frontier = [(x, x)]
    moves = 0
    while not visited[1]:
        if not frontier:
            raise unsolvable(x, k)
        layers = _layers_to_next_event(frontier, k, t)
        reached: list[_Run] = []
        for lo, _ in frontier:
            _subtract(visited, reached, lo, layers * t)
        for lo, hi in frontier:
            _divide(visited, reached, lo, hi, k)
        frontier = reached
        moves += layers
    return moves


def _layers_to_next_event(frontier: list[_Run], k: int, t: int) -> int:
    """Return how many layers to take at once, until some run reaches 1 or a multiple of k."""
    layers = MAX_X
    for lo, hi in frontier:
        event = hi // k * k if 1 < k <= hi else 1
        if t == 0 or lo <= event:
            return 1
        layers = min(layers, (lo - event + t - 1) // t)
    return layers


def _subtract(visited: bytearray, reached: list[_Run], lo: int, reach: int) -> None:
    """Visit up to `reach` values below lo. Prune the scan at the first value already visited."""
    farthest = max(1, lo - reach)
    start = max(farthest, visited.rfind(1, farthest, lo) + 1)
    if start < lo:
        _visit(visited, reached, start, lo)


def _divide(visited: bytearray, reached: list[_Run], lo: int, hi: int, k: int) -> None:
    """Visit each unvisited stretch among the quotients of the values from lo to hi."""
    end = hi // k + 1
    start = visited.find(0, (lo + k - 1) // k, end)
    while start >= 0:
        stop = visited.find(1, start, end)
        if stop < 0:
            stop = end
        _visit(visited, reached, start, stop)
        start = visited.find(0, stop, end)


def _visit(visited: bytearray, reached: list[_Run], start: int, stop: int) -> None:
    reached.append((start, stop - 1))
    # Mark in pieces: one large temporary would cost more in page faults than the whole search.
    for at in range(start, stop, _PIECE):
        size = min(_PIECE, stop - at)
        visited[at : at + size] = bytearray(b"\1") * size
