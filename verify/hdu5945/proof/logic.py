"""Track the facts that are known at a point of a proof, and the claims still to be proved.

A `Context` holds both. An obligation is a goal that Z3 must prove from the facts known there.
To instantiate a "for all" fact is to put particular values in place of its variables. A `TermMap`
models an array, and `a[i]` reads it at index i. The versions of one array form a family.
Hints are the invariants and lemmas in `hints/`. They may add a fact only through the methods of
`Context` that cannot introduce a false one, such as `have`, `use` and `induction`.
"""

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
    """States that `when` implies `then` for all values of the variables `?0`, `?1` and so on."""

    when: Term
    then: Term
    # For each variable, the name of a family. The indexes read in that family become its values.
    families: tuple[str, ...] = ()
    # If true, this fact is instantiated first, so that indexes it reads count for all the facts.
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
    maps: Sequence[TermMap | None],
    when: Callable[..., Term],
    then: Callable[..., Term],
    spreads: bool = False,
) -> Fact:
    """Return the fact that `when(*variables)` implies `then(*variables)`, with a variable per map.

    For example, with `maps=[a]`, an obligation that contains `a[3]` and `a[j]` gets the fact for
    3 and for j. If a map is None, the fact has to be instantiated explicitly, with `Context.use`.
    """
    variables = [Term(f"?{index}") for index in range(len(maps))]
    families = tuple(term_map.family if term_map else "" for term_map in maps)
    return Fact(when(*variables), then(*variables), families, spreads)


@dataclass(frozen=True)
class Obligation:
    name: str
    where: str
    facts: tuple[Fact, ...]
    goal: Term
    # The variables whose values are reported if the obligation is refuted.
    shown: Mapping[str, Term]


@dataclass
class Context:
    # A context shares these two lists with its forks. `names` holds every symbol made so far.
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
        """Return the claim as a fact. Raise ValueError if it uses a symbol that does not exist yet.

        Otherwise, a hint could guess the name of a later `fresh` symbol and constrain its value.
        """
        fact = _as_fact(claim)
        declarations = "".join(use[1] for use in fact.term.uses if use[0] == DECLARE)
        if any(int(serial) >= len(self.names) for serial in re.findall(r"!(\d+)", declarations)):
            raise ValueError("a hint refers to a symbol that has not been made yet")
        return fact

    def fresh(self, stem: str, is_bool: bool = False) -> Term:
        return symbol(self.name(stem), is_bool=is_bool)

    def assume(self, *claims: Claim) -> None:
        """Add the claims to the known facts without proof. Hints must never call this method."""
        self.facts += tuple(map(self.checked, claims))

    def oblige(self, name: str, claim: Claim, by: Callable[..., object] | None = None) -> None:
        """Add the obligation to prove the claim, for arbitrary values of its variables.

        `by(context, *values)` may add proof steps, in a context that assumes the claim's premise.
        """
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
        """State a lemma: add the obligation to prove the claim, and treat it as known from here."""
        self.oblige(name, claim, by)
        self.assume(claim)

    def use(self, fact: Fact, *values: Like) -> None:
        """Instantiate a known fact with these values."""
        if not any(known is fact for known in self.facts):
            raise ValueError("a hint uses a fact that is not known")
        self.assume(fact.at(*map(number, values)))

    def mention(self, *terms: Term) -> None:
        """Given a term such as `a[i]`, make the "for all" facts about `a` apply to index i."""
        self.assume(TRUE.using(*(use for term in terms for use in term.uses)))

    def named(self, stem: str, value: Term) -> Term:
        """Return a new symbol that equals the value, or the value itself if it is not compound."""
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
        """Return a new map with `map[i] == value(i)` for all i, and the fact that says so."""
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
        """Prove `claims(i, *witnesses)` by induction up to i = max(steps, 0). Return the witnesses.

        Witnesses are extra values that may change with i, and `start` holds them for i = 0.
        `step(context, i, *witnesses)` returns the witnesses for i + 1, or None to keep them.
        """
        # Call `claims` only once, so that a hint cannot prove one claim and then assume another.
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
