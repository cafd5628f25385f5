"""Call the functions of a problem file, which live in a process of their own."""

import os
import pickle
import select
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any

import verify
from verify.custom import host
from verify.custom.given import Broken
from verify.running import sources

# For any call but that of `solve`.
MAX_SECONDS = 20
_HEED_SECONDS = 0.1
# The current folder is taken off the path, since it may hold a `random.py`.
_START = (
    "import sys; sys.path = [*filter(None, sys.path), sys.argv[1]]; "
    f"from {host.__name__} import main; main(sys.argv[2])"
)


class TooCostly(Broken):
    """A call ran out of time or memory."""


class ProblemFile:
    def __init__(self, path: Path, stop: Event | None = None) -> None:
        self.path, self._stop, self._source = path, stop, sources.read(path)
        self._process: subprocess.Popen[bytes] | None = None
        # The functions that it has, and its settings with their values.
        self.defines: dict[str, int | None] = {}

    def __enter__(self) -> "ProblemFile":
        try:
            self._start()
        except BaseException:
            self._end()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def call(
        self,
        name: str,
        function: Callable[..., object],
        *args: object,
        seconds: float = MAX_SECONDS,
    ) -> tuple[Any, float]:
        """What `function` gives for the file's function of this name, and the CPU time taken."""
        process = self._process or self._start()
        assert process.stdin and process.stdout
        who = f"{self.path}: {name or 'the file'}"
        try:
            pickle.dump((name, function, args, seconds), process.stdin)
            process.stdin.flush()
            while not select.select([process.stdout], [], [], _HEED_SECONDS)[0]:
                if self._stop and self._stop.is_set():
                    raise KeyboardInterrupt
            result, complaint, taken = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            code = process.wait()
            self._end()
            if -code in (signal.SIGPROF, signal.SIGALRM):
                raise TooCostly(f"{who} did not finish in {seconds:.0f} s") from None
            raise Broken(f"{who} ended its process, with code {code}") from None
        if complaint:
            raise (TooCostly if complaint.endswith(host.OUT_OF_MEMORY) else Broken)(complaint)
        return result, taken

    def _start(self) -> "subprocess.Popen[bytes]":
        root = Path(verify.__file__).parent.parent
        self._process = process = subprocess.Popen(
            [sys.executable, "-B", "-u", "-c", _START, root, self.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # So that the order of a set of strings is the same in every run.
            env={**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        self.defines, _ = self.call("", host.load, self._source, str(self.path))
        return process

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with suppress(BrokenPipeError), process:
                pass  # Leaving closes its pipes and waits for it.
