"""Read a format block, which shows the input as lines such as `N M` and `A_1 ... A_N`."""

import re
from collections.abc import Sequence

from verify.drafting import formulas
from verify.drafting.layout import Line, Repeat, Shape, Variable

_ITEM = re.compile(r"\.\.\.|([A-Za-z]+\d?)(?:\[([^\]]*)\])?")
_KIND = re.compile(r"`?(\d+|[-+?!])(?: |`|$)|`([A-Za-z]+)`")
PROSE = re.compile(r"[a-z]{2} [a-z]{2}|[<=>]|\w[:.]$|[a-z]{2},")
_DOTS = ("...", ":", ".")


def read_block(section: Sequence[str], story: Sequence[str]) -> Shape:
    """Return the format that an Input section shows, or raise ValueError."""
    shown = [number for number, line in enumerate(section) if not PROSE.search(line)]
    block = [section[number] for place, number in enumerate(shown) if number == shown[0] + place]
    # A query or a test case has a second block. The kinds of query may be in the story instead.
    details = [section[number] for number in shown[len(block) :]]
    details = details or re.findall(r"`(\d(?: [A-Za-z])*)` ?:", "\n".join([*section, *story]))
    if len(block) == 1 and details and re.search(r"test ?cases? follow", " ".join(section)):
        block += ["case[1]", "...", f"case[{block[0]}]"]
    return parse_lines(block, details, set())


def parse_lines(lines: Sequence[str], details: Sequence[str], names: set[str]) -> Shape:
    """Parse a block. `names` holds the variables so far, and gains the new ones."""
    if not lines:
        raise ValueError("there is no format block")
    dots = next((number for number, line in enumerate(lines) if line in _DOTS), None)
    if dots is None:
        return tuple(_line(line, names) for line in lines)
    letters = [{name for name, _ in _ITEM.findall(line) if name} for line in lines]
    # The repeated group has 1 to 3 lines. It is shown before the dots, and once more after them.
    periods = (n for n in (1, 2, 3)[:dots] if letters[dots - n : dots] == letters[dots + 1 :][:n])
    if not (period := next(periods, 0)):
        raise ValueError("the lines around the dots differ")
    start, end = dots - period, dots + 1 + period
    while start >= period and letters[start - period : start] == letters[dots - period : dots]:
        start -= period
    parts = parse_lines(lines[:start], details, names) if start else ()
    first, count, index = _span(lines[start], lines[dots + 1], names)
    if details and re.fullmatch(r"[A-Za-z]{3,}\[[^\]]*\]", lines[start]):
        body = parse_lines(details, (), names)
    else:
        body = tuple(_line(line, names, index) for line in lines[dots + 1 : end])
    rest = parse_lines(lines[end:], details, names) if lines[end:] else ()
    return (*parts, Repeat(count, body, first), *rest)


def _span(start: str, end: str, names: set[str]) -> tuple[int, str, str]:
    """Return the first index, the count and the last index of a run such as A[0] to A[N-1]."""
    firsts, lasts = ("".join(re.findall(r"\[(.*?)\]", text)[:1]) for text in (start, end))
    for first, last in zip(firsts.split(","), lasts.split(","), strict=True):
        if first != last:
            # A length such as k_M is the variable k of the same row.
            known = re.sub(r"(\w+)_\w+", lambda name: name[name[0] not in names], last)
            return int(first), formulas.tidy(formulas.parse(known, names), 1 - int(first)), last
    raise ValueError("no index changes")


def _line(text: str, names: set[str], row: str = "") -> Line:
    """Parse one line. `row` is the index that numbers the repeated lines, if any."""
    kind = _KIND.match(text)
    text = text[kind.end() :] if kind else text
    if _ITEM.sub("", text).strip(" ,`"):
        raise ValueError("the line holds more than variables")
    variables = []
    # A list is a run of one name with dots in it. Any other item is a single value.
    pattern = r"(([A-Za-z]+)\[[^\]]*\])(?:[ ,]*\2\[[^\]]*\])*[ ,]*\.\.\.(?:[ ,]*(\2\[[^\]]*\]))+"
    for item in re.finditer(f"{pattern}|{_ITEM.pattern}", text):
        if item[1]:
            first, count, _ = _span(item[1], item[3], names)
            variables.append(Variable(formulas.identifier(item[2]), count, first))
        else:
            indices = (item[5] or "").split(",")
            if row in indices:
                indices.remove(row)
            suffix = "".join(indices) if not kind or "".join(indices).isdigit() else ""
            name = f"{item[4] or ''}_{suffix}".rstrip("_")
            variables.append(Variable(formulas.identifier(name)))
        if variables[-1].name in names and not kind:
            raise ValueError("two variables have the same name")
        names.add(variables[-1].name)
    return Line(tuple(variables), kind[1] or kind[2] if kind else "")
