"""Run a solution on stored tests, and print its verdict on each test.

If a problem.py lies beside the solution, fxx uses it, and TESTS defaults to the
`samples` folder beside it.
A problem package's programs run in a sandbox. --sandbox confines the solution.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from verify import cli
from verify.cli import options, output, problems, programs, report, shorthand
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.pypy import pypy_notes
from verify.engine.sanitizers import undefined_behaviour
from verify.engine.stored import LoadedTest
from verify.engine.trials import Judge, Trial, WrongCase, mark
from verify.formats.read import is_one_file
from verify.formats.scoring import Award, full_score, score
from verify.formats.stored import StoredTest, TestSet
from verify.running.pool import Pool
from verify.running.verdicts import Verdict, crash_note
from verify.text import columns, counted

EXAMPLE = "fxx judge solution.cpp data"


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    parser.add_argument(
        "data", nargs="?", type=Path, metavar="TESTS", help="a folder, a zip or one input"
    )
    parser.add_argument(
        "answer", nargs="?", type=Path, metavar="ANSWER", help="the answer, if TESTS is one input"
    )
    options.add_json(parser)
    parser.set_defaults(can_do_without_a_reference=True)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("judge")
    notes = shorthand.complete(args)
    # In `--cmd COMMAND INPUT ANSWER`, argparse takes INPUT for the solution.
    if args.cmd and args.solution and not args.answer and is_one_file(args.data):
        args.solution, args.data, args.answer = None, args.solution, args.data
    results, failures, first_failure, unjudged = [], [], None, []
    awards: dict[str, Award] = {}
    rows: list[tuple[str, ...]] = []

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
            case, verdict = problem.reporter.wrong_case(judge, trial), trial.verdict
            causes += [report.case_note(case)] if case else []
            trial_json |= {
                "notes": causes,
                "wrong_case": report.case_json(case),
                "transcript": report.transcript_json(trial),
            }
            heading = f"{report.verdict(trial)} on {name}; {len(failures)} of {total} failed."
            summary = [heading, *causes, *_describe(problem, trial, case)]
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
        "wrong_case": None,
        "transcript": None,
        "notes": trial.causes(),
    }


def _causes(judge: Judge[Input], trial: Trial[Input]) -> list[str]:
    if not (crash := undefined_behaviour(judge, trial)):
        return trial.causes()
    return [*crash_note(crash.run, crash.program), "Undefined behaviour can cause a TLE."]


def _describe(problem: Problem[Input], trial: Trial[Input], case: WrongCase | None) -> list[str]:
    lines = ["The fault shows only under --sanitize."] if trial.program.sanitized else []
    description = problem.reporter.describe(trial, in_full=False)
    rows = report.case_rows(case, description.labels) if case else description.rows
    rows += description.why if trial.wrong_part and trial.wrong_part.case else []
    return lines + columns(rows + report.stderr_rows(trial) + report.warning_rows(trial.program))
