"""Run a program on many inputs while paying its start-up cost only once.

A fork server is a little code that fxx builds into the program (see languages/fork_server.c). It
prints `!` once it is ready. It then reads the inputs from stdin, each after a line with its size in
bytes, and forks the program for each input. Java uses a warm JVM instead, which reloads the
program's classes. After each output the server prints a marker with the run's costs. It exits at
the first run that fails. Otherwise it waits for more inputs, for as long as the pool is open.

The variable FXX_FORK_SERVER turns the server on, and names its `Mode`.

Judges do not run programs this way, so the fork server only filters. Callers run any test that
fails here again normally, and that run gives the verdict.
"""

import re
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from math import inf
from typing import NamedTuple

from verify.errors import CannotRun, Undecided
from verify.running import system
from verify.running.model import MIB, Job, Limits, Program
from verify.running.pool import Pool, Resident
from verify.running.threads import check_interrupt

# The marker holds CPU microseconds, peak memory and `Outcome.steps`.
_MARKER = re.compile(rb"\0fxx (\d+) (\d+) (\d+)\n")
_COVERED = re.compile(rb"\0covered ([0-9a-f]*)\0")
# Memory allowed beyond the program's own limit, for the garbage that builds up in a warm JVM.
_SPARE_BYTES = 256 * MIB
_OUTPUT_BYTES = 16 * MIB
_MAX_STARTS = 3
_FEW_INPUTS, _FEW_BYTES = 16, 2**12  # For so little work, starting a second server does not pay.
_WARMING_SECONDS = 5  # The extra patience with a new server, which may have libraries to load.
_LONGEST_MARKER = 80
# Check a server's limits rarely: a check is slow, and the markers already report each run's costs.
_TICK_SECONDS = 0.05


class Mode(Enum):
    STDIN = "stdin"
    # Each input replaces the program's last argument, as a generator's seed does.
    ARGUMENT = "argument"
    # A run that fails has an outcome too, with its exit code as `steps`. This suits a validator.
    EXIT_CODES = "codes"


class Outcome(NamedTuple):
    stdout: bytes
    cpu_seconds: float
    peak_bytes: int = 0
    # The number of basic blocks executed, if the program was built with Instrument.STEP_COUNT.
    steps: int = 0

    @property
    def coverage(self) -> bytes:
        """Return a 16-bit code for each branch and comparison outcome seen: see coverage.c."""
        report = _COVERED.search(self.stdout)
        return bytes.fromhex(report[1].decode()) if report else b""


def run(
    pool: Pool,
    program: Program,
    inputs: Sequence[bytes],
    seconds: float,
    patience: float | None = None,
    mode: Mode = Mode.STDIN,
) -> list[Outcome | None]:
    """Return the outcome of each input, or None if its run failed or was never reached.

    Each of the pool's fork servers runs a share of the inputs, for about `seconds` of CPU time.
    If a run fails, or lasts over `patience` seconds, a new server goes on with the next input.
    With no inputs, this only starts a server, so that it gets ready during other work.
    """
    results: list[Outcome | None] = [None] * len(inputs)
    if not program.fork_server_argv:
        return results
    residents = pool.residents(_job(program, mode))
    if len(inputs) <= _FEW_INPUTS and sum(map(len, inputs)) <= _FEW_BYTES:
        residents = [residents[0], *(other for other in residents[1:] if other.is_warm)]
    # Deal the inputs round-robin, so that the shares take equally long even if the inputs grow.
    shares = [
        _Share(resident, [*enumerate(inputs)][start :: len(residents)], results, seconds)
        for start, resident in enumerate(residents)
    ]
    try:
        with suppress(CannotRun, Undecided):  # If the error is real, a normal run raises it too.
            for resident in () if inputs else residents:
                resident.launch()
            while busy := [share for share in shares if share.goes_on()]:
                check_interrupt()
                writers = (share.server.stdin for share in busy if share.unsent)
                ready = system.ready((share.server.stdout for share in busy), writers)
                for share in busy:
                    warming = 0 if share.server.is_warm else _WARMING_SECONDS
                    share.advance(ready, (patience or seconds) + warming)
    finally:
        for share in shares:
            if share.waiting:  # Its late outputs would be taken for those of the next call.
                share.server.stop()
    return results


def _job(program: Program, mode: Mode) -> Job:
    ceiling = Limits(inf, program.limits.memory_bytes + _SPARE_BYTES, _OUTPUT_BYTES)
    argv, environment = (
        program.fork_server_argv or [],
        program.environment | {"FXX_FORK_SERVER": mode.value},
    )
    server = replace(program, argv=argv, environment=environment, limits=ceiling)
    return Job(server, b"", ceiling, _TICK_SECONDS)


class _Share:
    """The inputs that one server has to run, each with its index in `results`."""

    def __init__(
        self,
        server: Resident,
        inputs: Sequence[tuple[int, bytes]],
        results: list[Outcome | None],
        seconds: float,
    ) -> None:
        self.server, self.waiting, self._results = server, deque(inputs), results
        self._seconds_left, self._starts, self._is_started = seconds, 0, False
        self.unsent, self._output, self._last_outcome_at = bytearray(), bytearray(), 0.0

    def goes_on(self) -> bool:
        """Return whether there is work left, and start a server for it if necessary."""
        if not self.waiting or self._seconds_left < 0:
            return False
        if not self._is_started and self._starts < _MAX_STARTS:
            self.server.launch()
            self._starts, self._is_started = self._starts + 1, True
            self.unsent = bytearray().join(
                b"%d\n%b" % (len(data), data) for _, data in self.waiting
            )
            self._output, self._last_outcome_at = bytearray(), time.monotonic()
        return self._is_started

    def advance(self, ready: set[int], patience: float) -> None:
        """Use the pipes that are ready. Skip the current input if its run has failed or hangs."""
        if self.server.stdin in ready:
            del self.unsent[: self.server.write(self.unsent)]
        has_ended = self.server.stdout in ready and not self._read()
        is_late = time.monotonic() > self._last_outcome_at + patience
        if self.waiting and (has_ended or is_late or len(self._output) > _OUTPUT_BYTES):
            self.server.stop()
            self.waiting.popleft()
            self._is_started = False

    def _read(self) -> bool:
        start, done = max(0, len(self._output) - _LONGEST_MARKER), 0
        was_warm, piece = self.server.is_warm, self.server.read()
        self._output += piece if was_warm else piece[1:]
        if not was_warm:
            self._last_outcome_at = time.monotonic()
        for marker in [*_MARKER.finditer(self._output, start)][: len(self.waiting)]:
            micros, peak, steps = map(int, marker.groups())
            output, done = bytes(self._output[done : marker.start()]), marker.end()
            outcome = Outcome(output, micros / 1e6, peak * system.MAXRSS_UNIT, steps)
            self._results[self.waiting.popleft()[0]] = outcome
            self._seconds_left -= outcome.cpu_seconds
            self._last_outcome_at = time.monotonic()
        del self._output[:done]
        return bool(piece)
