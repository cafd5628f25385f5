"""Define `RawPackage` and `ParsedPackage`, the input and the result of every format's reader.

Parsing is strict, so that fxx never judges by rules that it has misread. A key or value that the
schema does not allow is recorded as unsupported, and the rest of the file is still used.
"""

import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from posixpath import basename, normpath
from typing import Any, TypeVar

import msgspec

from verify.errors import Refused
from verify.formats import configs, listing
from verify.formats.listing import Entry
from verify.formats.pairing import Pairing
from verify.formats.readers.schema import Schema, Table
from verify.formats.scoring import Subtask
from verify.formats.settings import Flags, Programs, Settings

_MAX_SETTINGS_BYTES = 2**20
_Parsed = TypeVar("_Parsed", bound=Schema)


@dataclass(frozen=True)
class ParsedPackage:
    """The tests and settings that a reader found. `pairing` may name files that do not exist."""

    pairing: Pairing
    # The format's files that are not tests. The settings file comes first.
    own_files: Sequence[str] = ()
    note: str = ""
    settings: Settings = field(default_factory=Settings)
    programs: Programs | None = None
    # The score comes from `subtasks`, which reports show one by one, or else from `shares`, which
    # they only add up. A pass-fail problem has neither, and scores all or nothing.
    subtasks: Sequence[Subtask] = ()
    shares: Sequence[Subtask] = ()
    is_pass_fail: bool = False
    # The validators' arguments for each test, by the name of its input.
    flags: Mapping[str, Flags] = field(default_factory=dict)
    samples: Collection[str] = ()
    has_only_samples: bool = False
    # Test files that the package should have, besides those that `pairing` names.
    absent: Sequence[str] = ()

    def with_settings(self, **changes: Any) -> "ParsedPackage":
        return replace(self, settings=replace(self.settings, **changes))


class RawPackage:
    """A package's files, with the unsupported settings found so far while parsing them."""

    def __init__(
        self,
        listed: Mapping[str, Entry | str],
        pair: Callable[[Mapping[str, Entry]], Pairing],
        max_bytes: int,
        has_own_interactor: bool = False,
    ) -> None:
        self.has_own_interactor = has_own_interactor  # Whether the user has given an interactor.
        # A reader may add files, for example from an archive inside the package.
        self.files = {name: entry for name, entry in listed.items() if isinstance(entry, Entry)}
        self.unreadable = {name: why for name, why in listed.items() if isinstance(why, str)}
        self.max_bytes, self._pair = max_bytes, pair
        # Messages about unsupported settings. Each dictionary is used as an ordered set.
        self.unsupported_for_verdict: dict[str, None] = {}
        self.unsupported_for_score: dict[str, None] = {}

    def unsupported(self, message: str, only_score: bool = False) -> None:
        (self.unsupported_for_score if only_score else self.unsupported_for_verdict)[message] = None

    def find(self, *file_names: str) -> str | None:
        """Return the path of the only file with one of these names, in any folder, or None."""
        names = [name for name in self.files if basename(name).lower() in file_names]
        if len(names) > 1:
            raise Refused(f"{' and '.join(names[:2])} belong to different problems")
        return names[0] if names else None

    def paired(self, is_wanted: Callable[[str], bool] = lambda _: True) -> Pairing:
        """Pair inputs with answers by file name, for a format that does not list its tests."""
        pairing = self._pair({name: file for name, file in self.files.items() if is_wanted(name)})
        pairing.skipped.update({n: why for n, why in self.unreadable.items() if is_wanted(n)})
        return pairing

    def add_test(self, folder: str, test: str | None, answer: str | None, into: Pairing) -> str:
        """Add a test to `into`, and return its name. A file name of None means an empty file."""
        in_name, out_name = (normpath(folder + (file or "(empty)")) for file in (test, answer))
        for name in (n for n, stated in ((in_name, test), (out_name, answer)) if not stated):
            self.files[name] = listing.bytes_entry(b"")
        if into.answers.setdefault(in_name, [out_name]) == [out_name]:
            return in_name
        # The same input is listed with another answer, so this test needs a name of its own.
        into.answers[alias := f"{in_name} with {basename(out_name)}"] = [out_name]
        self.files |= {alias: self.files[in_name]} if in_name in self.files else {}
        return alias

    def skip_unlisted(self, pairing: Pairing, why: str) -> None:
        used = {name for test, answers in pairing.answers.items() for name in (test, *answers)}
        pairing.skipped.update({n: why for n in self.paired().answers if n not in used})

    def note(self, name: str) -> str:
        return configs.note_in(self.files[name].read(_MAX_SETTINGS_BYTES))

    def text(self, name: str) -> bytes:
        if self.files[name].size > _MAX_SETTINGS_BYTES:
            raise Refused(f"{name} is over the limit of {_MAX_SETTINGS_BYTES >> 20} MiB")
        return self.files[name].read()

    def yaml(self, name: str) -> Table:
        import yaml  # Imported here because it is slow to load, and plain tests do not need it.

        try:
            data = yaml.safe_load(self.text(name))
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            self.unsupported(f"{name} is not valid YAML: {' '.join(str(error).split())}")
            return {}
        if not isinstance(data, dict | None):
            self.unsupported(f"{name} is not a mapping of keys to values")
        return data if isinstance(data, dict) else {}

    def parse(self, schema: type[_Parsed], data: Table, file: str) -> _Parsed:
        """Fill a schema from `data`, and record each unknown key or bad value as unsupported."""
        fields, values = _fields(schema), {}
        for key, value in data.items():
            if (value is None and key in fields) or key in schema.HARMLESS.split():
                continue
            only_score = key in schema.SCORING.split()
            ending = ", which fxx does not support" if only_score else ""
            if key not in fields:
                self.unsupported(f"{file} has the key `{str(key)[:80]}`{ending}", only_score)
                continue
            try:
                values[fields[key].name] = msgspec.convert(value, fields[key].type, strict=False)
            except msgspec.ValidationError as error:
                why = f" ({error})" if str(error).startswith("Expected") else ""
                shown = reprlib.repr(value)
                self.unsupported(f"{file} has `{key}: {shown}`{why}{ending}", only_score)
        return schema(**values)

    def require_same_limits(self, limits: Iterable[object], file: str) -> None:
        if len(set(limits)) > 1:
            self.unsupported(f"{file} gives tests different limits, but fxx uses only the largest")


def folder_of(name: str) -> str:
    """Return the folder part of a path: "a/b/" for "a/b/1.in", and "" for "1.in"."""
    return name[: name.rfind("/") + 1]


def cannot_run(kind: str, file: str) -> Refused:
    return Refused(f"{file} says that the problem is {kind}, which fxx cannot run")


@cache
def _fields(schema: type[Schema]) -> dict[str, msgspec.structs.FieldInfo]:
    return {info.encode_name: info for info in msgspec.structs.fields(schema)}
