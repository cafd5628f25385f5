"""The `fxx` command: pick a subcommand, and turn every way of ending into an exit code."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from reference.problem import Refused, Undecided
from verify import __version__
from verify.cli import exits, interrupts
from verify.cli.platforms import require_posix
from verify.cli.report.text import printable

_COMMANDS = {
    "stress": "find the smallest input that breaks a solution",
    "judge": "run a solution on a folder of tests",
    "grade": "mark a class, and group its mistakes",
    "generate": "write judge data with certified answers",
    "audit": "grade judge data by the wrong solutions that it kills",
    "solve": "print the answers to a judge file",
    "explain": "show why an answer is what it is",
    "certify": "prove one answer with independent methods",
    "prove": "prove the built-in solvers right for every input",
    "crosscheck": "fuzz the built-in solvers against each other",
}
_RUN_PROGRAMS = ("stress", "judge", "grade", "audit")
_EPILOG = """\
example:
  fxx stress wrong.cpp

exit codes: 0 all holds, 1 a fault was found, 2 the job could not be done, 3 undecided
`fxx COMMAND --help` describes each command."""


def console_script() -> int:
    code = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Already dealt with, but Python would try once more on its way out and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Spares the collections at exit: see the start-up rows in docs/benchmarks.md.
    return code


def main(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", newline="\n")
    watch = interrupts.Watch()
    try:
        with watch:
            try:
                return _dispatch(argv)
            finally:
                sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        return exits.INTERRUPTED if watch.interrupted else _report(error)


def _dispatch(argv: list[str]) -> int:
    # Only the chosen command's parser is built: start-up is most of what `fxx solve` costs.
    if not argv or argv[0] not in _COMMANDS:
        listing = "".join(f"\n  {name:12}{summary}" for name, summary in _COMMANDS.items())
        about = f'A verified reference and fuzzer for HDU 5945, "Fxx and game".\n{listing}'
        parser = _parser("fxx", about, _EPILOG)
        parser.add_argument(
            "command", choices=_COMMANDS, metavar="COMMAND", help="one of the above"
        )
        argv = [parser.parse_args(argv[:1]).command]
    if argv[0] in _RUN_PROGRAMS:
        require_posix(argv[0])
    command = import_module(f"verify.cli.commands.{argv[0]}")
    parser = _parser(f"fxx {argv[0]}", command.__doc__, f"example:\n  {command.EXAMPLE}")
    command.add_arguments(parser)
    # Only `judge` needs the slower way, for options between its optional SOLUTION and its TESTS.
    parse = parser.parse_intermixed_args if argv[0] == "judge" else parser.parse_args
    code: int = command.run(parse(argv[1:]))
    return code


def _parser(name: str, about: str | None, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name,
        description=about,
        epilog=epilog,
        # A fixed width spares argparse the import of `shutil`.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=80),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"fxx {__version__}")
    return parser


def _report(error: BaseException) -> int:
    if isinstance(error, BrokenPipeError):
        return exits.PIPE_CLOSED
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, Refused | Undecided | OSError):
        message = str(error)
    else:
        # A bug in fxx. Python's own exit code, 1, would claim that a fault was found.
        sys.excepthook(type(error), error, error.__traceback__)
        return exits.NOT_DONE
    print(f"fxx: {printable(message)}", file=sys.stderr)
    undecided = isinstance(error, Undecided) or (
        isinstance(error, TimeoutError) and not error.errno
    )
    return exits.UNDECIDED if undecided else exits.NOT_DONE
