"""Ask a checker whether an output is right. checking.py decides whether to trust the reply.

A checker is a testlib or Kattis program, or the problem file's `check` function. Its "objection"
is the reason why it rejects an output.
"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from verify.custom import host
from verify.custom.helpers import Helper, ProblemFile, quoted
from verify.custom.inputs import TestInput
from verify.errors import CheckerUnfit, ProblemFailed, Undecided
from verify.formats.checkers import Credit, credit_in, is_full_credit
from verify.formats.scoring import Award
from verify.running.model import Job, Run

# testlib's exit codes for a wrong answer, a presentation error, extra output and an early EOF.
REJECTIONS = (1, 2, 4, 8)
# Python and Java also exit with 1 when they crash.
CRASHED = re.compile(
    rb"Traceback \(most recent call last\)|Exception in thread|\ngoroutine \d+ |\nNode\.js v\d"
)
_KATTIS = (42, 43)  # The exit codes with which a Kattis checker accepts and rejects.
_MESSAGES = ("judgemessage.txt", "teammessage.txt", "judgeerror.txt")
# The files in which a Kattis checker gives points. True marks a fraction of the test's points.
_SCORE_FILES = {"score.txt": False, "score_multiplier.txt": True}
KATTIS_FILES = (*_MESSAGES, *_SCORE_FILES)
# How the checkers of CMS and SIO2 reject an output, on stdout and with exit code 0.
_PRINTED_REJECTION = re.compile(rb"\s*(0(\.\d*)?|WRONG)[ \t\r]*(\n|$)")
EXIT_CODES = (
    "fxx reads a checker's verdict from its exit code: 0 or 1 as in testlib, or 42 or 43 as on "
    "Kattis. The checkers of CMS, SIO2 and Lemon always exit with 0, and have to be adapted."
)


class NeedsAnswer(Exception):
    """The checker cannot judge an output without the expected one."""


class Checker(Protocol):
    @property
    def name(self) -> str: ...

    def objection(
        self, test: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        """Return why the output is wrong, or None. Raise ProblemFailed if the checker fails."""


class CheckFunction:
    def __init__(self, file: ProblemFile) -> None:
        self._file, self.name = file, f"check in {file.path}"

    def objection(
        self, test: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        try:
            message, _ = self._file.call(
                "check", host.call_check, test.text, expected, actual, seconds=seconds
            )
        except ProblemFailed as error:
            advice = "To reject an output, even a malformed one, return False or fail an assert."
            known = {} if expected is None else {"expected": expected}
            raise test.failure(f"{error}\n{advice}", **known, actual=actual) from None
        if message == host.NEEDS_ANSWER:
            raise NeedsAnswer
        if message is None:
            return None
        return f"{self.name} rejects it: {message}" if message else f"{self.name} rejects it."


class CheckerProgram:
    """A testlib checker or a Kattis output validator."""

    def __init__(self, checker: Helper, scratch: Path, is_kattis: bool | None = None) -> None:
        self._checker, self._is_kattis = checker.with_access_to(scratch), is_kattis
        self._scratch = scratch

    @property
    def name(self) -> str:
        return f"the {self._checker.role} {self._checker.program.name}"

    def objection(
        self, test: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        if expected is None:  # fxx cannot know whether the program reads the answer file.
            raise NeedsAnswer
        ask = self._as_kattis if self.is_kattis(test, expected, seconds) else self._as_testlib
        return ask(test, expected, actual, seconds)

    def is_kattis(self, test: TestInput, expected: bytes, seconds: float) -> bool:
        """Return whether the checker exits with 42 or 43 when it is called in Kattis's way."""
        if self._is_kattis is None:
            _, done = self._run_as_kattis(test, expected, expected, seconds)
            self._is_kattis = done.exit_code in _KATTIS
        return self._is_kattis

    def award(
        self, test: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> Award | None:
        """Return the points, if any, that a Kattis checker gives an output that it accepts."""
        _, done = self._run_as_kattis(test, expected, actual, seconds)
        return kattis_award(test, done, self.name)

    def _write(self, test: TestInput, expected: bytes, actual: bytes) -> list[str]:
        return written(self._scratch, input=test.data, output=actual, answer=expected)

    def _as_testlib(
        self, test: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> str | None:
        done, credit = self._run_as_testlib(test, expected, actual, seconds)
        if credit is None:
            return self._rejection(done.stderr or done.stdout) if done.exit_code else None
        # The checker gave points. Compare them with its points for the expected output, if any.
        has_answer = bool(expected.strip())
        best = self._run_as_testlib(test, expected, expected, seconds)[1] if has_answer else None
        if (is_full := is_full_credit(credit, best, has_answer)) is None:
            raise Undecided(
                f"undecided: {self.name} says `{quoted(done.stderr)}`, but gives the expected "
                "output no points to compare that with. Make it give points to both"
            )
        return None if is_full else self._rejection(done.stderr, best)

    def _run_as_testlib(
        self, test: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> tuple[Run, Credit | None]:
        checker = self._checker
        done = checker.run(job := checker.job(self._write(test, expected, actual), b"", seconds))
        credit = credit_in(done.stderr, done.exit_code)
        is_known = credit is not None or done.exit_code in (0, *REJECTIONS)
        if done.exit_code < 0 or not is_known or CRASHED.search(done.stderr):
            raise test.failure(checker.failure(job, done), expected=expected, actual=actual)
        if not done.exit_code and (printed := _PRINTED_REJECTION.match(done.stdout)):
            verdict = f"prints {printed[1].decode()} and exits with 0"
            raise CheckerUnfit(f"{self.name} {verdict}, so it cannot be used. {EXIT_CODES}")
        return done, credit

    def _run_as_kattis(
        self, test: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> tuple[Job, Run]:
        source, _, answer = self._write(test, expected, b"")
        flags = test.flags.output if test.flags else ()
        # The third argument is the folder for messages: the temporary folder that the job runs in.
        job = self._checker.job([source, answer, "./", *flags], actual, seconds)
        job = replace(job, wanted_files=KATTIS_FILES)
        return job, self._checker.run(job)

    def _as_kattis(
        self, test: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> str | None:
        job, done = self._run_as_kattis(test, expected, actual, seconds)
        message = kattis_message(done)
        if done.exit_code not in _KATTIS:
            failure = self._checker.failure(job, done)
            if not (done.exit_code or done.stopped):
                failure = f"{self.name} exits with 0, not 42 or 43."
            failure = f"{failure} {quoted(message)}".strip()
            raise test.failure(failure, expected=expected, actual=actual)
        return None if done.exit_code == _KATTIS[0] else self._rejection(message or done.stderr)

    def _rejection(self, message: bytes, best: Credit | None = None) -> str:
        verdict = f"The {self._checker.role} rejects it"
        if best and best.value:
            verdict = f"The {self._checker.role} gives it less than the answer's {best.value}"
        return f"{verdict}: {quoted(message)}" if message.strip() else f"{verdict}."


def written(folder: Path, **files: bytes) -> list[str]:
    """Write files for a checker or an interactor to read, and return their paths."""
    for name, data in files.items():
        (path := folder / name).unlink(
            missing_ok=True
        )  # Some file systems flush an overwritten file.
        path.write_bytes(data)
        path.chmod(0o644)  # A sandboxed program may run as another user.
    return [str(folder / name) for name in files]


def kattis_message(done: Run) -> bytes:
    return b" ".join(text for name, text in done.files.items() if name in _MESSAGES)


def kattis_award(test: TestInput, done: Run, who: str) -> Award | None:
    for name in _SCORE_FILES.keys() & done.files.keys():
        with suppress(ValueError):
            if math.isfinite(value := float(done.files[name])):
                return Award(value, _SCORE_FILES[name])
        score = quoted(done.files[name])
        raise test.failure(f"{who} writes `{score}` to {name}, which must hold a number.")
    return None


class AllCheckers:
    """All of a package's checkers as one. An output is right only if every checker accepts it."""

    def __init__(self, checkers: Sequence[Checker]) -> None:
        self._checkers = checkers

    @property
    def name(self) -> str:
        return " together with ".join(checker.name for checker in self._checkers)

    def objection(
        self, test: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        causes = (checker.objection(test, expected, actual, seconds) for checker in self._checkers)
        return next(filter(None, causes), None)
