"""Format the parts of reports that several commands share. A trial is one judged run."""

from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.stored import Flaw
from verify.engine.trials import Trial, WrongCase
from verify.formats.scoring import Subtask, full_score
from verify.formats.stored import StoredTest, TestSet
from verify.running.model import MIB, DefaultLimits, Program
from verify.running.transcripts import turns
from verify.running.verdicts import Verdict
from verify.text import MAX_QUOTED, Row, abridged, clipped, decoded, labelled

_FAILURES = {
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.RE: "runtime error",
    Verdict.OLE: "output limit exceeded",
}
_MAX_OUTPUT = 65_536  # The most characters of a solution's output in a JSON report.
_STDERR_LINES, _WARNINGS_SHOWN, _WARNING_WIDTH = 7, 3, 300
_SKIPPED_SHOWN = 8  # The most skipped files that a report names for each cause.


def verdict(trial: Trial[Input], disagreement: str | None = None) -> str:
    """Return text such as "WA (wrong answer)". `disagreement` replaces "wrong answer"."""
    meaning = disagreement if trial.verdict is Verdict.WA else None
    return f"{trial.verdict.value} ({meaning or _FAILURES[trial.verdict]})"


def cost(cpu_seconds: float, peak_bytes: int) -> tuple[str, str]:
    return f"{cpu_seconds * 1000:.0f} ms", f"{peak_bytes / MIB:.1f} MB"


def cost_json(cpu_seconds: float, peak_bytes: int) -> dict[str, object]:
    return {"time_ms": round(cpu_seconds * 1000), "memory_kb": peak_bytes // 1024}


def pass_notes(program: Program) -> list[str]:
    advice = "It uses `long`, which has only 32 bits on a judge that runs Windows: try --32-bit."
    warnings = [f"The compiler warns: {warning}" for warning in _warnings(program)]
    return warnings + ([advice] if program.has_wide_long else [])


def as_text(output: bytes) -> str:
    return decoded(output[:MAX_QUOTED])


def texts_json(trial: Trial[Input]) -> dict[str, object]:
    expected = None if trial.run.dialogue else trial.expected
    return {
        "input": trial.oracle.text(trial.input),
        "expected": None if expected is None else decoded(expected),
        "actual": as_text(trial.run.stdout)[:_MAX_OUTPUT],
        "transcript": transcript_json(trial),
    }


def transcript_json(trial: Trial[Input]) -> list[dict[str, str | None]] | None:
    dialogue = trial.run.dialogue
    return dialogue and [{"from": who, "text": text} for who, text in turns(dialogue.transcript)]


def stderr_rows(trial: Trial[Input]) -> list[Row]:
    # A sanitizer's stderr ends in a memory dump, and `trial.causes()` already has its finding.
    if trial.verdict not in (Verdict.WA, Verdict.RE) or trial.program.sanitized:
        return []
    lines = as_text(trial.run.stderr).strip().splitlines()
    return labelled("stderr", [clipped(line) for line in lines[-_STDERR_LINES:]])


def warning_rows(program: Program) -> list[Row]:
    return labelled("compiler", _warnings(program))


def _warnings(program: Program) -> list[str]:
    return [clipped(warning, _WARNING_WIDTH) for warning in program.warnings[:_WARNINGS_SHOWN]]


def case_note(case: WrongCase, subject: str = "It") -> str:
    first = f"{subject} first fails on case {case.number:,} of {case.count:,}"
    if case.fails_alone:
        return f"{first}, and also fails that case alone."
    return f"{first}, but passes that case alone. Is state left from an earlier case?"


def case_rows(case: WrongCase, labels: tuple[str, str], name: str = "case") -> list[Row]:
    rows = labelled(f"{name} {case.number:,}", abridged(case.input))
    for label, output in zip(labels, (case.expected, case.actual), strict=True):
        if output is not None:
            rows += labelled(label, abridged(decoded(output).rstrip() or "(nothing)"))
    return rows


def case_json(case: WrongCase | None) -> dict[str, object] | None:
    if not case:
        return None
    expected = None if case.expected is None else as_text(case.expected)
    return asdict(case) | {"expected": expected, "actual": as_text(case.actual)}


def package_notes(
    defaults: DefaultLimits, problem: Problem[Input], stored: TestSet, args: Namespace
) -> list[str]:
    """Return notes on a package's ignored settings, and on limits that differ from `defaults`."""
    notes = [f"Ignored, so the judge's verdict may differ: {what}." for what in stored.ignored]
    old = defaults.overridden(args.time_limit, args.memory_limit).usual
    new = problem.limits.overridden(args.time_limit, args.memory_limit).usual
    if (old.milliseconds, old.megabytes) != (new.milliseconds, new.megabytes):
        limits = f"{new.milliseconds} ms and {new.megabytes} MB"
        notes.append(f"With the package's settings, the limits are {limits}.")
    return notes


def illegal_notes(problem: Problem[Input], tests: Iterable[StoredTest]) -> list[str]:
    flaws = (problem.reader.validate(test).input for test in tests)
    return [f"{flaw.file} is illegal: {flaw.cause}" for flaw in flaws if isinstance(flaw, Flaw)]


def subtasks_json(subtasks: Sequence[Subtask]) -> list[dict[str, object]]:
    return [{"points": full_score([subtask]), "files": list(subtask.tests)} for subtask in subtasks]


def skipped_json(skipped: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"file": name, "cause": cause} for name, cause in skipped.items()]


def skipped_lines(skipped: Mapping[str, str]) -> list[str]:
    lines = []
    for cause in dict.fromkeys(skipped.values()):
        names = [name for name in skipped if skipped[name] == cause]
        hidden = len(names) - _SKIPPED_SHOWN
        more = f" and {hidden} more (see --json)" if hidden > 0 else ""
        lines.append(f"Skipped {', '.join(names[:_SKIPPED_SHOWN])}{more}: {cause}.")
    return lines
