"""Grade judge data: illegal inputs, wrong answers, and wrong solutions that pass.

The data is a package, or a folder or a zip of inputs and their answers, under any names.
A package's programs run in a sandbox. Those of --against run with your rights.
"""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report, sandboxing
from verify.errors import Refused
from verify.formats.read import is_one_file
from verify.formats.write import add_test
from verify.jobs.audit import Audit, Auditor, Grade
from verify.running.verdicts import Verdict
from verify.text import WIDTH, abridged, columns, counted, decoded, grid, is_abridged, one_line

EXAMPLE = "fxx audit data --against suspect.cpp"
_LEGEND = "W wrong answer, T time, M memory, R crash, O output; . passed; blank: not run after a T"
_MARKS = {Verdict.AC: ".", Verdict.UNDECIDED: "?"}
_NO_SEARCH = "To search for a test to add needs a --problem, and a solution to trust"
_ANOTHER_PROBLEM = (
    "The tests were held to the rules of HDU 5945. For another problem, pass --plain or --problem."
)
# A table that would be wider than this has one character for each test, and so many to a line.
_MAX_WIDTH, _ACROSS = 160, 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DIR", help="a folder or a zip")
    options.add_against(parser, "try these as well as the zoo's, or the package's own")
    problems.add_bounds(parser, are_stored=True)
    programs.add_limits(parser)
    programs.add_python(parser)
    sandboxing.add_no_sandbox(parser, "a package's programs")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each test to add there")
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
        problems.chosen(args, [args.data], audits=True, progress=progress) as chosen,
    ):
        defaults = chosen.limits
        found, problem = chosen.find_tests(args.data, None)
        limits = problem.limits.overridden(args.time_limit, args.memory_limit)
        sandbox, building = sandboxing.for_others(args), programs.building(args, problem)
        auditor = Auditor(
            problem, found, limits, bool(args.time_limit), progress, sandbox, building
        )
        result = auditor.audit(args.against)
        notes = problem.reporter.notes() + report.package_notes(defaults, problem, found, args)
        if result.invalid and not result.legal and problem.rules.is_validator_built_in:
            notes.append(_ANOTHER_PROBLEM)
    survivors = [grade for grade in result.grades if grade.survives]

    def save() -> None:
        tests = {e.input: e.expected for grade in survivors if (e := grade.counterexample)}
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
            {"input": tie.input, "outputs": {n: report.as_text(o) for n, o in tie.outputs.items()}}
            for tie in result.disagreements
        ],
        "kills": {grade.solution: grade.killers for grade in result.grades},
        "not_run": [{"solution": name, "cause": cause} for name, cause in result.not_run.items()],
        "undecided": result.undecided,
        "bounds_missed": result.bounds_missed,
        "warnings": result.warnings,
        "notes": notes,
        "subtasks": report.subtasks_json(found.subtasks),
        "scores": result.scores,
        "skipped": report.skipped_json(found.skipped),
    }
    lines = [*_kill_table(result), *_findings(result), *notes, *report.skipped_lines(found.skipped)]
    output.emit(args.json, data, [*lines, _summary(result)])
    if not written:
        return cli.NOT_DONE
    if (
        result.invalid
        or result.wrong_answers
        or survivors
        or result.mismatches
        or result.disagreements
    ):
        return cli.FAULT
    return cli.UNDECIDED if result.not_run or result.undecided else cli.HOLDS


def _survivor_json(grade: Grade) -> dict[str, object]:
    found = grade.counterexample
    return {
        "solution": grade.solution,
        "fault": grade.fault,
        "declared": grade.declared,
        "subtask": grade.subtask,
        "verdict": found and found.verdict.value,
        "input": found and found.input,
        "expected": decoded(found.expected) if found and found.expected is not None else None,
    }


