"""Plain text for the terminal."""

from collections.abc import Iterable

from fast import intervals
from reference.problem import Case, Stride


def printable(text: str) -> str:
    r"""The text with control characters spelled out, so that it cannot drive the terminal.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def optimal_path(case: Case) -> str:
    return show_path(case.x, intervals.optimal_path(*case))


def show_path(x: int, path: Iterable[Stride]) -> str:
    """Values, with the moves between them in brackets.

    >>> show_path(9, [("-", 1, 1), ("/", 2, 3)])
    '9 [-1] 8 [/2 x 3] 1'
    """
    words = [str(x)]
    for sign, amount, times in path:
        x = x - amount * times if sign == "-" else x // amount**times
        words += [f"[{sign}{amount}" + (f" x {times}]" if times > 1 else "]"), str(x)]
    return " ".join(words)
