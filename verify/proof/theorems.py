"""The theorems, and the standing of each."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from verify.proof import game
from verify.proof.decide import Decision, Status, decisions
from verify.proof.hints import dp, interval, plain_bfs
from verify.proof.queries import laws
from verify.proof.source import NotUnderstood

# The solvers that have a proof, by their names in the table of methods.
HINTS = {"interval": interval.HINTS, "dp": dp.HINTS, "plain-bfs": plain_bfs.HINTS}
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
        failed = [each for each in self.decisions if each.status is not Status.PROVED]
        return min(failed, key=lambda each: each.status is not Status.REFUTED, default=None)

    @property
    def status(self) -> Status:
        if self.failure:
            return self.failure.status
        return Status.PROVED if self.decisions else Status.TESTED


def prove(
    solver: str,
    module: ModuleType,
    seed: int = 0,
    progress: Callable[[float], None] = lambda _: None,
) -> Theorem:
    if solver not in HINTS:
        return Theorem(solver, module, 0, [])
    if type(limit := getattr(module, "MAX_X", None)) is not int or limit < 1:
        raise NotUnderstood(f"MAX_X of {module.__name__} is not a positive int")
    obligations = game.obligations(module.fewest_moves, limit, HINTS[solver])
    total, made, undecided = len(obligations) + len(laws()), [], 0
    for decision in decisions(obligations, seed):
        made.append(decision)
        progress(len(made) / total)
        undecided += decision.status is Status.UNDECIDED
        if decision.status is Status.REFUTED or undecided == _MAX_UNDECIDED:
            break
    return Theorem(solver, module, total, made)


def queries(theorem: Theorem) -> dict[str, str]:
    """The query that settled each obligation, by file name, which ends in Z3's result."""
    results = {Status.PROVED: "unsat", Status.REFUTED: "sat", Status.UNDECIDED: "unknown"}
    return {
        f"{theorem.solver}.{number:03}.{results[each.status]}.smt2": (
            f"; {each.name}\n; at {each.where}\n{each.query}"
        )
        for number, each in enumerate(theorem.decisions, 1)
    }
