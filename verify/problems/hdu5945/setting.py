"""How the game is set on a judge: its limits, statement, validator and known solutions."""

from pathlib import Path

from reference.problem import MAX_CASES, MAX_VALUE
from verify import zoo
from verify.formats.layout import Setting
from verify.running.model import MIB, Limits

LIMITS = Limits(cpu_seconds=1.5, memory_bytes=64 * MIB)
JAVA_LIMITS = Limits(cpu_seconds=3.0, memory_bytes=128 * MIB)


def limits_for(path: Path | None) -> Limits:
    return JAVA_LIMITS if path and path.suffix.lower() == ".java" else LIMITS


def setting() -> Setting:
    return Setting(
        name="Fxx and Game",
        uuid="5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0",
        source="HDU 5945, BestCoder Round #89",
        limits=LIMITS,
        statement_tex=_with_bounds("statement.tex"),
        validator_cpp=_with_bounds("validate.cpp"),
        solutions={each.path: each.verdict for each in zoo.right() + zoo.wrong()},
    )


def _with_bounds(name: str) -> str:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    text = text.replace("@CASES@", str(MAX_CASES)).replace("@VALUE@", str(MAX_VALUE))
    return text.replace("@POWER@", f"10^{len(str(MAX_VALUE)) - 1}")
