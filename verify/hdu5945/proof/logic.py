"""What is known at a point of a proof, and the only ways for a hint to add to it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify.hdu5945.proof.terms import (
    DECLARE,
    TRUE,
    Like,
    Term,
    TermMap,
    implies,
    larger,
    number,
    symbol,
)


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
        names = (f"?{index}" for index in range(len(self.families)))
        return Fact(self.when, self.then).substituted(dict(zip(names, values, strict=True)))

    def substituted(self, values: Mapping[str, Term]) -> "Fact":
        when = self.when if self.when is TRUE else self.when.substituted(values)
        return replace(self, when=when, then=self.then.substituted(values))

    @property
    def term(self) -> Term:
        return self.then if self.when is TRUE else implies(self.when, self.then)


Claim = Fact | Term
Claims = Mapping[str, Claim]


def for_all(
    on: Sequence[TermMap | None],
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
    names: list[str] = field(default_factory=list)
    facts: tuple[Fact, ...] = ()
    where: str = ""
    shown: Mapping[str, Term] = field(default_factory=dict)

    def fork(self) -> "Context":
        return replace(self)

    def name(self, stem: str) -> str:
        self.names.append(f"{re.sub(r'[^A-Za-z_]', '', stem) or 'v'}!{len(self.names)}")
        return self.names[-1]

    def checked(self, claim: Claim) -> Fact:
        """A new symbol is arbitrary only if nothing has spoken of it before it was made."""
        fact = _as_fact(claim)
        declarations = "".join(use[1] for use in fact.term.uses if use[0] == DECLARE)
        if any(int(serial) >= len(self.names) for serial in re.findall(r"!(\d+)", declarations)):
            raise ValueError("a hint speaks of a symbol that has not been made yet")
        return fact

    def fresh(self, stem: str, is_bool: bool = False) -> Term:
        return symbol(self.name(stem), is_bool=is_bool)

    def assume(self, *claims: Claim) -> None:
        """Without proof, and so never for hints."""
        self.facts += tuple(map(self.checked, claims))

    def oblige(self, name: str, claim: Claim, by: Callable[..., object] | None = None) -> None:
        """Demand the claim. `by` adds hints, given a context with its premise, and its values."""
        fact, inner = self.checked(claim), self.fork()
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
        self.checked(value)
        name = self.fresh(stem, value.is_bool)
        self.assume(name == value)
        return name

    def forget(self, fact: Fact) -> None:
        self.facts = tuple(known for known in self.facts if known is not fact)

    def define(
        self, stem: str, value: Callable[[Term], Term], family: str = ""
    ) -> tuple[TermMap, Fact]:
        """A new map with these values, and the fact that says so."""
        body = self.checked(value(Term("?0"))).then
        name = self.name(stem)
        new = TermMap(family or name, lambda index: symbol(name, index))
        self.assume(fact := for_all([new], lambda _: TRUE, lambda i: new[i] == body, True))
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
        # The hint is asked once, so that it cannot say one thing at first and another later.
        variables = [Term(f"?step{index}") for index in range(1 + len(start))]
        general = {name: self.checked(claim) for name, claim in claims(*variables).items()}
        self.checked(steps)

        def at(*values: Term) -> dict[str, Fact]:
            pairs = {v.text: number(value) for v, value in zip(variables, values, strict=True)}
            return {name: fact.substituted(pairs) for name, fact in general.items()}

        for name, claim in at(number(0), *start).items():
            self.oblige(f"{name}, at first", claim)
        inner, i = self.fork(), self.fresh("i")
        before = [self.fresh("witness") for _ in start]
        inner.assume(i >= 0, i < steps, *at(i, *before).values())
        after = step(inner, i, *before) or before
        for name, claim in at(i + 1, *after).items():
            inner.oblige(f"{name}, one step on", claim)
        last = [self.fresh("witness") for _ in start]
        self.assume(*at(larger(steps, 0), *last).values())
        return last


def _as_fact(claim: Claim) -> Fact:
    return claim if isinstance(claim, Fact) else Fact(TRUE, claim)
