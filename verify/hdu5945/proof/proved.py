"""Check that `fast.intervals`, on whose answers HDU 5945 verdicts rely, is proved correct."""

from functools import cache
from threading import Lock

from fast import intervals
from reference.judge_format import LENIENT_MAX_VALUE
from verify.errors import Undecided
from verify.hdu5945.proof.source import NotUnderstood, digest

# The digest of the source that the test suite proves. Any other source is proved at run time.
PROVED_DIGEST = "3d96a7ffdaf002d1d55cbcfc06f1d0d7"
NOT_PROVED = (
    "fast/intervals.py is not the source that was proved, and its proof does not hold: "
    "see `fxx prove interval`, or install fxx again"
)
_ONE_PROOF_AT_A_TIME = Lock()


def is_proved() -> bool:
    """Return whether the loaded interval solver is proved correct for every X that fxx accepts."""
    try:
        with _ONE_PROOF_AT_A_TIME:
            return (loaded := digest(intervals)) == PROVED_DIGEST or _prove_now(loaded)
    except NotUnderstood:
        return False


def require_proved() -> None:
    if not is_proved():
        raise Undecided(NOT_PROVED)


@cache
def _prove_now(_cache_key: str) -> bool:
    from verify.hdu5945.proof.theorems import prove  # Z3 takes a while to load.

    return not prove("interval", intervals).failure and intervals.MAX_X >= LENIENT_MAX_VALUE
