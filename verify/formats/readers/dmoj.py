"""Read DMOJ's init.yml. A case takes each setting from its batch, and that from the file."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field

from verify.errors import Refused
from verify.formats import listing
from verify.formats.dmoj import CONFIG, STATEMENT
from verify.formats.pairing import Pairing
from verify.formats.readers.beside import checker_programs
from verify.formats.readers.source import (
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
from verify.tokens import Comparison, Spacing

__all__ = ["CONFIG", "is_its_archive", "read"]

_NOT_BATCH = {"interactive": "interactive", "custom_judge": "run by a custom_judge"}
_SPACINGS = {"standard": Spacing.LINES, "rstripped": Spacing.TRIMMED, "identical": Spacing.EXACT}
_FLOATS = {"floats": None, "floatsabs": "absolute", "floatsrel": "relative"}


class _Scope(Schema, frozen=True):
    HARMLESS = "output_prefix_length unbuffered wall_time_factor"
    SCORING = "points dependencies"
    points: Points | None = None
    checker: str | Table | None = None
    output_limit_length: Annotated[int, Meta(ge=1)] | None = None


class _Config(_Scope, frozen=True):
    archive: str | None = None
    test_cases: tuple[Table, ...] = ()
    pretest_test_cases: tuple[Table, ...] = ()
    hints: tuple[Literal["unicode"], ...] = ()


class _Case(_Scope, frozen=True):
    given: str | None = field(default=None, name="in")
    out: str | None = None


class _Batch(_Scope, frozen=True):
    batched: tuple[Table, ...] = ()
    dependencies: tuple[int, ...] = ()


class _Checker(Schema, frozen=True):
    name: str = "standard"
    args: Table = field(default_factory=dict)


class _Floats(Schema, frozen=True):
    precision: Annotated[int, Meta(ge=0, le=99)] = 6
    error_mode: Literal["default", "absolute", "relative"] = "default"


class _Bridged(Schema, frozen=True):
    HARMLESS = "lang feedback time_limit memory_limit compiler_time_limit cached"
    files: str | tuple[str, ...] = ()
    type: str = "default"


@dataclass(frozen=True)
class _Group:
    """A batch, or a case that stands alone."""

    tests: tuple[str, ...]
    # For each test, the scopes that hold for it, the nearest first.
    scopes: Sequence[Sequence[_Scope]]
    batch: _Batch | None
    is_pretest: bool


def is_its_archive(path: Path) -> bool:
    config = path.with_name(CONFIG) if path.name else path
    if not (config.is_file() and zipfile.is_zipfile(path)):
        return False
    alone = Source({CONFIG: listing.file_entry(config)}, lambda _: Pairing(), 0)
    return bool(alone.yaml(CONFIG).get("archive") == path.name)


def read(source: Source) -> Scheme | None:
    if not (name := source.find(CONFIG)):
        return None
    data, folder = source.yaml(name), folder_of(name)
    for key in _NOT_BATCH.keys() & data.keys():
        raise not_batch(_NOT_BATCH[key], name)
    config, pairing = source.parse(_Config, data, name), Pairing()
    own_files = [name, folder + STATEMENT]
    if config.archive:
        own_files.append(folder + config.archive)
        _open_archive(source, own_files[-1], folder)
    entries = [(each, True) for each in config.pretest_test_cases]
    entries += [(each, False) for each in config.test_cases]
    groups = [_group(source, name, config, *each, pairing) for each in entries]
    if groups:
        source.skip_unlisted(pairing, f"not a test that {name} names")
    else:
        source.doubt(f"{name} lists no test_cases")
        pairing = source.paired()
    scopes = [each for group in groups for each in group.scopes] or [[config]]
    caps = {next(filter(None, (each.output_limit_length for each in s)), None) for s in scopes}
    source.require_same_limits(caps, name)
    settings = Settings(output_bytes=max(filter(None, caps), default=None))
    subtasks = _subtasks(source, name, groups)
    scheme = Scheme(pairing, own_files, source.note(name), settings, subtasks=subtasks)
    first, *others = (next((e.checker for e in s if e.checker), "standard") for s in scopes)
    if any(each != first for each in others):
        source.doubt(f"{name} gives the tests different checkers")
    return _with_checker(source, name, {"name": first} if isinstance(first, str) else first, scheme)


def _open_archive(source: Source, archive: str, folder: str) -> None:
    """A file beside init.yml wins over one of the same name in the archive."""
    if archive not in source.files:
        raise Refused(f"{folder}{CONFIG} names the archive {archive}, which is not there")
    for name, entry in listing.of_archive(source.files[archive], archive, source.max_bytes).items():
        if isinstance(entry, listing.Entry):
            source.files.setdefault(folder + name, entry)


def _group(
    source: Source, name: str, config: _Config, data: Table, is_pretest: bool, pairing: Pairing
) -> _Group:
    batch = source.parse(_Batch, data, name) if "batched" in data else None
    cases = [source.parse(_Case, each, name) for each in (batch.batched if batch else [data])]
    tests = tuple(source.listed(folder_of(name), each.given, each.out, pairing) for each in cases)
    above = [batch, config] if batch else [config]
    return _Group(tests, [[each, *above] for each in cases], batch, is_pretest)


def _with_checker(source: Source, name: str, data: Table, scheme: Scheme) -> Scheme:
    checker, settings = source.parse(_Checker, data, name), scheme.settings
    if checker.name in _SPACINGS:
        source.parse(Schema, checker.args, name)
        comparison = Comparison(spacing=_SPACINGS[checker.name])
        return replace(scheme, settings=replace(settings, comparison=comparison))
    if checker.name in _FLOATS:
        args = source.parse(_Floats, checker.args, name)
        mode, error = _FLOATS[checker.name] or args.error_mode, Decimal(10) ** -args.precision
        errors = None if mode == "relative" else error, None if mode == "absolute" else error
        comparison = Comparison(*errors, spacing=Spacing.LINES)
        return replace(scheme, settings=replace(settings, comparison=comparison))
    if checker.name == "bridged":
        bridged = source.parse(_Bridged, checker.args, name)
        names = [bridged.files] if isinstance(bridged.files, str) else bridged.files
        paths = [folder_of(name) + each for each in names]
        if paths and bridged.type in ("default", "testlib") and source.files.keys() >= {*paths}:
            programs = checker_programs(source, sorted(paths, key=lambda p: ".h" in Path(p).suffix))
            return replace(scheme, programs=programs, own_files=[*scheme.own_files, *paths])
    words = f"the checker {checker.name} of {name}"
    return replace(scheme, settings=replace(settings, foreign_checker=words))


def _subtasks(source: Source, name: str, groups: Sequence[_Group]) -> list[Subtask]:
    found = []
    batches: dict[int, tuple[str, ...]] = {}
    # When a case of 0 points fails, no later case is run. A pretest is such a case.
    gates: tuple[str, ...] = ()
    for group in groups:
        stated = (next((e.points for e in s if e.points is not None), 1) for s in group.scopes)
        points = {0.0} if group.is_pretest else {*stated}
        others = group.batch.dependencies if group.batch else ()
        needed = [test for other in others for test in batches.get(other, ())]
        if len(points) != 1 or (points == {0} and needed) or not batches.keys() >= {*others}:
            words = "has a batch whose points or dependencies fxx cannot follow"
            source.doubt(f"{name} {words}", only_score=True)
        tests = tuple(dict.fromkeys([*group.tests, *needed]))
        if group.batch:
            batches[len(batches) + 1] = tests
        found.append(Subtask(min(points, default=0), tuple(dict.fromkeys(tests + gates))))
        gates += tests if points == {0} else ()
    are_equal = all(each.points == 1 and len(each.tests) == 1 for each in found)
    return [] if are_equal and not batches else found
