"""Judge one run of a program, and say why. Pure: starts no process and reads no file."""

import re
import signal
from enum import Enum

from verify.judging import crashes
from verify.running.model import MIB, Limits, Program, Run

_OUT_OF_MEMORY = re.compile(rb"MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed")
_STACK_OVERFLOW = re.compile(rb"stack-overflow|overflowed its stack")


class Verdict(str, Enum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    RE = "RE"
    OLE = "OLE"


def verdict_of(run: Run, limits: Limits, output_is_right: bool) -> Verdict:
    """The first rule that the run breaks."""
    # A program stopped at a limit also dies by a signal, so limits come before crashes.
    if len(run.stdout) > limits.output_bytes:
        return Verdict.OLE
    if run.peak_bytes > limits.memory_bytes or ran_out_of_memory(run):
        return Verdict.MLE
    if run.cpu_seconds > limits.cpu_seconds or run.stopped:
        return Verdict.TLE
    if run.exit_code:
        return Verdict.RE
    return Verdict.AC if output_is_right else Verdict.WA


def ran_out_of_memory(run: Run) -> bool:
    """Whether an allocation was refused, as the JVM does before its resident memory is over."""
    return run.exit_code != 0 and bool(_OUT_OF_MEMORY.search(run.stderr))


def symptoms(verdict: Verdict, run: Run, program: Program) -> list[str]:
    """How the run broke a limit or crashed."""
    limits = program.limits
    at_least = "It was stopped after using" if run.stopped else "It used"
    match verdict:
        case Verdict.OLE:
            return [f"It printed over {limits.output_bytes / MIB:.0f} MB: debug text, or a loop?"]
        case Verdict.MLE if run.peak_bytes <= limits.memory_bytes:
            return [f"An allocation failed; the limit is {limits.memory_bytes / MIB:.0f} MB."]
        case Verdict.MLE:
            used, limit = run.peak_bytes / MIB, limits.memory_bytes / MIB
            return [f"{at_least} {used:.0f} MB; the limit is {limit:.0f} MB."]
        case Verdict.TLE:
            used, limit = run.cpu_seconds * 1000, limits.cpu_seconds * 1000
            if used > limit:
                return [f"{at_least} {used:.0f} ms of CPU time; the limit is {limit:.0f} ms."]
            return [
                f"It was still running after {limits.own_seconds:.1f} s, with only {used:.0f} ms "
                "of CPU time used: it sleeps or waits."
            ]
        case Verdict.RE:
            return [_death(run, program), *crash_note(run, program), *stack_note(run, program)]
    return []


def crash_note(run: Run, program: Program) -> list[str]:
    line = crashes.line_of(run, program)
    if program.sanitized and (finding := crashes.finding(run)):
        return [f"The sanitizers stop it{f' at {line}' if line else ''}: {finding}."]
    return [f"It crashes at {line}."] if line else []


def stack_note(run: Run, program: Program) -> list[str]:
    """A warning, if the crash may be this machine's doing."""
    overflowed = _signal(run, program) == signal.SIGSEGV or bool(_STACK_OVERFLOW.search(run.stderr))
    if not (run.stack_cap and run.stack_cap < program.limits.memory_bytes and overflowed):
        return []
    return [
        f"This machine caps the stack at {run.stack_cap / MIB:.3g} MB (ulimit -s), where a judge "
        f"may allow {program.limits.megabytes} MB. If it recurses deeply, raise the cap and retry."
    ]


def _death(run: Run, program: Program) -> str:
    if (number := _signal(run, program)) in set(signal.Signals):
        return f"It was killed by {signal.Signals(number).name} ({signal.strsignal(number)})."
    return f"It exited with code {run.exit_code}."


def _signal(run: Run, program: Program) -> int:
    # A shell reports its child's death by signal n as 128 + n.
    return run.exit_code - 128 if program.via_shell and run.exit_code > 128 else -run.exit_code
