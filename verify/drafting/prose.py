"""Read a format that is described in sentences, as on Codeforces and Kattis."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from verify.drafting.block import parse_lines
from verify.drafting.layout import Line, Repeat, Shape

_COUNT = r"(?<![\w\[-])\d?[A-Za-z](?: ?[-+] ?\d)?"
ROWS = re.compile(rf"({_COUNT}|(?<=next )\d|(?<=following )\d) (?:lines|rows)\b")
# The n of "n distinct integers".
LIST_LENGTH = re.compile(rf"(?!a )({_COUNT}) (?=(?:(?!and )[a-z-]+ ){{0,2}}(?:integers|numbers))")
_SHORT_LIST = re.compile(
    rf"{LIST_LENGTH.pattern}.*?(?P<noun>integers|numbers)"
    r"(?: (?P<name>[A-Za-z])(?:\[[ij,]+\])?(?![\w\[]))?"
)
PARENTHESES = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
QUERY = re.compile(r"`(\d(?: [A-Za-z])*)`")
# The start of a phrase that says what the values mean, as in "n, the number of towns".
MEANING = re.compile(
    r"[\u2013—]| --+ |[,:](?= the )|\b(?:where|denoting|describing|representing|meaning)\b"
)
_VERB = re.compile(r"\b(?:contains?|containing|consists? of|has|each with|there (?:is|are))\b")
_NAME = re.compile(r"\.\.\.|(?<![\w`'-])[A-Za-z](?:\[[^\]]*\])?(?![\w`-])")
# Words in which a letter is not a variable of the line, such as "a string" and "n integers".
_NOT_NAMES = re.compile(
    rf"\ba (?!and)(?=[a-z]{{3}})|{LIST_LENGTH.pattern}|(length|first) \w\b|A line"
)
_DETAILS = re.compile(r"\b(?:consisting|each|which|such)\b")
# Bounds with no parentheses around them, such as `0 <= u, v < N`. The group is `u, v`.
_TERMS = r"(?:\b[A-Za-z]\b(?:\[[^\]]*\])?|\^\(\d+\)|[-+*^\d, ])+"
_CHAIN = rf"-?\d[\d^*() ]*<=?({_TERMS})(?:<=?{_TERMS})+(?<![, ])"


def sentences(section: Sequence[str]) -> list[str]:
    gap = r"(?<=[^.]\.)(?<!\.[eg]\.) (?=[A-Z]|[a-z]\b)"  # "i.e." does not end a sentence.
    return [part for line in section for part in re.split(gap, line)]


def is_format(sentence: str) -> bool:
    """Tell whether a sentence says what a line holds."""
    head, *contents = _VERB.split(sentence, maxsplit=1)
    return bool(
        contents and (ROWS.search(head) or re.search(r"\bline\b|([Ii]nput|file|case) $", head))
    )


def regularised(section: Sequence[str]) -> dict[str, str]:
    """Map each sentence to a wording in which all values have names, and bounds have parentheses.

    >>> [*regularised(["A line has n integers, 0 <= a[i] <= 9."]).values()]
    ['A line has n integers a[1], ... , a[n] (0 <= a[i] <= 9).']
    """
    used = {*re.findall(r"\b[a-z]\b", _NOT_NAMES.sub("", " ".join(section))), *"ij"}
    wordings = {sentence: sentence for sentence in sentences(section)}
    for sentence in filter(is_format, wordings):
        text = re.sub(rf"(?:(?<=integer )|(?<=integers )){_CHAIN}", r"\1 (\g<0>)", sentence)
        text = re.sub(rf"(\([^()]*\))|, ({_CHAIN})", lambda at: at[1] or f" ({at[2]})", text)
        text = re.sub(rf"({_COUNT}) characters\b", r"a string of length \1 of characters", text)
        head, verb, contents = re.split(f"({_VERB.pattern})", text, maxsplit=1)
        wordings[sentence] = head + verb + _named(contents, used)
    return wordings


def _named(text: str, used: set[str]) -> str:
    """Name a string that has no name, or write out a list that is given only by its length."""
    described = MEANING.split(text)[0]
    if string := re.search(r"\ban? ([a-z-]+ )?string\b(?! [A-Za-z]\b)", described):
        return f"{text[: string.end()]} {_new_name('s', used)}{text[string.end() :]}"
    if "..." not in text and (run := _SHORT_LIST.search(described)):
        bounded = re.search(r"\b([A-Za-z])\[[ij]", text)
        name = run["name"] or (bounded[1] if bounded else _new_name("a", used))
        items = f"{name}[1], ... , {name}[{run[1].replace(' ', '')}]"
        return f"{text[: run.end('noun')]} {items}{text[run.end() :]}"
    return text


def _new_name(usual: str, used: set[str]) -> str:
    name = next((letter for letter in usual + ascii_lowercase if letter not in used), usual)
    used.add(name)
    return name


def names(section: Sequence[str]) -> list[str]:
    """Return the variables of an Input section in the order of their first mention."""
    text = _NOT_NAMES.sub("", " ".join(section))
    letters = dict.fromkeys(name[0] for name in _NAME.findall(text))
    return [letter for letter in letters if letter not in ".ij"]


def read_prose(section: Sequence[str], _story: Sequence[str]) -> Shape:
    """Rewrite each sentence as lines of a format block and parse those, or raise ValueError."""
    parts: list[Line | Repeat] = []
    head, cases, rows, known = list[Line | Repeat](), "", "", set[str]()
    for sentence in regularised(section).values():
        subject, *rest = _VERB.split(PARENTHESES.sub("", sentence), maxsplit=1)
        if repeated := ROWS.search(MEANING.split(subject)[0]):
            rows = repeated[1].replace(" ", "")
        if not (rest and (rows or is_format(sentence))):
            continue
        contents = _DETAILS.split(MEANING.split(rest[0])[0])[0]
        if repeated := ROWS.search(contents):
            rows = repeated[1].replace(" ", "")
        line = " ".join(_NAME.findall(_NOT_NAMES.sub("", ROWS.sub("", contents))))
        queries = QUERY.findall(" ".join(section)) if rows and "quer" in contents else []
        if not (line := "query[i]" if queries else line):
            continue
        lines = [line]
        if rows:
            line = re.sub(r"\b([A-Za-z])(?![\w\[\],])(?![^\[]*\])", r"\1[i]", line)
            line = re.sub(r"\[(?![ij]\b)", "[i,", line)
            first, last = (re.sub(r"\[[ij]\b", f"[{index}", line) for index in ("1", rows))
            lines = [first, "...", last]
        parts += parse_lines(lines, queries, known)
        if not (cases or rows) and re.search(r"number of (test ?)?(cases|tests|sets)", sentence):
            head, cases, parts = parts, line, []
        rows = ""
    if not parts or (cases and cases not in known):
        raise ValueError("no sentence describes the lines")
    return (*head, Repeat(cases, tuple(parts))) if cases else tuple(parts)
