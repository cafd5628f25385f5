"""Describe an input as lines of named variables with facts about them, and read the samples."""

import re
from collections import ChainMap, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from verify.drafting import formulas

_MAX_SCOPES = 1000  # Facts are checked on this many rows or items of each run in a sample.
Scope = ChainMap[str, Any]


@dataclass(frozen=True)
class Variable:
    name: str
    # For a list such as `A_1 ... A_N`, the formula for its length, and its first index.
    count: str = ""
    first: int = 1


@dataclass(frozen=True)
class Line:
    variables: tuple[Variable, ...]
    # For a query such as `2 l r`, its first token.
    kind: str = ""


@dataclass(frozen=True)
class Repeat:
    """Lines that are repeated. If they have kinds, each repetition has only one of them."""

    count: str
    body: "Shape"
    first: int = 1

    @property
    def queries(self) -> list[Line]:
        return [part for part in self.body if isinstance(part, Line) and part.kind]


Shape = tuple[Line | Repeat, ...]


def walk(parts: Shape, around: tuple[Repeat, ...] = ()) -> Iterator[tuple[Variable, list[Repeat]]]:
    """Yield each variable with the repetitions around it, the outermost first."""
    for part in parts:
        if isinstance(part, Repeat):
            yield from walk(part.body, (*around, part))
        else:
            yield from ((variable, list(around)) for variable in part.variables)


@dataclass(frozen=True)
class InputFact:
    """A comparison, a condition, or a property such as "distinct".

    The terms are two formulas, a condition's source and the names that it needs, or variables.
    """

    kind: str
    terms: tuple[str, ...]
    origin: str  # The constraint that states the fact.

    @property
    def names(self) -> set[str]:
        """Return the names that a comparison or a condition needs. A property has none."""
        if self.kind in ("<", "<=", "!="):
            return set(formulas.variables(" ".join(self.terms)))
        return set(self.terms[1:] if self.kind == "condition" else ())


@dataclass
class Observed:
    """What the samples hold.

    There is a scope for each sample, each repetition and each item of a list. In a scope, `A` is
    one value, `len_A` is its length, `A_row` is a list or a string on one line, and `A_all` has
    what every repetition gave for A.
    """

    tokens: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    scopes: list[Scope] = field(default_factory=list)
    # The lists that are written without spaces, as the rows of a grid are.
    joined: set[str] = field(default_factory=set)
    # The variables of repeated lines, apart from those of a test case.
    in_rows: set[str] = field(default_factory=set)

    def has_numbers(self, name: str) -> bool:
        return all(isinstance(_value(token), int) for token in self.tokens[name])

    def allows(self, fact: InputFact) -> bool:
        """Tell whether the samples agree with a fact. A condition must be tested at least once."""
        if fact.kind == "options":
            tokens, options = self.tokens[fact.terms[0]], set(fact.terms[1:])
            return set(tokens) <= options or set("".join(tokens)) <= options
        names = fact.names
        scopes = [s for s in self.scopes if names & s.maps[0].keys() and all(n in s for n in names)]
        try:
            return all(_holds(fact, s) for s in scopes) and bool(scopes or fact.kind != "condition")
        except (ValueError, ArithmeticError, LookupError, TypeError, NameError, AttributeError):
            return False


def _holds(fact: InputFact, scope: Scope) -> bool:
    if fact.kind == "condition":
        return bool(eval(fact.terms[0], dict(scope)))  # `conditions` wrote this source.
    a, b = (formulas.value(term, scope) for term in fact.terms)
    return {"<": a < b, "<=": a <= b, "!=": a != b}[fact.kind]


def _value(token: str) -> int | str:
    return int(token) if re.fullmatch(r"-?[0-9]{1,1000}", token) else token


def observe(parts: Shape, samples: Sequence[str]) -> Observed:
    """Read every sample, or raise ValueError if one does not have this format."""
    observed = Observed(in_rows={v.name for v, around in walk(parts) if _are_rows(around)})
    for sample in samples:
        lines = deque(filter(None, map(str.split, sample.split("\n"))))
        observed.scopes.append(scope := Scope())
        _read(parts, lines, scope, observed)
        if lines:
            raise ValueError("the sample has more lines")
    return observed


def _are_rows(around: Sequence[Repeat]) -> bool:
    return bool(around) and (len(around[-1].body) == 1 or bool(around[-1].queries))


def _read(parts: Shape, lines: deque[list[str]], scope: Scope, seen: Observed) -> None:
    for part in parts:
        if isinstance(part, Line):
            _read_line(part, lines, scope, seen)
            continue
        if not 0 <= (count := formulas.value(part.count, scope)) <= len(lines):
            raise ValueError("the sample has too few lines")
        rows = [scope.new_child({"i": part.first + number}) for number in range(count)]
        seen.scopes += rows[:_MAX_SCOPES]
        for row in rows:
            matching = [query for query in part.queries if lines and lines[0][0] == query.kind]
            _read(tuple(matching[:1]) or part.body, lines, row, seen)
        for variable, _ in walk(part.body):
            key = variable.name + "_row" * bool(variable.count)
            scope[f"{variable.name}_all"] = [row[key] for row in rows if key in row]


def _read_line(line: Line, lines: deque[list[str]], scope: Scope, seen: Observed) -> None:
    is_list = len(line.variables) == 1 and line.variables[0].count and not line.kind
    if is_list and not formulas.value(line.variables[0].count, scope):
        return
    tokens = lines.popleft() if lines else []
    if line.kind and (not tokens or tokens.pop(0) != line.kind):
        raise ValueError("the sample has another kind of query")
    for variable in line.variables:
        name, count = variable.name, formulas.value(variable.count or "1", scope)
        if is_list and len(tokens) == 1 and len(tokens[0]) == count > 1:
            seen.joined.add(name)
            tokens = list(tokens[0])
        if not 0 <= count <= len(tokens):
            raise ValueError("the line has too few tokens")
        taken, tokens = tokens[:count], tokens[count:]
        seen.tokens[name] += taken
        if not variable.count:
            scope |= {name: _value(taken[0]), f"len_{name}": len(taken[0]), f"{name}_row": taken[0]}
            continue
        scope[f"{name}_row"] = "".join(taken) if name in seen.joined else [*map(_value, taken)]
        # An item's scope also has the items at the same place in the other lists of this length.
        rows = {k[:-4]: v for k, v in scope.items() if k.endswith("_row") and k[:-4] not in scope}
        for place, token in enumerate(taken[:_MAX_SCOPES]):
            items = {key: row[place] for key, row in rows.items() if len(row) == count}
            items |= {name: _value(token), f"len_{name}": len(token)}
            items |= {} if name in seen.in_rows else {"i": variable.first + place}
            seen.scopes.append(scope.new_child(items))
    if tokens:
        raise ValueError("the line has more tokens")
