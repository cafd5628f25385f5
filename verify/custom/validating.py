"""Decide whether an input is legal, using validator programs or the problem file's `validate`."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from verify.budgets import Budgets
from verify.custom import host
from verify.custom.builds import GRAMMAR
from verify.custom.helpers import Helper, ProblemFile, quoted
from verify.custom.inputs import SMALL, TestInput
from verify.custom.source import InputSource
from verify.errors import GeneratorFailed, ProblemFailed
from verify.formats.settings import Flags
from verify.running import fork_server
from verify.running.pool import Pool

# A function of an input, the validator's arguments and a time limit in seconds. It returns why the
# input is illegal, or None if the input is legal.
Check = Callable[[TestInput, Flags, float], str | None]
_KATTIS_ACCEPTS = 42
_JUNK = b"\x01junk \x02"
# No real problem allows all three of these inputs.
_RUBBISH = "\x01junk \x02\n", "", "-987654321987654321987654321 ?\n" * 5000
# These errors mean that a validator script is broken, and not that the input is illegal.
_BROKEN = re.compile(rb"(?m)^(NameError|ImportError|ReferenceError): ")
# A search may spend _FIRST_SECONDS, plus _SHARE of its elapsed time, on validating small inputs.
_FIRST_SECONDS, _SHARE = 4, 0.25
_GUESS_SECONDS = 2


class ValidatorProgram:
    """A validator program. It accepts with exit code 0 (testlib), or only with 42 (Kattis)."""

    def __init__(self, helper: Helper) -> None:
        self._helper, self.is_kattis = helper, False

    def __call__(self, test: TestInput, flags: Flags, seconds: float) -> str | None:
        helper, name = self._helper, self._helper.program.name
        job = helper.job(self._arguments(flags), test.data, seconds)
        done = helper.run(job)
        self.is_kattis |= done.exit_code == _KATTIS_ACCEPTS
        if done.stopped or _BROKEN.search(done.stderr):
            raise test.failure(helper.failure(job, done))
        if done.exit_code == _KATTIS_ACCEPTS:
            return None
        if not (done.exit_code or self.is_kattis or self._exits_0_on_junk):
            return None
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        # A traceback gives its cause on the last line, and other messages give it first.
        message = lines[-1:] if lines[:1] and lines[0].startswith(b"Traceback") else lines
        cause = quoted(b" ".join(message)) or f"exit code {done.exit_code}"
        return f"the validator {name} refuses it: {cause}"

    def _arguments(self, flags: Flags) -> Sequence[str]:
        name = self._helper.program.name
        return () if name.endswith(GRAMMAR) else flags.for_input_validator(name)

    def guess(self, pool: Pool, tests: Sequence[TestInput], flags: Flags) -> list[bool | None]:
        """Return whether the fork server's run accepts each input, or None if that is unknown."""
        program, texts = self._helper.job(self._arguments(flags)).program, [t.data for t in tests]
        runs = fork_server.run(
            pool, program, texts, _GUESS_SECONDS, mode=fork_server.Mode.EXIT_CODES
        )
        rejecting_0 = self.is_kattis or self._exits_0_on_junk
        return [run and run.steps == _KATTIS_ACCEPTS * rejecting_0 for run in runs]

    @cached_property
    def _exits_0_on_junk(self) -> bool:
        """Whether a validator whose source mentions 42 exits with 0 on junk. If so, 0 rejects."""
        if _KATTIS_ACCEPTS not in self._helper.program.constants:
            return False
        return not self._helper.run(self._helper.job([], _JUNK)).exit_code


def by_function(file: ProblemFile, subtasks: Sequence[host.SubtaskBounds]) -> Check:
    """Return a check that calls `validate`. If the flags name no subtask, any subtask will do."""

    def cause_in(test: TestInput, subtask: int | None, seconds: float) -> object:
        try:
            wrapper = host.within(subtask, host.call_validate)
            return file.call("validate", wrapper, test.text, seconds=seconds)[0]
        except ProblemFailed as error:
            raise test.failure(str(error)) from None

    def check(test: TestInput, flags: Flags, seconds: float) -> str | None:
        named = [n for n, bounds in enumerate(subtasks) if bounds.flags == flags.input]
        every: Sequence[int | None] = range(len(subtasks)) or [None]
        for subtask in named or every:
            if not (cause := cause_in(test, subtask, seconds)):
                return None
        return f"validate in {file.path} refuses it: {cause}"

    return check


