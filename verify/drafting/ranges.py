"""Keep track of the variables that `make_input` has drawn, and of the facts that it enforces."""

from collections.abc import Iterator, Sequence
from random import Random

from verify.drafting.formulas import tidy, value
from verify.drafting.layout import InputFact, Observed


class Ranges:
    def __init__(self, facts: Sequence[InputFact], observed: Observed) -> None:
        self._facts, self._observed, self._random = facts, observed, Random(0)
        # Extreme values of the drawn numbers. They show which bounds and guards are needed.
        self._trials: list[dict[str, int]] = [{} for _ in range(300)]
        self.known: set[str] = set()  # The names that the next line of code can use.
        self.used: set[InputFact] = set()
        self.guessed: set[str] = set()

    def use(self, kind: str, *terms: str) -> bool:
        """Tell whether a fact is stated, and mark it as enforced."""
        facts = [fact for fact in self._facts if (fact.kind, fact.terms) == (kind, terms)]
        self.used.update(facts)
        return bool(facts)

    def note(self, name: str) -> str:
        return "  # guessed" if name in self.guessed else "  # read"

    def stated(self, name: str) -> tuple[dict[InputFact, str], dict[InputFact, str]]:
        """Return the lower and the upper bounds of a variable that can be computed by now."""
        facts = [f for f in self._facts if "<" in f.kind and f.names - self.known == {name}]
        lows = {f: tidy(f.terms[0], f.kind == "<") for f in facts if f.terms[1] == name}
        return lows, {f: tidy(f.terms[1], -(f.kind == "<")) for f in facts if f.terms[0] == name}

    def must_wait(self, name: str) -> bool:
        """In the line `K N`, K has to wait for N if its only upper bound is K <= N."""
        is_bounded = any("<" in fact.kind and fact.terms[0] == name for fact in self._facts)
        return is_bounded and not self.stated(name)[1]

    def bounds(self, name: str) -> tuple[str, str]:
        """Return the range of a variable. A missing bound is guessed from the samples."""
        stated = self.stated(name)
        self.used.update(*stated)
        lows, highs = ([*bounds.values()] for bounds in stated)
        owner = name.removeprefix("len_")
        if not highs or (not lows and name == owner):
            self.guessed.add(owner)
        if not (lows and highs):
            seen = [1, *map(int if name == owner else len, self._observed.tokens[owner])]
            # A value that never exceeds N in the samples may be an index, so N is the safer guess.
            numbers = sorted(self.known & self._trials[0].keys())
            caps = [n for n in numbers if self._observed.allows(InputFact("<=", (name, n), ""))]
            lows, highs = lows or [str(min(seen))], highs or caps[:1] or [str(max(seen))]
        return self._tightest(lows, "max"), self._tightest(highs, "min")

    def _tightest(self, bounds: list[str], function: str) -> str:
        kept = sorted(set(bounds), key=lambda bound: (-len(bound), bound))
        for bound in list(kept):
            pairs = ((other, bound) if function == "min" else (bound, other) for other in kept)
            if any(low != high and self.always(low, high) for low, high in pairs):
                kept.remove(bound)
        return f"{function}({', '.join(kept)})" if len(kept) > 1 else kept[0]

    def always(self, low: str, high: str) -> bool:
        return all(value(low, trial) <= value(high, trial) for trial in self._trials)

    def require(self, low: str, high: str) -> Iterator[str]:
        """Yield a guard for low <= high, unless that always holds."""
        if not self.always(low, high):
            self._trials = [at for at in self._trials if value(low, at) <= value(high, at)]
            if not self._trials:
                raise ValueError(f"{low} <= {high} seems never to hold")
            yield f"draw.assume({low} <= {high})"

    def record(self, name: str, low: str, high: str) -> None:
        self.known.add(name)
        for trial in self._trials:
            least, most = value(low, trial), value(high, trial)
            trial[name] = self._random.choice([least, min(least + 1, most), most])

    def due_tests(self) -> Iterator[str]:
        """Yield a test for each comparison and condition that is not enforced, but can be now."""
        for fact in self._facts:
            if fact in self.used or not fact.names or not fact.names <= self.known:
                continue
            is_numeric = fact.names <= self._trials[0].keys()
            if fact.kind == "condition":
                yield fact.terms[0]
            elif fact.kind == "!=":
                yield " != ".join(fact.terms)
            elif not is_numeric:
                continue
            elif not self.always(tidy(fact.terms[0], fact.kind == "<"), fact.terms[1]):
                yield f" {fact.kind} ".join(fact.terms)
            self.use(fact.kind, *fact.terms)
