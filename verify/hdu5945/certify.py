"""Certify the answer to one case of HDU 5945.

The interval solver gives the answer and a path of that length, which is checked move by move.
Independent methods, such as a graph search or the prover Z3, then confirm that none is shorter.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from fast import intervals
from reference.problem import MAX_VALUE, BadInput, Case, GaveUp, Stride, path_length
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof import proved

BY_PROOF = "proved-solver"


class Status(str, Enum):
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"
    SKIPPED = "skipped"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Check:
    method: str
    status: Status
    detail: str


@dataclass(frozen=True)
class Certificate:
    case: Case
    answer: int
    path: list[Stride]
    path_checked: bool
    checks: list[Check]

    @property
    def methods(self) -> list[str]:
        return [check.method for check in self.checks if check.status is Status.CONFIRMED]

    @property
    def contradicted(self) -> bool:
        return not self.path_checked or any(c.status is Status.CONTRADICTED for c in self.checks)

    @property
    def certified(self) -> bool:
        return bool(self.methods) and not self.contradicted


def certify(case: Case, methods: Iterable[str] = ()) -> Certificate:
    """Check the answer with the named methods. The default is those marked `certifies`."""
    answer = intervals.fewest_moves(*case)
    path = intervals.optimal_path(*case)
    names = methods or [name for name, method in METHODS.items() if method.certifies]
    checks = [_check(name, case, answer) for name in names]
    gave_up = [c.method for c in checks if c.status in (Status.SKIPPED, Status.UNDECIDED)]
    if max(case) > MAX_VALUE and "z3-phases" in gave_up:
        why = "too large for Z3, so the answer rests on the interval solver (see `fxx prove`)"
        if proved.is_proved():
            checks.append(Check(BY_PROOF, Status.CONFIRMED, why))
        else:
            checks.append(Check(BY_PROOF, Status.UNDECIDED, proved.NOT_PROVED))
    return Certificate(case, answer, path, path_length(case, path) == answer, checks)


def queries(certificate: Certificate) -> dict[str, str]:
    """Return the SMT-LIB queries by file name. A name includes the result, `sat` or `unsat`."""
    case, answer = certificate.case, certificate.answer
    return {
        f"{case.x}_{case.k}_{case.t}.{check.method}.{result}.smt2": method.load().query(case, moves)
        for check in certificate.checks
        if check.status is not Status.SKIPPED and check.method != BY_PROOF
        if (method := METHODS[check.method]).is_encoding
        for moves, result in ((answer, "sat"), (answer - 1, "unsat"))
    }


def _check(method: str, case: Case, answer: int) -> Check:
    try:
        METHODS[method].limit()(case)
        if not METHODS[method].is_encoding:
            shortest = METHODS[method].solver()(case)
            agrees, detail = shortest == answer, f"the shortest path has length {shortest}"
        else:
            from reference import smt  # Z3 takes a while to load.

            enough, fewer = (
                "sat" if smt.satisfiable(METHODS[method].load().query(case, moves)) else "unsat"
                for moves in (answer, answer - 1)
            )
            agrees = (enough, fewer) == ("sat", "unsat")
            detail = f"moves <= {answer} is {enough}, moves < {answer} is {fewer}"
    except BadInput as refusal:
        return Check(method, Status.SKIPPED, str(refusal))
    except GaveUp as reason:
        return Check(method, Status.UNDECIDED, str(reason))
    return Check(method, Status.CONFIRMED if agrees else Status.CONTRADICTED, detail)
