"""Define the options that say which problem a command is about, and load that problem.

The default is the built-in problem, HDU 5945. Any other is a "custom" problem, which comes from
options such as --problem, or from a package: a judge's folder of tests, settings and programs.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from verify.budgets import Budgets
from verify.cli import problem_options, sandboxing
from verify.custom.settings import ROLES
from verify.engine.problem import Problem
from verify.errors import Refused
from verify.formats.read import Reading, Recognise, read_tests
from verify.formats.stored import TestSet
from verify.hdu5945.bounds import STATEMENT, Bounds, parse_condition
from verify.running.threads import Progress, silent

_MAX_SUBTASKS = 20


def add_bounds(parser: ArgumentParser, are_stored: bool = False) -> None:
    default = "the data's bounds, or else the statement's" if are_stored else "the statement's"
    purpose = f"change the bounds of HDU 5945, as in 'X<=1e9,t<=10' (default: {default})"
    parser.add_argument("--bounds", action="append", metavar="COND", help=purpose)


def add_arguments(parser: ArgumentParser, plain: bool = False, generator: bool = True) -> None:
    def tolerance(text: str) -> Decimal:
        if not 0 <= float(text) < 1:
            raise ArgumentTypeError("it must be at least 0 and under 1, such as 1e-6")
        return Decimal(repr(float(text)))

    group = parser.add_argument_group(
        "for a problem other than HDU 5945", "A PROGRAM may have arguments, as in 'gen.cpp -n 10'."
    )
    add = group.add_argument
    add("--problem", type=Path, metavar="FILE", help="a Python file that defines make_input(draw)")
    if generator:
        purpose = "a program that prints an input; fxx passes a seed as its last argument"
        add("--generator", metavar="PROGRAM", help=purpose)
    add("--reference", metavar="PROGRAM", help="a right solution; it may be slow")
    add("--checker", metavar="PROGRAM", help="a testlib or Kattis checker")
    add("--validator", metavar="PROGRAM", help="a testlib or Kattis input validator")
    add("--interactor", metavar="PROGRAM", help="a testlib or Kattis interactor")
    add("--tolerance", type=tolerance, metavar="EPS", help="the absolute or relative error allowed")
    add("--absolute-tolerance", type=tolerance, metavar="EPS", help="the absolute error allowed")
    add("--ignore-case", action=BooleanOptionalAction, help="whether to accept `No` for `NO`")
    parser.add_argument(
        "--ignore-unsupported",
        action="store_true",
        help="if a package has settings that fxx does not support, ignore them and go on",
    )
    if plain:
        add(
            "--plain",
            action="store_true",
            help="the tests are for another problem, and have answers",
        )


def replay_words(args: Namespace) -> list[str]:
    """Return the options that describe a custom problem, as command-line arguments."""
    words = []
    for name in "problem", *ROLES, "tolerance", "absolute_tolerance":
        if (value := vars(args).get(name)) not in (None, vars(args).get("found_problem")):
            words += [f"--{name.replace('_', '-')}", as_word(value)]
    if (ignore_case := vars(args).get("ignore_case")) is not None:
        words.append("--ignore-case" if ignore_case else "--no-ignore-case")
    return words


def as_word(value: object) -> str:
    """Return `value` as an argument that cannot be taken for an option: -a.py becomes ./-a.py."""
    return f"./{value}" if str(value).startswith("-") else str(value)


def is_custom(
    args: Namespace,
    tests: Iterable[Path | None] = (),
    samples: Sequence[Path] = (),
    any_option_decides: bool = False,
) -> bool:
    """Return whether the options or the tests show that the problem is not HDU 5945.

    --plain, --problem, --generator and --interactor always show that. With `any_option_decides`,
    so does any other option for a custom problem, such as --reference. `samples` are the paths in
    `tests` that hold sample tests.
    """
    is_plain, words = vars(args).get("plain"), replay_words(args)
    names = {name for name in ("problem", *ROLES) if vars(args).get(name)}
    if is_plain and names - {"checker", "validator", "interactor"}:
        raise Refused("--plain cannot be used with --problem, --generator or --reference")
    custom = bool(
        is_plain or names & {"problem", "generator", "interactor"} or (any_option_decides and words)
    )
    custom = custom or any(
        _belong_to_another_problem(args, path, path in samples) for path in tests if path
    )
    if not custom and words:
        advice = "put a problem.py beside the solution, or pass --problem or --generator"
        raise Refused(f"{words[0]} is for another problem, not HDU 5945: {advice}")
    for flag in "bounds", "subtask":
        if custom and vars(args).get(flag):
            advice = "for another problem, set the bounds and SUBTASKS in its problem file"
            raise Refused(f"--{flag} is for HDU 5945 alone: {advice}")
    return custom


def _belong_to_another_problem(args: Namespace, tests: Path, are_samples: bool) -> bool:
    from verify.custom import stored as custom
    from verify.hdu5945 import stored as game

    def read(recognise: Recognise) -> TestSet | None:
        with suppress(Refused):  # This error is reported later, when the tests are loaded.
            return read_tests(tests, recognise, None, Reading(ignores_unsupported=True))
        return None

    if not (stored := read(game.recognise) or read(custom.recognise)):
        return False
    all_tests, programs = (stored.whole or stored).tests, stored.programs
    if programs and (programs.unmade or programs.has_includes or programs.interactor):
        return True
    # When in doubt, assume that samples, or a package with programs, belong to another problem.
    # Assume that any other doubtful tests are damaged tests of HDU 5945.
    if programs or are_samples:
        return not game.belong_to_the_game(all_tests)
    return not vars(args).get("bounds") and game.belong_to_another_problem(all_tests)


@contextmanager
def chosen(
    args: Namespace,
    tests: Iterable[Path | None] = (),
    needs_inputs: bool = False,
    needs_reference: bool = False,
    always_shrinks_text: bool = False,
    shrinks_generated_text: bool = False,
    mutates: bool = False,
    samples: Sequence[Path] = (),
    progress: Progress = silent,
) -> Iterator[Problem[Any]]:
    """Yield the problem that the options and `tests` select, importing only that problem's code.

    With `needs_inputs`, refuse a problem that cannot make new inputs. With `needs_reference`, build
    a package's reference early, and let --reference or the like select a custom problem. With
    `always_shrinks_text`, shrink a failing test even if it has no validator or no answer. With
    `shrinks_generated_text`, shrink a generator's input even if there is no validator. `mutates`
    says that the command will call `with_new_inputs`.
    """
    # Only `generate` has no --time-limit. It copies --tests, and ignores their package's settings.
    applies_settings = "time_limit" in args
    budgets = args.budgets or Budgets()
    reading = Reading(args.ignore_unsupported, looks_above=applies_settings)
    if is_custom(
        args, tests, samples, any_option_decides=needs_reference or (mutates and not needs_inputs)
    ):
        from verify.custom.options import Options
        from verify.custom.problem import opened

        needs_answers = vars(args).get("plain", False) and not always_shrinks_text
        commands = problem_options.commands(args)
        paths = {role: command.program for role, command in commands.items()}
        options = Options(
            paths | ({"problem": args.problem} if args.problem else {}),
            {role: command.arguments for role, command in commands.items()},
            problem_options.comparison_fields(args),
            needs_answers,
            vars(args).get("jobs"),
            vars(args).get("solution"),
            always_shrinks_text=always_shrinks_text,
            shrinks_generated_text=shrinks_generated_text,
            mutates=mutates,
            needs_reference=needs_reference,
            budgets=budgets,
            sandbox=sandboxing.for_others(args),
            reading=reading,
            derives_time_limit=applies_settings and not args.time_limit,
            progress=progress,
        )
        with opened(options) as problem:
            if needs_inputs:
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
        raise Refused(f"{len(texts)} subtasks are over the limit of {_MAX_SUBTASKS}")
    subtasks = []
    for text in texts:
        if not (match := re.fullmatch(r"\s*([1-9][0-9]{0,3})\s*(?::(.*))?", text, re.DOTALL)):
            advice = "give from 1 to 9999 points, a colon and a condition, as in 30:X<=1000"
            raise Refused(f"--subtask {text[:60]!r}: {advice}")
        subtasks.append((int(match[1]), parse_condition(match[2] or "", full)))
    return tuple(subtasks)
