"""Whether an output is right: by its tokens, by the problem file's `check`, or by a checker."""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from verify import tokens
from verify.custom import host
from verify.custom.helpers import Helper, ProblemFile
from verify.custom.inputs import Given
from verify.engine.problem import Mismatch, WrongPart
from verify.errors import ProblemFailed
from verify.text import MAX_QUOTED, abridged, decoded

# From the input, the reference's output and the solution's.
Compare = Callable[[Given, bytes, bytes], Mismatch | None]
_NUMBER = re.compile(rb"[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][-+]?\d{1,4})?")
# In testlib: wrong answer, presentation error, extra output, and an early end of file.
_REJECTIONS = (1, 2, 4, 8)
# Python and Java also exit with 1 when they crash.
_CRASHED = re.compile(rb"Traceback \(most recent call last\)|Exception in thread")
_CLOSE = Decimal("1e-4")
_QUOTED_BYTES = 300


def first_difference(
    expected: bytes, actual: bytes, tolerance: Decimal | None
) -> tuple[int, bytes, bytes] | None:
    """
    >>> first_difference(b"1000 0.5 x", b"1000.9 0.502 x", Decimal("0.001"))
    (1, b'0.5', b'0.502')
    """
    if tolerance is None or expected == actual:
        return tokens.first_difference(expected, actual)
    pairs = enumerate(zip_longest(tokens.split(expected), tokens.split(actual), fillvalue=b""))
    return next(((i, a, b) for i, (a, b) in pairs if a != b and not _near(a, b, tolerance)), None)


def by_tokens(tolerance: Decimal | None) -> Compare:
    def compare(given: Given, expected: bytes, actual: bytes) -> Mismatch | None:
        if not (found := first_difference(expected, actual, tolerance)):
            return None
        index, wanted, got = found
        notes = tokens.miscount(expected, actual)
        if wanted and got:
            a, b = (abridged(decoded(word))[0] for word in (wanted, got))
            notes += [f"Token {index + 1:,} is {b}, and not {a}.", *_hint(wanted, got, tolerance)]
        return Mismatch(notes, WrongPart(index + 1, None, wanted, got))

    return compare


def by_function(file: ProblemFile) -> Compare:
    def objection(given: Given, expected: bytes, actual: bytes) -> str | None:
        try:
            is_right, _ = file.call("check", host.checked, given.text, expected, actual)
        except ProblemFailed as error:
            advice = "It must give True or False, however malformed the output."
            raise given.failure(f"{error}\n{advice}", expected=expected, actual=actual) from None
        return None if is_right else f"check in {file.path} rejects it."

    return _distrusted(objection)


def by_program(checker: Helper, scratch: Path) -> Compare:
    paths = [scratch / name for name in ("input", "output", "answer")]

    def objection(given: Given, expected: bytes, actual: bytes) -> str | None:
        for path, data in zip(paths, (given.data, actual, expected), strict=True):
            path.unlink(missing_ok=True)  # Some file systems flush a file that is overwritten.
            path.write_bytes(data)
        done = checker.run(job := checker.job([*map(str, paths)]))
        if done.exit_code not in (0, *_REJECTIONS) or _CRASHED.search(done.stderr):
            raise given.failure(checker.failure(job, done), expected=expected, actual=actual)
        if not done.exit_code:
            return None
        said = (done.stderr or done.stdout)[:_QUOTED_BYTES].decode(errors="replace").split()
        return f"The checker rejects it: {' '.join(said)}" if said else "The checker rejects it."

    return _distrusted(objection)


def _distrusted(objection: Callable[[Given, bytes, bytes], str | None]) -> Compare:
    """A checker that rejects everything must not condemn a solution."""

    def compare(given: Given, expected: bytes, actual: bytes) -> Mismatch | None:
        if not (words := objection(given, expected, actual)):
            return None
        if own := objection(given, expected, expected):
            words = f"the expected output is itself not accepted. {own}"
            raise given.failure(words, expected=expected)
        return Mismatch([words], WrongPart(None, None, expected[:MAX_QUOTED], actual[:MAX_QUOTED]))

    return compare


def _near(wanted: bytes, got: bytes, tolerance: Decimal) -> bool:
    if not (_NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got)):
        return False
    a, b = Decimal(wanted.decode()), Decimal(got.decode())
    return abs(a - b) <= tolerance * max(Decimal(1), abs(a))


def _hint(wanted: bytes, got: bytes, tolerance: Decimal | None) -> list[str]:
    if wanted.lower() == got.lower():
        return ["They differ only in letter case."]
    if tolerance is None and b"." in wanted + got and _near(wanted, got, _CLOSE):
        return ["They are close: if the problem allows that, pass --tolerance."]
    a, b = tokens.integers(wanted + b" " + got) or (0, 0)
    return (
        ["They differ by a multiple of 2^32: overflow?"] if a != b and (a - b) % 2**32 == 0 else []
    )
