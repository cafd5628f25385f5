"""Search for the smallest legal input that breaks a solution, and say why it fails.

A pass always includes a fixed core of files. A failure is confirmed and shrunk.
The solution runs with your rights: this is not a sandbox.
"""

import math
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from reference.problem import File, Refused
from verify.answers.certify import certify
from verify.cli import exits, options, program
from verify.cli.report import stress_json, stress_text, trial_text
from verify.cli.report.output import emit, progress_bar, warn
from verify.formats.write import add_test
from verify.judging.trials import Judge
from verify.problems.hdu5945 import maps, reasons
from verify.problems.hdu5945.game import GAME
from verify.running import sources
from verify.running.languages import language_of
from verify.running.pool import Pool
from verify.stress.results import Stress
from verify.stress.search import stress

EXAMPLE = "fxx stress wrong.cpp --save failing"


def add_arguments(parser: ArgumentParser) -> None:
    program.add_arguments(parser)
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


def run(args: Namespace) -> int:
    with progress_bar() as progress, Pool(args.jobs) as pool:
        builds, judge = program.builds(args, progress), Judge(GAME, pool)
        _prepare_outputs(args, list(builds[0].sources.values()))
        result = stress(judge, builds, args.seconds, args.seed, progress=progress, every=args.all)
        progress("finding the reason", 0)
        result.findings = reasons.explained(judge, result.findings)
        first = result.finding.trial if result.finding else None
        chart = None
        if first and args.html:
            chart = maps.chart(judge, first, trial_text.case_at_fault(first))
    trials = [each.trial for each in result.findings]
    certificates = [certify(trial_text.case_at_fault(each)) for each in trials]
    saved: list[Path] = []

    def save() -> None:
        for trial in trials if args.save else ():
            saved.extend(add_test(args.save, GAME.text(trial.input), trial.expected))

    def write_page() -> None:
        from verify.cli.report.pages import page  # Its libraries take a while to load.

        source = sources.read(args.solution) if args.solution and language_of(args.solution) else ""
        title = f"fxx stress: {builds[0].name}"
        cases = len(first.input) if first else 0
        args.html.write_bytes(page.of_stress(title, lines, source, chart, cases))

    written = _attempt(save, f"the input could not be saved in {args.save}")
    replay = _replay(args, result)
    notes = stress_text.pass_notes(result, args.seconds, builds[0])
    if first:
        lines = stress_text.describe_faults(result, certificates, saved, replay)
    else:
        lines = stress_text.describe_pass(result, args.seed, notes)
    if args.html:
        written &= _attempt(write_page, f"{args.html} could not be written")
    emit(args.json, stress_json.data(result, args.seed, notes, certificates, replay), lines)
    if not written:
        return exits.NOT_DONE
    return exits.FAULT if first else exits.UNDECIDED if result.undecided else exits.HOLDS


def _prepare_outputs(args: Namespace, source_files: list[str]) -> None:
    """If an output cannot be written, say so before the search."""
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
    if args.html and args.html.exists():
        if any(map(args.html.samefile, filter(None, [args.solution, *source_files]))):
            raise Refused(f"--html {args.html} would overwrite the solution")
        args.html.open("ab").close()
    elif args.html and not args.html.parent.is_dir():
        raise Refused(f"--html {args.html}: there is no folder {args.html.parent}")


def _attempt(write: Callable[[], None], failure: str) -> bool:
    """The report is printed even if this fails."""
    try:
        write()
    except OSError as error:
        warn(f"{failure}: {error.strerror or error}")
        return False
    return True


def _replay(args: Namespace, result: Stress[File]) -> str:
    # A leading dash would read as an option.
    solution = f"./{args.solution}" if str(args.solution).startswith("-") else str(args.solution)
    words = ["fxx", "stress", *(["--cmd", args.cmd] if args.cmd else [solution])]
    words += ["--seed", str(args.seed)]
    if result.files >= result.core:
        words += ["--seconds", str(max(10, math.ceil(2 * result.search_seconds)))]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    flags = {"--sanitize": args.sanitize, "--32-bit": args.bits32, "--all": args.all}
    return shlex.join(words + [flag for flag, given in flags.items() if given])
