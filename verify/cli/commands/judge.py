"""Run a solution on a folder or zip of .in files with .out or .ans beside them.

The solution runs with your rights: this is not a sandbox.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reference.judge_format import decode, read_input
from reference.problem import File, Refused
from verify.cli import exits, options, program
from verify.cli.report import trial_text
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted, optimal_path
from verify.formats.read import StoredTest, read_tests
from verify.judging.suite import mark
from verify.judging.trials import Judge, Trial
from verify.problems.hdu5945.game import GAME
from verify.running.pool import Pool

EXAMPLE = "fxx judge solution.cpp data"


def add_arguments(parser: ArgumentParser) -> None:
    program.add_arguments(parser)
    parser.add_argument("data", type=Path, metavar="DIR", help="searched recursively")
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and a DIR")
    tests = {test.input.name: _parse(test) for test in read_tests(args.data)}
    with progress_bar() as progress, Pool() as pool:
        marks = mark(Judge(GAME, pool), program.builds(args, progress), [*tests.values()], progress)
        trials = dict(zip(tests, marks, strict=True))
    failed = [name for name, trial in trials.items() if trial.failed]
    notes = [
        f"The answer file of {name} is itself wrong: see `fxx audit`."
        for name, (file, answer) in tests.items()
        if not GAME.accepts(file, GAME.expected(file), answer)
    ]
    data = {
        "verdict": trials[failed[0]].verdict.value if failed else "AC",
        "tests": [_as_json(name, trial) for name, trial in trials.items()],
        "notes": notes,
    }
    emit(args.json, data, [*_describe(trials, failed), *notes])
    return exits.FAULT if failed else exits.HOLDS


def _parse(test: StoredTest) -> tuple[File, bytes]:
    """The program gets the cases in clean form, so a BOM in the file is not held against it."""
    if test.answer is None:
        raise Refused(f"{test.input.name} has no .out or .ans file beside it")
    file = tuple(read_input(test.input.data, test.input.name))
    return file, decode(test.answer.data, test.answer.name).encode()


def _as_json(name: str, trial: Trial[File]) -> dict[str, object]:
    wrong = trial_text.first_wrong(trial)
    return {
        "file": name,
        "verdict": trial.verdict.value,
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "first_wrong": wrong
        and {
            "number": wrong[0] + 1,
            "case": str(trial.input[wrong[0]]),
            "expected": trial_text.as_text(wrong[1]),
            "actual": trial_text.as_text(wrong[2]),
        },
        "notes": trial.causes(),
    }


def _describe(trials: dict[str, Trial[File]], failed: list[str]) -> list[str]:
    table = [
        (name, trial.verdict.value, *trial_text.cost(trial.run.cpu_seconds, trial.run.peak_bytes))
        for name, trial in trials.items()
    ]
    lines, total = [*columns(table), ""], counted(len(trials), "file")
    if not failed:
        return [*lines, f"AC on {total}."]
    trial = trials[failed[0]]
    lines += [f"{trial_text.verdict(trial)} on {failed[0]}; {len(failed)} of {total} failed."]
    lines += trial.causes() + ["It shows only under --sanitize."] * trial.program.sanitized
    if not (wrong := trial_text.first_wrong(trial)):
        return lines + columns(trial_text.stderr_rows(trial))
    case, (expected, actual) = trial.input[wrong[0]], map(trial_text.one_line, wrong[1:])
    rows = [(f"case {wrong[0] + 1}", str(case)), ("expected", expected), ("actual", actual)]
    return lines + columns([*rows, ("path", optimal_path(case))])
