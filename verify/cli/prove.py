"""Prove with Z3 that fxx's solvers for HDU 5945 are right for every input.

fxx turns a solver's source into small claims to prove, called obligations.
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from textwrap import wrap

from verify import cli
from verify.cli import options
from verify.cli.output import emit, progress_bar
from verify.errors import Refused
from verify.hdu5945 import BUILT_IN
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof.decide import ProofStatus
from verify.hdu5945.proof.theorems import Theorem, prove, queries
from verify.text import columns

EXAMPLE = "fxx prove plain-bfs"
_SOLVERS = [name for name, method in METHODS.items() if method.is_solver]
_STATEMENT = (
    "for every X from 1 to {top:,}, k >= 1 and t >= 0, {module}.fewest_moves ends, indexes "
    "nothing out of range, and returns the fewest moves, or raises ValueError exactly when there "
    "is no path."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "solvers", nargs="*", metavar="SOLVER", help=f"{', '.join(_SOLVERS)} (default: all)"
    )
    parser.add_argument("--smt2", type=Path, metavar="DIR", help="save the SMT-LIB queries in DIR")
    options.add_json(parser)


def run(args: Namespace) -> int:
    for name in args.solvers:
        if name not in _SOLVERS:
            raise Refused(f"no solver is called {name!r}: choose from {', '.join(_SOLVERS)}")
    if args.smt2:
        args.smt2.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        theorems = [
            prove(name, METHODS[name].load(), progress=partial(progress, f"proving {name}"))
            for name in dict.fromkeys(args.solvers or _SOLVERS)
        ]
    lines = [BUILT_IN, *(line for theorem in theorems for line in ("", *_describe(theorem)))]
    if args.smt2:
        files = {name: query for theorem in theorems for name, query in queries(theorem).items()}
        for name, query in files.items():
            (args.smt2 / name).write_bytes(query.encode())
        lines.append(f"Wrote {len(files)} queries to {args.smt2}")
    emit(args.json, {"theorems": [_as_json(theorem) for theorem in theorems]}, lines)
    statuses = {theorem.status for theorem in theorems}
    if ProofStatus.REFUTED in statuses:
        return cli.FAULT
    return cli.UNDECIDED if ProofStatus.UNDECIDED in statuses else cli.NO_FAULT


def _as_json(theorem: Theorem) -> dict[str, object]:
    failure = theorem.failure
    return {
        "solver": theorem.solver,
        "status": theorem.status.value,
        "obligations": theorem.obligations,
        "failure": failure
        and {"obligation": failure.name, "where": failure.where, "values": failure.values},
    }


def _describe(theorem: Theorem) -> list[str]:
    status = {
        ProofStatus.PROVED: f"proved, in {theorem.obligations} obligations",
        ProofStatus.REFUTED: "NOT proved, because an obligation is refuted",
        ProofStatus.UNDECIDED: "NOT proved, because Z3 could not decide an obligation",
    }[theorem.status]
    statement = _STATEMENT.format(top=theorem.module.MAX_X, module=theorem.module.__name__)
    title = "Theorem" if theorem.status is ProofStatus.PROVED else "Claim"
    lines = wrap(f"{title}: {statement}", 78)
    if failure := theorem.failure:
        rows = [("obligation", failure.name), ("at", failure.where)]
        if failure.values:
            rows.append(("values", ", ".join(f"{n} = {v}" for n, v in failure.values.items())))
            rows.append(("", "The invariants allow this state, but perhaps no input reaches it."))
        lines += columns(rows)
    return [f"{theorem.solver}: {status}", *(f"  {line}" for line in lines)]
