"""The game behind the engine's interface."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path

from fast import intervals
from reference.judge_format import format_input
from reference.problem import File, show_path
from verify import tokens, zoo
from verify.engine.answers import Answer
from verify.engine.problem import (
    DEFAULT_TESTS,
    Description,
    Effort,
    KnownSolution,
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
    WrongPart,
)
from verify.engine.shrink import restarting
from verify.engine.tally import Stress
from verify.engine.trials import Finding, Judge, Trial
from verify.errors import Refused
from verify.formats.layout import Room
from verify.formats.read import Reading, is_one_file, read_tests
from verify.formats.settings import Settings
from verify.formats.stored import StoredTest, TestSet
from verify.hdu5945 import files, judge_data, reasons, shrinking, stored, survey
from verify.hdu5945.bounds import LIMITS, STATEMENT, Bounds, Terms, condition_of, from_note
from verify.hdu5945.certify import certify
from verify.hdu5945.sampling import CaseBatching
from verify.hdu5945.selection import plan
from verify.running.model import DefaultLimits
from verify.running.recipe import BuildOptions
from verify.running.threads import Progress
from verify.running.verdicts import Verdict
from verify.text import Row, grid, labelled, one_line

# The full core is these, the hacks, the default judge data and the box. Most faults show at once.
_SEARCH_IN_CORE, _BEFORE_HACKS = 300, 12
# Enough files to reach steering, and one round.
_SHORT_CORES = {Effort.SHORT: 250, Effort.SHORTEST: 90}
# Of a file that may run in a pack.
_SMALL_SUM_OF_X = 20_000
_INTEGER = re.compile(rb"-?[0-9]+")
_MAX_LISTED, _CASES_A_LINE = 6, 4


@dataclass(frozen=True)
class Game(Problem[File]):
    # As the user gave them: the bounds, and the points and bounds of each subtask.
    given: Bounds | None = None
    subtasks: tuple[tuple[int, Bounds], ...] = ()
    # Of stored tests: fxx's note on them, whether each needs an answer file, and their settings.
    note: str = ""
    answers_needed: bool = True
    settings: Settings = field(default_factory=Settings)
    reading: Reading = field(default_factory=Reading)

    @property
    def limits(self) -> DefaultLimits:
        return self.settings.limits(LIMITS)

    @property
    def building(self) -> BuildOptions:
        return BuildOptions(self.settings.file_io)

    @cached_property
    def _terms(self) -> Terms:
        """Read late, so that a spoilt note does not stop `judge`, which needs no bounds."""
        if self.note:
            return from_note(self.note, self.given)
        return Terms(self.given or STATEMENT, tuple(bounds for _, bounds in self.subtasks))

    @property
    def bounds(self) -> Bounds:
        return self._terms.bounds

    @property
    def batching(self) -> CaseBatching:
        return CaseBatching(self.bounds)

    @property
    def rules(self) -> Rules[File]:
        bounds, solutions = self.bounds, []
        for each in zoo.right() + zoo.wrong():
            fault = None if each.verdict is Verdict.AC else each.summary
            must_fail = bool(fault) and STATEMENT.within(bounds)
            solutions.append(KnownSolution(each.path, f"zoo/{each.path.name}", fault, must_fail))
        subtasks = [
            Subproblem(condition_of(b, bounds), Game(b, settings=self.settings))
            for b in self._terms.subtasks
        ]
        extremes = stored.extremes(bounds.by_name())
        return Rules(
            subtasks, condition_of(bounds), extremes, solutions, is_validator_built_in=True
        )

    def text(self, given: File) -> str:
        return format_input(given)

    def expected(self, given: File) -> bytes:
        return stored.answers_to(given)

    def compare(self, given: File, expected: Answer, actual: bytes) -> Mismatch | None:
        assert isinstance(expected, bytes)  # The game always has an answer.
        comparison = self.settings.comparison
        if not (found := comparison.first_difference(expected, actual)):
            fault = comparison.spacing_fault(expected, actual)
            return Mismatch([fault]) if fault else None
        notes = tokens.miscount(expected, actual)
        if not notes and not all(map(_INTEGER.fullmatch, tokens.split(actual))):
            notes = ["It printed something other than integers."]
        index, wanted, got = found
        if index >= len(given):
            return Mismatch(notes)
        return Mismatch(notes, WrongPart(index + 1, str(given[index]), wanted, got))

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "Game"]:
        found = read_tests(data, stored.recognise, answer, self.reading)
        many = not is_one_file(data)
        return found, replace(self, note=found.note, answers_needed=many, settings=found.settings)

    def read(self, test: StoredTest) -> LoadedTest[File]:
        return stored.read_sound(test, self.answers_needed)

    def admit(self, test: StoredTest) -> File:
        read, name = stored.read_sound(test, answer_needed=False), test.input.name
        if len(read.input) not in self.bounds.cases or not all(map(self.bounds.holds, read.input)):
            raise Refused(f"{name} is outside the bounds: see `fxx audit`, or widen --bounds")
        return read.input

    def validate(self, test: StoredTest) -> Validation[File]:
        return stored.validate(test, self.bounds)

    def search(self, seed: int, effort: Effort) -> Search[File]:
        full_core = _SEARCH_IN_CORE + DEFAULT_TESTS + len([*files.hack_files(), *files.box_files()])
        condition = condition_of(self.bounds)

        def summary(result: Stress[File]) -> tuple[list[str], Mapping[str, object]]:
            is_news = condition and not result.findings
            return [f"Every input was within the bounds {condition}."] if is_news else [], {}

        core = _SHORT_CORES.get(effort, full_core)
        screening = Screening[File](lambda file: sum(case.x for case in file) <= _SMALL_SUM_OF_X)
        return Search(
            core,
            self._inputs(seed),
            self._pieces,
            summary,
            screening,
            in_words=_in_words,
            size=lambda file: (max(file).x, len(file)),
            size_in_words=lambda size: f"X = {size[0]}",
        )

    def _inputs(self, seed: int) -> Iterator[File]:
        search = (file for _, file in files.search_files(seed, self.bounds))
        yield from islice(search, _BEFORE_HACKS)
        yield from map(self.bounds.fitted, files.hack_files())
        yield from islice(search, _SEARCH_IN_CORE - _BEFORE_HACKS)
        yield from _default_data(self.bounds)
        yield from map(self.bounds.fitted, files.box_files())
        yield from search

    def _pieces(self, given: File, actual: bytes | None) -> Iterable[tuple[Hashable, File]]:
        """A kind of fault is a part of the problem, and whether the answer is too high or low."""
        said = tokens.integers(actual or b"")
        if said and len(said) == len(given):
            signs = {c: reasons.error_sign(c, n) for c, n in zip(given, said, strict=True)}
            suspects = {case: sign for case, sign in signs.items() if sign}
        else:
            suspects = dict.fromkeys(given, 0)
        return [((survey.corner(c), s), self.bounds.sized((c,))) for c, s in suspects.items()]

    def simpler(self, given: File) -> Passes[File]:
        return restarting(partial(shrinking.passes, bounds=self.bounds), given)

    def explain(self, judge: Judge[File], findings: Sequence[Finding[File]]) -> list[Finding[File]]:
        return reasons.explained(judge, self.bounds, findings)

    def describe(self, trial: Trial[File], in_full: bool) -> Description[File]:
        file, wrong = trial.input, trial.wrong_part
        # The first case with a wrong answer, or the last if the output singles out none.
        case = file[wrong.number - 1 if wrong and wrong.number else -1]
        expected, actual = map(one_line, (trial.expected or b"", trial.run.stdout))
        rows = [*_input_rows(file), ("expected", expected), ("actual", actual)]
        brief = f"on {_in_words(file)}, expected {expected}, actual {actual}"
        path = "path", show_path(case.x, intervals.optimal_path(*case))
        if not in_full:
            return Description(rows, brief, [path])

        def pictures(judge: Judge[File]) -> str:
            from verify.hdu5945.pictures import html_of  # Its libraries take a while to load.

            return html_of(survey.chart(judge, self.bounds, trial, case), len(file) > 1)

        certificate, proof = certify(case), "NOT CERTIFIED"
        if methods := certificate.methods if certificate.certified else []:
            proof = f"no shorter path exists: {', '.join(methods)}"
        why = [path, ("proof", f"{proof} (fxx certify {case})")]
        no_move = [("path", "X is 1 already, so no move is needed")]
        return Description(rows, brief, why if case.x > 1 else no_move, methods, pictures)

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[File]:
        points = [worth for worth, _ in self.subtasks]
        return judge_data.choose(self._terms, points, seed, count, progress)

    def for_thread(self) -> AbstractContextManager["Game"]:
        return nullcontext(self)


@cache
def _default_data(bounds: Bounds) -> list[File]:
    return [test.file for test in plan(0, DEFAULT_TESTS, bounds)]


def _in_words(file: File) -> str:
    return " / ".join([*map(str, file[:_CASES_A_LINE]), *(["..."] if file[_CASES_A_LINE:] else [])])


def _input_rows(file: File) -> list[Row]:
    """The whole input. A long one has several cases to a line, which reads the same."""
    lines = [str(case) for case in file]
    if len(lines) > _MAX_LISTED:
        lines = grid(lines, _CASES_A_LINE)
    return labelled("input", [str(len(file)), *lines])
