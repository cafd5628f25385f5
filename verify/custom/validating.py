"""Whether an input is legal: by a testlib or Kattis validator, or the problem file's `validate`."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from verify.budgets import Budgets
from verify.custom import host
from verify.custom.builds import GRAMMAR
from verify.custom.helpers import Helper, ProblemFile, quoted
from verify.custom.inputs import SMALL, TestInput
from verify.errors import GeneratorFailed, ProblemFailed
from verify.formats.settings import Flags

# From an input, the validator's arguments and its seconds, why the input is illegal, if it is.
Check = Callable[[TestInput, Flags, float], str | None]
_KATTIS_ACCEPTS = 42
_JUNK = b"\x01junk \x02"
# No problem allows all of these.
_RUBBISH = "\x01junk \x02\n", "", "-987654321987654321987654321 ?\n" * 5000
# No input can cause these in a validator that works.
_BROKEN = re.compile(rb"(?m)^(NameError|ImportError): ")
# Small inputs that a solution passes are validated for so long, and then this share of the time.
_FIRST_SECONDS, _SHARE = 4, 0.25


class ValidatorProgram:
    """A testlib validator accepts by exit code 0, and a Kattis one by 42 and nothing else."""

    def __init__(self, helper: Helper) -> None:
        self._helper, self.is_kattis = helper, False

    def __call__(self, given: TestInput, flags: Flags, seconds: float) -> str | None:
        helper, name = self._helper, self._helper.program.name
        args = () if name.endswith(GRAMMAR) else flags.for_input_validator(name)
        job = helper.job(args, given.data, seconds)
        done = helper.run(job)
        self.is_kattis |= done.exit_code == _KATTIS_ACCEPTS
        if done.stopped or _BROKEN.search(done.stderr):
            raise given.failure(helper.failure(job, done))
        if done.exit_code == _KATTIS_ACCEPTS:
            return None
        if not (done.exit_code or self.is_kattis or self._refuses_by_0):
            return None
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        # A traceback ends in its cause, and other messages start with it.
        said = lines[-1:] if lines[:1] and lines[0].startswith(b"Traceback") else lines
        cause = quoted(b" ".join(said)) or f"exit code {done.exit_code}"
        return f"the validator {name} refuses it: {cause}"

    @cached_property
    def _refuses_by_0(self) -> bool:
        if _KATTIS_ACCEPTS not in self._helper.program.constants:
            return False
        return not self._helper.run(self._helper.job([], _JUNK)).exit_code


def by_function(file: ProblemFile, subtasks: Sequence[host.SubtaskBounds]) -> Check:
    """Flags name a subtask. With any others, an input may be of any subtask."""

    def cause_in(given: TestInput, subtask: int | None, seconds: float) -> object:
        try:
            validated = host.within(subtask, host.validated)
            return file.call("validate", validated, given.text, seconds=seconds)[0]
        except ProblemFailed as error:
            raise given.failure(str(error)) from None

    def check(given: TestInput, flags: Flags, seconds: float) -> str | None:
        named = [n for n, each in enumerate(subtasks) if each.flags == flags.input]
        every: Sequence[int | None] = range(len(subtasks)) or [None]
        for subtask in named or every:
            if not (cause := cause_in(given, subtask, seconds)):
                return None
        return f"validate in {file.path} refuses it: {cause}"

    return check


class Validators:
    def __init__(
        self,
        checks: Sequence[Check],
        budgets: Budgets,
        groups: Iterable[Flags] = (),
        is_whole: bool = True,
        subtasks: Sequence[host.SubtaskBounds] = (),
    ) -> None:
        """`groups` are the arguments for each of a package's test groups."""
        self.checks, self._budgets, self._subtasks = checks, budgets, subtasks
        own = [Flags(each.flags) for each in subtasks]
        others = (Flags(each.input, named=each.named) for each in groups)
        self._groups = [*dict.fromkeys(own or others)] or [Flags()]
        # Whether none is missing, so that what they accept is legal.
        self.is_whole = is_whole and bool(checks)
        self.skipped = 0

    def __bool__(self) -> bool:
        return bool(self.checks)

    def objection(self, given: TestInput, seconds: float | None = None) -> str | None:
        """A test is held to its own group's rules, and any other input to those of any group."""
        seconds = seconds or self._budgets.checker_seconds
        cause, groups = None, [given.flags] if given.flags else list(self._groups)
        if given.subtask is not None and self._subtasks:
            groups = [Flags(self._subtasks[given.subtask].flags)]
        for flags in groups:
            causes = filter(None, (check(given, flags, seconds) for check in self.checks))
            if not (found := next(causes, None)):
                self._groups.sort(key=lambda each: each != flags)
                return None
            cause = cause or found
        return cause

    def accepts_anything(self) -> bool:
        """Whether it passes rubbish of every kind, so that its word is worth nothing."""
        flags, seconds = self._groups[0], self._budgets.nonsense_seconds
        try:
            rubbish = (TestInput(text, flags=flags) for text in _RUBBISH)
            return bool(self) and not any(self.objection(text, seconds) for text in rubbish)
        except ProblemFailed:  # To hang or crash on rubbish is not to accept it.
            return False

    def require_legal(self, given: TestInput, maker: str) -> None:
        if cause := self.objection(given):
            raise GeneratorFailed(illegal(given, maker, cause))

    def screened(self, inputs: Iterable[TestInput], maker: str) -> Iterator[TestInput]:
        """Raises at an illegal one. Where that is slow, it looks at only some of the small."""
        started, spent = time.monotonic(), 0.0
        for given in inputs:
            now = time.monotonic()
            if len(given.text) > SMALL or spent < _FIRST_SECONDS + _SHARE * (now - started):
                self.require_legal(given, maker)
                spent += time.monotonic() - now
            else:
                self.skipped += 1
            yield given


def illegal(given: TestInput, maker: str, cause: str) -> str:
    return str(given.failure(f"{maker} made an illegal input: {cause}"))
