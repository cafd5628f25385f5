"""The user's or a package's checker: a testlib or Kattis program, or the problem file's `check`."""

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

# In testlib: wrong answer, presentation error, extra output, and an early end of file.
_REJECTIONS = (1, 2, 4, 8)
# Python and Java also exit with 1 when they crash.
_CRASHED = re.compile(rb"Traceback \(most recent call last\)|Exception in thread")
# How a Kattis validator accepts and rejects, and the files in which it says why.
_KATTIS, _MESSAGES = (42, 43), ("judgemessage.txt", "teammessage.txt", "judgeerror.txt")
# The files in which it gives points, each with whether those are a share of the test's.
_AWARDS = {"score.txt": False, "score_multiplier.txt": True}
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
        self, given: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        """Why the output is wrong, or None. Raises ProblemFailed if the checker itself fails."""


class CheckFunction:
    def __init__(self, file: ProblemFile) -> None:
        self._file, self.name = file, f"check in {file.path}"

    def objection(
        self, given: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        try:
            said, _ = self._file.call(
                "check", host.checked, given.text, expected, actual, seconds=seconds
            )
        except ProblemFailed as error:
            advice = (
                "However malformed the output, it must return True or False, or fail an assert."
            )
            known = {} if expected is None else {"expected": expected}
            raise given.failure(f"{error}\n{advice}", **known, actual=actual) from None
        if said == host.NEEDS_ANSWER:
            raise NeedsAnswer
        return None if said is None else f"{self.name} rejects it{f': {said}' if said else '.'}"


class CheckerProgram:
    """A testlib checker or a Kattis output validator."""

    def __init__(self, checker: Helper, scratch: Path, is_kattis: bool | None = None) -> None:
        self._checker, self._is_kattis = checker.seeing(scratch), is_kattis
        self._paths = [scratch / name for name in ("input", "output", "answer")]

    @property
    def name(self) -> str:
        return f"the {self._checker.role} {self._checker.program.name}"

    def objection(
        self, given: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        if expected is None:  # Nothing tells whether it would read the answer file.
            raise NeedsAnswer
        ask = self._as_kattis if self.is_kattis(given, expected, seconds) else self._as_testlib
        return ask(given, expected, actual, seconds)

    def is_kattis(self, given: TestInput, expected: bytes, seconds: float) -> bool:
        """It is called once in that way, to see whether it has the exit codes."""
        if self._is_kattis is None:
            _, done = self._run_as_kattis(given, expected, expected, seconds)
            self._is_kattis = done.exit_code in _KATTIS
        return self._is_kattis

    def award(
        self, given: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> Award | None:
        """Of a Kattis validator, for an output that it accepts."""
        _, done = self._run_as_kattis(given, expected, actual, seconds)
        for name in _AWARDS.keys() & done.files.keys():
            with suppress(ValueError):
                if math.isfinite(value := float(done.files[name])):
                    return Award(value, _AWARDS[name])
            raise given.failure(f"{self.name} writes `{quoted(done.files[name])}` to {name}.")
        return None

    def _write(self, given: TestInput, expected: bytes, actual: bytes) -> list[str]:
        for path, data in zip(self._paths, (given.data, actual, expected), strict=True):
            path.unlink(missing_ok=True)  # Some file systems flush a file that is overwritten.
            path.write_bytes(data)
            path.chmod(0o644)  # A confined checker may run as another user.
        return [*map(str, self._paths)]

    def _as_testlib(
        self, given: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> str | None:
        done, credit = self._run_as_testlib(given, expected, actual, seconds)
        if credit is None:
            return self._rejection(done.stderr or done.stdout) if done.exit_code else None
        # An empty answer file is not an output, so its credit says nothing of the scale.
        has_answer = bool(expected.strip())
        best = self._run_as_testlib(given, expected, expected, seconds)[1] if has_answer else None
        if (is_full := is_full_credit(credit, best, has_answer)) is None:
            raise Undecided(
                f"undecided: {self.name} says `{quoted(done.stderr)}`, and gives the answer no "
                "points to compare that with. Let it give the answer its points too"
            )
        return None if is_full else self._rejection(done.stderr, best)

    def _run_as_testlib(
        self, given: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> tuple[Run, Credit | None]:
        checker = self._checker
        done = checker.run(job := checker.job(self._write(given, expected, actual), b"", seconds))
        credit = credit_in(done.stderr, done.exit_code)
        is_known = credit is not None or done.exit_code in (0, *_REJECTIONS)
        if done.exit_code < 0 or not is_known or _CRASHED.search(done.stderr):
            raise given.failure(checker.failure(job, done), expected=expected, actual=actual)
        if not done.exit_code and (printed := _PRINTED_REJECTION.match(done.stdout)):
            verdict = f"prints {printed[1].decode()} and exits with 0"
            raise CheckerUnfit(f"{self.name} {verdict}, so it cannot be used. {EXIT_CODES}")
        return done, credit

    def _run_as_kattis(
        self, given: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> tuple[Job, Run]:
        source, _, answer = self._write(given, expected, b"")
        flags = given.flags.output if given.flags else ()
        # Its folder for messages is the scratch folder that it runs in.
        job = self._checker.job([source, answer, "./", *flags], actual, seconds)
        job = replace(job, wanted_files=(*_MESSAGES, *_AWARDS))
        return job, self._checker.run(job)

    def _as_kattis(
        self, given: TestInput, expected: bytes, actual: bytes, seconds: float
    ) -> str | None:
        job, done = self._run_as_kattis(given, expected, actual, seconds)
        said = b" ".join(text for name, text in done.files.items() if name in _MESSAGES)
        if done.exit_code not in _KATTIS:
            failure = self._checker.failure(job, done)
            if not (done.exit_code or done.stopped):
                failure = f"{self.name} exits with 0, not 42 or 43."
            raise given.failure(
                f"{failure} {quoted(said)}".strip(), expected=expected, actual=actual
            )
        return None if done.exit_code == _KATTIS[0] else self._rejection(said or done.stderr)

    def _rejection(self, said: bytes, best: Credit | None = None) -> str:
        words = f"The {self._checker.role} rejects it"
        if best and best.value:
            words = f"The {self._checker.role} gives it less than the answer's {best.value}"
        return f"{words}: {quoted(said)}" if said.strip() else f"{words}."


class AllCheckers:
    """A package may have several output validators, and each has to accept."""

    def __init__(self, checkers: Sequence[Checker]) -> None:
        self._checkers = checkers

    @property
    def name(self) -> str:
        return " together with ".join(checker.name for checker in self._checkers)

    def objection(
        self, given: TestInput, expected: bytes | None, actual: bytes, seconds: float
    ) -> str | None:
        found = (checker.objection(given, expected, actual, seconds) for checker in self._checkers)
        return next(filter(None, found), None)
