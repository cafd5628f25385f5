"""Read a problem of the Hydro judge: its limits, checker, tests ("cases") and subtasks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import basename
from typing import Annotated, Literal

from msgspec import Meta, field

from verify.formats import listing
from verify.formats.pairing import Pairing
from verify.formats.readers import luogu
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run, folder_of
from verify.formats.readers.beside import checker_programs, with_interactor
from verify.formats.readers.schema import Empty, Megabytes, Milliseconds, Points, Schema, Table
from verify.formats.scoring import Subtask
from verify.formats.settings import Convention, JuryInteractor, Settings
from verify.running.model import FILE_NAME, FileNames
from verify.tokens import Comparison, Spacing

CONFIGS = "config.yaml", "config.yml"
_TESTS, _ABOUT = "testdata/", "problem.yaml"
_TIME_UNITS = {"": 1, "ms": 1, "m": 1, "s": 1000, "us": 0.001, "u": 0.001}
_MEMORY_UNITS = {"": 1, "k": 1 / 1024, "kb": 1 / 1024, "m": 1, "mb": 1, "g": 1024, "gb": 1024}
_SPACINGS = {"default": Spacing.TRIMMED, "strict": Spacing.EXACT_LINES}
_REFUSED_KINDS = "communication", "submit_answer", "objective", "remote_judge"
# A name such as `a1-2.in` means case 2 of subtask 1.
_IN_A_SUBTASK = re.compile(r"(?i).*?(\d{1,9})[-_]\d+\.(in|txt|in\.txt)")


class _About(Schema, frozen=True):
    HARMLESS = "pid owner title tag nSubmit nAccept difficulty hidden content name"


class _Scope(Schema, frozen=True):
    """The limits at one level. A case inherits from its subtask, and a subtask from the file."""

    time: str | float | None = None
    memory: str | float | None = None


class _Config(_Scope, frozen=True):
    HARMLESS = "detail validator judge_extra_files"
    SCORING = "score"
    type: Literal["default", "interactive"] = "default"
    filename: Annotated[str, Meta(pattern=f"^({FILE_NAME})?$")] = ""
    checker_type: str = "default"
    checker: str | dict[Literal["file", "lang"], str] = ""
    interactor: str | dict[Literal["file", "lang"], str] = ""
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
    # The name of each test's input, with the test's settings.
    cases: Sequence[tuple[str, _Case]]


def read(raw: RawPackage) -> ParsedPackage | None:
    name, about = raw.find(*CONFIGS), raw.find(_ABOUT)
    if name and luogu.is_its_config(data := raw.yaml(name)):
        return None
    if not name:  # An export has no config.yaml if every setting is the default.
        tests = folder_of(about or "") + _TESTS
        if not (about and any(file.startswith(tests) for file in raw.files)):
            return None
        name, data = tests + CONFIGS[0], {}
    if (kind := data.get("type")) in _REFUSED_KINDS or data.get("multi_pass"):
        raise cannot_run(kind if kind in _REFUSED_KINDS else "multi-pass", name)
    if about:
        raw.parse(_About, raw.yaml(about), about)
    config, pairing = raw.parse(_Config, data, name), Pairing()
    groups = _groups(raw, name, config, pairing)
    limits = {_limits(raw, name, c, g.subtask, config) for g in groups for _, c in g.cases}
    raw.require_same_limits(limits, name)
    settings = Settings(
        max((limit.time for limit in limits), default=None),
        max((limit.memory for limit in limits), default=None),
        Comparison(spacing=_SPACINGS.get(config.checker_type, Spacing.ANY)),
        file_io=FileNames.of(config.filename) if config.filename else None,
    )
    root = folder_of(name).removesuffix(_TESTS)
    own_files = [name, root + _ABOUT, f"{root}problem.md"]
    note = raw.note(name) if name in raw.files else ""
    parsed = ParsedPackage(pairing, own_files, note, settings)
    subtasks = _subtasks(raw, name, groups)
    if [(group.subtask.type, group.subtask.score or 100) for group in groups] == [("sum", 100)]:
        return _with_checker(raw, name, config, replace(parsed, shares=subtasks))
    return _with_checker(raw, name, config, replace(parsed, subtasks=subtasks))


def _groups(raw: RawPackage, name: str, config: _Config, pairing: Pairing) -> list[_Group]:
    subtasks = [raw.parse(_Subtask, table, name) for table in config.subtasks]
    subtasks = [_Subtask(type="sum", cases=config.cases)] if config.cases else subtasks
    if not any(subtask.cases for subtask in subtasks):
        return _from_names(raw, name, subtasks, pairing)
    if all(subtask.id is not None for subtask in subtasks):
        subtasks.sort(key=lambda subtask: subtask.id or 0)
    groups = []
    for subtask in subtasks:
        cases = [raw.parse(_Case, table, name) for table in subtask.cases]
        files = ((None if f == "/dev/null" else f for f in (c.input, c.output)) for c in cases)
        tests = [raw.add_test(folder_of(name), a, b, pairing) for a, b in files]
        groups.append(_Group(subtask, [*zip(tests, cases, strict=True)]))
    raw.skip_unlisted(pairing, f"not a test that {name} names")
    return groups


def _from_names(
    raw: RawPackage, name: str, stated: Sequence[_Subtask], pairing: Pairing
) -> list[_Group]:
    """Find the tests and their subtasks by file name, for a config that lists no cases."""
    paired = raw.paired(lambda file: file.startswith(folder_of(name)))
    pairing.answers.update(paired.answers)
    pairing.skipped.update(paired.skipped)
    subtasks = {subtask.id: subtask for subtask in stated if subtask.id}
    cases: dict[int, list[tuple[str, _Case]]] = {number: [] for number in subtasks}
    for test in sorted(paired.answers, key=listing.natural_order):
        named = _IN_A_SUBTASK.fullmatch(basename(test))
        number = int(named[1]) if named else 1
        subtasks.setdefault(number, _Subtask(id=number, type="min" if named else "sum"))
        cases.setdefault(number, []).append((test, _Case()))
    return [_Group(subtasks[number], cases[number]) for number in sorted(cases)]


def _limits(raw: RawPackage, name: str, *scopes: _Scope) -> _Limits:
    time = next((scope.time for scope in scopes if scope.time), None)
    memory = next((scope.memory for scope in scopes if scope.memory), None)
    amounts = {"time": _amount(time, _TIME_UNITS), "memory": _amount(memory, _MEMORY_UNITS)}
    return raw.parse(_Limits, amounts, name)


def _amount(value: object, units: Mapping[str, float]) -> object:
    """Convert a value such as "1.5s" by `units`. Leave any other value for the schema to reject."""
    match = re.fullmatch(r"(\d{1,12}(?:\.\d*)?)([a-z]*)", str(value).lower())
    return round(float(match[1]) * units[match[2]]) if match and match[2] in units else value


def _with_checker(
    raw: RawPackage, name: str, config: _Config, parsed: ParsedPackage
) -> ParsedPackage:
    if config.type == "interactive":
        path = folder_of(name) + _file(config.interactor)
        return with_interactor(raw, parsed, JuryInteractor(path, Convention.HYDRO, False), name)
    if config.checker_type in _SPACINGS:
        return parsed
    file = _file(config.checker)
    if config.checker_type == "testlib" and (path := folder_of(name) + file) in raw.files:
        programs = checker_programs(raw, [path])
        return replace(parsed, programs=programs, own_files=[*parsed.own_files, *programs.files])
    description = f"the {config.checker_type} checker {file}".strip() + f" of {name}"
    return parsed.with_settings(foreign_checker=description)


def _file(program: str | dict[Literal["file", "lang"], str]) -> str:
    return program if isinstance(program, str) else program.get("file", "")


def _subtasks(raw: RawPackage, name: str, groups: Sequence[_Group]) -> list[Subtask]:
    subtasks: list[Subtask] = []
    # For each subtask's id, its own tests and those of all subtasks that it depends on.
    needs: dict[int, tuple[str, ...]] = {}
    all_points = _fill_scores([group.subtask.score for group in groups], 100)
    for number, (group, points) in enumerate(zip(groups, all_points, strict=True), 1):
        subtask, tests = group.subtask, tuple(test for test, _ in group.cases)
        if not tests:
            raw.unsupported(f"{name} has a subtask with no tests", only_score=True)
        if not needs.keys() >= set(subtask.needs):
            why = "has an `if` that names a subtask which does not come before it"
            raw.unsupported(f"{name} {why}", only_score=True)
        needed = tuple(dict.fromkeys(t for other in subtask.needs for t in needs.get(other, ())))
        needs[number if subtask.id is None else subtask.id] = tests + needed
        scores = [case.score for _, case in group.cases]
        if subtask.type == "sum":
            shares = zip(_fill_scores(scores, points), tests, strict=True)
            subtasks += [Subtask(share, (test, *needed)) for share, test in shares]
        else:
            subtasks.append(Subtask(min([points, *filter(None, scores)]), tests + needed))
    return subtasks


def _fill_scores(scores: Sequence[float], total: float) -> list[float]:
    """Share the unassigned points among the zeros: of 100, [0, 0, 0] becomes [33, 33, 34]."""
    count = scores.count(0)
    base, extra = divmod(int(max(total - sum(scores), 0)), count or 1)
    shares = iter([base] * (count - extra) + [base + 1] * extra)
    return [score or next(shares) for score in scores]
