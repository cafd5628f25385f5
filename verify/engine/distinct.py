"""After the first fault of a solution is known, tell new faults from repeats, for `--all`."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Generic

from verify.engine.diagnose import Diagnoser
from verify.engine.oracle import Input
from verify.engine.tally import Search
from verify.engine.trials import Finding, Task, Trial
from verify.running import verdicts
from verify.running.verdicts import Verdict

# A fault's verdict, and its kind in the problem's terms.
_Signature = tuple[Verdict, Hashable]
_NEEDS_SEVERAL = "it needs several pieces"
# Known faults fill the shrinker's packs, so each later fault gets only this share of its budget.
_LATER_SHARE = 1 / 80


class DistinctFaults(Generic[Input]):
    def __init__(
        self, diagnoser: Diagnoser[Input], search: Search[Input], findings: list[Finding[Input]]
    ) -> None:
        self._diagnoser = replace(diagnoser, share=diagnoser.share * _LATER_SHARE)
        self._search, self._findings = search, findings
        # For trying the pieces of failing files.
        self._runs_left = 2 * self._diagnoser.runs // diagnoser.plain.start_cost

    def has(self, verdict: Verdict) -> bool:
        return any(each.as_on_a_judge.verdict is verdict for each in self._findings)

    def add_from(self, trial: Trial[Input]) -> None:
        pieces, known = self._pieces(trial), self._known()
        fresh = [piece for kind, piece in pieces if (trial.verdict, kind) not in known]
        alone: list[Trial[Input]] = []
        if len(fresh) <= self._runs_left and fresh != [trial.input]:
            self._runs_left -= len(fresh)
            tried = self._diagnoser.judge.attempt(Task(trial.program, each) for each in fresh)
            alone = [each for each in tried if each.failed]
            is_explained = bool(alone) or len(fresh) < len(pieces)
        else:
            is_explained = fresh != [trial.input] and self.has(trial.verdict)
        for each in alone if is_explained else [trial]:
            self._add(each)

    def _add(self, trial: Trial[Input]) -> None:
        if (signature := self._signature(trial)) in (known := self._known()):
            return

        def is_alike(other: Trial[Input]) -> bool:
            # If its pieces were not tried, it may still shrink to one of them.
            if signature[1] == _NEEDS_SEVERAL:
                return self._signature(other) not in known
            return self._signature(other) == signature

        if finding := self._diagnoser.diagnose(trial, is_alike):
            self._findings.append(finding)

    def _known(self) -> set[_Signature]:
        return {self._signature(each.as_on_a_judge) for each in self._findings}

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
