"""Run a solution on a folder or zip of .in files with .out or .ans beside them.

The solution runs with your rights: this is not a sandbox.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reference.problem import Refused
from verify.cli import exits, options, program
from verify.cli.report import trial_text
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted, optimal_path
from verify.formats.read import read_tests
from verify.judging.suite import Judged, judge
from verify.judging.trials import Trial
from verify.running.model import Verdict
from verify.running.pool import Pool

EXAMPLE = "fxx judge solution.cpp data"


def add_arguments(parser: ArgumentParser) -> None:
    program.add_arguments(parser)
    parser.add_argument("data", type=Path, metavar="DIR", help="searched recursively")
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and a DIR")
    tests = read_tests(args.data)
    with progress_bar() as progress, Pool() as pool:
        results = judge(pool, program.builds(args, progress), tests, progress)
    failed = [result for result in results if result.trial.verdict is not Verdict.AC]
    notes = [
        f"The answer file of {result.name} is itself wrong: see `fxx audit`."
        for result in results
        if not result.answer_file_is_right
    ]
    data = {
        "verdict": failed[0].trial.verdict.value if failed else "AC",
        "tests": [_as_json(result) for result in results],
        "notes": notes,
    }
    emit(args.json, data, [*_describe(results, failed), *notes])
    return exits.FAULT if failed else exits.HOLDS


def _as_json(result: Judged) -> dict[str, object]:
    trial = result.trial
    return {
        "file": result.name,
        "verdict": trial.verdict.value,
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "first_wrong": _first_wrong(trial),
        "notes": trial.causes(),
    }


def _first_wrong(trial: Trial) -> dict[str, object] | None:
    if (index := trial.first_wrong()) is None:
        return None
    expected, actual = _tokens_at(trial, index)
    case = str(trial.file[index])
    return {"number": index + 1, "case": case, "expected": expected, "actual": actual}


def _tokens_at(trial: Trial, index: int) -> list[str]:
    return ["".join(text.split()[index : index + 1]) for text in (trial.expected, trial.actual)]


def _row(result: Judged) -> tuple[str, ...]:
    run = result.trial.run
    return (
        result.name,
        result.trial.verdict.value,
        *trial_text.cost(run.cpu_seconds, run.peak_bytes),
    )


def _describe(results: list[Judged], failed: list[Judged]) -> list[str]:
    lines = [*columns([_row(result) for result in results]), ""]
    total = counted(len(results), "file")
    if not failed:
        return [*lines, f"AC on {total}."]
    trial = failed[0].trial
    lines += [f"{trial_text.verdict(trial)} on {failed[0].name}; {len(failed)} of {total} failed."]
    lines += trial.causes() + ["It shows only under --sanitize."] * trial.program.sanitized
    if (index := trial.first_wrong()) is None:
        return lines + columns(trial_text.stderr_rows(trial))
    case, (expected, actual) = trial.file[index], map(trial_text.one_line, _tokens_at(trial, index))
    rows = [(f"case {index + 1}", str(case)), ("expected", expected), ("actual", actual)]
    return lines + columns([*rows, ("path", optimal_path(case))])
