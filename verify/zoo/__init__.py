"""List the zoo: fxx's collection of right and wrong solutions to HDU 5945.

Each solution starts with a comment that gives its verdict and a summary: `// WA: rounds down`.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from verify.running.verdicts import Verdict


@dataclass(frozen=True)
class Solution:
    path: Path
    verdict: Verdict
    summary: str


def right() -> list[Solution]:
    return _solutions("right")


def wrong() -> list[Solution]:
    return _solutions("wrong")


def _solutions(folder: str) -> list[Solution]:
    solutions = []
    # Sort by name, because the order of Path objects differs between systems.
    for path in sorted((Path(__file__).parent / folder).glob("[!.]*.*"), key=lambda p: p.name):
        header = re.match(r"(?://|#) (\w+): (.+)", path.read_text(encoding="utf-8"))
        if header is None:
            raise ValueError(f"{path} must start with a comment `VERDICT: what it does`")
        solutions.append(Solution(path, Verdict(header[1]), header[2]))
    return solutions
