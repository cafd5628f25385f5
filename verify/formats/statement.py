"""Read a problem's statement, and convert it to the LaTeX, Markdown or HTML that a judge wants."""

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
    # For statements that fxx writes: plain text with `$...$` maths that uses only `\le` and `^{}`.
    PLAIN = "plain"
    MARKDOWN = "Markdown"
    TEX = "LaTeX"


_SUFFIXES = {".md": Markup.MARKDOWN, ".txt": Markup.MARKDOWN, ".tex": Markup.TEX}


@dataclass(frozen=True)
class Statement:
    story: Sequence[str]
    # The heading and paragraphs of each section that follows the story. Headings may repeat.
    sections: Sequence[tuple[str, Sequence[str]]]
    samples: Sequence[tuple[str, str]] = ()
    markup: Markup = Markup.PLAIN
    title: str | None = None
    # Whether the statement is only a template for the setter to fill in.
    is_blank: bool = False
    # Each picture's data, by its name in the text.
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    missing_pictures: Sequence[str] = ()

    def with_links(self, link: Callable[[str, bytes], str]) -> "Statement":
        """Return a copy in which each picture's name is replaced by `link(name, data)`."""

        def linked(name: str) -> str:
            return link(name, self.pictures[name]) if name in self.pictures else name

        def changed(texts: Sequence[str]) -> list[str]:
            return [pictures.relinked(text, self.markup is Markup.TEX, linked) for text in texts]

        sections = [(heading, changed(texts)) for heading, texts in self.sections]
        return replace(self, story=changed(self.story), sections=sections)

    def as_tex(self, name: str) -> str:
        """Return the statement in LaTeX, without the samples, which problemtools adds itself."""
        if self.markup is Markup.TEX and self.title:
            return self.story[0]
        blocks = [f"\\problemname{{{self._tex(name, True)}}}", *map(self._tex, self.story)]
        for heading, paragraphs in self.sections:
            blocks += [f"\\section*{{{self._tex(heading, True)}}}", *map(self._tex, paragraphs)]
        return "\n\n".join(blocks) + "\n"

    def _tex(self, text: str, is_title: bool = False) -> str:
        if self.markup is not Markup.MARKDOWN:
            return text
        from verify.formats import markdown  # Imported here because mistletoe is slow to load.

        return markdown.line_as_tex(text) if is_title else markdown.as_tex(text)

    def as_markdown(self, are_labelled: bool = False, maths: str = "$") -> str:
        """Return Markdown. `are_labelled` tags the samples `input1` and `output1`, for Hydro."""

        def delimited(match: re.Match[str]) -> str:
            return f"{maths}{match['inline']}{maths}" if match["inline"] else match[0]

        blocks = [*self.story]
        for heading, paragraphs in self.sections:
            blocks += [f"## {heading}", *paragraphs]
        blocks = [prose.with_plain_brackets("&lt;", block) for block in blocks]
        blocks = [*(prose.with_maths(delimited, block) for block in blocks), "## Sample"]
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
        blocks += [
            f"<pre>{html.escape(text)}</pre>" for pair in self.samples for text in pair if text
        ]
        return "\n".join(blocks) + "\n"

    def in_html(self, paragraphs: Sequence[str]) -> str:
        r"""
        >>> Statement([], []).in_html([r"$X \le 10^{6}$"])
        '<p>X &le; 10<sup>6</sup></p>'
        """
        if self.markup is Markup.MARKDOWN:
            from verify.formats import markdown

            return markdown.as_html("\n\n".join(paragraphs))
        text = "\n".join(f"<p>{html.escape(block, quote=False)}</p>" for block in paragraphs)
        text = re.sub(r"\^\{(\d+)\}", r"<sup>\1</sup>", text)
        return text.replace("\\le", "&le;").replace("$", "")


def read(path: Path) -> Statement:
    if not (markup := _SUFFIXES.get(path.suffix.lower())):
        raise Refused(f"the statement {path} must be Markdown (.md) or LaTeX (.tex)")
    if "\ufffd" in (text := sources.read(path)):
        raise Refused(f"the statement {path} is not UTF-8: save it in that encoding")
    if not text.strip():
        raise Refused(f"the statement {path} is empty")
    collector = pictures.Collector(path.parent)
    if markup is Markup.TEX:
        if "\\begin{document}" in text:
            raise Refused(f"the statement {path} must hold only what is within \\begin{{document}}")
        name = _TEX_NAME.search(text)
        story = [pictures.relinked(text, True, collector)]
        parsed = Statement(story, [], markup=markup, title=name and name[1])
    else:
        try:
            text = prose.without_comments(text)
        except ValueError as error:
            raise Refused(f"in the statement {path}, {error}") from None
        parsed = _in_sections(pictures.relinked(prose.with_inline_links(text), False, collector))
    return replace(parsed, pictures=collector.files, missing_pictures=collector.missing)


def _in_sections(text: str) -> Statement:
    """Parse Markdown. A leading `#` heading is the title, and other `#` or `##` start sections."""
    title, story, sections, start = None, list[str](), list[tuple[str, list[str]]](), 0
    current = story
    for match in (m for m in _HEADING.finditer(text) if m["heading"]):
        current += _unless_blank(text[start : match.start()])
        start = match.end()
        if match["level"] == "#" and not (title or story or sections):
            title = match["heading"]
        else:
            sections.append((match["heading"], current := []))
    current += _unless_blank(text[start:])
    return Statement(story, sections, (), Markup.MARKDOWN, title)


def _unless_blank(text: str) -> list[str]:
    return [text.strip("\n")] if text.strip() else []
