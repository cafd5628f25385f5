"""Translate a promise, such as `(A, B) != (0, 0)`, to a Python condition.

Common wordings become notation, and the notation is parsed. The condition is then written anew from
the syntax tree, so it holds only the input's variables, numbers, letters and the operations below.
See `Observed` for the names `A_row` and `A_all`.
"""

import ast
import re

from verify.drafting import formulas
from verify.drafting.layout import InputFact, Observed, Shape, walk

_TERM, _LETTER = r"\w+(?:\[[^\]]*\])?", r"letter\(\d+\)"
_AMOUNT = r"(?:>=|<=|=|% 2 =) \w+"
_WORDINGS = [
    (r"\(?\d <= [ijk] <=? [\w -]+\)?|,? ?\b[Ff]or (all|each|every) [ijk]( and j)?(?! such),?", ""),
    (r"\b(one or more|at least (one|once))\b", ">= 1"),
    (r"\bexactly (one|once)\b", "= 1"),
    (r"\ban even number of|\bis even", "% 2 = 0"),
    (r"\ban odd number of|\bis odd", "% 2 = 1"),
    (r"\bis (?:a multiple of|divisible by) (\w+)", r"% \1 = 0"),
    (r"There (?:is|exists) (?:an |>= 1 )?(?:integer |index )?[ijk] +such that (.*)", r"any(\1)"),
    (rf"({_TERM}) (?:contains|has) ({_AMOUNT}) ({_LETTER})", r"count(\1, \3) \2"),
    (rf"[Tt]here (?:is|are) ({_AMOUNT}) ({_LETTER}) in ({_TERM})", r"count(\3, \2) \1"),
    (r"The (\w)-th character of (\w+)\[(\w)\]", r"\2[\3,\1]"),
    (r"^If (.*?), (?:then )?(.*)", r"not (\1) or (\2)"),
    (r"^(.*) (?:if|for each i such that) (.*)", r"not (\2) or (\1)"),
    (r"(\w+)\[1\] ?\+[^.]*\.\.\. ?\+ ?\1\[\w\]|sum of (\w+)\[i\]", r"sum(\1\2)"),
    (r"(\w+)\[i\] != (\w+)\[j\]", r"disjoint(\1, \2)"),
    (r"\bis not\b", "!="),
    (r"\bis\b|(?<![<>!])=", "=="),
    (r"\|([^|]*)\|", r"abs(\1)"),
    (r"\b(\d+)(?=[A-Za-z(])", r"\1 * "),
    (r"\^", "**"),
]
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Mod: "%"}


def condition(text: str, origin: str, shape: Shape, observed: Observed) -> InputFact:
    """Return the condition that a clause of the constraint `origin` states, or raise ValueError."""
    text = re.sub(r"`([!-~])`", lambda letter: f"letter({ord(letter[1])})", text)
    whole = re.search(r"\b(\w)\[(i,j|1)\]|\b(?:in|of) ([A-Z])\b(?!\[)", text)
    if whole and re.search("exactly onc?e", text):  # A grid has one `S` and one `G`, for example.
        letters = re.findall(_LETTER, text)
        text = " and ".join(f"count({whole[1] or whole[3]}, {letter}) = 1" for letter in letters)
    for wording, notation in _WORDINGS:
        text = re.sub(wording, notation, text).strip(" ,.")
    if not re.fullmatch(r"[-+*%<>=!()\[\], \w]+", text, re.ASCII):
        raise ValueError("this is not a condition")
    # A[i] != A[i+1] is checked when the later item is drawn, as A[i-1] != A[i].
    has_pairs = bool(re.search(r"\[[ijk](\+|-)1\]", text))
    if re.search(r"\[[ijk]\+1\]", text):
        text = re.sub(r"\[([ijk])(\+1)?\]", lambda at: f"[{at[1]}{'' if at[2] else '-1'}]", text)
    translator = _Translator(shape, observed)
    source = translator.claim(formulas.tree(text))
    if len(translator.indices) > 1 or not translator.needs:
        raise ValueError("a condition needs a variable, and may have only one index")
    if has_pairs:
        source = f"i == {translator.first} or ({source})"
    source = re.sub(r"^any\((\(.*\))\)$", r"any\1", ast.unparse(formulas.tree(source)))
    return InputFact("condition", (source, *sorted(translator.needs)), origin)


