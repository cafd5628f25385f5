"""The `fxx` command: pick a subcommand, and turn every way of ending into an exit code."""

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
Break contest solutions, write judge data and mark a class. HDU 5945, "Fxx and
game", needs no set-up. For another problem, see --problem in a command's help."""
_FOR_ANY_PROBLEM = {
    "stress": "find the smallest input that breaks a solution",
    "shrink": "cut a failing test down to a few numbers",
    "judge": "run a solution on a folder of tests",
    "grade": "mark a class, and group its mistakes",
    "generate": "write judge data in a judge's format",
    "audit": "check judge data or a package, and try solutions on it",
}
_FOR_THE_GAME = {
    "solve": "print the answers to a judge file",
    "explain": "show why an answer is what it is",
    "certify": "prove one answer with independent methods",
    "prove": "prove the built-in solvers right for every input",
    "crosscheck": "fuzz the built-in solvers against each other",
}
_COMMANDS = _FOR_ANY_PROBLEM | _FOR_THE_GAME
_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]
_EPILOG = """\
examples:
  fxx stress wrong.cpp
  fxx stress mine.cpp --problem sums.py --reference slow.cpp

exit codes: 0 all holds, 1 a fault was found, 2 the job could not be done, 3 undecided
`fxx COMMAND --help` describes each command."""


def console_script() -> int:
    if sys.getfilesystemencoding() == "ascii":  # Names of files are often not.
        from verify.running.system import restart_in_utf8

        restart_in_utf8()
    # A closed stream's number would go to the next file that is opened.
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
    sys.stderr = sys.stderr or io.StringIO()
    if sys.stdout is None:
        print("fxx: stdout is closed", file=sys.stderr)
        return cli.PIPE_CLOSED
    code = main(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Already dealt with, but Python would try once more on its way out and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # Spares the collections at exit: see the start-up rows in docs/benchmarks.md.
    return code


def main(argv: list[str], budgets: object = None) -> int:
    """Run one command. `budgets` is a `Budgets`, whose import here would slow `fxx solve` down."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", newline="\n")
    watch = _Interrupts()
    try:
        with watch:
            try:
                return _dispatch(argv, budgets)
            finally:
                sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        return cli.INTERRUPTED if watch.interrupted else _report(error)


def _dispatch(argv: list[str], budgets: object) -> int:
    # Only the chosen command's parser is built: start-up is most of what `fxx solve` costs.
    if not argv or argv[0] not in _COMMANDS:
        about = _ABOUT
        for heading, commands in ("any problem", _FOR_ANY_PROBLEM), ("HDU 5945", _FOR_THE_GAME):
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
    # The slower way is for options between an optional SOLUTION and the TESTS.
    parse = parser.parse_intermixed_args if argv[0] in ("judge", "shrink") else parser.parse_args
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
    from verify.text import printable  # Only errors need it.

    print(f"fxx: {printable(message)}", file=sys.stderr)
    return cli.UNDECIDED if isinstance(error, Undecided | GaveUp) else cli.NOT_DONE


class _Interrupts:
    """Makes Ctrl-C, SIGTERM and SIGHUP unwind the stack, so that every clean-up runs.

    It remembers an interrupt, because libraries may turn KeyboardInterrupt into other errors.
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
        """An interrupt that lands in a destructor, and Z3 has many, is printed and then dropped."""
        if not self.interrupted:
            self._hook(lost)
        elif lost.exc_type is KeyboardInterrupt or "KeyboardInterrupt" in str(lost.exc_value):
            import _thread
            import threading

            threading.Timer(0.01, _thread.interrupt_main).start()
