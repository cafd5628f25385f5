"""The theorems, and the standing of each."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from reference.problem import MAX_VALUE
from verify.hdu5945.proof import specification
from verify.hdu5945.proof.decide import Decision, ProofStatus, decide, decide_law, laws
from verify.hdu5945.proof.hints import bfs, dp, interval, plain_bfs
from verify.hdu5945.proof.source import NotUnderstood
from verify.running.threads import Threads

# By the solvers' names in the table of methods.
HINTS = {"interval": interval.HINTS, "dp": dp.HINTS, "plain-bfs": plain_bfs.HINTS, "bfs": bfs.HINTS}
_MAX_UNDECIDED = 2


@dataclass(frozen=True)
class Theorem:
    solver: str
    module: ModuleType
    # How many obligations it has. The decisions stop early once it has failed.
    obligations: int
    decisions: list[Decision]

    @property
    def failure(self) -> Decision | None:
        failed = [each for each in self.decisions if each.status is not ProofStatus.PROVED]
        return min(failed, key=lambda each: each.status is not ProofStatus.REFUTED, default=None)

    @property
    def status(self) -> ProofStatus:
        return self.failure.status if self.failure else ProofStatus.PROVED


def prove(
    solver: str,
    module: ModuleType,
    seed: int = 0,
    progress: Callable[[float], None] = lambda _: None,
) -> Theorem:
    names = vars(module)
    if type(limit := names.get("MAX_X")) is not int or limit < MAX_VALUE:
        why = f"a theorem has to cover the statement's X up to {MAX_VALUE:,}"
        raise NotUnderstood(f"MAX_X of {module.__name__} is too low, or not an int: {why}")
    obligations = specification.obligations(names["fewest_moves"], limit, HINTS[solver])
    made, undecided = [], 0
    with Threads() as threads:
        waiting = [threads.submit(decide_law, name, seed) for name in laws()]
        waiting += [threads.submit(decide, each, seed) for each in obligations]
        for decision in (each.result() for each in waiting):
            made.append(decision)
            progress(len(made) / len(waiting))
            undecided += decision.status is ProofStatus.UNDECIDED
            if decision.status is ProofStatus.REFUTED or undecided == _MAX_UNDECIDED:
                break
    return Theorem(solver, module, len(waiting), made)


def queries(theorem: Theorem) -> dict[str, str]:
    """The query that settled each obligation, by file name, which ends in Z3's result."""
    results = {
        ProofStatus.PROVED: "unsat",
        ProofStatus.REFUTED: "sat",
        ProofStatus.UNDECIDED: "unknown",
    }
    return {
        f"{theorem.solver}.{number:03}.{results[each.status]}.smt2": (
            f"; {each.name}\n; at {each.where}\n{each.query}"
        )
        for number, each in enumerate(theorem.decisions, 1)
    }
