"""Search and replace in the prose of a Markdown text, leaving its code and maths unchanged."""

import re
from collections.abc import Callable

FENCE = r"(?P<fence>```+|~~~+)[\s\S]*?(?P=fence)"
_CODE = rf"{FENCE}|(?P<ticks>`+)(?:(?!\n\n)[\s\S])+?(?P=ticks)|\\."
# A dollar sign before a digit does not end a formula, so that prices such as $5 and $6 stay text.
_MATHS = r"\$\$[\s\S]+?\$\$|\$(?P<inline>(?:(?!\n\n)[^$\\]|\\[\s\S])+)\$(?!\d)"
_COMMENT = r"<!--[\s\S]*?(?:-->|(?P<unclosed>\Z))"
_INDENTED_CODE = r"(?<=\n\n)(?:(?: {4}|\t).*\n?)+"
# Only these count as HTML tags. Anything else in angle brackets, as in `vector<int>`, is text.
_TAGS = (
    "a b blockquote br center code del details div em font h1 h2 h3 h4 hr i img kbd li ol p pre s "
    "small span strong sub summary sup table tbody td th thead tr tt u ul var"
)
_VOID_TAGS = "br", "hr", "img"
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|[\w%.]+))*\s*/?"""
TAG = rf"<(?P<closing>/?)(?P<tag>{_TAGS.replace(' ', '|')}){_ATTRIBUTES}>"
_DEFINITION = r"(?m)^ {0,3}\[([^\]\n]+)\]:[ \t]*(<[^>\n]+>|\S+)"
_REFERENCE = r"\[(?P<text>[^\[\]\n]*)\](?:\[(?P<label>[^\[\]\n]*)\]|(?![(:]))"
_LINK = r"<(?:https?|mailto):[^\s<>]*>"

Change = Callable[[re.Match[str]], str]


def substituted(pattern: str, change: Change, text: str) -> str:
    """Replace matches of `pattern` as `re.sub` does, except inside code or maths."""
    regex = re.compile(f"(?P<wanted>{pattern})|{_CODE}|{_MATHS}")
    return regex.sub(lambda match: change(match) if match["wanted"] else match[0], text)


def with_maths(change: Change, text: str) -> str:
    """Replace each formula with `change(match)`. For `$x$`, the match's group `inline` is `x`."""
    regex = re.compile(f"{_CODE}|(?P<wanted>{_MATHS})")
    return regex.sub(lambda match: change(match) if match["wanted"] else match[0], text)


def without_comments(text: str) -> str:
    """Remove HTML comments outside code. Raise ValueError if one is unclosed or may be shown.

    >>> without_comments("a <!-- $5 --> `<!-- b -->` $c<!-- d -->$")
    'a  `<!-- b -->` $c$'
    """

    def removed(match: re.Match[str]) -> str:
        if match["unclosed"] is not None:
            raise ValueError("a comment starts with <!-- and has no -->")
        # A stray backtick can pair with a later one, and so turn a secret comment into code.
        if match["ticks"] and "<!--" in match[0] and not match[0].strip("` ").startswith("<!--"):
            advice = "Remove the stray backtick, or show the comment in a fenced block"
            raise ValueError(f"a comment lies between backticks, and would be printed. {advice}")
        return "" if match["comment"] else match[0]

    return re.sub(f"(?P<comment>{_COMMENT})|{_CODE}", removed, text)


def with_inline_links(text: str) -> str:
    r"""Turn reference links into inline links, because each section is converted on its own.

    >>> with_inline_links("![a][P] a[i][j]\n\n[p]: a.png").splitlines()[0]
    '![a](a.png) a[i][j]'
    """
    targets = {label.lower(): target for label, target in re.findall(_DEFINITION, text)}

    def inlined(match: re.Match[str]) -> str:
        target = targets.get((match["label"] or match["text"]).lower())
        return f"[{match['text']}]({target})" if target else match[0]

    return substituted(_REFERENCE, inlined, text)


def with_plain_brackets(bracket: str, text: str) -> str:
    """Replace with `bracket` each `<` that a browser would mistake for the start of a tag.

    >>> with_plain_brackets("&lt;", "<b>a vector<int></b>, a set<i>, 1 < 2")
    '<b>a vector&lt;int></b>, a set&lt;i>, 1 < 2'
    """

    def changed(match: re.Match[str]) -> str:
        tag = match["tag"]
        is_unpaired = tag and tag not in _VOID_TAGS and f"</{tag}>" not in text
        return bracket + match[0][1:] if is_unpaired or match[0] == "<" else match[0]

    return substituted(f"{_INDENTED_CODE}|{TAG}|{_LINK}|<(?=[A-Za-z/?!])", changed, text)
