"""Find compilers and runtimes, and run them."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

from verify.running.model import CannotRun, MissingTool

_MAX_SECONDS = 300
_TICKS_A_SECOND = 10


def find(variable: str | None, *names: str) -> list[str]:
    """The command that the environment variable holds, or else the first name on the PATH."""
    chosen = words(variable) if variable else []
    for name in chosen[:1] or names:
        if path := shutil.which(name):
            return [os.path.abspath(path), *chosen[1:]]
    if chosen:
        raise MissingTool(f"{chosen[0]}, which {variable} names, is not on the PATH")
    raise MissingTool(f"{names[0]} is not on the PATH: install it")


def words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise MissingTool(f"{variable} cannot be split into words: {error}") from None


def run(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], stop: Event | None = None
) -> tuple[bool, str]:
    """Whether the tool succeeded, and its words. Ctrl-C reaches other threads only by `stop`."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as tool:
        try:
            for _ in range(_MAX_SECONDS * _TICKS_A_SECOND):
                if stop and stop.is_set():
                    break
                with suppress(subprocess.TimeoutExpired):
                    said = tool.communicate(timeout=1 / _TICKS_A_SECOND)[0]
                    return tool.returncode == 0, said.decode(errors="replace")
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(tool.pid, signal.SIGKILL)
    raise CannotRun(f"{command[0]} did not finish in {_MAX_SECONDS} s")
