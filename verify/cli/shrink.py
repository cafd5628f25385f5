"""Find a test that a solution fails, and cut it down to a few numbers.

The input's format is inferred from the tests. An ICPC or Polygon package brings
its own reference and validators. They run in a sandbox, and the solution
does only with --sandbox.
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
_SECONDS = 60


def add_arguments(parser: ArgumentParser) -> None:
    programs.add_arguments(parser)
    parser.add_argument(
        "data", type=Path, metavar="TESTS", help="one input, a folder, a zip or a package"
    )
    parser.add_argument(
        "--tests", type=Path, metavar="SAMPLES", help="more tests, to learn the format from"
    )
    problems.add_bounds(parser, are_stored=True)
    options.add_seconds(parser, "shrink", _SECONDS)
    faults.add_arguments(parser)
    problems.add_arguments(parser, plain=True, generator=False)


def run(args: Namespace) -> int:
    programs.require_support("shrink")
    if args.solution is None and not args.cmd:
        raise Refused("give a SOLUTION file or --cmd 'COMMAND', and the TESTS")
    more = args.tests
    with output.progress_bar() as progress, Pool(args.jobs) as pool, ExitStack() as stack:
        pool.start()
        chosen = stack.enter_context(
            problems.chosen(args, [args.data, more], shrinks=True, progress=progress)
        )
        defaults = chosen.limits
        samples = chosen.find_tests(more, None)[0] if more else TestSet([], {})
        found, problem = chosen.find_tests(args.data, None)
        given = [args.data, *filter(None, [more]), *found.paths(), *samples.paths()]
        builds, judge = programs.builds(args, problem, progress, given), Judge(problem.oracle, pool)
        faults.require_room(args, builds[0], given)
        for test in samples.tests:
            if test.is_sample or not (samples.programs and samples.programs.submissions):
                problem.reader.admit(test)
        started = time.monotonic()
        result = shrink(problem, judge, builds, found.shortest_first(), args.seconds, progress)
        seconds = time.monotonic() - started
        findings = [result.finding] if result.finding else []
        shown = faults.Report(args, problem, judge, findings, may_run=not result.is_interrupted)
        ruling = samples if samples.programs else found
        notes = result.notes + report.package_notes(defaults, problem, ruling, args)
        notes += report.skipped_lines(found.skipped) + problem.reporter.notes()
    doubt = _doubt(result, found.missing)
    own = [problems.as_word(args.data), *problems.replay_words(args), *["--plain"] * args.plain]
    own += ["--seconds", f"{args.seconds:g}"] if args.seconds != _SECONDS else []
    code = shown.emit(
        f"fxx shrink: {builds[0].name}",
        f"from {result.test} in {seconds:.1f} s",
        doubt or [_describe_pass(result)],
        notes + ([] if findings else report.pass_notes(builds[0])),
        faults.replay(args, "shrink", own),
        {
            "verdict": "UNDECIDED" if doubt else "AC",
            "files": result.files,
            "unanswered": result.unanswered,
            "test": result.test,
        },
    )
    return cli.UNDECIDED if code == cli.HOLDS and doubt else code


def _doubt(result: Shrunk[Input], missing: str | None) -> list[str]:
    """Why it is no pass if no test fails."""
    if result.slow:
        return [f"UNDECIDED: no test is known to fail. {result.slow}"]
    if result.unanswered:
        tests = f"{result.unanswered:,} of the {result.files:,} tests" * (result.files > 1)
        return [
            f"UNDECIDED: no output was judged for {tests or 'the test'}, for want of an answer.",
            "The solution did not crash or go over a limit.",
            "Add an answer file, or give a --reference that can solve the test in 10 s.",
        ]
    return [f"UNDECIDED: it fails no test that is there, but {missing}."] if missing else []


def _describe_pass(result: Shrunk[Input]) -> str:
    if result.files == 1:
        return "Nothing to shrink: it does not fail the test."
    return f"Nothing to shrink: it fails none of the {counted(result.files, 'test')}."
