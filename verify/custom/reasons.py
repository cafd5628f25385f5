"""Check each finding against the reference's own faults, and keep each fault once."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from verify.custom.given import Given
from verify.custom.problem import LONG, WIDE, Custom, need
from verify.engine import trials
from verify.engine.results import Finding
from verify.running.verdicts import Verdict


def explained(problem: Custom, findings: Sequence[Finding[Given]]) -> list[Finding[Given]]:
    kept: list[Finding[Given]] = []
    for found in findings:
        if any(_is_same(known, found) for known in kept):
            continue
        given = found.trial.input
        if found.trial.verdict is Verdict.WA and problem.reference and given.origin is not None:
            problem.reference.solver.vouch(given)
        notes = found.notes + problem.source.notes(given, found.capped)
        kept.append(replace(found, notes=notes, mistake=_signature(found)))
    # A class is held in memory, and the draws are of no more use.
    return [replace(f, trial=replace(f.trial, input=Given(f.trial.input.text))) for f in kept]


def _is_same(known: Finding[Given], new: Finding[Given]) -> bool:
    if known.line or new.line:
        return known.line == new.line
    a, b = known.trial, new.trial
    if (a.verdict, a.run.exit_code) != (b.verdict, b.run.exit_code):
        return False
    # A fault that shrinks to the edge of a need, or not at all, may not have that need.
    weight, magnitude = b.input.weight, b.input.magnitude
    is_at_edge = weight < 4 * LONG if weight > LONG else WIDE < magnitude < 9 * WIDE
    return is_at_edge or isinstance(b.input.origin, int) or need(a.input) == need(b.input)


def _signature(finding: Finding[Given]) -> Hashable:
    trial = finding.trial
    if trial.verdict in trials.OVER_A_LIMIT:
        # Where a large input crosses a limit depends on the machine.
        return trial.verdict, trial.input.text if trial.input.weight <= LONG else ""
    said = trial.run.stdout[:1000].split() if trial.verdict is Verdict.WA else []
    return trial.verdict, hash(trial.input), *said