class Validators:
    def __init__(
        self,
        checks: Sequence[Check],
        budgets: Budgets,
        groups: Iterable[Flags] = (),
        is_complete: bool = True,
        subtasks: Sequence[host.SubtaskBounds] = (),
    ) -> None:
        """Combine the checks. `groups` holds their arguments for each test group of a package."""
        self.checks, self._budgets, self._subtasks = checks, budgets, subtasks
        of_subtasks = [Flags(subtask.flags) for subtask in subtasks]
        of_groups = (Flags(group.input, named=group.named) for group in groups)
        self._groups = [*dict.fromkeys(of_subtasks or of_groups)] or [Flags()]
        # Whether all of the problem's validators are here, so that an accepted input is legal.
        self.is_complete = is_complete and bool(checks)
        self.skipped = 0

    def objection(self, test: TestInput, seconds: float | None = None) -> str | None:
        """Return why the input is illegal, or None. If it has no test group, try every group."""
        seconds = seconds or self._budgets.checker_seconds
        cause, groups = None, [test.flags] if test.flags else list(self._groups)
        if test.subtask is not None and self._subtasks:
            groups = [Flags(self._subtasks[test.subtask].flags)]
        for flags in groups:
            causes = filter(None, (check(test, flags, seconds) for check in self.checks))
            if not (objection := next(causes, None)):
                self._groups.sort(key=lambda group: group != flags)  # Try it first next time.
                return None
            cause = cause or objection
        return cause

    def guess(self, pool: Pool, tests: Sequence[TestInput]) -> list[bool]:
        """Return quickly whether each input is legal. They must all have the same flags."""
        legal, flags = tests, (tests and tests[0].flags) or self._groups[0]
        for check in self.checks:
            unknown: list[bool | None] = [None] * len(legal)
            guesses = (
                check.guess(pool, legal, flags) if isinstance(check, ValidatorProgram) else unknown
            )
            pairs = zip(legal, guesses, strict=True)
            legal = [
                t
                for t, guess in pairs
                if guess or (guess is None and self._passes(check, t, flags))
            ]
        return [test in legal for test in tests]

    def seem_to_refuse(self, pool: Pool, test: TestInput) -> bool:
        """Return whether a fork server's run refuses the input. That is quick, but not certain."""
        if not test.flags and len(self._groups) > 1:
            return False
        programs = (check for check in self.checks if isinstance(check, ValidatorProgram))
        flags = test.flags or self._groups[0]
        return any(program.guess(pool, [test], flags) == [False] for program in programs)

    def _passes(self, check: Check, test: TestInput, flags: Flags) -> bool:
        try:
            return not check(test, flags, self._budgets.nonsense_seconds)
        except ProblemFailed:  # A validator may hang on a malformed input.
            return False

    def accepts_anything(self) -> bool:
        """Return whether the validators accept every kind of rubbish, and so prove nothing."""
        flags, seconds = self._groups[0], self._budgets.nonsense_seconds
        try:
            rubbish = (TestInput(text, flags=flags) for text in _RUBBISH)
            return bool(self.checks) and not any(self.objection(test, seconds) for test in rubbish)
        except ProblemFailed:  # A hang or a crash does not count as accepting.
            return False

    def require_legal(self, test: TestInput, source_name: str) -> None:
        if cause := self.objection(test):
            raise GeneratorFailed(illegal(test, source_name, cause))

    def screened(self, source: InputSource, seed: int) -> Iterator[TestInput]:
        """Yield a search's inputs, and raise at an illegal one. Small ones may go unchecked."""
        if source.is_validated:
            yield from source.search(seed)
            return
        started, spent = time.monotonic(), 0.0
        for test in source.search(seed):
            now = time.monotonic()
            if len(test.text) > SMALL or spent < _FIRST_SECONDS + _SHARE * (now - started):
                self.require_legal(test, source.name)
                spent += time.monotonic() - now
            else:
                self.skipped += 1
            yield test


def illegal(test: TestInput, source_name: str, cause: str) -> str:
    return str(test.failure(f"{source_name} made an illegal input: {cause}"))
