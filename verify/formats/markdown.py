"""Turn Markdown, with LaTeX between dollar signs, into HTML and into problemtools' LaTeX."""

import html
import re
from collections.abc import Callable
from typing import Any

from mistletoe.block_token import Document
from mistletoe.html_renderer import HtmlRenderer
from mistletoe.latex_renderer import LaTeXRenderer

from verify.formats import pictures, prose

_IN_TEX = str.maketrans(
    {each: f"\\{each}" for each in "$#{}&_%"}
    | {"^": r"\^{}", "~": r"\~{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
# The LaTeX commands for HTML tags. Other tags are left out, and their text stays.
_COMMANDS = {
    **dict.fromkeys(("b", "strong"), "textbf"),
    **dict.fromkeys(("i", "em", "var"), "textit"),
    **dict.fromkeys(("code", "tt", "kbd"), "texttt"),
    "u": "underline",
    "sub": "textsubscript",
    "sup": "textsuperscript",
}
_PICTURE = r"\includegraphics[width=0.8\linewidth,height=0.3\textheight,keepaspectratio]"
# Characters for private use, which Markdown takes for letters.
_KEPT = re.compile("\ue000([0-9]+)\ue001")


class _Kept:
    """Texts that stand aside while Markdown is parsed, since it would split or change them."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def __call__(self, text: str) -> str:
        self._texts.append(text)
        return f"\ue000{len(self._texts) - 1}\ue001"

    def restored(self, text: str, escape: Callable[[str], str] = str) -> str:
        return _KEPT.sub(lambda found: escape(self._texts[int(found[1])]), text)


class _Html(HtmlRenderer):
    def render_raw_text(self, token: Any) -> str:
        """In an element of its own, a dollar sign starts no maths for MathJax or KaTeX."""
        return str(super().render_raw_text(token)).replace("$", "<span>$</span>")


class _Tex(LaTeXRenderer):
    """A part of a document, in no package that problemtools does not load."""

    def render_document(self, token: Any) -> str:
        return self._inner(token)

    def render_raw_text(self, token: Any, escape: bool = True) -> str:
        return str(token.content).translate(_IN_TEX if escape else {})

    def render_math(self, token: Any) -> str:
        """All real maths stands aside, so this is text between dollar signs."""
        return self.render_raw_text(token)

    def render_image(self, token: Any) -> str:
        return _picture(token.src)

    def render_list_item(self, token: Any) -> str:
        # The braces keep a `[` from being read as the start of an option.
        return f"\\item{{}} {self._inner(token)}\n"

    def render_table_row(self, token: Any) -> str:
        cells = " & ".join(map(self.render, token.children))
        return f"{'{}' * cells.startswith(('[', '*'))}{cells} \\\\\n"

    def render_inline_code(self, token: Any) -> str:
        return f"\\texttt{{{self._inner(token)}}}"

    def render_block_code(self, token: Any) -> str:
        return f"\n\\begin{{verbatim}}\n{token.children[0].content}\\end{{verbatim}}\n"

    def render_heading(self, token: Any) -> str:
        return f"\n\\subsection*{{{self._inner(token)}}}\n"

    def render_quote(self, token: Any) -> str:
        return f"\n\\begin{{quote}}{self._inner(token)}\\end{{quote}}\n"

    def render_table(self, token: Any) -> str:
        columns = "l" * len(token.header.children)
        rows = f"{self.render(token.header)}\\hline\n{self._inner(token)}"
        return f"\n\\begin{{tabular}}{{{columns}}}\n{rows}\\end{{tabular}}\n"

    def _inner(self, token: Any) -> str:
        return "".join(map(self.render, token.children))


def as_html(text: str) -> str:
    """
    >>> as_html("*Two* of $a_1 < a_2 * b * c$")
    '<p><em>Two</em> of $a_1 &lt; a_2 * b * c$</p>'
    """
    kept = _Kept()
    text = prose.with_maths(lambda found: kept(found[0]), _cleaned(text))
    with _Html() as renderer:
        page = renderer.render(Document(prose.with_plain_brackets(kept("<"), text)))
    return kept.restored(page, lambda each: html.escape(each, quote=False)).strip()


def as_tex(text: str) -> str:
    r"""
    >>> print(as_tex("*5%* of `a_1` is $a_1$"))
    \textit{5\%} of \texttt{a\_1} is $a_1$
    """
    kept = _Kept()
    text = prose.with_plain_brackets(kept(r"\textless{}"), _cleaned(text))
    text = prose.substituted(prose.TAG, lambda found: kept(_tag_in_tex(found)), text)
    # Left in place, an escaped dollar sign would start maths for the library.
    text = prose.substituted(r"\\\$", lambda found: kept(found[0]), text)
    text = prose.with_maths(lambda found: kept(found[0]), text)
    with _Tex() as renderer:
        return kept.restored(renderer.render(Document(text))).strip()


def line_as_tex(text: str) -> str:
    """For a title, in which a start such as `1.` makes no list."""
    return as_tex(f"x {text}").removeprefix("x ")


def _cleaned(text: str) -> str:
    return prose.without_comments(text.replace("\ue000", ""))


def _tag_in_tex(found: re.Match[str]) -> str:
    if command := _COMMANDS.get(found["tag"]):
        return "}" if found["closing"] else f"\\{command}{{"
    if found["tag"] == "img" and (path := re.search(r"""src=["']([^"']+)""", found[0])):
        return _picture(path[1])
    return r"\leavevmode\newline " if found["tag"] == "br" else " "


def _picture(path: str) -> str:
    """One that LaTeX cannot show is only named, so that the rest can still be typeset."""
    if re.fullmatch(r"[\w.-]+", path) and path.lower().endswith(pictures.IN_LATEX):
        return f"{_PICTURE}{{{path}}}"
    return f"\\texttt{{{path[:200].translate(_IN_TEX)}}}"
