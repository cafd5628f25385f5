"""Theorems in words, each with its standing."""

from collections.abc import Sequence
from textwrap import wrap

from verify.cli.report.output import columns
from verify.hdu5945.proof.decide import Status
from verify.hdu5945.proof.theorems import Theorem

_STATEMENT = (
    "for every X from 1 to {top:,}, k >= 1 and t >= 0, {module}.fewest_moves ends, indexes "
    "nothing out of range, and returns the fewest moves, or raises ValueError exactly when there "
    "is no path."
)


def describe(theorems: Sequence[Theorem]) -> list[str]:
    return [line for each in theorems for line in ("", *_describe(each))][1:]


def _describe(theorem: Theorem) -> list[str]:
    standing = {
        Status.PROVED: f"proved, in {theorem.obligations} obligations",
        Status.REFUTED: "NOT proved, because an obligation is refuted",
        Status.UNDECIDED: "NOT proved, because Z3 could not decide an obligation",
    }[theorem.status]
    statement = _STATEMENT.format(top=theorem.module.MAX_X, module=theorem.module.__name__)
    lines = wrap(f"{'Theorem' if theorem.status is Status.PROVED else 'Claim'}: {statement}", 78)
    if failure := theorem.failure:
        rows = [("obligation", failure.name), ("at", failure.where)]
        if failure.values:
            rows.append(("values", ", ".join(f"{n} = {v}" for n, v in failure.values.items())))
            rows.append(("", "The invariants allow this state. No input need reach it."))
        lines += columns(rows)
    return [f"{theorem.solver}: {standing}", *(f"  {line}" for line in lines)]
