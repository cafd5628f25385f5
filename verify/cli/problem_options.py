"""Combine a custom problem's command-line options with the settings in its problem file."""

import os
import shlex
import shutil
from argparse import Namespace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from verify.custom.settings import ROLES, literal_settings
from verify.errors import Refused
from verify.running import sources
from verify.tokens import Spacing


class Command(NamedTuple):
    program: Path
    arguments: tuple[str, ...] = ()


def commands(args: Namespace) -> dict[str, Command]:
    """Return the problem's programs by role. An option overrides the problem file."""
    found = {}
    for role in ROLES:
        if text := vars(args).get(role):
            found[role] = _command(text, Path(), f"--{role}")
        elif text := _settings(args).get(role.upper()):
            command = _command(str(text), args.problem.parent, f"{role.upper()} in {args.problem}")
            found |= {role: command} if _is_usable(args, role, command) else {}
    return found


def _is_usable(args: Namespace, role: str, command: Command) -> bool:
    """Return whether to use a program that the problem file names."""
    if role == "checker" and _comparison_options(args):
        return False
    if not command.program.exists():
        if role == "reference" and vars(args).get("can_do_without_a_reference"):
            return False
        lack = f"there is no {command.program}: write it, or change that line"
        raise Refused(f"{args.problem} sets {role.upper()}, but {lack}")
    # A solution that was compared with itself would always pass.
    solution = vars(args).get("solution")
    return not (solution and solution.exists() and solution.samefile(command.program))


def _command(text: str, folder: Path, name: str) -> Command:
    """Split a text into a program and its arguments, unless the whole text is a file name."""
    try:
        program, *arguments = (
            [text] if os.path.exists(folder / text) else shlex.split(text) or [text]
        )
    except ValueError as error:
        raise Refused(f"{name} cannot be split into words: {error}") from None
    if os.path.exists(folder / program) or not (arguments and (tool := shutil.which(program))):
        return Command(folder / program, tuple(arguments))
    # A command such as `python3 brute.py` will run in an empty folder, so it needs whole paths.
    whole = (
        os.path.abspath(folder / w) if w and os.path.exists(folder / w) else w for w in arguments
    )
    return Command(Path(tool), tuple(whole))


def files(args: Namespace) -> list[Path]:
    """Return the problem file, the programs, and the files that the programs' arguments name."""
    paths = [*filter(None, [vars(args).get("problem")])]
    for program, arguments in commands(args).values():
        named = [Path(word) for word in arguments if os.path.isabs(word) and os.path.isfile(word)]
        paths += named or [program]
    return paths


def comparison_fields(args: Namespace) -> dict[str, Any]:
    """Return the fields of a `Comparison` that the options or the problem file set."""
    settings, fields = {} if args.checker else _settings(args), dict[str, Any]()
    if "TOLERANCE" in settings:
        fields = dict.fromkeys(("absolute", "relative"), Decimal(repr(settings["TOLERANCE"])))
    if "IGNORE_CASE" in settings:
        fields["ignore_case"] = settings["IGNORE_CASE"]
    fields |= _comparison_options(args)
    if "absolute" in fields or fields.get("ignore_case"):
        fields["spacing"] = Spacing.ANY  # On a judge these need a checker, which ignores spacing.
    return fields


def _comparison_options(args: Namespace) -> dict[str, Any]:
    if None not in (args.tolerance, args.absolute_tolerance):
        raise Refused("--tolerance cannot be used with --absolute-tolerance")
    fields: dict[str, Any] = {}
    if args.tolerance is not None:
        fields = {"absolute": args.tolerance, "relative": args.tolerance}
    if args.absolute_tolerance is not None:
        fields = {"absolute": args.absolute_tolerance, "relative": None}
    return fields if args.ignore_case is None else fields | {"ignore_case": args.ignore_case}


def _settings(args: Namespace) -> dict[str, object]:
    file = vars(args).get("problem")
    return literal_settings(sources.read(file)) if file else {}
