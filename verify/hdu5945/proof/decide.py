"""Turn an obligation into SMT-LIB queries with no quantifier. If any is unsat, it holds.

Z3 is erratic on products and quantifiers. So facts are instantiated here, and at first a product is
an unknown function that obeys a few laws, which are proved apart.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import permutations, product

import z3

from reference import smt
from reference.problem import GaveUp
from verify.hdu5945.proof.logic import Fact, Obligation, for_all
from verify.hdu5945.proof.terms import (
    DECLARE,
    FLOOR,
    TIMES,
    TRUE,
    Term,
    Use,
    every,
    implies,
    rising,
    symbol,
)
from verify.running.threads import check_interrupt

_UNKNOWN = f"""(set-logic QF_UFLIA)
(declare-fun {TIMES} (Int Int) Int)
(declare-fun {FLOOR} (Int Int) Int)"""
# SMT-LIB's `div` rounds down only when the divisor is positive.
_EXACT = f"""(set-logic QF_UFNIA)
(define-fun {TIMES} ((a Int) (b Int)) Int (* a b))
(define-fun {FLOOR} ((a Int) (b Int)) Int (ite (> b 0) (div a b) (div (- a) (- b))))"""


def _law(variables: int, holds: Callable[..., Term]) -> Fact:
    return for_all([None] * variables, lambda *_: TRUE, holds)


_QUOTIENT = _law(2, lambda a, b: implies(b > 0, rising(0, a % b, b - 1)))
_PRODUCT = _law(
    2,
    lambda a, b: every(
        implies((a == 0) | (b == 0), a * b == 0),
        implies((a == 1) | (b == 1), a * b == a + b - 1),
        implies((a >= 1) & (b >= 1), a * b >= a + b - 1),
        implies((a >= 0) & (b >= 2), a * b >= a * 2),
        implies((a < 0) & (b >= 0), a * b + b <= 0),
    ),
)
_ORDER = _law(
    3,
    lambda a, c, b: every(
        implies((a < c) & (b >= 0), a * b + b <= c * b), implies(a + 1 == c, a * b + b == c * b)
    ),
)
# A proof may assume this one, as `laws` has it too.
DISTRIBUTION = _law(3, lambda a, c, b: (a + c) * b == a * b + c * b)


def laws() -> dict[str, str]:
    """The query for each law of arithmetic that is used."""
    found = {"quotient": _QUOTIENT, "product": _PRODUCT, "order": _ORDER, "sum": DISTRIBUTION}
    return {
        name: _script(_EXACT, [~law.at(*map(symbol, "abc"[: len(law.families)])).term])
        for name, law in found.items()
    }


def attempts(obligation: Obligation) -> Iterator[str]:
    """Ever stronger queries. Only the last has true arithmetic, so only it can refute."""
    ground = [fact.term for fact in obligation.facts if not fact.families]
    general = [fact for fact in obligation.facts if fact.families]
    ground += [shown(name) == value for name, value in obligation.shown.items()]
    ground.append(~obligation.goal)
    near = _instances([fact for fact in general if fact.spreads], ground)
    ground += _instances(general, ground + near)
    linear = ground + [_QUOTIENT.at(*map(Term, pair)).term for pair in _reads(FLOOR, ground)]
    products = _reads(TIMES, linear)
    linear += [_PRODUCT.at(*map(Term, pair)).term for pair in products]
    yield _script(_UNKNOWN, linear)
    ordered = (map(Term, (a, c, b)) for (a, b), (c, d) in permutations(products, 2) if b == d)
    yield _script(_UNKNOWN, linear + [_ORDER.at(*triple).term for triple in ordered])
    yield _script(_EXACT, ground)


def shown(name: str) -> Term:
    """The constant that holds a variable's value, for a report to read from a model."""
    return symbol(f"|shown {name}|")


def _instances(facts: Iterable[Fact], terms: list[Term]) -> list[Term]:
    return [
        fact.at(*(Term(index) for (index,) in indexes)).term
        for fact in facts
        for indexes in product(*(_reads(family, terms) for family in fact.families))
    ]


def _reads(tag: str, terms: Iterable[Term]) -> list[Use]:
    return sorted({use[1:] for term in terms for use in term.uses if use[0] == tag})


def _script(preamble: str, terms: list[Term]) -> str:
    declarations = [text for (text,) in _reads(DECLARE, terms)]
    assertions = dict.fromkeys(f"(assert {term.text})" for term in terms)
    return "\n".join([preamble, *declarations, *assertions, "(check-sat)\n"])


# In Z3's own count of work, so that a busy machine changes no result.
RESOURCES = 20_000_000


class ProofStatus(str, Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Decision:
    name: str
    where: str
    status: ProofStatus
    query: str
    # For one that is refuted, a state in which it fails.
    values: dict[str, int] = field(default_factory=dict)


def decide_law(name: str, seed: int = 0) -> Decision:
    """One of the laws of arithmetic that the obligations rest on."""
    return _decide(f"the {name} law", "arithmetic", [laws()[name]], (), seed)


def decide(obligation: Obligation, seed: int = 0) -> Decision:
    return _decide(obligation.name, obligation.where, attempts(obligation), obligation.shown, seed)


def _decide(
    name: str, where: str, queries: Iterable[str], names: Iterable[str], seed: int
) -> Decision:
    for query in queries:
        # A context of its own, so that neither threads nor earlier queries change the result.
        solver = z3.SimpleSolver(z3.Context())
        solver.set(random_seed=seed)
        solver.from_string(query)
        try:
            if not smt.decide(solver, RESOURCES, check_interrupt):
                return Decision(name, where, ProofStatus.PROVED, query)
            status = ProofStatus.REFUTED
        except GaveUp:
            status = ProofStatus.UNDECIDED
    if status is ProofStatus.UNDECIDED:
        return Decision(name, where, status, query)
    constants = {each: z3.Int(shown(each).text.strip("|"), solver.ctx) for each in names}
    values = {each: solver.model().eval(c, True).as_long() for each, c in constants.items()}
    return Decision(name, where, status, query, values)
