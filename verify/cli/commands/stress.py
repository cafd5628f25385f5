"""Search for the smallest legal input that breaks a solution, and say why it fails.

A pass always includes a fixed core of files. A failure is confirmed and shrunk.
The solution runs with your rights: this is not a sandbox.
"""

import math
import shlex
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from verify.cli import bounds, exits, options, outputs, program, subjects
from verify.cli.report import stress_json, stress_text
from verify.cli.report.output import emit, progress_bar
from verify.engine.problem import Input
from verify.engine.results import Stress
from verify.engine.search import stress
from verify.engine.trials import Judge
from verify.formats.write import add_test
from verify.running import sources
from verify.running.languages import language_of
from verify.running.pool import Pool

EXAMPLE = "fxx stress wrong.cpp --save failing"


def add_arguments(parser: ArgumentParser) -> None:
    program.add_arguments(parser)
    bounds.add_argument(parser)
    options.add_seconds(parser)
    options.add_seed(parser)
    parser.add_argument(
        "--jobs",
        type=options.integer(1, 64),
        metavar="J",
        help="runs at a time (default: the cores, up to 8)",
    )
    parser.add_argument("--all", action="store_true", help="go on, and report each different fault")
    parser.add_argument(
        "--save", type=Path, metavar="DIR", help="add the input and its answers as N.in and N.out"
    )
    options.add_html(parser)
    options.add_json(parser)
    subjects.add_arguments(parser)


def run(args: Namespace) -> int:
    with progress_bar() as progress, Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        subject = stack.enter_context(subjects.chosen(args, searches=True))
        builds = program.builds(args, subject.limits_for, progress)
        judge = Judge(problem := stack.enter_context(subject.opened()), pool)
        if args.save:
            args.save.mkdir(parents=True, exist_ok=True)
        own = [args.solution, *builds[0].sources.values()] if args.solution else []
        outputs.require_writable("--html", args.html, own, "the solution")
        outputs.require_writable("--html", args.html, subjects.files(args), "the problem")
        result = stress(judge, builds, args.seconds, args.seed, progress=progress, every=args.all)
        progress("finding the reason", 0)
        result.findings = subject.explained(judge, result.findings)
        first = result.finding.trial if result.finding else None
        chart = subject.chart(judge, first) if first and args.html else None
    trials = [each.trial for each in result.findings]
    exhibits = [subject.exhibit(each, with_proof=True) for each in trials]
    saved: list[Path] = []

    def save() -> None:
        for trial in trials if args.save else ():
            saved.extend(add_test(args.save, problem.text(trial.input), trial.expected))

    def write_page() -> None:
        from verify.cli.report.pages import page  # Its libraries take a while to load.

        source = sources.read(args.solution) if args.solution and language_of(args.solution) else ""
        title = f"fxx stress: {builds[0].name}"
        cases = problem.cases(first.input) if first else 0
        args.html.write_bytes(page.of_stress(title, lines, source, chart, cases))

    written = outputs.attempt(save, f"the input could not be saved in {args.save}")
    replay = _replay(args, result)
    notes = subject.search_notes(problem, passed=not first)
    if first:
        lines = stress_text.describe_faults(result, exhibits, saved, replay)
        lines += ["", *notes] * bool(notes)
    else:
        notes = stress_text.pass_notes(result, args.seconds, builds[0]) + notes
        lines = stress_text.describe_pass(result, args.seed, notes)
    if args.html:
        written &= outputs.attempt(write_page, f"{args.html} could not be written")
    data = stress_json.data(result, args.seed, notes, exhibits, replay)
    emit(args.json, data | subject.search_json(problem), lines)
    if not written:
        return exits.NOT_DONE
    return exits.FAULT if first else exits.UNDECIDED if result.undecided else exits.HOLDS


def _replay(args: Namespace, result: Stress[Input]) -> str:
    # A leading dash would read as an option.
    solution = f"./{args.solution}" if str(args.solution).startswith("-") else str(args.solution)
    words = ["fxx", "stress", *(["--cmd", args.cmd] if args.cmd else [solution])]
    words += [*subjects.replay_words(args), "--seed", str(args.seed)]
    if result.files >= result.core:
        words += ["--seconds", str(max(10, math.ceil(2 * result.search_seconds)))]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    words += [word for each in args.bounds or () for word in ("--bounds", each)]
    words += ["--file-io", args.file_io] if args.file_io else []
    flags = {"--sanitize": args.sanitize, "--32-bit": args.bits32, "--all": args.all}
    return shlex.join(words + [flag for flag, given in flags.items() if given])
