"""Find the first case that a solution fails, in a test that starts with its number of cases.

A prefix is the test that holds only the first few cases. The first wrong case ends the shortest
prefix that the solution fails, and bisection finds that prefix.
"""

import re
from collections.abc import Sequence
from functools import cache

from verify import tokens
from verify.custom.inputs import FromFile, TestInput, of_cases
from verify.engine.oracle import Lack, NoAnswer
from verify.engine.trials import Judge, Task, Trial, WrongCase
from verify.running.verdicts import Verdict

_FIRST_LINE = re.compile(r"\s*(\d{1,7})[ \t]*\n")
_MAX_TOKENS = 1_000_000
_CONTROLS = 4  # The number of other lines that are run alone, to confirm that lines are cases.
_NO_ANSWER = NoAnswer(Lack.NO_REFERENCE)


def find(
    judge: Judge[TestInput], trial: Trial[TestInput], others: Sequence[str]
) -> WrongCase | None:
    """Return the first wrong case, or None if unsure. `others` help to infer the format."""
    test = trial.input
    count = int(first[1]) if (first := _FIRST_LINE.match(test.text)) else 0
    if trial.verdict not in (Verdict.WA, Verdict.RE) or not 1 < count < test.text.count("\n"):
        return None
    if test.tokens > _MAX_TOKENS or tokens.count(trial.expected or test.data) < count:
        return None
    from verify.reducing import cases  # Its libraries take a while to load.

    if not (split := cases.split(test.text, others)):
        return None
    finder = _Finder(judge, trial, split.texts)
    return finder.first_wrong() if not split.may_be_rows or finder.are_lines_cases() else None


class _Finder:
    def __init__(self, judge: Judge[TestInput], trial: Trial[TestInput], cases: list[str]) -> None:
        self._judge, self._trial, self._cases = judge, trial, cases
        self._lines = _lines(trial.expected or b"")
        self._prefix = cache(self._run_prefix)

    def first_wrong(self) -> WrongCase | None:
        passing, failing = 0, len(self._cases)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            if (
                self._prefix(middle).verdict is Verdict.UNDECIDED
                and self._trial.verdict is Verdict.WA
            ):
                return None
            passing, failing = (
                (passing, middle) if self._prefix(middle).failed else (middle, failing)
            )
        wrong, expected, printed = self._prefix(failing), None, 0
        if wrong.verdict is not self._trial.verdict:
            return None
        if passing:
            printed = len(_lines(self._prefix(passing).run.stdout))
        if wrong.expected is not None:
            earlier = _lines(self._prefix(passing).expected or b"") if passing else []
            expected = b"".join(_lines(wrong.expected)[len(earlier) :])
        alone = self._run(self._cases[passing:failing], expected)
        if alone.verdict is Verdict.UNDECIDED and wrong.verdict is Verdict.WA:
            return None
        actual = b"".join(_lines(wrong.run.stdout)[printed:])
        return WrongCase(
            failing, len(self._cases), self._cases[passing], expected, actual, alone.failed
        )

    def are_lines_cases(self) -> bool:
        """Return whether lines with the right output get the same output when run alone."""
        if len(self._lines) != len(self._cases):
            return False
        pairs = enumerate(zip(self._lines, _lines(self._trial.run.stdout), strict=False))
        right = [n for n, (wanted, got) in pairs if n and wanted.split() == got.split()]
        controls = right[:: -max(1, len(right) // _CONTROLS)]
        runs = (self._run([self._cases[n]], self._lines[n]) for n in controls)
        return len(controls) >= _CONTROLS and all(run.verdict is Verdict.AC for run in runs)

    def _run_prefix(self, length: int) -> Trial[TestInput]:
        if length == len(self._cases):
            return self._trial
        cases, (per_case, extra) = self._cases[:length], divmod(len(self._lines), len(self._cases))
        if self._trial.expected is None:
            return self._run(cases, None)
        if (per_case, extra) == (1, 0):
            return self._run(cases, b"".join(self._lines[:length]))
        # The cases' answers may differ in length, so ask the reference where the prefix's ends.
        if isinstance(answer := self._judge.oracle.expected(self._as_test(cases, None)), bytes):
            return self._run(cases, answer)
        trial = self._run(cases, None if extra else b"".join(self._lines[: per_case * length]))
        printed = _lines(trial.run.stdout)
        starts_right = not tokens.first_difference(
            b"".join(self._lines[: len(printed)]), b"".join(printed)
        )
        # If only the length is wrong, the guess that all answers are equally long may be at fault.
        return self._run(cases, None) if trial.verdict is Verdict.WA and starts_right else trial

    def _run(self, cases: Sequence[str], expected: bytes | None) -> Trial[TestInput]:
        test = self._as_test(cases, _NO_ANSWER if expected is None else expected)
        (trial,) = self._judge.attempt([Task(self._trial.program, test)])
        return trial

    def _as_test(self, cases: Sequence[str], answer: bytes | NoAnswer | None) -> TestInput:
        whole = self._trial.input
        origin = FromFile(whole.file, answer, has_answer_file=isinstance(answer, bytes))
        return TestInput(of_cases(cases), origin, whole.subtask, whole.flags)


def _lines(output: bytes) -> list[bytes]:
    return [line + b"\n" for line in output.splitlines() if line.strip()]
