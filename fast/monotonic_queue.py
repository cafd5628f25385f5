"""Solve HDU 5945 by dynamic programming with a monotonic queue, in O(X) time and memory.

A move subtracts 1 to t, or divides exactly by k. `fxx prove` proves this code.
"""

from collections import deque

from fast._checks import require_case, unsolvable

__all__ = ["fewest_moves"]

MAX_X = 10**7
UNSOLVABLE = 10**9


def fewest_moves(x: int, k: int, t: int) -> int:
    """Return the fewest moves from x to 1. Raise ValueError if there is no path or x > 10^7.

    >>> fewest_moves(9, 2, 1)
    4
    """
    moves = answers(x, k, t)[x]
    if moves == UNSOLVABLE:
        raise unsolvable(x, k)
    return moves


def answers(x: int, k: int, t: int) -> list[int]:
    """Return a list whose item v is the answer for v, or UNSOLVABLE. Item 0 is unused."""
    require_case(x, k, t, MAX_X)
    moves = [UNSOLVABLE] * (x + 1)
    moves[1] = 0
    # `window` holds the values that one subtraction can reach, in increasing order. A value is
    # dropped once a later value needs no more moves than it does, so the front needs the fewest.
    window = deque([1])
    for value in range(2, x + 1):
        if window[0] < value - t:
            window.popleft()
        best = moves[window[0]] if window else UNSOLVABLE
        if value % k == 0 and moves[value // k] < best:
            best = moves[value // k]
        if best < UNSOLVABLE:
            moves[value] = best + 1
        while window and moves[window[-1]] > best:
            window.pop()
        window.append(value)
    return moves
