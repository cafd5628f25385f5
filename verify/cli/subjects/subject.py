"""All that `stress`, `judge` and `grade` need of a problem, beyond what the engine does."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Protocol

from verify.cli.report.trial_text import Exhibit, Wrong
from verify.engine.problem import Input, Problem
from verify.engine.results import Finding
from verify.engine.trials import Judge, Trial
from verify.formats.read import TestSet
from verify.running.model import Limits, Program

if TYPE_CHECKING:  # It loads numpy.
    from verify.hdu5945.survey import Map

# By name, each input with its answer. Without one, the problem's own holds.
Tests = Mapping[str, tuple[Input, bytes | None]]


class Subject(Protocol[Input]):
    def limits_for(self, source: Path | None) -> Limits: ...

    def opened(self) -> AbstractContextManager[Problem[Input]]: ...

    def opened_for(self, program: Program, stop: Event) -> AbstractContextManager[Problem[Input]]:
        """For the short stress test of one of a class, in a thread of its own."""

    def read(self, data: Path, answer: Path | None) -> tuple[TestSet, Tests[Input], list[str]]:
        """Stored tests, and what to say about them."""

    def as_stored(self, found: TestSet) -> "Subject[Input]":
        """Within the bounds that were stored with the data."""

    def explained(
        self, judge: Judge[Input], findings: Sequence[Finding[Input]]
    ) -> list[Finding[Input]]: ...

    def search_notes(self, problem: Problem[Input], passed: bool) -> list[str]: ...

    def search_json(self, problem: Problem[Input]) -> dict[str, object]: ...

    def exhibit(self, trial: Trial[Input], with_proof: bool) -> Exhibit: ...

    def first_wrong(self, trial: Trial[Input]) -> Wrong | None: ...

    def chart(self, judge: Judge[Input], trial: Trial[Input]) -> "Map | None": ...
