"""Run a solution on a folder or zip of inputs and their answers, or on one input.

A package's programs run in a sandbox. The solution does only with --sandbox.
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
        "answer", nargs="?", type=Path, metavar="ANSWER", help="the answer file of one input"
    )
    options.add_json(parser)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("judge")
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    if args.cmd and args.solution and not args.answer and is_one_file(args.data):
        args.solution, args.data, args.answer = None, args.solution, args.data
    results, failures, first, unjudged = [], [], None, []
    awards: dict[str, Award] = {}
    rows: list[tuple[str, ...]] = []
    notes: list[str] = []

    def read(test: StoredTest) -> LoadedTest[Any]:
        usable = problem.reader.read(test)
        notes.extend(filter(None, [usable.note]))
        return usable

    with output.progress_bar() as progress, Pool() as pool, ExitStack() as stack:
        chosen = stack.enter_context(problems.chosen(args, [args.data], progress=progress))
        defaults = chosen.limits
        found, problem = chosen.find_tests(args.data, args.answer)
        tests: Iterator[LoadedTest[Any]] = map(read, found.tests)
        # If they are of no use, the first is likely to show it, and sooner than a build.
        tests = chain([next(tests)], tests)
        builds = programs.builds(args, problem, progress, found.paths())
        # Outputs can be large, so only the first failure is kept whole.
        judge = Judge(problem.oracle, pool)
        for test, trial in zip(found.tests, mark(judge, builds, tests), strict=True):
            progress("judging", len(rows) / len(found.tests))
            name, cost = test.input.name, report.cost(trial.run.cpu_seconds, trial.run.peak_bytes)
            rows.append((name, trial.verdict.value, *cost))
            results.append(_as_json(name, trial))
            failures += [test] * trial.failed
            awards |= {name: award} if (award := trial.award()) else {}
            if trial.verdict is Verdict.UNDECIDED:
                unjudged.append(f"{name}: {' '.join(trial.causes())}")
            if trial.failed and not first:
                first = name, trial, results[-1]
                notes += report.illegal_notes(problem, [test]) if found.programs else []
        total = counted(len(rows), "file")
        verdict, summary = Verdict.AC, [f"AC on {total}."]
        if first:
            name, trial, its_json = first
            which = "that test" if len(failures) == 1 else "those tests"
            causes = _causes(judge, trial) + pypy_notes(
                judge, trial, map(problem.reader.read, failures), which
            )
            its_json["notes"], verdict = causes, trial.verdict
            summary = _describe(problem, name, trial, causes, f"{len(failures)} of {total}")
        elif unjudged:
            verdict = Verdict.UNDECIDED
            summary = [f"UNDECIDED: {len(unjudged)} of {total} could not be judged.", unjudged[0]]
        elif found.missing:
            verdict, summary = (
                Verdict.UNDECIDED,
                [f"UNDECIDED: it passes {total}, but {found.missing}."],
            )
        notes += problem.reporter.notes() + report.package_notes(defaults, problem, found, args)
    passed, points = {row[0] for row in rows if row[1] == "AC"}, None
    is_open = unjudged and not (first and found.is_pass_fail)
    if unscored := found.unscored or (is_open and "some tests could not be judged"):
        notes += [f"No score: {unscored}."] if first or unscored != found.missing else []
    else:
        points = score(found.weights(), passed, awards)
        notes += _score_notes(found, passed, awards)
    notes += report.skipped_lines(found.skipped) + ([] if first else report.pass_notes(builds[0]))
    data = {
        "verdict": verdict.value,
        "tests": results,
        "score": points,
        "time_limit_ms": builds[0].limits.milliseconds,
        "subtasks": report.subtasks_json(found.subtasks),
        "notes": notes,
        "skipped": report.skipped_json(found.skipped),
    }
    output.emit(args.json, data, [*columns(rows), "", *summary, *notes])
    return cli.FAULT if first else cli.HOLDS if verdict is Verdict.AC else cli.UNDECIDED


def _score_notes(found: TestSet, passed: set[str], awards: dict[str, Award]) -> list[str]:
    weights = found.weights()
    words = f"Score: {score(weights, passed, awards)} of {full_score(weights)}"
    if found.subtasks:
        return [f"{words} ({' + '.join(str(score([each], passed, awards)) for each in weights)})."]
    return [f"{words}."] if found.shares else []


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
        lines.append("It shows only under --sanitize.")
    if not (wrong := trial.wrong_part):
        return lines + columns(report.stderr_rows(trial))
    description = problem.reporter.describe(trial, in_full=False)
    if not wrong.case:
        return lines + columns(description.rows + report.stderr_rows(trial))
    outputs = ("expected", one_line(wrong.expected)), ("actual", one_line(wrong.actual))
    return lines + columns([(f"case {wrong.number}", wrong.case), *outputs, *description.why])
