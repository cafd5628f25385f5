"""Build integer and boolean formulas, called terms, as SMT-LIB text with Python's operators.

For example, `symbol("x") + 1 < 5` is the term `(< (+ x 1) 5)`. `//` and `%` round as in Python.
A term also records its `uses`: the symbols that it needs declared, and the arguments at which it
reads functions. `decide.py` applies "for all" facts only to those arguments.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

# Either (DECLARE, a declaration that a term needs) or (a function that it reads, *the arguments).
Use = tuple[str, ...]
DECLARE, TIMES, FLOOR = "declare", "times", "floor"
# A symbol that a proof made, such as `lo!12`, or a bound variable, such as `?0`.
_NAME = re.compile(r"\w+!\d+|\?\w+")


@dataclass(frozen=True, eq=False)
class Term:
    text: str
    is_bool: bool = False
    uses: frozenset[Use] = frozenset()

    def __bool__(self) -> bool:
        raise TypeError("a term has no Python truth value: use `&`, `|`, `~` and `ite`")

    def __add__(self, other: "Like") -> "Term":
        return _arithmetic("+", self, other)

    def __sub__(self, other: "Like") -> "Term":
        return _arithmetic("-", self, other)

    def __mul__(self, other: "Like") -> "Term":
        linear = self.text.isdigit() or number(other).text.isdigit()
        return _arithmetic("*", self, other) if linear else read(TIMES, self, other)

    def __floordiv__(self, other: "Like") -> "Term":
        return read(FLOOR, self, other)

    def __mod__(self, other: "Like") -> "Term":
        return self - read(TIMES, self // other, other)

    def __lt__(self, other: "Like") -> "Term":
        return _arithmetic("<", self, other, is_bool=True)

    def __le__(self, other: "Like") -> "Term":
        return _arithmetic("<=", self, other, is_bool=True)

    def __gt__(self, other: "Like") -> "Term":
        return number(other) < self

    def __ge__(self, other: "Like") -> "Term":
        return number(other) <= self

    def __eq__(self, other: "Like") -> "Term":  # type: ignore[override]
        return _arithmetic("=", self, other, is_bool=True)

    def __ne__(self, other: "Like") -> "Term":  # type: ignore[override]
        return ~(self == other)

    def __and__(self, other: "Term") -> "Term":
        return apply("and", truth(self), truth(other), is_bool=True)

    def __or__(self, other: "Term") -> "Term":
        return apply("or", truth(self), truth(other), is_bool=True)

    def __invert__(self) -> "Term":
        return apply("not", truth(self), is_bool=True)

    def using(self, *uses: Use) -> "Term":
        return Term(self.text, self.is_bool, self.uses.union(uses))

    def substituted(self, values: Mapping[str, "Term"]) -> "Term":
        replaced: set[str] = set()

        def value_of(name: re.Match[str]) -> str:
            if name[0] not in values:
                return name[0]
            replaced.add(name[0])
            return values[name[0]].text

        def substitute(text: str) -> str:
            return _NAME.sub(value_of, text)

        text = substitute(self.text)
        uses = {
            use if use[0] == DECLARE else (use[0], *map(substitute, use[1:])) for use in self.uses
        }
        return Term(text, self.is_bool, frozenset(uses.union(*(values[n].uses for n in replaced))))


Like = Term | int
TRUE, FALSE = Term("true", is_bool=True), Term("false", is_bool=True)
ZERO = Term("0")


def number(value: Like) -> Term:
    """Return the value as an integer term. As in Python, true is 1 and false is 0."""
    if isinstance(value, int):
        return Term(f"{value:d}" if value >= 0 else f"(- {-value})")
    return apply("ite", value, number(1), number(0)) if value.is_bool else value


def truth(value: Term) -> Term:
    return value if value.is_bool else value != 0


def apply(function: str, *arguments: Term, is_bool: bool = False) -> Term:
    text = f"({function} {' '.join(term.text for term in arguments)})" if arguments else function
    return Term(text, is_bool, frozenset().union(*(term.uses for term in arguments)))


def read(function: str, *arguments: Like) -> Term:
    """Apply the function and record the arguments, so that facts about it are applied to them."""
    terms = [number(argument) for argument in arguments]
    return apply(function, *terms).using((function, *(term.text for term in terms)))


def symbol(name: str, *arguments: Term, is_bool: bool = False) -> Term:
    """Return an unknown constant or, with arguments, an application of an unknown function."""
    signature = f"({' '.join(['Int'] * len(arguments))}) {'Bool' if is_bool else 'Int'}"
    term = apply(name, *map(number, arguments), is_bool=is_bool)
    return term.using((DECLARE, f"(declare-fun {name} {signature})"))


def ite(condition: Term, yes: Like, no: Like) -> Term:
    """Return the term for `yes if condition else no` (SMT-LIB's if-then-else)."""
    if isinstance(yes, Term) and isinstance(no, Term) and yes.is_bool and no.is_bool:
        return apply("ite", truth(condition), yes, no, is_bool=True)
    return apply("ite", truth(condition), number(yes), number(no))


def larger(a: Like, b: Like) -> Term:
    return ite(number(a) >= b, a, b)


def smaller(a: Like, b: Like) -> Term:
    return ite(number(a) <= b, a, b)


def every(*terms: Term) -> Term:
    return reduce(Term.__and__, terms)


def implies(premise: Term, *conclusions: Term) -> Term:
    return ~premise | every(*conclusions)


def rising(*values: Like) -> Term:
    """Return the term for `a <= b <= c <= ...`."""
    return apply("<=", *map(number, values), is_bool=True)


@dataclass(frozen=True)
class TermMap:
    """A function from every integer to a term or a tuple of terms, such as the items of a list.

    Maps that use the same indexes, such as a list before and after a change, share a `family` name.
    `map[i]` records that the family is read at i, so that the family's facts are applied to i.
    `map.at(i)` gives the same value without recording the read.
    """

    family: str
    at: Callable[[Term], Any]

    def __getitem__(self, index: Like) -> Any:
        at = number(index)

        def marked(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(marked, value))
            return value.using((self.family, at.text), *at.uses)

        return marked(self.at(at))


def _arithmetic(operator: str, a: Like, b: Like, is_bool: bool = False) -> Term:
    return apply(operator, number(a), number(b), is_bool=is_bool)
