"""What was generated, for any problem."""

from dataclasses import dataclass, field
from pathlib import Path

from verify.formats.package import Package


@dataclass(frozen=True)
class Row:
    """One test. `size` is in its problem's terms."""

    purpose: str
    size: str
    cases: int = 1
    subtask: int | None = None


@dataclass(frozen=True)
class Opponent:
    """A solution named by `--against`, and the number of a test that kills it, if any does."""

    name: str
    killed_by: int | None = None
    added: bool = False


@dataclass(frozen=True)
class Generated:
    rows: list[Row]
    package: Package
    opponents: list[Opponent]
    # Where the replaced files went that fxx could not write again, and how many they are.
    kept_in: Path
    kept: int
    # What stands behind the answers, and how many of them rest on the proved solver.
    assurance: str
    by_proof: int = 0
    bounds: str = ""
    # The points and condition of each.
    subtasks: list[tuple[int, str]] = field(default_factory=list)
    # Of the zoo's solutions. None for one that could not be built.
    scores: dict[str, int | None] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
