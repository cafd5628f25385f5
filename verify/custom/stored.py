"""Read the stored tests of a problem whose format fxx does not know."""

import codecs
import re
from pathlib import Path

from reference.problem import Refused
from verify.custom.given import Given
from verify.formats.pairing import Role
from verify.formats.read import Stored, TestSet, read_any

_INPUT = re.compile(r"(?i)(.*/)?([^/.]*\d|i\.\d+)")
_ANSWER = re.compile(r"(?i).*\.(expected|sol|ok|res)|(.*/)?o\.\d+")


def recognise(name: str, head: bytes) -> Role | None:
    """By the name alone, since any text could be an input."""
    return (
        Role.INPUT if _INPUT.fullmatch(name) else Role.ANSWER if _ANSWER.fullmatch(name) else None
    )


def read(data: Path, answer: Path | None, answers_needed: bool) -> tuple[TestSet, dict[str, Given]]:
    found, tests = read_any(data, answer, recognise), {}
    for test in found.tests:
        if test.rivals or (answers_needed and not test.answer):
            raise Refused(f"{test.input.name} {test.lack}")
        text = _clean(test.input).decode(errors="surrogateescape")
        tests[test.input.name] = Given(text, answer=_clean(test.answer) if test.answer else None)
    return found, tests


def _clean(file: Stored) -> bytes:
    """As an editor on Linux would save it. Blank lines and tabs stay: they may mean something."""
    if b"\0" in file.data:
        raise Refused(f"{file.name} is UTF-16 or not text: save it as UTF-8")
    data = re.sub(rb"\r\n?", b"\n", file.data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"))
    return data if data.endswith(b"\n") or not data else data + b"\n"
