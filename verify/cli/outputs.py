"""Files that a command writes beside its report."""

from collections.abc import Callable, Iterable
from pathlib import Path

from reference.problem import Refused
from verify.cli.report.output import warn


def require_writable(flag: str, path: Path | None, inputs: Iterable[Path | str], what: str) -> None:
    """If it cannot be written, or is one of the inputs, say so before the work."""
    if path and path.exists():
        if any(map(path.samefile, inputs)):
            raise Refused(f"{flag} {path} would overwrite {what}")
        path.open("ab").close()
    elif path and not path.parent.is_dir():
        raise Refused(f"{flag} {path}: there is no folder {path.parent}")


def attempt(write: Callable[[], object], failure: str) -> bool:
    """The report is printed even if this fails."""
    try:
        write()
    except OSError as error:
        warn(f"{failure}: {error.strerror or error}")
        return False
    return True
