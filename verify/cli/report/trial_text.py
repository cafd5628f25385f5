"""Describe a failed trial within one screen."""

from reference.problem import Case, File
from verify.cli.report.output import columns
from verify.cli.report.text import printable
from verify.judging.tokens import first_difference
from verify.judging.trials import Trial
from verify.judging.verdicts import Verdict
from verify.running.model import MIB, Program

_FAILURES = {
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.RE: "runtime error",
    Verdict.OLE: "output limit exceeded",
}
_WIDTH = 100
_MAX_BYTES = 4 * 65_536


def verdict(trial: Trial[File]) -> str:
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


def first_wrong(trial: Trial[File]) -> tuple[int, bytes, bytes] | None:
    """The first case with a wrong or missing answer: its index, the answer, and what was given."""
    found = trial.verdict is Verdict.WA and first_difference(trial.expected, trial.run.stdout)
    return found if found and found[0] < len(trial.input) else None


def case_at_fault(trial: Trial[File]) -> Case:
    """The first with a wrong answer, or the last if the output singles out none."""
    wrong = first_wrong(trial)
    return trial.input[wrong[0] if wrong else -1]


def one_line(output: bytes) -> str:
    """A program's output, tokens side by side, cut to fit."""
    return _clipped(" ".join(as_text(output[:4096]).split())) or "(nothing)"


def stderr_rows(trial: Trial[File]) -> list[tuple[str, str]]:
    # A sanitizer's report ends in a memory dump; its finding is among the causes.
    if trial.verdict is not Verdict.RE or trial.program.sanitized:
        return []
    lines = as_text(trial.run.stderr).strip().splitlines()
    return labelled("stderr", [_clipped(line) for line in lines[-7:]])


def input_rows(trial: Trial[File]) -> list[tuple[str, str]]:
    """The whole input. A long one is laid out four cases to a line, which reads the same."""
    cases = [str(case) for case in trial.input]
    if len(cases) > 6:
        cases += [""] * (-len(cases) % 4)
        cases = columns([cases[i : i + 4] for i in range(0, len(cases), 4)])
    return labelled("input", [str(len(trial.input)), *cases])


def labelled(label: str, lines: list[str]) -> list[tuple[str, str]]:
    return [(label if index == 0 else "", line) for index, line in enumerate(lines)]


def _clipped(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _WIDTH else text[:_WIDTH] + "..."
