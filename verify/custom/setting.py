"""How the user's problem is set on a judge. Its statement is theirs to write."""

import re
import uuid
import zlib
from collections.abc import Sequence
from pathlib import Path

from verify.custom.parts import Parts
from verify.formats.checkers import MAIN, NEEDS_CHECKER, Checker
from verify.formats.package import Package, Part, Statement, Test
from verify.running import sources
from verify.running.languages import c_family, language_of, python
from verify.running.verdicts import Verdict

_NAMESPACE = uuid.UUID("5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0")
_SECTIONS = {"Input": ["Describe the input here."], "Output": ["Describe the output here."]}


def package(parts: Parts, tests: Sequence[Test]) -> Package:
    origin = parts.wishes.problem or parts.wishes.generator
    assert origin
    # Letters and digits alone mean the same in LaTeX, Markdown and YAML.
    name = " ".join(re.findall(r"[^\W_]+", origin.stem)) or "problem"
    inputs = [test.input.encode() for test in tests]
    known = "\n".join(f"    {{{len(data)}u, {zlib.crc32(data)}u}}," for data in inputs)
    validator = Path(__file__).with_name("validate.cpp").read_text(encoding="utf-8")
    checker = _checker(parts)
    return Package(
        name=name,
        uuid=str(uuid.uuid5(_NAMESPACE, name)),
        source="unknown",
        limits=parts.limits_for(None),
        statement=Statement(["Write the statement here."], _SECTIONS, _sample(tests[0])),
        validator_cpp=validator.replace("@KNOWN@", known),
        solutions=dict.fromkeys(shipped(parts), Verdict.AC),
        parts=[Part(tests)],
        note=NEEDS_CHECKER if checker else "",
        checker=checker,
    )


def shipped(parts: Parts) -> list[Path]:
    """The reference, if it is one source file."""
    path, program = parts.wishes.reference, parts.program("reference")
    return [path] if path and program and len(program.sources) == 1 else []


def _sample(test: Test) -> tuple[str, str]:
    return test.input, test.answers.removesuffix("\n") + "\n"


def _checker(parts: Parts) -> Checker | None:
    wishes = parts.wishes
    if path := wishes.checker:
        if language_of(path) is not c_family.cpp:
            return Checker()
        found = sources.gather(path, c_family.includes)
        is_flat = not any("/" in name or name == MAIN for name in found.helpers)
        return Checker(cpp={MAIN: found.main, **found.helpers} if is_flat else {})
    if wishes.problem and parts.has_checker:
        found = sources.gather(wishes.problem, python.imports)
        return Checker(python="" if found.helpers else found.main)
    return None if wishes.tolerance is None else Checker(wishes.tolerance)
