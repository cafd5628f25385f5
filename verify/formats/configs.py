"""Write the judges' YAML files, with fxx's own note in a comment."""

import re

NOTE = "fxx: "


def written(data: object, note: str = "") -> str:
    import yaml  # Most commands can do without the time that it takes to load.

    text = yaml.safe_dump(data, sort_keys=False)
    return f"# {NOTE}{note}\n{text}" if note else text


def note_in(text: bytes) -> str:
    found = re.search(rb"(?:#|<!--) " + NOTE.encode() + rb"(.*?)(?:-->|[\r\n]|$)", text)
    return found[1].decode(errors="replace").strip() if found else ""
