"""Generate tests and their answers, in an online judge's format.

For the built-in problem, HDU 5945, every answer is certified to be right.
"""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report
from verify.engine.oracle import Input
from verify.engine.problem import Rules
from verify.engine.selection import DEFAULT_TESTS, DEFAULT_TESTS_WITH_SUBTASKS, MAX_TESTS
from verify.formats.catalogue import LAYOUTS
from verify.formats.layout import Room
from verify.formats.package import Package
from verify.formats.scoring import full_score
from verify.formats.write import Target, beside
from verify.jobs.generate import Generated, Request, generate
from verify.jobs.opponents import Opponent, time_limits
from verify.running.verdicts import Verdict
from verify.text import WIDTH, columns, counted, one_line

EXAMPLE = "fxx generate data --zip --format hydro --subtask '30:X<=1000' --subtask 70:"
_NOT_REFUTED = "not refuted: it passes, and a stress test found no fault"
_MAX_CONSTANT = 30  # The report names the fixed output that scores best, cut to this length.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--format",
        choices=LAYOUTS,
        default="flat",
        help="the judge's format: flat (default) is 1.in, 1.out, ...; fps is for HUSTOJ and QDUOJ",
    )
    problems.add_bounds(parser)
    parser.add_argument(
        "--subtask",
        action="append",
        default=[],
        metavar="POINTS:COND",
        help="add a subtask, as in '30:X<=1000'; an empty COND means the full bounds",
    )
    options.add_seed(parser)
    parser.add_argument(
        "--files",
        type=options.integer(1, MAX_TESTS),
        metavar="N",
        help=f"how many tests to generate (default {DEFAULT_TESTS}; with --subtask "
        f"{DEFAULT_TESTS_WITH_SUBTASKS}; for another problem up to {Room().tests})",
    )
    options.add_tests(
        parser, "TESTS", "also include these tests, as samples if their path has `sample`"
    )
    parser.add_argument("--statement", type=Path, metavar="FILE", help="a Markdown or LaTeX file")
    parser.add_argument("--zip", action="store_true", help="also write DIR.zip, beside DIR")
    options.add_against(parser, "wrong solutions; for each that passes, add a test that it fails")
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace the data in DIR; files that you changed are backed up in DIR.kept",
    )
    options.add_json(parser)
    problems.add_arguments(parser)


def run(args: Namespace) -> int:
    if args.against or problems.is_custom(args):
        programs.require_support("generate --against" if args.against else "generate --problem")
    target = Target(args.folder, LAYOUTS[args.format], args.zip, args.force)
    request = Request(args.seed, args.files, args.against, args.tests, args.statement)
    with output.progress_bar() as progress, problems.chosen(args, needs_inputs=True) as problem:
        result, rules = (
            generate(problem.with_new_inputs(is_required=False), target, request, progress),
            problem.rules,
        )
    _report(args, rules, target, result)
    return cli.NO_FAULT


