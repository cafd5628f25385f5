"""Solve HDU 5945: print the fewest moves from X to 1 for each case.

An input file has a line with the number of cases, then a line `X k t` for each.
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from fast import intervals
from reference.judge_format import MAX_BYTES, format_answers, read_input
from reference.problem import show_path
from verify import cli
from verify.errors import Refused
from verify.hdu5945.methods import BY_OPTION

EXAMPLE = "fxx solve 11 2 3 --explain"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="FILE | X K T", help="a file (default: stdin), or one case"
    )
    parser.add_argument("--method", choices=BY_OPTION, default="interval", help="default: interval")
    parser.add_argument("--explain", action="store_true", help="add an optimal path to each answer")
    parser.add_argument("--strict", action="store_true", help="require exact format and bounds")


def run(args: Namespace) -> int:
    solve, require_fit = BY_OPTION[args.method].solver(), BY_OPTION[args.method].limit()
    cases = read_input(*_read(args.words or ["-"]), strict=args.strict, check=require_fit)
    answers = [solve(case) for case in cases]
    if args.explain:
        for case, answer in zip(cases, answers, strict=True):
            print(f"{answer}: {show_path(case.x, intervals.optimal_path(*case))}")
    else:
        # Write in small pieces. An unbuffered stdout can silently drop the end of a large write.
        for start in range(0, len(answers), 100):
            sys.stdout.write(format_answers(answers[start : start + 100]))
    return cli.NO_FAULT


def _read(words: list[str]) -> tuple[bytes, str]:
    """Return the input's bytes, and its name for error messages."""
    if len(words) == 3:
        return os.fsencode(f"1\n{' '.join(words)}\n"), ""
    if len(words) != 1:
        raise Refused("give one FILE, or the three numbers X K T")
    name, source = ("stdin", 0) if words == ["-"] else (words[0], words[0])
    with open(source, "rb", closefd=source != 0) as stream:
        return stream.read(MAX_BYTES + 1), name
