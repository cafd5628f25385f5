"""Write the body of `make_input` from an input's format and the facts about its variables."""

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.drafting.formulas import tidy, variables
from verify.drafting.layout import InputFact, Line, Observed, Repeat, Shape, Variable, walk
from verify.drafting.ranges import Ranges


class SourceWriter:
    """A fact becomes a bound or a special draw if it can, and otherwise a test after the draw."""

    def __init__(self, facts: Sequence[InputFact], observed: Observed) -> None:
        self._facts, self._observed = facts, observed
        self.ranges = Ranges(facts, observed)
        self.ranges.use("directed")  # On its own, this word restricts nothing.
        self._said = {(fact.kind, *fact.terms) for fact in facts}
        self._conditions = " ".join(f.terms[0] for f in facts if f.kind == "condition")
        self._lists: dict[str, tuple[Variable, str, str]] = {}  # With the bounds of their items.
        self._depth = 0  # The number of loops around the code that is being written.

    def write(self, shape: Shape) -> Iterator[str]:
        for part in shape:
            if isinstance(part, Repeat):
                yield from self._repeat(part)
                yield from self._tested([])
                continue
            waiting = [v for v in part.variables if v.name not in self.ranges.known]
            waiting.sort(key=lambda v: bool(v.count) or self.ranges.must_wait(v.name))
            draws = [code for variable in waiting for code in self._variable(variable)]
            yield from self._tested(draws, self._key(part))
            items = [repr(part.kind)] if part.kind else []
            for variable in part.variables:
                is_spaced = variable.count and variable.name not in self._observed.joined
                items.append(f"*{variable.name}" if is_spaced else variable.name)
            yield f"lines.append([{', '.join(items)}])"
            yield from (f"{name}_all.append({name})" for name in self._collected((part,)))

    def _collected(self, shape: Shape) -> list[str]:
        """Return the variables whose values a condition needs from all the rows."""
        names = (variable.name for variable, _ in walk(shape))
        return [name for name in names if re.search(rf"\b{name}_all\b", self._conditions)]

    def _key(self, line: Line) -> str:
        """Return the values in which a repeated line must differ from the earlier ones, if any."""
        names = {variable.name for variable in line.variables if not variable.count}
        for fact in self._facts:
            is_due = fact.kind == "distinct" and fact not in self.ranges.used and self._depth
            if is_due and set(fact.terms) <= names:
                self.ranges.use("distinct", *fact.terms)
                return f"({', '.join(fact.terms)})" if len(fact.terms) > 1 else fact.terms[0]
        return ""

    def _tested(self, draws: list[str], key: str = "") -> list[str]:
        """Add the tests that are due. A loop retries its draws, since any row may fail a test."""
        tests = [*self.ranges.due_tests(), *([f"{key} not in seen"] if key else [])]
        if tests and draws and self._depth:
            test = " and ".join(f"({t})" if len(tests) > 1 and " or " in t else t for t in tests)
            code = ["for _ in tries(draw):", *_indented([*draws, f"if {test}:", "    break"])]
        else:
            code = [*draws, *(f"draw.assume({test})" for test in tests)]
        return [*code, f"seen.add({key})"] if key else code

    def _alphabet(self, name: str) -> list[str]:
        """Return the letters or options of a variable, or nothing if it is an ordinary number."""
        for fact in self._facts:
            if fact.kind == "options" and fact.terms[0] == name:
                self.ranges.use(fact.kind, *fact.terms)
                return list(fact.terms[1:])
        is_text = name in self._observed.joined or any(self.ranges.stated(f"len_{name}"))
        if is_text and self._observed.has_numbers(name) and all(self.ranges.stated(name)):
            low, high = self.ranges.bounds(name)
            if re.fullmatch("[0-9] [0-9]", f"{low} {high}"):  # A row of digits has no spaces.
                return [str(digit) for digit in range(int(low), int(high) + 1)]
        if is_text or not self._observed.has_numbers(name):
            self.ranges.guessed.add(name)
            return sorted(set("".join(self._observed.tokens[name])))
        return []

    def _variable(self, variable: Variable) -> Iterator[str]:
        name, count = variable.name, variable.count
        options = self._alphabet(name)
        if count and name not in self._observed.joined and self._needs_loop(variable, options):
            yield from self._items(variable)
        elif options:
            yield from self._text(variable, options)
        elif not count:
            yield from self._number(name)
        else:
            *guards, call = self._list(name, count)
            yield from (*guards, f"{name} = {call}{self.ranges.note(name)}")
            self._lists[name] = variable, *self.ranges.bounds(name)
        self.ranges.known |= {f"{name}_row"} if count else {name, f"{name}_row"}

    def _number(self, name: str) -> Iterator[str]:
        low, high = self.ranges.bounds(name)
        yield from self.ranges.require(low, high)
        yield f"{name} = draw.integer({low}, {high}){self.ranges.note(name)}"
        self.ranges.record(name, low, high)

    def _text(self, variable: Variable, options: list[str]) -> Iterator[str]:
        name, count = variable.name, variable.count
        alphabet = repr("".join(options) if max(map(len, options)) == 1 else options)
        has_length = any(self.ranges.stated(f"len_{name}"))
        call = f"draw.choice({alphabet})"
        if name in self._observed.joined:
            call, count = f"draw.string({count}, {alphabet})", ""
        elif has_length or set(self._observed.tokens[name]) - set(options):
            low, high = self.ranges.bounds(f"len_{name}")
            yield from self.ranges.require(low, high)
            length = low if low == high else f"draw.integer({low}, {high})"
            call = f"draw.string({length}, {alphabet})"
            if not count:
                self.ranges.record(f"len_{name}", low, high)
        elif all(re.fullmatch("0|[1-9][0-9]*", option) for option in options):
            call = f"draw.choice({sorted(map(int, options))})"
        if count:
            call = f"[{call} for _ in range({count})]"
        yield f"{name} = {call}{self.ranges.note(name)}"

    def _list(self, name: str, count: str) -> Iterator[str]:
        """Yield any guard, and then the call that draws a list of numbers."""
        low, high = self.ranges.bounds(name)
        call = f"draw.integers({count}, {low}, {high})"
        needed = "1" if self.ranges.always("1", count) else f"min({count}, 1)"
        if self.ranges.use("distinct", name):
            call, needed = f"draw.integers({count}, {low}, {high}, distinct=True)", count
            call = f"draw.permutation({count})" if (low, high) == ("1", count) else call
        yield from self.ranges.require(tidy(f"{needed} + ({low})", -1), high)
        order = ", reverse=True" * self.ranges.use("reversed", name)
        yield f"sorted({call}{order})" if self.ranges.use("sorted", name) else call

    def _siblings(self, variable: Variable) -> list[str]:
        """Return the earlier lists that have the same indices as this one."""
        indices = variable.count, variable.first
        return [name for name, (v, *_) in self._lists.items() if (v.count, v.first) == indices]

    def _needs_loop(self, variable: Variable, options: list[str]) -> bool:
        """Tell whether the items of a list need more than a range that is the same for all."""
        name, known = variable.name, self.ranges.known
        if ("sorted", name) in self._said or "i" in known:
            return False
        usable = {name, "i", *known, *self._siblings(variable)}
        facts = [fact for fact in self._facts if name in fact.names and fact.names <= usable]
        ranges = [fact for bounds in self.ranges.stated(name) for fact in bounds]
        return bool({*facts} - {*ranges} or (options and ("distinct", name) in self._said))

    def _items(self, variable: Variable) -> Iterator[str]:
        name, outside = variable.name, set(self.ranges.known)
        if variable.first == 2 and {("<=", "1", name), ("<", name, "i")} <= self._said:
            self.ranges.use("tree")  # These are the parents of the vertices from 2 on.
        yield f"{name} = {tidy(f'[0] * ({variable.count})')}"
        if key := name if self.ranges.use("distinct", name) else "":
            yield "seen = set()"
        yield f"for i in {self._indices(variable.first, variable.count)}:"
        for sibling in (siblings := self._siblings(variable)):
            self.ranges.record(sibling, *self._lists[sibling][1:])
        self._depth += 1
        body = self._tested([*self._variable(Variable(name))], key)
        self._depth -= 1
        items = {item: f"{item}[{tidy('i', -variable.first)}]" for item in (name, *siblings)}
        for code in _indented(body):
            yield re.sub(r"'[^']*'|\w+", lambda word: items.get(word[0], word[0]), code)
        self.ranges.known = outside

    def _indices(self, first: int, count: str) -> str:
        self.ranges.record("i", str(first), tidy(count, first - 1))
        return f"range({first}, {tidy(count, first)})"

    def _graph(self, count: str, u: str, v: str) -> Iterator[str]:
        """If the rows (u, v) are a graph, yield any guards and then the call that draws it."""
        n = next((n for n in self.ranges.stated(v)[1].values() if variables(n)), "")
        # A word such as "simple" describes the edges, and not the Q queries that follow them.
        said = {fact for fact in self._said if len(fact) > 1 or count not in ("Q", "q")}
        is_ordered, is_connected = ("<", u, v) in said, ("connected",) in said
        is_simple = ("distinct", u, v) in said and (is_ordered or ("!=", u, v) in said)
        is_simple |= ("simple",) in said
        is_tree = ("tree",) in said and bool(n) and count == tidy(n, -1)
        if not (n and ("<=", "1", u) in said and (is_tree or is_simple or is_connected)):
            return
        is_directed = not is_ordered and (("directed",) in said or ("simple",) not in said)
        if is_tree:
            self.ranges.use("tree")
            call = f"draw.tree({n})"
        else:
            most = f"({n}) * ({n} - 1)" if is_directed else f"({n}) * ({n} - 1) // 2"
            yield from self.ranges.require(count, tidy(most))
            yield from self.ranges.require(tidy(n, -1) if is_connected else "0", count)
            flags = ", connected=True" * is_connected + ", directed=True" * is_directed
            call = f"draw.graph({n}, {count}{flags})"
        pairs = {("1", u), ("1", v), (u, n), (v, n), *[(u, v)] * is_ordered}
        self.ranges.used.update(f for f in self._facts if "<" in f.kind and f.terms in pairs)
        for words in (f"!= {u} {v}", f"distinct {u} {v}", "simple", "connected"):
            self.ranges.use(*words.split())
        if ("directed",) not in said:  # `draw.graph` does not make a graph strongly connected.
            self.ranges.use("reachable")
        self.ranges.record(u, "1", n)
        self.ranges.record(v, "1", n)
        yield f"map(sorted, {call})" if is_ordered else call

    def _loop(self, repeat: Repeat) -> Iterator[str]:
        """Yield the head of a loop. It draws a graph, or a sorted or distinct column, at once."""
        row, count = repeat.body[0], repeat.count
        names = [v.name for v in row.variables if not v.count] if isinstance(row, Line) else []
        whole = [name for name in names if {("distinct", name), ("sorted", name)} & self._said]
        inside = {variable.name for variable, _ in walk(repeat.body)} & self._observed.in_rows
        mentions = [{name.removesuffix("_row") for name in fact.names} for fact in self._facts]
        if len(names) > 1 and not repeat.queries and (graph := [*self._graph(count, *names[:2])]):
            yield from (*graph[:-1], f"for {names[0]}, {names[1]} in {graph[-1]}:  # read")
        elif whole and not self._alphabet(whole[0]):
            *guards, call = self._list(whole[0], count)
            self.ranges.record(whole[0], *self.ranges.bounds(whole[0]))
            yield from (*guards, f"for {whole[0]} in {call}:{self.ranges.note(whole[0])}")
        elif any("i" in used and used & inside for used in mentions):
            yield f"for i in {self._indices(repeat.first, count)}:"
        else:
            yield f"for _ in range({count}):"

    def _repeat(self, repeat: Repeat) -> Iterator[str]:
        outside, collected = set(self.ranges.known), self._collected(repeat.body)
        head = [*self._loop(repeat)]
        self._depth += 1
        body = [f"kind = draw.choice({[query.kind for query in repeat.queries]})"]
        for query in repeat.queries:
            body += [f"if kind == {query.kind!r}:", *_indented(self.write((query,)))]
            self.ranges.known = set(outside)
        if not repeat.queries:
            body = [*self.write(repeat.body)]
        self._depth -= 1
        self.ranges.known = outside | {f"{name}_all" for name in collected}
        yield from (f"{name}_all = []" for name in dict.fromkeys(collected))
        if any("seen.add(" in code for code in body):
            yield "seen = set()"
        yield from (*head, *_indented(body))
        for query in repeat.queries:
            if self.ranges.use("query", query.kind):
                yield f"draw.assume(any(line[:1] == [{query.kind!r}] for line in lines))"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]
