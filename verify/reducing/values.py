"""Simplify or randomise the values of a parsed input, without changing its counts.

A column is the tokens with one role, such as all edge weights. A position is a token's index in the
text. The constraints are the properties that all known inputs of the problem share.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from verify.reducing.constraints import ASCENDING, BELOW_OWN, DESCENDING, REAL, Constraints
from verify.reducing.format import Varying
from verify.reducing.parsed import Column, Parsed

# In a string of up to this length, letters are also replaced one at a time.
_MAX_LETTERS = 60
_DIVISORS = (10**6, 1000, 10, 2)


def editable(parsed: Parsed, constraints: Constraints) -> list[Column]:
    """Return the columns that may change: all but counts, keywords and the kinds of queries."""

    def is_kind(column: Column) -> bool:
        width = parsed.format.parts[column.name.part].width
        return width is Varying.BY_KIND and not column.name.place

    free = constraints.ranges.keys() - constraints.counts - constraints.keywords.keys()
    return [column for column in parsed.columns if column.name in free and not is_kind(column)]


def lowered_together(parsed: Parsed, constraints: Constraints) -> Iterator[str]:
    """Yield texts with smaller integers, first in all columns at once and then in each one."""
    numeric = (c for c in editable(parsed, constraints) if c.name not in constraints.alphabets)
    columns = [column for column in numeric if parsed.is_integer[column.positions].all()]
    indices = {name for name, bound in constraints.bounds.items() if bound.is_index}
    non_indices = [column for column in columns if column.name not in indices]
    singly = ([column] for column in columns if len(column.positions) > 1)
    for group in filter(None, [columns, non_indices if non_indices != columns else [], *singly]):
        positions = np.concatenate([column.positions for column in group])
        old = parsed.values[positions]
        ranks = np.unique(old).searchsorted(old)
        scaled = (np.sign(old) * -(-abs(old) // divisor) for divisor in _DIVISORS)
        for new in old * 0, old * 0 + 1, ranks, ranks + 1, *scaled, old - old.min() + 1:
            values = parsed.values.copy()
            values[positions] = new
            yield parsed.text(values)


def lowered(parsed: Parsed, constraints: Constraints, position: int) -> Iterator[str]:
    """Yield texts with one token simplified, first along with all equal tokens and then alone."""
    columns = editable(parsed, constraints)
    column = next((column for column in columns if position in column.positions), None)
    if column is None:
        return
    word, least = parsed.words[position], constraints.ranges[column.name][0]
    if alphabet := constraints.alphabets.get(column.name):
        simpler = _plainer(word, sorted(alphabet)[:2])
    elif parsed.is_integer[position]:
        simpler = [*map(str, _smaller(int(word), int(least)))]
    else:
        simpler = _rounder(word) if REAL.fullmatch(word) else []
    equals = [p for c in columns for p in c.positions.tolist() if parsed.words[p] == word]
    for positions in [equals] * (len(equals) > 1 and equals[0] == position) + [[position]]:
        yield from (parsed.text(words=dict.fromkeys(positions, new)) for new in simpler)


def _smaller(value: int, least: int) -> list[int]:
    """Return simpler integers to try. `least` is the lowest value that the column may have.

    >>> _smaller(4712, 17)
    [0, 1, 2, 3, 10, 17, 100, 471, 1000, 2356, 3000, 4000, 4600, 4700, 4710, 4711]
    """
    size = abs(value)
    units = [10**power for power in range(len(str(size)))]
    rounded = [size // unit * unit for unit in units]
    last = [unit for unit in units if size % (10 * unit)][:1]
    stepped = [(size // unit - 1) * unit for unit in units[-2:] + last]
    options = {0, 1, 2, 3, abs(least), size // 10, size // 2, *units, *rounded, *stepped}
    smaller = sorted(n for n in options if 0 <= n < size)
    return smaller if value >= 0 else [0, 1, size, *(-n for n in smaller[1:])]


def _rounder(word: str) -> list[str]:
    """Return rounder numbers, then the same padded with zeros, since some formats need that.

    >>> _rounder("0.375")
    ['0', '1', '0.1', '0.5', '0.3', '0.37', '0.000', '1.000', '0.100', '0.500', '0.300', '0.370']
    """
    whole, _, decimals = word.partition(".")
    cut = (f"{whole}.{decimals[:digits]}" for digits in range(1, len(decimals)))
    short = [*dict.fromkeys(["0", "1", "0.1", "0.5", whole.replace("-0", "0"), *cut])]
    return short + [f"{float(number):.{len(decimals)}f}" for number in short]


def _plainer(word: str, letters: Sequence[str]) -> list[str]:
    singly = range(len(word) if len(word) <= _MAX_LETTERS else 0)
    return [
        *(letter * len(word) for letter in letters),
        *(word.replace(old, new) for old in sorted(set(word)) for new in letters),
        *(word[:at] + new + word[at + 1 :] for at in singly for new in letters if new < word[at]),
    ]


def perturbed(parsed: Parsed, constraints: Constraints, random: Random) -> str:
    """Return the text with some values replaced by random ones that suit their columns."""
    values, words = parsed.values.copy(), dict[int, str]()
    targets = {bounded.column: bounded for bounded in constraints.bounded_columns(parsed)}
    columns = editable(parsed, constraints)
    chance = random.choice([2 / len(parsed.words), 0.15, 0.5, 1])
    for column in columns:
        low, high = constraints.ranges[column.name]
        alphabet = sorted(constraints.alphabets.get(column.name, ()))
        pool = parsed.words[column.positions].tolist()
        letters = alphabet[: max(2, len(set("".join(pool))))]
        top = 2 * max(map(int, pool)) + 3 if parsed.is_integer[column.positions].all() else None
        for place, position in enumerate(column.positions.tolist()):
            if alphabet:
                old = pool[place]
                new = (random.choice(letters) if random.random() < chance else c for c in old)
                words[position] = "".join(new)
            elif random.random() >= chance:
                continue
            elif top is None:
                words[position] = random.choice(pool)
            else:
                span = range(int(low), int(min(high, top)) + 1)
                if bounded := targets.get(column):
                    size = bounded.bound.times * bounded.target.size
                    if constraints.holds(BELOW_OWN, column.name) and column.items is not None:
                        size = column.items[place]
                    span = range(bounded.bound.base, bounded.bound.base + size)
                near = [int(random.choice(pool)), int(pool[place]) + random.choice((-1, 1))]
                drawn = [random.randrange(span.start, max(span.stop, span.start + 1))]
                values[position] = random.choice([v for v in near if v in span] + drawn)
        for order, step in (DESCENDING, -1), (ASCENDING, 1):
            if constraints.holds(order, column.name):
                values[column.positions] = np.sort(values[column.positions])[::step]
    constraints.order_pairs(parsed, values)
    return parsed.text(values, words)
