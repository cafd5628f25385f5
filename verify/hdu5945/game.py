"""Implement the engine's `Problem` interface for HDU 5945, "Fxx and game"."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from reference.problem import Case, File
from verify import zoo
from verify.budgets import Budgets
from verify.engine.problem import KnownSolution, Rules, Subproblem
from verify.engine.runner import SearchRunner
from verify.engine.screening import Screening
from verify.engine.selection import Selection
from verify.engine.shrink import Shrinker
from verify.engine.tally import Effort, Search
from verify.engine.trials import OVER_A_LIMIT, Judge, Trial
from verify.formats.layout import Room
from verify.formats.read import Reading, is_one_file, read_tests
from verify.formats.settings import Settings
from verify.formats.stored import TestSet
from verify.hdu5945 import judge_data, search, stored
from verify.hdu5945.batch_runner import BatchRunner, Unfinished
from verify.hdu5945.batches import CaseBatch, likeliest, within
from verify.hdu5945.bounds import LIMITS, STATEMENT, Bounds, Terms, condition_of, from_note
from verify.hdu5945.oracle import GameOracle
from verify.hdu5945.reporter import GameReporter
from verify.hdu5945.shrinking import CaseShrinker
from verify.running.model import DefaultLimits
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress
from verify.running.verdicts import Verdict

# Shrinking gets this share of the batch budget, enough for a fast program to run all small cases.
_SHRINKING_SHARE = 0.06
_PROBE = Case(6, 1, 1)  # The 80 or so likeliest cases below this one are used to time a program.


@dataclass(frozen=True)
class Game:
    user_bounds: Bounds | None = None
    subtasks: tuple[tuple[int, Bounds], ...] = ()  # The points and bounds of each subtask.
    note: str = ""  # The bounds that fxx recorded with the stored tests, as a `Terms.note`.
    answers_needed: bool = True  # Whether each stored test must have an answer file.
    settings: Settings = field(default_factory=Settings)
    reading: Reading = field(default_factory=Reading)
    budgets: Budgets = field(default_factory=Budgets)
    # Each program's latest batch runner, so that shrinking can skip the batches that passed.
    _searched: dict[tuple[str, ...], BatchRunner] = field(default_factory=dict, init=False)

    @property
    def limits(self) -> DefaultLimits:
        return self.settings.limits(LIMITS)

    @property
    def building(self) -> BuildOptions:
        return BuildOptions(self.settings.file_io)

    @cached_property
    def _terms(self) -> Terms:
        """The bounds, parsed lazily so that a damaged note does not stop `fxx judge`."""
        if self.note:
            return from_note(self.note, self.user_bounds)
        return Terms(self.user_bounds or STATEMENT, tuple(bounds for _, bounds in self.subtasks))

    @property
    def bounds(self) -> Bounds:
        return self._terms.bounds

    @property
    def oracle(self) -> GameOracle:
        return GameOracle(self.settings.comparison)

    @property
    def reader(self) -> stored.GameReader:
        return stored.GameReader(lambda: self.bounds, self.answers_needed)

    @property
    def reporter(self) -> GameReporter:
        return GameReporter(lambda: self.bounds)

    @property
    def screening(self) -> Screening[File]:
        return search.SCREENING

    @property
    def memory(self) -> "Game":
        return self

    def recipe(self, test: File) -> Any:
        return {"cases": test}

    def recall(self, recipe: Any) -> File | None:
        test = tuple(Case(*map(int, case)) for case in recipe["cases"])
        return (
            test if len(test) in self.bounds.cases and all(map(self.bounds.holds, test)) else None
        )

    @property
    def rules(self) -> Rules[File]:
        bounds, solutions = self.bounds, []
        for solution in zoo.right() + zoo.wrong():
            fault = None if solution.verdict is Verdict.AC else solution.summary
            must_fail = bool(fault) and STATEMENT.within(bounds)
            name = f"zoo/{solution.path.name}"
            solutions.append(KnownSolution(solution.path, name, fault, must_fail))
        game_with = partial(Game, settings=self.settings, budgets=self.budgets)
        subtasks = [Subproblem(condition_of(b, bounds), game_with(b)) for b in self._terms.subtasks]
        condition = condition_of(bounds)
        ends = stored.extremes(bounds.by_name())
        return Rules(subtasks, condition, ends, solutions, is_validator_built_in=True, cases=len)

    def find_tests(self, data: Path, answer: Path | None) -> tuple[TestSet, "Game"]:
        tests = read_tests(data, stored.recognise, answer, self.reading)
        many = not is_one_file(data)
        return tests, replace(self, note=tests.note, answers_needed=many, settings=tests.settings)

    def with_new_inputs(self, is_required: bool) -> "Game":
        return self

    def search(self, seed: int, effort: Effort) -> Search[File]:
        return search.search(self.bounds, seed, effort, self.budgets.game_tests)

    def stages(self, runner: SearchRunner[File]) -> Iterator[Trial[File]]:
        batches = BatchRunner(runner.judge.pool, runner.plain, self.budgets.batch_seconds)
        self._searched[tuple(runner.plain.argv)] = batches
        return search.Stages(runner, self.bounds, batches).failures()

    def shrink(self, judge: Judge[File], failure: Trial[File], shrinker: Shrinker[File]) -> None:
        runner = BatchRunner(judge.pool, failure.program, self.budgets.batch_seconds)
        runner.learn_from(self._searched.get(tuple(failure.program.argv), runner))

        def has_time() -> bool:
            return runner.has_time(_SHRINKING_SHARE) and shrinker.has_time()

        def failing_parts(batches: Sequence[CaseBatch]) -> Iterator[CaseBatch]:
            try:
                yield from (batch for batch, _ in runner.failing(batches, has_time))
            except Unfinished:
                shrinker.has_skipped = True

        by_batches = None if failure.verdict in OVER_A_LIMIT else failing_parts
        for probe in within(likeliest(_PROBE), self.bounds) if by_batches else ():
            runner.measure(probe)
        CaseShrinker(shrinker, self.bounds, by_batches).shrink(failure.input)

    def choose_tests(
        self, seed: int, count: int | None, room: Room, progress: Progress
    ) -> Selection[File]:
        points = [worth for worth, _ in self.subtasks]
        return judge_data.choose(self._terms, points, seed, count, progress)

    def answered_by(self, solution: Path, sandbox: Sandbox | None) -> None:
        return None

    def for_thread(self) -> AbstractContextManager["Game"]:
        return nullcontext(replace(self))
