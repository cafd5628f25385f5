"""Implement the engine's `Oracle` for the user's problem: get answers, and judge outputs."""

from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from verify.custom import validating
from verify.custom.checkers import NeedsAnswer
from verify.custom.inputs import FromEditing, FromFile, TestInput
from verify.custom.interaction import Conversation
from verify.custom.parts import Parts
from verify.custom.reference import Reference
from verify.engine.oracle import Answer, Lack, Mismatch, NoAnswer
from verify.errors import AnswerRejected, CheckerUnfit, ProblemFailed
from verify.formats.scoring import Award
from verify.running.model import Instrument
from verify.text import abridged, columns, labelled, one_line


@dataclass(frozen=True)
class CustomOracle:
    parts: Parts
    # An answer is kept while its input is in use, so that a second run is judged like the first.
    answers: MutableMapping[TestInput, Answer] = field(default_factory=WeakKeyDictionary)

    @property
    def reference(self) -> Reference | None:
        return self.parts.reference

    def text(self, test: TestInput) -> str:
        return test.text

    def expected(self, test: TestInput) -> Answer:
        if isinstance(test.origin, FromFile) and test.origin.answer is not None:
            return test.origin.answer
        if self.parts.is_interactive and not self._needs_a_dialogue(test):
            return b""
        if (answer := self.answers.get(test)) is None:
            answer = self.reference.answer(test) if self.reference else NoAnswer(Lack.NO_REFERENCE)
            if self.parts.is_interactive and not self.parts.interaction.checker:
                answer = answer if isinstance(answer, NoAnswer) else b""
            # Changing a text can make it illegal, and then a crash is not the reference's fault.
            if isinstance(answer, NoAnswer) and answer.lack is Lack.FAILED and not test.is_changed:
                if self.parts.source and test.is_generated:  # Blame an illegal input first.
                    self.parts.validators.require_legal(test, self.parts.source.name)
                raise ProblemFailed(answer.details)
            self.answers[test] = answer
        return answer

    def compare(
        self, test: TestInput, expected: Answer, actual: bytes
    ) -> Mismatch | NoAnswer | None:
        known = None if isinstance(expected, NoAnswer) else expected
        try:
            mismatch = self.parts.compare(test, known, actual)
        except NeedsAnswer:
            assert isinstance(expected, NoAnswer)
            return expected
        except ProblemFailed as error:
            # A changed text may be illegal, and checkers assume legal input.
            if test.is_edited or (test.is_changed and not isinstance(error, CheckerUnfit)):
                return NoAnswer(Lack.CHECKER_FAILED, str(error))
            raise
        if mismatch and not test.file and self.reference:
            # `require_sound` will need this build, so compile it while the input is being shrunk.
            self.reference.solver.start_build(Instrument.UNOPTIMISED_SANITIZERS)
        if mismatch and not test.text.strip():  # An empty test is probably a mistake in the data.
            return replace(mismatch, notes=["The input is empty: is that meant?", *mismatch.notes])
        return mismatch

    def _needs_a_dialogue(self, test: TestInput) -> bool:
        """Return whether the reference must pass a new input before a solution is judged on it.

        A new input has an empty answer file. If the stored tests have other answer files, the
        interactor may read them, and only the reference can show that it does without.
        """
        if test.is_edited and self.reference:
            return True
        if "interact" in self.parts.defines and "interactor" not in self.parts.options.paths:
            return False
        has_checker = self.parts.interaction.checker and self.reference
        return bool(has_checker or self.parts.stored.has_answers)

    def partner(self, test: TestInput, expected: Callable[[], Answer]) -> Conversation | None:
        if not self.parts.is_interactive:
            return None
        if test.flags is None and (common := self.parts.stored.settings.flags):
            test = replace(test, flags=common)
        return Conversation(self.parts.interaction, test, expected())

    def award(self, test: TestInput, expected: bytes, actual: bytes) -> Award | None:
        return self.parts.award(test, expected, actual)

    def objection(self, test: TestInput) -> str | None:
        validators, source = self.parts.validators, self.parts.source
        if test.file and source and source.is_validated:  # A package's tests are checked lazily.
            return (cause := validators.objection(test)) and f"{test.file} is illegal: {cause}"
        if not isinstance(test.origin, FromEditing):
            cause = validators.objection(test) if test.is_generated else None
            return validating.illegal(test, source.name, cause) if source and cause else None
        answer = self.answers.get(test)
        if (
            not validators.is_complete
            and isinstance(answer, NoAnswer)
            and answer.lack is Lack.FAILED
        ):
            return "the reference fails on it too"
        if not test.origin.reduction.allows(test.text):
            return "it breaks a rule that all the known tests follow"
        try:
            if validators.seem_to_refuse(self.parts.pool, test):
                return "a validator refuses it"
            return validators.objection(test)
        except ProblemFailed as error:
            return str(error)

    def dispute(self, test: TestInput) -> str | None:
        source = self.parts.source
        if test.file or not (source and source.is_validated):
            return None
        expected, outputs, is_disputed = self.expected(test), {}, False
        for member in self.parts.jury or filter(None, [self.reference]):
            answer = member.answer(test)
            if isinstance(answer, bytes):
                outputs[member.solver.name] = one_line(answer)
                known = expected if isinstance(expected, bytes) else answer
                is_disputed |= self.compare(test, known, answer) is not None
            elif answer.lack is Lack.FAILED:
                outputs[member.solver.name], is_disputed = "(it fails)", True
        if not is_disputed:
            return None
        rows = [*labelled("input", abridged(test.text)), *outputs.items()]
        heading = "the accepted solutions disagree or fail on an input that the validator accepts"
        causes = "One of them is wrong, or the validator accepts an illegal input"
        return "\n".join([f"{heading}. {causes}.", *columns(rows)])

    def is_edited(self, test: TestInput) -> bool:
        return test.is_edited

    def require_sound(self, test: TestInput) -> None:
        if not (reference := self.reference):
            return
        try:
            reference.solver.require_sound(test, is_urgent=True)
        except ProblemFailed:
            # A jury's solution may overflow harmlessly, as in a hash. Then the others agree.
            others = (m for m in self.parts.jury if m.solver.name != reference.solver.name)
            answers = [] if self.parts.is_interactive else [m.answer(test) for m in others]
            expected, known = self.expected(test), [a for a in answers if isinstance(a, bytes)]
            if not known or any(self.compare(test, expected, answer) for answer in known):
                raise


@dataclass(frozen=True, kw_only=True)
class RivalOracle(CustomOracle):
    """An oracle whose answers come from a solution that may itself be wrong."""

    rival: Reference

    @property
    def reference(self) -> Reference:
        return self.rival

    def dispute(self, test: TestInput) -> None:
        """The caller reports each disagreement itself."""

    def expected(self, test: TestInput) -> Answer:
        if (answer := self.answers.get(test)) is None:
            answer = self.answers[test] = self.rival.answer(test)
        return answer

    def compare(
        self, test: TestInput, expected: Answer, actual: bytes
    ) -> Mismatch | NoAnswer | None:
        try:
            return super().compare(test, expected, actual)
        except CheckerUnfit:
            raise
        except AnswerRejected as rejection:  # The checker rejects both solutions.
            return Mismatch([rejection.objection])
        except ProblemFailed as error:  # A checker may fail if the output is better than expected.
            if isinstance(expected, bytes) and expected.split() != actual.split():
                return Mismatch([])
            return NoAnswer(Lack.CHECKER_FAILED, str(error))
