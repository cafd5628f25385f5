"""Read chains of comparisons, such as `1 <= L, R < N`, as comparisons of two formulas."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from verify.drafting import formulas

_MAX_TERMS = 20
_SIGN = re.compile(r"(<=|>=|!=|<|>|=)")


def comparisons(text: str, names: Sequence[str]) -> tuple[list[tuple[str, ...]], str]:
    """Return each comparison as (sign, left, right), and the text that was not understood.

    >>> comparisons("1 <= A < B, for all", ["A", "B"])
    ([('<=', '1', 'A'), ('<', 'A', 'B')], ' for all')
    """
    found: list[tuple[str, ...]] = []

    def read(run: re.Match[str]) -> str:
        try:
            found.extend([pair for chain in _chains(run[0]) for pair in _pairs(chain, names)])
        except ValueError:
            return run[0]
        return " "

    name = rf"(?<![A-Za-z_])(?:{'|'.join(names)}|min|max)\b"
    rest = re.sub(rf"(?:{name}|[-+*/^(){{}}<>=!,\d ]|(?<=\d)[.e](?=\d))+", read, text)
    return found, rest


def _chains(run: str) -> Iterator[list[list[str]]]:
    """Yield lists that alternate between terms and signs. `1 <= x <= N, 1 <= y` has two chains."""
    pieces = _SIGN.split(re.sub(r"\( *\)|\( *$|^ *\)", "", run))
    chain: list[list[str]] = []
    for number, piece in enumerate(pieces):
        if piece.count("(") != piece.count(")"):  # The chain is in parentheses.
            piece = re.sub(r"^.*\(" if number == 0 else r"\)[ ,]*$", "", piece)
        terms = [""]
        for part in piece.replace("{", "(").replace("}", ")").split(","):
            is_open = terms[-1].count("(") > terms[-1].count(")")
            terms.append(f"{terms.pop()},{part}" if is_open else part.strip())
        terms = list(filter(None, terms))
        if 0 < number < len(pieces) - 1 and len(terms) > 1:
            has_number = terms[0][0].isdigit() or re.match(r"-?\d", terms[-1])
            if has_number or pieces[number + 1] == "!=":
                yield [*chain, terms[:1]]
                chain, terms = [], terms[1:]
        chain.append(terms)
    yield chain


def _pairs(chain: list[list[str]], names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    if chain[1:2] in ([[">"]], [[">="]]):
        chain = [[item.replace(">", "<") for item in items] for items in reversed(chain)]
    sides = [[formulas.parse(term, names) for term in terms] for terms in chain[::2]]
    signs = [sign for (sign,) in chain[1::2]]
    has_direction = len(signs) == 1 or set(signs) <= {"<", "<="}
    if not (signs and all(sides) and has_direction and sum(map(len, sides)) <= _MAX_TERMS):
        raise ValueError("this is not a chain of comparisons")
    for start, end in combinations(range(len(sides)), 2):
        if end - start == len(signs) > 1:  # The two ends of `1 <= x < N` say nothing about N.
            continue
        sign = "<" if "<" in signs[start:end] else signs[start]
        for a, b in product(sides[start], sides[end]):
            if a in formulas.variables(b) or b in formulas.variables(a):
                raise ValueError("a variable cannot bound itself")
            if sign == "=":
                yield from (("<=", a, b), ("<=", b, a))
            elif sign == "<=" and re.fullmatch(r"(?!\d)\w+ ([+*])( (?!\d)\w+ \1)* (?!\d)\w+", a):
                # For N + M <= 9, the first variable may be 9 and the second what is left.
                terms, inverse = formulas.variables(a), " - " if "+" in a else " // "
                for place, term in enumerate(terms):
                    yield "<=", term, formulas.tidy(inverse.join([f"({b})", *terms[:place]]))
            elif formulas.variables(f"{a} {b}"):
                yield sign, a, b