def _report(args: Namespace, rules: Rules[Input], target: Target, result: Generated[Input]) -> None:
    package = result.package
    names, files, rows, total = target.layout.inputs(package), [], [], 0
    tests = [(number, *test) for number, part in enumerate(result.parts, 1) for test in part]
    for name, (number, purpose, test_input), test in zip(names, tests, package.tests, strict=True):
        cases = rules.cases(test_input) if rules.cases else 1
        subtask = number if rules.subtasks else None
        size = f"T = {cases}" if rules.cases else f"{len(test.input.encode()):,} bytes"
        files.append({"file": name, "cases": cases, "purpose": purpose, "subtask": subtask})
        subtask_cell = [f"subtask {subtask}"] if subtask else []
        rows.append((name, *subtask_cell, size, purpose))
        total += cases
    pairs = zip(package.parts, rules.subtasks, strict=False)
    subtasks = [(part.points or 0, subproblem.condition) for part, subproblem in pairs]
    suspects = [opponent for opponent in result.opponents if opponent.is_suspect]
    against = [_against_json(suspect, package, names) for suspect in suspects]
    constant, points = result.constant or (b"", 0)
    limits = time_limits(result.opponents)
    ms = limits and [None if seconds is None else round(1000 * seconds) for seconds in limits]
    warnings = list(result.warnings)
    if not args.zip and (archive := beside(args.folder, ".zip")).exists():
        warnings.append(f"{archive} is from an earlier run: pass --zip to update it")
    warnings += target.layout.review(args.folder, package)
    data = {
        "seed": args.seed,
        "format": args.format,
        "files": files,
        "zip": target.archive and str(target.archive),
        "against": against,
        "time_limits": ms and {"from_ms": ms[0], "to_ms": ms[1]},
        "constant": result.constant and {"output": report.as_text(constant), "score": points},
        "bounds_missed": result.bounds_missed,
        "kept": str(result.kept_in) if result.kept else None,
        "bounds": rules.condition,
        "subtasks": [{"points": worth, "condition": bounds} for worth, bounds in subtasks],
        "scores": result.scores,
        "certified_by_proof": result.by_proof,
        "notes": result.notes,
        "warnings": warnings,
    }

    def summary() -> Iterator[str]:
        places = f"{target.folder} and {target.archive}" if target.archive else target.folder
        wrote = counted(len(tests), "test")
        wrote += f" with {total:,} cases" if total > len(tests) else ""
        yield f"Wrote {wrote} to {places} (seed {args.seed}). {result.assurance}"
        if result.kept:
            kept = counted(result.kept, "file")
            yield f"Backed up {kept} in {result.kept_in} before replacing the old data."
        for number, (worth, bounds) in enumerate(subtasks, 1):
            yield f"Subtask {number}: {counted(worth, 'point')} for {bounds or 'the full bounds'}."
        yield from _scores(result.scores)
        full = full_score(package.weights())
        for entry in against:
            how = "was added to kill it" if entry["added"] else "already kills it"
            fate = f"{entry['killed_by']} {how}" if entry["killed_by"] else _NOT_REFUTED
            yield f"{entry['solution']}: {fate}. It scores {entry['score']} of {full}."
        if ms:
            yield _time_limits(ms[0], ms[1], package.limits.milliseconds)
        line = one_line(constant)
        shown = line if len(line) <= _MAX_CONSTANT else f"{line[:_MAX_CONSTANT]}..."
        if result.constant:
            best = "The best constant output among the answers"
            yield f"{best}, `{shown}`, scores {points} of {full}."
        if result.bounds_missed:
            bounds = ", ".join(result.bounds_missed)
            yield f"No test has these values, which are bounds of a draw in make_input: {bounds}."
        yield from result.notes
        yield from (f"Warning: {warning}." for warning in warnings)

    output.emit(args.json, data, [*columns(rows), "", *summary()])


def _against_json(opponent: Opponent, package: Package, names: Sequence[str]) -> dict[str, object]:
    failures = opponent.failures(package)
    killer = next(iter(opponent.added[-1:] or failures), None)
    return {
        "solution": opponent.program.name,
        "killed_by": None if killer is None else names[killer],
        "added": bool(opponent.added),
        "verdict": next(iter(failures.values()), Verdict.AC).value,
        "score": opponent.score(package),
    }


def _time_limits(passing_ms: int | None, too_slow_ms: int | None, limit: int) -> str:
    start = f"The time limit is {limit} ms. Here, passing solutions take up to {passing_ms} ms"
    if too_slow_ms is None:
        return f"{start}."
    return f"{start} and slow ones at least {too_slow_ms} ms: any limit between separates them."


def _scores(scores: Mapping[str, float | None]) -> Iterator[str]:
    if scores:
        yield "On this machine, fxx's own right and wrong solutions (the zoo) score:"
    for points in sorted(set(scores.values()), key=lambda p: (p is None, -(p or 0))):
        names = ", ".join(n.removeprefix("zoo/") for n in scores if scores[n] == points)
        label = "  no compiler: " if points is None else f"{points:5}  "
        yield from textwrap.wrap(names, WIDTH, initial_indent=label, subsequent_indent=" " * 7)
