"""The batches that suit one program: shapes, cases made of its constants, and a case's kin."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import isqrt

import numpy as np

from reference.problem import MAX_VALUE, Case
from reference.table import Ints
from verify.cases.bulk import BATCH_SIZE, Bulk, batches, legal_rows
from verify.cases.shapes import Draws, shapes

_MAX_CONSTANTS = 60
_MAX_CROSSED = 24
_AROUND = 3000
# By a program's seconds on its slowest file, the sum of X that it gets in one batch. The classes
# (O(log X), O(X) compiled, O(X) interpreted) lie far apart, so noise seldom changes one.
_WORK = ((0.025, 10**11), (1.0, 10**7), (float("inf"), 5 * 10**5))


def rounds(seed: int, constants: Sequence[int], slowest: float) -> Iterator[list[Bulk]]:
    values, work = _useful(constants), _work(slowest)
    for number in count():
        draw = Draws([seed, number], BATCH_SIZE)
        found = [
            legal_rows(*shapes(draw)) for _ in range(4 if work > BATCH_SIZE * MAX_VALUE else 2)
        ]
        found += [_planted(draw, values)] if values else []
        found = [thinned(rows, work) for rows in found]
        if values and number == 0:
            crossed = thinned(_crossed(values[:_MAX_CROSSED], seed), 8 * work)
            found += [crossed[start::8] for start in range(8)]
        yield [batch for rows in found for batch in batches(rows)]


def around(case: Case, slowest: float) -> list[Bulk]:
    """The case, and others that keep one or two of its numbers, or their remainders."""
    if max(case) > MAX_VALUE:  # Batches stay within the statement's values.
        return []
    draw = Draws(list(case), _AROUND)
    x, k, t = shapes(draw)
    x = draw.pick(case.x, case.x, x, case.x + case.k * draw.below(8), case.x + draw.below(999))
    k = draw.pick(case.k, case.k, case.k, k, draw.scaled(case.x))
    t = draw.pick(case.t, case.t, t, draw.scaled(case.x), draw.scaled(4 * case.k))
    rows = legal_rows(x, k, t)
    rows = rows[np.sort(np.unique(rows @ (2**40, 2**20, 1), return_index=True)[1])]
    return batches(np.concatenate([[case], thinned(rows, max(_work(slowest) // 8, 8 * case.x))]))


def _work(slowest: float) -> int:
    return next(work for seconds, work in _WORK if slowest < seconds)


def _useful(constants: Sequence[int]) -> list[int]:
    # A larger one may bound a product. Every search tries the smallest.
    fitted = (each if each <= MAX_VALUE + 1 else isqrt(each) for each in constants)
    return list(dict.fromkeys(v for v in fitted if 2 < v <= MAX_VALUE + 1))[:_MAX_CONSTANTS]


def _crossed(values: list[int], seed: int) -> Ints:
    """Every way for X, k and t to be constants, or anything."""
    options = np.array([*values, 0, 0])
    chosen = [each.ravel() for each in np.meshgrid(options, options, options)]
    free = shapes(Draws(seed, len(chosen[0])))
    return legal_rows(*(np.where(c > 0, c, other) for c, other in zip(chosen, free, strict=True)))


def _planted(draw: Draws, values: list[int]) -> Ints:
    """Constants as X, k or t, and as a quotient, a remainder, a difference or an answer."""

    def constant() -> Ints:
        return draw.near(np.array(values)[draw.below(len(values))])

    def or_constant(usual: Ints) -> Ints:
        modulus = constant()
        return draw.pick(
            usual, usual, usual, constant(), constant(), usual // modulus * modulus + constant()
        )

    x, k, t = map(or_constant, shapes(draw))
    c = constant()
    x = draw.pick(
        x, x, x, x, c * k + draw.below(k), x // np.maximum(k, 1) * k + c, c * t + 1, c + t, c + k
    )
    return legal_rows(x, k, t)


def thinned(rows: Ints, work: int) -> Ints:
    """With the sum of X near `work`: all small cases, and of larger ones a share that falls."""
    x, cut = rows[:, 0], MAX_VALUE
    while cut > 1 and np.minimum(x, cut).sum() > work:
        cut = cut * 3 // 4
    kept: Ints = rows[Draws(len(rows), len(rows)).below(x) < cut]
    return kept
