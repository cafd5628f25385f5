"""Run the tools that build one program: as they are, or in a sandbox."""

import os
import signal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from verify.errors import CannotRun
from verify.running import system
from verify.running.model import MIB, Job, Limits, Program
from verify.running.pool import Pool
from verify.running.recipe import MAX_TOOL_SECONDS, RunTool, run_tool
from verify.running.sandbox import Sandbox

_LIMITS = Limits(MAX_TOOL_SECONDS, 4096 * MIB, 16 * MIB)
# A worker keeps only the end of stderr, and a compiler's first error is the one that matters.
_JOIN_STREAMS = ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh"]
_TICK_SECONDS = 0.1


@contextmanager
def runner(sandbox: Sandbox | None, work: Path, readable: Iterable[str]) -> Iterator[RunTool]:
    """In a sandbox, the tools can write only in `work`, and read only that and `readable`."""
    if not sandbox:
        temporary = {"TMPDIR": str(work.parent)}
        yield lambda command, folder, environment: run_tool(
            command, folder, {**temporary, **environment}
        )
        return
    view = sandbox.view(readable, [work])

    def run(
        command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> tuple[bool, str]:
        name, argv = os.path.basename(command[0]), [*_JOIN_STREAMS, *command]
        tool = Program(name, argv, _LIMITS, str(folder), environment=dict(environment), view=view)
        done = pool.run(Job(tool, b"", _LIMITS, _TICK_SECONDS))
        if done.stopped and len(done.stdout) <= _LIMITS.output_bytes:
            most = f"{_LIMITS.cpu_seconds:.0f} s or {_LIMITS.megabytes} MB"
            raise CannotRun(f"{name} went over its limit of {most}")
        if done.exit_code < 0 and not done.stopped:
            raise CannotRun(f"{name} was killed: {signal.strsignal(-done.exit_code)}")
        return done.exit_code == 0, done.stdout.decode(errors="replace")

    with system.lent_to_confined_programs(str(work)), Pool(1) as pool:
        yield run
