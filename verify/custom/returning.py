"""Tell what a None from a problem file's `check` or `validate` means.

A function that rejects by `assert` or by `return False` accepts by returning nothing. A function
that ends in `return re.fullmatch(...)` rejects by returning None. To tell the two kinds apart, this
module reads the function's return statements from its bytecode.
"""

import dis
import inspect
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType, FunctionType


class Meaning(Enum):
    ACCEPTS = auto()
    REJECTS = auto()
    UNCLEAR = auto()


def meaning_of_none(function: Callable[..., object]) -> Meaning:
    """Return whether a None from this function accepts, rejects, or could mean either.

    >>> meaning_of_none(lambda text: None).name, meaning_of_none(lambda text: {}.get(text)).name
    ('ACCEPTS', 'REJECTS')
    """
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if not isinstance(function, FunctionType):
        return Meaning.UNCLEAR
    returned = _returned(function.__code__)
    if returned <= {"None", "False"}:
        return Meaning.ACCEPTS
    # In `return helper(input)`, None means acceptance if the helper only asserts.
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    helpers = [
        helper.__code__
        for helper in named
        if isinstance(helper, FunctionType) and helper.__module__ != "re"
    ]
    may_fall_through = "None" in returned.union(*map(_returned, helpers))
    return Meaning.UNCLEAR if may_fall_through else Meaning.REJECTS


@lru_cache
def _returned(code: CodeType) -> set[str]:
    """Return the `repr` of each constant that the code returns, and "a value" for anything else."""
    results = set()
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST":
            results.add(repr(step.argval))
        elif step.opname == "RETURN_VALUE":
            results.add(repr(before.argval) if before.opname == "LOAD_CONST" else "a value")
    return results
