"""Print the answers to a file in the judge's format: a line with T, then T lines `X k t`."""

import sys
from argparse import ArgumentParser, Namespace

from reference.judge_format import MAX_BYTES, format_answers, read_input
from verify.answers.methods import BY_OPTION
from verify.cli import exits
from verify.cli.report.text import optimal_path

EXAMPLE = r"printf '2\n9 2 1\n11 3 3\n' | fxx solve --explain"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")
    parser.add_argument("--method", choices=BY_OPTION, default="interval", help="default: interval")
    parser.add_argument("--explain", action="store_true", help="add an optimal path to each answer")
    parser.add_argument("--strict", action="store_true", help="enforce the statement byte for byte")


def run(args: Namespace) -> int:
    solve, require_fit = BY_OPTION[args.method].solver(), BY_OPTION[args.method].limit()
    name, source = ("stdin", 0) if args.file == "-" else (args.file, args.file)
    with open(source, "rb", closefd=source != 0) as stream:
        cases = read_input(stream.read(MAX_BYTES + 1), name, strict=args.strict, check=require_fit)
    answers = [solve(case) for case in cases]
    if args.explain:
        for case, answer in zip(cases, answers, strict=True):
            print(f"{answer}: {optimal_path(case)}")
    else:
        # In pieces: an unbuffered stdout would drop the rest of one large, partly written piece.
        for start in range(0, len(answers), 100):
            sys.stdout.write(format_answers(answers[start : start + 100]))
    return exits.HOLDS
