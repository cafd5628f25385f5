"""Run a program on many inputs for the price of one start.

A pack is each input after a line with its size. A few lines that are built in with the program
fork it for each input, or in Java load its classes afresh. After each output they print a mark with
the run's costs, and they end at the first run that fails. This is not how a judge runs a program,
so an outcome may clear an input or point to it, and never gives a verdict.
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

_MARK = re.compile(rb"\0fxx (\d+) (\d+) (\d+)\n")
_COVERED = re.compile(rb"\0covered ([0-9a-f]*)\0")
# Beyond the program's own limit, for a JVM's garbage.
_SPARE_BYTES = 256 * MIB
_OUTPUT_BYTES = 16 * MIB
# A pack that ends early is started again after the input that ended it, if it got anywhere.
_STARTS = 3
# To look at several processes is slow, and nothing is measured by it.
_TICK_SECONDS = 0.05


class Outcome(NamedTuple):
    stdout: bytes
    cpu_seconds: float
    peak_bytes: int = 0
    # The basic blocks that it ran, in a build that counts them.
    steps: int = 0

    @property
    def coverage(self) -> bytes:
        """From a build for coverage, a 16-bit number for each thing that the run did."""
        found = _COVERED.search(self.stdout)
        return bytes.fromhex(found[1].decode()) if found else b""


def run(
    pool: Pool, program: Program, inputs: Sequence[bytes], seconds: float
) -> list[Outcome | None]:
    """One pack to a worker, for so long at most. None where a run failed or was not reached."""
    found: list[Outcome | None] = [None] * len(inputs)
    memory = program.limits.memory_bytes + _SPARE_BYTES
    ceiling = Limits(seconds + program.start_seconds, memory, _OUTPUT_BYTES)
    environment = program.environment | {"FXX_FORK_SERVER": "1"}
    packed = replace(
        program, argv=program.fork_server_argv or [], environment=environment, limits=ceiling
    )
    # Dealt in turn, so that the packs take about as long even if the inputs grow.
    shares = [range(start, len(inputs), pool.size) for start in range(pool.size)]
    with suppress(CannotRun, Undecided):  # If the trouble is real, a plain run will meet it.
        for _ in range(_STARTS if program.fork_server_argv else 0):
            jobs = [
                (s, Job(packed, _pack([inputs[i] for i in s]), ceiling, _TICK_SECONDS))
                for s in shares
                if s
            ]
            shares = []
            for share, done in pool.map(jobs):
                outcomes = _outcomes(done.stdout)[: len(share)]
                for index, outcome in zip(share, outcomes, strict=False):
                    found[index] = outcome
                shares += [share[len(outcomes) + 1 :]] if outcomes else []
    return found


def _outcomes(stdout: bytes) -> list[Outcome]:
    parts = iter(_MARK.split(stdout))
    return [
        Outcome(output, int(micros) / 1e6, int(peak) * system.MAXRSS_UNIT, int(steps))
        for output, micros, peak, steps in zip(parts, parts, parts, parts, strict=False)
    ]


def _pack(inputs: Sequence[bytes]) -> bytes:
    return b"".join(b"%d\n%b" % (len(each), each) for each in inputs)
