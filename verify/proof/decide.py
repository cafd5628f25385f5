"""Put obligations to Z3."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

import z3

from reference import smt
from reference.problem import Undecided
from verify.proof import queries
from verify.proof.logic import Obligation
from verify.running.threads import check_interrupt

# In Z3's own count of work, so that a busy machine changes no result.
RESOURCES = 20_000_000


class Status(str, Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Decision:
    name: str
    where: str
    status: Status
    query: str
    # For one that is refuted, a state in which it fails.
    values: dict[str, int] = field(default_factory=dict)


def decide_law(name: str, seed: int = 0) -> Decision:
    """One of the laws of arithmetic that the obligations rest on."""
    return _decide(f"the {name} law", "arithmetic", [queries.laws()[name]], (), seed)


def decide(obligation: Obligation, seed: int = 0) -> Decision:
    attempts = queries.attempts(obligation)
    return _decide(obligation.name, obligation.where, attempts, obligation.shown, seed)


def _decide(
    name: str, where: str, attempts: Iterable[str], shown: Iterable[str], seed: int
) -> Decision:
    for query in attempts:
        # A context of its own, so that neither threads nor earlier queries change the result.
        solver = z3.SimpleSolver(z3.Context())
        solver.set(random_seed=seed)
        solver.from_string(query)
        try:
            if not smt.decide(solver, RESOURCES, check_interrupt):
                return Decision(name, where, Status.PROVED, query)
            status = Status.REFUTED
        except Undecided:
            status = Status.UNDECIDED
    if status is Status.UNDECIDED:
        return Decision(name, where, status, query)
    constants = {each: z3.Int(queries.shown(each).text.strip("|"), solver.ctx) for each in shown}
    values = {each: solver.model().eval(c, True).as_long() for each, c in constants.items()}
    return Decision(name, where, status, query, values)
