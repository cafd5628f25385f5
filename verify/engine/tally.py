"""What a stress test did, and whether that is enough for a pass."""

from dataclasses import dataclass, field
from typing import Generic

from verify.engine.problem import Input, Search, Size
from verify.engine.trials import Finding

# A pass needs this many outputs to have been compared, unless the problem has fewer inputs.
MIN_COMPARED = 100


@dataclass
class Tally:
    files: int = 0
    cases: int = 0
    # The files whose output was judged, and the size of the largest of them.
    compared: int = 0
    largest: Size = (0, 0)

    def add(self, cases: int, compared_size: Size | None) -> None:
        self.files += 1
        self.cases += cases
        if compared_size is not None:
            self.compared += 1
            self.largest = max(self.largest, compared_size)

    def remove(self, cases: int, was_compared: bool) -> None:
        self.files -= 1
        self.cases -= cases
        self.compared -= was_compared


@dataclass
class Stress(Generic[Input]):
    search: Search[Input]
    # How many files a pass needs.
    core: int
    # The files that had a normal run, and those that passed in a pack and had no normal run.
    normal: Tally = field(default_factory=Tally)
    packed: Tally = field(default_factory=Tally)
    # Whether a pack and a normal run disagreed, so that nothing that ran in a pack counts.
    packs_differed: bool = False
    # The files of the core that passed in a pack, and still need their normal run.
    normal_runs_owed: int = 0
    # Whether the problem has no inputs other than those that were run.
    ran_out: bool = False
    batch_cases: int = 0
    # The runs of the search for the slowest input.
    metered_runs: int = 0
    exhausted: str | None = None
    search_seconds: float = 0
    worst_cpu_seconds: float = 0
    worst_peak_bytes: int = 0
    slowest: Input | None = None
    # Runs over a limit that were within it when run again.
    unconfirmed: int = 0
    findings: list[Finding[Input]] = field(default_factory=list)

    @property
    def finding(self) -> Finding[Input] | None:
        return self.findings[0] if self.findings else None

    @property
    def files(self) -> int:
        return self.normal.files + self.packed.files

    @property
    def cases(self) -> int:
        return self.normal.cases + self.packed.cases + self.batch_cases

    @property
    def compared(self) -> int:
        return self.normal.compared + self.packed.compared

    @property
    def largest_compared(self) -> Size:
        return max(self.normal.largest, self.packed.largest)

    @property
    def comparisons_lacking(self) -> int:
        """How many more outputs have to be compared before the solution can pass."""
        is_complete = self.ran_out and 0 < self.compared == self.files
        if is_complete or not self.search.compares_outputs:
            return 0
        return max(0, MIN_COMPARED - self.compared)

    @property
    def doubt(self) -> str | None:
        """Why a search that found no fault is not a pass, if it is not."""
        if self.findings:
            return None
        if self.files < self.core or self.normal_runs_owed:
            return f"time ran out before the {self.core:,} files that a pass needs had been run"
        if self.comparisons_lacking:
            wanted = "all" if self.ran_out and self.files < MIN_COMPARED else MIN_COMPARED
            compared = f"only {self.compared:,} of {self.files:,} outputs could be compared"
            return f"{compared}, and a pass needs {wanted}"
        return None
