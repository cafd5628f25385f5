"""Describe an inferred input format in words, so that the user can check it."""

from itertools import count

from verify.reducing.constraints import Constraints
from verify.reducing.format import ANY_LINES, Count, Format, Part, Varying
from verify.reducing.parsed import ColumnName

# The names for the variables that count or bound something, and for the other variables.
_SIZES, _OTHERS = "nmkqrs", "abcdefgh"


class Wording:
    def __init__(self, format: Format, constraints: Constraints) -> None:
        self._format, self._constraints = format, constraints
        sizes = format.counting_variables()
        sizes |= {bound.variable for bound in constraints.bounds.values() if bound.is_index}
        total = sum(p.width for p in format.parts if p.is_fixed and isinstance(p.width, int))
        letters = {True: iter(_SIZES), False: iter(_OTHERS)}
        self.names = [
            "T" if Count(n) == format.cases else next(letters[n in sizes], f"x{n}")
            for n in range(total)
        ]

    def __str__(self) -> str:
        """Return a description such as `n m / n numbers / m lines of (1..n 1..n number)`."""
        format, variables = self._format, count()
        if format == ANY_LINES:
            return "any lines of tokens, since no simpler format fits"
        phrases = [
            " ".join(self.names[next(variables)] for _ in range(part.width))
            if part.is_fixed and isinstance(part.width, int)
            else self._part(number, part)
            for number, part in enumerate(format.parts)
        ]
        head, body = phrases[: len(format.head)], " / ".join(phrases[len(format.head) :])
        if format.body:
            head.append(f"{'T cases' if format.cases else 'cases'} of [{body}]")
        return " / ".join(head + ["a last line"] * format.has_last_line)

    def _part(self, number: int, part: Part) -> str:
        name = ColumnName(number)
        if isinstance(part.width, int):
            line = f"({' '.join(self._token(name._replace(place=p)) for p in range(part.width))})"
        elif isinstance(part.width, Count):
            token = "letter" if part.letters else self._token(name)
            tokens = f"{token}s" if token.isalpha() else f"of {token}"
            line = f"{self._count(part.width)} {tokens}"
        else:
            line = {
                Varying.COUNTED: "a count and that many tokens",
                Varying.BY_KIND: "a query's kind and its tokens",
                Varying.FREE: "any number of tokens",
            }[part.width]
        return f"{self._count(part.rows)} lines of {line}" if isinstance(part.rows, Count) else line

    def _token(self, name: ColumnName) -> str:
        if (bound := self._constraints.bounds.get(name)) and bound.is_index:
            highest = Count(bound.variable, bound.times, bound.base - 1)
            return f"{bound.base}..{self._count(highest)}"
        return "word" if name in self._constraints.alphabets else "number"

    def _count(self, count: Count) -> str:
        times, plus = "2" * (count.times == 2), f"{count.plus:+}" * bool(count.plus)
        return f"{times}{self.names[count.variable]}{plus}"
