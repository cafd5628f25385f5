"""The user's problem behind the engine's interface."""

import tempfile
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from verify.custom import LIMITS, coverage_notes, describing, faults, growth, time_limit, validating
from verify.custom.builds import Builds
from verify.custom.checkers import CheckFunction, NeedsAnswer
from verify.custom.coverage_notes import GIVE_A_REFERENCE
from verify.custom.drawn_inputs import DrawnInputs
from verify.custom.inputs import SMALL, Affordable, TestInput
from verify.custom.judge_data import JudgeData
from verify.custom.parts import PROGRAMS, Options, Parts
from verify.custom.reference import Reference
from verify.custom.seeded_inputs import SeededInputs
from verify.custom.short_search import ShortSearch
from verify.custom.stored import StoredTests, as_given
from verify.engine.answers import Answer, Lack, NoAnswer
from verify.engine.problem import (
    Description,
    Effort,
    Flaw,
    LoadedTest,
    Mismatch,
    Passes,
    Problem,
    Rules,
    Screening,
    Search,
    Selection,
    Subproblem,
    Validation,
)
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge, Trial
from verify.errors import AnswerRejected, CheckerUnfit, GeneratorFailed, ProblemFailed, Refused
from verify.formats.checkers import NEEDS_CHECKER
from verify.formats.layout import Room
from verify.formats.scoring import Award
from verify.formats.stored import StoredTest, TestSet
from verify.running.model import DefaultLimits
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict
from verify.text import counted, one_line

_REMEMBERED = 16
# To shrink a text takes about 500 bytes for each of its tokens.
MAX_EDITED_TOKENS = 5_000_000


@contextmanager
def opened(options: Options) -> Iterator["Custom"]:
    with (
        tempfile.TemporaryDirectory(prefix="fxx-") as scratch,
        Threads(options.jobs or len(PROGRAMS)) as threads,
        ExitStack() as stack,
    ):
        builds = Builds(threads, Path(scratch))
        yield Custom(options, builds, StoredTests(builds, options.sandbox), stack)


