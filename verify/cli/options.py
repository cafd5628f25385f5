"""Define the command-line options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from math import inf
from pathlib import Path

from reference.judge_format import LENIENT_MAX_VALUE
from reference.problem import Case, objection
from verify.errors import Refused

_MAX_SECONDS = 86_400


def integer(low: int, high: int) -> Callable[[str], int]:
    def integer(text: str) -> int:  # argparse shows this name, as in "invalid integer value".
        if not low <= (value := int(text)) <= high:
            raise ArgumentTypeError(f"{value} is out of range: it must be from {low} to {high}")
        return value

    return integer


def add_case(parser: ArgumentParser) -> None:
    parser.add_argument("x", type=int, metavar="X", help="the starting number")
    parser.add_argument("k", type=int, metavar="K", help="a move may divide by K, if that is exact")
    parser.add_argument("t", type=int, metavar="T", help="a move may subtract from 1 to T")


def case(args: Namespace) -> Case:
    parsed = Case(args.x, args.k, args.t)
    if cause := objection(parsed, LENIENT_MAX_VALUE):
        raise Refused(cause)
    return parsed


def add_seconds(
    parser: ArgumentParser, purpose: str, default: int | None, may_be_endless: bool = True
) -> None:
    def number(text: str) -> float:
        if not (0 < (value := float(text)) <= _MAX_SECONDS or (may_be_endless and value == inf)):
            raise ArgumentTypeError(f"it must be over 0 and at most {_MAX_SECONDS}")
        return value

    purpose += f" (default {default})" if default else ""
    parser.add_argument("--seconds", type=number, default=default, metavar="S", help=purpose)


def add_tests(parser: ArgumentParser, name: str, purpose: str) -> None:
    purpose += "; it may be repeated"
    parser.add_argument(
        "--tests", action="append", default=[], type=Path, metavar=name, help=purpose
    )


def add_seed(parser: ArgumentParser, default: int | None = 0) -> None:
    parser.add_argument(
        "--seed",
        type=integer(0, 2**64 - 1),
        default=default,
        metavar="N",
        help="the same seed gives the same random inputs (default 0)",
    )


def add_against(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="SOLUTION",
        help=f"files or folders of {purpose}",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")


def add_html(parser: ArgumentParser) -> None:
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write an illustrated page")
