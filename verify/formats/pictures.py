"""The pictures that a statement shows, and the references to those."""

import base64
import mimetypes
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from verify.errors import Refused
from verify.formats import prose
from verify.formats.listing import MAX_BYTES

IN_LATEX = ".png", ".jpg", ".jpeg", ".pdf"
_SUFFIXES = *IN_LATEX, ".svg", ".gif", ".webp"
_IN_MARKDOWN = (
    r"""(?P<before>!\[[^\]\n]*\]\(\s*|<img\b[^<>]*?\bsrc=["'])"""
    r"""(?P<path><[^<>\n]+>|(?<=["'])[^"'\n]+|[^\s()]+)"""
)
_IN_TEX = re.compile(
    r"(?P<before>\\includegraphics\*?\s*(?:\[[^\]]*\])?\s*\{|\\illustration\s*\{[^}]*\}\s*\{)"
    r"(?P<path>[^}]+)"
)
_ELSEWHERE = re.compile(r"(?i)https?:|data:|//")


def relinked(text: str, is_tex: bool, link: Callable[[str], str]) -> str:
    """With `link` of each picture's path in place of that path."""

    def changed(found: re.Match[str]) -> str:
        return found["before"] + link(found["path"])

    return _IN_TEX.sub(changed, text) if is_tex else prose.substituted(_IN_MARKDOWN, changed, text)


def as_data(name: str, data: bytes) -> str:
    """A link that holds the picture itself, for a page that has no files beside it."""
    kind = mimetypes.guess_type(name)[0] or f"image/{Path(name).suffix[1:]}"
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


@dataclass
class Collector:
    """It reads each picture that it is asked for, and gives it a name that every judge allows."""

    folder: Path
    files: dict[str, bytes] = field(default_factory=dict)
    # As the statement writes them, those that are not picture files on this machine.
    missing: list[str] = field(default_factory=list)

    def __call__(self, written: str) -> str:
        if _ELSEWHERE.match(written):
            self.missing += [] if written.startswith("data:") else [written]
            return written
        # LaTeX lets the suffix be left out.
        paths = (self.folder / (unquote(written.strip("<>")) + s) for s in ("", *IN_LATEX))
        path = next((p for p in paths if p.suffix.lower() in _SUFFIXES and p.is_file()), None)
        if not path:
            self.missing.append(written)
            return written
        if path.stat().st_size > MAX_BYTES:
            raise Refused(f"the picture {path} is over the limit of {MAX_BYTES >> 20} MiB")
        data, stem = path.read_bytes(), re.sub(r"[^A-Za-z0-9]+", "-", path.stem).strip("-")
        names = (f"{stem or 'picture'}{f'-{n}' * (n > 1)}{path.suffix.lower()}" for n in count(1))
        name = next(each for each in names if self.files.get(each, data) == data)
        self.files[name] = data
        return name
