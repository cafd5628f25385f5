"""Read Luogu's config.yml, whose keys are the names of the tests' files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from verify.formats.luogu import CONFIG
from verify.formats.readers.beside import with_neighbours
from verify.formats.readers.source import (
    Milliseconds,
    Points,
    Schema,
    Scheme,
    Source,
    Table,
    folder_of,
)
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
    """Hydro reads a file of the same name."""
    return any(_TEST.fullmatch(str(key)) for key in data)


def read(source: Source) -> Scheme | None:
    if not ((name := source.find(CONFIG)) and is_its_config(data := source.yaml(name))):
        return None
    cases, pairing = {}, source.paired()
    for key, value in data.items():
        if (test := _TEST.fullmatch(str(key))) and isinstance(value, dict):
            cases[f"{folder_of(name)}{test[1]}.in"] = source.parse(_Case, value, name)
        else:
            source.doubt(f"{name} has the key `{key}`")
    source.require_same_limits(((c.time_limit, c.memory_limit) for c in cases.values()), name)
    times = [each.time_limit for each in cases.values() if each.time_limit]
    memories = [each.memory_limit // 1024 for each in cases.values() if each.memory_limit]
    limits = max(times, default=None), max(memories, default=None)
    settings = Settings(*limits, Comparison(spacing=Spacing.TRIMMED))
    scheme = Scheme(pairing, [name], source.note(name), settings, absent=[*cases])
    if any(each.score is not None or each.subtask_id is not None for each in cases.values()):
        scheme = replace(scheme, subtasks=_subtasks(source, name, cases, bool(scheme.note)))
    return with_neighbours(source, scheme)


def _subtasks(
    source: Source, name: str, cases: Mapping[str, _Case], is_fxxs: bool
) -> list[Subtask]:
    groups = defaultdict(list)
    for test, each in cases.items():
        if each.score is None:
            source.doubt(f"{name} gives {test} no score", only_score=True)
        groups[test if each.subtask_id is None else each.subtask_id].append((each.score or 0, test))
    found = [Subtask(min(each)[0], tuple(test for _, test in each)) for each in groups.values()]
    # The minimum is plainly meant only where each test carries its subtask's whole points.
    are_equal = all(min(each)[0] == max(each)[0] for each in groups.values())
    if not (are_equal and (is_fxxs or full_score(found) == 100 or len(found) == len(cases))):
        words = "has a subtask of several tests, and only the site says how their scores combine"
        source.doubt(f"{name} {words}", only_score=True)
    return found
