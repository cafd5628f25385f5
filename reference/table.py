"""Solve HDU 5945 for one (k, t) and every X up to a bound at once, in O(bound) with numpy."""

import numpy as np
from numpy.typing import NDArray

from reference.problem import BadInput, Case

MAX_BOUND = 10**7
UNSOLVABLE = 10**9

Ints = NDArray[np.int64]


def answers(bound: int, k: int, t: int) -> Ints:
    """Return an array whose item x is the answer for x, or UNSOLVABLE. Item 0 is unused.

    >>> answers(9, 2, 1)[1:].tolist()
    [0, 1, 2, 2, 3, 3, 4, 3, 4]
    """
    if bound > MAX_BOUND:
        raise BadInput(f"a bound of {bound} is over the table's limit of {MAX_BOUND}")
    # onward[y] is the fewest moves from y to 1 if the first move, if any, is a division.
    onward = np.full(bound + 1, UNSOLVABLE, dtype=np.int64)
    onward[1] = 0
    if 1 < k <= bound:
        onward[k::k] = answers(bound // k, k, t)[1:] + 1
    if t > 0:
        # Minimise onward[y] + ceil((x - y) / t) over y <= x: take a prefix minimum, then round up.
        t = min(t, bound)
        x = np.arange(bound + 1, dtype=np.int64)
        onward = (np.minimum.accumulate(onward * t - x) + x + t - 1) // t
    return np.minimum(onward, UNSOLVABLE)


def fewest_moves(case: Case) -> int:
    return int(answers(*case)[case.x])
