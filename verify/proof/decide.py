"""Put obligations to Z3."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum

import z3

from reference import smt
from reference.problem import Undecided
from verify.proof import queries
from verify.proof.logic import Obligation

# In Z3's own count of work, so that a busy machine changes no result.
RESOURCES = 20_000_000


class Status(str, Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    TESTED = "tested"


@dataclass(frozen=True)
class Decision:
    name: str
    where: str
    status: Status
    query: str
    # For one that is refuted, a state in which it fails.
    values: dict[str, int] = field(default_factory=dict)


def decisions(obligations: Iterable[Obligation], seed: int = 0) -> Iterator[Decision]:
    """The laws of arithmetic that the obligations rest on, and then each of them."""
    for name, query in queries.laws().items():
        yield _decide(f"the {name} law", "arithmetic", [query], (), seed)
    yield from (decide(each, seed) for each in obligations)


def decide(obligation: Obligation, seed: int = 0) -> Decision:
    attempts = queries.attempts(obligation)
    return _decide(obligation.name, obligation.where, attempts, obligation.shown, seed)


def _decide(
    name: str, where: str, attempts: Iterable[str], shown: Iterable[str], seed: int
) -> Decision:
    for query in attempts:
        solver = z3.SimpleSolver()
        solver.set(random_seed=seed)
        solver.from_string(query)
        try:
            if not smt.decide(solver, RESOURCES):
                return Decision(name, where, Status.PROVED, query)
            status = Status.REFUTED
        except Undecided:
            status = Status.UNDECIDED
    if status is Status.UNDECIDED:
        return Decision(name, where, status, query)
    constants = {each: z3.Int(queries.shown(each).text.strip("|")) for each in shown}
    values = {each: solver.model().eval(c, True).as_long() for each, c in constants.items()}
    return Decision(name, where, status, query, values)
