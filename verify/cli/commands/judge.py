"""Run a solution on a folder or zip of inputs and their answers, or on one input.

The solution runs with your rights: this is not a sandbox.
"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from reference.problem import Refused
from verify.cli import exits, options, program, subjects
from verify.cli.report import trial_text
from verify.cli.report.data_text import skipped_json, skipped_lines, subtasks_json
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted
from verify.cli.report.trial_text import Wrong
from verify.engine.problem import Input
from verify.engine.trials import Judge, Trial, mark
from verify.formats.read import is_one_file
from verify.formats.scores import full_score, score
from verify.running.pool import Pool

EXAMPLE = "fxx judge solution.cpp data"


def add_arguments(parser: ArgumentParser) -> None:
    program.add_arguments(parser)
    parser.add_argument("data", type=Path, metavar="TESTS", help="a folder, a zip or one input")
    parser.add_argument(
        "answer", nargs="?", type=Path, metavar="ANSWER", help="the answer file of one input"
    )
    options.add_json(parser)
    subjects.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    if args.cmd and args.solution and not args.answer and is_one_file(args.data):
        args.solution, args.data, args.answer = None, args.solution, args.data
    rows, results, failures, first = [], [], 0, None
    with progress_bar() as progress, Pool() as pool, ExitStack() as stack:
        subject = stack.enter_context(subjects.chosen(args))
        found, tests, notes = subject.read(args.data, args.answer)
        builds = program.builds(args, subject.limits_for, progress)
        judge = Judge(stack.enter_context(subject.opened()), pool)
        trials = mark(judge, builds, [*tests.values()], progress)
        # Outputs can be large, so only the first failure is kept whole.
        for name, trial in zip(tests, trials, strict=True):
            cost = trial_text.cost(trial.run.cpu_seconds, trial.run.peak_bytes)
            rows.append((name, trial.verdict.value, *cost))
            results.append(_as_json(name, trial, subject.first_wrong(trial)))
            failures += trial.failed
            first = first or ((name, trial) if trial.failed else None)
    notes += [f"No score: {found.unscored}."] * bool(found.unscored)
    passed = {row[0] for row in rows if row[1] == "AC"}
    points = None if found.unscored else score(found.weights(), passed)
    if found.subtasks:
        earned = " + ".join(str(score([each], passed)) for each in found.subtasks)
        notes.append(f"Score: {points} of {full_score(found.subtasks)} ({earned}).")
    notes += skipped_lines(found.skipped) + ([] if first else trial_text.pass_notes(builds[0]))
    data = {
        "verdict": first[1].verdict.value if first else "AC",
        "tests": results,
        "score": points,
        "subtasks": subtasks_json(found.subtasks),
        "notes": notes,
        "skipped": skipped_json(found.skipped),
    }
    total = counted(len(tests), "file")
    summary = [f"AC on {total}."]
    if first:
        summary = _describe(*first, subject.first_wrong(first[1]), f"{failures} of {total}")
    emit(args.json, data, [*columns(rows), "", *summary, *notes])
    return exits.FAULT if first else exits.HOLDS


def _as_json(name: str, trial: Trial[Input], wrong: Wrong | None) -> dict[str, object]:
    return {
        "file": name,
        "verdict": trial.verdict.value,
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "first_wrong": wrong
        and {
            "number": wrong.number,
            "case": wrong.case,
            "expected": trial_text.as_text(wrong.expected),
            "actual": trial_text.as_text(wrong.actual),
        },
        "notes": trial.causes(),
    }


def _describe(name: str, trial: Trial[Input], wrong: Wrong | None, share: str) -> list[str]:
    lines = [f"{trial_text.verdict(trial)} on {name}; {share} failed."]
    lines += trial.causes() + ["It shows only under --sanitize."] * trial.program.sanitized
    return lines + columns(wrong.rows if wrong else trial_text.stderr_rows(trial))
