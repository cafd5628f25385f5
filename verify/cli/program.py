"""The options that say which program to run and under what limits."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reference.problem import Refused
from verify.cli import options
from verify.cli.report.output import warn
from verify.limits import CUSTOM_LIMITS, GAME_LIMITS
from verify.running import build
from verify.running.languages import is_c_family
from verify.running.model import MIB, Limits, Program
from verify.running.recipe import BuildOptions
from verify.threads import Progress

# A problem's limits for a source file, or for a command.
LimitsFor = Callable[[Path | None], Limits]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "solution",
        nargs="?",
        type=Path,
        metavar="SOLUTION",
        help="a C, C++, Java, Python or Rust source file, or an executable",
    )
    parser.add_argument("--cmd", metavar="COMMAND", help="a shell command, in place of SOLUTION")
    add_rules(parser)
    parser.add_argument(
        "--sanitize",
        action="store_true",
        help="C and C++: also run with AddressSanitizer, UBSan and library assertions",
    )
    parser.add_argument(
        "--32-bit",
        action="store_true",
        dest="bits32",
        help="C and C++: build with -m32, where long has 32 bits, as on a judge that runs Windows",
    )


def add_rules(parser: ArgumentParser) -> None:
    def name(text: str) -> str:
        if not re.fullmatch(r"\w[\w.-]{0,99}", text) or text.endswith((".in", ".out")):
            raise ArgumentTypeError("give a plain name, such as game for game.in and game.out")
        return text

    def defaults(unit: str) -> str:
        game, other = (
            f"{getattr(each.usual, unit)}, Java {getattr(each.java, unit)}"
            for each in (GAME_LIMITS, CUSTOM_LIMITS)
        )
        return f"(default {game}; for another problem {other})"

    parser.add_argument(
        "--time-limit",
        type=options.integer(1, 600_000),
        metavar="MS",
        help=f"CPU time {defaults('milliseconds')}",
    )
    parser.add_argument(
        "--memory-limit",
        type=options.integer(16, 65_536),
        metavar="MB",
        help=f"peak memory {defaults('megabytes')}",
    )
    parser.add_argument(
        "--file-io", type=name, metavar="NAME", help="programs read NAME.in and write NAME.out"
    )


def limits_of(args: Namespace, limits_for: LimitsFor, source: Path | None) -> Limits:
    limits = limits_for(source)
    if args.time_limit:
        limits = replace(limits, cpu_seconds=args.time_limit / 1000)
    if args.memory_limit:
        limits = replace(limits, memory_bytes=args.memory_limit * MIB)
    return limits


def builds(args: Namespace, limits_for: LimitsFor, progress: Progress) -> list[Program]:
    """The plain build, and after it the sanitized one if there is one."""
    if (args.solution is None) == (not args.cmd):
        raise Refused("give either a SOLUTION file or --cmd 'COMMAND'")
    if args.cmd and args.file_io:
        raise Refused("--file-io needs a SOLUTION file: runs of --cmd share the current folder")
    limits = limits_of(args, limits_for, args.solution)
    progress("compiling", 0)
    if args.cmd or not is_c_family(args.solution):
        for flag, wanted in ("--sanitize", args.sanitize), ("--32-bit", args.bits32):
            if wanted:
                warn(f"{flag} applies only to C and C++ source; going on without")
        if args.cmd:
            return [build.from_command(args.cmd, limits)]
        return [build.from_file(args.solution, limits, BuildOptions(args.file_io))]
    variants = [
        BuildOptions(args.file_io, sanitize, args.bits32)
        for sanitize in sorted({False, args.sanitize})
    ]
    return [build.from_file(args.solution, limits, options) for options in variants]
