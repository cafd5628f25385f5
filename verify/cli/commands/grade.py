"""Mark a class: each student's verdict and score, and the mistakes that they share.

Submissions run with your rights: this is not a sandbox.
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import Any

from reference.problem import Refused
from verify.cli import bounds, exits, options, outputs, program, subjects
from verify.cli.report import grade_text
from verify.cli.report.output import emit, progress_bar, warn
from verify.cli.subjects.subject import Subject
from verify.formats.scores import full_score
from verify.jobs.grade import UNDECIDED, Exam, mark_all
from verify.jobs.submissions import collect

EXAMPLE = "fxx grade class.zip data --csv marks.csv"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder or a zip, with one file or one folder for each student",
    )
    parser.add_argument("data", type=Path, metavar="DATA", help="tests, as `fxx judge` reads them")
    program.add_rules(parser)
    bounds.add_argument(parser, "those stored with the data, or the statement's")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write a spreadsheet")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page")
    options.add_json(parser)
    subjects.add_arguments(parser, plain=True)


def run(args: Namespace) -> int:
    with subjects.chosen(args, searches=bool(args.reference or args.generator)) as subject:
        return _graded(args, subject)


def _graded(args: Namespace, subject: Subject[Any]) -> int:
    found, tests, notes = subject.read(args.data, None)
    if found.unscored:
        raise Refused(f"{args.data}: {found.unscored}")
    subject = subject.as_stored(found)
    limits = partial(program.limits_of, args, subject.limits_for)
    exam = Exam(tests, found.weights(), subject.opened_for, subject.explained, limits, args.file_io)
    with subject.opened() as problem:  # A fault of its own parts is better found now.
        if not problem.core() and not args.plain:
            notes.append("No stress test was run: that needs make_input and a reference.")
    with collect(args.submissions, args.file_io) as handed, progress_bar() as progress:
        given = [args.submissions, args.data, *(each.source for each in handed.submissions)]
        given += subjects.files(args)
        given += [args.data / f.name for t in found.tests for f in (t.input, t.answer) if f]
        for flag, path in ("--csv", args.csv), ("--html", args.html):
            inputs = (each for each in given if isinstance(each, Path) and each.exists())
            outputs.require_writable(flag, path, inputs, "a submission or a test")
        warn("submissions run with your rights: this is not a sandbox")
        marks = mark_all(handed.submissions, exam, progress)
    skipped = handed.skipped | {str(args.data / name): why for name, why in found.skipped.items()}
    full, exhibit = full_score(exam.weights), partial(subject.exhibit, with_proof=False)
    report = grade_text.Report(marks, full, handed.root, notes, skipped, exhibit)

    def write_page() -> None:
        from verify.cli.report.pages import page  # Its libraries take a while to load.

        args.html.write_bytes(page.of_grades(report))

    written = True
    for path, write in (
        (args.csv, lambda: args.csv.write_bytes(report.csv())),
        (args.html, write_page),
    ):
        written &= not path or outputs.attempt(write, f"{path} could not be written")
    emit(args.json, report.data(), report.lines())
    if not written or any(each.problem_failed for each in marks):
        return exits.NOT_DONE
    return exits.UNDECIDED if any(each.verdict == UNDECIDED for each in marks) else exits.HOLDS
