"""Load the stored tests of the user's problem, and check them with its validator and reference."""

from dataclasses import dataclass, replace
from functools import partial

from verify.custom import pasted
from verify.custom.inputs import FromFile, TestInput, as_input, stored_answer
from verify.custom.oracle import CustomOracle
from verify.custom.parts import Parts
from verify.engine.oracle import Answer
from verify.engine.stored import Flaw, LoadedTest, Validation
from verify.errors import Refused
from verify.formats.stored import StoredTest
from verify.text import one_line

_MAX_PASTED_BYTES = 2**20  # A longer test is not searched for signs of a web page.


@dataclass(frozen=True)
class CustomReader:
    parts: Parts
    oracle: CustomOracle
    subtask: int | None

    def read(self, test: StoredTest, verifies: bool = True) -> LoadedTest[TestInput]:
        parts = self.parts
        parts.wait_for_builds()
        test.require_usable(parts.options.answers_needed and not parts.is_interactive)
        loaded, answers = as_input(test, self.subtask), parts.stored.answers
        if not parts.stored.package and test.input.entry.size <= _MAX_PASTED_BYTES:
            examples = partial(parts.stored.examples, loaded)
            loaded, note = pasted.mended(loaded, test.answer.name if test.answer else "", examples)
            parts.stored.notes |= {test: note} if note else {}
        if verifies and parts.has_own_validator:
            self._require_legal(test, loaded)
        if loaded.is_answer_stored:
            if verifies and parts.has_own_reference:
                self._confirm(test, loaded)
            return LoadedTest(loaded, stored_answer(loaded))
        if test not in answers:
            answers[test] = self.oracle.expected(loaded)
        loaded = _with_answer(loaded, answer := answers[test])
        if not isinstance(answer, bytes):
            return LoadedTest(loaded, None)
        note = f"{loaded.file} has no answer file, so the answer is the reference's."
        return LoadedTest(loaded, answer, None if test.answer or parts.is_interactive else note)

    def admit(self, test: StoredTest) -> TestInput:
        loaded = self.read(test).input
        self._require_legal(test, loaded)
        self._confirm(test, loaded)
        return loaded

    def validate(self, test: StoredTest, thoroughly: bool = False) -> Validation[TestInput]:
        loaded, parts, rivals = as_input(test, self.subtask), self.parts, self.parts.stored.rivals
        cause = self._why_illegal(test, loaded)
        if thoroughly and not cause:
            cause = self._why_illegal_as_stored(test, loaded)
        if cause:
            return Validation(Flaw(loaded.file, None, cause))
        if parts.is_interactive:
            return Validation(loaded)
        if not (thoroughly and test.answer and parts.has_own_reference):
            return Validation(loaded, is_answer_checked=False)
        if test not in rivals:
            assert parts.reference
            rivals[test] = parts.rival_answer(parts.reference, loaded)
            if isinstance(rivals[test], bytes):
                self.oracle.require_sound(loaded)
        if not isinstance(rival := rivals[test], bytes):
            return Validation(loaded, is_answer_checked=rival is None)
        stored = one_line(stored_answer(loaded))
        cause = f"it has {stored}, and the reference gives {one_line(rival)}"
        # The wrong answer file must not fail a solution that agrees with the reference.
        return Validation(_with_answer(loaded, rival), [Flaw(test.answer.name, None, cause)])

    def _confirm(self, test: StoredTest, loaded: TestInput) -> None:
        if test.answer and loaded.is_answer_stored and test not in self.parts.stored.confirmed:
            self.parts.require_agreement(loaded, test.answer.name)
            self.parts.stored.confirmed.add(test)

    def _require_legal(self, test: StoredTest, loaded: TestInput) -> None:
        if cause := self._why_illegal(test, loaded):
            raise Refused(f"{loaded.file} is illegal: {cause}")

    def _why_illegal(self, test: StoredTest, loaded: TestInput) -> str | None:
        known, key = self.parts.stored.objections, (test, self.subtask)
        if key not in known:
            known[key] = self.parts.validators.objection(loaded)
        return known[key]

    def _why_illegal_as_stored(self, test: StoredTest, loaded: TestInput) -> str | None:
        """Validate the file's exact bytes, without cleaning, as an ICPC package's judge would."""
        package = self.parts.stored.package
        if self.parts.has_own_validator or not (package and package.programs.is_kattis):
            return None
        if (data := test.input.data) == loaded.data:
            return None
        raw = replace(loaded, text=data.decode(errors="surrogateescape"))
        cause = self.parts.validators.objection(raw)
        flaw = "has a BOM or CR line ends" if data.endswith(b"\n") else "lacks its last line end"
        return cause and f"it {flaw}, and {cause}"


def _with_answer(test: TestInput, answer: Answer) -> TestInput:
    return replace(test, origin=FromFile(test.file, answer, test.is_answer_stored))
