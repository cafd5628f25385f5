"""Read and write HDU 5945's files. An input is a line with T, then T cases as lines `X k t`."""

import re
from collections.abc import Callable, Iterable, Sequence

from reference.problem import MAX_CASES, MAX_VALUE, BadInput, Case, objection

MAX_BYTES = 128 * 2**20
LENIENT_MAX_CASES = 2 * 10**6
LENIENT_MAX_VALUE = 10**18

_TOKEN = re.compile(r"\S+")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_STRAY = r"[^\t-\r -~]"  # Matches any character but printable ASCII and ASCII whitespace.
_NOT_UTF8 = "the text is not UTF-8: save the file as UTF-8"
_MAX_DIGITS = 40


class BadLine(BadInput):
    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(f"{name}, line {line}: {cause}" if name else cause)
        self.line = line
        self.cause = cause


def format_input(cases: Sequence[Case]) -> str:
    return f"{len(cases)}\n" + "".join([f"{x} {k} {t}\n" for x, k, t in cases])


def format_answers(answers: Iterable[int]) -> str:
    return "".join([f"{answer}\n" for answer in answers])


def decode(data: bytes, name: str) -> str:
    """Return the file's text, with LF line ends and without a byte order mark (BOM)."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name}: the file is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadLine(name, line, _NOT_UTF8) from None


def read_answers(data: bytes, name: str) -> bytes:
    """Check that an answer file is ASCII, and strip its BOM. It may be large, so it stays bytes."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if stray := re.search(_STRAY.encode(), data):
        at = stray.start()
        line = 1 + (data.count(b"\n", 0, at) or data.count(b"\r", 0, at))
        character = data[at : at + 4].decode(errors="replace")[0]
        is_text = character != "\ufffd" and b"\0" not in data
        raise BadLine(name, line, f"remove {_describe(character)}" if is_text else _NOT_UTF8)
    return data


def read_input(
    data: bytes,
    name: str,
    *,
    strict: bool = False,
    limits: tuple[int, int] = (MAX_CASES, MAX_VALUE),
    check: Callable[[Case], None] | None = None,
) -> list[Case]:
    r"""Return the file's cases. If `check` raises BadInput for a case, its line number is added.

    With `strict`, T and the values must be within `limits`, and the file must be exactly what
    `format_input` writes. Otherwise any whitespace is accepted, and the lenient limits apply.

    >>> read_input(b"1\r\n\r\n9\t2 1", "a.in")
    [Case(x=9, k=2, t=1)]
    """
    text = decode(data, name)
    max_cases, max_value = limits if strict else (LENIENT_MAX_CASES, LENIENT_MAX_VALUE)
    tokens = _TOKEN.finditer(text)
    token = next(tokens, None)
    if token is None:
        raise BadLine(name, 1, "the file is empty: expected T, the number of cases")
    cases: list[Case] = []
    values: list[int] = []
    try:
        count = _integer(token[0])
        if not 1 <= count <= max_cases:
            raise BadInput(f"T = {count} is out of range: it must be from 1 to {max_cases}")
        for token in tokens:
            values.append(_integer(token[0]))
            if len(cases) == count:
                raise BadInput(f"too many numbers: T = {count}, but more follows the last case")
            if len(values) == 3:
                case = Case(*values)
                if cause := objection(case, max_value):
                    raise BadInput(cause)
                if check:
                    check(case)
                cases.append(case)
                values.clear()
        if len(cases) < count:
            found = 3 * len(cases) + len(values)
            raise BadInput(
                f"too few numbers: T = {count} needs {3 * count} after it, found {found}"
            )
    except BadInput as error:
        line = text.count("\n", 0, token.start()) + 1
        earlier = _miscounted_line(text, token.end()) if _INTEGER.fullmatch(token[0]) else None
        raise BadLine(name, *(earlier or (line, str(error)))) from None
    if strict:
        _require_layout(data, format_input(cases).encode(), name)
    return cases


def _integer(token: str) -> int:
    if not _INTEGER.fullmatch(token):
        raise BadInput(f"{_excerpt(token)} is not an integer{_stray_in(token)}")
    if len(token) > _MAX_DIGITS:
        raise BadInput(f"{_excerpt(token)} is out of range: it has over {_MAX_DIGITS} digits")
    return int(token)


def _miscounted_line(text: str, end: int) -> tuple[int, str] | None:
    """Find a line before `end` with too few or too many numbers. Return (line number, message).

    Such a line shifts all later numbers, so it is the real cause of an error that shows up later.
    """
    lines = (line for line in re.finditer(r"\S.*", text) if line.start() < end)
    for index, line in enumerate(lines):
        found = len(line[0].split(maxsplit=5))
        if found == (3 if index else 1):
            continue
        if found > 5 or sum(1 for _ in _TOKEN.finditer(text)) % 3 == 1:
            return None  # The file is not one case per line, or its total count of numbers fits.
        number = text.count("\n", 0, line.start()) + 1
        if index:
            amount = "few" if found < 3 else "many"
            return number, f"too {amount} numbers: expected the three of X k t, found {found}"
        if found == 3:
            return number, "the T line is missing: put the number of cases before the first case"
        return None
    return None


def _require_layout(data: bytes, exact: bytes, name: str) -> None:
    expected_lines = [*exact.splitlines(keepends=True), b""]
    position = 0
    for number, expected in enumerate(expected_lines, 1):
        found = b"".join(data[position : position + 100].splitlines(keepends=True)[:1])
        if found != expected:
            raise BadLine(name, number, _layout_fault(found.decode(errors="replace"), expected))
        position += len(found)


def _layout_fault(found: str, expected: bytes) -> str:
    if found.startswith("\ufeff"):
        return "the file starts with a byte order mark (BOM): save it without one"
    if "\r" in found:
        return "the line ends with CRLF or CR: save the file with LF line ends"
    if found.isspace():
        return "a blank line: remove it"
    if found == expected.decode().rstrip():
        return "the last line has no newline: add one"
    return f"expected exactly {expected.decode()!r}, found {_excerpt(found)}{_stray_in(found)}"


def _excerpt(text: str) -> str:
    return repr(text[:30]) + ("..." if len(text) > 30 else "")


def _stray_in(text: str) -> str:
    stray = re.search(_STRAY, text)
    return f": it holds {_describe(stray[0])}" if stray else ""


def _describe(character: str) -> str:
    from unicodedata import name  # Only errors need it.

    control = f"Ctrl-{chr(ord(character) + 64)}" if character < " " else "no name"
    return f"the character U+{ord(character):04X} ({name(character, control)})"
