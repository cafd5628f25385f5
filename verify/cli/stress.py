"""Search for the smallest legal input that breaks a solution, and explain why.

If a problem.py lies beside the solution, fxx uses it, and the `samples` folder
beside it. Ctrl-C prints the best result so far.
With a PACKAGE, fxx runs its tests, and then makes new ones by changing them.
A problem package's programs run in a sandbox. --sandbox confines the solution.
"""

import math
import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from verify import cli
from verify.budgets import Budgets
from verify.cli import faults, options, output, problems, programs, report, shorthand
from verify.engine.memory import LastFailure
from verify.engine.oracle import Input
from verify.engine.runner import SearchOptions
from verify.engine.tally import Stress
from verify.engine.trials import Judge
from verify.formats.stored import TestSet
from verify.jobs.stress import StressJob
from verify.running.model import Program
from verify.running.pool import Pool
from verify.running.verdicts import Verdict
from verify.text import counted

EXAMPLE = "fxx stress wrong.cpp --save failing"
_CHECKED_BEFORE_A_DEADLINE = 1


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    purpose = "an ICPC or Polygon package, from whose tests fxx makes new ones"
    parser.add_argument("package", nargs="?", type=Path, metavar="PACKAGE", help=purpose)
    problems.add_bounds(parser)
    options.add_tests(parser, "TESTS", "tests to run first: a folder, zip or input")
    deadline = "a deadline for the search, and again for shrinking; `inf` searches until Ctrl-C"
    options.add_seconds(parser, deadline, None)
    options.add_seed(parser, None)
    parser.add_argument("--all", action="store_true", help="report every different fault")
    faults.add_arguments(parser)
    problems.add_arguments(parser)


def run(args: Namespace) -> int:
    programs.require_support("stress")
    if args.cmd and not args.package:  # argparse has taken the package for the solution.
        args.solution, args.package = None, args.solution
    args.tests += filter(None, [args.package])
    notes = shorthand.complete(args)
    with Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        with output.live_display() as (progress, show):
            loading = problems.chosen(
                args,
                args.tests,
                needs_inputs=not args.tests,
                mutates=True,
                shrinks_generated_text=True,
                progress=progress,
            )
            progress("compiling", 0)
            with programs.compiling_early(args):
                problem = stack.enter_context(loading)
            defaults, stored, package = problem.limits, TestSet([], {}), None
            for path in args.tests:
                more, problem = problem.find_tests(path, None)
                stored, package = stored.joined_with(more), path if more.has_rules else package
            problem = problem.with_new_inputs(is_required=True)
            builds = programs.builds(args, problem, progress, stored.paths())
            judge = Judge(problem.oracle, pool)
            faults.require_writable_outputs(args, builds[0], [*args.tests, *stored.paths()])
            # A package's own tests are trusted, and validated only if the solution fails one.
            is_trusted = stored.programs and problem.rules.mutates_tests
            load = (
                (lambda test: problem.reader.read(test).input)
                if is_trusted
                else problem.reader.admit
            )
            # Before a deadline, check only enough to notice that the tests are another problem's.
            checked = 0 if is_trusted else _CHECKED_BEFORE_A_DEADLINE if args.seconds else None
            for number, test in enumerate(islice(stored.shortest_first(), checked)):
                progress("checking the tests", number / len(stored.tests))
                problem.reader.admit(test)
            name = os.path.abspath(args.solution or f"--cmd {args.cmd}")
            job = StressJob(problem, judge, builds, LastFailure(name, problem.memory, judge.oracle))
            last = job.recheck()
            notes += shorthand.announce(args, [_last_time(last[1])] if last else [])
            failing = [last[0]] if last and last[1].is_failure else []
            # A given seed must repeat its own search, so the last counterexample then comes last.
            first, afterwards = (failing, []) if args.seed is None else ([], failing)
            args.seed = args.seed or 0
            search = SearchOptions(
                args.seconds or problem.budgets.search_seconds,
                args.seed,
                progress=progress,
                finds_all=args.all,
                is_deadline=bool(args.seconds),
            )
            tests = chain(first, map(load, stored.shortest_first()))
            result = job.run(search, tests, afterwards, lambda best: show(faults.preview(best)))
            outcome = faults.Report(
                args, problem, judge, result.findings, not result.is_interrupted, package
            )
            summary = problem.reporter.summarize(result)
        if not result.findings:
            notes += _pass_notes(result, builds[0], len(stored.tests), summary.slowest)
        notes += summary.notes + report.package_notes(defaults, problem, stored, args)
        notes += report.skipped_lines(stored.skipped) + problem.reporter.notes()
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
            "last_counterexample": last and last[1].value,
            **summary.data,
        }
        title = f"fxx stress: {builds[0].name}"
        effort = f"found after {counted(result.tests, 'test')} in {result.search_seconds:.2f} s"
        no_fault_lines = _describe_pass(result, summary.largest, args.seed)
        code = outcome.emit(title, effort, no_fault_lines, notes, _replay(args, result), data)
    if code == cli.NO_FAULT and result.doubt:
        return cli.INTERRUPTED if result.is_interrupted else cli.UNDECIDED
    return code


def _last_time(verdict: Verdict) -> str:
    if verdict is Verdict.AC:
        return "The last counterexample is fixed."
    if verdict is Verdict.UNDECIDED:
        return "It keeps to the limits on the last counterexample, but the output was not judged."
    return f"It still fails the last counterexample, with {verdict.value}."


def _replay(args: Namespace, result: Stress[Input]) -> str:
    words = [*problems.replay_words(args), "--seed", str(args.seed)]
    # Only --seconds takes a replay beyond both the minimum and the default time.
    if args.seconds and result.tests >= result.minimum:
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
        heading = f"UNDECIDED: no fault was found, but {result.doubt}" + "." * (not result.disputes)
    elif result.search.compares_outputs:
        heading = f"AC on {counted(result.compared, 'compared test')}, up to {largest}."
    else:
        heading = f"No crash and no limit exceeded on {tests}. Outputs were not judged."
    time, memory = report.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    cases = f" and {result.cases:,} cases" if result.cases > result.tests else ""
    effort = f"It ran {tests}{cases} in {result.search_seconds:.1f} s (seed {seed})."
    worst = f"Worst time {time}, worst memory {memory}."
    advice = "Passing is not a proof. To search further, pass --seconds inf or another --seed."
    return [heading, f"{effort} {worst}", *([] if result.doubt else [advice])]


def _pass_notes(result: Stress[Input], program: Program, tests: int, slowest: str) -> list[str]:
    notes = []
    if runs := result.unconfirmed:
        notes.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if result.is_cut_short and result.has_deadline and not result.doubt:
        notes.append(
            "The deadline cut the search short, so large or slow inputs may not have been tried. "
            "For the full search, leave out --seconds."
        )
    if tests and not (result.skipped_stored_tests or result.is_interrupted):
        notes.append(f"It passed the {counted(tests, 'stored test')}.")
    if result.fork_server_differed:
        notes.append("The fork server and a normal run disagreed, so only normal runs count.")
    elif forked := result.forked.tests:
        notes.append(f"{counted(forked, 'small test')} ran only in the fork server.")
    if slowest:
        notes.append(f"The slowest input: {slowest}.")
    if result.stage_note:
        notes.append(result.stage_note)
    return notes + report.pass_notes(program)
