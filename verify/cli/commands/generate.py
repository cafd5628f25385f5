"""Write judge data in a judge's format. For HDU 5945, every answer is certified."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reference.problem import Refused
from verify.cli import bounds, exits, options, subjects
from verify.cli.platforms import require_posix
from verify.cli.report import generate_text
from verify.cli.report.output import emit, progress_bar
from verify.formats import LAYOUTS
from verify.formats.write import Target, beside
from verify.hdu5945.bounds import STATEMENT, Terms, parse_condition
from verify.hdu5945.selection import DEFAULT_FILES, FILES_THAT_KILL_THE_ZOO, MAX_FILES
from verify.jobs.g_data import Order, generate
from verify.jobs.g_results import Generated
from verify.threads import Progress

EXAMPLE = "fxx generate data --zip --format hydro --subtask '30:X<=1000' --subtask 70:"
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
    subjects.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.against:
        require_posix("generate --against")
    target = Target(args.folder, LAYOUTS[args.format], args.zip, args.force)
    with progress_bar() as progress:
        if subjects.is_custom(args):
            result = _custom(args, target, progress)
        else:
            result = generate(target, _order(args), args.against, progress)
    warnings = list(result.warnings)
    if not args.zip and (archive := beside(args.folder, ".zip")).exists():
        warnings.append(f"{archive} is from before, and stays so without --zip")
    warnings += target.layout.review(args.folder, result.package)
    report = generate_text.Report(target, args.seed, result)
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
        subtasks.append(parse_condition(found[2] or "", full))
    enough = max(_FILES_WITH_SUBTASKS, FILES_THAT_KILL_THE_ZOO * len(subtasks))
    count = args.files or (enough if subtasks else DEFAULT_FILES)
    if count < len(subtasks):
        raise Refused(f"--files {count} is too few for {len(subtasks)} subtasks")
    return Order(Terms(full, tuple(subtasks)), points, args.seed, count)


def _custom(args: Namespace, target: Target, progress: Progress) -> Generated:
    require_posix("generate --problem")
    from verify.cli.subjects.custom import parts_of  # Running programs needs POSIX.
    from verify.jobs import g_custom

    with parts_of(args, searches=True) as parts:
        count = args.files or DEFAULT_FILES
        return g_custom.generate(target, parts, args.seed, count, args.against, progress)
