"""A user's solution, built to run under this problem's limits."""

from dataclasses import replace
from pathlib import Path

from verify.running import build
from verify.running.model import MIB, Limits, Program

LIMITS = Limits(cpu_seconds=1.5, memory_bytes=64 * MIB)
JAVA_LIMITS = Limits(cpu_seconds=3.0, memory_bytes=128 * MIB)


def limits_for(
    path: Path | None, time_ms: int | None = None, memory_mb: int | None = None
) -> Limits:
    limits = JAVA_LIMITS if path and path.suffix.lower() == ".java" else LIMITS
    return replace(
        limits,
        cpu_seconds=time_ms / 1000 if time_ms else limits.cpu_seconds,
        memory_bytes=memory_mb * MIB if memory_mb else limits.memory_bytes,
    )


def load(path: Path) -> Program:
    return build.from_file(path, limits_for(path))
