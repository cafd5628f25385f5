"""The files that a reader is given, and the strict way in which it parses their settings.

Each key is a field of a schema, or is listed as harmless, or is unsupported. An unsupported key or
value is kept as a doubt, and the other keys of its file still hold.
"""

import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from posixpath import basename, normpath
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec

from verify.errors import Refused
from verify.formats import configs, listing
from verify.formats.listing import Entry
from verify.formats.pairing import Pairing
from verify.formats.scoring import Subtask
from verify.formats.settings import Flags, Programs, Settings
from verify.running.model import MAX_MEGABYTES, MAX_MILLISECONDS

_MAX_SETTINGS_BYTES = 2**20
Points = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
Seconds = Annotated[float, msgspec.Meta(ge=0.001, le=MAX_MILLISECONDS / 1000)]
Milliseconds = Annotated[int, msgspec.Meta(ge=1, le=MAX_MILLISECONDS)]
Megabytes = Annotated[int, msgspec.Meta(ge=1, le=MAX_MEGABYTES)]
# For a key that is supported only while it lists nothing.
Empty = Annotated[tuple[Any, ...], msgspec.Meta(max_length=0)]
Table = dict[Any, Any]


class Schema(msgspec.Struct, frozen=True):
    """The keys that fxx implements are the fields. The two lists hold keys between spaces."""

    # Known not to affect judging.
    HARMLESS: ClassVar[str] = ""
    # Whether implemented or not, known to affect only the score.
    SCORING: ClassVar[str] = ""


_Parsed = TypeVar("_Parsed", bound=Schema)


@dataclass(frozen=True)
class Scheme:
    """What a reader found. The pairing may name files that are not there."""

    pairing: Pairing
    # The files that hold the settings, first, and others of the format that are not tests.
    own_files: Sequence[str] = ()
    note: str = ""
    settings: Settings = field(default_factory=Settings)
    programs: Programs | None = None
    # These three are as in `TestSet`.
    subtasks: Sequence[Subtask] = ()
    shares: Sequence[Subtask] = ()
    is_pass_fail: bool = False
    # By the name of each test's input.
    flags: Mapping[str, Flags] = field(default_factory=dict)
    samples: Collection[str] = ()
    has_only_samples: bool = False
    # Files of tests that should be there, beyond those that the pairing names.
    absent: Sequence[str] = ()


class Source:
    def __init__(
        self,
        listed: Mapping[str, Entry | str],
        pair: Callable[[Mapping[str, Entry]], Pairing],
        max_bytes: int,
    ) -> None:
        # A reader may add to these, as from an archive within the package.
        self.files = {name: each for name, each in listed.items() if isinstance(each, Entry)}
        self.unreadable = {name: each for name, each in listed.items() if isinstance(each, str)}
        self.max_bytes, self._pair = max_bytes, pair
        # In order and each once: what may change a verdict, and what may change only the score.
        self.doubts: dict[str, None] = {}
        self.score_doubts: dict[str, None] = {}

    def doubt(self, words: str, only_score: bool = False) -> None:
        (self.score_doubts if only_score else self.doubts)[words] = None

    def find(self, *file_names: str) -> str | None:
        """The one file of such a name, in any folder."""
        names = [name for name in self.files if basename(name).lower() in file_names]
        if len(names) > 1:
            raise Refused(f"{' and '.join(names[:2])} are of different problems")
        return names[0] if names else None

    def paired(self, is_wanted: Callable[[str], bool] = lambda _: True) -> Pairing:
        """By the files' names, for a format whose settings do not name its tests."""
        pairing = self._pair({name: each for name, each in self.files.items() if is_wanted(name)})
        pairing.skipped.update({n: why for n, why in self.unreadable.items() if is_wanted(n)})
        return pairing

    def listed(self, folder: str, given: str | None, answer: str | None, into: Pairing) -> str:
        """Add a test that the settings name, and give its name. An unnamed file is empty."""
        first, second = (normpath(folder + (each or "(empty)")) for each in (given, answer))
        for name in (n for n, stated in ((first, given), (second, answer)) if not stated):
            self.files[name] = listing.bytes_entry(b"")
        if into.answers.setdefault(first, [second]) == [second]:
            return first
        into.answers[again := f"{first} with {basename(second)}"] = [second]
        self.files |= {again: self.files[first]} if first in self.files else {}
        return again

    def skip_unlisted(self, pairing: Pairing, why: str) -> None:
        used = {name for given, rest in pairing.answers.items() for name in (given, *rest)}
        pairing.skipped.update({n: why for n in self.paired().answers if n not in used})

    def note(self, name: str) -> str:
        return configs.note_in(self.files[name].read(_MAX_SETTINGS_BYTES))

    def text(self, name: str) -> bytes:
        if self.files[name].size > _MAX_SETTINGS_BYTES:
            raise Refused(f"{name} is over the limit of {_MAX_SETTINGS_BYTES >> 20} MiB")
        return self.files[name].read()

    def yaml(self, name: str) -> Table:
        import yaml  # Tests with no settings can do without the time that it takes to load.

        try:
            data = yaml.safe_load(self.text(name))
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            self.doubt(f"{name} is not valid YAML: {' '.join(str(error).split())}")
            return {}
        if not isinstance(data, dict | None):
            self.doubt(f"{name} holds no keys")
        return data if isinstance(data, dict) else {}

    def parse(self, schema: type[_Parsed], data: Table, file: str) -> _Parsed:
        fields, values = _fields(schema), {}
        for key, value in data.items():
            if (value is None and key in fields) or key in schema.HARMLESS.split():
                continue
            only_score = key in schema.SCORING.split()
            ending = ", which fxx does not support" if only_score else ""
            if key not in fields:
                self.doubt(f"{file} has the key `{str(key)[:80]}`{ending}", only_score)
                continue
            try:
                values[fields[key].name] = msgspec.convert(value, fields[key].type, strict=False)
            except msgspec.ValidationError as error:
                why = f" ({error})" if str(error).startswith("Expected") else ""
                self.doubt(f"{file} has `{key}: {reprlib.repr(value)}`{why}{ending}", only_score)
        return schema(**values)

    def require_same_limits(self, limits: Iterable[object], file: str) -> None:
        if len(set(limits)) > 1:
            self.doubt(f"{file} gives the tests different limits, and fxx holds all to the largest")


def folder_of(name: str) -> str:
    """With its closing slash, or empty at the top."""
    return name[: name.rfind("/") + 1]


def not_batch(kind: str, file: str) -> Refused:
    return Refused(f"{file} says that the problem is {kind}, which fxx cannot run")


@cache
def _fields(schema: type[Schema]) -> dict[str, msgspec.structs.FieldInfo]:
    return {each.encode_name: each for each in msgspec.structs.fields(schema)}
