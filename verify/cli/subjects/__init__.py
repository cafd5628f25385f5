"""The options that say which problem a command is about. Only the chosen one is loaded."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reference.problem import Refused
from verify.cli import bounds

if TYPE_CHECKING:  # It needs POSIX, and plain generating does not.
    from verify.cli.subjects.subject import Subject

_PATHS = ("problem", "generator", "reference", "checker")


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
    parser.set_defaults(plain=False, generator=None)


def is_custom(args: Namespace) -> bool:
    if args.plain and (args.problem or args.generator or args.reference):
        raise Refused("--plain does not go with --problem, --generator or --reference")
    custom = bool(args.plain or args.problem or args.generator)
    if not custom and (words := replay_words(args)):
        raise Refused(f"{words[0]} is for another problem than HDU 5945: see --problem in --help")
    for flag in "bounds", "subtask":
        if custom and getattr(args, flag, None):
            raise Refused(f"--{flag} is for HDU 5945 alone: another problem's bounds are its own")
    return custom


def files(args: Namespace) -> list[Path]:
    return [path for name in _PATHS if (path := getattr(args, name))]


def replay_words(args: Namespace) -> list[str]:
    given = {name: getattr(args, name) for name in (*_PATHS, "tolerance")}
    # A leading dash would read as an option.
    return [
        word
        for name, value in given.items()
        if value is not None
        for word in (f"--{name}", "./" * str(value).startswith("-") + str(value))
    ]


@contextmanager
def chosen(args: Namespace, searches: bool = False) -> "Iterator[Subject[Any]]":
    """`searches` if the command cannot do without new inputs and their answers."""
    if not is_custom(args):
        from verify.cli.subjects.game import GameSubject

        yield GameSubject(bounds.given(args))
        return

    from verify.cli.subjects import custom

    with custom.parts_of(args, searches) as parts:
        yield custom.CustomSubject(parts, args.plain)
