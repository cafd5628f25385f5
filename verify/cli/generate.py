"""Write judge data in a judge's format. For HDU 5945, every answer is certified."""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs
from verify.engine.problem import (
    DEFAULT_TESTS,
    DEFAULT_TESTS_WITH_SUBTASKS,
    MAX_TESTS,
    Input,
    Problem,
)
from verify.formats import LAYOUTS
from verify.formats.write import Target, beside
from verify.jobs.generate import Generated, generate
from verify.text import WIDTH, columns, counted

EXAMPLE = "fxx generate data --zip --format hydro --subtask '30:X<=1000' --subtask 70:"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        default="flat",
        help="flat is 1.in, 1.out, ... (the default); fps is for HUSTOJ and QDUOJ",
    )
    problems.add_bounds(parser)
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
        type=options.integer(1, MAX_TESTS),
        metavar="N",
        help=f"tests in all (default {DEFAULT_TESTS}; with subtasks {DEFAULT_TESTS_WITH_SUBTASKS})",
    )
    parser.add_argument("--zip", action="store_true", help="also write DIR.zip, beside DIR")
    options.add_against(parser, "add a counterexample for each that the data lets through")
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace earlier data; what you changed moves to DIR.kept",
    )
    options.add_json(parser)
    problems.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.against or problems.is_custom(args):
        programs.require_support("generate --against" if args.against else "generate --problem")
    target = Target(args.folder, LAYOUTS[args.format], args.zip, args.force)
    with output.progress_bar() as progress, problems.chosen(args, searches=True) as problem:
        result = generate(problem, target, args.seed, args.files, args.against, progress)
    _report(args, problem, target, result)
    return cli.HOLDS


def _report(
    args: Namespace, problem: Problem[Input], target: Target, result: Generated[Input]
) -> None:
    package, rules, batching = result.package, problem.rules, problem.batching
    names, files, rows, total = target.layout.inputs(package), [], [], 0
    tests = [(number, *test) for number, part in enumerate(result.parts, 1) for test in part]
    for name, (number, purpose, given), test in zip(names, tests, package.tests, strict=True):
        cases, subtask = (
            batching.cases(given) if batching else 1,
            number if rules.subtasks else None,
        )
        size = f"T = {cases}" if batching else f"{len(test.input.encode()):,} bytes"
        files.append({"file": name, "cases": cases, "purpose": purpose, "subtask": subtask})
        rows.append(
            (name, f"subtask {subtask}", size, purpose) if subtask else (name, size, purpose)
        )
        total += cases
    subtasks = [
        (p.points or 0, s.condition) for p, s in zip(package.parts, rules.subtasks, strict=False)
    ]
    killers = [
        None if each.killed_by is None else names[each.killed_by] for each in result.opponents
    ]
    warnings = list(result.warnings)
    if not args.zip and (archive := beside(args.folder, ".zip")).exists():
        warnings.append(f"{archive} is from before, and stays so without --zip")
    warnings += target.layout.review(args.folder, package)
    data = {
        "seed": args.seed,
        "format": args.format,
        "files": files,
        "zip": target.archive and str(target.archive),
        "against": [
            {"solution": each.name, "killed_by": killer, "added": each.added}
            for each, killer in zip(result.opponents, killers, strict=True)
        ],
        "kept": str(result.kept_in) if result.kept else None,
        "bounds": rules.condition,
        "subtasks": [{"points": points, "condition": words} for points, words in subtasks],
        "scores": result.scores,
        "certified_by_proof": result.by_proof,
        "notes": result.notes,
        "warnings": warnings,
    }

    def summary() -> Iterator[str]:
        places = f"{target.folder} and {target.archive}" if target.archive else target.folder
        wrote = counted(len(tests), "test") + (
            f" with {total:,} cases" if total > len(tests) else ""
        )
        yield f"Wrote {wrote} to {places} (seed {args.seed}). {result.assurance}"
        if result.kept:
            kept = counted(result.kept, "file")
            yield f"Kept {kept} that fxx could not write again in {result.kept_in}."
        for number, (points, words) in enumerate(subtasks, 1):
            yield f"Subtask {number}: {counted(points, 'point')} for {words or 'the full bounds'}."
        yield from _scores(result.scores)
        for each, killer in zip(result.opponents, killers, strict=True):
            how = "was added to kill it" if each.added else "already kills it"
            passes = "passes, and a stress test found no fault. It may be right"
            yield f"{each.name}: {f'{killer} {how}' if killer else passes}."
        yield from result.notes
        yield from (f"Warning: {warning}." for warning in warnings)

    output.emit(args.json, data, [*columns(rows), "", *summary()])


def _scores(scores: Mapping[str, int | None]) -> Iterator[str]:
    if scores:
        yield "The zoo's solutions score, as run here:"
    for points in sorted(set(scores.values()), key=lambda p: (p is None, -(p or 0))):
        names = ", ".join(n.removeprefix("zoo/") for n, own in scores.items() if own == points)
        label = "  no compiler: " if points is None else f"{points:5}  "
        yield from textwrap.wrap(names, WIDTH, initial_indent=label, subsequent_indent=" " * 7)
