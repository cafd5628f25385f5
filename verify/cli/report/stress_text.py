"""The report of `fxx stress`."""

from pathlib import Path

from reference.problem import File
from verify.answers.certify import Certificate
from verify.cli.report import trial_text
from verify.cli.report.output import columns
from verify.cli.report.text import counted, show_path
from verify.judging.trials import Trial
from verify.running.model import Program
from verify.stress.search import Stress


def describe_pass(result: Stress[File], seed: int, notes: list[str]) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    work = (
        f"{counted(result.files, 'file')} and {counted(result.cases, 'case')} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}."
    )
    if result.undecided:
        return [f"UNDECIDED after {work}", *notes]
    advice = "That is a test, not a proof: try more --seconds or another --seed."
    return [f"AC on {work}", f"No fault was found. {advice}", *notes]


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
    return [f"{trial_text.verdict(trial)}, {found}", *fault_notes(result), "", *columns(rows)]


def fault_notes(result: Stress[File]) -> list[str]:
    return result.finding.trial.causes() + result.finding.notes if result.finding else []


def pass_notes(result: Stress[File], seconds: float, program: Program) -> list[str]:
    found, core = [], f"the core of {result.core} files that every pass includes"
    if runs := result.unconfirmed:
        found.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if result.undecided:
        found.append(f"The hard cap came before the end of {core}: raise it with --seconds.")
    elif result.files == result.core and result.search_seconds > seconds:
        found.append(f"It ran on past --seconds to finish {core}.")
    return found + trial_text.pass_notes(program)
