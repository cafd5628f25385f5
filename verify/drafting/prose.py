"""Read a format that is described in sentences, as on Codeforces."""

import re
from collections.abc import Sequence

from verify.drafting.block import parse_lines
from verify.drafting.layout import Shape

_ROWS = re.compile(r"(?:next|following|[Tt]hen|of(?: the)?) (\w(?: ?[-+] ?\d)?) lines")
_VERB = re.compile(r"\b(?:contains?|containing|consists? of|has|there (?:is|are))\b")
_NAME = re.compile(r"\.\.\.|(?<![\w`-])[A-Za-z](?:\[[^\]]*\])?(?![\w`-])")
# Words in which a letter is not a variable of the line, such as "a string" and "n integers".
_NOT_NAMES = re.compile(
    r"\ba (?!and)(?=[a-z]{3})|\b\w(?: ?- ?1)? (?:[a-z-]+ )?(?:integers|numbers)|length \w"
)
_BOUNDS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_EXPLANATION = re.compile(r"[\u2013—]| --+ |, (?:the|where|denoting)\b| denoting\b")
# The words that make a sentence more than a description of the format.
_PROMISE = re.compile(
    r"[<>`]|guarantee|distinct|different|permutation|tree|connected|simple|loops|exceed|string|"
    r"case [a-zA-Z]+ letters|sorted|creasing|\b(even|odd|prime|no|not|exactly|least|most|always)\b"
)
_ASSURANCE = re.compile(
    r"(?i)\b(guaranteed|input guarantees|(may|can) assume|is assured|is ensured)"
)
_PROPERTY = re.compile(r"\b(distinct|permutation|tree|connected|simple|sorted|prime|convex)\b")


def sentences(section: Sequence[str]) -> list[str]:
    return [part for line in section for part in re.split(r"(?<=[^.]\.) (?=[A-Z])", line)]


def promises(story: Sequence[str], listed: Sequence[str], section: Sequence[str]) -> list[str]:
    """Return the listed constraints, and the promises of the story and of the Input section."""
    found = list(listed or (claim for part in sentences(section) for claim in claims(part)))
    said, described = " ".join(found).lower(), sentences(section)
    for sentence in sentences([*story, *section] if listed else story):
        is_about_input = sentence in described or re.search(r"(?i)\bgiven\b", sentence)
        is_news = any(word not in said for word in _PROPERTY.findall(sentence))
        if _ASSURANCE.search(sentence):
            found.append(sentence)
        elif is_news and is_about_input:
            graph = re.search(r"\b((simple|connected|(un)?directed),? )+graph", sentence)
            found.append(graph[0] if graph else sentence)
    return list(dict.fromkeys(found))


def claims(sentence: str) -> list[str]:
    """Split a sentence into its bounds in parentheses, and the rest if that says anything more."""
    bounds = [group for group in _BOUNDS.findall(sentence) if re.search("[<>=]", group)]
    rest = _BOUNDS.sub(lambda group: group[0] * (group[1] not in bounds), sentence)
    rest = re.sub(r"(?:[\u2013—]|--) the (?:length|number|size|elements) of [\w ]*", "", rest)
    return bounds + [" ".join(rest.split())] * bool(_PROMISE.search(rest))


def names(section: Sequence[str]) -> list[str]:
    """Return the variables of an Input section in the order of their first mention."""
    text = _NOT_NAMES.sub("", " ".join(section))
    letters = dict.fromkeys(name[0] for name in _NAME.findall(text))
    return [letter for letter in letters if letter not in ".ij"]


def read_prose(section: Sequence[str], _story: Sequence[str]) -> Shape:
    """Rewrite the sentences as a format block and parse that, or raise ValueError."""
    head: list[str] = []
    case: list[str] = []
    lines, rows = head, ""
    for sentence in sentences(section):
        text = _EXPLANATION.split(_BOUNDS.sub("", sentence))[0]
        if repeated := _ROWS.search(text):
            rows = repeated[1].replace(" ", "")
        contents = _NOT_NAMES.sub("", _VERB.split(text)[-1])
        if not (_VERB.search(text) and (rows or "line" in text)):
            continue
        if not (line := " ".join(_NAME.findall(_ROWS.sub("", contents)))):
            continue
        if rows:
            line = re.sub(r"\b([A-Za-z])(?![\w\[\],])", r"\1[i]", line)
            first, last = (re.sub(r"\[[ij]\b", f"[{index}", line) for index in ("1", rows))
            lines += [first, "...", last]
        elif not case and re.search(r"number of (test ?)?(cases|tests|sets)", sentence):
            head += ["case[1]", "...", f"case[{line}]"]
            head.insert(-3, line)
            lines = case
        else:
            lines.append(line)
        rows = ""
    return parse_lines(head, case, set())
