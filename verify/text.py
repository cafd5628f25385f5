"""Lay out text for a terminal: tables, and long inputs and outputs shortened to fit a screen."""

from collections.abc import Sequence
from unicodedata import category, east_asian_width

from verify import tokens

Row = tuple[str, str]  # A label and its text.

WIDTH = 100
# A text of over _MAX_LINES lines is cut to its _FIRST_LINES and _LAST_LINES.
_MAX_LINES, _FIRST_LINES, _LAST_LINES = 24, 8, 2
_SMALL = 600  # A text of at most this many characters is always shown whole.
_CONTEXT_LINES, _CONTEXT_CHARACTERS = 3, 36  # How much to keep on each side of a difference.
_MAX_NAME = 24
_FIRST_CHARACTERS, _LAST_CHARACTERS = 60, 24  # How much to keep of a line longer than WIDTH.
OUTPUT_START = 4096  # The bytes of an output to keep for a preview: more than enough for one line.
MAX_QUOTED = 2**18  # The most bytes of an output that a JSON report quotes.
# Newline, tab, and the zero-width non-joiner and joiner, which many Persian and Indic names need.
_HARMLESS = "\n\t\u200c\u200d"


def printable(text: str) -> str:
    r"""Return the text with control characters escaped, so that it cannot control the terminal.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(
        c if c.isprintable() or c in _HARMLESS or category(c) == "Zs" else ascii(c)[1:-1]
        for c in text
    )


def spelled_out(output: str) -> str:
    r"""Return an output with invisible characters escaped, since they may be why it is wrong.

    >>> print(spelled_out("a\xa0b"))
    a\xa0b
    """
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in output)


def decoded(output: bytes) -> str:
    return output.decode(errors="backslashreplace")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(_display_width, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(_padded, row, widths))).rstrip() for row in rows]


def grid(cells: Sequence[str], across: int) -> list[str]:
    padded = [*cells, *[""] * (-len(cells) % across)]
    return columns([padded[i : i + across] for i in range(0, len(padded), across)])


def labelled(label: str, lines: Sequence[str]) -> list[Row]:
    return [(label if index == 0 else "", line) for index, line in enumerate(lines)]


def clipped(line: str, width: int = WIDTH) -> str:
    line = spelled_out(line)
    return line if len(line) <= width else line[:width] + "..."


def one_line(output: bytes) -> str:
    """Return a program's output as one line, with single spaces between tokens, cut to WIDTH."""
    return clipped(" ".join(decoded(output[:OUTPUT_START]).split())) or "(nothing)"


def abridged(text: str) -> list[str]:
    """Return the text's lines, leaving out the middle of a long text and of each long line.

    >>> abridged("200\\n" + "123456789 " * 200)[1][-46:]
    '123456789 ... 123456789 123456789 (200 tokens)'
    """
    if len(text := text.removesuffix("\n")) <= _SMALL:
        return text.split("\n")
    if (count := text.count("\n") + 1) <= _MAX_LINES:
        return [_shortened(line) for line in text.split("\n")]
    head, tail = text.split("\n", _FIRST_LINES)[:-1], text.rsplit("\n", _LAST_LINES)[1:]
    gap = f"... {count - _FIRST_LINES - _LAST_LINES:,} more lines"
    return [*map(_shortened, head), gap, *map(_shortened, tail)]


def around(text: str, at: int) -> list[str]:
    r"""Return the lines of a text, abridged so that the character at index `at` stays in view.

    >>> around("".join(f"{n}\n" for n in range(100)), 20)
    ['... 7 earlier lines', '7', '8', '9', '10', '11', '12', '13', '... 86 more lines']
    """
    lines, at = (text := text.rstrip()).split("\n"), min(at, len(text))
    number, column = text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1
    reach = _CONTEXT_LINES if len(lines) > _MAX_LINES else _MAX_LINES
    start, end = max(0, number - reach), number + reach + 1
    shown = [*map(_shortened, lines[start:end])]
    shown[number - start] = window(lines[number], column)
    before = [f"... {counted(start, 'earlier line')}"] if start else []
    after = [f"... {counted(len(lines) - end, 'more line')}"] if end < len(lines) else []
    return before + shown + after


def window(line: str, at: int) -> str:
    """Return the line, or if it is long, the part around the character at index `at`."""
    if len(line) <= WIDTH:
        return line
    start, end = max(0, at - _CONTEXT_CHARACTERS), at + _CONTEXT_CHARACTERS
    head, tail = line[start:at], line[at:end]
    # Leave out a token that is cut in two, unless it is the only one.
    head = f"... {head.partition(' ')[2] or head}" if start else head
    return head + (f"{tail.rpartition(' ')[0] or tail} ..." if end < len(line) else tail)


def output_labels(answer_source: str, solution: str) -> tuple[str, str]:
    """Return the labels of the expected and the actual output, which say whose each one is."""
    answer_source, solution = (name.rpartition("/")[2] for name in (answer_source, solution))
    solution = solution if len(solution) <= _MAX_NAME else "solution"
    answer_source = answer_source if len(answer_source) <= _MAX_NAME else "reference"
    return f"expected ({answer_source})", f"actual ({solution})"


def is_abridged(text: str) -> bool:
    return "\n".join(abridged(text)) != text.removesuffix("\n")


def _shortened(line: str) -> str:
    if len(line) <= WIDTH:
        return line
    start, end = line[:_FIRST_CHARACTERS], line.rstrip()[-_LAST_CHARACTERS:]
    count = tokens.count(line.encode(errors="replace"))
    size = f"{count:,} tokens" if count > 1 else f"{len(line):,} characters"
    return f"{start.rpartition(' ')[0] or start} ... {end.partition(' ')[2] or end} ({size})"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _display_width(text))


def _display_width(text: str) -> int:
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))
