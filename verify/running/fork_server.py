"""Run a program on many inputs while paying its start-up cost only once.

A fork server is a little code that fxx builds into the program (see languages/fork_server.c). It
reads the inputs from stdin, each after a line with its size in bytes, and forks the program for
each input. Java uses a warm JVM instead, which reloads the program's classes. After each output the
server prints a marker with the run's costs. It exits at the first run that fails.

Judges do not run programs this way, so the fork server only filters. Callers run any test that
fails here again normally, and that run gives the verdict.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verify.errors import CannotRun, Undecided
from verify.running import system
from verify.running.model import MIB, Job, Limits, Program
from verify.running.pool import Pool

# The marker holds CPU microseconds, peak memory and `Outcome.steps`.
_MARKER = re.compile(rb"\0fxx (\d+) (\d+) (\d+)\n")
_COVERED = re.compile(rb"\0covered ([0-9a-f]*)\0")
# Memory allowed beyond the program's own limit, for the garbage that builds up in a warm JVM.
_SPARE_BYTES = 256 * MIB
_OUTPUT_BYTES = 16 * MIB
_MAX_STARTS = 3
# Check a server's limits rarely: a check is slow, and the markers already report each run's costs.
_TICK_SECONDS = 0.05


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
    pool: Pool, program: Program, inputs: Sequence[bytes], seconds: float
) -> list[Outcome | None]:
    """Return the outcome of each input, or None if its run failed or was never reached.

    Each worker runs one fork server on its share of the inputs, for at most `seconds`. If a server
    finishes some inputs and then stops, a new one skips the next input and goes on with the rest.
    """
    results: list[Outcome | None] = [None] * len(inputs)
    memory = program.limits.memory_bytes + _SPARE_BYTES
    ceiling = Limits(seconds + program.start_seconds, memory, _OUTPUT_BYTES)
    environment = program.environment | {"FXX_FORK_SERVER": "1"}
    argv = program.fork_server_argv or []
    server = replace(program, argv=argv, environment=environment, limits=ceiling)

    def job_for(share: range) -> Job:
        stdin = b"".join(b"%d\n%b" % (len(inputs[i]), inputs[i]) for i in share)
        return Job(server, stdin, ceiling, _TICK_SECONDS)

    # Deal the inputs round-robin, so that the shares take equally long even if the inputs grow.
    shares = [range(start, len(inputs), pool.size) for start in range(pool.size)]
    with suppress(CannotRun, Undecided):  # If the error is real, a normal run will raise it too.
        for _ in range(_MAX_STARTS if argv else 0):
            jobs = [(share, job_for(share)) for share in shares if share]
            shares = []
            for share, server_run in pool.map(jobs):
                outcomes = _parse_outcomes(server_run.stdout)[: len(share)]
                for index, outcome in zip(share, outcomes, strict=False):
                    results[index] = outcome
                shares += [share[len(outcomes) + 1 :]] if outcomes else []
    return results


def _parse_outcomes(stdout: bytes) -> list[Outcome]:
    parts = iter(_MARKER.split(stdout))
    return [
        Outcome(output, int(micros) / 1e6, int(peak) * system.MAXRSS_UNIT, int(steps))
        for output, micros, peak, steps in zip(parts, parts, parts, parts, strict=False)
    ]
