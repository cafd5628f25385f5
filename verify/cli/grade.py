"""Mark a class: give each student a verdict and a score, and group the mistakes.

Submissions and a package's programs are built and run in a sandbox. They have
no network, and cannot see the answers, other students' work or your files.
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify import cli
from verify.cli import options, output, problem_options, problems, programs, report, sandboxing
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
_NO_STRESS_TEST = (
    "No stress test was run. It needs --problem (a Python file that makes inputs) and a way to "
    "judge outputs, such as --reference. A package with a validator and an accepted solution "
    "needs neither."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder or a zip, with one file or one folder for each student",
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder or zip of tests")
    programs.add_rules(parser)
    sandboxing.add_no_sandbox(parser, "the submissions and a package's programs")
    problems.add_bounds(parser, are_stored=True)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the marks as CSV")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page to hand out")
    options.add_json(parser)
    problems.add_arguments(parser, plain=True)


def run(args: Namespace) -> int:
    programs.require_support("grade")
    if not args.no_sandbox:
        require_available("the submissions")
    needs_inputs = bool(args.reference or args.generator)
    with ExitStack() as stack:
        with output.progress_bar() as progress:
            chosen = problems.chosen(args, [args.data], needs_inputs, progress=progress)
            sheet, code = _graded(args, stack.enter_context(chosen), stack, progress)
        for path, write in (args.csv, sheet.write_csv), (args.html, sheet.write_page):
            if path and not output.attempt(partial(write, path), f"{path} could not be written"):
                code = cli.NOT_DONE
        output.emit(args.json, sheet.data(), sheet.lines())
    return code


def _graded(
    args: Namespace, problem: Problem[Input], stack: ExitStack, progress: Progress
) -> tuple[Sheet, int]:
    """Return the marks and the exit code. The unzipped sources last until `stack` closes."""
    defaults = problem.limits
    stored, problem = problem.find_tests(args.data, None)
    problem = problem.with_new_inputs(is_required=False)
    notes = list(filter(None, (problem.reader.read(test).note for test in stored.tests)))
    notes += [f"No scores: {stored.unscored}."] if stored.unscored else []
    notes += report.illegal_notes(problem, stored.tests) if stored.programs else []
    notes += report.package_notes(defaults, problem, stored, args)
    # `search` also waits for the problem's programs to build, so their errors appear early.
    if not problem.search(0, Effort.SHORT).minimum and not args.plain:
        notes.append(_NO_STRESS_TEST)
    building = programs.building(args, problem)
    handed_in = stack.enter_context(collect(args.submissions, _task_names(args, building)))
    inputs = [args.submissions, args.data, *problem_options.files(args), *stored.paths()]
    for submission in handed_in.submissions:
        inputs += [submission.source, *submission.companions]
        notes += [f"{submission.name}: {submission.note}"] if submission.note else []
    for flag, path in ("--csv", args.csv), ("--html", args.html):
        on_disk = (file for file in inputs if isinstance(file, Path) and file.exists())
        output.require_writable(flag, path, on_disk, "a submission or a test")
    if sandbox := sandboxing.for_others(args):
        sandbox = sandbox.hiding(stored.paths()).within(handed_in.root)
    exam = Exam(
        problem,
        stored.tests,
        () if stored.unscored else stored.weights(),
        problem.limits.overridden(args.time_limit, args.memory_limit),
        replace(building, classmates=handed_in.paths, sandbox=sandbox),
        stored.is_pass_fail,
        stored.missing,
    )
    marks = mark_all(handed_in.submissions, exam, progress)
    skipped = handed_in.skipped | {str(args.data / n): why for n, why in stored.skipped.items()}
    notes += problem.reporter.notes()
    sheet = Sheet(marks, problem.reporter, stored, handed_in.root, notes, skipped)
    if any(mark.problem_failed for mark in marks):
        return sheet, cli.NOT_DONE
    is_undecided = stored.unscored or any(mark.verdict == UNDECIDED for mark in marks)
    return sheet, cli.UNDECIDED if is_undecided else cli.NO_FAULT


def _task_names(args: Namespace, building: BuildOptions) -> list[str]:
    """Return the names that a student may have given the program or its folder, likeliest first."""
    file = building.file_io and Path(building.file_io.input).stem
    names = [file or None, None if problems.is_custom(args, [args.data]) else "fxx"]
    if args.problem:
        is_generic = args.problem.stem == "problem"
        names.append(args.problem.absolute().parent.name if is_generic else args.problem.stem)
    return [name.lower() for name in (*names, Path(os.path.abspath(args.data)).stem) if name]
