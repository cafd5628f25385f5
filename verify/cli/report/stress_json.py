"""The JSON of `fxx stress`."""

from collections.abc import Sequence

from reference.judge_format import format_input
from reference.problem import File
from verify.answers.certify import Certificate
from verify.cli.report import stress_text, trial_text
from verify.stress.results import Finding, Stress

_MAX_OUTPUT = 65_536


def data(
    result: Stress[File],
    seed: int,
    pass_notes: list[str],
    certificates: Sequence[Certificate],
    replay: str,
) -> dict[str, object]:
    faults = list(map(_fault, result.findings, certificates))
    search = {
        "verdict": "UNDECIDED" if result.undecided else "AC",
        "seed": seed,
        "files": result.files,
        "cases": result.cases + result.scouted,
        "search_seconds": round(result.search_seconds, 3),
        **trial_text.cost_json(result.worst_cpu_seconds, result.worst_peak_bytes),
        "core_files": result.core,
        "notes": pass_notes,
        "faults": faults,
    }
    return search | faults[0] | {"replay": replay} if faults else search


def _fault(finding: Finding[File], certificate: Certificate) -> dict[str, object]:
    trial = finding.trial
    return {
        "verdict": trial.verdict.value,
        "notes": stress_text.fault_notes(finding),
        "input": format_input(trial.input),
        "expected": trial.expected.decode(),
        "actual": trial_text.as_text(trial.run.stdout)[:_MAX_OUTPUT],
        "stderr": trial_text.as_text(trial.run.stderr),
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "flaky": finding.flaky,
        "certified_by": certificate.methods if certificate.certified else [],
    }
