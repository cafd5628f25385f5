"""Find a test that a solution fails, and cut it down to a few numbers.

fxx infers the input format from the tests. An ICPC or Polygon package supplies
its own reference solution and validators, which run in a sandbox. Use --sandbox
for the solution too.
"""

import time
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from verify import cli
from verify.cli import faults, options, output, problems, programs, report
from verify.engine.oracle import Input
from verify.engine.trials import Judge
from verify.errors import Refused
from verify.formats.stored import TestSet
from verify.jobs.shrink import Shrunk, shrink
from verify.running.pool import Pool
from verify.text import counted

EXAMPLE = "fxx shrink mine.cpp 17.in --reference theirs.cpp --tests samples"
_DEFAULT_SECONDS = 60


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    add = parser.add_argument
    add("data", type=Path, metavar="TESTS", help="one input, a folder, a zip or a package")
    add("--tests", type=Path, metavar="SAMPLES", help="more tests, to infer the input format from")
    problems.add_bounds(parser, are_stored=True)
    options.add_seconds(parser, "shrink", _DEFAULT_SECONDS)
    faults.add_arguments(parser)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("shrink")
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    with output.progress_bar() as progress, Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        loading = problems.chosen(
            args,
            [args.data, args.tests],
            needs_reference=True,
            always_shrinks_text=True,
            samples=args.tests,
            progress=progress,
        )
        chosen = stack.enter_context(loading)
        defaults = chosen.limits
        samples = chosen.find_tests(args.tests, None)[0] if args.tests else TestSet([], {})
        stored, problem = chosen.find_tests(args.data, None)
        paths = [args.data, *filter(None, [args.tests]), *stored.paths(), *samples.paths()]
        builds, judge = programs.builds(args, problem, progress, paths), Judge(problem.oracle, pool)
        faults.require_writable_outputs(args, builds[0], paths)
        for test in samples.tests:  # If --tests is a package with solutions, check only samples.
            if test.is_sample or not (samples.programs and samples.programs.submissions):
                problem.reader.admit(test)
        started = time.monotonic()
        result = shrink(problem, judge, builds, stored.shortest_first(), args.seconds, progress)
        seconds = time.monotonic() - started
        findings = [result.finding] if result.finding else []
        outcome = faults.Report(args, problem, judge, findings, may_run=not result.is_interrupted)
        package = samples if samples.programs else stored
        notes = result.notes + report.package_notes(defaults, problem, package, args)
        notes += report.skipped_lines(stored.skipped) + problem.reporter.notes()
    doubt = _doubt(result, stored.missing)
    words = [problems.as_word(args.data), *problems.replay_words(args), *["--plain"] * args.plain]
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
