"""Fingerprints of the wrong solutions' answers, by which to recognise a mistake unbuilt."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from reference.problem import Case
from verify import zoo

FILE = Path(__file__).with_name("prints.json")
# With fewer wrong answers, two mistakes could look alike by chance.
MIN_WRONG = 5


def fingerprint(wrong: Mapping[Case, int | None]) -> str:
    text = "".join(f"{case} {wrong[case]}\n" for case in sorted(wrong))
    return sha256(text.encode()).hexdigest()[:16]


def recognise(wrong: Mapping[Case, int | None]) -> zoo.Specimen | None:
    """The solution that gives just these wrong answers to the standard survey."""
    prints = json.loads(FILE.read_bytes())
    return next((s for s in zoo.wrong() if prints.get(s.path.name) == fingerprint(wrong)), None)
