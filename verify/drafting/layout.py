"""Describe an input as lines of named variables with facts about them, and read the samples."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from verify.drafting import formulas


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
    """A comparison of two formulas, or a property such as "distinct" with its variables."""

    kind: str
    terms: tuple[str, ...]
    origin: str  # The constraint that states the fact.

    @property
    def names(self) -> set[str]:
        """Return the variables of a comparison. A property has none."""
        return set(formulas.variables(" ".join(self.terms)) if self.kind[0] in "<!" else ())


@dataclass
class Observed:
    """What the samples hold. `tokens` has the tokens of each variable, for each sample."""

    tokens: list[dict[str, list[str]]] = field(default_factory=list)
    # The lists that are written without spaces, as the rows of a grid are.
    joined: set[str] = field(default_factory=set)

    def of(self, name: str) -> list[str]:
        return [token for sample in self.tokens for token in sample[name]]

    def has_numbers(self, name: str) -> bool:
        return all(re.fullmatch(r"-?[0-9]{1,1000}", token) for token in self.of(name))

    def allows(self, fact: InputFact) -> bool:
        """Tell whether the samples agree with an alphabet or a comparison."""
        if fact.kind == "options":
            tokens, options = self.of(fact.terms[0]), set(fact.terms[1:])
            return set(tokens) <= options or set("".join(tokens)) <= options
        for sample in self.tokens if fact.names else ():
            with suppress(ValueError):
                columns = {name: numbers(name, sample[owner(name)]) for name in fact.names}
                rows = max(map(len, columns.values()))
                for row in range(rows * all(len(c) in (1, rows) for c in columns.values())):
                    values = {name: column[row % len(column)] for name, column in columns.items()}
                    a, b = (formulas.value(term, values) for term in fact.terms)
                    if not {"<": a < b, "<=": a <= b, "!=": a != b}[fact.kind]:
                        return False
        return True


def owner(name: str) -> str:
    """Return S for `len_S`, which is the length of the string S. Return other names unchanged."""
    return name.removeprefix("len_")


def numbers(name: str, tokens: Sequence[str]) -> list[int]:
    return [int(token) if name == owner(name) else len(token) for token in tokens]


def observe(parts: Shape, samples: Sequence[str]) -> Observed:
    """Read every sample, or raise ValueError if one does not have this format."""
    observed = Observed()
    for sample in samples:
        lines = deque(filter(None, map(str.split, sample.split("\n"))))
        observed.tokens.append(defaultdict(list))
        _read(parts, lines, {}, observed)
        if lines:
            raise ValueError("the sample has more lines")
    return observed


def _read(parts: Shape, lines: deque[list[str]], values: dict[str, int], seen: Observed) -> None:
    for part in parts:
        if isinstance(part, Line):
            _read_line(part, lines, values, seen)
            continue
        if not 0 <= (count := formulas.value(part.count, values)) <= len(lines):
            raise ValueError("the sample has too few lines")
        for _ in range(count):
            matching = [query for query in part.queries if lines and lines[0][0] == query.kind]
            _read(tuple(matching[:1]) or part.body, lines, values, seen)


def _read_line(line: Line, lines: deque[list[str]], values: dict[str, int], seen: Observed) -> None:
    is_list = len(line.variables) == 1 and line.variables[0].count and not line.kind
    if is_list and not formulas.value(line.variables[0].count, values):
        return
    tokens = lines.popleft() if lines else []
    if line.kind and (not tokens or tokens.pop(0) != line.kind):
        raise ValueError("the sample has another kind of query")
    for variable in line.variables:
        count = formulas.value(variable.count or "1", values)
        if is_list and len(tokens) == 1 and len(tokens[0]) == count > 1:
            seen.joined.add(variable.name)
            count = 1
        if not 0 <= count <= len(tokens):
            raise ValueError("the line has too few tokens")
        taken, tokens = tokens[:count], tokens[count:]
        seen.tokens[-1][variable.name] += taken
        with suppress(ValueError):
            values[variable.name] = int("" if variable.count else taken[0])
    if tokens:
        raise ValueError("the line has more tokens")
