"""Read what a traced build saw in one run. languages/trace.c writes it."""

import re
from dataclasses import dataclass

from verify.running.model import Run

# A comparison's outcomes are bits: less, equal and greater.
ALL_OUTCOMES = 7
_REPORT = re.compile(rb"\nfxx-trace (\d+) ([0-9a-f]+)((?: \d+ \d -?\d+ -?\d+)*)\Z")


@dataclass(frozen=True)
class Comparison:
    site: int
    outcomes: int
    # Its operands when they were closest without being equal.
    a: int
    b: int


@dataclass(frozen=True)
class Trace:
    steps: int
    # One bit for each branch that was reached.
    branches: int
    comparisons: list[Comparison]


def read(run: Run) -> Trace | None:
    """None if the program did not end in good order."""
    if not (report := _REPORT.search(run.stderr)):
        return None
    numbers = [int(word) for word in report[3].split()]
    comparisons = [Comparison(*numbers[i : i + 4]) for i in range(0, len(numbers), 4)]
    return Trace(int(report[1]), int(report[2], 16), comparisons)
