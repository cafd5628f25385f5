"""Define --sandbox and --no-sandbox, and choose the files that a sandbox hides."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Iterable
from pathlib import Path

from verify.cli import problem_options
from verify.errors import Refused
from verify.running import cache
from verify.running.sandbox import Sandbox, require_available

# The arguments that name files which a sandboxed program must not see.
_SECRET = "data", "answer", "submissions", "save"


def add_no_sandbox(parser: _ActionsContainer, what: str) -> None:
    parser.add_argument("--no-sandbox", action="store_true", help=f"run {what} without a sandbox")


def add_both(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--sandbox", action="store_true", help="run the solution in a sandbox")
    add_no_sandbox(group, "a package's programs")


def for_others(args: Namespace) -> Sandbox | None:
    """Return the sandbox for students' and packages' programs, or None with --no-sandbox."""
    if vars(args).get("no_sandbox"):
        return None
    secrets = filter(None, (vars(args).get(name) for name in _SECRET))
    tests, programs = vars(args).get("tests", ()), problem_options.files(args)
    return Sandbox().hiding([*secrets, *tests, *programs, Path.home(), cache.root()])


def for_the_solution(args: Namespace, tests: Iterable[Path]) -> Sandbox | None:
    if not (args.sandbox and (sandbox := for_others(args))):
        return None
    if args.cmd:
        raise Refused("--sandbox needs a SOLUTION file: fxx cannot tell which files --cmd needs")
    require_available("the solution")
    return sandbox.hiding(tests)
