"""Split a test that starts with its number of cases, T, into those cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from verify.reducing.format import Count, Format, Lines, Part, as_count
from verify.reducing.inference import infer

_HEAD = Part(1, 1)  # The line that holds T.


@dataclass(frozen=True)
class Cases:
    texts: list[str]
    # True if no count within a case confirms the split. The test may then be one case with n rows.
    may_be_rows: bool


def split(text: str, others: Sequence[str]) -> Cases | None:
    r"""Return the cases of a test, or None if its format has none. `others` are more tests.

    >>> split("4\n1\n7\n3\n4 5 6\n2\n8 9\n1\n0\n", []).texts
    ['1\n7\n', '3\n4 5 6\n', '2\n8 9\n', '1\n0\n']
    """
    texts = [lines := Lines(text), *filter(len, map(Lines, others))]
    format = infer(texts)
    if format and len(format.head) == 2 and format.head[1].rows == Count(0, 2):
        # A small test of two-line cases is cheaper to read as 2T rows, so insist on cases.
        format = infer(texts, lambda other: bool(other.cases) and all(map(other.fits, texts)))
    if not (format and (format := _with_cases(format))):
        return None
    may_be_rows = len(lines) == as_count(lines.words[0]) + 1 or not any(
        isinstance(size, Count) for part in format.body for size in (part.rows, part.width)
    )
    return Cases(_texts(text, format, lines), may_be_rows)


def whole_cases(start: str, others: Sequence[str]) -> list[str]:
    r"""Return the cases that lie wholly within `start`, the beginning of a test, or [].

    >>> whole_cases("90\n1\n7\n3\n4 5 6\n2\n1 1\n2\n8", [])
    ['1\n7\n', '3\n4 5 6\n', '2\n1 1\n']
    """
    lines, samples = Lines(text := start.rpartition("\n")[0]), [*filter(len, map(Lines, others))]

    def fits(format: Format) -> bool:
        if not (cases := _with_cases(format)):
            return False
        # The cases must go on until the text ends within one, whose lines all fit so far.
        places = [*filter(None, cases.places(lines))]
        firsts = {place.start for place in places if place.number == 1 and place.start < len(lines)}
        kinds = {lines.on(line)[0].lstrip("-").isdigit() for line in firsts}
        is_cut = len(kinds) == 1 and 1 < len(firsts) < as_count(lines.words[0])
        return (
            is_cut
            and len(lines) - max(firsts) <= _longest(firsts)
            and all(map(format.fits, samples))
        )

    if len(lines) < 3:
        return []
    found = infer(samples) if samples else None
    found = found if found and fits(found) else infer([lines], fits)
    format = found and _with_cases(found)
    return _texts(text, format, lines) if format else []


def _longest(starts: set[int]) -> int:
    """Return the most lines that a case which was cut off is likely to have had so far."""
    return 2 * max(end - start for start, end in pairwise(sorted(starts)))


def _with_cases(format: Format) -> Format | None:
    """Return the format as T and then T cases, if it can be read in that way."""
    if format.head == (_HEAD,) and format.cases == Count(0):
        return format
    if len(format.parts) == 2 and format.head[:1] == (_HEAD,) and not format.body:
        rows, width, _ = format.head[1]
        if rows == Count(0) and not isinstance(width, Count):
            return Format((_HEAD,), (Part(1, width),), Count(0))
    return None


def _texts(text: str, format: Format, lines: Lines) -> list[str]:
    """Return the text of each whole case, with the blank lines that follow its lines."""
    written = [line for line in text.split("\n") if line.split()]
    cases = []
    for case, group in groupby(filter(None, format.places(lines)), lambda place: place.case):
        if case and len(places := [*group]) == len(format.body):
            numbers = range(places[0].start, places[-1].end)
            cases.append("".join(written[n] + "\n" * lines.breaks[n] for n in numbers))
    return cases
