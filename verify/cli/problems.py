"""The options that say which problem a command is about. Only the chosen one is loaded."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from verify.engine.problem import Problem
from verify.errors import Refused
from verify.hdu5945.bounds import STATEMENT, Bounds, parse_condition

_PATHS = ("problem", "generator", "reference", "checker")
_MAX_SUBTASKS = 20


def add_bounds(parser: ArgumentParser, are_stored: bool = False) -> None:
    default = "those stored with the data, or the statement's" if are_stored else "the statement's"
    parser.add_argument(
        "--bounds",
        action="append",
        metavar="COND",
        help=f"narrow or widen the bounds, as in 'X<=1e9,t<=10' (default: {default})",
    )


def add_arguments(parser: ArgumentParser, plain: bool = False, generator: bool = True) -> None:
    def tolerance(text: str) -> Decimal:
        if not 0 <= float(text) < 1:
            raise ArgumentTypeError("it must be at least 0 and under 1, such as 1e-6")
        return Decimal(repr(float(text)))

    group = parser.add_argument_group("for another problem than HDU 5945")
    add = group.add_argument
    add("--problem", type=Path, metavar="FILE", help="a Python file with make_input(draw)")
    if generator:
        add("--generator", type=Path, metavar="PROGRAM", help="prints an input for a seed argument")
    add("--reference", type=Path, metavar="PROGRAM", help="a right solution; it may be slow")
    add("--checker", type=Path, metavar="PROGRAM", help="a testlib checker")
    add("--tolerance", type=tolerance, metavar="EPS", help="the absolute or relative error allowed")
    if plain:
        add("--plain", action="store_true", help="only compare with the answer files")


def paths(args: Namespace) -> dict[str, Path]:
    return {name: path for name in _PATHS if (path := vars(args).get(name))}


def replay_words(args: Namespace) -> list[str]:
    words = [word for name, path in paths(args).items() for word in (f"--{name}", as_word(path))]
    tolerance = vars(args).get("tolerance")
    return words if tolerance is None else [*words, "--tolerance", str(tolerance)]


def as_word(path: Path) -> str:
    """A leading dash would read as an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def is_custom(args: Namespace) -> bool:
    is_plain, given = vars(args).get("plain"), paths(args).keys()
    if is_plain and given - {"checker"}:
        raise Refused("--plain does not go with --problem, --generator or --reference")
    custom = bool(is_plain or given & {"problem", "generator"})
    if not custom and (words := replay_words(args)):
        raise Refused(f"{words[0]} is for another problem than HDU 5945: see --problem in --help")
    for flag in "bounds", "subtask":
        if custom and vars(args).get(flag):
            raise Refused(f"--{flag} is for HDU 5945 alone: another problem's bounds are its own")
    return custom


@contextmanager
def chosen(args: Namespace, searches: bool = False) -> Iterator[Problem[Any]]:
    """`searches` if the command cannot do without new inputs and their answers."""
    if is_custom(args):
        from verify.custom.problem import opened

        with opened(paths(args), args.tolerance, vars(args).get("plain", False)) as problem:
            if searches:
                problem.require_search()
            yield problem
    else:
        from verify.hdu5945.game import Game
        from verify.hdu5945.proof.proved import require_proved

        conditions = vars(args).get("bounds")
        bounds = None if conditions is None else parse_condition(",".join(conditions))
        game = Game(bounds, _subtasks(vars(args).get("subtask", []), bounds or STATEMENT))
        require_proved()  # Every verdict rests on the interval solver's answers.
        yield game


def _subtasks(texts: list[str], full: Bounds) -> tuple[tuple[int, Bounds], ...]:
    if len(texts) > _MAX_SUBTASKS:
        raise Refused(f"the subtasks are over the limit of {_MAX_SUBTASKS}")
    subtasks = []
    for text in texts:
        if not (found := re.fullmatch(r"\s*([1-9][0-9]{0,3})\s*(?::(.*))?", text, re.DOTALL)):
            how = "give from 1 to 9999 points, a colon and a condition, as in 30:X<=1000"
            raise Refused(f"--subtask {text[:60]!r}: {how}")
        subtasks.append((int(found[1]), parse_condition(found[2] or "", full)))
    return tuple(subtasks)
