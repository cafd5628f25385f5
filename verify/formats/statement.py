"""A problem's statement, as fxx or a setter wrote it, in the markup that each judge wants."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from verify.errors import Refused
from verify.formats import pictures, prose
from verify.running import sources

_HEADING = re.compile(
    rf"(?m)^{prose.FENCE}|^(?P<level>##?)[ \t]+(?P<heading>.*?)(?:[ \t]+#+)?[ \t]*$"
)
_TEX_NAME = re.compile(r"\\problemname\{(.*)\}")


class Markup(Enum):
    # fxx's own: plain text with LaTeX between dollar signs, using only `\le` and `^{}`.
    PLAIN = "plain"
    MARKDOWN = "Markdown"
    TEX = "LaTeX"


_SUFFIXES = {".md": Markup.MARKDOWN, ".txt": Markup.MARKDOWN, ".tex": Markup.TEX}


@dataclass(frozen=True)
class Statement:
    story: Sequence[str]
    # Each with its heading, in order. A heading may come twice.
    sections: Sequence[tuple[str, Sequence[str]]]
    samples: Sequence[tuple[str, str]] = ()
    markup: Markup = Markup.PLAIN
    title: str | None = None
    # Whether it is only a form to fill in.
    is_blank: bool = False
    # By the names that the text uses, and as the text writes them, those that were not found.
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    missing_pictures: Sequence[str] = ()

    def with_links(self, link: Callable[[str, bytes], str]) -> "Statement":
        """With `link` of each picture's name and data in place of that name."""

        def linked(name: str) -> str:
            return link(name, self.pictures[name]) if name in self.pictures else name

        def changed(texts: Sequence[str]) -> list[str]:
            return [pictures.relinked(each, self.markup is Markup.TEX, linked) for each in texts]

        sections = [(heading, changed(texts)) for heading, texts in self.sections]
        return replace(self, story=changed(self.story), sections=sections)

    def as_tex(self, name: str) -> str:
        """Without the samples, which problemtools adds."""
        if self.markup is Markup.TEX and self.title:
            return self.story[0]
        blocks = [f"\\problemname{{{self._tex(name, True)}}}", *map(self._tex, self.story)]
        for heading, paragraphs in self.sections:
            blocks += [f"\\section*{{{self._tex(heading, True)}}}", *map(self._tex, paragraphs)]
        return "\n\n".join(blocks) + "\n"

    def _tex(self, text: str, is_title: bool = False) -> str:
        if self.markup is not Markup.MARKDOWN:
            return text
        from verify.formats import markdown  # Its library takes a while to load.

        return markdown.line_as_tex(text) if is_title else markdown.as_tex(text)

    def as_markdown(self, are_labelled: bool = False, maths: str = "$") -> str:
        """Hydro shows blocks that are labelled `input1` and `output1` side by side."""

        def delimited(found: re.Match[str]) -> str:
            return f"{maths}{found['inline']}{maths}" if found["inline"] else found[0]

        blocks = [*self.story]
        for heading, paragraphs in self.sections:
            blocks += [f"## {heading}", *paragraphs]
        blocks = [prose.with_plain_brackets("&lt;", each) for each in blocks]
        blocks = [*(prose.with_maths(delimited, each) for each in blocks), "## Sample"]
        for number, sample in enumerate(self.samples, 1):
            fence = max(["``", *re.findall("`+", "".join(sample))]) + "`"
            for role, text in zip(("input", "output"), sample, strict=True):
                blocks.append(f"{fence}{f'{role}{number}' * are_labelled}\n{text}{fence}")
        return "\n\n".join(blocks) + "\n"

    def as_html(self, name: str) -> str:
        blocks = ['<!doctype html>\n<meta charset="utf-8">', f"<title>{html.escape(name)}</title>"]
        blocks += [f"<h1>{html.escape(name)}</h1>", self.in_html(self.story)]
        for heading, paragraphs in self.sections:
            blocks.append(f"<h2>{html.escape(heading)}</h2>\n{self.in_html(paragraphs)}")
        blocks.append("<h2>Sample</h2>")
        blocks += [f"<pre>{html.escape(text)}</pre>" for each in self.samples for text in each]
        return "\n".join(blocks) + "\n"

    def in_html(self, paragraphs: Sequence[str]) -> str:
        r"""
        >>> Statement([], []).in_html([r"$X \le 10^{6}$"])
        '<p>X &le; 10<sup>6</sup></p>'
        """
        if self.markup is Markup.MARKDOWN:
            from verify.formats import markdown

            return markdown.as_html("\n\n".join(paragraphs))
        text = "\n".join(f"<p>{html.escape(each, quote=False)}</p>" for each in paragraphs)
        text = re.sub(r"\^\{(\d+)\}", r"<sup>\1</sup>", text)
        return text.replace("\\le", "&le;").replace("$", "")


def read(path: Path) -> Statement:
    """In Markdown, a first `# heading` is the title, and any other `#` or `##` starts a section."""
    if not (markup := _SUFFIXES.get(path.suffix.lower())):
        raise Refused(f"the statement {path} must be Markdown (.md) or LaTeX (.tex)")
    if "\ufffd" in (text := sources.read(path)):
        raise Refused(f"the statement {path} is not UTF-8: save it as that")
    if not text.strip():
        raise Refused(f"the statement {path} is empty")
    collector = pictures.Collector(path.parent)
    if markup is Markup.TEX:
        if "\\begin{document}" in text:
            raise Refused(f"the statement {path} must hold only what is within \\begin{{document}}")
        name = _TEX_NAME.search(text)
        found = Statement(
            [pictures.relinked(text, True, collector)], [], (), markup, name and name[1]
        )
    else:
        try:
            text = prose.without_comments(text)
        except ValueError as error:
            raise Refused(f"in the statement {path}, {error}") from None
        found = _in_sections(pictures.relinked(text, False, collector))
    return replace(found, pictures=collector.files, missing_pictures=collector.missing)


def _in_sections(text: str) -> Statement:
    title, story, sections, start = None, list[str](), list[tuple[str, list[str]]](), 0
    current = story
    for found in (each for each in _HEADING.finditer(text) if each["heading"]):
        current += _unless_blank(text[start : found.start()])
        start = found.end()
        if found["level"] == "#" and not (title or story or sections):
            title = found["heading"]
        else:
            sections.append((found["heading"], current := []))
    current += _unless_blank(text[start:])
    return Statement(story, sections, (), Markup.MARKDOWN, title)


def _unless_blank(text: str) -> list[str]:
    return [text.strip("\n")] if text.strip() else []
