"""Solve HDU 5945 by a pruned BFS from X to 1, one value at a time, in O(X) time and memory.

A move subtracts 1 to t, or divides exactly by k. `fxx prove` proves this code.
"""

from collections import deque

from fast._checks import require_case, unsolvable

__all__ = ["fewest_moves"]

MAX_X = 10**7


def fewest_moves(x: int, k: int, t: int) -> int:
    """Return the fewest moves from x to 1. Raise ValueError if there is no path or x > 10^7.

    >>> fewest_moves(11, 2, 3)
    3
    """
    require_case(x, k, t, MAX_X)
    visited = bytearray(x + 1)
    visited[x] = 1
    queue = deque([(x, 0)])
    while queue:
        value, moves = queue.popleft()
        if value == 1:
            return moves
        if value % k == 0 and not visited[value // k]:
            visited[value // k] = 1
            queue.append((value // k, moves + 1))
        # Prune: scan up from the farthest subtraction, and stop at the first visited value.
        lower = max(1, value - t)
        while not visited[lower]:
            visited[lower] = 1
            queue.append((lower, moves + 1))
            lower += 1
    raise unsolvable(x, k)
