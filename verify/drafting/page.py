"""Turn a saved AtCoder or Codeforces page into Markdown with LaTeX formulas."""

import re
from html.parser import HTMLParser

# The classes of copy buttons, and of rendered formulas, whose LaTeX source is also in the page.
_HIDDEN = re.compile(r"MathJax|katex-html|btn-copy|input-output-copier")
_BLOCKS = {"div", "p", "li", "br", "tr", "section", "h1", "h2", "h3", "h4"}
_MARKS = {
    "pre": ("\n```\n", "\n```\n"),
    "code": ("`", "`"),
    "var": ("$", "$"),
    "script": ("$", "$"),
    "sup": ("^{", "}"),
    "sub": ("_{", "}"),
}


def as_markdown(page: str) -> str:
    converter = _Converter(has_english="lang-en" in page)
    converter.feed(page.replace("<![", "<!"))  # The parser fails on an unknown marked section.
    return "".join(converter.pieces).replace("\n\n```", "\n```")


class _Converter(HTMLParser):
    def __init__(self, has_english: bool) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self._has_english = has_english
        # For each open element: its tag, the text that ends it, and whether it is hidden.
        self._open = [("", "", False)]
        self._is_preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes, kind = dict(attrs).get("class") or "", dict(attrs).get("type") or ""
        is_hidden = self._open[-1][2] or bool(_HIDDEN.search(classes))
        is_hidden |= tag in ("style", "mrow") or (tag == "script" and "math/tex" not in kind)
        is_hidden |= self._has_english and "lang-ja" in classes
        marks = ("\n", "\n") if tag in _BLOCKS else _MARKS.get(tag, ("", ""))
        start, end = _MARKS["code"] if "tex-font-style-tt" in classes else marks
        if is_hidden or (self._is_preformatted and tag == "code"):
            start = end = ""
        self._add(start)
        self._is_preformatted |= tag == "pre"
        self._open.append((tag, end, is_hidden))

    def handle_endtag(self, tag: str) -> None:
        # An element such as <br> has no end tag, so it is closed with the element around it.
        if any(tag == opened for opened, _, _ in self._open[-200:]):
            while (closed := self._open.pop())[0] != tag:
                pass
            self._add(closed[1])
            self._is_preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._open[-1][2]:
            self._add(data if self._is_preformatted else re.sub(r"\s+", " ", data))

    def _add(self, text: str) -> None:
        if text and not (text == "\n" and self.pieces[-1].endswith("\n")):
            self.pieces.append(text)
