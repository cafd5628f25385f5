"""Read a problem folder of the DMOJ judge, which is described by init.yml.

DMOJ calls a test a "case" and a subtask a "batch". Each setting has three scopes: a case inherits
from its batch, and a batch from the top level of init.yml.
"""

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
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run, folder_of
from verify.formats.readers.beside import checker_programs, with_interactor
from verify.formats.readers.schema import Points, Schema, Table
from verify.formats.scoring import Subtask
from verify.formats.settings import Convention, JuryInteractor, Settings
from verify.tokens import Comparison, Spacing

_CONVENTIONS = {"default": Convention.DMOJ, "testlib": Convention.TESTLIB}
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
    interactive: Table | None = None
    test_cases: tuple[Table, ...] = ()
    pretest_test_cases: tuple[Table, ...] = ()
    hints: tuple[Literal["unicode"], ...] = ()


class _Case(_Scope, frozen=True):
    input: str | None = field(default=None, name="in")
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


class _Interactive(Schema, frozen=True):
    HARMLESS = "lang feedback preprocessing_time memory_limit compiler_time_limit"
    files: str | tuple[str, ...] = ()
    type: str = "default"
    unbuffered: bool = True


@dataclass(frozen=True)
class _Group:
    """A batch, or a single case that is in no batch."""

    tests: tuple[str, ...]
    # For each test, the scopes that its settings come from, innermost first.
    scopes: Sequence[Sequence[_Scope]]
    batch: _Batch | None
    is_pretest: bool


def is_its_archive(path: Path) -> bool:
    config = path.with_name(CONFIG) if path.name else path
    if not (config.is_file() and zipfile.is_zipfile(path)):
        return False
    alone = RawPackage({CONFIG: listing.file_entry(config)}, lambda _: Pairing(), 0)
    return bool(alone.yaml(CONFIG).get("archive") == path.name)


def read(raw: RawPackage) -> ParsedPackage | None:
    if not (name := raw.find(CONFIG)):
        return None
    data, folder = raw.yaml(name), folder_of(name)
    if "custom_judge" in data:
        raise cannot_run("run by a custom_judge", name)
    if "communication" in data:
        raise cannot_run("a communication task", name)
    config, pairing = raw.parse(_Config, data, name), Pairing()
    own_files = [name, folder + STATEMENT]
    if config.archive:
        own_files.append(folder + config.archive)
        _open_archive(raw, own_files[-1], folder)
    entries = [(case, True) for case in config.pretest_test_cases]
    entries += [(case, False) for case in config.test_cases]
    groups = [_group(raw, name, config, *entry, pairing) for entry in entries]
    if groups:
        raw.skip_unlisted(pairing, f"not a test that {name} names")
    else:
        raw.unsupported(f"{name} lists no test_cases")
        pairing = raw.paired()
    scopes = [chain for group in groups for chain in group.scopes] or [[config]]
    caps = {next(filter(None, (s.output_limit_length for s in chain)), None) for chain in scopes}
    raw.require_same_limits(caps, name)
    settings = Settings(output_bytes=max(filter(None, caps), default=None))
    subtasks = _subtasks(raw, name, groups)
    parsed = ParsedPackage(pairing, own_files, raw.note(name), settings, subtasks=subtasks)
    if "interactive" in data:
        interactive = raw.parse(_Interactive, config.interactive or {}, name)
        interactor = _interactor(
            name, interactive, is_solution_unbuffered=bool(data.get("unbuffered"))
        )
        return with_interactor(raw, parsed, interactor, name)
    first, *others = (next((e.checker for e in s if e.checker), "standard") for s in scopes)
    if any(other != first for other in others):
        raw.unsupported(f"{name} gives the tests different checkers")
    return _with_checker(raw, name, {"name": first} if isinstance(first, str) else first, parsed)


