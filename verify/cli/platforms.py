"""Which commands work where."""

import sys

from reference.problem import Refused


def require_posix(command: str) -> None:
    if sys.platform == "win32":
        raise Refused(f"`fxx {command}` runs programs, which needs Linux or macOS: use WSL")
