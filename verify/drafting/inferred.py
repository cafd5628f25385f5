"""Infer a format from the samples alone, for a statement whose own description cannot be read."""

from collections.abc import Iterator, Sequence
from itertools import chain, count

from verify.drafting import formulas
from verify.drafting.layout import Line, Repeat, Shape, Variable
from verify.reducing.format import Count, Lines, Part, Varying
from verify.reducing.inference import infer


def infer_shape(samples: Sequence[str], names: Sequence[str]) -> Shape:
    """Return the simplest format that fits, with variables from `names`. May raise ValueError.

    Once the names run out, the variables are called v_1, v_2 and so on.
    """
    format = infer([Lines(sample) for sample in samples]) if samples else None
    if not format or (format.body and not format.cases):
        raise ValueError("it could not work out the input format")
    unused = chain(names, (f"v_{number}" for number in count(1)))
    counters: list[str] = []
    head = tuple(_converted(part, unused, counters) for part in format.head)
    body = tuple(_converted(part, unused, counters) for part in format.body)
    return (*head, Repeat(_formula(format.cases, counters), body)) if format.cases else head


def _converted(part: Part, unused: Iterator[str], counters: list[str]) -> Line | Repeat:
    if isinstance(part.width, int):
        variables = [Variable(next(unused)) for _ in range(part.width)]
        counters += [variable.name for variable in variables if part.is_fixed]
    elif part.width is Varying.COUNTED:
        length = next(unused)
        variables = [Variable(length), Variable(next(unused), length)]
    else:
        variables = [Variable(next(unused), _formula(part.width, counters))]
    line = Line(tuple(variables))
    return line if part.rows == 1 else Repeat(_formula(part.rows, counters), (line,))


def _formula(size: int | Count | Varying, counters: Sequence[str]) -> str:
    if not isinstance(size, Count):
        raise ValueError("it could not work out the input format")
    return formulas.tidy(f"{counters[size.variable]} * {size.times}", size.plus)
