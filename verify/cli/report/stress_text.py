"""The report of `fxx stress`."""

from collections.abc import Sequence
from pathlib import Path

from verify.cli.report import trial_text
from verify.cli.report.output import columns
from verify.cli.report.text import counted
from verify.cli.report.trial_text import Exhibit
from verify.engine.problem import Input
from verify.engine.results import Finding, Stress
from verify.running.model import Program


def describe_pass(result: Stress[Input], seed: int, notes: list[str]) -> list[str]:
    time, memory = trial_text.cost(result.worst_cpu_seconds, result.worst_peak_bytes)
    cases = result.cases + result.scouted
    work = (
        f"{counted(result.files, 'file')}{f' and {cases:,} cases' * (cases > result.files)} in "
        f"{result.search_seconds:.1f} s (seed {seed}). Worst time {time}, worst memory {memory}."
    )
    if result.undecided:
        return [f"UNDECIDED after {work}", *notes]
    advice = "That is a test, not a proof: try more --seconds or another --seed."
    return [f"AC on {work}", f"No fault was found. {advice}", *notes]


def describe_faults(
    result: Stress[Input], exhibits: Sequence[Exhibit], saved: list[Path], replay: str
) -> list[str]:
    first, *others = result.findings
    work = f"after {counted(result.files, 'file')} in {result.search_seconds:.2f} s"
    last = [
        *trial_text.labelled("saved", [" ".join(map(str, saved))] if saved else []),
        ("replay", replay),
    ]
    if not others:
        heading = f"{trial_text.verdict(first.trial)}, found {work}"
        rows = exhibits[0].rows + trial_text.stderr_rows(first.trial) + exhibits[0].why + last
        return [heading, *fault_notes(first), "", *columns(rows)]
    lines = [f"{len(result.findings)} different faults, found {work}"]
    for number, (finding, exhibit) in enumerate(zip(result.findings, exhibits, strict=True), 1):
        lines += ["", f"{number}. {trial_text.verdict(finding.trial)}: {exhibit.brief}"]
        lines += [f"   {note}" for note in fault_notes(finding)]
    return [*lines, "", *columns(last)]


def fault_notes(finding: Finding[Input]) -> list[str]:
    capped = ["Shrinking stopped at its cap: this is the best so far."] * finding.capped
    return finding.trial.causes() + finding.notes + capped


def pass_notes(result: Stress[Input], seconds: float, program: Program) -> list[str]:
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
