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

from verify.budgets import Budgets
from verify.cli import sandboxing
from verify.engine.problem import Problem
from verify.errors import Refused
from verify.formats.read import Reading, Recognise, read_tests
from verify.formats.stored import TestSet
from verify.hdu5945.bounds import STATEMENT, Bounds, parse_condition
from verify.running.threads import Progress, silent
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
    parser.add_argument(
        "--ignore-unsupported",
        action="store_true",
        help="go on without the settings of a package that fxx does not support",
    )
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
    """`tests` may be of another problem. For `shrink` and `audit`, less will do."""
    is_plain, given, tests = vars(args).get("plain"), paths(args).keys(), [*filter(None, tests)]
    if is_plain and given - {"checker", "validator"}:
        raise Refused("--plain does not go with --problem, --generator or --reference")
    has_option = (shrinks or audits) and replay_words(args)
    custom = bool(is_plain or given & {"problem", "generator"} or has_option)
    custom = custom or any(
        _belong_to_another_problem(args, each, shrinks and each == args.tests) for each in tests
    )
    if not custom and (words := replay_words(args)):
        raise Refused(f"{words[0]} is for another problem than HDU 5945: see --problem in --help")
    for flag in "bounds", "subtask":
        if custom and vars(args).get(flag):
            raise Refused(
                f"--{flag} is for HDU 5945 alone: a problem file has its own, and SUBTASKS"
            )
    return custom


def _belong_to_another_problem(args: Namespace, tests: Path, are_samples: bool) -> bool:
    from verify.custom import stored as anothers
    from verify.hdu5945 import stored as games

    def read(recognise: Recognise) -> TestSet | None:
        with suppress(Refused):  # Whichever problem it is will say so.
            return read_tests(tests, recognise, None, Reading(ignores_unsupported=True))
        return None

    if not (found := read(games.recognise) or read(anothers.recognise)):
        return False
    every, programs = (found.whole or found).tests, found.programs
    if programs and (programs.unmade or programs.has_includes):
        return True
    # A package with programs of its own, or samples that `shrink` is given, need less proof.
    if programs or are_samples:
        return not games.belong_to_the_game(every)
    return not vars(args).get("bounds") and games.belong_to_another_problem(every)


@contextmanager
def chosen(
    args: Namespace,
    tests: Iterable[Path | None] = (),
    searches: bool = False,
    shrinks: bool = False,
    audits: bool = False,
    progress: Progress = silent,
) -> Iterator[Problem[Any]]:
    """`searches` if the command cannot do without new inputs."""
    # `generate` only takes the tests of --tests, and judges nothing by their package's rules.
    judges = "time_limit" in args
    budgets = args.budgets or Budgets()
    reading = Reading(args.ignore_unsupported, looks_above=judges)
    if is_custom(args, tests, shrinks, audits):
        from verify.custom.parts import Options
        from verify.custom.problem import opened

        needs_answers = vars(args).get("plain", False) and not shrinks
        options = Options(
            paths(args),
            _generator(args)[1:],
            _comparing(args),
            needs_answers,
            vars(args).get("jobs"),
            vars(args).get("solution"),
            always_shrinks_text=shrinks,
            needs_reference=shrinks or audits,
            budgets=budgets,
            sandbox=sandboxing.for_others(args),
            reading=reading,
            derives_time_limit=judges and not args.time_limit,
            progress=progress,
        )
        with opened(options) as problem:
            if searches:
                problem.parts.require_source()
            yield problem
    else:
        from verify.hdu5945.game import Game
        from verify.hdu5945.proof.proved import require_proved

        conditions = vars(args).get("bounds")
        bounds = None if conditions is None else parse_condition(",".join(conditions))
        subtasks = _subtasks(vars(args).get("subtask", []), bounds or STATEMENT)
        game = Game(bounds, subtasks, reading=reading, budgets=budgets)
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
