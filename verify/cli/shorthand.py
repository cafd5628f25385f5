"""Let `stress`, `judge` and `shrink` use the problem.py and the samples beside the solution."""

import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from verify.cli import output
from verify.errors import Refused
from verify.running import sources

_DEFINES_MAKE_INPUT = re.compile(r"(?m)^(def |from .* import .*)?\bmake_input\b")
# With any of these options, the files beside the solution are not used. --sandbox is among them
# because it means that the solution's folder is not trusted, and a problem file is not confined.
_OVERRIDING = "problem", "generator", "plain", "bounds", "sandbox"


def complete(args: Namespace) -> list[str]:
    """Add the files beside the solution to `args`, and say so. Return notes as `announce` does."""
    lines = []
    if "data" in args and args.cmd and not args.data:  # argparse took TESTS for the solution.
        args.solution, args.data = None, args.solution
    if args.solution and not any(map(vars(args).get, _OVERRIDING)):
        file, samples = args.solution.parent / "problem.py", args.solution.parent / "samples"
        if file.is_file() and _DEFINES_MAKE_INPUT.search(sources.read(file)):
            args.problem = args.found_problem = file
            has_samples = samples.is_dir() and any(samples.iterdir())
            used = [file, *([samples] if has_samples and _use_samples(args, samples) else [])]
            lines = [f"Using {' and '.join(map(str, used))}."]
        elif file.is_file() and file != args.solution:
            lines = [f"Not using {file}, since it defines no make_input."]
        elif samples.is_dir() and "data" not in args and not args.tests:
            lines = [f"Not using {samples}, since no problem.py lies beside it."]
    if "data" in args and not (args.solution or args.cmd):
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    if "data" in args and not args.data:
        raise Refused("give the TESTS too, or put problem.py and `samples` beside the solution")
    return announce(args, lines)


def _use_samples(args: Namespace, samples: Path) -> bool:
    if "data" in args and not args.data:
        args.data = samples
        return True
    given = [*vars(args).get("tests", ()), *filter(None, [vars(args).get("data")])]
    if "tests" not in args or any(path.exists() and path.samefile(samples) for path in given):
        return False
    args.tests, args.found_samples = [samples, *args.tests], samples
    return True


def announce(args: Namespace, lines: Sequence[str]) -> list[str]:
    """Print the lines at once. With --json, return them instead, to go among the notes."""
    if lines and not args.json:
        output.emit(False, {}, lines)
    return [*lines] if args.json else []
