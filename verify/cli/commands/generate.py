"""Write judge data with certified answers. One seed gives the same bytes everywhere."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reference.problem import Refused
from verify.cases import conditions
from verify.cases.bounds import STATEMENT
from verify.cli import bounds, exits, options
from verify.cli.platforms import require_posix
from verify.cli.report import generate_text
from verify.cli.report.output import emit, progress_bar
from verify.formats import LAYOUTS
from verify.generate.data import Generated, Order, generate
from verify.generate.keep import beside
from verify.problems.hdu5945.terms import Terms
from verify.running.progress import Progress
from verify.selection import DEFAULT_FILES, MAX_FILES

EXAMPLE = "fxx generate data --zip --format hydro --subtask '30:X<=1000' --subtask 70:"
_FILES_THAT_KILL_THE_ZOO = 7
_MAX_SUBTASKS = 20
# As many as Hydro allows at this time limit.
_FILES_WITH_SUBTASKS = 40


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        default="flat",
        help="flat is 1.in, 1.out, ... (the default); fps is for HUSTOJ and QDUOJ",
    )
    bounds.add_argument(parser)
    parser.add_argument(
        "--subtask",
        action="append",
        default=[],
        metavar="POINTS:COND",
        help="repeat for each; an empty COND means the full bounds",
    )
    options.add_seed(parser)
    parser.add_argument(
        "--files",
        type=options.integer(1, MAX_FILES),
        metavar="N",
        help=f"tests in all (default {DEFAULT_FILES}; with subtasks {_FILES_WITH_SUBTASKS})",
    )
    parser.add_argument("--zip", action="store_true", help="also write DIR.zip, beside DIR")
    options.add_against(parser, "add a counterexample for each that the data lets through")
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace earlier data; what you changed moves to DIR.kept",
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.against:
        require_posix("generate --against")
    layout, order = LAYOUTS[args.format], _order(args)
    with progress_bar() as progress:
        result = generate(
            args.folder,
            layout,
            order,
            against=args.against,
            as_zip=args.zip,
            force=args.force,
            progress=progress,
        )
        scores, warnings = _scores(order, result, progress)
    warnings += _warnings(args, order) + layout.review(args.folder, result.package)
    report = generate_text.Report(args.folder, layout, order, result, scores)
    data = {"seed": args.seed, "format": args.format, **report.data(), "warnings": warnings}
    emit(args.json, data, report.lines() + [f"Warning: {warning}." for warning in warnings])
    return exits.HOLDS


def _order(args: Namespace) -> Order:
    full, points, subtasks = bounds.given(args) or STATEMENT, [], []
    if len(args.subtask) > _MAX_SUBTASKS:
        raise Refused(f"the subtasks are over the limit of {_MAX_SUBTASKS}")
    for text in args.subtask:
        if not (found := re.fullmatch(r"\s*([1-9][0-9]{0,3})\s*(?::(.*))?", text, re.DOTALL)):
            how = "give from 1 to 9999 points, a colon and a condition, as in 30:X<=1000"
            raise Refused(f"--subtask {text[:60]!r}: {how}")
        points.append(int(found[1]))
        subtasks.append(conditions.parse(found[2] or "", full))
    enough = max(_FILES_WITH_SUBTASKS, _FILES_THAT_KILL_THE_ZOO * len(subtasks))
    count = args.files or (enough if subtasks else DEFAULT_FILES)
    if count < len(subtasks):
        raise Refused(f"--files {count} is too few for {len(subtasks)} subtasks")
    return Order(Terms(full, tuple(subtasks)), points, args.seed, count)


def _scores(
    order: Order, result: Generated, progress: Progress
) -> tuple[dict[str, int | None], list[str]]:
    """The zoo's scores, or a warning. The data is written by now, and stands without them."""
    if not order.points or sys.platform == "win32":
        return {}, []
    from verify.generate import preview  # Running programs needs POSIX.

    try:
        return preview.scores(
            order.points, [[t.file for t in p] for p in result.parts], progress
        ), []
    except OSError as error:
        return {}, [f"the zoo could not be scored: {error}"]


def _warnings(args: Namespace, order: Order) -> list[str]:
    warnings = []
    if order.count < _FILES_THAT_KILL_THE_ZOO * len(order.terms.parts):
        each = " a subtask" * bool(order.points)
        warnings.append(
            f"under {_FILES_THAT_KILL_THE_ZOO} files{each}, known wrong solutions may pass"
        )
    if not args.zip and (archive := beside(args.folder, ".zip")).exists():
        warnings.append(f"{archive} is from before, and stays so without --zip")
    return warnings
