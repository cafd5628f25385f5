"""Check tests for illegal inputs, wrong answers and wrong solutions that pass.

A test "kills" a solution that fails it. A "survivor" is a wrong solution that
no test kills. A problem package's programs run in a sandbox, but the solutions
that you pass to --against do not.
"""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report, sandboxing
from verify.cli.report import as_text
from verify.errors import Refused
from verify.formats.read import is_one_file
from verify.formats.write import add_test
from verify.jobs.audit import Audit, Auditor, Grade
from verify.running.verdicts import Verdict
from verify.text import WIDTH, abridged, columns, counted, decoded, grid, is_abridged, one_line

EXAMPLE = "fxx audit data --against suspect.cpp"
_LEGEND = ". pass, W wrong answer, R crash, T/M/O time/memory/output, ? undecided, blank: not run"
_MARKS = {Verdict.AC: ".", Verdict.UNDECIDED: "?"}
_NO_SEARCH = "To search for a test that it fails, fxx needs new inputs and a right solution"
_ANOTHER_PROBLEM = (
    "The tests were checked as inputs of HDU 5945. For another problem, pass --plain or --problem."
)
_MAX_WIDTH = 160  # If the table would be wider than this, it is narrowed to one character per test.
_TESTS_PER_ROW = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DIR", help="a folder, a zip or a package")
    options.add_against(parser, "solutions to try, besides the package's or fxx's own")
    problems.add_bounds(parser, are_stored=True)
    programs.add_limits(parser)
    programs.add_python(parser)
    sandboxing.add_no_sandbox(parser, "a package's programs")
    parser.add_argument("--save", type=Path, metavar="DIR", help="save the suggested tests in DIR")
    options.add_json(parser)
    problems.add_arguments(parser, plain=True)


def run(args: Namespace) -> int:
    programs.require_support("audit")
    if is_one_file(args.data):
        raise Refused(f"{args.data} is neither a folder nor a readable zip")
    if args.save:
        args.save.mkdir(parents=True, exist_ok=True)
    with (
        output.progress_bar() as progress,
        problems.chosen(args, [args.data], needs_reference=True, progress=progress) as chosen,
    ):
        defaults = chosen.limits
        stored, problem = chosen.find_tests(args.data, None)
        progress("trying to make new inputs", 0)
        problem = problem.with_new_inputs(is_required=False)
        limits = problem.limits.overridden(args.time_limit, args.memory_limit)
        sandbox, building = sandboxing.for_others(args), programs.building(args, problem)
        auditor = Auditor(
            problem, stored, limits, bool(args.time_limit), progress, sandbox, building
        )
        result = auditor.audit(args.against)
        notes = problem.reporter.notes() + report.package_notes(defaults, problem, stored, args)
        if result.invalid and not result.legal and problem.rules.is_validator_built_in:
            notes.append(_ANOTHER_PROBLEM)
    survivors = [grade for grade in result.grades if grade.survives]

    def save() -> None:
        tests = {new.input: new.expected for grade in survivors if (new := grade.counterexample)}
        for text, expected in tests.items() if args.save else ():
            notes.append(f"Saved {' '.join(map(str, add_test(args.save, text, expected)))}")

    written = output.attempt(save, f"the tests could not be saved in {args.save}")
    data = {
        "files": result.legal,
        "validated": result.is_validated,
        "invalid": [asdict(flaw) for flaw in result.invalid],
        "wrong_answers": [asdict(flaw) for flaw in result.wrong_answers],
        "survivors": [_survivor_json(grade) for grade in survivors],
        "mismatches": [{"solution": n, "cause": why} for n, why in result.mismatches.items()],
        "disagreements": [
            {"input": test.input, "outputs": {n: as_text(out) for n, out in test.outputs.items()}}
            for test in result.disagreements
        ],
        "kills": {grade.solution: grade.killers for grade in result.grades},
        "not_run": [{"solution": name, "cause": cause} for name, cause in result.not_run.items()],
        "undecided": result.undecided,
        "bounds_missed": result.bounds_missed,
        "warnings": result.warnings,
        "notes": notes,
        "subtasks": report.subtasks_json(stored.subtasks),
        "scores": result.scores,
        "skipped": report.skipped_json(stored.skipped),
    }
    lines = [*_kill_table(result), *_findings(result), *notes]
    output.emit(args.json, data, [*lines, *report.skipped_lines(stored.skipped), _summary(result)])
    if not written:
        return cli.NOT_DONE
    has_bad_test = result.invalid or result.wrong_answers
    if has_bad_test or survivors or result.mismatches or result.disagreements:
        return cli.FAULT
    return cli.UNDECIDED if result.not_run or result.undecided else cli.NO_FAULT


def _survivor_json(grade: Grade) -> dict[str, object]:
    new_test = grade.counterexample
    expected = new_test.expected if new_test else None
    return {
        "solution": grade.solution,
        "fault": grade.fault,
        "declared": grade.declared,
        "subtask": grade.subtask,
        "verdict": new_test and new_test.verdict.value,
        "input": new_test and new_test.input,
        "expected": None if expected is None else decoded(expected),
    }


