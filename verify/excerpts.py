"""Cut a long input or output down to a screen, keeping its two ends."""

from verify import tokens

_LINES, _HEAD, _TAIL = 24, 8, 2
_WIDTH, _START, _END = 100, 60, 24


def abridged(text: str) -> list[str]:
    """
    >>> abridged("200\\n" + "123456789 " * 200)[1][-46:]
    '123456789 ... 123456789 123456789 (200 tokens)'
    """
    text = text.removesuffix("\n")
    if (count := text.count("\n") + 1) <= _LINES:
        return [_shortened(line) for line in text.split("\n")]
    head, tail = text.split("\n", _HEAD)[:_HEAD], text.rsplit("\n", _TAIL)[1:]
    gap = f"... {count - _HEAD - _TAIL:,} more lines"
    return [*map(_shortened, head), gap, *map(_shortened, tail)]


def is_abridged(text: str) -> bool:
    return "\n".join(abridged(text)) != text.removesuffix("\n")


def _shortened(line: str) -> str:
    if len(line) <= _WIDTH:
        return line
    start, end = line[:_START], line.rstrip()[-_END:]
    count = tokens.count(line.encode(errors="replace"))
    size = f"{count:,} tokens" if count > 1 else f"{len(line):,} characters"
    return f"{start.rpartition(' ')[0] or start} ... {end.partition(' ')[2] or end} ({size})"
