"""Read Hydro's config.yaml, and the subtasks that Hydro makes from the names of the files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import basename
from typing import Annotated, Literal

from msgspec import Meta, field

from verify.formats import listing
from verify.formats.pairing import Pairing
from verify.formats.readers import luogu
from verify.formats.readers.beside import checker_programs
from verify.formats.readers.source import (
    Empty,
    Megabytes,
    Milliseconds,
    Points,
    Schema,
    Scheme,
    Source,
    Table,
    folder_of,
    not_batch,
)
from verify.formats.scoring import Subtask
from verify.formats.settings import Settings
from verify.running.model import FILE_NAME, FileNames
from verify.tokens import Comparison, Spacing

CONFIGS = "config.yaml", "config.yml"
_TESTS, _ABOUT = "testdata/", "problem.yaml"
_TIME_UNITS = {"": 1, "ms": 1, "m": 1, "s": 1000, "us": 0.001, "u": 0.001}
_MEMORY_UNITS = {"": 1, "k": 1 / 1024, "kb": 1 / 1024, "m": 1, "mb": 1, "g": 1024, "gb": 1024}
_SPACINGS = {"default": Spacing.TRIMMED, "strict": Spacing.EXACT_LINES}
_NOT_BATCH = "interactive", "communication", "submit_answer", "objective", "remote_judge"
# A name such as `a1-2.in` gives the number of a subtask, and that of a case within it.
_IN_A_SUBTASK = re.compile(r"(?i).*?(\d{1,9})[-_]\d+\.(in|txt|in\.txt)")


class _About(Schema, frozen=True):
    HARMLESS = "pid owner title tag nSubmit nAccept difficulty hidden content name"


class _Scope(Schema, frozen=True):
    """A case takes its limits from its subtask, and that from the file."""

    time: str | float | None = None
    memory: str | float | None = None


class _Config(_Scope, frozen=True):
    HARMLESS = "detail validator judge_extra_files"
    SCORING = "score"
    type: Literal["default"] = "default"
    filename: Annotated[str, Meta(pattern=f"^({FILE_NAME})?$")] = ""
    checker_type: str = "default"
    checker: str | dict[Literal["file", "lang"], str] = ""
    cases: tuple[Table, ...] = ()
    subtasks: tuple[Table, ...] = ()
    user_extra_files: Empty = ()
    langs: Empty = ()


class _Subtask(_Scope, frozen=True):
    SCORING = "score type if"
    id: int | None = None
    score: Points = 0
    type: Literal["min", "sum"] = "min"
    needs: tuple[int, ...] = field(default=(), name="if")
    cases: tuple[Table, ...] = ()


class _Case(_Scope, frozen=True):
    HARMLESS = "id"
    SCORING = "score"
    input: str | None = None
    output: str | None = None
    score: Points = 0


class _Limits(Schema, frozen=True):
    time: Milliseconds = 1000
    memory: Megabytes = 256


@dataclass(frozen=True)
class _Group:
    subtask: _Subtask
    # Each with the name of its test.
    cases: Sequence[tuple[str, _Case]]


def read(source: Source) -> Scheme | None:
    name, about = source.find(*CONFIGS), source.find(_ABOUT)
    if name and luogu.is_its_config(data := source.yaml(name)):
        return None
    if not name:  # An export has no config.yaml if every setting is the default.
        tests = folder_of(about or "") + _TESTS
        if not (about and any(each.startswith(tests) for each in source.files)):
            return None
        name, data = tests + CONFIGS[0], {}
    if (kind := data.get("type")) in _NOT_BATCH or data.get("multi_pass"):
        raise not_batch(kind if kind in _NOT_BATCH else "multi-pass", name)
    if about:
        source.parse(_About, source.yaml(about), about)
    config, pairing = source.parse(_Config, data, name), Pairing()
    groups = _groups(source, name, config, pairing)
    limits = {_limits(source, name, c, g.subtask, config) for g in groups for _, c in g.cases}
    source.require_same_limits(limits, name)
    settings = Settings(
        max((each.time for each in limits), default=None),
        max((each.memory for each in limits), default=None),
        Comparison(spacing=_SPACINGS.get(config.checker_type, Spacing.ANY)),
        file_io=FileNames.of(config.filename) if config.filename else None,
    )
    root = folder_of(name).removesuffix(_TESTS)
    own_files = [name, root + _ABOUT, f"{root}problem.md"]
    scheme = Scheme(pairing, own_files, source.note(name) if name in source.files else "", settings)
    subtasks = _subtasks(source, name, groups)
    if [(each.subtask.type, each.subtask.score or 100) for each in groups] == [("sum", 100)]:
        return _with_checker(source, name, config, replace(scheme, shares=subtasks))
    return _with_checker(source, name, config, replace(scheme, subtasks=subtasks))


def _groups(source: Source, name: str, config: _Config, pairing: Pairing) -> list[_Group]:
    given = [source.parse(_Subtask, each, name) for each in config.subtasks]
    given = [_Subtask(type="sum", cases=config.cases)] if config.cases else given
    if not any(each.cases for each in given):
        return _from_names(source, name, given, pairing)
    if all(each.id is not None for each in given):
        given.sort(key=lambda each: each.id or 0)
    groups = []
    for subtask in given:
        cases = [source.parse(_Case, each, name) for each in subtask.cases]
        files = ((None if f == "/dev/null" else f for f in (c.input, c.output)) for c in cases)
        tests = [source.listed(folder_of(name), a, b, pairing) for a, b in files]
        groups.append(_Group(subtask, [*zip(tests, cases, strict=True)]))
    source.skip_unlisted(pairing, f"not a test that {name} names")
    return groups


def _from_names(
    source: Source, name: str, given: Sequence[_Subtask], pairing: Pairing
) -> list[_Group]:
    found = source.paired(lambda each: each.startswith(folder_of(name)))
    pairing.answers.update(found.answers)
    pairing.skipped.update(found.skipped)
    subtasks = {each.id: each for each in given if each.id}
    cases: dict[int, list[tuple[str, _Case]]] = {number: [] for number in subtasks}
    for test in sorted(found.answers, key=listing.natural_order):
        named = _IN_A_SUBTASK.fullmatch(basename(test))
        number = int(named[1]) if named else 1
        subtasks.setdefault(number, _Subtask(id=number, type="min" if named else "sum"))
        cases.setdefault(number, []).append((test, _Case()))
    return [_Group(subtasks[number], cases[number]) for number in sorted(cases)]


def _limits(source: Source, name: str, *scopes: _Scope) -> _Limits:
    time = next((each.time for each in scopes if each.time), None)
    memory = next((each.memory for each in scopes if each.memory), None)
    amounts = {"time": _amount(time, _TIME_UNITS), "memory": _amount(memory, _MEMORY_UNITS)}
    return source.parse(_Limits, amounts, name)


def _amount(value: object, units: Mapping[str, float]) -> object:
    """The value itself if it is no number with a unit, so that the schema refuses it."""
    found = re.fullmatch(r"(\d{1,12}(?:\.\d*)?)([a-z]*)", str(value).lower())
    return round(float(found[1]) * units[found[2]]) if found and found[2] in units else value


def _with_checker(source: Source, name: str, config: _Config, scheme: Scheme) -> Scheme:
    if config.checker_type in _SPACINGS:
        return scheme
    file = config.checker if isinstance(config.checker, str) else config.checker.get("file", "")
    if config.checker_type == "testlib" and (path := folder_of(name) + file) in source.files:
        programs = checker_programs(source, [path])
        return replace(scheme, programs=programs, own_files=[*scheme.own_files, *programs.files])
    words = f"the {config.checker_type} checker {file}".strip() + f" of {name}"
    return replace(scheme, settings=replace(scheme.settings, foreign_checker=words))


def _subtasks(source: Source, name: str, groups: Sequence[_Group]) -> list[Subtask]:
    found: list[Subtask] = []
    # By id, the tests of each subtask and of all that it needs, directly or not.
    needs: dict[int, tuple[str, ...]] = {}
    worths = _shared([each.subtask.score for each in groups], 100)
    for number, (group, points) in enumerate(zip(groups, worths, strict=True), 1):
        subtask, own = group.subtask, tuple(test for test, _ in group.cases)
        if not own:
            source.doubt(f"{name} has a subtask with no tests", only_score=True)
        if not needs.keys() >= set(subtask.needs):
            words = "has an `if` that names a subtask which does not come before it"
            source.doubt(f"{name} {words}", only_score=True)
        needed = tuple(dict.fromkeys(t for other in subtask.needs for t in needs.get(other, ())))
        needs[number if subtask.id is None else subtask.id] = own + needed
        scores = [case.score for _, case in group.cases]
        if subtask.type == "sum":
            shares = zip(_shared(scores, points), own, strict=True)
            found += [Subtask(share, (test, *needed)) for share, test in shares]
        else:
            found.append(Subtask(min([points, *filter(None, scores)]), own + needed))
    return found


def _shared(given: Sequence[float], total: float) -> list[float]:
    """Those with no score share what is left in whole points, and the last get any odd ones."""
    count = given.count(0)
    base, odd = divmod(int(max(total - sum(given), 0)), count or 1)
    shares = iter([base] * (count - odd) + [base + 1] * odd)
    return [each or next(shares) for each in given]
