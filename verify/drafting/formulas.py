"""Read and evaluate the integer formulas of a statement, such as N(N-1)/2.

A formula is Python source made only of integers, checked names, arithmetic, `min` and `max`.
It is evaluated by walking its syntax tree. Anything else, or a huge value, raises ValueError.
"""

import ast
import builtins
import keyword
import re
from collections.abc import Collection, Mapping
from functools import cache
from operator import add, floordiv, mul, pow, sub

_MAX_BITS, _MAX_LENGTH = 4000, 100
_RESERVED = {*keyword.kwlist, *dir(builtins), "draw", "lines", "line", "kind", "seen", "i", "tries"}
_OPERATORS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.FloorDiv: floordiv, ast.Pow: pow}


def identifier(name: str) -> str:
    """Return a name from the statement as one that is safe in the problem file."""
    if not re.fullmatch(r"[A-Za-z]{1,12}\d?(_[A-Za-z0-9]{1,3})?", name, re.ASCII):
        raise ValueError("this is not the name of a variable")
    return f"{name}_" if name in _RESERVED or name.endswith(("_all", "_row")) else name


def parse(text: str, names: Collection[str]) -> str:
    """Translate plain notation to a formula whose variables are among `names`.

    >>> parse("min(2.5 * 10^(6), N(N-1)/2)", {"N"})
    'min(25 * 10 ** 6 // 10, N * (N - 1) // 2)'
    """
    text = re.sub(r"(\d)\.(\d) ?\* ?(10\^(\(\d+\)|\d+))", r"(\1\2 * \3 / 10)", text)
    text = re.sub(r"\b(\d+)e(\d+)\b", r"\1 * 10^\2", text)
    source = ""
    for token in re.findall(r"[A-Za-z]\w*|\d+|\S", text[: _MAX_LENGTH + 1]):
        is_known = token in (*names, "min", "max") or re.fullmatch(r"[0-9]+|[-+*/^(),]", token)
        if not is_known or len(text) > _MAX_LENGTH:
            raise ValueError("this is not a formula")
        is_product = re.search(r"[\w)]$(?<!min)(?<!max)", source) and re.match(r"[A-Za-z(]", token)
        source += " *" * bool(is_product) + " " + {"^": "**", "/": "//"}.get(token, token)
    value(source, dict.fromkeys(names, 2))  # Refuse a huge power now.
    return tidy(source)


@cache
def tree(formula: str) -> ast.expr:
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except SyntaxError:
        raise ValueError("this is not a formula") from None


def variables(formula: str) -> list[str]:
    return [name for name in re.findall(r"[A-Za-z]\w*", formula) if name not in ("min", "max")]


def value(formula: str | ast.expr, values: Mapping[str, object]) -> int:
    match tree(formula) if isinstance(formula, str) else formula:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name) if isinstance(known := values.get(name), int):
            return known
        case ast.UnaryOp(ast.USub(), operand):
            return -value(operand, values)
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments):
            return (min if name == "min" else max)(value(part, values) for part in arguments)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            a, b = value(left, values), value(right, values)
            is_huge = isinstance(sign, ast.Pow) and not 0 <= b * a.bit_length() <= _MAX_BITS
            if not is_huge and (b or not isinstance(sign, ast.FloorDiv)):
                return int(_OPERATORS[type(sign)](a, b))
    raise ValueError("this formula has no value")


def tidy(formula: str, plus: int = 0) -> str:
    """Return `formula + plus` without needless parentheses or arithmetic on small numbers."""
    formula = ast.unparse(tree(formula))
    while last := re.fullmatch(r"(.*) ([+-]) (\d+)", formula):
        formula, plus = last[1], plus + int(last[2] + last[3])
    formula = re.sub(r" (//|\*) 1\b(?! \*\*)", "", formula)
    if not variables(formula) and abs(number := value(formula, {}) + plus) < 10**4:
        return str(number)
    return f"{formula} {'+' if plus > 0 else '-'} {abs(plus)}" if plus else formula