class _Translator:
    def __init__(self, shape: Shape, observed: Observed) -> None:
        self._variables = {variable.name: (variable, around) for variable, around in walk(shape)}
        self._observed = observed
        self.needs: set[str] = set()  # The names that must be drawn before the condition is tested.
        self.indices: set[str] = set()  # The statement's letters for the index i.
        self.first, self._count = 1, ""  # The range of i.
        self._is_search = False  # Whether i is bound by `any`, and not by the loop that draws.

    def claim(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(word, parts):
                joint = " and " if isinstance(word, ast.And) else " or "
                return f"({joint.join(map(self.claim, parts))})"
            case ast.UnaryOp(ast.Not(), part):
                return f"(not {self.claim(part)})"
            case ast.Compare(left, signs, rights) if all(type(sign) in _SIGNS for sign in signs):
                sides, types = zip(*map(self._term, [left, *rights]), strict=True)
                if len(set(types)) == 1:
                    symbols = ["", *(_SIGNS[type(sign)] for sign in signs)]
                    return " ".join(map(" ".join, zip(symbols, sides, strict=True)))
            case ast.Call(ast.Name("any"), [part]) if not self._is_search:
                self._is_search = True
                claim = self.claim(part)
                self.needs.discard("i")
                end = formulas.tidy(self._count, self.first)
                return f"any({claim} for i in range({self.first}, {end}))"
            case ast.Call(ast.Name("disjoint"), [ast.Name(a), ast.Name(b)]) if a != b:
                return f"set({self._whole(a)}).isdisjoint({self._whole(b)})"
        raise ValueError("this is not a condition")

    def _term(self, node: ast.expr) -> tuple[str, str]:
        """Return the source of a value, and its type."""
        match node:
            case ast.Constant(int()) | ast.BinOp(_, ast.Pow(), _):
                return str(formulas.value(node, {})), "number"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(-{self._number(operand)})", "number"
            case ast.BinOp(a, sign, b) if type(sign) in _OPERATORS:
                return f"({self._number(a)} {_OPERATORS[type(sign)]} {self._number(b)})", "number"
            case ast.Tuple([_, _, *_] as items):
                return f"({', '.join(map(self._number, items))})", f"{len(items)} numbers"
            case ast.Call(ast.Name("letter"), [ast.Constant(int(code))]) if code < 128:
                return repr(chr(code)), "text"
            case ast.Call(ast.Name("abs"), [operand]):
                source, kind = self._term(operand)
                return f"{'abs' if kind == 'number' else 'len'}({source})", "number"
            case ast.Call(ast.Name("sum"), [ast.Name(name)]):
                return f"sum({self._whole(name)})", "number"
            case ast.Call(ast.Name("count"), [ast.Name(name), letter]):
                return f"''.join({self._whole(name)}).count({self._term(letter)[0]})", "number"
            case ast.Call(ast.Name("count"), [text, letter]):
                return f"{self._term(text)[0]}.count({self._term(letter)[0]})", "number"
            case ast.Name("i" | "j" | "k" as name) if name not in self._variables:
                self.indices.add(name)
                return self._need("i"), "number"
            case ast.Name(name):
                return self._item(name if name in self._variables else name.removesuffix("_i"), [])
            case ast.Subscript(ast.Name(name), index):
                return self._item(name, index.elts if isinstance(index, ast.Tuple) else [index])
        raise ValueError("this is not a value")

    def _number(self, node: ast.expr) -> str:
        source, kind = self._term(node)
        if kind != "number":
            raise ValueError("only numbers have arithmetic")
        return source

    def _need(self, name: str) -> str:
        self.needs.add(name)
        return name

    def _whole(self, name: str) -> str:
        """Return the name that holds all the values of a variable."""
        if name not in self._variables:
            raise ValueError("this is not a variable")
        return self._need(name + ("_all" if name in self._observed.in_rows else "_row"))

    def _item(self, name: str, indices: list[ast.expr]) -> tuple[str, str]:
        """Translate A, A[i], A[i-1], A[1] or A[x,y]. A[x] may also be the variable A_x."""
        if (joined := "_".join([name, *map(ast.unparse, indices)])) in self._variables:
            name, indices = joined, []
        if name not in self._variables:
            raise ValueError("this is not a variable")
        variable, around = self._variables[name]
        kind = "number" if self._observed.has_numbers(name) else "text"
        places = [self._number(index) for index in indices]
        if not places:
            return self._need(name), kind
        axes = [(around[-1].first, around[-1].count)] if name in self._observed.in_rows else []
        axes.append((variable.first, variable.count))
        if "i" in places[0]:
            self.first, self._count = axes[0]
        if len(places) > bool(variable.count) + len(axes) - 1 or name in self._observed.joined:
            kind = "text"  # The last index picks a letter from a string.
        offsets = [formulas.tidy(at, -first) for at, (first, _) in zip(places, axes, strict=False)]
        subscripts = [f"[{offset}]" for offset in offsets]
        if self._is_search or places[0] not in ("i", "(i - 1)"):
            return self._whole(name) + "".join(subscripts), kind
        if places[0] == "i":
            return self._need(name + "_row" * (len(places) - 1)) + "".join(subscripts[1:]), kind
        self.needs.remove(whole := self._whole(name))  # The earlier items are enough.
        self._need(name)
        return whole + "".join(subscripts), kind
