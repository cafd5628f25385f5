"""Prove the built-in solvers right for every input, from their source, with Z3."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from reference.problem import Refused
from verify.cli import exits, options
from verify.cli.report.output import emit, progress_bar
from verify.cli.report.theorem_text import describe
from verify.hdu5945.methods import METHODS
from verify.hdu5945.proof.decide import Status
from verify.hdu5945.proof.theorems import Theorem, prove, queries

EXAMPLE = "fxx prove plain-bfs"
_SOLVERS = [name for name, method in METHODS.items() if method.is_solver]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "solvers", nargs="*", metavar="SOLVER", help=f"{', '.join(_SOLVERS)} (default: all)"
    )
    parser.add_argument("--smt2", type=Path, metavar="DIR", help="write the SMT-LIB queries here")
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
    lines = describe(theorems)
    if args.smt2:
        files = {name: query for each in theorems for name, query in queries(each).items()}
        for name, query in files.items():
            (args.smt2 / name).write_bytes(query.encode())
        lines.append(f"Wrote {len(files)} queries to {args.smt2}")
    emit(args.json, {"theorems": [_as_json(each) for each in theorems]}, lines)
    standings = {each.status for each in theorems}
    if Status.REFUTED in standings:
        return exits.FAULT
    return exits.UNDECIDED if Status.UNDECIDED in standings else exits.HOLDS


def _as_json(theorem: Theorem) -> dict[str, object]:
    failure = theorem.failure
    return {
        "solver": theorem.solver,
        "status": theorem.status.value,
        "obligations": theorem.obligations,
        "failure": failure
        and {"obligation": failure.name, "where": failure.where, "values": failure.values},
    }
