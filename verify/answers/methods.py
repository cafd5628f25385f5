"""The ways to compute an answer, by name. Each is imported on use, so `fxx solve` starts fast."""

from collections.abc import Callable
from importlib import import_module

from reference.problem import Case, Refused

NAMES = ("interval", "bfs", "dp", "graph", "smt")
_FAST = {"interval": "fast.intervals", "bfs": "fast.bfs", "dp": "fast.monotonic_queue"}


def load(name: str) -> tuple[Callable[[Case], int], Callable[[Case], None]]:
    """The method's solver, and its check that raises Refused for a case past its limit."""
    if name == "graph":
        from reference import graph

        return graph.fewest_moves, graph.require_fit
    if name == "smt":
        from reference import smt, smt_phases

        return lambda case: smt.fewest_moves(smt_phases.query, case), smt_phases.require_fit
    module = import_module(_FAST[name])

    def require_fit(case: Case) -> None:
        if case.x > module.MAX_X:
            raise Refused(f"X = {case.x} is over the {name} method's limit of {module.MAX_X}")

    return lambda case: module.fewest_moves(*case), require_fit
