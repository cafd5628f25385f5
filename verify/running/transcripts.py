"""Read the transcript of a dialogue, in which relay.py has marked each line with its speaker."""

from verify.running import relay
from verify.text import clipped, counted, decoded

_SPEAKERS = {relay.INTERACTOR: "interactor", relay.SOLUTION: "solution"}
# A longer dialogue is cut to its first and its last lines, since the failure is at its end.
_MAX_LINES, _FIRST_LINES, _LAST_LINES = 30, 6, 14


def turns(transcript: bytes) -> list[tuple[str | None, str]]:
    """Return each line with its speaker. The speaker of a note on missing lines is None."""
    return [
        (_SPEAKERS[line[:1]], decoded(line[1:]).rstrip("\r"))
        if line[:1] in _SPEAKERS
        else (None, f"... about {counted(int(line[1:]), 'more line')}")
        for line in transcript.split(b"\n")
        if line
    ]


def solutions_lines(transcript: bytes) -> bytes:
    lines = transcript.split(b"\n")
    return b"".join(line[1:] + b"\n" for line in lines if line.startswith(relay.SOLUTION))


def ends_within_a_query(transcript: bytes) -> bool:
    """Return whether the last line is the solution's, and has no line end."""
    return transcript.rpartition(b"\n")[2].startswith(relay.SOLUTION)


def abridged_dialogue(transcript: bytes) -> list[str]:
    r"""Return the lines that show a dialogue to the user.

    >>> abridged_dialogue(b">? 5\n<yes\n")
    ['solution:   ? 5', 'interactor: yes']
    """
    lines = turns(transcript)
    if len(lines) > _MAX_LINES:
        marks = (line for line in transcript.split(b"\n") if line.startswith(relay.GAP))
        hidden = len(lines) - _FIRST_LINES - _LAST_LINES + sum(int(mark[1:]) for mark in marks)
        lines[_FIRST_LINES:-_LAST_LINES] = [(None, f"... {counted(hidden, 'more line')}")]
    shown = [f"{f'{who}:':12}{clipped(text)}" if who else text for who, text in lines]
    return shown or ["(neither side printed anything)"]
