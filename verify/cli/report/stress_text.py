"""The report of `fxx stress`."""

from collections.abc import Sequence
from pathlib import Path

from reference.problem import File
from verify.answers.certify import Certificate
from verify.cli.report import trial_text
from verify.cli.report.output import columns
from verify.cli.report.text import counted, show_path
from verify.running.model import Program
from verify.stress.results import Finding, Stress


def describe_pass(result: Stress[File], seed: int, notes: list[str]) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    work = (
        f"{counted(result.files, 'file')} and {counted(result.cases + result.scouted, 'case')} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}."
    )
    if result.undecided:
        return [f"UNDECIDED after {work}", *notes]
    advice = "That is a test, not a proof: try more --seconds or another --seed."
    return [f"AC on {work}", f"No fault was found. {advice}", *notes]


def describe_faults(
    result: Stress[File], certificates: Sequence[Certificate], saved: list[Path], replay: str
) -> list[str]:
    first, *others = result.findings
    work = f"after {counted(result.files, 'file')} in {result.search_seconds:.2f} s"
    last = [
        *trial_text.labelled("saved", [" ".join(map(str, saved))] if saved else []),
        ("replay", replay),
    ]
    if not others:
        heading = f"{trial_text.verdict(first.trial)}, found {work}"
        rows = _rows(first, certificates[0]) + last
        return [heading, *fault_notes(first), "", *columns(rows)]
    lines = [f"{len(result.findings)} different faults, found {work}"]
    for number, finding in enumerate(result.findings, 1):
        lines += ["", f"{number}. {trial_text.verdict(finding.trial)}: {_in_brief(finding)}"]
        lines += [f"   {note}" for note in fault_notes(finding)]
    return [*lines, "", *columns(last)]


def fault_notes(finding: Finding[File]) -> list[str]:
    capped = ["Shrinking stopped at its cap: this is the best so far."] * finding.capped
    return finding.trial.causes() + finding.notes + capped


def _rows(finding: Finding[File], certificate: Certificate) -> list[tuple[str, str]]:
    trial, case = finding.trial, certificate.case
    proof = "NOT CERTIFIED"
    if certificate.certified:
        proof = f"no shorter path exists: {', '.join(certificate.methods)}"
    why = [
        ("path", show_path(case.x, certificate.path)),
        ("proof", f"{proof} (fxx certify {case})"),
    ]
    return [
        *trial_text.input_rows(trial),
        ("expected", trial_text.one_line(trial.expected)),
        ("actual", trial_text.one_line(trial.run.stdout)),
        *trial_text.stderr_rows(trial),
        *(why if case.x > 1 else [("path", "X is 1 already, so no move is needed")]),
    ]


def _in_brief(finding: Finding[File]) -> str:
    trial = finding.trial
    cases = " / ".join(map(str, trial.input[:4])) + " / ..." * (len(trial.input) > 4)
    expected, actual = map(trial_text.one_line, (trial.expected, trial.run.stdout))
    return f"on {cases}, expected {expected}, actual {actual}"


def pass_notes(result: Stress[File], seconds: float, program: Program) -> list[str]:
    found, core = [], f"the core of {result.core} files that every pass includes"
    if runs := result.unconfirmed:
        found.append(f"{counted(runs, 'run')} went over a limit, but not when run again.")
    if result.undecided:
        found.append(f"The hard cap came before the end of {core}: raise it with --seconds.")
    elif result.files == result.core and result.search_seconds > seconds:
        found.append(f"It ran on past --seconds to finish {core}.")
    if result.exhausted:
        found.append(f"It passed {result.exhausted}, many to a file.")
    if runs := result.traced_runs:
        found.append(f"The search was steered by {counted(runs, 'run')} of a traced build.")
    return found + trial_text.pass_notes(program)
