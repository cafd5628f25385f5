"""Search for the smallest legal input that breaks a solution, and explain why.

The search may run past --seconds, to reach a minimum number of tests.
A problem package's programs run in a sandbox. --sandbox confines the solution.
"""

import math
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from verify import cli
from verify.budgets import Budgets
from verify.cli import faults, options, output, problems, programs, report
from verify.engine.oracle import Input
from verify.engine.runner import SearchOptions
from verify.engine.search import stress
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge
from verify.errors import Undecided
from verify.formats.stored import TestSet
from verify.running.model import Program
from verify.running.pool import Pool
from verify.text import counted

EXAMPLE = "fxx stress wrong.cpp --save failing"


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    problems.add_bounds(parser)
    parser.add_argument(
        "--tests", type=Path, metavar="TESTS", help="tests to run first: a folder, zip or input"
    )
    options.add_seconds(parser)
    options.add_seed(parser)
    parser.add_argument("--all", action="store_true", help="report every different fault")
    faults.add_arguments(parser)
    problems.add_arguments(parser)


def run(args: Namespace) -> int:
    programs.require_support("stress")
    with output.progress_bar() as progress, Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        loading = problems.chosen(args, [args.tests], needs_inputs=True, progress=progress)
        problem = stack.enter_context(loading)
        defaults, stored = problem.limits, TestSet([], {})
        if args.tests:
            stored, problem = problem.find_tests(args.tests, None)
        builds = programs.builds(args, problem, progress, stored.paths())
        judge = Judge(problem.oracle, pool)
        test_paths = [args.tests, *stored.paths()] if args.tests else []
        faults.require_writable_outputs(args, builds[0], test_paths)
        for number, test in enumerate(stored.shortest_first()):
            progress("checking the tests", number / len(stored.tests))
            problem.reader.admit(test)
        tests = map(problem.reader.admit, stored.shortest_first())
        search = SearchOptions(args.seconds, args.seed, progress=progress, finds_all=args.all)
        result = stress(problem, pool, builds, search, tests)
        result.findings = _certain(result.findings)
        progress("finding the reason", 0)
        result.findings = problem.reporter.explain(judge, result.findings)
        outcome = faults.Report(args, problem, judge, result.findings)
        summary = problem.reporter.summarize(result)
        notes = summary.notes + report.package_notes(defaults, problem, stored, args)
        notes += report.skipped_lines(stored.skipped) + problem.reporter.notes()
    if not result.findings:
        first = _pass_notes(result, args.seconds, builds[0], len(stored.tests), summary.slowest)
        notes = first + notes
    data = {
        "verdict": _verdict(result),
        "seed": args.seed,
        "files": result.tests,
        "compared_files": result.compared,
        "cases": result.cases,
        "search_seconds": round(result.search_seconds, 3),
        **report.cost_json(result.worst_cpu_seconds, result.worst_peak_bytes),
        "core_files": result.minimum,
        "slowest": summary.slowest,
        **summary.data,
    }
    title = f"fxx stress: {builds[0].name}"
    effort = f"found after {counted(result.tests, 'test')} in {result.search_seconds:.2f} s"
    no_fault_lines = _describe_pass(result, summary.largest, args.seed)
    code = outcome.emit(title, effort, no_fault_lines, notes, _replay(args, result), data)
    return cli.UNDECIDED if code == cli.NO_FAULT and result.doubt else code


def _certain(findings: list[Finding[Input]]) -> list[Finding[Input]]:
    """Drop each TLE that the real judge may not give. Raise Undecided if that drops them all."""
    certain = [finding for finding in findings if not finding.trial.is_perhaps_too_slow]
    if findings and not certain:
        limits = findings[0].trial.program.limits
        slow = f"the solution takes over {limits.milliseconds} ms on an input"
        raise Undecided(f"undecided: {slow}, but {limits.time_doubt}")
    return certain


def _replay(args: Namespace, result: Stress[Input]) -> str:
    words = [*problems.replay_words(args), "--seed", str(args.seed)]
    if result.tests >= result.minimum:  # Only --seconds takes a replay beyond the minimum.
        seconds = max(Budgets.search_seconds, math.ceil(2 * result.search_seconds))
        words += ["--seconds", str(seconds)]
    return faults.replay(args, "stress", words, ["--all"] * args.all)


def _verdict(result: Stress[Input]) -> str:
    """Return the verdict that applies if the search found no fault."""
    if result.doubt:
        return "UNDECIDED"
    return "AC" if result.search.compares_outputs else "NO_CRASH"


def _describe_pass(result: Stress[Input], largest: str, seed: int) -> list[str]:
    tests = counted(result.tests, "test")
    if result.doubt:
        heading = f"UNDECIDED: no fault was found, but {result.doubt}."
    elif result.search.compares_outputs:
        heading = f"AC on {counted(result.compared, 'compared test')}, up to {largest}."
    else:
        heading = f"No crash and no limit exceeded on {tests}. Outputs were not judged."
    time, memory = report.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    cases = f" and {result.cases:,} cases" if result.cases > result.tests else ""
    effort = f"It ran {tests}{cases} in {result.search_seconds:.1f} s (seed {seed})."
    worst = f"Worst time {time}, worst memory {memory}."
    advice = "Passing is not a proof. To search further, raise --seconds or change --seed."
    return [heading, f"{effort} {worst}", *([] if result.doubt else [advice])]


def _pass_notes(
    result: Stress[Input], seconds: float, program: Program, tests: int, slowest: str
) -> list[str]:
    notes = []
    if runs := result.unconfirmed:
        notes.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if result.tests < result.minimum or result.normal_runs_owed:
        notes.append(f"To search for more than {Budgets.max_search_seconds} s, raise --seconds.")
    elif result.tests == result.minimum and result.search_seconds > seconds:
        notes.append(f"It ran past --seconds to reach the minimum of {result.minimum:,} tests.")
    if tests:
        notes.append(f"It passed the {counted(tests, 'test')} of --tests.")
    if result.fork_server_differed:
        notes.append("The fork server and a normal run disagreed, so only normal runs count.")
    elif forked := result.forked.tests:
        notes.append(f"{counted(forked, 'small test')} ran only in the fork server.")
    if slowest:
        notes.append(f"The slowest input: {slowest}.")
    if result.stage_note:
        notes.append(result.stage_note)
    return notes + report.pass_notes(program)
