"""Describe a failed trial within one screen."""

from dataclasses import dataclass, field

from verify.cli.report.text import printable
from verify.engine.problem import Input
from verify.engine.trials import Trial
from verify.running.model import MIB, Program
from verify.running.verdicts import Verdict

_FAILURES = {
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.RE: "runtime error",
    Verdict.OLE: "output limit exceeded",
}
_WIDTH = 100
_MAX_OUTPUT = 65_536
_MAX_BYTES = 4 * _MAX_OUTPUT
# A label and its text.
Row = tuple[str, str]


@dataclass(frozen=True)
class Exhibit:
    """A failure in its problem's terms."""

    # The input and the two outputs, as rows and in one line.
    rows: list[Row]
    brief: str
    # What stands behind the expected output.
    why: list[Row]
    certified_by: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Wrong:
    """The first wrong part of an output, counted from 1, as far as its problem can tell."""

    number: int | None
    case: str | None
    expected: bytes
    actual: bytes
    rows: list[Row]


def verdict(trial: Trial[Input]) -> str:
    return f"{trial.verdict.value} ({_FAILURES[trial.verdict]})"


def cost(cpu_seconds: float, peak_bytes: int) -> tuple[str, str]:
    return f"{cpu_seconds * 1000:.0f} ms", f"{peak_bytes / MIB:.1f} MB"


def cost_json(cpu_seconds: float, peak_bytes: int) -> dict[str, object]:
    return {"time_ms": round(cpu_seconds * 1000), "memory_kb": peak_bytes // 1024}


def pass_notes(program: Program) -> list[str]:
    advice = "It uses `long`, which has only 32 bits on a judge that runs Windows: try --32-bit."
    return [advice] * program.has_wide_long


def as_text(output: bytes) -> str:
    return output[:_MAX_BYTES].decode(errors="backslashreplace")


def texts_json(trial: Trial[Input]) -> dict[str, object]:
    expected = trial.expected
    return {
        "input": trial.problem.text(trial.input),
        "expected": None if expected is None else expected.decode(errors="backslashreplace"),
        "actual": as_text(trial.run.stdout)[:_MAX_OUTPUT],
    }


def one_line(output: bytes) -> str:
    """A program's output, tokens side by side, cut to fit."""
    return _clipped(" ".join(as_text(output[:4096]).split())) or "(nothing)"


def stderr_rows(trial: Trial[Input]) -> list[Row]:
    # A sanitizer's report ends in a memory dump; its finding is among the causes.
    if trial.verdict is not Verdict.RE or trial.program.sanitized:
        return []
    lines = as_text(trial.run.stderr).strip().splitlines()
    return labelled("stderr", [_clipped(line) for line in lines[-7:]])


def labelled(label: str, lines: list[str]) -> list[Row]:
    return [(label if index == 0 else "", line) for index, line in enumerate(lines)]


def _clipped(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "..."
