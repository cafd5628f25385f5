"""Print a result as text or JSON on stdout, and progress on stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from unicodedata import east_asian_width

from verify.cli.report.text import printable
from verify.threads import Progress, silent


def emit(as_json: bool, data: Mapping[str, object], lines: Iterable[str]) -> None:
    print(json.dumps(data) if as_json else printable("\n".join(lines)))


def warn(message: str) -> None:
    print(f"fxx: {printable(message)}", file=sys.stderr)


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """The rows as lines, with each column padded to its widest cell."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(_padded, row, widths))).rstrip() for row in rows]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that shows only on a terminal and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("starting", total=1)

        def update(activity: str, share: float) -> None:
            # At 1, rich would take the task for finished and stop its clock.
            bar.update(task, description=printable(activity), completed=min(share, 0.999))

        yield update