def _kill_table(result: Audit) -> Iterator[str]:
    """Yield a table of verdicts, with a row for each solution and a column for each test."""
    if not result.grades:
        return
    names = result.legal
    label_width = max(len(grade.solution) for grade in result.grades)
    width = len(str(len(names))) + 1
    width = width if label_width + width * len(names) <= _MAX_WIDTH else 1
    for start in range(0, len(names), _TESTS_PER_ROW):
        block = names[start : start + _TESTS_PER_ROW]
        step = 1 if width > 1 else 10
        numbers = (str(start + n + 1) for n in range(0, len(block), step))
        ruler = "".join(n.rjust(width) if width > 1 else n.ljust(step) for n in numbers)
        is_last = start + _TESTS_PER_ROW >= len(names)
        rows = [("test", ruler[width > 1 :], "score" if result.scores and is_last else "")]
        for grade in result.grades:
            marks = {n: _MARKS.get(v, v.value[0]) for n, v in grade.verdicts.items()}
            row = "".join(marks.get(name, "").rjust(width) for name in block)[width > 1 :]
            rows.append((grade.solution, row, str(result.scores.get(grade.solution, "")) * is_last))
        yield from columns(rows)
        yield from [] if is_last else [""]
    yield _LEGEND
    # List the tests' names. Under a narrowed table, list only each solution's first failed test.
    shown = {n for g in result.grades for n in g.killers[:1]} if width == 1 else set(names)
    key = [f"{n}: {name}" for n, name in enumerate(names, 1) if name in shown and name != f"{n}.in"]
    yield from grid(key, across=max(1, min(3, WIDTH // max(map(len, key), default=1))))
    yield ""


def _findings(result: Audit) -> Iterator[str]:
    for label, flaws in ("Illegal", result.invalid), ("Wrong answer", result.wrong_answers):
        for flaw in flaws:
            yield f"{label}: {flaw.file}{f', line {flaw.line}' if flaw.line else ''}: {flaw.cause}"
    yield from (f"Not as declared: {name}: {why}" for name, why in result.mismatches.items())
    for test in result.disagreements:
        yield "Disagreement: one of these outputs is wrong, or the input should be illegal."
        yield f"  input: {_in_a_line(test.input)}"
        yield from columns([(name, one_line(out)) for name, out in test.outputs.items()], "  ")
    for grade in (grade for grade in result.grades if grade.survives):
        where = f" in subtask {grade.subtask}" if grade.subtask else ""
        yield f"Survivor{where}: {grade.solution}" + (f": {grade.fault}" if grade.fault else "")
        if new_test := grade.counterexample:
            yield f"  add this input: {_in_a_line(new_test.input)}"
            if new_test.expected is not None:
                basis = f" (by {new_test.basis})" if new_test.basis else ""
                yield f"  with the answers: {_in_a_line(decoded(new_test.expected))}{basis}"
            yield " ".join([f"  it gets {new_test.verdict.value} there.", *new_test.causes])
        elif grade.declared:
            search = "A stress test found no fault" if grade.was_searched else _NO_SEARCH
            yield f"  It is filed under {grade.declared}, and passes every test. {search}."
    passing = [grade for grade in result.grades if not (grade.killers or grade.survives)]
    if names := ", ".join(grade.solution for grade in passing if grade.was_searched):
        yield from textwrap.wrap(f"No fault found by the data or a stress test: {names}", WIDTH)
    if names := ", ".join(grade.solution for grade in passing if not grade.was_searched):
        yield from textwrap.wrap(f"No fault found by the data (not stress-tested): {names}", WIDTH)
    yield from (f"Not run: {name}: {cause}" for name, cause in result.not_run.items())
    yield from (f"Undecided: {reason}" for reason in result.undecided)
    if result.bounds_missed:
        yield f"Bounds never reached: {', '.join(result.bounds_missed)}"
    yield from (f"Warning: {warning}" for warning in result.warnings)


def _in_a_line(text: str) -> str:
    hint = " (shortened: --save or --json gives all of it)" if is_abridged(text) else ""
    return " / ".join(abridged(text)) + hint


def _summary(result: Audit) -> str:
    grades, tests = result.grades, counted(len(result.legal), "legal test")
    if not result.is_validated:
        tests = f"{counted(len(result.legal), 'test')} (legality was not checked)"
    if result.is_validated or result.invalid:
        tests += f", {len(result.invalid)} illegal"
    passing = sum(not (grade.killers or grade.survives) for grade in grades)
    return (
        f"{tests}, {counted(len(result.wrong_answers), 'wrong answer')}. "
        f"Solutions: {sum(bool(g.killers) and not g.survives for g in grades)} killed, "
        f"{sum(grade.survives for grade in grades)} survived, "
        f"{f'{passing} with no fault found, ' if passing else ''}{len(result.not_run)} not run."
    )
