"""The entry point of `fxx`: run a subcommand, and turn errors and interrupts into exit codes."""

import argparse
import gc
import io
import os
import signal
import sys
from importlib import import_module

from reference.problem import BadInput, GaveUp
from verify import __version__, cli
from verify.errors import Error, Undecided

_ABOUT = """\
Break contest solutions, write judge data and mark a class. One problem is built
in: HDU 5945, "Fxx and game". For another, see --problem in a command's help."""
_FOR_ANY_PROBLEM = {
    "new": "draft a problem file from a statement",
    "stress": "find the smallest input that breaks a solution",
    "shrink": "cut a failing test down to a few numbers",
    "judge": "run a solution on a folder of tests",
    "grade": "mark a class, and group its mistakes",
    "generate": "write tests and answers in an online judge's format",
    "audit": "check judge data or a package, and try solutions on it",
}
_FOR_HDU_5945 = {
    "solve": "print the answers to an input file or one case",
    "explain": "show how the answer to one case is found",
    "certify": "prove one answer with independent methods",
    "prove": "prove the built-in solvers right for every input",
    "crosscheck": "fuzz the built-in solvers against each other",
}
_COMMANDS = _FOR_ANY_PROBLEM | _FOR_HDU_5945
_TAKE_TESTS = "stress", "judge", "shrink"
_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
_EPILOG = """\
examples:
  fxx stress wrong.cpp
  fxx stress mine.cpp --problem sums.py --reference slow.cpp

exit codes: 0 no fault, 1 fault found, 2 the job could not be done, 3 undecided
`fxx COMMAND --help` describes each command."""


def console_script() -> int:
    if sys.getfilesystemencoding() == "ascii":  # File names often contain other characters.
        from verify.running.system import restart_in_utf8

        restart_in_utf8()
    # Point closed streams at /dev/null, or the next file that is opened would take their number.
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
    sys.stderr = sys.stderr or io.StringIO()
    if sys.stdout is None:
        print("fxx: stdout is closed", file=sys.stderr)
        return cli.PIPE_CLOSED
    gc.set_threshold(20_000)  # At the default of 700, collections slow the imports down.
    code = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # `main` has handled this error, but Python would flush again at exit and print it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Skip garbage collection at exit: see the start-up rows in docs/benchmarks.md.
    return code


def main(argv: list[str], budgets: object = None) -> int:
    """Run one command. `budgets` is a `Budgets`, but importing that would slow `fxx solve`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", newline="\n")
    interrupts = _Interrupts()
    try:
        with interrupts:
            try:
                return _dispatch(argv, budgets)
            finally:
                sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        return cli.INTERRUPTED if interrupts.interrupted else _report_error(error)


def _dispatch(argv: list[str], budgets: object) -> int:
    # Only the chosen command's parser is built: start-up is most of what `fxx solve` costs.
    if not argv or argv[0] not in _COMMANDS:
        about = _ABOUT
        for heading, commands in ("any problem", _FOR_ANY_PROBLEM), ("HDU 5945", _FOR_HDU_5945):
            about += f"\n\nfor {heading}:"
            about += "".join(f"\n  {name:12}{summary}" for name, summary in commands.items())
        parser = _parser("fxx", about, _EPILOG)
        parser.add_argument(
            "command", choices=_COMMANDS, metavar="COMMAND", help="one of the above"
        )
        argv = [parser.parse_args(argv[:1]).command]
    command = import_module(f"verify.cli.{argv[0]}")
    parser = _parser(f"fxx {argv[0]}", command.__doc__, f"example:\n  {command.EXAMPLE}")
    command.add_arguments(parser)
    parser.set_defaults(budgets=budgets)
    # Intermixed parsing is slower, but allows options between an optional SOLUTION and the TESTS.
    parse = parser.parse_intermixed_args if argv[0] in _TAKE_TESTS else parser.parse_args
    code: int = command.run(parse(argv[1:]))
    return code


def _parser(name: str, about: str | None, epilog: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        name,
        description=about,
        epilog=epilog,
        # With a fixed width, argparse does not need to import `shutil`.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=80),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"fxx {__version__}")
    return parser


def _report_error(error: BaseException) -> int:
    if isinstance(error, BrokenPipeError):
        return cli.PIPE_CLOSED
    if isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, MemoryError):
        message = "fxx ran out of memory: use smaller tests, or raise `ulimit -v`"
    elif isinstance(error, Error | BadInput | GaveUp | OSError):
        message = str(error)
    else:
        # A bug in fxx. Python's own exit code, 1, would claim that a fault was found.
        sys.excepthook(type(error), error, error.__traceback__)
        return cli.NOT_DONE
    from verify.text import printable  # Imported here to keep start-up fast.

    print(f"fxx: {printable(message)}", file=sys.stderr)
    return cli.UNDECIDED if isinstance(error, Undecided | GaveUp) else cli.NOT_DONE


class _Interrupts:
    """Make Ctrl-C, SIGTERM and SIGHUP raise KeyboardInterrupt, so that every clean-up runs.

    `interrupted` shows that a signal came, even if a library turns the exception into another one.
    """

    interrupted = False

    def __enter__(self) -> None:
        # A signal that is ignored, as under nohup, stays ignored.
        heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._interrupt) for number in heeded}
        self._hook, sys.unraisablehook = sys.unraisablehook, self._raise_again

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        if not self.interrupted:
            sys.unraisablehook = self._hook

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True
        raise KeyboardInterrupt

    def _raise_again(self, lost: "sys.UnraisableHookArgs") -> None:
        """Repeat an interrupt that Python dropped inside a destructor. Z3 has many destructors."""
        if not self.interrupted:
            self._hook(lost)
        elif lost.exc_type is KeyboardInterrupt or "KeyboardInterrupt" in str(lost.exc_value):
            import _thread
            import threading

            threading.Timer(0.01, _thread.interrupt_main).start()
