"""Describe a failure on HDU 5945, with a shortest path and a certificate of the right answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fast import intervals
from reference.problem import File, show_path
from verify.engine.problem import Description, Reporter, SearchSummary
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge, Trial, WrongCase
from verify.hdu5945 import BUILT_IN, reasons, survey
from verify.hdu5945.bounds import Bounds, condition_of
from verify.hdu5945.certify import certify
from verify.hdu5945.methods import METHODS
from verify.running.threads import Threads
from verify.text import Row, grid, labelled, one_line, output_labels

_MAX_LISTED, _CASES_PER_LINE = 6, 4  # A test of over 6 cases is shown with 4 cases on each line.


@dataclass(frozen=True)
class GameReporter(Reporter[File]):
    # This is a function because `judge` needs no bounds, and must work if they cannot be read.
    bounds: Callable[[], Bounds]

    def explain(self, judge: Judge[File], findings: Sequence[Finding[File]]) -> list[Finding[File]]:
        with Threads(1) as thread:  # Load the libraries of `certify` while the solution is running.
            for method in METHODS.values() if findings else ():
                if method.certifies:
                    thread.submit(method.load)
            return reasons.explained(judge, self.bounds(), findings)

    def describe(self, trial: Trial[File], in_full: bool) -> Description[File]:
        test, wrong = trial.input, trial.wrong_part
        # Explain the first case with a wrong answer, or the last case if none can be singled out.
        case = test[wrong.number - 1 if wrong and wrong.number else -1]
        expected, actual = map(one_line, (trial.expected or b"", trial.run.stdout))
        labels = output_labels("proved", trial.program.name)
        rows = [*_input_rows(test), *zip(labels, (expected, actual), strict=True)]
        brief = f"on {_abridged(test)}, expected {expected}, actual {actual}"
        path = "path", show_path(case.x, intervals.optimal_path(*case))
        if not in_full:
            return Description(rows, brief, [path], labels=labels)

        def pictures(judge: Judge[File]) -> str:
            from verify.hdu5945.pictures import html_of  # Its libraries take a while to load.

            return html_of(survey.chart(judge, self.bounds(), trial, case), len(test) > 1)

        certificate, proof = certify(case), "NOT CERTIFIED"
        if methods := certificate.methods if certificate.certified else []:
            proof = f"no shorter path exists: {', '.join(methods)}"
        why = [path, ("proof", f"{proof} (fxx certify {case})")]
        no_move = [("path", "X is 1 already, so no move is needed")]
        return Description(rows, brief, why if case.x > 1 else no_move, methods, pictures, labels)

    def wrong_case(self, judge: Judge[File], trial: Trial[File]) -> WrongCase | None:
        if not ((wrong := trial.wrong_part) and wrong.number and len(trial.input) > 1):
            return None
        case = trial.input[wrong.number - 1]
        fails = not judge.passes(trial.program, [(case,)])
        return WrongCase(
            wrong.number, len(trial.input), f"{case}\n", wrong.expected, wrong.actual, fails
        )

    def notes(self) -> list[str]:
        return [BUILT_IN]

    def summarize(self, result: Stress[File]) -> SearchSummary:
        condition = not result.findings and condition_of(self.bounds())
        notes = [f"Every input was within the bounds {condition}."] if condition else []
        largest = f"X = {result.largest_compared[0]}"
        return SearchSummary(largest, _abridged(result.slowest or ()), notes)


def _abridged(test: File) -> str:
    shown = " / ".join(map(str, test[:_CASES_PER_LINE]))
    return f"{shown} / ..." if len(test) > _CASES_PER_LINE else shown


def _input_rows(test: File) -> list[Row]:
    """Return the rows that show the whole test. It stays valid input with several cases a line."""
    lines = [str(case) for case in test]
    if len(lines) > _MAX_LISTED:
        lines = grid(lines, _CASES_PER_LINE)
    return labelled("input", [str(len(test)), *lines])
