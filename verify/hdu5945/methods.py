"""List the methods that can answer a case of HDU 5945.

Each method's module is imported only when it is used, so that `fxx solve` starts quickly.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from reference.problem import BadInput, Case


class Method:
    """A solver in `fast`, a reference with `fewest_moves(case)`, or a Z3 encoding with `query`."""

    def __init__(
        self,
        module: str,
        options: tuple[str, ...] = (),
        certifies: bool = False,
        fuzzed: Callable[[Case], bool] = lambda _: True,
    ) -> None:
        self._module = module
        self.options = options  # The names by which `fxx solve --method` selects the method.
        self.certifies = certifies  # Whether `fxx certify` uses the method by default.
        self.fuzzed = fuzzed  # This picks the cases on which `fxx crosscheck` can afford to run it.
        self.is_solver = module.startswith("fast.")
        self.is_encoding = module.startswith("reference.smt_")

    def load(self) -> ModuleType:
        return import_module(self._module)

    def solver(self) -> Callable[[Case], int]:
        module = self.load()
        if self.is_encoding:
            from fast.intervals import fewest_moves as guess
            from reference import smt

            return lambda case: smt.fewest_moves(module.query, case, guess(*case))
        if self.is_solver:
            return lambda case: module.fewest_moves(*case)
        return lambda case: module.fewest_moves(case)

    def limit(self) -> Callable[[Case], None]:
        """Return a function that raises BadInput for a case that is too large for the method."""
        module = self.load()

        def require_fit(case: Case) -> None:
            if case.x > getattr(module, "MAX_X", case.x):
                raise BadInput(f"X = {case.x} is over the method's limit of {module.MAX_X}")

        return getattr(module, "require_fit", require_fit)


def _one_in(count: int, case: Case) -> bool:
    return hash(case) % count == 0  # This picks about one case in `count`, the same on every run.


METHODS = {
    "interval": Method("fast.intervals", ("interval",)),
    "dp": Method("fast.monotonic_queue", ("dp",), False, lambda c: c.x <= 10**4 or _one_in(32, c)),
    "plain-bfs": Method(
        "fast.plain_bfs", ("plain-bfs",), False, lambda c: c.x <= 10**4 or _one_in(32, c)
    ),
    "bfs": Method("fast.bfs", ("bfs",)),
    "table": Method("reference.table", (), False, lambda c: c.x <= 10**5 or _one_in(32, c)),
    "networkx": Method(
        "reference.graph", ("graph", "networkx"), True, lambda c: c.x * min(c.x, c.t + 1) <= 2000
    ),
    "z3-steps": Method(
        "reference.smt_steps", (), True, lambda c: _one_in(8, c) and c.x <= 12 * max(c.t, 1)
    ),
    "z3-phases": Method(
        "reference.smt_phases", ("smt", "z3-phases"), True, lambda c: _one_in(32, c)
    ),
}
BY_OPTION = {option: method for method in METHODS.values() for option in method.options}
