"""Right and wrong solutions. The first line of each declares its verdict and says why."""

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
    found = []
    # Sorted by name as text: the order of paths differs between systems.
    for path in sorted((Path(__file__).parent / folder).glob("[!.]*.*"), key=lambda p: p.name):
        header = re.match(r"(?://|#) (\w+): (.+)", path.read_text(encoding="utf-8"))
        if header is None:
            raise ValueError(f"{path} must start with a comment `VERDICT: what it does`")
        found.append(Solution(path, Verdict(header[1]), header[2]))
    return found
