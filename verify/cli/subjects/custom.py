"""The user's own problem, as the commands use it and show it."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from threading import Event

from reference.problem import Refused
from verify import excerpts
from verify.cli.report.text import counted
from verify.cli.report.trial_text import Exhibit, Row, Wrong, labelled, one_line
from verify.cli.subjects.subject import Tests
from verify.custom import comparing, reasons, stored
from verify.custom.given import Given
from verify.custom.parts import Parts, Wishes, gathered
from verify.custom.problem import Custom
from verify.engine.problem import Problem
from verify.engine.results import Finding
from verify.engine.trials import Judge, Trial
from verify.formats.checkers import NEEDS_CHECKER
from verify.formats.read import TestSet
from verify.running.model import Limits, Program
from verify.running.verdicts import Verdict

# Of a longer output, `grade` keeps only the start.
_LONG_OUTPUT = 4096


@contextmanager
def parts_of(args: Namespace, searches: bool) -> Iterator[Parts]:
    with gathered(Wishes(*(getattr(args, each.name) for each in fields(Wishes)))) as parts:
        if searches:
            parts.require_search()
        yield parts


@dataclass(frozen=True)
class CustomSubject:
    parts: Parts
    is_plain: bool

    def limits_for(self, source: Path | None) -> Limits:
        return self.parts.limits_for(source)

    def opened(self) -> AbstractContextManager[Problem[Given]]:
        return self.parts.opened()

    def opened_for(self, program: Program, stop: Event) -> AbstractContextManager[Problem[Given]]:
        return self.parts.opened(stop)

    def read(self, data: Path, answer: Path | None) -> tuple[TestSet, Tests[Given], list[str]]:
        found, tests = stored.read(data, answer, self.is_plain)
        wishes = self.parts.wishes
        if found.note == NEEDS_CHECKER and not self.parts.has_checker and wishes.tolerance is None:
            how = "pass the --checker, --tolerance or --problem that it was made with"
            raise Refused(f"{data} allows other outputs than its answer files: {how}")
        bare = [name for name, given in tests.items() if given.answer is None]
        with self.parts.opened() as problem:
            unknown = [name for name in bare if problem.expected(tests[name]) is None]
        notes = [
            f"{name} has no answer, so it tested only time, memory and crashes."
            if name in unknown
            else f"{name} has no answer file, so the answer is the reference's."
            for name in bare
        ]
        return found, {name: (given, given.answer) for name, given in tests.items()}, notes

    def as_stored(self, found: TestSet) -> "CustomSubject":
        return self

    def explained(
        self, judge: Judge[Given], findings: Sequence[Finding[Given]]
    ) -> list[Finding[Given]]:
        return reasons.explained(_custom(judge.problem), findings)

    def search_notes(self, problem: Problem[Given], passed: bool) -> list[str]:
        notes = _custom(problem).source.pass_notes() if passed else []
        if not (reference := _custom(problem).reference):
            return notes
        reach = f"inputs of up to {_length(reference.longest)}"
        if not reference.left_out:
            return [f"Every answer was compared with the reference's, on {reach}."] * passed + notes
        values = f", with values up to {reference.largest_value:,}" * bool(reference.largest_value)
        return [
            f"Answers were compared on {reach}{values}.",
            f"The reference is too slow for {counted(reference.left_out, 'input')}; "
            f"the shortest has {_length(reference.shortest_left_out)}.",
            "Those tested only time, memory and crashes.",
            *notes,
        ]

    def search_json(self, problem: Problem[Given]) -> dict[str, object]:
        reference = _custom(problem).reference
        assert reference
        tokens, size = reference.longest
        return {"compared": {"tokens": tokens, "bytes": size, "left_out": reference.left_out}}

    def exhibit(self, trial: Trial[Given], with_proof: bool) -> Exhibit:
        text, expected = trial.input.text, trial.expected
        says = "the reference gives" if with_proof else "expected"
        rows = [
            *labelled("input", excerpts.abridged(text)),
            *([(says, "(too slow to tell)")] if expected is None else _output_rows(says, expected)),
            *_output_rows("it prints" if with_proof else "actual", trial.run.stdout),
        ]
        more = f"the input has {_length((trial.input.tokens, len(trial.input.data)))}"
        whole = f"{more}: {'--save and --json have' if with_proof else '--json has'} it whole"
        flat = " / ".join(excerpts.abridged(text))
        brief = (
            f"on {flat[:100]}{'...' * (len(flat) > 100)}, it prints {one_line(trial.run.stdout)}"
        )
        brief += "" if expected is None else f", and the reference gives {one_line(expected)}"
        return Exhibit(rows, brief, [("abridged", whole)] * excerpts.is_abridged(text))

    def first_wrong(self, trial: Trial[Given]) -> Wrong | None:
        if trial.verdict is not Verdict.WA or trial.expected is None:
            return None
        rows, outputs = self.exhibit(trial, False).rows, (trial.expected, trial.run.stdout)
        found = comparing.first_difference(*outputs, self.parts.wishes.tolerance)
        if self.parts.has_checker or not found:
            return Wrong(None, None, *outputs, rows)
        return Wrong(found[0] + 1, None, found[1], found[2], rows)

    def chart(self, judge: Judge[Given], trial: Trial[Given]) -> None:
        return None


def _custom(problem: Problem[Given]) -> Custom:
    assert isinstance(problem, Custom)
    return problem


def _length(length: tuple[int, int]) -> str:
    return f"{counted(length[0], 'token')} ({counted(length[1], 'byte')})"


def _output_rows(label: str, output: bytes) -> list[Row]:
    if len(output) >= _LONG_OUTPUT:
        return [(label, one_line(output))]
    text = output.decode(errors="backslashreplace").rstrip()
    return labelled(label, excerpts.abridged(text or "(nothing)"))
