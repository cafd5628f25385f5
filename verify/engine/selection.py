"""The tests that a problem has chosen for new judge data, as `generate` receives them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from verify.engine.oracle import Input
from verify.formats.package import Package

# Numbers of generated tests. With subtasks, the default is the most that Hydro allows at 1.5 s.
DEFAULT_TESTS, DEFAULT_TESTS_WITH_SUBTASKS, MAX_TESTS = 30, 40, 200
# The purpose of a generated test that is left out if the setter supplies samples.
THE_SAMPLE = "the sample"
# One list for each subtask, or a single list if there are none. Each input comes with its purpose.
SubtaskTests = list[list[tuple[str, Input]]]


@dataclass(frozen=True)
class Selection(Generic[Input]):
    parts: SubtaskTests[Input]
    package: Callable[[SubtaskTests[Input]], Package]
    # This raises unless every answer can be trusted. It returns a sentence on how the answers were
    # checked, and the number of answers that rest on a proved solver alone.
    certify: Callable[[SubtaskTests[Input], Package], tuple[str, int]]
    # Every solution that the package may hold.
    shipped: Sequence[Path]
    warnings: Sequence[str] = ()
    # This makes the same seed's package for another number of tests, if that is cheap.
    earlier: Callable[[int], Package | None] = lambda _: None
    # A right solution, which `generate` will time.
    reference: Path | None = None
    # A description of each bound that none of the tests reaches.
    bounds_missed: Sequence[str] = ()