class Custom(Problem[TestInput]):
    def __init__(
        self, options: Options, builds: Builds, stored: StoredTests, stack: ExitStack
    ) -> None:
        self._options, self._builds, self._stored = options, builds, stored
        self._parts = Parts(options, builds, stored, stack)
        self._inputs = self._parts.inputs
        self._subtask: int | None = None
        # The problem that this one is a copy of, for another thread.
        self._first = self
        self._short: ShortSearch | None = None

    @property
    def limits(self) -> DefaultLimits:
        own = LIMITS.overridden(*map(self._parts.defines.get, ("TIME_LIMIT_MS", "MEMORY_LIMIT_MB")))
        limits, derived = self._stored.settings.limits(own), self._stored.time_limit
        return derived.applied(limits) if derived else limits

    @property
    def building(self) -> BuildOptions:
        return self._parts.building

    @property
    def _states_time_limit(self) -> bool:
        return bool(self._stored.settings.milliseconds or "TIME_LIMIT_MS" in self._parts.defines)

    @property
    def rules(self) -> Rules[TestInput]:
        parts = self._parts
        # A program may not know the flags of a subtask, and so pass what is too large for it.
        knows_subtasks = "validate" in parts.defines and "validator" not in self._options.paths
        unbounded = [n for n, each in enumerate(parts.subtasks) if not each.flags]
        widest = unbounded or [len(parts.subtasks) - 1]
        subtasks = [
            Subproblem(",".join(each.flags), self._within(n), knows_subtasks or n in widest)
            for n, each in enumerate(parts.subtasks if self._subtask is None else ())
        ]
        return Rules(
            subtasks,
            has_validator=parts.validators.is_whole,
            has_reference=parts.has_own_reference,
            has_inputs=bool(self._inputs),
            has_time_limit=self._states_time_limit or bool(self._stored.time_limit),
        )

    def _within(self, subtask: int) -> "Custom":
        narrower = copy(self)
        narrower._subtask = subtask
        if isinstance(self._inputs, DrawnInputs):
            narrower._inputs = self._inputs.within(subtask)
        return narrower

    def require_inputs(self) -> SeededInputs | DrawnInputs:
        if self._inputs:
            return self._inputs
        if file := self._options.paths.get("problem"):
            raise Refused(f"{file} defines no make_input(draw): add it, or --generator")
        advice = "For its own tests alone, use `fxx shrink` or `fxx judge`"
        raise Refused(f"new inputs need a --problem or a --generator. {advice}")

    def text(self, given: TestInput) -> str:
        return given.text

    def expected(self, given: TestInput) -> Answer:
        if given.answer is None and not given.no_answer:
            reference = self._parts.reference
            answer = reference.answer(given) if reference else NoAnswer(Lack.NO_REFERENCE)
            # An edited input may be illegal, and a crash is then no fault of the reference.
            if isinstance(answer, NoAnswer) and answer.lack is Lack.FAILED and not given.is_edited:
                if self._inputs and given.origin is not None:  # That would be the cause.
                    self._parts.validators.require_legal(given, self._inputs.name)
                raise ProblemFailed(answer.details)
            given.keep(answer)
        return given.no_answer or given.answer or b""

    def compare(
        self, given: TestInput, expected: Answer, actual: bytes
    ) -> Mismatch | NoAnswer | None:
        known = None if isinstance(expected, NoAnswer) else expected
        try:
            mismatch = self._parts.compare(given, known, actual)
        except NeedsAnswer:
            assert isinstance(expected, NoAnswer)
            return expected
        except ProblemFailed as error:
            if given.is_edited:  # It may be illegal, and a checker is not ready for that.
                return NoAnswer(Lack.CHECKER_FAILED, str(error))
            raise
        if mismatch and not given.file and (reference := self._parts.reference):
            reference.solver.expect_doubt()
        if mismatch and not given.text.strip():  # A failed export is the likelier cause.
            return replace(mismatch, notes=["The input is empty: is that meant?", *mismatch.notes])
        return mismatch

    def award(self, given: TestInput, expected: bytes, actual: bytes) -> Award | None:
        return self._parts.award(given, expected, actual)

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "Custom"]:
        options, parts, stored = self._options, self._parts, self._stored
        found = stored.add(data, answer, options.reading, options.progress)
        is_given = parts.own_checker or self._options.comparing or parts.comparison.has_tolerance
        is_brought = found.programs and found.programs.checkers
        if found.note == NEEDS_CHECKER and not (is_given or is_brought):
            how = (
                "pass the --checker, --tolerance, --ignore-case or --problem that it was made with"
            )
            raise Refused(f"{data} allows other outputs than its answer files: {how}")
        parts.start_package_builds()
        is_needed = options.derives_time_limit and not self._states_time_limit
        if is_needed and found.settings.timing and stored.package:
            package, tests = stored.package, stored.package_tests
            stored.time_limit = time_limit.derive(package, found.settings, tests, options.progress)
        return found, self

    def read(self, test: StoredTest) -> LoadedTest[TestInput]:
        self._parts.wait_for_builds()
        test.require_usable(self._options.answers_needed)
        given, name, answers = self._given(test), test.input.name, self._stored.answers
        if self._parts.has_own_validator and not self._options.shrinks:
            self._require_legal(test, given)
        if test.answer:
            if self._parts.has_own_reference and not self._options.shrinks:
                self._confirm(test, given)
            return LoadedTest(given, given.answer)
        if test not in answers:
            answers[test] = self.expected(given)
        given.keep(answers[test])
        note = f"{name} has no answer file, so the answer is the reference's."
        return LoadedTest(given, given.answer, None if given.no_answer else note)

    def admit(self, test: StoredTest) -> TestInput:
        given = self.read(test).input
        self._require_legal(test, given)
        self._confirm(test, given)
        return given

    def _confirm(self, test: StoredTest, given: TestInput) -> None:
        if test.answer and test not in self._stored.confirmed:
            self._parts.require_agreement(given, test.answer.name)
            self._stored.confirmed.add(test)

    def _given(self, test: StoredTest) -> TestInput:
        return replace(as_given(test), subtask=self._subtask)

    def _require_legal(self, test: StoredTest, given: TestInput) -> None:
        if cause := self._why_illegal(test, given):
            raise Refused(f"{given.file} is illegal: {cause}")

    def _why_illegal(self, test: StoredTest, given: TestInput) -> str | None:
        known, key = self._stored.objections, (test, self._subtask)
        if key not in known:
            known[key] = self._parts.validators.objection(given)
        return known[key]

    def _why_illegal_as_stored(self, test: StoredTest, given: TestInput) -> str | None:
        """An ICPC package's validators get the file byte for byte, with nothing repaired."""
        package = self._stored.package
        if not (self._options.audits and package and package.programs.is_kattis):
            return None
        if self._parts.has_own_validator or (data := test.input.data) == given.data:
            return None
        raw = replace(given, text=data.decode(errors="surrogateescape"))
        cause = self._parts.validators.objection(raw)
        flaw = "has a BOM or CR line ends" if data.endswith(b"\n") else "lacks its last line end"
        return cause and f"it {flaw}, and {cause}"

    def validate(self, test: StoredTest) -> Validation[TestInput]:
        given, parts, rivals = self._given(test), self._parts, self._stored.rivals
        if cause := self._why_illegal(test, given) or self._why_illegal_as_stored(test, given):
            return Validation(Flaw(given.file, None, cause))
        if not (self._options.audits and test.answer and parts.has_own_reference):
            return Validation(given, is_answer_checked=False)
        if test not in rivals:
            assert parts.reference
            rivals[test] = parts.rival_answer(parts.reference, given)
            if isinstance(rivals[test], bytes):
                self.require_sound(given)
        if not isinstance(own := rivals[test], bytes):
            return Validation(given, is_answer_checked=own is None)
        cause = f"it has {one_line(given.answer or b'')}, and the reference gives {one_line(own)}"
        given.answer = own  # So that it kills no solution that agrees with the reference.
        return Validation(given, [Flaw(test.answer.name, None, cause)])

    def objection(self, given: TestInput) -> str | None:
        validators = self._parts.validators
        if not (given.is_edited and given.editing):
            cause = validators.objection(given) if given.origin is not None else None
            return cause and validating.illegal(given, self.require_inputs().name, cause)
        if not validators.is_whole and given.no_answer and given.no_answer.lack is Lack.FAILED:
            return "the reference fails on it too"
        if not given.editing.reduction.allows(given.text):
            return "it is unlike the tests"
        try:
            return validators.objection(given)
        except ProblemFailed as error:
            return str(error)

    def require_sound(self, given: TestInput) -> None:
        if self._reference:
            self._reference.solver.require_sound(given, is_urgent=True)

    def notes(self) -> list[str]:
        package, derived = self._stored.package, self._stored.time_limit
        return ([derived.note] if derived else []) + (package.notes() if package else [])

    def search(self, seed: int, effort: Effort) -> Search[TestInput]:
        self._parts.wait_for_builds()
        inputs, parts = self._inputs, self._parts
        reference = self._reference if inputs else None
        can_judge = reference or isinstance(parts.own_checker, CheckFunction)
        if not (inputs and (can_judge or effort is Effort.FULL)):
            return Search(0, iter(()), faults.pieces)
        if effort is not Effort.FULL:
            short, screening = self._first._short_search(seed), Screening[TestInput](_is_small)
            return Search(short.core, iter(short), faults.pieces, screening=screening)
        validators = parts.validators

        def summary(result: Stress[TestInput]) -> tuple[list[str], Mapping[str, object]]:
            notes = [*coverage_notes.notes(result, reference)]
            notes += [] if result.findings else inputs.shortfalls()
            if validators.skipped and not result.findings:
                skipped = counted(validators.skipped, "small input")
                notes.append(f"To save time, the validator was not asked about {skipped}.")
            tokens, size = result.largest_compared
            compared = {"tokens": tokens, "bytes": size, "left_out": result.files - result.compared}
            return notes, {"compared": compared if result.search.compares_outputs else None}

        return Search(
            inputs.core(is_short=False),
            validators.screened(inputs.search(seed), inputs.name),
            faults.pieces,
            summary,
            Screening(_is_small, inputs.quick_core(), reference.guesses if reference else None),
            partial(inputs.slowest, seed),
            self._in_words,
            size=lambda given: (given.tokens, len(given.text)),
            size_in_words=lambda size: describing.length_in_words(*size),
            compares_outputs=bool(reference or parts.own_checker),
        )

    @property
    def _reference(self) -> Reference | None:
        return self._parts.reference

    def _short_search(self, seed: int) -> ShortSearch:
        """The first call must come before any thread starts."""
        inputs = self.require_inputs()

        def answered() -> Iterator[TestInput]:
            for given in self._parts.validators.screened(inputs.search(seed), inputs.name):
                self.expected(given)
                yield given

        self._short = self._short or ShortSearch(inputs.core(is_short=True), answered())
        return self._short

    def _in_words(self, given: TestInput) -> str:
        shape = given.file or (self._inputs.shape(given) if self._inputs else "")
        return describing.in_a_line(given, shape)

    def simpler(self, given: TestInput) -> Passes[TestInput]:
        parts, inputs, shrinks = self._parts, self._inputs, self._options.shrinks
        name, examples = given.file, []
        if self._first._short and (own := parts.reference) and (first := self._first._reference):
            own.learn_from(first)
        if isinstance(inputs, DrawnInputs) and given.origin is not None:
            yield from inputs.simpler(given, self._affordable(), parts.comparison.has_tolerance)
            return
        if isinstance(inputs, SeededInputs) and given.origin is not None:
            given = yield from inputs.shorter(given, self._affordable())
            name, examples = inputs.shape(given), inputs.examples
        if (shrinks or parts.validators.is_whole) and given.tokens <= MAX_EDITED_TOKENS:
            from verify.custom.editing import Editing  # Its libraries take a while to load.

            examples = [*self._stored.examples(given), *examples]
            editing = Editing(given, name, examples, parts.validators.is_whole)
            yield from editing.passes(iter if shrinks else self._affordable())

    def _affordable(self) -> Affordable:
        return self._reference.affordable() if self._reference else iter

    def explain(
        self, judge: Judge[TestInput], findings: Sequence[Finding[TestInput]]
    ) -> list[Finding[TestInput]]:
        kept: list[Finding[TestInput]] = []
        for found in findings:
            if not any(faults.is_same(known, found) for known in kept):
                notes = [*dict.fromkeys(found.notes + self._reasons(judge, found))]
                kept.append(replace(found, notes=notes, mistake=faults.signature(found.trial)))
        # A class is held in memory, and the draws are of no more use.
        return [replace(f, trial=replace(f.trial, input=self._bare(f.trial.input))) for f in kept]

    def _reasons(self, judge: Judge[TestInput], found: Finding[TestInput]) -> list[str]:
        trial, given, inputs = found.trial, found.trial.input, self._inputs
        reference = self._parts.reference if trial.verdict is Verdict.WA else None
        if given.editing and not given.editing.reduction.is_possible:
            return ["No format was found that it has, so it cannot be cut without a --validator."]
        if given.file and given.tokens > MAX_EDITED_TOKENS:
            return [f"It was not shrunk: the limit for that is {MAX_EDITED_TOKENS:,} tokens."]
        if given.editing and not given.is_edited and trial.verdict is Verdict.WA and not reference:
            return [f"A smaller input needs an answer: {GIVE_A_REFERENCE}."]
        if given.is_edited and reference:
            try:
                self.require_sound(given)
            except ProblemFailed as error:  # The test that it was cut from still shows the fault.
                cause = " ".join(str(error).partition("\nSo its")[0].splitlines()[1:2])
                return [f"The reference's answer may be wrong here. Under the sanitizers: {cause}"]
        if given.editing:
            return [] if given.is_edited else ["No smaller input was found that fails."]
        if not inputs or given.origin is None:
            advice = "`fxx shrink` or a --validator would shrink it"
            return [f"It is a stored test, as it stands: {advice}."] * bool(inputs)
        if reference:
            self.require_sound(given)
        is_slow = trial.verdict is Verdict.TLE
        notes = growth.in_words(judge, trial, inputs.smaller(given)) if is_slow else []
        return notes + inputs.notes(given, found.capped)

    def _bare(self, given: TestInput) -> TestInput:
        return replace(given, origin=None, answer=None, words=self._in_words(given))

    def describe(self, trial: Trial[TestInput], in_full: bool) -> Description[TestInput]:
        validated = in_full and self._parts.validators.is_whole
        return describing.describe(trial, in_full, validated)

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[TestInput]:
        self._parts.wait_for_builds()
        inputs, paths = self.require_inputs(), self._options.paths
        data = JudgeData(self._parts, inputs, paths, self._builds, self.limits.usual)
        return data.choose(seed, count, room, self.expected, progress)

    def behaviour(self, judge: Judge[TestInput], trial: Trial[TestInput]) -> Hashable:
        inputs: list[TestInput] = []
        with suppress(GeneratorFailed):  # The search has told of it, or has ended before it.
            for given in self._first._short or map(as_given, self._stored.small()):
                inputs.append(given)
        return faults.behaviour(judge, trial.program, inputs)

    def answered_by(self, solution: Path, sandbox: Sandbox | None) -> "Custom":
        return _Rival(self, self._parts.as_reference(solution, sandbox))

    @contextmanager
    def for_thread(self) -> Iterator["Custom"]:
        with ExitStack() as stack:
            own = Custom(replace(self._options, jobs=1), self._builds, self._stored, stack)
            own._first = self
            yield own


class _Rival(Custom):
    """The same problem, with the answers of a solution that may itself be wrong."""

    def __init__(self, problem: Custom, solution: Reference) -> None:
        vars(self).update(vars(problem))
        self._solution = solution
        # They are not kept with the inputs, where they would pass for the problem's own.
        self._answer = lru_cache(_REMEMBERED)(solution.answer)

    @property
    def _reference(self) -> Reference:
        return self._solution

    def expected(self, given: TestInput) -> Answer:
        return self._answer(given)

    def compare(
        self, given: TestInput, expected: Answer, actual: bytes
    ) -> Mismatch | NoAnswer | None:
        try:
            return super().compare(given, expected, actual)
        except CheckerUnfit:
            raise
        except AnswerRejected as rejection:  # It rejects both solutions.
            return Mismatch([rejection.objection])
        except ProblemFailed as error:  # A checker fails if the output is better than the answer.
            if isinstance(expected, bytes) and expected.split() != actual.split():
                return Mismatch([])
            return NoAnswer(Lack.CHECKER_FAILED, str(error))


def _is_small(given: TestInput) -> bool:
    return len(given.text) <= SMALL
