"""The report of `fxx stress`."""

from pathlib import Path

from reference.problem import File
from verify.answers.certify import Certificate
from verify.cli.report import trial_text
from verify.cli.report.output import columns
from verify.cli.report.text import counted, show_path
from verify.judging.trials import Trial
from verify.stress.search import Stress


def describe_pass(result: Stress[File], seed: int) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    return [
        f"AC on {counted(result.files, 'file')} and {counted(result.cases, 'case')} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}.",
        "No fault was found. That is a test, not a proof: try more --seconds or another --seed.",
        *notes(result),
    ]


def describe_fault(
    result: Stress[File],
    trial: Trial[File],
    certificate: Certificate,
    saved: list[Path],
    replay: str,
) -> list[str]:
    proof = "NOT CERTIFIED"
    if certificate.certified:
        proof = f"no shorter path exists: {', '.join(certificate.methods)}"
    rows = [
        *trial_text.input_rows(trial),
        ("expected", trial_text.one_line(trial.expected)),
        ("actual", trial_text.one_line(trial.run.stdout)),
        *trial_text.stderr_rows(trial),
        ("path", show_path(certificate.case.x, certificate.path)),
        ("proof", f"{proof} (fxx certify {certificate.case})"),
        *trial_text.labelled("saved", [str(path) for path in saved]),
        ("replay", replay),
    ]
    found = f"found on file {result.files:,} in {result.search_seconds:.2f} s"
    return [f"{trial_text.verdict(trial)}, {found}", *notes(result), "", *columns(rows)]


def notes(result: Stress[File]) -> list[str]:
    if finding := result.finding:
        return finding.trial.causes() + finding.notes
    found = []
    if runs := result.unconfirmed:
        found.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if "costliest" not in result.kinds:
        found.append("Time ran out before every kind of input was tried.")
    return found
