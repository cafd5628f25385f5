"""Prove the answer to one case of HDU 5945, the fewest moves from X to 1.

fxx checks a path of that length, and independent methods confirm that no path
is shorter.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from reference.problem import show_path
from verify import cli
from verify.cli import options
from verify.cli.output import emit
from verify.hdu5945.certify import Certificate, certify, queries
from verify.text import columns, counted

EXAMPLE = "fxx certify 11 2 3 --answer 4"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_case(parser)
    parser.add_argument("--answer", type=int, metavar="N", help="a claimed answer to check")
    parser.add_argument("--smt2", type=Path, metavar="DIR", help="save the SMT-LIB queries in DIR")
    options.add_json(parser)


def run(args: Namespace) -> int:
    case = options.case(args)
    certificate = certify(case)
    lines = _describe(certificate)
    if args.smt2:
        args.smt2.mkdir(parents=True, exist_ok=True)
        for name, query in queries(certificate).items():
            (args.smt2 / name).write_bytes(query.encode())
            lines.append(f"wrote {args.smt2 / name}")
    refuted = certificate.certified and args.answer not in (None, certificate.answer)
    if certificate.certified and args.answer is not None:
        lines.append(_judge_claim(certificate, args.answer))
    data = {
        "case": case._asdict(),
        "answer": certificate.answer,
        "claim": args.answer,
        "certified": certificate.certified and not refuted,
        "methods": certificate.methods,
        "path": [{"move": f"{sign}{by}", "times": times} for sign, by, times in certificate.path],
        "checks": [asdict(check) for check in certificate.checks],
    }
    emit(args.json, data, lines)
    if refuted or certificate.contradicted:
        return cli.FAULT
    return cli.NO_FAULT if certificate.certified else cli.UNDECIDED


def _describe(certificate: Certificate) -> list[str]:
    case, answer = certificate.case, certificate.answer
    if certificate.certified:
        status = "certified"
    elif certificate.contradicted:
        status = "CONTRADICTED, which is a bug in fxx"
    else:
        status = "NOT certified, because no method could decide"
    path_status = "checked" if certificate.path_checked else "WRONG"
    rows = [("path", path_status, show_path(case.x, certificate.path))]
    rows += [(check.method, check.status.value, check.detail) for check in certificate.checks]
    return [f"HDU 5945, X k t = {case}: the answer is {answer}, {status}", *columns(rows, "  ")]


def _judge_claim(certificate: Certificate, claim: int) -> str:
    answer = certificate.answer
    if claim == answer:
        return f"The claim {claim} is right."
    moves, methods = counted(answer, "move"), ", ".join(certificate.methods)
    if claim > answer:
        return f"The claim {claim} is wrong: the path above is shorter, at {moves}."
    return f"The claim {claim} is wrong: no path has fewer than {moves} ({methods})."
