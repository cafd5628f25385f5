"""Write judges' YAML files. A "note" is a comment in such a file that fxx reads back later."""

import re

NOTE = "fxx: "


def as_yaml(data: object, note: str = "") -> str:
    import yaml  # Imported here because it is slow to load, and most commands do not need it.

    text = yaml.safe_dump(data, sort_keys=False)
    return f"# {NOTE}{note}\n{text}" if note else text


def note_in(text: bytes) -> str:
    match = re.search(rb"(?:#|<!--) " + NOTE.encode() + rb"(.*?)(?:-->|[\r\n]|$)", text)
    return match[1].decode(errors="replace").strip() if match else ""
