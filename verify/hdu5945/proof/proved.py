"""Whether the interval solver, as it is loaded now, is one whose theorem holds."""

from functools import cache
from threading import Lock

from fast import intervals
from reference.judge_format import LENIENT_MAX_VALUE
from verify.errors import Undecided
from verify.hdu5945.proof.source import NotUnderstood, digest

# Of the source that the tests prove. Any other source has to be proved on the spot.
PROVED_DIGEST = "732bb5c4ebe534f254f6ae6598c561c3"
NOT_PROVED = (
    "fast/intervals.py is not the source that was proved, and its proof does not hold: "
    "see `fxx prove interval`, or install fxx again"
)
_ONE_PROOF_AT_A_TIME = Lock()


def is_proved() -> bool:
    """For every X that fxx accepts."""
    try:
        with _ONE_PROOF_AT_A_TIME:
            return (found := digest(intervals)) == PROVED_DIGEST or _holds(found)
    except NotUnderstood:
        return False


def require_proved() -> None:
    if not is_proved():
        raise Undecided(NOT_PROVED)


@cache
def _holds(_digest: str) -> bool:
    from verify.hdu5945.proof.theorems import prove  # Z3 takes a while to load.

    return not prove("interval", intervals).failure and intervals.MAX_X >= LENIENT_MAX_VALUE
