"""The JSON of `fxx stress`."""

from collections.abc import Sequence

from verify.cli.report import stress_text, trial_text
from verify.cli.report.trial_text import Exhibit
from verify.engine.problem import Input
from verify.engine.results import Finding, Stress


def data(
    result: Stress[Input],
    seed: int,
    pass_notes: list[str],
    exhibits: Sequence[Exhibit],
    replay: str,
) -> dict[str, object]:
    faults = list(map(_fault, result.findings, exhibits))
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


def _fault(finding: Finding[Input], exhibit: Exhibit) -> dict[str, object]:
    trial = finding.trial
    return {
        "verdict": trial.verdict.value,
        "notes": stress_text.fault_notes(finding),
        **trial_text.texts_json(trial),
        "stderr": trial_text.as_text(trial.run.stderr),
        **trial_text.cost_json(trial.run.cpu_seconds, trial.run.peak_bytes),
        "flaky": finding.flaky,
        "certified_by": exhibit.certified_by,
    }
