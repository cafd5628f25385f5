"""Write and read the judges' YAML files, with fxx's own note in a comment."""

import re
from dataclasses import dataclass
from typing import Any

from verify.errors import Refused
from verify.formats.layout import Files

_MAX_CONFIG_BYTES = 2**20
_MAX_POINTS = 10**6
NOTE = "fxx: "


@dataclass(frozen=True)
class Config:
    name: str
    data: dict[Any, Any]
    note: str

    @property
    def folder(self) -> str:
        return self.name[: self.name.rfind("/") + 1]


def written(data: object, note: str = "") -> str:
    import yaml  # Most commands can do without the time that it takes to load.

    text = yaml.safe_dump(data, sort_keys=False)
    return f"# {NOTE}{note}\n{text}" if note else text


def find(files: Files, file_name: str, may_be_empty: bool = False) -> Config | None:
    """The file of this name, in any folder."""
    names = [name for name in files if f"/{name}".endswith(f"/{file_name}")]
    if len(names) > 1:
        raise Refused(f"{' and '.join(names[:2])} are of different problems")
    return read(files, names[0], may_be_empty) if names else None


def read(files: Files, name: str, may_be_empty: bool = False) -> Config:
    import yaml

    if files[name].size > _MAX_CONFIG_BYTES:
        raise Refused(f"{name} is over the limit of {_MAX_CONFIG_BYTES >> 20} MiB")
    text = files[name].read()
    try:
        data = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise Refused(f"{name} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(data, dict) or not (data or may_be_empty):
        raise Refused(f"{name} holds no settings")
    return Config(name, data, note_in(text))


def note_in(text: bytes) -> str:
    found = re.search(rb"(?:#|<!--) " + NOTE.encode() + rb"(.*?)(?:-->|[\r\n]|$)", text)
    return found[1].decode(errors="replace").strip() if found else ""


def points(value: Any) -> float:
    if not 0 <= (number := float(value)) <= _MAX_POINTS:
        raise ValueError(f"{number} points")
    return number
