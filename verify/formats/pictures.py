"""Find the pictures that a Markdown or LaTeX statement shows, read them, and rewrite links."""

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

TEX_SUFFIXES = ".png", ".jpg", ".jpeg", ".pdf"
_SUFFIXES = *TEX_SUFFIXES, ".svg", ".gif", ".webp"
_MD_LINK = (
    r"""(?P<before>!\[[^\]\n]*\]\(\s*|<img\b[^<>]*?\bsrc=["'])"""
    r"""(?P<path><[^<>\n]+>|(?<=["'])[^"'\n]+|[^\s()]+)"""
)
_TEX_LINK = re.compile(
    r"(?P<before>\\includegraphics\*?\s*(?:\[[^\]]*\])?\s*\{|\\illustration\s*\{[^}]*\}\s*\{)"
    r"(?P<path>[^}]+)"
)
_URL = re.compile(r"(?i)https?:|data:|//")


def relinked(text: str, is_tex: bool, link: Callable[[str], str]) -> str:
    def relink(match: re.Match[str]) -> str:
        return match["before"] + link(match["path"])

    return _TEX_LINK.sub(relink, text) if is_tex else prose.substituted(_MD_LINK, relink, text)


def as_data(name: str, data: bytes) -> str:
    """Return a `data:` URL that embeds the picture, for a page with no files beside it."""
    kind = mimetypes.guess_type(name)[0] or f"image/{Path(name).suffix[1:]}"
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


@dataclass
class Collector:
    """A callable that reads a linked picture into `files` and returns a safe file name for it."""

    folder: Path
    files: dict[str, bytes] = field(default_factory=dict)
    # The links, as written in the statement, that do not lead to a local picture file.
    missing: list[str] = field(default_factory=list)

    def __call__(self, link: str) -> str:
        if _URL.match(link):
            self.missing += [] if link.startswith("data:") else [link]
            return link
        # LaTeX lets the suffix be left out.
        paths = (self.folder / (unquote(link.strip("<>")) + s) for s in ("", *TEX_SUFFIXES))
        path = next((p for p in paths if p.suffix.lower() in _SUFFIXES and p.is_file()), None)
        if not path:
            self.missing.append(link)
            return link
        if path.stat().st_size > MAX_BYTES:
            raise Refused(f"the picture {path} is over the limit of {MAX_BYTES >> 20} MiB")
        data, stem = path.read_bytes(), re.sub(r"[^A-Za-z0-9]+", "-", path.stem).strip("-")
        names = (f"{stem or 'picture'}{f'-{n}' * (n > 1)}{path.suffix.lower()}" for n in count(1))
        name = next(name for name in names if self.files.get(name, data) == data)
        self.files[name] = data
        return name
