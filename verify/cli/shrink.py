"""Find a test that a solution fails, and cut it down to a few numbers.

fxx infers the input format from the tests. An ICPC or Polygon package supplies
its own reference solution and validators, which run in a sandbox. Use --sandbox
for the solution too. If a problem.py lies beside the solution, fxx uses it, and
the `samples` folder beside it.
"""

import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from verify import cli
from verify.cli import faults, options, output, problems, programs, report, shorthand
from verify.engine.oracle import Input
from verify.engine.trials import Judge
from verify.formats.stored import TestSet
from verify.jobs.shrink import Shrunk, shrink
from verify.running.pool import Pool
from verify.text import counted

EXAMPLE = "fxx shrink mine.cpp 17.in --reference theirs.cpp --tests samples"
_DEFAULT_SECONDS = 60


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    add = parser.add_argument
    add(
        "data",
        nargs="?",
        type=Path,
        metavar="TESTS",
        help="one input, a folder, a zip or a package",
    )
    options.add_tests(parser, "SAMPLES", "more tests, to infer the input format from")
    problems.add_bounds(parser, are_stored=True)
    options.add_seconds(parser, "how many seconds to shrink", _DEFAULT_SECONDS)
    faults.add_arguments(parser)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("shrink")
    notes = shorthand.complete(args)
    with Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        with output.live_display() as (progress, show):
            loading = problems.chosen(
                args,
                [args.data, *args.tests],
                needs_reference=True,
                always_shrinks_text=True,
                samples=args.tests,
                progress=progress,
            )
            chosen = stack.enter_context(loading)
            defaults, samples, ruling = chosen.limits, TestSet([], {}), None
            for path in args.tests:
                more, _ = chosen.find_tests(path, None)
                samples, ruling = samples.joined_with(more), path if more.has_rules else ruling
            stored, problem = chosen.find_tests(args.data, None)
            paths = [args.data, *args.tests, *stored.paths(), *samples.paths()]
            builds, judge = (
                programs.builds(args, problem, progress, paths),
                Judge(problem.oracle, pool),
            )
            faults.require_writable_outputs(args, builds[0], paths)
            for (
                test
            ) in samples.tests:  # If --tests is a package with solutions, check only samples.
                if test.is_sample or not (samples.programs and samples.programs.submissions):
                    problem.reader.admit(test)
            started, tests = time.monotonic(), stored.shortest_first()
            result = shrink(
                problem,
                judge,
                builds,
                tests,
                args.seconds,
                progress,
                lambda best: show(faults.preview(best)),
            )
            seconds = time.monotonic() - started
            findings = [result.finding] if result.finding else []
            outcome = faults.Report(
                args,
                problem,
                judge,
                findings,
                not result.is_interrupted,
                args.data if stored.has_rules else ruling,
            )
        package = samples if samples.programs else stored
        notes += result.notes + report.package_notes(defaults, problem, package, args)
        notes += report.skipped_lines(stored.skipped) + problem.reporter.notes()
        doubt = _doubt(result, stored.missing)
        words = [
            problems.as_word(args.data),
            *problems.replay_words(args),
            *["--plain"] * args.plain,
        ]
        words += ["--seconds", f"{args.seconds:g}"] if args.seconds != _DEFAULT_SECONDS else []
        code = outcome.emit(
            f"fxx shrink: {builds[0].name}",
            f"from {result.test} in {seconds:.1f} s",
            doubt or [_describe_pass(result)],
            notes + ([] if findings else report.pass_notes(builds[0])),
            faults.replay(args, "shrink", words),
            {
                "verdict": "UNDECIDED" if doubt else "AC",
                "files": result.files,
                "unanswered": result.unanswered,
                "test": result.test,
            },
        )
    return cli.UNDECIDED if code == cli.NO_FAULT and doubt else code


def _doubt(result: Shrunk[Input], missing: str | None) -> list[str]:
    """Return the lines that explain why a run with no failure is undecided, or [] if it is not."""
    if result.slow:
        return [f"UNDECIDED: no test is known to fail. {result.slow}"]
    if result.unanswered:
        share = f"{result.unanswered:,} of the {result.files:,} tests"
        tests = share if result.files > 1 else "the test"
        return [
            f"UNDECIDED: fxx has no answer for {tests}, so it cannot tell if the output is right.",
            "The solution did not crash or go over a limit.",
            "Add an answer file, or give a --reference that can solve the test in 10 s.",
        ]
    return [f"UNDECIDED: no test failed, but {missing}."] if missing else []


def _describe_pass(result: Shrunk[Input]) -> str:
    if result.files == 1:
        return "Nothing to shrink: the solution does not fail the test."
    return f"Nothing to shrink: the solution fails none of the {counted(result.files, 'test')}."
