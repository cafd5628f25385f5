"""Ask Z3 whether an obligation holds, that is, whether its goal follows from its facts.

Each query asserts the facts and the negated goal, so one unsatisfiable query proves the goal.
Z3 is erratic on quantifiers, so "for all" facts are replaced here by particular instances. It is
also erratic on products, so the first queries treat multiplication and division as unknown
functions that obey a few laws. Those laws are proved separately.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import permutations, product

import z3

from reference import smt
from reference.problem import GaveUp
from verify.hdu5945.proof import terms
from verify.hdu5945.proof.logic import Fact, Obligation, for_all
from verify.hdu5945.proof.terms import TRUE, Term, Use, every, implies, rising, symbol
from verify.running.threads import check_interrupt

_ABSTRACT = f"""(set-logic QF_UFLIA)
(declare-fun {terms.TIMES} (Int Int) Int)
(declare-fun {terms.FLOOR} (Int Int) Int)"""
# SMT-LIB's `div` rounds down only when the divisor is positive.
_EXACT = f"""(set-logic QF_UFNIA)
(define-fun {terms.TIMES} ((a Int) (b Int)) Int (* a b))
(define-fun {terms.FLOOR} ((a Int) (b Int)) Int (ite (> b 0) (div a b) (div (- a) (- b))))"""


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
# Hints apply this law explicitly. It is safe to assume because it is proved with the other laws.
DISTRIBUTION = _law(3, lambda a, c, b: (a + c) * b == a * b + c * b)


def laws() -> dict[str, str]:
    """Return, for each law of arithmetic, a query that is unsatisfiable if the law is true."""
    named = {"quotient": _QUOTIENT, "product": _PRODUCT, "order": _ORDER, "sum": DISTRIBUTION}
    return {
        name: _script(_EXACT, [~law.at(*map(symbol, "abc"[: len(law.families)])).term])
        for name, law in named.items()
    }


def attempts(obligation: Obligation) -> Iterator[str]:
    """Yield the queries to try in turn. Only the last is exact, so only it can refute the goal."""
    # Ground formulas have no variables. General facts are the "for all" ones.
    ground = [fact.term for fact in obligation.facts if not fact.families]
    general = [fact for fact in obligation.facts if fact.families]
    ground += [shown(name) == value for name, value in obligation.shown.items()]
    ground.append(~obligation.goal)
    first_round = _instances([fact for fact in general if fact.spreads], ground)
    ground += _instances(general, ground + first_round)
    linear = ground + [_QUOTIENT.at(*map(Term, pair)).term for pair in _reads(terms.FLOOR, ground)]
    products = _reads(terms.TIMES, linear)
    linear += [_PRODUCT.at(*map(Term, pair)).term for pair in products]
    yield _script(_ABSTRACT, linear)
    ordered = (map(Term, (a, c, b)) for (a, b), (c, d) in permutations(products, 2) if b == d)
    yield _script(_ABSTRACT, linear + [_ORDER.at(*triple).term for triple in ordered])
    yield _script(_EXACT, ground)


def shown(name: str) -> Term:
    """Return the constant from which a variable's value is read in Z3's counterexample."""
    return symbol(f"|shown {name}|")


def _instances(facts: Iterable[Fact], formulas: list[Term]) -> list[Term]:
    """Apply each fact to every combination of indexes at which the formulas read its maps."""
    return [
        fact.at(*(Term(index) for (index,) in indexes)).term
        for fact in facts
        for indexes in product(*(_reads(family, formulas) for family in fact.families))
    ]


def _reads(tag: str, formulas: Iterable[Term]) -> list[Use]:
    """Return the distinct arguments at which the formulas read the function or map `tag`."""
    return sorted({use[1:] for term in formulas for use in term.uses if use[0] == tag})


def _script(preamble: str, formulas: list[Term]) -> str:
    declarations = [text for (text,) in _reads(terms.DECLARE, formulas)]
    assertions = dict.fromkeys(f"(assert {term.text})" for term in formulas)
    return "\n".join([preamble, *declarations, *assertions, "(check-sat)\n"])


# The limit for one query, in Z3's units of work. A time limit would vary with the machine's load.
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
    # If the obligation is refuted, the values of the variables in Z3's counterexample.
    values: dict[str, int] = field(default_factory=dict)


def decide_law(name: str, seed: int = 0) -> Decision:
    return _decide(f"the {name} law", "arithmetic", [laws()[name]], (), seed)


def decide(obligation: Obligation, seed: int = 0) -> Decision:
    return _decide(obligation.name, obligation.where, attempts(obligation), obligation.shown, seed)


def _decide(
    name: str, where: str, queries: Iterable[str], variables: Iterable[str], seed: int
) -> Decision:
    for query in queries:
        # Use a new Z3 context, so that neither threads nor earlier queries change the result.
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
    constants = {var: z3.Int(shown(var).text.strip("|"), solver.ctx) for var in variables}
    values = {var: solver.model().eval(c, True).as_long() for var, c in constants.items()}
    return Decision(name, where, status, query, values)
