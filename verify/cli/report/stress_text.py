"""The report of `fxx stress`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from verify.cli.report import trial_text
from verify.cli.report.output import columns
from verify.cli.report.text import counted, show_path
from verify.judging.trials import Trial
from verify.stress.diagnose import Finding
from verify.stress.search import Stress

if TYPE_CHECKING:
    from verify.answers.certify import Certificate


def describe_pass(result: Stress, seed: int) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    return [
        f"AC on {counted(result.files, 'file')} and {counted(result.cases, 'case')} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}.",
        "No fault was found. That is a test, not a proof: try more --seconds or another --seed.",
        *notes(result),
    ]


def describe_fault(
    result: Stress, trial: Trial, certificate: "Certificate", saved: list[Path], replay: str
) -> list[str]:
    proof = "NOT CERTIFIED"
    if certificate.certified:
        proof = f"no shorter path exists: {', '.join(certificate.methods)}"
    rows = [
        *trial_text.input_rows(trial),
        ("expected", trial_text.one_line(trial.expected)),
        ("actual", trial_text.one_line(trial.actual)),
        *trial_text.stderr_rows(trial),
        ("path", show_path(certificate.case.x, certificate.path)),
        ("proof", f"{proof} (fxx certify {certificate.case})"),
        *trial_text.labelled("saved", [str(path) for path in saved]),
        ("replay", replay),
    ]
    found = f"found on file {result.files:,} in {result.search_seconds:.2f} s"
    return [f"{trial_text.verdict(trial)}, {found}", *notes(result), "", *columns(rows)]


def notes(result: Stress) -> list[str]:
    if finding := result.finding:
        return [*finding.trial.causes(), *_finding_notes(finding)]
    return list(_pass_notes(result))


def _finding_notes(finding: Finding) -> Iterator[str]:
    if finding.flaky:
        yield "It is flaky: the same input does not always fail. Uninitialised memory?"
    if finding.borderline:
        yield "It is borderline: four runs of four were over the limit, but no input was far over."
    if finding.needs_earlier_case:
        yield "It needs an earlier case: each of these passes alone. Is state left between cases?"
    if finding.only_alone:
        yield "It fails only when the case is alone or first. Is something set up too late?"
    if finding.only_sanitized:
        yield "It shows only under --sanitize: the plain build passes this input."
    if finding.capped_at is not None:
        yield f"Shrinking stopped at its cap of {finding.capped_at:g} s: this is the best so far."


def _pass_notes(result: Stress) -> Iterator[str]:
    if result.unconfirmed:
        yield f"{counted(result.unconfirmed, 'run')} went over a limit, but not when run again."
    if "costliest" not in result.kinds:
        yield "Time ran out before every kind of input was tried."
