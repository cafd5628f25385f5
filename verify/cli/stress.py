"""Search for the smallest legal input that breaks a solution.

A failure is confirmed and then shrunk, for at most 20 s (4 s for TLE and MLE).
The solution runs with your rights: this is not a sandbox.
"""

import math
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from reference.judge_format import format_input
from verify.cli import exits, options, program, trial_text
from verify.cli.output import columns, emit, progress_bar
from verify.cli.text import counted
from verify.running.pool import Pool
from verify.stress.diagnose import Finding
from verify.stress.search import Stress, stress
from verify.trials import Trial

if TYPE_CHECKING:
    from verify.certify import Certificate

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
        if args.save:
            args.save.mkdir(parents=True, exist_ok=True)
        result = stress(pool, builds, args.seconds, args.seed, progress=progress)
    data: dict[str, object] = {
        "verdict": "AC",
        "seed": args.seed,
        "files": result.files,
        "cases": result.cases,
        "search_seconds": round(result.search_seconds, 3),
        **trial_text.cost_json(result.worst_cpu_seconds, result.worst_peak_bytes),
    }
    if result.finding is None:
        notes = _pass_notes(result)
        emit(args.json, data | {"notes": notes}, [*_describe_pass(result, args.seed), *notes])
        return exits.HOLDS
    finding, trial = result.finding, result.finding.trial
    certificate = _certify(trial)
    replay = _replay(args, result)
    saved = _save(trial, args.save) if args.save else []
    notes = [*trial.causes(), *_finding_notes(finding)]
    data |= {
        "verdict": trial.verdict.value,
        "input": format_input(trial.file),
        "expected": trial.expected,
        "actual": trial.actual[:_MAX_JSON_OUTPUT],
        "stderr": trial.run.stderr.decode(errors="backslashreplace"),
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "flaky": finding.flaky,
        "notes": notes,
        "certified_by": certificate.methods if certificate.certified else [],
        "replay": replay,
    }
    rows = [
        *_evidence(trial, certificate),
        *trial_text.labelled("saved", saved),
        ("replay", replay),
    ]
    heading = (
        f"{trial.verdict.value} ({trial_text.VERDICT_NAMES[trial.verdict]}), "
        f"found on file {result.files:,} in {result.search_seconds:.2f} s"
    )
    emit(args.json, data, [heading, *notes, "", *columns(rows)])
    return exits.FAULT


def _certify(trial: Trial) -> "Certificate":
    """For the first wrong case, or the last case when the output does not single one out."""
    from verify.certify import certify  # Z3 and networkx take a while to load.

    index = trial.first_wrong()
    return certify(trial.file[-1 if index is None else index])


def _evidence(trial: Trial, certificate: "Certificate") -> list[tuple[str, str]]:
    case = certificate.case
    proof = "NOT CERTIFIED"
    if certificate.certified:
        proof = f"no shorter path exists: {', '.join(certificate.methods)}"
    return [
        *trial_text.input_rows(trial),
        ("expected", trial_text.one_line(trial.expected)),
        ("actual", trial_text.one_line(trial.actual)),
        *trial_text.stderr_rows(trial),
        ("path", trial_text.path_of(trial, trial.file.index(case))),
        ("proof", f"{proof} (fxx certify {case})"),
    ]


def _finding_notes(finding: Finding) -> Iterator[str]:
    if finding.flaky:
        yield "It is flaky: the same input does not always fail. Uninitialised memory?"
    if finding.borderline:
        yield "It is borderline: four runs of four were over the limit, but no input was far over."
    if finding.needs_earlier_case:
        yield "It needs an earlier case: each of these passes alone. Is state left between cases?"
    if finding.only_alone:
        yield "It fails only when the case is alone or first. Is something set up too late?"
    if finding.only_sanitized:
        yield "It shows only under --sanitize: the plain build passes this input."
    if finding.capped_at is not None:
        yield f"Shrinking stopped at its cap of {finding.capped_at:g} s: this is the best so far."


def _describe_pass(result: Stress, seed: int) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    return [
        f"AC on {counted(result.files, 'file')} and {counted(result.cases, 'case')} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}.",
        "No fault was found. That is a test, not a proof: try more --seconds or another --seed.",
    ]


def _pass_notes(result: Stress) -> list[str]:
    notes = []
    if result.unconfirmed:
        runs = counted(result.unconfirmed, "run")
        notes.append(f"{runs} went over a limit, but not when run again.")
    if "costliest" not in result.kinds:
        notes.append("Time ran out before every kind of input was tried.")
    return notes


def _replay(args: Namespace, result: Stress) -> str:
    # A leading dash would read as an option.
    solution = f"./{args.solution}" if str(args.solution).startswith("-") else str(args.solution)
    words = ["fxx", "stress", *(["--cmd", args.cmd] if args.cmd else [solution])]
    words += ["--seed", str(args.seed)]
    if result.search_seconds > 5:
        words += ["--seconds", str(math.ceil(2 * result.search_seconds))]
    for flag, value in ("--time-limit", args.time_limit), ("--memory-limit", args.memory_limit):
        words += [flag, str(value)] if value else []
    return shlex.join(words + ["--sanitize"] * args.sanitize)


def _save(trial: Trial, folder: Path) -> list[str]:
    """Under the first free number, so that nothing is overwritten."""
    taken = {path.stem for path in folder.iterdir()}
    number = next(n for n in count(1) if str(n) not in taken)
    files = {f"{number}.in": format_input(trial.file), f"{number}.out": trial.expected}
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return [str(folder / name) for name in files]
