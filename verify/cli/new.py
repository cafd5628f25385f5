"""Draft a problem file from a statement, and save its samples.

The statement may be Markdown, LaTeX, a saved AtCoder or Codeforces page, or
pasted text. With neither --statement nor --tests, fxx waits for one problem
from the Competitive Companion browser extension.
"""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from verify import cli
from verify.cli import options, output
from verify.drafting import companion
from verify.drafting.draft import Draft, draft
from verify.drafting.statement import ProblemText, read_samples, read_statement
from verify.errors import Refused
from verify.text import abridged, columns, counted, labelled

EXAMPLE = "fxx new sums --statement sums.html"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="where to write problem.py and samples/")
    add("--statement", type=Path, metavar="FILE", help="the problem's statement")
    add("--tests", type=Path, metavar="SAMPLES", help="samples to use instead of the statement's")
    purpose = "the port to listen on for Competitive Companion (default 10043)"
    add("--port", type=options.integer(0, 65535), default=10043, metavar="N", help=purpose)


def run(args: Namespace) -> int:
    _require_new(args.folder)
    problem = read_statement(args.statement) if args.statement else ProblemText()
    if args.tests:
        problem = replace(problem, samples=read_samples(args.tests))
    elif not args.statement:
        problem = companion.receive(args.port, output.warn)
        _require_new(args.folder)  # A file may have appeared during the wait.
    drafted = draft(problem)
    files = {"problem.py": drafted.source}
    # The samples of an interactive problem are dialogues, which cannot be run as tests.
    for number, sample in enumerate(() if problem.is_interactive else problem.samples, 1):
        files[f"samples/{number}.in"] = sample.input
        files |= {f"samples/{number}.out": sample.output} if sample.output else {}
    for name, text in files.items():
        (args.folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (args.folder / name).open("x", encoding="utf-8") as file:
            file.write(text)
    output.emit(False, {}, _report(args.folder, drafted, sum(n.endswith(".in") for n in files)))
    return cli.NO_FAULT if drafted.examples or problem.is_interactive else cli.UNDECIDED


def _require_new(folder: Path) -> None:
    for path in (folder / "problem.py", folder / "samples"):
        if os.path.lexists(path):
            raise Refused(f"{path} exists, and fxx overwrites nothing: give another folder")


def _report(folder: Path, drafted: Draft, samples: int) -> list[str]:
    rows = labelled("to do", drafted.todos)
    for number, example in enumerate(drafted.examples, 1):
        rows += labelled(f"input {number}", abridged(example))
    steps = [
        "Check that these inputs are legal." if drafted.examples else "Fill in the skeleton.",
        *[f"Write a brute force in {folder}/brute.py."] * ("\nREFERENCE" in drafted.source),
        "Delete the line DRAFT = True.",
        f"Run: fxx stress {folder}/mine.cpp",
    ]
    heading = f"Wrote {folder}/problem.py and {counted(samples, 'sample')}."
    return [heading, "", *columns(rows + labelled("next", steps))]
