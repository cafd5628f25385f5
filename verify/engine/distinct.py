"""Tell a solution's new faults from repeats of those already found, for `fxx stress --all`.

The problem splits a failing input into pieces, such as its cases, and labels each piece with a
kind of fault. Two failures are the same fault if they have the same signature: verdict and kind.
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import Generic

from verify.engine.diagnose import Diagnoser
from verify.engine.oracle import Input
from verify.engine.tally import Search
from verify.engine.trials import Finding, Task, Trial
from verify.running import verdicts
from verify.running.verdicts import Verdict

_Signature = tuple[Verdict, Hashable]
# The kind of fault for an input that consists of several pieces.
_NEEDS_SEVERAL = "it needs several pieces"
# Later faults get only this share of the shrinking budget, because most simpler inputs just show a
# known fault.
_LATER_SHARE = 1 / 80


class DistinctFaults(Generic[Input]):
    def __init__(
        self, diagnoser: Diagnoser[Input], search: Search[Input], findings: list[Finding[Input]]
    ) -> None:
        self._diagnoser = replace(diagnoser, share=diagnoser.share * _LATER_SHARE)
        self._search, self._findings = search, findings
        # How many more times a piece may be run as an input of its own.
        self._runs_left = 2 * self._diagnoser.runs // diagnoser.plain.start_cost

    def has(self, verdict: Verdict) -> bool:
        return any(finding.as_on_a_judge.verdict is verdict for finding in self._findings)

    def add_from(self, trial: Trial[Input]) -> None:
        """Add a finding for each new fault in a failed trial, trying its pieces alone first."""
        pieces, known = self._pieces(trial), self._known()
        new = [piece for kind, piece in pieces if (trial.verdict, kind) not in known]
        failing_alone: list[Trial[Input]] = []
        if len(new) <= self._runs_left and new != [trial.input]:
            self._runs_left -= len(new)
            attempts = self._diagnoser.judge.attempt(Task(trial.program, piece) for piece in new)
            failing_alone = [attempt for attempt in attempts if attempt.failed]
            is_explained = bool(failing_alone) or len(new) < len(pieces)
        else:
            is_explained = new != [trial.input] and self.has(trial.verdict)
        for failure in failing_alone if is_explained else [trial]:
            self._add(failure)

    def _add(self, trial: Trial[Input]) -> None:
        if (signature := self._signature(trial)) in (known := self._known()):
            return

        def is_alike(other: Trial[Input]) -> bool:
            # An input of several pieces may still shrink to one piece, so allow any new fault.
            if signature[1] == _NEEDS_SEVERAL:
                return self._signature(other) not in known
            return self._signature(other) == signature

        if finding := self._diagnoser.diagnose(trial, is_alike):
            self._findings.append(finding)

    def _known(self) -> set[_Signature]:
        return {self._signature(finding.as_on_a_judge) for finding in self._findings}

    def _pieces(self, trial: Trial[Input]) -> list[tuple[Hashable, Input]]:
        if trial.verdict not in (Verdict.WA, Verdict.RE):
            return [("", trial.input)]
        if trial.verdict is Verdict.WA:
            return list(self._search.pieces(trial.input, trial.run.stdout))
        crash = trial.run.exit_code, verdicts.crash_line(trial.run, trial.program)
        return [((kind, crash), piece) for kind, piece in self._search.pieces(trial.input, None)]

    def _signature(self, trial: Trial[Input]) -> _Signature:
        kinds = [kind for kind, piece in self._pieces(trial) if piece == trial.input]
        return trial.verdict, kinds[0] if kinds else _NEEDS_SEVERAL
