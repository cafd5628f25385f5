"""Grade judge data: illegal inputs, wrong answers, and wrong solutions that pass.

The data is a folder or a zip of inputs and their answers, under any names.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from reference.judge_format import format_input
from verify.cli import bounds, exits, options
from verify.cli.report.data_text import skipped_json, skipped_lines, subtasks_json
from verify.cli.report.output import columns, emit, progress_bar
from verify.cli.report.text import counted
from verify.formats.read import read_tests
from verify.formats.scores import score
from verify.hdu5945.bounds import from_note
from verify.hdu5945.game import GAME
from verify.hdu5945.proof.proved import require_proved
from verify.hdu5945.stored import Review, recognise, review
from verify.jobs.audit import Audit, Grade, Trying, audit
from verify.running.verdicts import Verdict

EXAMPLE = "fxx audit data --against suspect.cpp"
_LEGEND = "W wrong answer, T time, M memory, R crash, O output; . passed; blank: not run after a T"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DIR", help="a folder or a zip")
    options.add_against(parser, "try these as well as the built-in wrong solutions")
    bounds.add_argument(parser, "those stored with the data, or the statement's")
    options.add_json(parser)


def run(args: Namespace) -> int:
    require_proved()  # Every verdict rests on the interval solver's answers.
    found = read_tests(args.data, recognise)
    terms = from_note(found.note, bounds.given(args))
    # Without each subtask's bounds, a solution that passes one may be right there.
    subtasks = found.subtasks if len(found.subtasks) == len(terms.subtasks) else ()
    held = dict.fromkeys((test.input.name for test in found.tests), terms.bounds)
    groups = list(zip((each.tests for each in subtasks), terms.subtasks, strict=False))
    checked = review(found.tests, held | {n: own for names, own in groups[::-1] for n in names})
    parts = [
        Trying({name: checked.legal[name] for name in names if name in checked.legal}, own)
        for names, own in groups or [(tuple(held), terms.bounds)]
    ]
    with progress_bar() as progress:
        # Against no legal file, every solution would be a survivor and nothing would be learnt.
        result = audit(parts, args.against, progress) if checked.legal else Audit([], {})
    survivors = [grade for grade in result.grades if grade.survives]
    scores = {
        grade.solution: score(subtasks, grade.verdicts.keys() - set(grade.killers))
        for grade in result.grades
        if subtasks
    }
    missed, warnings = checked.bounds_missed(terms.bounds), checked.warnings
    warnings += filter(None, [found.unscored])
    data = {
        "files": list(checked.legal),
        "invalid": [asdict(flaw) for flaw in checked.invalid],
        "wrong_answers": [asdict(flaw) for flaw in checked.wrong_answers],
        "survivors": [_survivor_json(grade, bool(subtasks)) for grade in survivors],
        "kills": {grade.solution: grade.killers for grade in result.grades},
        "not_run": [{"solution": name, "cause": cause} for name, cause in result.not_run.items()],
        "bounds_missed": missed,
        "warnings": warnings,
        "subtasks": subtasks_json(found.subtasks),
        "scores": scores,
        "skipped": skipped_json(found.skipped),
    }
    names = list(dict.fromkeys(name for part in parts for name in part.files))
    lines = [*_kill_table(names, result.grades, scores), *_findings(checked, result)]
    lines += [f"Bounds never reached: {', '.join(missed)}"] * bool(missed)
    lines += [f"Warning: {warning}" for warning in warnings]
    emit(args.json, data, [*lines, *skipped_lines(found.skipped), _summary(checked, result)])
    if checked.invalid or checked.wrong_answers or survivors:
        return exits.FAULT
    return exits.UNDECIDED if result.not_run else exits.HOLDS


def _survivor_json(grade: Grade, is_scored: bool) -> dict[str, object]:
    trial = grade.counterexample
    return {
        "solution": grade.solution,
        "fault": grade.fault,
        "subtask": grade.subtask if is_scored else None,
        "input": trial and format_input(trial.input),
        "expected": trial and GAME.expected(trial.input).decode(),
    }


def _kill_table(
    names: Sequence[str], grades: Sequence[Grade], scores: Mapping[str, float]
) -> list[str]:
    if not grades:
        return []
    numbers = [str(number) for number in range(1, len(names) + 1)]
    width = len(numbers[-1])

    def cells(texts: Sequence[str]) -> str:
        return " ".join(text.rjust(width) for text in texts)

    rows = [("file", cells(numbers), "score" * bool(scores))]
    for grade in grades:
        marks = {n: "." if v is Verdict.AC else v.value[0] for n, v in grade.verdicts.items()}
        row = cells([marks.get(name, "") for name in names])
        rows.append((grade.solution, row, str(scores.get(grade.solution, ""))))
    key = [f"{n}: {name}" for n, name in zip(numbers, names, strict=True) if name != f"{n}.in"]
    key += [""] * (-len(key) % 3)
    return [*columns(rows), _LEGEND, *columns([key[i : i + 3] for i in range(0, len(key), 3)]), ""]


def _findings(checked: Review, result: Audit) -> Iterator[str]:
    for label, flaws in ("Illegal", checked.invalid), ("Wrong answer", checked.wrong_answers):
        for flaw in flaws:
            yield f"{label}: {flaw.file}{f', line {flaw.line}' if flaw.line else ''}: {flaw.cause}"
    for grade in result.grades:
        if grade.survives:
            where = f" in subtask {grade.subtask}" if len(result.parts) > 1 else ""
            yield f"Survivor{where}: {grade.solution}" + (f": {grade.fault}" if grade.fault else "")
            if trial := grade.counterexample:
                lines = format_input(trial.input).splitlines()
                yield f"  add this input: {' / '.join(lines)}"
                answers = GAME.expected(trial.input).decode().split()
                yield f"  with the answers: {' / '.join(answers)}"
        elif not grade.killers:
            yield f"Passes: {grade.solution}, and a stress test found no fault. It may be right."
    yield from (f"Not run: {name}: {cause}" for name, cause in result.not_run.items())


def _summary(checked: Review, result: Audit) -> str:
    return (
        f"{counted(len(checked.legal), 'legal file')}, {len(checked.invalid)} illegal, "
        f"{counted(len(checked.wrong_answers), 'wrong answer')}. "
        f"Solutions: {sum(bool(g.killers) and not g.survives for g in result.grades)} killed, "
        f"{sum(grade.survives for grade in result.grades)} survived, {len(result.not_run)} not run."
    )
