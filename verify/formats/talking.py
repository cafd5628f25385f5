"""Define the `solution` object through which a problem file's `interact` talks to a solution.

`fxx generate` copies this file into packages, so it may use only Python's standard library, and
must run under the Python 3.8 of a judge.
"""

import re
from typing import Callable  # noqa: UP035

_MAX_BYTES = 2**24  # The longest token or line that is read.
_BUFFER_BYTES = 2**16
_INTEGER = re.compile(r"[-+]?[0-9]{1,10000}")
_SPACE, _LINE_END, _NOT_SPACE = re.compile(rb"\s"), re.compile(rb"\n"), re.compile(rb"\S")


class WrongOutput(BaseException):
    """The solution's output is malformed. A user's `except Exception` does not catch this."""


class Talker:
    def __init__(self, read: Callable[[], bytes], write: Callable[[bytes], object]) -> None:
        self._read, self._write = read, write
        self._unread, self._unsent = bytearray(), bytearray()
        self._is_after_a_token = self._has_listened = False

    def read_int(self) -> int:
        if not _INTEGER.fullmatch(token := self._token("an integer")):
            raise WrongOutput(f"it printed `{token[:40]}` where an integer was expected")
        return int(token)

    def read_token(self) -> str:
        return self._token("a token")

    def read_line(self) -> str:
        """Return the rest of the current line, or the next line if a token has finished that."""
        is_after_a_token, self._is_after_a_token = self._is_after_a_token, False
        end = self._find(_LINE_END)
        if not self._unread:
            raise WrongOutput("its output ended where a line was expected")
        line = self._take(end + 1).rstrip("\r\n")
        if is_after_a_token:
            return line.lstrip() or self.read_line()
        return line

    def print(self, *values: object) -> None:
        self._unsent += " ".join(map(str, values)).encode(errors="surrogateescape") + b"\n"
        if len(self._unsent) > _BUFFER_BYTES:
            self._flush()

    def _token(self, wanted: str) -> str:
        del self._unread[: self._find(_NOT_SPACE)]
        if not self._unread:
            raise WrongOutput(f"its output ended where {wanted} was expected")
        self._is_after_a_token = True
        return self._take(self._find(_SPACE))

    def _find(self, pattern: "re.Pattern[bytes]") -> int:
        """Read until the pattern occurs, and return where. At the output's end, return that."""
        self._has_listened, searched = True, 0
        while not (found := pattern.search(self._unread, searched)):
            if (searched := len(self._unread)) > _MAX_BYTES:
                raise WrongOutput(f"it printed a token or a line of over {_MAX_BYTES >> 20} MiB")
            self._flush()
            if not (more := self._read()):
                return searched
            self._unread += more
        return found.start()

    def _take(self, length: int) -> str:
        text = self._unread[:length].decode(errors="replace")
        del self._unread[:length]
        return text

    def _flush(self) -> None:
        if self._unsent:
            self._write(bytes(self._unsent))
            self._unsent.clear()


def talk(
    interact: Callable[[str, Talker], object], text: str, solution: Talker
) -> "tuple[object, bool]":
    """Return the result of `interact`, and whether it has tried to read anything."""
    try:
        return interact(text, solution), solution._has_listened
    finally:
        solution._flush()
