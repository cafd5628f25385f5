"""Convert Markdown with `$...$` maths to HTML, or to LaTeX for ICPC's problemtools."""

import html
import re
from collections.abc import Callable
from typing import Any

from mistletoe.block_token import Document
from mistletoe.html_renderer import HtmlRenderer
from mistletoe.latex_renderer import LaTeXRenderer

from verify.formats import pictures, prose

_TEX_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "$#{}&_%"}
    | {"^": r"\^{}", "~": r"\~{}", "\\": r"\textbackslash{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
# The LaTeX command for each HTML tag. Other tags are dropped, but the text inside them is kept.
_COMMANDS = {
    **dict.fromkeys(("b", "strong"), "textbf"),
    **dict.fromkeys(("i", "em", "var"), "textit"),
    **dict.fromkeys(("code", "tt", "kbd"), "texttt"),
    "u": "underline",
    "sub": "textsubscript",
    "sup": "textsuperscript",
}
_PICTURE = r"\includegraphics[width=0.8\linewidth,height=0.3\textheight,keepaspectratio]"
# A placeholder is an index between private-use characters, which Markdown treats as letters.
_PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")


class _Stash:
    """Swaps text such as maths for a placeholder, so that the Markdown parser cannot alter it."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def __call__(self, text: str) -> str:
        self._texts.append(text)
        return f"\ue000{len(self._texts) - 1}\ue001"

    def restored(self, text: str, escape: Callable[[str], str] = str) -> str:
        return _PLACEHOLDER.sub(lambda match: escape(self._texts[int(match[1])]), text)


class _Html(HtmlRenderer):
    def render_raw_text(self, token: Any) -> str:
        """Wrap each dollar sign in a span, so that MathJax and KaTeX do not read it as maths."""
        return str(super().render_raw_text(token)).replace("$", "<span>$</span>")


class _Tex(LaTeXRenderer):
    """Renders the body of a document, using only LaTeX packages that problemtools loads."""

    def render_document(self, token: Any) -> str:
        return self._inner(token)

    def render_raw_text(self, token: Any, escape: bool = True) -> str:
        return str(token.content).translate(_TEX_ESCAPES if escape else {})

    def render_math(self, token: Any) -> str:
        """Render the token as plain text, because all real maths was stashed before parsing."""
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
    stash = _Stash()
    text = prose.with_maths(lambda match: stash(match[0]), _cleaned(text))
    with _Html() as renderer:
        page = renderer.render(Document(prose.with_plain_brackets(stash("<"), text)))
    return stash.restored(page, lambda piece: html.escape(piece, quote=False)).strip()


def as_tex(text: str) -> str:
    r"""
    >>> print(as_tex("*5%* of `a_1` is $a_1$"))
    \textit{5\%} of \texttt{a\_1} is $a_1$
    """
    stash = _Stash()
    text = prose.with_plain_brackets(stash(r"\textless{}"), _cleaned(text))
    text = prose.substituted(prose.TAG, lambda match: stash(_tag_in_tex(match)), text)
    # Stash escaped dollar signs too, or mistletoe would take them for the start of maths.
    text = prose.substituted(r"\\\$", lambda match: stash(match[0]), text)
    text = prose.with_maths(lambda match: stash(match[0]), text)
    with _Tex() as renderer:
        return stash.restored(renderer.render(Document(text))).strip()


def line_as_tex(text: str) -> str:
    """Convert a title to LaTeX. The temporary prefix stops `1. Title` from becoming a list."""
    return as_tex(f"x {text}").removeprefix("x ")


def _cleaned(text: str) -> str:
    return prose.without_comments(text.replace("\ue000", ""))


def _tag_in_tex(match: re.Match[str]) -> str:
    if command := _COMMANDS.get(match["tag"]):
        return "}" if match["closing"] else f"\\{command}{{"
    if match["tag"] == "img" and (path := re.search(r"""src=["']([^"']+)""", match[0])):
        return _picture(path[1])
    return r"\leavevmode\newline " if match["tag"] == "br" else " "


def _picture(path: str) -> str:
    """Return LaTeX that shows a picture, or only its path if LaTeX cannot load the file."""
    if re.fullmatch(r"[\w.-]+", path) and path.lower().endswith(pictures.TEX_SUFFIXES):
        return f"{_PICTURE}{{{path}}}"
    return f"\\texttt{{{path[:200].translate(_TEX_ESCAPES)}}}"
