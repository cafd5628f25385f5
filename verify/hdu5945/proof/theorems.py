"""Run the proof that a solver is correct (its theorem), and report the result.

The proof consists of obligations: formulas that Z3 proves, refutes or leaves undecided.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from reference.problem import MAX_VALUE
from verify.hdu5945.proof import specification
from verify.hdu5945.proof.decide import Decision, ProofStatus, decide, decide_law, laws
from verify.hdu5945.proof.hints import bfs, dp, interval, plain_bfs
from verify.hdu5945.proof.source import NotUnderstood
from verify.running.threads import Threads

# Each solver's invariants and lemmas, keyed by the solver's name in `methods.METHODS`.
HINTS = {"interval": interval.HINTS, "dp": dp.HINTS, "plain-bfs": plain_bfs.HINTS, "bfs": bfs.HINTS}
_MAX_UNDECIDED = 2  # A proof stops once Z3 has given up on this many obligations.


@dataclass(frozen=True)
class Theorem:
    solver: str
    module: ModuleType
    # The number of obligations. A proof that fails stops early, so it may have fewer decisions.
    obligations: int
    decisions: list[Decision]

    @property
    def failure(self) -> Decision | None:
        """The first refuted obligation, or else the first undecided one, or else None."""
        failed = [result for result in self.decisions if result.status is not ProofStatus.PROVED]
        return min(failed, key=lambda d: d.status is not ProofStatus.REFUTED, default=None)

    @property
    def status(self) -> ProofStatus:
        return self.failure.status if self.failure else ProofStatus.PROVED


def prove(
    solver: str,
    module: ModuleType,
    seed: int = 0,
    progress: Callable[[float], None] = lambda _: None,
) -> Theorem:
    """Try to prove the module's `fewest_moves` correct, with the hints for the named solver."""
    names = vars(module)
    if type(limit := names.get("MAX_X")) is not int or limit < MAX_VALUE:
        why = f"a theorem has to cover the statement's X up to {MAX_VALUE:,}"
        raise NotUnderstood(f"MAX_X of {module.__name__} is too low, or not an int: {why}")
    obligations = specification.obligations(names["fewest_moves"], limit, HINTS[solver])
    decisions, undecided = [], 0
    with Threads() as threads:
        futures = [threads.submit(decide_law, name, seed) for name in laws()]
        futures += [threads.submit(decide, obligation, seed) for obligation in obligations]
        for decision in (future.result() for future in futures):
            decisions.append(decision)
            progress(len(decisions) / len(futures))
            undecided += decision.status is ProofStatus.UNDECIDED
            if decision.status is ProofStatus.REFUTED or undecided == _MAX_UNDECIDED:
                break
    return Theorem(solver, module, len(futures), decisions)


def queries(theorem: Theorem) -> dict[str, str]:
    """Return the last query run for each obligation, by a file name like `dp.007.unsat.smt2`."""
    results = {
        ProofStatus.PROVED: "unsat",
        ProofStatus.REFUTED: "sat",
        ProofStatus.UNDECIDED: "unknown",
    }
    return {
        f"{theorem.solver}.{number:03}.{results[decision.status]}.smt2": (
            f"; {decision.name}\n; at {decision.where}\n{decision.query}"
        )
        for number, decision in enumerate(theorem.decisions, 1)
    }
