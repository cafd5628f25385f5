"""Whether an output is right. Each way gives its objections, and none if it accepts."""

import re
from collections.abc import Callable
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from verify import excerpts, tokens
from verify.custom import helpers, host
from verify.custom.given import Broken, Given
from verify.custom.problem_file import ProblemFile
from verify.running.model import Program
from verify.running.pool import Pool

# From the input, the reference's output and the solution's.
Compare = Callable[[Given, bytes, bytes], list[str]]
_NUMBER = re.compile(rb"[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][-+]?\d{1,4})?")
# In testlib: wrong answer, presentation error, extra output, and an early end of file.
_REJECTIONS = (1, 2, 4, 8)
# Python and Java also exit with 1 when they crash.
_CRASHED = re.compile(rb"Traceback \(most recent call last\)|Exception in thread")
_CLOSE = Decimal("1e-4")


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
    def compare(given: Given, expected: bytes, actual: bytes) -> list[str]:
        if not (found := first_difference(expected, actual, tolerance)):
            return []
        index, wanted, got = found
        a, b = (excerpts.abridged(w.decode(errors="backslashreplace"))[0] for w in (wanted, got))
        place = [f"Token {index + 1:,} is {b}, and not {a}."] * bool(wanted and got)
        return tokens.miscount(expected, actual) + place + _hint(wanted, got, tolerance)

    return compare


def by_function(file: ProblemFile) -> Compare:
    def compare(given: Given, expected: bytes, actual: bytes) -> list[str]:
        try:
            is_right, _ = file.call("check", host.checked, given.text, expected, actual)
        except Broken as error:
            advice = Broken(f"{error}\nIt must give True or False, however malformed the output.")
            raise advice.on(given, expected=expected, actual=actual) from None
        return [] if is_right else [f"check in {file.path} rejects it."]

    return _distrusted(compare)


def by_program(checker: Program, pool: Pool, scratch: Path) -> Compare:
    paths = [scratch / name for name in ("input", "output", "answer")]

    def compare(given: Given, expected: bytes, actual: bytes) -> list[str]:
        for path, data in zip(paths, (given.data, actual, expected), strict=True):
            path.unlink(missing_ok=True)  # Some file systems flush a file that is overwritten.
            path.write_bytes(data)
        job = helpers.job(checker, [*map(str, paths)], b"", helpers.MAX_SECONDS)
        done = helpers.run(pool, job)
        if done.exit_code not in (0, *_REJECTIONS) or _CRASHED.search(done.stderr):
            raise helpers.failure("checker", job, done).on(given, expected=expected, actual=actual)
        said = " ".join((done.stderr or done.stdout)[:300].decode(errors="replace").split())
        return [f"The checker rejects it{f': {said}' if said else '.'}"] * bool(done.exit_code)

    return _distrusted(compare)


def _distrusted(compare: Compare) -> Compare:
    """A checker that rejects everything must not condemn a solution."""

    def careful(given: Given, expected: bytes, actual: bytes) -> list[str]:
        objections = compare(given, expected, actual)
        if objections and (own := compare(given, expected, expected)):
            words = f"the expected output is itself not accepted. {own[0]}"
            raise Broken(words).on(given, expected=expected)
        return objections

    return careful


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
    a, b = tokens.integers(wanted + b" " + got) or (0, 0) if wanted and got else (0, 0)
    return ["They differ by a multiple of 2^32: overflow?"] * (a != b and (a - b) % 2**32 == 0)