def _kill_table(result: Audit) -> Iterator[str]:
    if not result.grades:
        return
    names = result.legal
    width, labels = len(str(len(names))) + 1, max(len(each.solution) for each in result.grades)
    width = width if labels + width * len(names) <= _MAX_WIDTH else 1
    for start in range(0, len(names), _ACROSS):
        some = names[start : start + _ACROSS]
        step = 1 if width > 1 else 10
        numbers = (str(start + n + 1) for n in range(0, len(some), step))
        ruler = "".join(n.rjust(width) if width > 1 else n.ljust(step) for n in numbers)
        is_last = start + _ACROSS >= len(names)
        rows = [("file", ruler[width > 1 :], "score" if result.scores and is_last else "")]
        for grade in result.grades:
            marks = {n: _MARKS.get(v, v.value[0]) for n, v in grade.verdicts.items()}
            row = "".join(marks.get(name, "").rjust(width) for name in some)[width > 1 :]
            rows.append((grade.solution, row, str(result.scores.get(grade.solution, "")) * is_last))
        yield from columns(rows)
        yield from [] if is_last else [""]
    yield _LEGEND
    # Of many, only each solution's first killer is worth its name.
    shown = {n for g in result.grades for n in g.killers[:1]} if width == 1 else set(names)
    key = [f"{n}: {name}" for n, name in enumerate(names, 1) if name in shown and name != f"{n}.in"]
    yield from grid(key, across=max(1, min(3, WIDTH // max(map(len, key), default=1))))
    yield ""


def _findings(result: Audit) -> Iterator[str]:
    for label, flaws in ("Illegal", result.invalid), ("Wrong answer", result.wrong_answers):
        for flaw in flaws:
            yield f"{label}: {flaw.file}{f', line {flaw.line}' if flaw.line else ''}: {flaw.cause}"
    yield from (f"Not as declared: {name}: {why}" for name, why in result.mismatches.items())
    for tie in result.disagreements:
        yield "Disagreement: the outputs below differ. A --reference would show which is wrong."
        yield f"  input: {_in_a_line(tie.input)}"
        yield from columns([(n, one_line(said)) for n, said in tie.outputs.items()], "  ")
    for grade in (each for each in result.grades if each.survives):
        where = f" in subtask {grade.subtask}" if grade.subtask else ""
        yield f"Survivor{where}: {grade.solution}" + (f": {grade.fault}" if grade.fault else "")
        if found := grade.counterexample:
            yield f"  add this input: {_in_a_line(found.input)}"
            if found.expected is not None:
                basis = f" (by {found.basis})" if found.basis else ""
                yield f"  with the answers: {_in_a_line(decoded(found.expected))}{basis}"
            yield " ".join([f"  it gets {found.verdict.value} there.", *found.causes])
        elif grade.declared:
            search = "A stress test found no fault" if grade.was_searched else _NO_SEARCH
            yield f"  It is filed under {grade.declared}, and passes every test. {search}."
    passing = [each for each in result.grades if not (each.killers or each.survives)]
    if names := ", ".join(each.solution for each in passing if each.was_searched):
        yield from textwrap.wrap(f"Not refuted, by the data or a stress test: {names}", WIDTH)
    if names := ", ".join(each.solution for each in passing if not each.was_searched):
        yield from textwrap.wrap(f"Not refuted by the data alone: {names}", WIDTH)
    yield from (f"Not run: {name}: {cause}" for name, cause in result.not_run.items())
    yield from (f"Undecided: {each}" for each in result.undecided)
    if result.bounds_missed:
        yield f"Bounds never reached: {', '.join(result.bounds_missed)}"
    yield from (f"Warning: {warning}" for warning in result.warnings)


def _in_a_line(text: str) -> str:
    whole = " (--save and --json have it whole)" if is_abridged(text) else ""
    return " / ".join(abridged(text)) + whole


def _summary(result: Audit) -> str:
    grades, files = result.grades, counted(len(result.legal), "legal file")
    if not result.is_validated:
        files = f"{counted(len(result.legal), 'file')} not known to be legal"
    passing = sum(not (each.killers or each.survives) for each in grades)
    return (
        f"{files}, {len(result.invalid)} illegal, "
        f"{counted(len(result.wrong_answers), 'wrong answer')}. "
        f"Solutions: {sum(bool(g.killers) and not g.survives for g in grades)} killed, "
        f"{sum(grade.survives for grade in grades)} survived, "
        f"{f'{passing} not refuted, ' if passing else ''}{len(result.not_run)} not run."
    )
