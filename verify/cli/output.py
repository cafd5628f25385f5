"""Print a result as text or JSON, show progress, and guard the writing of output files."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from verify.errors import Error, Refused
from verify.running.threads import Progress, silent
from verify.text import printable


def emit(as_json: bool, data: Mapping[str, object], lines: Iterable[str]) -> None:
    print(json.dumps(data) if as_json else printable("\n".join(lines)))


def warn(message: str) -> None:
    print(f"fxx: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a callback that updates a progress bar on a terminal. The bar is erased at the end."""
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
            # Stay below 1, or rich would consider the task finished and stop its clock.
            bar.update(task, description=printable(activity), completed=min(share, 0.999))

        yield update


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
