"""Grade judge data: illegal inputs, wrong answers, and wrong solutions that pass.

The data is a folder or a zip of inputs and their answers, under any names.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from verify import cli
from verify.cli import options, output, problems, programs, report
from verify.engine.problem import Input
from verify.errors import Refused
from verify.formats.read import is_one_file
from verify.jobs.audit import Audit, Grade, audit
from verify.running.verdicts import Verdict
from verify.text import columns, counted, decoded, grid

EXAMPLE = "fxx audit data --against suspect.cpp"
_LEGEND = "W wrong answer, T time, M memory, R crash, O output; . passed; blank: not run after a T"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DIR", help="a folder or a zip")
    options.add_against(parser, "try these as well as the built-in wrong solutions")
    problems.add_bounds(parser, are_stored=True)
    options.add_json(parser)


def run(args: Namespace) -> int:
    programs.require_support("audit")
    if is_one_file(args.data):
        raise Refused(f"{args.data} is neither a folder nor a readable zip")
    with output.progress_bar() as progress, problems.chosen(args) as chosen:
        found, problem = chosen.find_tests(args.data, None)
        result = audit(problem, found, args.against, progress)
    survivors = [grade for grade in result.grades if grade.survives]
    data = {
        "files": list(result.legal),
        "invalid": [asdict(flaw) for flaw in result.invalid],
        "wrong_answers": [asdict(flaw) for flaw in result.wrong_answers],
        "survivors": [_survivor_json(grade, bool(result.scores)) for grade in survivors],
        "kills": {grade.solution: grade.killers for grade in result.grades},
        "not_run": [{"solution": name, "cause": cause} for name, cause in result.not_run.items()],
        "bounds_missed": result.bounds_missed,
        "warnings": result.warnings,
        "subtasks": report.subtasks_json(found.subtasks),
        "scores": result.scores,
        "skipped": report.skipped_json(found.skipped),
    }
    lines = [*_kill_table(result), *_findings(result), *report.skipped_lines(found.skipped)]
    output.emit(args.json, data, [*lines, _summary(result)])
    if result.invalid or result.wrong_answers or survivors:
        return cli.FAULT
    return cli.UNDECIDED if result.not_run else cli.HOLDS


def _survivor_json(grade: Grade[Input], is_scored: bool) -> dict[str, object]:
    trial = grade.counterexample
    return {
        "solution": grade.solution,
        "fault": grade.fault,
        "subtask": grade.subtask if is_scored else None,
        "input": trial and trial.problem.text(trial.input),
        "expected": trial and decoded(trial.expected or b""),
    }


def _kill_table(result: Audit[Input]) -> list[str]:
    if not result.grades:
        return []
    names = list(dict.fromkeys(name for part in result.parts for name in part))
    numbers = [str(number) for number in range(1, len(names) + 1)]

    def cells(texts: list[str]) -> str:
        return " ".join(text.rjust(len(numbers[-1])) for text in texts)

    rows = [("file", cells(numbers), "score" if result.scores else "")]
    for grade in result.grades:
        marks = {n: "." if v is Verdict.AC else v.value[0] for n, v in grade.verdicts.items()}
        row = cells([marks.get(name, "") for name in names])
        rows.append((grade.solution, row, str(result.scores.get(grade.solution, ""))))
    key = [f"{n}: {name}" for n, name in zip(numbers, names, strict=True) if name != f"{n}.in"]
    return [*columns(rows), _LEGEND, *grid(key, across=3), ""]


def _findings(result: Audit[Input]) -> Iterator[str]:
    for label, flaws in ("Illegal", result.invalid), ("Wrong answer", result.wrong_answers):
        for flaw in flaws:
            yield f"{label}: {flaw.file}{f', line {flaw.line}' if flaw.line else ''}: {flaw.cause}"
    for grade in result.grades:
        if grade.survives:
            where = f" in subtask {grade.subtask}" if len(result.parts) > 1 else ""
            yield f"Survivor{where}: {grade.solution}" + (f": {grade.fault}" if grade.fault else "")
            if trial := grade.counterexample:
                lines = trial.problem.text(trial.input).splitlines()
                yield f"  add this input: {' / '.join(lines)}"
                answers = decoded(trial.expected or b"").split()
                yield f"  with the answers: {' / '.join(answers)}"
        elif not grade.killers:
            yield f"Passes: {grade.solution}, and a stress test found no fault. It may be right."
    yield from (f"Not run: {name}: {cause}" for name, cause in result.not_run.items())
    if result.bounds_missed:
        yield f"Bounds never reached: {', '.join(result.bounds_missed)}"
    yield from (f"Warning: {warning}" for warning in result.warnings)


def _summary(result: Audit[Input]) -> str:
    return (
        f"{counted(len(result.legal), 'legal file')}, {len(result.invalid)} illegal, "
        f"{counted(len(result.wrong_answers), 'wrong answer')}. "
        f"Solutions: {sum(bool(g.killers) and not g.survives for g in result.grades)} killed, "
        f"{sum(grade.survives for grade in result.grades)} survived, {len(result.not_run)} not run."
    )
