"""HDU 5945, as the commands use it and show it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from reference.judge_format import BadLine
from reference.problem import Case, File, Refused
from verify.cli.report.output import columns
from verify.cli.report.text import optimal_path, show_path
from verify.cli.report.trial_text import Exhibit, Row, Wrong, labelled, one_line
from verify.cli.subjects.subject import Tests
from verify.engine.problem import Problem
from verify.engine.results import Finding
from verify.engine.trials import Judge, Trial
from verify.formats.read import TestSet
from verify.hdu5945 import bounds, reasons, stored, survey
from verify.hdu5945.bounds import STATEMENT, Bounds, from_note
from verify.hdu5945.game import Game
from verify.hdu5945.proof.proved import require_proved
from verify.limits import GAME_LIMITS
from verify.running.model import Limits, Program
from verify.running.verdicts import Verdict
from verify.tokens import first_difference

# The files of a short stress test: enough to reach steering, or for a slow starter one round.
_CORE, _SLOW_CORE = 210, 50


@dataclass(frozen=True)
class GameSubject:
    # As the user gave them.
    bounds: Bounds | None

    def __post_init__(self) -> None:
        require_proved()  # Every verdict rests on the interval solver's answers.

    def limits_for(self, source: Path | None) -> Limits:
        return GAME_LIMITS.of(source)

    def opened(self) -> AbstractContextManager[Problem[File]]:
        return nullcontext(Game(self.bounds or STATEMENT))

    def opened_for(self, program: Program, stop: Event) -> AbstractContextManager[Problem[File]]:
        core = _CORE if program.start_cost < 10 else _SLOW_CORE
        return nullcontext(Game(self.bounds or STATEMENT, core))

    def read(self, data: Path, answer: Path | None) -> tuple[TestSet, Tests[File], list[str]]:
        try:
            found, tests = stored.read(data, answer)
        except BadLine as error:
            advice = "If these tests are not for HDU 5945, pass --plain or --problem."
            raise Refused(f"{error}\n{advice}") from None
        own = "No answer file is beside the input, so the answers are fxx's own."
        return found, tests, stored.wrong_answer_notes(tests) + [own] * (not found.tests[0].answer)

    def as_stored(self, found: TestSet) -> "GameSubject":
        return GameSubject(from_note(found.note, self.bounds).bounds)

    def explained(
        self, judge: Judge[File], findings: Sequence[Finding[File]]
    ) -> list[Finding[File]]:
        return reasons.explained(judge, findings)

    def search_notes(self, problem: Problem[File], passed: bool) -> list[str]:
        condition = bounds.condition_of(self.bounds or STATEMENT)
        return [f"Every input was within the bounds {condition}."] * bool(passed and condition)

    def search_json(self, problem: Problem[File]) -> dict[str, object]:
        return {}

    def exhibit(self, trial: Trial[File], with_proof: bool) -> Exhibit:
        cases = " / ".join(map(str, trial.input[:4])) + " / ..." * (len(trial.input) > 4)
        expected, actual = map(one_line, (trial.expected or b"", trial.run.stdout))
        rows = [*_input_rows(trial.input), ("expected", expected), ("actual", actual)]
        brief, case = f"on {cases}, expected {expected}, actual {actual}", self._at_fault(trial)
        if not with_proof:
            return Exhibit(rows, brief, [("path", optimal_path(case))])
        from verify.hdu5945.certify import certify  # Its libraries take a while to load.

        certificate, proof = certify(case), "NOT CERTIFIED"
        if methods := certificate.methods if certificate.certified else []:
            proof = f"no shorter path exists: {', '.join(methods)}"
        path = show_path(case.x, certificate.path)
        why = [("path", path), ("proof", f"{proof} (fxx certify {case})")]
        no_move = [("path", "X is 1 already, so no move is needed")]
        return Exhibit(rows, brief, why if case.x > 1 else no_move, methods)

    def first_wrong(self, trial: Trial[File]) -> Wrong | None:
        is_wrong = trial.verdict is Verdict.WA
        found = is_wrong and first_difference(trial.expected or b"", trial.run.stdout)
        if not found or found[0] >= len(trial.input):
            return None
        index, expected, actual = found
        case = trial.input[index]
        rows = [(f"case {index + 1}", str(case))]
        rows += [("expected", one_line(expected)), ("actual", one_line(actual))]
        return Wrong(index + 1, str(case), expected, actual, [*rows, ("path", optimal_path(case))])

    def chart(self, judge: Judge[File], trial: Trial[File]) -> survey.Map | None:
        return survey.chart(judge, trial, self._at_fault(trial))

    def _at_fault(self, trial: Trial[File]) -> Case:
        """The first case with a wrong answer, or the last if the output singles out none."""
        wrong = self.first_wrong(trial)
        return trial.input[wrong.number - 1 if wrong and wrong.number else -1]


def _input_rows(file: File) -> list[Row]:
    """The whole input. A long one is laid out four cases to a line, which reads the same."""
    cases = [str(case) for case in file]
    if len(cases) > 6:
        cases += [""] * (-len(cases) % 4)
        cases = columns([cases[i : i + 4] for i in range(0, len(cases), 4)])
    return labelled("input", [str(len(file)), *cases])
