"""Print a result as text or JSON, show progress, and guard the writing of output files."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from verify.errors import Error, Refused
from verify.running.threads import Progress, silent
from verify.text import printable

# Verdicts at the start of a line or in a table, and the labels of outputs.
_COLOURED = re.compile(
    r"(?m)(?:^|(?<=  ))(?:(?P<good>AC\b|^expected(?= \())|(?P<unsure>UNDECIDED\b)"
    r"|(?P<bad>(?:WA|TLE|MLE|RE|OLE|CE)\b|^actual(?= \()))"
)
_COLOURS = {"good": 32, "bad": 31, "unsure": 33}  # The ANSI codes of green, red and yellow.
_BAR_WIDTH, _NARROW = 10, 70


def emit(as_json: bool, data: Mapping[str, object], lines: Iterable[str]) -> None:
    print(json.dumps(data) if as_json else _coloured(printable("\n".join(lines))), flush=True)


def _coloured(text: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return _COLOURED.sub(
        lambda word: f"\x1b[{_COLOURS[str(word.lastgroup)]}m{word[0]}\x1b[0m", text
    )


def warn(message: str) -> None:
    print(f"fxx: {printable(message)}", file=sys.stderr)


class Display(NamedTuple):
    progress: Progress
    # This shows lines below the progress bar, in place of those shown before.
    show: Callable[[Sequence[str]], None]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    with live_display() as display:
        yield display.progress


@contextmanager
def live_display() -> Iterator[Display]:
    """Yield callbacks that update a progress bar on a terminal. It is erased at the end."""
    if not sys.stderr.isatty():
        yield Display(silent, lambda _: None)
        return
    from rich import console, live, progress_bar, table, text

    terminal, started = console.Console(stderr=True), time.monotonic()
    activity, share, below = "starting", 0.0, list[str]()

    def picture() -> console.Group:
        top, seconds = table.Table.grid(padding=(0, 1)), f"{time.monotonic() - started:.0f} s"
        # Without colour the bar's track is blank, and a narrow terminal needs the room.
        has_bar = not terminal.no_color and terminal.width >= _NARROW
        bar = [progress_bar.ProgressBar(1, min(share, 0.999), _BAR_WIDTH)] * has_bar
        top.add_row(*bar, seconds, line(activity))
        return console.Group(top, *map(line, below[: max(0, terminal.height - 2)]))

    def line(words: str) -> text.Text:
        return text.Text.from_ansi(_coloured(printable(words)), no_wrap=True, overflow="ellipsis")

    def update(new_activity: str, new_share: float) -> None:
        nonlocal activity, share
        activity, share = new_activity, new_share

    def show(lines: Sequence[str]) -> None:
        is_first, below[:] = not below, lines
        if is_first:
            screen.refresh()

    with live.Live(
        console=terminal,
        transient=True,
        refresh_per_second=8,
        get_renderable=picture,
        redirect_stdout=False,
    ) as screen:
        yield Display(update, show)


def require_writable(flag: str, path: Path | None, inputs: Iterable[Path | str], what: str) -> None:
    """Raise if `path` cannot be written, or if writing it would overwrite one of the `inputs`.

    `flag` and `what` go into the message, as in "--html a.cpp would overwrite the solution".
    """
    if path and path.exists():
        if any(map(path.samefile, inputs)):
            raise Refused(f"{flag} {path} would overwrite {what}")
        path.open("ab").close()
    elif path and not path.parent.is_dir():
        raise Refused(f"{flag} {path}: there is no folder {path.parent}")


def attempt(write: Callable[[], object], failure: str) -> bool:
    """Call `write`, and return whether it worked. If it fails, print a warning and carry on."""
    try:
        write()
    except (Error, OSError) as error:
        warn(f"{failure}: {getattr(error, 'strerror', None) or error}")
        return False
    return True