def _interactor(name: str, stated: _Interactive, is_solution_unbuffered: bool) -> JuryInteractor:
    files = [stated.files] if isinstance(stated.files, str) else stated.files
    sources = [folder_of(name) + file for file in files if ".h" not in Path(file).suffix]
    if stated.type not in _CONVENTIONS:
        raise cannot_run(f"interactive with an interactor of type {stated.type[:40]}", name)
    if len(sources) != 1:
        raise cannot_run("interactive without exactly one source for its interactor", name)
    convention = _CONVENTIONS[stated.type]
    return JuryInteractor(sources[0], convention, False, stated.unbuffered, is_solution_unbuffered)


def _open_archive(raw: RawPackage, archive: str, folder: str) -> None:
    """Add the files in the archive to `raw`, unless a file of that name lies beside init.yml."""
    if archive not in raw.files:
        raise Refused(f"{folder}{CONFIG} names the archive {archive}, which is not there")
    for name, entry in listing.of_archive(raw.files[archive], archive, raw.max_bytes).items():
        if isinstance(entry, listing.Entry):
            raw.files.setdefault(folder + name, entry)


def _group(
    raw: RawPackage, name: str, config: _Config, data: Table, is_pretest: bool, pairing: Pairing
) -> _Group:
    batch = raw.parse(_Batch, data, name) if "batched" in data else None
    cases = [raw.parse(_Case, case, name) for case in (batch.batched if batch else [data])]
    tests = tuple(raw.add_test(folder_of(name), case.input, case.out, pairing) for case in cases)
    outer = [batch, config] if batch else [config]
    return _Group(tests, [[case, *outer] for case in cases], batch, is_pretest)


def _with_checker(raw: RawPackage, name: str, data: Table, parsed: ParsedPackage) -> ParsedPackage:
    checker = raw.parse(_Checker, data, name)
    if checker.name in _SPACINGS:
        raw.parse(Schema, checker.args, name)
        return parsed.with_settings(comparison=Comparison(spacing=_SPACINGS[checker.name]))
    if checker.name in _FLOATS:
        args = raw.parse(_Floats, checker.args, name)
        mode, error = _FLOATS[checker.name] or args.error_mode, Decimal(10) ** -args.precision
        errors = None if mode == "relative" else error, None if mode == "absolute" else error
        return parsed.with_settings(comparison=Comparison(*errors, spacing=Spacing.LINES))
    if checker.name == "bridged":
        bridged = raw.parse(_Bridged, checker.args, name)
        names = [bridged.files] if isinstance(bridged.files, str) else bridged.files
        paths = [folder_of(name) + file for file in names]
        if paths and bridged.type in ("default", "testlib") and raw.files.keys() >= {*paths}:
            programs = checker_programs(raw, sorted(paths, key=lambda p: ".h" in Path(p).suffix))
            return replace(parsed, programs=programs, own_files=[*parsed.own_files, *paths])
    return parsed.with_settings(foreign_checker=f"the checker {checker.name} of {name}")


def _subtasks(raw: RawPackage, name: str, groups: Sequence[_Group]) -> list[Subtask]:
    subtasks = []
    batches: dict[int, tuple[str, ...]] = {}
    # The tests worth 0 points so far, such as pretests. If one fails, DMOJ skips all later groups.
    blockers: tuple[str, ...] = ()
    for group in groups:
        stated = (next((e.points for e in s if e.points is not None), 1) for s in group.scopes)
        points = {0.0} if group.is_pretest else {*stated}
        others = group.batch.dependencies if group.batch else ()
        needed = [test for other in others for test in batches.get(other, ())]
        if len(points) != 1 or (points == {0} and needed) or not batches.keys() >= {*others}:
            why = "has a batch whose points or dependencies fxx cannot follow"
            raw.unsupported(f"{name} {why}", only_score=True)
        tests = tuple(dict.fromkeys([*group.tests, *needed]))
        if group.batch:
            batches[len(batches) + 1] = tests
        subtasks.append(Subtask(min(points, default=0), tuple(dict.fromkeys(tests + blockers))))
        blockers += tests if points == {0} else ()
    are_equal = all(subtask.points == 1 and len(subtask.tests) == 1 for subtask in subtasks)
    return [] if are_equal and not batches else subtasks
