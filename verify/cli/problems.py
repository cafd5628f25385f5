"""The options that say which problem a command is about. Only the chosen one is loaded."""

import os
import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from verify.cli import sandboxing
from verify.engine.problem import Problem
from verify.errors import Refused
from verify.formats.read import is_icpc_package, read_any
from verify.hdu5945.bounds import STATEMENT, Bounds, parse_condition
from verify.tokens import Spacing

_PATHS = ("problem", "generator", "reference", "checker", "validator")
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
        add(
            "--generator",
            metavar="'PROGRAM [ARG]...'",
            help="prints an input for a last argument, the seed",
        )
    add("--reference", type=Path, metavar="PROGRAM", help="a right solution; it may be slow")
    add("--checker", type=Path, metavar="PROGRAM", help="a testlib or Kattis checker")
    add("--validator", type=Path, metavar="PROGRAM", help="a testlib or Kattis input validator")
    add("--tolerance", type=tolerance, metavar="EPS", help="the absolute or relative error allowed")
    add("--absolute-tolerance", type=tolerance, metavar="EPS", help="the same, but absolute only")
    add("--ignore-case", action=BooleanOptionalAction, help="whether `No` is right for `NO`")
    if plain:
        add("--plain", action="store_true", help="only compare with the answer files")


def paths(args: Namespace) -> dict[str, Path]:
    given = {**vars(args), "generator": next(iter(_generator(args)), None)}
    return {name: Path(path) for name in _PATHS if (path := given.get(name))}


def _generator(args: Namespace) -> list[str]:
    """The program and its arguments. A file's own name may hold spaces."""
    text = vars(args).get("generator") or ""
    try:
        return [text] if os.path.exists(text) else shlex.split(text)
    except ValueError as error:
        raise Refused(f"--generator cannot be split into words: {error}") from None


def _comparing(args: Namespace) -> dict[str, Any]:
    if None not in (args.tolerance, args.absolute_tolerance):
        raise Refused("--tolerance does not go with --absolute-tolerance")
    found: dict[str, Any] = {}
    if args.tolerance is not None:
        found = {"absolute": args.tolerance, "relative": args.tolerance}
    if args.absolute_tolerance is not None:
        found = {"absolute": args.absolute_tolerance, "relative": None}
    if found or args.ignore_case:  # The judge then needs a checker, and those read tokens.
        found["spacing"] = Spacing.ANY
    return found if args.ignore_case is None else found | {"ignore_case": args.ignore_case}


def replay_words(args: Namespace) -> list[str]:
    words = []
    for name in *_PATHS, "tolerance", "absolute_tolerance":
        if (value := vars(args).get(name)) is not None:
            words += [f"--{name.replace('_', '-')}", as_word(value)]
    if (ignore_case := vars(args).get("ignore_case")) is not None:
        words.append("--ignore-case" if ignore_case else "--no-ignore-case")
    return words


def as_word(value: object) -> str:
    """A leading dash would read as an option."""
    return f"./{value}" if str(value).startswith("-") else str(value)


def is_custom(
    args: Namespace, tests: Iterable[Path | None] = (), shrinks: bool = False, audits: bool = False
) -> bool:
    """`tests` may be a package of another problem. For `shrink` and `audit`, less will do."""
    is_plain, given, tests = vars(args).get("plain"), paths(args).keys(), [*filter(None, tests)]
    if is_plain and given - {"checker", "validator"}:
        raise Refused("--plain does not go with --problem, --generator or --reference")
    has_option = (shrinks or audits) and replay_words(args)
    custom = bool(is_plain or given & {"problem", "generator"} or has_option)
    telling = (e for e in tests if is_icpc_package(e) or (shrinks and e == args.tests))
    custom = custom or not all(map(_are_the_games, telling))
    custom = custom or (audits and not args.bounds and any(map(_are_anothers, tests)))
    if not custom and (words := replay_words(args)):
        raise Refused(f"{words[0]} is for another problem than HDU 5945: see --problem in --help")
    for flag in "bounds", "subtask":
        if custom and vars(args).get(flag):
            raise Refused(
                f"--{flag} is for HDU 5945 alone: a problem file has its own, and SUBTASKS"
            )
    return custom


def _are_the_games(tests: Path) -> bool:
    from verify.hdu5945 import stored

    return stored.are_the_games(read_any(tests, None, stored.recognise).tests)


def _are_anothers(tests: Path) -> bool:
    from verify.hdu5945 import stored

    with suppress(Refused):  # Whichever problem it is will say so.
        return stored.are_anothers(read_any(tests, None, stored.recognise).tests)
    return False


@contextmanager
def chosen(
    args: Namespace,
    tests: Iterable[Path | None] = (),
    searches: bool = False,
    shrinks: bool = False,
    audits: bool = False,
) -> Iterator[Problem[Any]]:
    """`searches` if the command cannot do without new inputs."""
    if is_custom(args, tests, shrinks, audits):
        from verify.custom.parts import Options
        from verify.custom.problem import opened

        needs_answers = vars(args).get("plain", False) and not shrinks
        others = vars(args).get("jobs"), vars(args).get("solution"), shrinks, audits
        sandbox = sandboxing.for_others(args)
        options = Options(
            paths(args), _generator(args)[1:], _comparing(args), needs_answers, *others, sandbox
        )
        with opened(options) as problem:
            if searches:
                problem.require_inputs()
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
