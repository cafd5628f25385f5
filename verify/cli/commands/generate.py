"""Write judge data with certified answers. One seed gives the same bytes everywhere."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from verify.cli import exits, options
from verify.cli.platforms import require_posix
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted
from verify.formats import LAYOUTS
from verify.formats.layout import Layout
from verify.generate.data import Generated, Opponent, generate
from verify.generate.keep import beside
from verify.selection import DEFAULT_FILES, MAX_FILES

EXAMPLE = "fxx generate data --zip --against accepted_but_wrong.cpp"
_FILES_THAT_KILL_THE_ZOO = 7


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        default="flat",
        help="1.in, 1.out, ... (the default), or an ICPC problem package",
    )
    options.add_seed(parser)
    parser.add_argument(
        "--files",
        type=options.integer(1, MAX_FILES),
        default=DEFAULT_FILES,
        metavar="N",
        help=f"how many tests, before any that --against adds (default {DEFAULT_FILES})",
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
    layout = LAYOUTS[args.format]
    about_layout = layout.review(args.folder, args.files)
    with progress_bar() as progress:
        result = generate(
            args.folder,
            layout,
            seed=args.seed,
            count=args.files,
            against=args.against,
            as_zip=args.zip,
            force=args.force,
            progress=progress,
        )
    tests = [
        {"file": f"{layout.stem(number)}.in", "cases": len(test.file), "purpose": test.purpose}
        for number, test in enumerate(result.tests, 1)
    ]
    warnings = _warnings(args) + about_layout
    data = {
        "seed": args.seed,
        "format": args.format,
        "files": tests,
        "zip": result.archive and str(result.archive),
        "against": [
            {"solution": each.name, "killed_by": _killer(each, layout), "added": each.added}
            for each in result.opponents
        ],
        "kept": str(result.kept_in) if result.kept else None,
        "warnings": warnings,
    }
    rows = [(str(test["file"]), f"T = {test['cases']}", str(test["purpose"])) for test in tests]
    lines = [*columns(rows), "", *_summary(args, result, layout)]
    emit(args.json, data, lines + [f"Warning: {warning}." for warning in warnings])
    return exits.HOLDS


def _killer(opponent: Opponent, layout: Layout) -> str | None:
    return f"{layout.stem(opponent.killed_by)}.in" if opponent.killed_by else None


def _summary(args: Namespace, result: Generated, layout: Layout) -> list[str]:
    cases = sum(len(test.file) for test in result.tests)
    places = f"{args.folder} and {result.archive}" if result.archive else args.folder
    lines = [
        f"Wrote {counted(len(result.tests), 'test')} with {cases:,} cases to {places} "
        f"(seed {args.seed}). Z3 certified every answer."
    ]
    if result.kept:
        files = counted(result.kept, "file")
        lines.append(f"Kept {files} that fxx could not write again in {result.kept_in}.")
    for each in result.opponents:
        if killer := _killer(each, layout):
            how = "was added to kill it" if each.added else "already kills it"
            lines.append(f"{each.name}: {killer} {how}.")
        else:
            lines.append(f"{each.name}: passes, and a stress test found no fault. It may be right.")
    return lines


def _warnings(args: Namespace) -> list[str]:
    warnings = []
    if args.files < _FILES_THAT_KILL_THE_ZOO:
        warnings.append(f"under {_FILES_THAT_KILL_THE_ZOO} files, known wrong solutions may pass")
    if not args.zip and (archive := beside(args.folder, ".zip")).exists():
        warnings.append(f"{archive} is from before, and stays so without --zip")
    return warnings
