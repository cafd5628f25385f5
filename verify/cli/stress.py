"""Search for the smallest legal input that breaks a solution, and say why it fails.

A solution passes only after a minimum number of tests. A failure is confirmed and shrunk.
A package's programs run in a sandbox. The solution does only with --sandbox.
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
        "--tests", type=Path, metavar="TESTS", help="run these first: a folder, a zip or one input"
    )
    options.add_seconds(parser)
    options.add_seed(parser)
    parser.add_argument("--all", action="store_true", help="go on, and report each different fault")
    faults.add_arguments(parser)
    problems.add_arguments(parser)


def run(args: Namespace) -> int:
    programs.require_support("stress")
    with output.progress_bar() as progress, Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        problem = stack.enter_context(
            problems.chosen(args, [args.tests], searches=True, progress=progress)
        )
        defaults, stored = problem.limits, TestSet([], {})
        if args.tests:
            stored, problem = problem.find_tests(args.tests, None)
        builds = programs.builds(args, problem, progress, stored.paths())
        judge = Judge(problem.oracle, pool)
        faults.require_room(args, builds[0], [args.tests, *stored.paths()] if args.tests else [])
        for number, test in enumerate(stored.shortest_first()):
            progress("checking the tests", number / len(stored.tests))
            problem.reader.admit(test)
        tests = map(problem.reader.admit, stored.shortest_first())
        wanted = SearchOptions(args.seconds, args.seed, progress=progress, finds_all=args.all)
        result = stress(problem, pool, builds, wanted, tests)
        result.findings = _certain(result.findings)
        progress("finding the reason", 0)
        result.findings = problem.reporter.explain(judge, result.findings)
        found = faults.Report(args, problem, judge, result.findings)
        summary = problem.reporter.summarize(result)
        notes = summary.notes + report.package_notes(defaults, problem, stored, args)
        notes += report.skipped_lines(stored.skipped) + problem.reporter.notes()
    if not result.findings:
        notes = (
            _pass_notes(result, args.seconds, builds[0], len(stored.tests), summary.slowest) + notes
        )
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
    work = f"found after {counted(result.tests, 'test')} in {result.search_seconds:.2f} s"
    title, passed = (
        f"fxx stress: {builds[0].name}",
        _describe_pass(result, summary.largest, args.seed),
    )
    code = found.emit(title, work, passed, notes, _replay(args, result), data)
    return cli.UNDECIDED if code == cli.HOLDS and result.doubt else code


def _certain(findings: list[Finding[Input]]) -> list[Finding[Input]]:
    """Without the TLEs that may be none on the judge. It raises if that leaves no finding."""
    certain = [each for each in findings if not each.trial.is_perhaps_too_slow]
    if findings and not certain:
        limits = findings[0].trial.program.limits
        words = f"it takes over {limits.milliseconds} ms on an input"
        raise Undecided(f"undecided: {words}, but {limits.time_doubt}")
    return certain


def _replay(args: Namespace, result: Stress[Input]) -> str:
    words = [*problems.replay_words(args), "--seed", str(args.seed)]
    if result.tests >= result.minimum:
        words += [
            "--seconds",
            str(max(Budgets.search_seconds, math.ceil(2 * result.search_seconds))),
        ]
    return faults.replay(args, "stress", words, ["--all"] * args.all)


def _verdict(result: Stress[Input]) -> str:
    """Of a search that found no fault."""
    if result.doubt:
        return "UNDECIDED"
    return "AC" if result.search.compares_outputs else "NO_CRASH"


def _describe_pass(result: Stress[Input], largest: str, seed: int) -> list[str]:
    if result.doubt:
        heading = f"UNDECIDED: no fault was found, but {result.doubt}."
    elif result.search.compares_outputs:
        heading = f"AC on {counted(result.compared, 'compared test')}, up to {largest}."
    else:
        heading = f"No crash or excess on {counted(result.tests, 'test')}. Outputs were not judged."
    time, memory = report.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    cases = f" and {result.cases:,} cases" if result.cases > result.tests else ""
    work = (
        f"It ran {counted(result.tests, 'test')}{cases} in {result.search_seconds:.1f} s "
        f"(seed {seed}). Worst time {time}, worst memory {memory}."
    )
    advice = "That is a test, not a proof: try more --seconds or another --seed."
    return [heading, work, *([] if result.doubt else [advice])]


def _pass_notes(
    result: Stress[Input], seconds: float, program: Program, tests: int, slowest: str
) -> list[str]:
    found, minimum = [], f"the minimum of {result.minimum:,} tests"
    if runs := result.unconfirmed:
        found.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if result.tests < result.minimum or result.normal_runs_owed:
        found.append(
            f"A search ends after {Budgets.max_search_seconds} s, unless --seconds is more."
        )
    elif result.tests == result.minimum and result.search_seconds > seconds:
        found.append(f"It ran on past --seconds to reach {minimum}.")
    if tests:
        found.append(f"It passed the {counted(tests, 'test')} of --tests.")
    if result.fork_server_differed:
        found.append("The fork server differed from a normal run, so only normal runs count.")
    elif forked := result.forked.tests:
        found.append(f"{counted(forked, 'small test')} ran only in the fork server.")
    if slowest:
        found.append(f"The slowest input: {slowest}.")
    if result.stage_note:
        found.append(result.stage_note)
    return found + report.pass_notes(program)
