"""Run a solution on stored tests, and print its verdict on each test.

A problem package's programs run in a sandbox. --sandbox confines the solution.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from verify import cli
from verify.cli import options, output, problems, programs, report
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.pypy import pypy_notes
from verify.engine.sanitizers import undefined_behaviour
from verify.engine.stored import LoadedTest
from verify.engine.trials import Judge, Trial, mark
from verify.errors import Refused
from verify.formats.read import is_one_file
from verify.formats.scoring import Award, full_score, score
from verify.formats.stored import StoredTest, TestSet
from verify.running.pool import Pool
from verify.running.verdicts import Verdict, crash_note
from verify.text import columns, counted, one_line

EXAMPLE = "fxx judge solution.cpp data"


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    parser.add_argument("data", type=Path, metavar="TESTS", help="a folder, a zip or one input")
    parser.add_argument(
        "answer", nargs="?", type=Path, metavar="ANSWER", help="the answer, if TESTS is one input"
    )
    options.add_json(parser)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("judge")
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    # In `--cmd COMMAND INPUT ANSWER`, argparse takes INPUT for the solution.
    if args.cmd and args.solution and not args.answer and is_one_file(args.data):
        args.solution, args.data, args.answer = None, args.solution, args.data
    results, failures, first_failure, unjudged = [], [], None, []
    awards: dict[str, Award] = {}
    rows: list[tuple[str, ...]] = []
    notes: list[str] = []

    def read(test: StoredTest) -> LoadedTest[Any]:
        loaded = problem.reader.read(test)
        notes.extend(filter(None, [loaded.note]))
        return loaded

    with output.progress_bar() as progress, Pool() as pool, ExitStack() as stack:
        chosen = stack.enter_context(problems.chosen(args, [args.data], progress=progress))
        defaults = chosen.limits
        stored, problem = chosen.find_tests(args.data, args.answer)
        tests: Iterator[LoadedTest[Any]] = map(read, stored.tests)
        # Read the first test now, so that unusable data is refused before a slow build.
        tests = chain([next(tests)], tests)
        builds = programs.builds(args, problem, progress, stored.paths())
        judge = Judge(problem.oracle, pool)
        # Outputs can be large, so the loop keeps only the trial of the first failure.
        for test, trial in zip(stored.tests, mark(judge, builds, tests), strict=True):
            progress("judging", len(rows) / len(stored.tests))
            name, cost = test.input.name, report.cost(trial.run.cpu_seconds, trial.run.peak_bytes)
            rows.append((name, trial.verdict.value, *cost))
            results.append(_as_json(name, trial))
            failures += [test] * trial.failed
            awards |= {name: award} if (award := trial.award()) else {}
            if trial.verdict is Verdict.UNDECIDED:
                unjudged.append(f"{name}: {' '.join(trial.causes())}")
            if trial.failed and not first_failure:
                first_failure = name, trial, results[-1]
                notes += report.illegal_notes(problem, [test]) if stored.programs else []
        total = counted(len(rows), "test")
        verdict, summary = Verdict.AC, [f"AC on {total}."]
        if first_failure:
            name, trial, trial_json = first_failure
            which = "that test" if len(failures) == 1 else "those tests"
            failed_tests = map(problem.reader.read, failures)
            causes = _causes(judge, trial) + pypy_notes(judge, trial, failed_tests, which)
            trial_json["notes"], verdict = causes, trial.verdict
            summary = _describe(problem, name, trial, causes, f"{len(failures)} of {total}")
        elif unjudged:
            verdict = Verdict.UNDECIDED
            summary = [f"UNDECIDED: {len(unjudged)} of {total} could not be judged.", unjudged[0]]
        elif stored.missing:
            verdict = Verdict.UNDECIDED
            summary = [f"UNDECIDED: the solution passes {total}, but {stored.missing}."]
        notes += problem.reporter.notes() + report.package_notes(defaults, problem, stored, args)
    passed, points = {row[0] for row in rows if row[1] == "AC"}, None
    is_score_unknown = unjudged and not (first_failure and stored.is_pass_fail)
    if unscored := stored.unscored or (is_score_unknown and "some tests could not be judged"):
        notes += [f"No score: {unscored}."] if first_failure or unscored != stored.missing else []
    else:
        points = score(stored.weights(), passed, awards)
        notes += _score_notes(stored, passed, awards)
    notes += report.skipped_lines(stored.skipped)
    notes += [] if first_failure else report.pass_notes(builds[0])
    data = {
        "verdict": verdict.value,
        "tests": results,
        "score": points,
        "time_limit_ms": builds[0].limits.milliseconds,
        "subtasks": report.subtasks_json(stored.subtasks),
        "notes": notes,
        "skipped": report.skipped_json(stored.skipped),
    }
    output.emit(args.json, data, [*columns(rows), "", *summary, *notes])
    return cli.FAULT if first_failure else cli.NO_FAULT if verdict is Verdict.AC else cli.UNDECIDED


def _score_notes(stored: TestSet, passed: set[str], awards: dict[str, Award]) -> list[str]:
    weights = stored.weights()
    total = f"Score: {score(weights, passed, awards)} of {full_score(weights)}"
    if stored.subtasks:
        return [f"{total} ({' + '.join(str(score([part], passed, awards)) for part in weights)})."]
    return [f"{total}."] if stored.shares else []


def _as_json(name: str, trial: Trial[Input]) -> dict[str, object]:
    wrong = trial.wrong_part
    return {
        "file": name,
        "verdict": trial.verdict.value,
        **report.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "first_wrong": wrong
        and {
            "number": wrong.number,
            "case": wrong.case,
            "expected": report.as_text(wrong.expected),
            "actual": report.as_text(wrong.actual),
        },
        "notes": trial.causes(),
    }


def _causes(judge: Judge[Input], trial: Trial[Input]) -> list[str]:
    if not (crash := undefined_behaviour(judge, trial)):
        return trial.causes()
    return [*crash_note(crash.run, crash.program), "Undefined behaviour can cause a TLE."]


def _describe(
    problem: Problem[Input], name: str, trial: Trial[Input], causes: list[str], share: str
) -> list[str]:
    lines = [f"{report.verdict(trial)} on {name}; {share} failed.", *causes]
    if trial.program.sanitized:
        lines.append("The fault shows only under --sanitize.")
    if not (wrong := trial.wrong_part):
        return lines + columns(report.stderr_rows(trial))
    description = problem.reporter.describe(trial, in_full=False)
    if not wrong.case:
        return lines + columns(description.rows + report.stderr_rows(trial))
    outputs = ("expected", one_line(wrong.expected)), ("actual", one_line(wrong.actual))
    return lines + columns([(f"case {wrong.number}", wrong.case), *outputs, *description.why])
