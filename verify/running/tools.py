"""Run the compilers and other tools that build a program, either directly or in a sandbox."""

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
# Redirect stderr to stdout: a Run holds only the end of stderr, but the first error matters most.
_JOIN_STREAMS = ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh"]
_TICK_SECONDS = 0.1


@contextmanager
def runner(sandbox: Sandbox | None, work: Path, readable: Iterable[str]) -> Iterator[RunTool]:
    """Yield a function that runs a tool and returns whether it succeeded and what it printed.

    In a sandbox, a tool can write to `work`, and can also read `readable` and the system's folders.
    """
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
        result = pool.run(Job(tool, b"", _LIMITS, _TICK_SECONDS))
        if result.stopped and len(result.stdout) <= _LIMITS.output_bytes:
            limit = f"{_LIMITS.cpu_seconds:.0f} s or {_LIMITS.megabytes} MB"
            raise CannotRun(f"{name} went over its limit of {limit}")
        if result.exit_code < 0 and not result.stopped:
            raise CannotRun(f"{name} was killed: {signal.strsignal(-result.exit_code)}")
        return result.exit_code == 0, result.stdout.decode(errors="replace")

    with system.lent_to_confined_programs(str(work)), Pool(1) as pool:
        yield run
