"""Mark a class: each student's verdict and score, and the mistakes that they share.

Submissions and a package's programs are built and run in a sandbox. They have no
network, and cannot see the answers, other students' work or your files.
"""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report, sandboxing
from verify.cli.sheet import Sheet
from verify.engine.problem import Effort, Input, Problem
from verify.errors import Refused
from verify.formats.package import full_score
from verify.jobs.grade import UNDECIDED, Exam, mark_all
from verify.jobs.submissions import collect
from verify.running.sandbox import require_available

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
    with problems.chosen(args, [args.data], bool(args.reference or args.generator)) as problem:
        return _graded(args, problem)


def _graded(args: Namespace, problem: Problem[Input]) -> int:
    defaults = problem.limits
    found, problem = problem.find_tests(args.data, None)
    notes = list(filter(None, (problem.read(test).note for test in found.tests)))
    if found.unscored:
        raise Refused(f"{args.data}: {found.unscored}")
    notes += report.illegal_notes(problem, found.tests) if found.programs else []
    notes += report.limits_notes(defaults, found.settings, args)
    # A fault in the problem's own parts is better found now.
    if not problem.search(0, Effort.SHORT).core and not args.plain:
        notes.append("No stress test was run: that needs make_input, and a reference or `check`.")
    limits = problem.limits.overridden(args.time_limit, args.memory_limit)
    exam = Exam(problem, found.tests, found.weights(), limits, args.file_io)
    with collect(args.submissions, _task_names(args)) as handed, output.progress_bar() as progress:
        given = [args.submissions, args.data, *(each.source for each in handed.submissions)]
        given += problems.paths(args).values()
        given += found.paths()
        given += (path for each in handed.submissions for path in each.companions)
        for flag, path in ("--csv", args.csv), ("--html", args.html):
            inputs = (each for each in given if isinstance(each, Path) and each.exists())
            output.require_writable(flag, path, inputs, "a submission or a test")
        notes += [f"{each.name}: {each.note}" for each in handed.submissions if each.note]
        if sandbox := sandboxing.for_others(args):
            sandbox = sandbox.hiding(found.paths()).within(handed.root)
        exam = replace(exam, classmates=handed.paths, sandbox=sandbox)
        marks = mark_all(handed.submissions, exam, progress)
        skipped = handed.skipped | {str(args.data / n): why for n, why in found.skipped.items()}
        notes += problem.notes()
        sheet = Sheet(marks, found.subtasks, full_score(exam.weights), handed.root, notes, skipped)
        written = True
        # The page shows the sources, and a zip's are gone after this.
        for path, write in (args.csv, sheet.write_csv), (args.html, sheet.write_page):
            if path:
                written &= output.attempt(partial(write, path), f"{path} could not be written")
    output.emit(args.json, sheet.data(), sheet.lines())
    if not written or any(each.problem_failed for each in marks):
        return cli.NOT_DONE
    return cli.UNDECIDED if any(each.verdict == UNDECIDED for each in marks) else cli.HOLDS


def _task_names(args: Namespace) -> list[str]:
    """What a student may have called the program or its folder, the likeliest first."""
    names = [args.file_io, None if problems.is_custom(args, [args.data]) else "fxx"]
    if args.problem:
        is_generic = args.problem.stem == "problem"
        names.append(args.problem.absolute().parent.name if is_generic else args.problem.stem)
    return [name.lower() for name in (*names, Path(os.path.abspath(args.data)).stem) if name]
