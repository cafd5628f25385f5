"""Change the prose of a Markdown text, and leave its code and its maths as they are."""

import re
from collections.abc import Callable

FENCE = r"(?P<fence>```+|~~~+)[\s\S]*?(?P=fence)"
_CODE = rf"{FENCE}|(?P<ticks>`+)(?:(?!\n\n)[\s\S])+?(?P=ticks)|\\."
_MATHS = r"\$\$[\s\S]+?\$\$|\$(?P<inline>(?:(?!\n\n)[^$\\]|\\[\s\S])+)\$"
_COMMENT = r"<!--[\s\S]*?(?:-->|(?P<unclosed>\Z))"
_INDENTED_CODE = r"(?<=\n\n)(?:(?: {4}|\t).*\n?)+"
# Anything else between angle brackets is text, such as the end of `vector<int>`.
_TAGS = (
    "a b blockquote br center code del details div em font h1 h2 h3 h4 hr i img kbd li ol p pre s "
    "small span strong sub summary sup table tbody td th thead tr tt u ul var"
)
_VOID_TAGS = "br", "hr", "img"
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|[\w%.]+))*\s*/?"""
TAG = rf"<(?P<closing>/?)(?P<tag>{_TAGS.replace(' ', '|')}){_ATTRIBUTES}>"
_LINK = r"<(?:https?|mailto):[^\s<>]*>"

Change = Callable[[re.Match[str]], str]


def substituted(pattern: str, change: Change, text: str) -> str:
    """As `re.sub`, but not within code or maths."""
    every = re.compile(f"(?P<wanted>{pattern})|{_CODE}|{_MATHS}")
    return every.sub(lambda found: change(found) if found["wanted"] else found[0], text)


def with_maths(change: Change, text: str) -> str:
    """The group `inline` of a match is its text, unless the maths is a display."""
    every = re.compile(f"{_CODE}|(?P<wanted>{_MATHS})")
    return every.sub(lambda found: change(found) if found["wanted"] else found[0], text)


def without_comments(text: str) -> str:
    """Raises ValueError if a comment has no end.

    >>> without_comments("a <!-- $5 --> `<!-- b -->` $c$")
    'a  `<!-- b -->` $c$'
    """

    def removed(found: re.Match[str]) -> str:
        if found["unclosed"] is not None:
            raise ValueError("a comment starts with <!-- and has no -->")
        return ""

    return substituted(_COMMENT, removed, text)


def with_plain_brackets(bracket: str, text: str) -> str:
    """With `bracket` for each `<` that a reader of HTML would wrongly take for a tag's start.

    >>> with_plain_brackets("&lt;", "<b>a vector<int></b>, a set<i>, 1 < 2")
    '<b>a vector&lt;int></b>, a set&lt;i>, 1 < 2'
    """

    def changed(found: re.Match[str]) -> str:
        tag = found["tag"]
        is_unpaired = tag and tag not in _VOID_TAGS and f"</{tag}>" not in text
        return bracket + found[0][1:] if is_unpaired or found[0] == "<" else found[0]

    return substituted(f"{_INDENTED_CODE}|{TAG}|{_LINK}|<(?=[A-Za-z/?!])", changed, text)
