"""Search for the smallest legal input that breaks a solution.

A pass always includes a fixed core of files. A failure is confirmed and shrunk.
The solution runs with your rights: this is not a sandbox.
"""

import math
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reference.judge_format import format_input
from reference.problem import File
from verify.answers.certify import certify
from verify.cli import exits, options, program
from verify.cli.report import stress_text, trial_text
from verify.cli.report.output import emit, progress_bar, warn
from verify.formats.write import add_test
from verify.judging.trials import Judge
from verify.problems.hdu5945.game import GAME
from verify.running.pool import Pool
from verify.stress.search import Stress, stress

EXAMPLE = "fxx stress wrong.cpp --save failing"
_MAX_JSON_OUTPUT = 65_536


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
    parser.add_argument(
        "--save", type=Path, metavar="DIR", help="add the input and its answers as N.in and N.out"
    )
    options.add_json(parser)


def run(args: Namespace) -> int:
    with progress_bar() as progress, Pool(args.jobs) as pool:
        builds = program.builds(args, progress)
        if args.save:  # If this cannot work, say so before the search.
            args.save.mkdir(parents=True, exist_ok=True)
        result = stress(Judge(GAME, pool), builds, args.seconds, args.seed, progress=progress)
    data = {
        "verdict": "UNDECIDED" if result.undecided else "AC",
        "seed": args.seed,
        "files": result.files,
        "cases": result.cases,
        "search_seconds": round(result.search_seconds, 3),
        **trial_text.cost_json(result.worst_cpu_seconds, result.worst_peak_bytes),
        "core_files": result.core,
    }
    if result.finding is None:
        notes = stress_text.pass_notes(result, args.seconds, builds[0])
        emit(
            args.json, data | {"notes": notes}, stress_text.describe_pass(result, args.seed, notes)
        )
        return exits.UNDECIDED if result.undecided else exits.HOLDS

    trial = result.finding.trial
    wrong = trial_text.first_wrong(trial)
    certificate = certify(trial.input[wrong[0] if wrong else -1])
    text, replay = format_input(trial.input), _replay(args, result)
    saved, code = [], exits.FAULT
    try:
        saved = add_test(args.save, text, trial.expected) if args.save else []
    except OSError as error:
        warn(f"the input could not be saved in {args.save}: {error.strerror or error}")
        code = exits.NOT_DONE
    data |= {
        "verdict": trial.verdict.value,
        "notes": stress_text.fault_notes(result),
        "input": text,
        "expected": trial.expected.decode(),
        "actual": trial_text.as_text(trial.run.stdout)[:_MAX_JSON_OUTPUT],
        "stderr": trial_text.as_text(trial.run.stderr),
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "flaky": result.finding.flaky,
        "certified_by": certificate.methods if certificate.certified else [],
        "replay": replay,
    }
    emit(args.json, data, stress_text.describe_fault(result, trial, certificate, saved, replay))
    return code


def _replay(args: Namespace, result: Stress[File]) -> str:
    # A leading dash would read as an option.
    solution = f"./{args.solution}" if str(args.solution).startswith("-") else str(args.solution)
    words = ["fxx", "stress", *(["--cmd", args.cmd] if args.cmd else [solution])]
    words += ["--seed", str(args.seed)]
    if result.files > result.core:
        words += ["--seconds", str(max(10, math.ceil(2 * result.search_seconds)))]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    return shlex.join(words + ["--sanitize"] * args.sanitize + ["--32-bit"] * args.bits32)
