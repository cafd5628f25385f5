"""Judge the runs of an interactive problem, and run its reference through the same interactor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify.custom.helpers import Helper
from verify.custom.inputs import FromFile, TestInput
from verify.custom.interactors import Seat, Seats
from verify.custom.solvers import Timed
from verify.engine.oracle import Answer, Lack, Mismatch, NoAnswer, Ruling
from verify.engine.trials import ruling_of
from verify.errors import CheckerUnfit, Error, ProblemFailed
from verify.running.model import Instrument, Job, Run
from verify.running.pool import Pool
from verify.running.transcripts import abridged_dialogue
from verify.running.verdicts import Verdict, symptoms, verdict_of

_SOUND_SECONDS = 10
# A function of the input, the answer and an interactor's record that returns why that is wrong.
RecordChecker = Callable[[TestInput, bytes, bytes], str | None]


@dataclass(frozen=True)
class Interaction:
    seats: Seats
    # Whether an interactor's rejection outranks what the solution does afterwards, as on Kattis.
    # On Hydro and DMOJ, any crash or exceeded limit of the solution outranks a rejection.
    ends_at_rejection: bool = True
    solutions_environment: Mapping[str, str] = field(default_factory=dict)
    # On Codeforces, a checker has the last word. It judges the record that the interactor writes.
    checker: RecordChecker | None = None


class Conversation:
    """The interactor's side of one run. This implements `running.model.Partner`."""

    def __init__(self, interaction: Interaction, test: TestInput, answer: Answer) -> None:
        self._interaction, self._test, self._answer = interaction, test, answer
        # Many Docker images set this variable, and it would hide a missing flush.
        buffered = {"PYTHONUNBUFFERED": ""}
        self.environment: Mapping[str, str] = {**buffered, **interaction.solutions_environment}
        # Without its answer an interactor may reject too soon, and so make a right solution crash.
        self.ends_at_rejection = interaction.ends_at_rejection or isinstance(answer, NoAnswer)

    def start(self, pipes: Sequence[int]) -> None:
        self._seat: Seat = self._interaction.seats.take()
        self._seat.start(
            self._test, self._answer if isinstance(self._answer, bytes) else b"", pipes
        )

    def finish(self) -> Ruling:
        test, answer, checker = self._test, self._answer, self._interaction.checker
        try:
            ruling = self._seat.finish()
            if checker and not ruling.mismatch and isinstance(answer, bytes):
                objection = checker(test, answer, ruling.record)
                ruling = replace(ruling, mismatch=Mismatch([objection]) if objection else None)
        except Error as error:
            ruling = Ruling(error=error)
        self._interaction.seats.idle.append(self._seat)
        if isinstance(answer, NoAnswer):
            return Ruling(doubt=answer)
        # A changed text may be illegal, and interactors assume legal input.
        if test.is_changed and ruling.error and not isinstance(ruling.error, CheckerUnfit):
            return Ruling(doubt=NoAnswer(Lack.CHECKER_FAILED, str(ruling.error)))
        return ruling

    def cancel(self) -> None:
        self._seat.cancel()
        self._interaction.seats.idle.append(self._seat)


@dataclass(frozen=True)
class DialogueSolver:
    """A reference for an interactive problem.

    Its answer is the interactor's record if a checker needs that, and otherwise the transcript.
    """

    plain: Helper
    interaction: Interaction

    @property
    def name(self) -> str:
        return self.plain.program.name

    def solve(self, test: TestInput, seconds: float) -> Timed:
        done = self.plain.run(job := self._job(test, seconds))
        dialogue, ruling = done.dialogue, ruling_of(done)
        assert dialogue
        if ruling.error or ruling.doubt:
            raise ruling.error or ProblemFailed("the interactor fails on a shrunk input")
        if ruling.mismatch and (dialogue.interactor_ended_first or not done.exit_code):
            causes = ruling.mismatch.notes
        elif (verdict := verdict_of(done, job.ceiling, True)) is Verdict.RE or dialogue.is_stuck:
            causes = symptoms(verdict, done, job.program)
        else:
            return self._timed(done)
        lines = [f"the reference {self.name} fails too, so it or the interactor is wrong.", *causes]
        lines += [
            "The dialogue:",
            *(f"  {line}" for line in abridged_dialogue(dialogue.transcript)),
        ]
        raise test.failure("\n".join(lines))

    def guess(
        self, pool: Pool, inputs: Sequence[TestInput], seconds: float, patience: float
    ) -> list[Timed]:
        return [
            self._timed(run) for _, run in pool.map((t, self._job(t, patience)) for t in inputs)
        ]

    def _job(self, test: TestInput, seconds: float) -> Job:
        stored = test.origin.answer if isinstance(test.origin, FromFile) else None
        unchecked = replace(self.interaction, ends_at_rejection=True, checker=None)
        partner = Conversation(unchecked, test, stored if isinstance(stored, bytes) else b"")
        return replace(self.plain.job([], b"", seconds), partner=partner)

    def _timed(self, done: Run) -> Timed:
        assert done.dialogue
        ruling = ruling_of(done)
        if done.exit_code or ruling.mismatch or ruling.error or ruling.doubt:
            return None
        return (
            ruling.record if self.interaction.checker else done.dialogue.transcript,
            done.cpu_seconds,
        )

    def start_build(self, instrument: Instrument) -> None:
        """The interactor judges the reference, so no other build of it is needed."""

    def coverage(self, pool: Pool, inputs: Sequence[TestInput], seconds: float) -> list[bytes]:
        return [b""] * len(inputs)

    def require_sound(self, test: TestInput, is_urgent: bool = False) -> None:
        """Raise if the interactor rejects the reference too."""
        self.solve(test, _SOUND_SECONDS)
