"""Rewrite the LaTeX and Unicode of a statement in one plain notation."""

import re
from unicodedata import normalize

# Each pattern is replaced in turn. Subscripts and fractions come before the braces are dropped.
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_REWRITES = [
    (r"</?(?:span|br|b|p|strong|font|var)\b[^<>]*>|\*\*(?=[A-Za-z$])|(?<=[a-z.$])\*\*", ""),
    (r"(?<=\d)(?:\\,|\{,\}|\\ |\u2009)(?=\d{3})|(?<=\d)[, ](?=000)|\$|\\[()\[\]]", ""),
    (r"\\hspace\{[^{}]*\}|\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits)(?![a-z])", ""),
    (r"\\[lcv]?dots[cb]?|[…⋯⋮]|\.{3,}", " ... "),
    (r"\\[,;:! \\]|\\q?quad|\\item|\\(?:begin|end)\{\w+\}|~|\s", " "),
    (r"\\(?:math[a-z]+|text[a-z]*|operatorname) ?\{([^{}]*)\}", r"\1"),
    (r"\{\\(?:rm|it) ([^{}]*)\}", r"\1"),
    (r"\\le(?:qq?|qslant)?(?![a-z])|[≤≦⩽]", " <= "),
    (r"\\ge(?:qq?|qslant)?(?![a-z])|[≥≧⩾]", " >= "),
    (r"\\neq?(?![a-z])|\\not ?=|≠", " != "),
    (r"\\lt|&lt;", " < "),
    (r"\\gt|&gt;", " > "),
    (r"\\times|\\cdot|[\xd7⋅·]", " * "),
    (r"\\[lr]?vert|\u2223", "|"),
    (r"\u2212", "-"),
    (r"\\Rightarrow|⇒", " implies "),
    (r"\\lbrace|\\\{", "\u27e8"),
    (r"\\rbrace|\\\}", "\u27e9"),
    (r" +", " "),
    (r" ?([_^]) ?", r"\1"),
    (rf"(?:\\sum|∑)(?:[_^](?:{_GROUP}|\w))*", " sum of "),
    (rf"\\[dt]?frac ?({_GROUP}|\w) ?({_GROUP}|\w)", r"(\1/\2)"),
    (r"\b([A-Za-z])'(?!s\b)", r"\1p"),
    (r"\]\[", ","),
]
_SUBSCRIPT = re.compile(rf"(?<=[A-Za-z])_({_GROUP}|\d+|[A-Za-z])")
_BRACKETS = str.maketrans("{}\u27e8\u27e9\\", "(){} ")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def plain(text: str) -> str:
    r"""Return one line of a statement in plain notation. Literal text is kept in backquotes.

    >>> plain(r"$1 \le A_{i, j} \leq 2 \times 10^{5}$, or '#'")
    '1 <= A[i,j] <= 2 * 10^(5), or `#`'
    """
    text = re.sub(r"(?<![\w`])``?([^\s`']|\\texttt\{[^{}]*\})''?(?!`)", r"\\t{\1}", text)
    code = r"(?:\\(?:texttt|tt|t)\{|\{\\tt )"
    text = re.sub(rf"{code}({code}[^{{}}]*\}})\}}", r"\1", text)
    text = re.sub(rf"{code}\\?([^{{}}]*)\}}", r"`\1`", text)
    text = re.sub(r"""(?<!\w)['"“«]`?([^\s`])`?['"”»](?!\w)""", r"`\1`", text)
    pieces = re.split(r"(`[^`]*`)", text)
    pieces[::2] = map(_rewritten, pieces[::2])
    return " ".join("".join(pieces).split())


def _rewritten(text: str) -> str:
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text = _SUBSCRIPT.sub(lambda subscript: f"[{re.sub('[{} ]', '', subscript[1])}]", text)
    return text.translate(_BRACKETS)


def with_subscripts(pasted: str) -> str:
    """Restore the subscripts that are lost when text is copied from a browser.

    >>> with_subscripts("a1 ... an, where ai is an integer")
    'a_1 ... a_n, where a_i is an integer'
    """
    # KaTeX puts an exponent on its own line. A subscript is followed by a zero-width space.
    pasted = re.sub(r" ?\n(.{1,20})\n ?\u200b\n ?", r"_{\1}", pasted)
    pasted = re.sub(r"(?<=\d) ?\n(\d{1,2})(?=\n|$)(?<!\n1)(?:\n )?", r"^\1", pasted)
    # MathJax uses italic letters, and ends each formula with a line break.
    pasted = re.sub("[\U0001d434-\U0001d467\u210e]", lambda c: normalize("NFKC", c[0]), pasted)
    pasted = re.sub(r"(?<=\w)\n(?=[),]| [(a-z—]|\.(?!\.))", "", pasted)
    for letter in set(re.findall(r"\b([A-Za-z])[1i]\b", pasted)):
        index = r"(?:\d|[ijnmqkA-Z])(?:[,\u2212-]\w\b)?"
        pasted = re.sub(rf"\b(?!an [a-z]{{3}}|in\b){letter}({index})\b", rf"{letter}_\1", pasted)
    return re.sub(r"_(\w[,\u2212-]\w)\b", r"_{\1}", pasted)
