"""Mark a class: each student's verdict and score, and the mistakes that they share.

Submissions and a package's programs are built and run in a sandbox. They have no
network, and cannot see the answers, other students' work or your files.
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report, sandboxing
from verify.cli.sheet import Sheet
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.tally import Effort
from verify.jobs.grade import UNDECIDED, Exam, mark_all
from verify.jobs.submissions import collect
from verify.running.recipe import BuildOptions
from verify.running.sandbox import require_available
from verify.running.threads import Progress

EXAMPLE = "fxx grade class.zip data --csv marks.csv"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder or a zip, with one file or one folder for each student",
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="tests, as `fxx judge` reads them")
    programs.add_rules(parser)
    sandboxing.add_no_sandbox(parser, "the submissions and a package's programs")
    problems.add_bounds(parser, are_stored=True)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write a spreadsheet")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a sheet to hand out")
    options.add_json(parser)
    problems.add_arguments(parser, plain=True)


def run(args: Namespace) -> int:
    programs.require_support("grade")
    if not args.no_sandbox:
        require_available("the submissions")
    searches = bool(args.reference or args.generator)
    with ExitStack() as stack:
        with output.progress_bar() as progress:
            chosen = problems.chosen(args, [args.data], searches, progress=progress)
            sheet, code = _graded(args, stack.enter_context(chosen), stack, progress)
        for path, write in (args.csv, sheet.write_csv), (args.html, sheet.write_page):
            if path and not output.attempt(partial(write, path), f"{path} could not be written"):
                code = cli.NOT_DONE
        output.emit(args.json, sheet.data(), sheet.lines())
    return code


def _graded(
    args: Namespace, problem: Problem[Input], stack: ExitStack, progress: Progress
) -> tuple[Sheet, int]:
    """With the exit code. The page shows the sources, and a zip's last as long as the stack."""
    defaults = problem.limits
    found, problem = problem.find_tests(args.data, None)
    notes = list(filter(None, (problem.reader.read(test).note for test in found.tests)))
    notes += [f"No scores: {found.unscored}."] if found.unscored else []
    notes += report.illegal_notes(problem, found.tests) if found.programs else []
    notes += report.package_notes(defaults, problem, found, args)
    # A fault in the problem's own parts is better found now.
    if not problem.search(0, Effort.SHORT).minimum and not args.plain:
        notes.append("No stress test was run: that needs make_input, and a reference or `check`.")
    building = programs.building(args, problem)
    handed = stack.enter_context(collect(args.submissions, _task_names(args, building)))
    given = [args.submissions, args.data, *(each.source for each in handed.submissions)]
    given += [*problems.paths(args).values(), *found.paths()]
    given += (path for each in handed.submissions for path in each.companions)
    for flag, path in ("--csv", args.csv), ("--html", args.html):
        inputs = (each for each in given if isinstance(each, Path) and each.exists())
        output.require_writable(flag, path, inputs, "a submission or a test")
    notes += [f"{each.name}: {each.note}" for each in handed.submissions if each.note]
    if sandbox := sandboxing.for_others(args):
        sandbox = sandbox.hiding(found.paths()).within(handed.root)
    exam = Exam(
        problem,
        found.tests,
        () if found.unscored else found.weights(),
        problem.limits.overridden(args.time_limit, args.memory_limit),
        replace(building, classmates=handed.paths, sandbox=sandbox),
        found.is_pass_fail,
        found.missing,
    )
    marks = mark_all(handed.submissions, exam, progress)
    skipped = handed.skipped | {str(args.data / n): why for n, why in found.skipped.items()}
    sheet = Sheet(
        marks, problem.reporter, found, handed.root, notes + problem.reporter.notes(), skipped
    )
    if any(each.problem_failed for each in marks):
        return sheet, cli.NOT_DONE
    is_undecided = found.unscored or any(each.verdict == UNDECIDED for each in marks)
    return sheet, cli.UNDECIDED if is_undecided else cli.HOLDS


def _task_names(args: Namespace, building: BuildOptions) -> list[str]:
    """What a student may have called the program or its folder, the likeliest first."""
    file = building.file_io and Path(building.file_io.input).stem
    names = [file or None, None if problems.is_custom(args, [args.data]) else "fxx"]
    if args.problem:
        is_generic = args.problem.stem == "problem"
        names.append(args.problem.absolute().parent.name if is_generic else args.problem.stem)
    return [name.lower() for name in (*names, Path(os.path.abspath(args.data)).stem) if name]
