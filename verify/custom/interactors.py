"""Start the interactor of an interactive problem for each run, and turn its end into a ruling.

An interactor is the problem file's `interact` function, or a program that follows the convention
of testlib or of a judge. running/relay.py carries the dialogue.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Protocol

from verify.budgets import Budgets
from verify.custom import checkers, host
from verify.custom.helpers import Helper, ProblemFile, quoted
from verify.custom.inputs import TestInput
from verify.engine.oracle import Mismatch, Ruling
from verify.errors import CheckerUnfit, ProblemFailed, Undecided
from verify.formats.checkers import Credit, credit_in, is_full_credit
from verify.formats.settings import Convention
from verify.running.model import FileNames, Job, Run
from verify.running.pool import Worker

# A testlib interactor writes its record of the dialogue to this file, for the checker to judge.
_RECORD = "record.txt"
# These make the C library and Python write at once. DMOJ does so, and its programs need no flush.
UNBUFFERED = {"FXX_UNBUFFERED": "1", "PYTHONUNBUFFERED": "1"}


class Seat(Protocol):
    """A process that plays the interactor in one dialogue at a time."""

    def start(self, test: TestInput, answer: bytes, pipes: Sequence[int]) -> None: ...

    def finish(self) -> Ruling:
        """Return the ruling, or raise if the interactor itself has failed."""

    def cancel(self) -> None: ...

    def close(self) -> None: ...


class Seats:
    """As many seats as there are dialogues at once. Each is used again after its dialogue."""

    def __init__(self, new_seat: Callable[[], Seat]) -> None:
        self._new_seat, self._all, self.idle = new_seat, list[Seat](), list[Seat]()

    def take(self) -> Seat:
        if not self.idle:
            self._all.append(seat := self._new_seat())
            return seat
        return self.idle.pop()

    def close(self) -> None:
        for seat in self._all:
            seat.close()


class FunctionSeat:
    def __init__(self, file: ProblemFile, budgets: Budgets) -> None:
        self._file, self._host, self._seconds = file, file.new_host(), budgets.checker_seconds

    def start(self, test: TestInput, answer: bytes, pipes: Sequence[int]) -> None:
        self._test, call = test, (test.text, self._seconds)
        self._request = self._host.ask("interact", host.call_interact, self._seconds, [call], pipes)

    def finish(self) -> Ruling:
        try:
            message = self._file.single_reply(self._request).result
        except ProblemFailed as error:
            self._host.close()  # It may not have taken the pipes that came with the request.
            advice = "To reject what a solution prints, fail an assert."
            raise self._test.failure(f"{error}\n{advice}") from None
        if message is None:
            return Ruling()
        rejects = f"interact in {self._file.path} rejects it"
        return Ruling(Mismatch([f"{rejects}: {message}" if message else f"{rejects}."]))

    def cancel(self) -> None:
        self._host.abandon()

    def close(self) -> None:
        self._host.close()


class ProgramSeat:
    def __init__(
        self,
        interactor: Helper,
        convention: Callable[[TestInput], Convention],
        new_folder: Callable[[], Path],
        budgets: Budgets,
        environment: dict[str, str],
    ) -> None:
        scratch = new_folder()
        self._interactor, self._convention = interactor.with_access_to(scratch), convention
        self._scratch, self._seconds, self._environment = (
            scratch,
            budgets.checker_seconds,
            environment,
        )
        self._worker = Worker()

    def start(self, test: TestInput, answer: bytes, pipes: Sequence[int]) -> None:
        convention = self._convention(test)
        job = _job(self._interactor, convention, self._scratch, test, answer, self._seconds)
        program = replace(job.program, environment=job.program.environment | self._environment)
        self._test, self._job = test, replace(job, program=program)
        self._worker.start(self._job, pipes, accepting_code=42 * (convention is Convention.KATTIS))

    def finish(self) -> Ruling:
        test, done, convention = self._test, self._worker.finish(), self._convention(self._test)
        name = f"the interactor {self._interactor.program.name}"
        message = quoted(checkers.kattis_message(done) or done.stderr)
        accepts = _accepts(convention, done, name)
        if accepts is None:
            failure = self._interactor.failure(self._job, done)
            if not (done.exit_code or done.stopped):
                failure = f"{name} exits with 0, not 42 or 43."
            raise test.failure(f"{failure} {quoted(checkers.kattis_message(done))}".strip())
        if not accepts:
            return Ruling(
                Mismatch([f"The interactor rejects it{f': {message}' if message else '.'}"])
            )
        return Ruling(award=checkers.kattis_award(test, done, name), record=done.stdout)

    def cancel(self) -> None:
        self._worker.cancel()

    def close(self) -> None:
        self._worker.hang_up()
        self._worker.close()


def _job(
    interactor: Helper,
    convention: Convention,
    scratch: Path,
    test: TestInput,
    answer: bytes,
    seconds: float,
) -> Job:
    source, jurys = checkers.written(scratch, input=test.data, answer=answer)
    arguments = [source, _RECORD, jurys]
    if convention is Convention.KATTIS:
        arguments = [source, jurys, "./", *(test.flags.output if test.flags else ())]
    elif convention is Convention.DMOJ:
        arguments = [source, jurys]
    job = interactor.job(arguments, b"", seconds)
    program = replace(job.program, file_io=FileNames(output=_RECORD))
    return replace(job, program=program, wanted_files=checkers.KATTIS_FILES)


def _accepts(convention: Convention, done: Run, name: str) -> bool | None:
    """Return whether an interactor's run accepts the dialogue, or None if the run itself failed."""
    if done.stopped or done.exit_code < 0:
        return None
    if convention is Convention.KATTIS:
        return {42: True, 43: False}.get(done.exit_code)
    if credit := credit_in(done.stderr, done.exit_code):
        is_full = is_full_credit(credit, None, False)
        if is_full is None and convention is not Convention.HYDRO:
            raise Undecided(
                f"undecided: {name} says `{quoted(done.stderr)}`, which may not be full"
            )
        return is_full or (convention is Convention.HYDRO and credit == Credit(Decimal(1), False))
    if checkers.CRASHED.search(done.stderr) or done.exit_code not in (0, *checkers.REJECTIONS):
        return None
    return done.stderr.startswith(b"ok ") if convention is Convention.HYDRO else not done.exit_code


def convention_of(interactor: Helper, scratch: Path, test: TestInput, seconds: float) -> Convention:
    """Tell a Kattis interactor from testlib's, by how it treats a solution that prints nothing."""

    def exit_code(convention: Convention) -> int | None:
        job = _job(interactor, convention, scratch, test, b"", seconds)
        done = interactor.run(replace(job, program=replace(job.program, file_io=None)))
        return None if done.stopped else done.exit_code

    interactor = interactor.with_access_to(scratch)
    code = exit_code(Convention.KATTIS)
    # An interactor may crash or hang at the end of its input. Then its source has to tell.
    uses_testlib = any("testlib" in name for name in interactor.program.sources)
    has_its_codes = {42, 43} <= {*interactor.program.constants} and not uses_testlib
    if code == 43 or (has_its_codes and code not in (0, 42)):
        return Convention.KATTIS
    if code == 42 or exit_code(Convention.TESTLIB) == 0:
        cause = "accepts a solution that prints nothing, so it cannot be trusted"
        rule = "It must reject with exit code 1 as in testlib, or with 43 as on Kattis."
        message = f"the interactor {interactor.program.name} {cause}. {rule}"
        raise CheckerUnfit(str(test.failure(message)))
    return Convention.TESTLIB
