"""Grade judge data: illegal inputs, wrong answers, and wrong solutions that pass.

The data is a folder or a zip of inputs and their answers, under any names.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from reference.judge_format import format_input
from verify.audit.grades import Audit, Grade, audit
from verify.audit.review import Review, review
from verify.cli import exits, options
from verify.cli.report.data_text import skipped_json, skipped_lines
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted
from verify.formats.read import read_tests
from verify.judging.verdicts import Verdict
from verify.problems.hdu5945.stored import recognise

EXAMPLE = "fxx audit data --against suspect.cpp"
_LEGEND = "W wrong answer, T time, M memory, R crash, O output; . passed; blank: not run after a T"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DIR", help="a folder or a zip")
    options.add_against(parser, "try these as well as the built-in wrong solutions")
    options.add_json(parser)


def run(args: Namespace) -> int:
    found = read_tests(args.data, recognise)
    checked = review(found.tests)
    with progress_bar() as progress:
        # Against no legal file, every solution would be a survivor and nothing would be learnt.
        result = audit(checked.legal, args.against, progress) if checked.legal else Audit([], {})
    survivors = [grade for grade in result.grades if grade.survives]
    data = {
        "files": list(checked.legal),
        "invalid": [asdict(flaw) for flaw in checked.invalid],
        "wrong_answers": [asdict(flaw) for flaw in checked.wrong_answers],
        "survivors": [_survivor_json(grade) for grade in survivors],
        "kills": {grade.solution: grade.killers for grade in result.grades},
        "not_run": [{"solution": name, "cause": cause} for name, cause in result.not_run.items()],
        "bounds_missed": checked.bounds_missed(),
        "warnings": checked.warnings,
        "skipped": skipped_json(found.skipped),
    }
    lines = [*_kill_table(list(checked.legal), result.grades), *_findings(checked, result)]
    emit(args.json, data, [*lines, *skipped_lines(found.skipped), _summary(checked, result)])
    if checked.invalid or checked.wrong_answers or survivors:
        return exits.FAULT
    return exits.UNDECIDED if result.not_run else exits.HOLDS


def _survivor_json(grade: Grade) -> dict[str, object]:
    trial = grade.counterexample
    return {
        "solution": grade.solution,
        "fault": grade.fault,
        "input": trial and format_input(trial.input),
        "expected": trial and trial.expected.decode(),
    }


def _kill_table(names: Sequence[str], grades: Sequence[Grade]) -> list[str]:
    if not grades:
        return []
    numbers = [str(number) for number in range(1, len(names) + 1)]
    width = len(numbers[-1])

    def cells(texts: Sequence[str]) -> str:
        return " ".join(text.rjust(width) for text in texts)

    rows = [("file", cells(numbers))]
    for grade in grades:
        marks = ["." if v is Verdict.AC else v.value[0] for v in grade.verdicts.values()]
        rows.append((grade.solution, cells(marks)))
    key = [f"{n}: {name}" for n, name in zip(numbers, names, strict=True) if name != f"{n}.in"]
    key += [""] * (-len(key) % 3)
    return [*columns(rows), _LEGEND, *columns([key[i : i + 3] for i in range(0, len(key), 3)]), ""]


def _findings(checked: Review, result: Audit) -> Iterator[str]:
    for label, flaws in ("Illegal", checked.invalid), ("Wrong answer", checked.wrong_answers):
        for flaw in flaws:
            yield f"{label}: {flaw.file}{f', line {flaw.line}' if flaw.line else ''}: {flaw.cause}"
    for grade in result.grades:
        if grade.survives:
            yield f"Survivor: {grade.solution}" + (f": {grade.fault}" if grade.fault else "")
            if trial := grade.counterexample:
                lines = format_input(trial.input).splitlines()
                yield f"  add this input: {' / '.join(lines)}"
                yield f"  with the answers: {' / '.join(trial.expected.decode().split())}"
        elif not grade.killers:
            yield f"Passes: {grade.solution}, and a stress test found no fault. It may be right."
    yield from (f"Not run: {name}: {cause}" for name, cause in result.not_run.items())
    if missed := checked.bounds_missed():
        yield f"Bounds never reached: {', '.join(missed)}"
    yield from (f"Warning: {warning}" for warning in checked.warnings)


def _summary(checked: Review, result: Audit) -> str:
    return (
        f"{counted(len(checked.legal), 'legal file')}, {len(checked.invalid)} illegal, "
        f"{counted(len(checked.wrong_answers), 'wrong answer')}. "
        f"Solutions: {sum(bool(grade.killers) for grade in result.grades)} killed, "
        f"{sum(grade.survives for grade in result.grades)} survived, {len(result.not_run)} not run."
    )
