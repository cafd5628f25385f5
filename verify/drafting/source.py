"""Write the body of `make_input` from an input's format and the facts about its variables."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from verify.drafting.formulas import tidy, value, variables
from verify.drafting.layout import (
    InputFact,
    Line,
    Observed,
    Repeat,
    Shape,
    Variable,
    numbers,
    owner,
)


class SourceWriter:
    """`used` collects the facts that the code enforces, and `guessed` the variables guessed at."""

    def __init__(self, facts: Sequence[InputFact], observed: Observed) -> None:
        self._facts, self._observed, self._random = facts, observed, Random(0)
        self._drawn: set[str] = set()
        # Extreme values of the drawn variables. They show which bounds and guards are needed.
        self._trials: list[dict[str, int]] = [{} for _ in range(300)]
        self.used: set[InputFact] = set()
        self.guessed: set[str] = set()

    def write(self, shape: Shape) -> Iterator[str]:
        for part in shape:
            if isinstance(part, Repeat):
                yield from self._repeat(part)
                continue
            waiting = [variable for variable in part.variables if variable.name not in self._drawn]
            for variable in sorted(waiting, key=self._must_wait):
                yield from self._variable(variable)
            joined = self._observed.joined
            items = ["*" * bool(v.count and v.name not in joined) + v.name for v in part.variables]
            yield f"lines.append([{', '.join([repr(part.kind)] * bool(part.kind) + items)}])"

    def _must_wait(self, variable: Variable) -> bool:
        """In the line `K N`, K has to wait for N if its only upper bound is K <= N."""
        is_bounded = any("<" in f.kind and f.terms[0] == variable.name for f in self._facts)
        return bool(variable.count) or (is_bounded and not self._stated(variable.name)[1])

    def _use(self, kind: str, *terms: str) -> list[InputFact]:
        facts = [fact for fact in self._facts if (fact.kind, fact.terms) == (kind, terms)]
        self.used.update(facts)
        return facts

    def _stated(self, name: str) -> tuple[dict[InputFact, str], dict[InputFact, str]]:
        """Return the lower and the upper bounds of a variable that can be computed by now."""
        facts = [f for f in self._facts if "<" in f.kind and f.names - self._drawn == {name}]
        lows = {f: tidy(f.terms[0], f.kind == "<") for f in facts if f.terms[1] == name}
        return lows, {f: tidy(f.terms[1], -(f.kind == "<")) for f in facts if f.terms[0] == name}

    def _bounds(self, name: str) -> tuple[str, str]:
        lows, highs = self._stated(name)
        self.used.update(lows, highs)
        seen = [1, *numbers(name, self._observed.of(owner(name)))] if not (lows and highs) else []
        self.guessed.update([] if highs and (lows or name != owner(name)) else [owner(name)])
        low = self._tightest([*lows.values()] or [str(min(seen))], "max")
        # A value that never exceeds N in the samples may be an index, so N is the safer guess.
        caps = (
            n for n in sorted(self._drawn) if self._observed.allows(InputFact("<=", (name, n), ""))
        )
        return low, self._tightest([*highs.values()] or [next(caps, str(max(seen)))], "min")

    def _tightest(self, bounds: list[str], function: str) -> str:
        kept = sorted(set(bounds), key=lambda bound: (-len(bound), bound))
        for bound in list(kept):
            pairs = ((other, bound) if function == "min" else (bound, other) for other in kept)
            if any(low != high and self._always(low, high) for low, high in pairs):
                kept.remove(bound)
        return f"{function}({', '.join(kept)})" if len(kept) > 1 else kept[0]

    def _always(self, low: str, high: str) -> bool:
        return all(value(low, trial) <= value(high, trial) for trial in self._trials)

    def _require(self, low: str, high: str) -> Iterator[str]:
        if not self._always(low, high):
            self._trials = [at for at in self._trials if value(low, at) <= value(high, at)]
            yield f"draw.assume({low} <= {high})"

    def _record(self, name: str, low: str, high: str) -> None:
        self._drawn.add(name)
        for trial in self._trials:
            least, most = value(low, trial), value(high, trial)
            trial[name] = self._random.choice([least, min(least + 1, most), most])

    def _note(self, *names: str) -> str:
        return "  # guessed" if self.guessed.intersection(names) else "  # read"

    def _alphabet(self, name: str) -> list[str]:
        """Return the letters or options of a variable, or nothing if it is an ordinary number."""
        for fact in self._facts:
            if fact.kind == "options" and fact.terms[0] == name:
                return list(self._use(fact.kind, *fact.terms)[0].terms[1:])
        is_text = name in self._observed.joined or any(self._stated(f"len_{name}"))
        if is_text or not self._observed.has_numbers(name):
            self.guessed.add(name)
            return sorted(set("".join(self._observed.of(name))))
        return []

    def _variable(self, variable: Variable) -> Iterator[str]:
        name, count = variable.name, variable.count
        if options := self._alphabet(name):
            alphabet = repr("".join(options) if max(map(len, options)) == 1 else options)
            call = f"draw.choice({alphabet})"
            if name in self._observed.joined:
                call, count = f"draw.string({count}, {alphabet})", ""
            elif any(self._stated(f"len_{name}")) or {*self._observed.of(name)} - {*options}:
                low, high = self._bounds(f"len_{name}")
                yield from self._require(low, high)
                length = low if low == high else f"draw.integer({low}, {high})"
                call = f"draw.string({length}, {alphabet})"
                self._record(f"len_{name}", low, high)
            call = f"[{call} for _ in range({count})]" if count else call
            yield f"{name} = {call}{self._note(name)}"
        elif count and "i" not in self._drawn and any({name, "i"} <= f.names for f in self._facts):
            yield from (f"{name}_list = []", f"for i in {self._indices(variable.first, count)}:")
            yield from _indented([*self._number(name), f"{name}_list.append({name})"])
            yield f"{name} = {name}_list"
            self._drawn -= {name, "i"}
        elif count:
            *guards, call = self._list(name, count)
            yield from (*guards, f"{name} = {call}{self._note(name)}")
        else:
            yield from self._number(name)

    def _indices(self, first: int, count: str) -> str:
        self._record("i", str(first), tidy(count, first - 1))
        return f"range({first}, {tidy(count, first)})"

    def _list(self, name: str, count: str) -> Iterator[str]:
        """Yield any guard, and then the call that draws a list of numbers."""
        (low, high), is_distinct = self._bounds(name), self._use("distinct", name)
        needed = count if is_distinct else "1" if self._always("1", count) else f"min({count}, 1)"
        yield from self._require(tidy(f"{needed} + ({low})", -1), high)
        call = f"draw.integers({count}, {low}, {high}{', distinct=True' * bool(is_distinct)})"
        if is_distinct and (low, high) == ("1", count):
            call = f"draw.permutation({count})"
        yield f"sorted({call})" if self._use("sorted", name) else call

    def _number(self, name: str) -> Iterator[str]:
        low, high = self._bounds(name)
        ready = [f for f in self._facts if f.names - self._drawn == {name} and f not in self.used]
        unequal = [fact for fact in ready if fact.kind == "!=" and name in fact.terms][:1]
        yield from self._require(low, high := tidy(high, -len(unequal)))
        yield f"{name} = draw.integer({low}, {high}){self._note(name)}"
        self._record(name, low, tidy(high, len(unequal)))
        self.used.update(ready)
        for fact in ready:
            if fact in unequal:
                yield f"{name} += {name} >= {fact.terms[fact.terms[0] == name]}  # skip that value"
            elif fact.kind == "!=":
                yield f"draw.assume({' != '.join(fact.terms)})"
            else:
                yield from self._require(tidy(fact.terms[0], fact.kind == "<"), fact.terms[1])

    def _graph(self, count: str, u: str, v: str) -> Iterator[str]:
        """If the rows (u, v) are a graph, yield any guards and then the call that draws it."""
        n = next((n for n in self._stated(v)[1].values() if variables(n)), "")
        # A word such as "simple" describes the edges, and not the Q queries that follow them.
        said = {(f.kind, *f.terms) for f in self._facts if f.terms or count not in ("Q", "q")}
        is_ordered, is_connected = ("<", u, v) in said, ("connected",) in said
        is_simple = ("distinct", u, v) in said and (is_ordered or ("!=", u, v) in said)
        is_tree = ("tree",) in said and bool(n) and count == tidy(n, -1)
        is_simple |= ("simple",) in said
        if not (n and ("<=", "1", u) in said and (is_tree or is_simple or is_connected)):
            return
        is_directed = not is_ordered and (("directed",) in said or ("simple",) not in said)
        flags = ", connected=True" * is_connected + ", directed=True" * is_directed
        if is_tree:
            self._use("tree")
        else:
            yield from self._require(count, tidy(f"({n}) * ({n} - 1) // {2 - is_directed}"))
            yield from self._require(tidy(n, -1) if is_connected else "0", count)
        pairs = {("1", u), ("1", v), (u, n), (v, n), *[(u, v)] * is_ordered}
        self.used.update(fact for fact in self._facts if "<" in fact.kind and fact.terms in pairs)
        for words in (f"!= {u} {v}", f"distinct {u} {v}", "simple", "connected", "directed"):
            self._use(*words.split())
        call = f"draw.tree({n})" if is_tree else f"draw.graph({n}, {count}{flags})"
        self._record(u, "1", n)
        self._record(v, "1", n)
        yield f"map(sorted, {call})" if is_ordered else call

    def _repeat(self, repeat: Repeat) -> Iterator[str]:
        outside, count, row = set(self._drawn), repeat.count, repeat.body[0]
        names = [v.name for v in row.variables if not v.count] if isinstance(row, Line) else []
        listed = {fact.terms for fact in self._facts if fact.kind in ("distinct", "sorted")}
        whole = [name for name in names if (name,) in listed]  # Such a column is drawn at once.
        unique = [f for f in self._facts if f.kind == "distinct" and {*f.terms} <= {*names}]
        if len(names) > 1 and not repeat.queries and (graph := [*self._graph(count, *names[:2])]):
            yield from (*graph[:-1], f"for {names[0]}, {names[1]} in {graph[-1]}:  # read")
        elif whole and not self._alphabet(whole[0]):
            *guards, call = self._list(whole[0], count)
            self._record(whole[0], *self._bounds(whole[0]))
            yield from (*guards, f"for {whole[0]} in {call}:{self._note(whole[0])}")
        elif unique and isinstance(row, Line):
            yield from self._distinct_rows(repeat, row, self._use("distinct", *unique[0].terms)[0])
        elif any("i" in fact.names and fact.names.intersection(names) for fact in self._facts):
            yield f"for i in {self._indices(repeat.first, count)}:"
        else:
            yield f"for _ in range({count}):"
        if repeat.queries:
            yield f"    kind = draw.choice({[query.kind for query in repeat.queries]})"
        for query in repeat.queries:
            yield from _indented([f"if kind == {query.kind!r}:", *_indented(self.write((query,)))])
            self._drawn = set(outside)
        for query in (query for query in repeat.queries if self._use("query", query.kind)):
            yield f"draw.assume(any(line[:1] == [{query.kind!r}] for line in lines))"
        yield from _indented(self.write(() if repeat.queries else repeat.body))
        self._drawn = outside

    def _distinct_rows(self, repeat: Repeat, row: Line, fact: InputFact) -> Iterator[str]:
        if not any(map(self._alphabet, fact.terms)):
            sizes = (tidy(f"{high} - ({low})", 1) for low, high in map(self._bounds, fact.terms))
            yield from self._require(repeat.count, tidy(f"({') * ('.join(sizes)})"))
        yield from ("seen = set()", f"while len(seen) < {repeat.count}:")
        for variable in row.variables:
            yield from _indented(self._variable(variable))
            self._drawn.add(variable.name)
        key = f"({', '.join(fact.terms)})" if len(fact.terms) > 1 else fact.terms[0]
        yield from _indented([f"if {key} in seen:", "    continue", f"seen.add({key})"])


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]
