"""What a stress test did, and what it found."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic

from verify.engine.problem import Input
from verify.engine.trials import Trial


@dataclass(frozen=True)
class Finding(Generic[Input]):
    trial: Trial[Input]
    notes: list[str]
    flaky: bool = False
    # Whether a cap cut the shrinking short.
    capped: bool = False
    # Where it crashes, or where its behaviour is undefined.
    line: str | None = None
    # Equal for two solutions that go wrong in the same way, if the problem can tell.
    mistake: Hashable = None


@dataclass
class Stress(Generic[Input]):
    # How many files a pass needs.
    core: int
    kinds: Counter[str] = field(default_factory=Counter)
    # In those files, and in batches.
    cases: int = 0
    scouted: int = 0
    traced_runs: int = 0
    exhausted: str | None = None
    search_seconds: float = 0
    worst_cpu_seconds: float = 0
    worst_peak_bytes: int = 0
    # Runs over a limit that were within it when run again.
    unconfirmed: int = 0
    findings: list[Finding[Input]] = field(default_factory=list)

    @property
    def finding(self) -> Finding[Input] | None:
        return self.findings[0] if self.findings else None

    @property
    def files(self) -> int:
        return self.kinds.total()

    @property
    def undecided(self) -> bool:
        return not self.findings and self.files < self.core

    def count(self, kind: str, trial: Trial[Input]) -> None:
        self.kinds[kind] += 1
        self.cases += trial.problem.cases(trial.input)
        self.worst_cpu_seconds = max(self.worst_cpu_seconds, trial.run.cpu_seconds)
        self.worst_peak_bytes = max(self.worst_peak_bytes, trial.run.peak_bytes)
