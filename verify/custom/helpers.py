"""Run the problem's own programs: its reference, its generator and its checker."""

from collections.abc import Sequence
from dataclasses import replace

from verify import excerpts
from verify.custom.given import Broken
from verify.running.model import MIB, CannotRun, Job, Limits, Program, Run
from verify.running.pool import Pool
from verify.running.verdicts import Verdict, symptoms

LIMITS = Limits(cpu_seconds=60, memory_bytes=1024 * MIB, output_bytes=32 * MIB)
MAX_SECONDS = 20
_STDERR_LINES = 5


def job(program: Program, args: Sequence[str], stdin: bytes, seconds: float) -> Job:
    called = replace(program, argv=[*program.argv, *args])
    return Job(called, stdin, replace(program.limits, cpu_seconds=seconds))


def run(pool: Pool, job: Job) -> Run:
    """The pool is not the solution's, whose runs this would cancel."""
    try:
        ((_, done),) = pool.map([(None, job)])
    except CannotRun as error:
        raise Broken(str(error)) from None
    return done


def failure(role: str, job: Job, done: Run) -> Broken:
    """For a run that crashed or passed a limit."""
    program, limits = job.program, job.ceiling
    if done.stopped or not done.exit_code:
        most = f"{limits.cpu_seconds:.0f} s, {limits.megabytes} MB"
        output = f"{limits.output_bytes // MIB} MB of output"
        return Broken(f"the {role} {program.name} is over its limit of {most} or {output}.")
    lines = [f"the {role} {program.name} failed.", *symptoms(Verdict.RE, done, program)]
    if not program.sanitized and (said := done.stderr.decode(errors="replace").strip()):
        lines += [f"  {line}" for line in excerpts.abridged(said)[-_STDERR_LINES:]]
    return Broken("\n".join(lines))
