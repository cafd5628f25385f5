"""Define `Selection`: the tests that a problem has chosen for `generate` to write as judge data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from verify.engine.oracle import Input
from verify.formats.package import Package

DEFAULT_TESTS = 30
DEFAULT_TESTS_WITH_SUBTASKS = 40  # The most that the Hydro judge allows at 1.5 s per test.
MAX_TESTS = 200
# The label of the generated sample. That test is dropped if the user supplies samples.
THE_SAMPLE = "the sample"
# A list of (purpose, input) pairs for each subtask, or a single list if there are no subtasks.
SubtaskTests = list[list[tuple[str, Input]]]


@dataclass(frozen=True)
class Selection(Generic[Input]):
    parts: SubtaskTests[Input]
    package: Callable[[SubtaskTests[Input]], Package]
    # A function that raises unless every answer can be trusted. It returns a sentence on how the
    # answers were checked, and the number of answers that only a proved solver has computed.
    certify: Callable[[SubtaskTests[Input], Package], tuple[str, int]]
    # Every solution that the package may hold.
    shipped: Sequence[Path]
    warnings: Sequence[str] = ()
    # A function that remakes an earlier run's package of n tests, whose files then need no backup.
    earlier: Callable[[int], Package | None] = lambda _: None
    # A right solution, which `generate` will time.
    reference: Path | None = None
    # A description of each bound that none of the tests reaches.
    bounds_missed: Sequence[str] = ()
