"""What is known at a point of a proof, and the only ways for a hint to add to it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from verify.proof.terms import TRUE, Like, Map, Term, implies, larger, number, symbol


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of its variables, `?0` and so on, `when` implies `then`."""

    when: Term
    then: Term
    # For each variable, the family of maps whose indexes it is instantiated with.
    families: tuple[str, ...] = ()
    # Whether the indexes in its instances bring in further facts.
    spreads: bool = False

    def at(self, *values: Term) -> "Fact":
        def put(text: str) -> str:
            for index, (_, value) in enumerate(zip(self.families, values, strict=True)):
                text = text.replace(f"?{index}", value.text)
            return text

        def instance(term: Term) -> Term:
            uses = frozenset(tuple(map(put, use)) for use in term.uses)
            return Term(put(term.text), True, uses.union(*(value.uses for value in values)))

        return Fact(instance(self.when), instance(self.then))

    @property
    def term(self) -> Term:
        return self.then if self.when is TRUE else implies(self.when, self.then)


Claim = Fact | Term
Claims = Mapping[str, Claim]


def for_all(
    on: Sequence[Map | None],
    when: Callable[..., Term],
    then: Callable[..., Term],
    spreads: bool = False,
) -> Fact:
    """One variable for each of `on`. With None, only `Context.use` instantiates it."""
    variables = [Term(f"?{index}") for index in range(len(on))]
    families = tuple(each.family if each else "" for each in on)
    return Fact(when(*variables), then(*variables), families, spreads)


@dataclass(frozen=True)
class Obligation:
    name: str
    where: str
    facts: tuple[Fact, ...]
    goal: Term
    # What to show of a state that refutes it.
    shown: Mapping[str, Term]


@dataclass
class Context:
    # Forks share these two.
    obligations: list[Obligation] = field(default_factory=list)
    serial: Iterator[int] = field(default_factory=count)
    facts: tuple[Fact, ...] = ()
    where: str = ""
    shown: Mapping[str, Term] = field(default_factory=dict)

    def fork(self) -> "Context":
        return replace(self)

    def name(self, stem: str) -> str:
        return f"{stem.encode('ascii', 'ignore').decode() or 'v'}!{next(self.serial)}"

    def fresh(self, stem: str, is_bool: bool = False) -> Term:
        return symbol(self.name(stem), is_bool=is_bool)

    def assume(self, *claims: Claim) -> None:
        """Unchecked, and so never for hints."""
        self.facts += tuple(map(_as_fact, claims))

    def oblige(self, name: str, claim: Claim, by: Callable[..., object] | None = None) -> None:
        """Demand the claim. `by` adds hints, given a context with its premise, and its values."""
        fact, inner = _as_fact(claim), self.fork()
        values = [self.fresh("any") for _ in fact.families]
        instance = fact.at(*values)
        inner.assume(instance.when)
        if by:
            by(inner, *values)
        self.obligations.append(
            Obligation(name, self.where, inner.facts, instance.then, self.shown)
        )

    def have(self, name: str, claim: Claim, by: Callable[..., object] | None = None) -> None:
        self.oblige(name, claim, by)
        self.assume(claim)

    def use(self, fact: Fact, *values: Like) -> None:
        if not any(known is fact for known in self.facts):
            raise ValueError("a hint uses a fact that is not known")
        self.assume(fact.at(*map(number, values)))

    def mention(self, *terms: Term) -> None:
        """Bring in the facts on all that the terms read."""
        self.assume(TRUE.using(*(use for term in terms for use in term.uses)))

    def named(self, stem: str, value: Term) -> Term:
        """A short name for the value."""
        if "(" not in value.text:
            return value
        name = self.fresh(stem, value.is_bool)
        self.assume(name == value)
        return name

    def forget(self, fact: Fact) -> None:
        self.facts = tuple(known for known in self.facts if known is not fact)

    def define(self, stem: str, value: Callable[[Term], Term]) -> tuple[Map, Fact]:
        """A new map with these values, and the fact that says so."""
        name = self.name(stem)
        new = Map(name, lambda index: symbol(name, index))
        self.assume(fact := for_all([new], lambda _: TRUE, lambda i: new[i] == value(i), True))
        return new, fact

    def induction(
        self,
        steps: Term,
        claims: Callable[..., Claims],
        start: Sequence[Term] = (),
        step: Callable[..., Sequence[Term] | None] = lambda *_: None,
    ) -> Sequence[Term]:
        """Show `claims(i, *witnesses)` for i = max(steps, 0), and give the witnesses.

        They hold at 0 of `start`. From a context, i and its witnesses, `step` gives those of i + 1.
        """
        for name, claim in claims(number(0), *start).items():
            self.oblige(f"{name}, at first", claim)
        inner, i = self.fork(), self.fresh("i")
        before = [self.fresh("witness") for _ in start]
        inner.assume(i >= 0, i < steps, *claims(i, *before).values())
        after = step(inner, i, *before) or before
        for name, claim in claims(i + 1, *after).items():
            inner.oblige(f"{name}, one step on", claim)
        last = [self.fresh("witness") for _ in start]
        self.assume(*claims(larger(steps, 0), *last).values())
        return last


def _as_fact(claim: Claim) -> Fact:
    return claim if isinstance(claim, Fact) else Fact(TRUE, claim)
