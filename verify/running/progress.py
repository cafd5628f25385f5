"""How long work tells the command line where it stands, without printing."""

from collections.abc import Callable

# Called with what is being done, and the share of it that is done, from 0 to 1.
Progress = Callable[[str, float], None]


def silent(activity: str, share: float) -> None:
    """For callers that show no progress."""
