"""Read the config.yml of the Luogu judge, which maps each test's file to its limits and score."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from verify.formats.luogu import CONFIG
from verify.formats.readers.base import ParsedPackage, RawPackage, folder_of
from verify.formats.readers.beside import with_neighbours
from verify.formats.readers.schema import Milliseconds, Points, Schema, Table
from verify.formats.scoring import Subtask, full_score
from verify.formats.settings import Settings
from verify.running.model import MAX_MEGABYTES
from verify.tokens import Comparison, Spacing

_TEST = re.compile(r"(?i)(.*)\.(in|out|ans)")


class _Case(Schema, frozen=True, rename="camel"):
    HARMLESS = "isPretest"
    SCORING = "score subtaskId"
    time_limit: Milliseconds | None = None
    # In KB.
    memory_limit: Annotated[int, Meta(ge=1024, le=MAX_MEGABYTES * 1024)] | None = None
    score: Points | None = None
    subtask_id: int | None = None


def is_its_config(data: Table) -> bool:
    """Return whether a config.yml is Luogu's. Hydro uses the same file name with other keys."""
    return any(_TEST.fullmatch(str(key)) for key in data)


def read(raw: RawPackage) -> ParsedPackage | None:
    if not ((name := raw.find(CONFIG)) and is_its_config(data := raw.yaml(name))):
        return None
    cases, pairing = {}, raw.paired()
    for key, value in data.items():
        if (test := _TEST.fullmatch(str(key))) and isinstance(value, dict):
            cases[f"{folder_of(name)}{test[1]}.in"] = raw.parse(_Case, value, name)
        else:
            raw.unsupported(f"{name} has the key `{key}`")
    raw.require_same_limits(((c.time_limit, c.memory_limit) for c in cases.values()), name)
    times = [case.time_limit for case in cases.values() if case.time_limit]
    memories = [case.memory_limit // 1024 for case in cases.values() if case.memory_limit]
    limits = max(times, default=None), max(memories, default=None)
    settings = Settings(*limits, Comparison(spacing=Spacing.TRIMMED))
    parsed = ParsedPackage(pairing, [name], raw.note(name), settings, absent=[*cases])
    if any(case.score is not None or case.subtask_id is not None for case in cases.values()):
        parsed = replace(parsed, subtasks=_subtasks(raw, name, cases, bool(parsed.note)))
    return with_neighbours(raw, parsed)


def _subtasks(
    raw: RawPackage, name: str, cases: Mapping[str, _Case], by_fxx: bool
) -> list[Subtask]:
    groups = defaultdict(list)
    for test, case in cases.items():
        if case.score is None:
            raw.unsupported(f"{name} gives {test} no score", only_score=True)
        groups[test if case.subtask_id is None else case.subtask_id].append((case.score or 0, test))
    parts = [Subtask(min(group)[0], tuple(test for _, test in group)) for group in groups.values()]
    # The file does not say how a subtask's scores combine. Taking their minimum is a safe guess
    # only if each test carries the subtask's full points.
    are_equal = all(min(group)[0] == max(group)[0] for group in groups.values())
    if not (are_equal and (by_fxx or full_score(parts) == 100 or len(parts) == len(cases))):
        why = "has a subtask of several tests, and only the site says how their scores combine"
        raw.unsupported(f"{name} {why}", only_score=True)
    return parts
