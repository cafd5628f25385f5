"""Write the notes that explain a failure, or a finished search, for the user's problem."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.custom import describing, editing, faults, growth, wrong_case
from verify.custom.inputs import TestInput, as_input
from verify.custom.oracle import CustomOracle
from verify.custom.parts import Parts
from verify.custom.short_search import ShortSearch
from verify.custom.source import InputSource
from verify.drawing.inputs import Drawn
from verify.engine.problem import Description, SearchSummary
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge, Trial, WrongCase
from verify.errors import Error, GeneratorFailed, ProblemFailed
from verify.running.verdicts import Verdict
from verify.text import counted

_GIVE_A_REFERENCE = "give a --reference, or define solve(input) in a --problem file"


@dataclass(frozen=True)
class CustomReporter:
    parts: Parts
    source: InputSource | None
    oracle: CustomOracle
    short_search: ShortSearch

    def explain(
        self, judge: Judge[TestInput], findings: Sequence[Finding[TestInput]]
    ) -> list[Finding[TestInput]]:
        kept: list[Finding[TestInput]] = []
        for finding in findings:
            if not any(faults.is_same(known, finding) for known in kept):
                notes = [*dict.fromkeys(finding.notes + self._notes_on(judge, finding))]
                case = (
                    None
                    if finding.flaky
                    else self.wrong_case(judge, finding.original or finding.trial)
                )
                mistake = faults.signature(finding.trial)
                kept.append(replace(finding, notes=notes, mistake=mistake, wrong_case=case))
        return [replace(finding, trial=self._summarized(finding.trial)) for finding in kept]

    def describe(self, trial: Trial[TestInput], in_full: bool) -> Description[TestInput]:
        validated = in_full and self.parts.validators.is_complete
        edit = self.parts.editor.editing_of(trial.input)
        source = self.oracle.reference.solver.name if self.oracle.reference else "reference"
        source = "solve" if source.startswith("solve in ") else source
        source = "answer file" if trial.input.is_answer_stored else source
        description = describing.describe(trial, source, edit, in_full, validated)
        if not self.parts.is_draft or validated or trial.input.file or edit:
            return description
        return replace(
            description, doubt=f"The problem file is a draft: {describing.DRAFT_ADVICE}."
        )

    def wrong_case(self, judge: Judge[TestInput], trial: Trial[TestInput]) -> WrongCase | None:
        if trial.run.dialogue:
            return None
        others = self.parts.stored.examples(trial.input)
        others += self.source.examples if self.source else ()
        with suppress(Error):  # The failure can be reported without its case.
            return wrong_case.find(judge, trial, others)
        return None

    def summarize(self, result: Stress[TestInput]) -> SearchSummary:
        tokens, size = result.largest_compared
        compared = {"tokens": tokens, "bytes": size, "left_out": result.tests - result.compared}
        return SearchSummary(
            describing.length_in_words(tokens, size),
            self._one_line_summary(result.slowest) if result.slowest else "",
            [] if result.findings else [*self._uncompared(result), *self._shortcuts()],
            {"compared": compared if result.search.compares_outputs else None},
        )

    def behaviour(self, judge: Judge[TestInput], trial: Trial[TestInput]) -> Hashable:
        if not self.short_search.has_started:
            stored = (as_input(test) for test in self.parts.stored.small() if test.answer)
            return faults.behaviour(judge, trial.program, [*stored])
        inputs: list[TestInput] = []
        with suppress(GeneratorFailed):  # Reporting this error is the search's job.
            for test in self.short_search:
                inputs.append(test)
        return faults.behaviour(judge, trial.program, inputs)

    def notes(self) -> list[str]:
        package, derived = self.parts.stored.package, self.parts.stored.time_limit
        notes = [*self.parts.stored.notes.values(), *([derived.note] if derived else [])]
        return notes + (package.notes() if package else [])

    def _notes_on(self, judge: Judge[TestInput], finding: Finding[TestInput]) -> list[str]:
        trial, test, source = finding.trial, finding.trial.input, self.source
        is_wrong, edit = trial.verdict is Verdict.WA, self.parts.editor.editing_of(test)
        reference = self.oracle.reference if is_wrong else None
        if edit and source and (generated := (finding.original or trial).input).is_generated:
            if reference:
                self.oracle.require_sound(generated)
            origin = source.shrinking_notes(generated, finding.capped)
            return origin + self._notes_on_editing(finding)
        if edit or not (source and test.is_generated):
            return self._notes_on_editing(finding)
        if reference:
            self.oracle.require_sound(test)
        is_slow = trial.verdict is Verdict.TLE
        notes = growth.in_words(judge, trial, source.smaller(test)) if is_slow else []
        return notes + source.shrinking_notes(test, finding.capped)

    def _notes_on_editing(self, finding: Finding[TestInput]) -> list[str]:
        """Say why the text of a stored test or of a generator's input was not shrunk further."""
        test, is_wrong = finding.trial.input, finding.trial.verdict is Verdict.WA
        edit, reference = self.parts.editor.editing_of(test), is_wrong and self.oracle.reference
        if edit and not edit.reduction.is_possible:
            return ["fxx cannot infer the input's format, so shrinking it needs a --validator."]
        if test.file and test.tokens > editing.MAX_TOKENS:
            return [f"It was not shrunk: the limit for that is {editing.MAX_TOKENS:,} tokens."]
        is_unanswered = not reference and (
            self.parts.stored.has_answers or not self.parts.is_interactive
        )
        if edit and not test.is_edited and is_wrong and is_unanswered:
            return [f"To shrink it, fxx needs answers to smaller inputs: {_GIVE_A_REFERENCE}."]
        if test.is_edited and reference and not self.parts.is_interactive:
            try:
                self.oracle.require_sound(test)
            except ProblemFailed as error:  # The original test still shows the fault.
                cause = " ".join(str(error).partition("\nSo its")[0].splitlines()[1:2])
                return [f"The reference's answer may be wrong here. Under the sanitizers: {cause}"]
        if edit:
            return [] if test.is_edited else ["No smaller input was found that fails."]
        advice = "`fxx shrink` or a --validator would shrink it"
        return [f"This is a stored test, and it was not shrunk: {advice}."] if self.source else []

    def _summarized(self, trial: Trial[TestInput]) -> Trial[TestInput]:
        """Replace the input's recorded draws by a summary, to save memory in `grade`."""
        test = trial.input
        origin = None if isinstance(test.origin, Drawn) else test.origin
        return replace(
            trial, input=replace(test, origin=origin, summary=self._one_line_summary(test))
        )

    def _one_line_summary(self, test: TestInput) -> str:
        shape = test.file or (self.source.describe(test) if self.source else "")
        return describing.one_line_summary(test, shape)

    def _uncompared(self, result: Stress[TestInput]) -> Iterator[str]:
        """Say which outputs were not compared, and what would get them compared."""
        reference = self.oracle.reference
        if not (left_out := result.tests - result.compared):
            return
        tests = counted(left_out, "test")
        if not result.search.compares_outputs:
            but = " except those of --tests" if result.compared else ""
            yield f"No answer was compared{but}: {_GIVE_A_REFERENCE}."
        elif not reference:
            yield (
                f"{tests} could not be judged without an expected output: {_GIVE_A_REFERENCE}. "
                "Either the checker reads the expected output, or it has accepted an empty output "
                "and fxx has not seen it reject one."
            )
        elif slow := reference.shortest_too_slow:
            shown = describing.one_line_summary(slow, "")
            yield f"The shortest input that the reference is too slow for: {shown}."
        if reference or result.compared:
            yield f"With no answer for {tests}, fxx checked only time, memory and crashes there."
        if reference and result.comparisons_lacking:
            yield (
                "If the reference hangs on that input, fix it. Otherwise use a faster reference, "
                "or make more of the inputs small."
            )

    def _shortcuts(self) -> Iterator[str]:
        yield from self.source.search_notes() if self.source else ()
        if self.parts.is_draft:
            yield f"The problem file is a draft, so it may miss inputs: {describing.DRAFT_ADVICE}."
        if skipped := self.parts.validators.skipped:
            inputs = counted(skipped, "small input")
            yield f"To save time, the validator was not asked about {inputs}."
