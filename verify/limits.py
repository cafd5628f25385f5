"""The limits that hold unless the user gives others."""

from dataclasses import dataclass
from pathlib import Path

from verify.running.model import MIB, Limits


@dataclass(frozen=True)
class Defaults:
    usual: Limits
    java: Limits

    def of(self, source: Path | None) -> Limits:
        return self.java if source and source.suffix.lower() == ".java" else self.usual


GAME_LIMITS = Defaults(Limits(1.5, 64 * MIB), Limits(3.0, 128 * MIB))
# Nothing says how long a right output can be.
CUSTOM_LIMITS = Defaults(Limits(2.0, 256 * MIB, 64 * MIB), Limits(4.0, 512 * MIB, 64 * MIB))
