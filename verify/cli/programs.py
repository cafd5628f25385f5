"""Define the options that say which solution to run and under what limits, and build it."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify import custom
from verify.cli import options, sandboxing
from verify.cli.output import warn
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.errors import Refused
from verify.hdu5945 import bounds
from verify.running import build, model, system
from verify.running.languages import LANGUAGE_NAMES, is_c_family
from verify.running.model import FileNames, Instrument, Program
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress, Threads


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "solution",
        nargs="?",
        type=Path,
        metavar="SOLUTION",
        help=f"a {LANGUAGE_NAMES} source file, or an executable",
    )
    parser.add_argument("--cmd", metavar="COMMAND", help="run a shell command instead of SOLUTION")
    add_rules(parser)
    sandboxing.add_both(parser)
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
        if not re.fullmatch(model.FILE_NAME, text) or text.endswith((".in", ".out")):
            raise ArgumentTypeError("give a name with no extension, such as sum for sum.in")
        return text

    add_limits(parser)
    add_python(parser)
    parser.add_argument(
        "--file-io", type=name, metavar="NAME", help="solutions read NAME.in and write NAME.out"
    )


def add_python(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--python",
        metavar="COMMAND",
        help="the Python interpreter (default: pypy3 for an ICPC package, otherwise python3)",
    )


def building(args: Namespace, problem: Problem[Input]) -> BuildOptions:
    default, name = problem.building, vars(args).get("file_io")
    file_io = FileNames.of(name) if name else default.file_io
    return replace(default, file_io=file_io, python=args.python or default.python)


def add_limits(parser: ArgumentParser) -> None:
    def defaults(unit: str) -> str:
        built_in, other = (
            f"{getattr(limits.usual, unit)}, Java {getattr(limits.java, unit)}"
            for limits in (bounds.LIMITS, custom.LIMITS)
        )
        return f"(default for HDU 5945: {built_in}; for another problem: {other})"

    parser.add_argument(
        "--time-limit",
        type=options.integer(1, model.MAX_MILLISECONDS),
        metavar="MS",
        help=f"CPU time per test {defaults('milliseconds')}",
    )
    parser.add_argument(
        "--memory-limit",
        type=options.integer(16, model.MAX_MEGABYTES),
        metavar="MB",
        help=f"peak memory per test {defaults('megabytes')}",
    )


def require_support(command: str) -> None:
    if not system.IS_SUPPORTED:
        raise Refused(f"`fxx {command}` runs programs, which needs Linux or macOS: use WSL")


@contextmanager
def compiling_early(args: Namespace) -> Iterator[None]:
    """Compile the solution into the cache during the block, if no package can change its build."""
    typed_tests = [path for path in args.tests if path != vars(args).get("found_samples")]
    if args.sandbox or args.cmd or typed_tests or not args.solution:
        yield
        return
    file_io = FileNames.of(args.file_io) if args.file_io else None
    options = BuildOptions(file_io, bits32=args.bits32, python=args.python)
    with Threads(1) as thread:
        built = thread.submit(build.from_file, args.solution, custom.LIMITS.usual, options)
        yield
        built.result()


def builds(
    args: Namespace, problem: Problem[Input], progress: Progress, tests: Iterable[Path]
) -> list[Program]:
    """Build the solution. Return the plain build, followed by a sanitized build if there is one."""
    if (args.solution is None) == (not args.cmd):
        raise Refused("give either a SOLUTION file or --cmd 'COMMAND'")
    plain = replace(building(args, problem), sandbox=sandboxing.for_the_solution(args, tests))
    if args.cmd and plain.file_io:
        what = "--file-io" if args.file_io else "the package uses files for input or output, which"
        raise Refused(f"{what} needs a SOLUTION file: runs of --cmd share the current folder")
    if plain.file_io and problem.rules.is_interactive:
        raise Refused("a solution to an interactive problem must use stdin and stdout, not files")
    if args.cmd and plain.included:
        raise Refused("the package adds files to each solution: give a SOLUTION file, not --cmd")
    limits = problem.limits.overridden(args.time_limit, args.memory_limit).of(args.solution)
    progress("compiling", 0)
    if args.cmd or not is_c_family(args.solution):
        for flag, wanted in ("--sanitize", args.sanitize), ("--32-bit", args.bits32):
            if wanted:
                warn(f"{flag} applies only to C and C++ source, so it is ignored")
        if args.cmd:
            return [build.from_command(args.cmd, limits)]
        return [build.from_file(args.solution, limits, plain)]
    variants = [Instrument.NONE, *([Instrument.SANITIZERS] if args.sanitize else [])]
    with Threads() as threads:
        chosen = (replace(plain, instrument=variant, bits32=args.bits32) for variant in variants)
        return [*threads.map(partial(build.from_file, args.solution, limits), chosen)]
