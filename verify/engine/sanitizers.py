"""Run a failing C or C++ program under the sanitizers, which can name the line at fault."""

from contextlib import suppress

from verify.engine.oracle import Input
from verify.engine.trials import Judge, Task, Trial
from verify.errors import CannotRun, Undecided
from verify.running.model import Instrument, Program
from verify.running.verdicts import Verdict, crash_note, overflowed_its_stack, sanitizer_finding

# The time allowed for the sanitized run of a TLE. The sanitizers make a slow program even slower.
_SLOW_RUN_SECONDS = 1


def sanitized_build(program: Program) -> Program | None:
    """Return a sanitized build, or None if the program is one already or cannot have one."""
    with suppress(CannotRun):
        if program.rebuild and not program.sanitized:
            return program.rebuild(Instrument.UNOPTIMISED_SANITIZERS)
    return None


def sanitized_crash(
    judge: Judge[Input], sanitized: Program | None, test: Input, seconds: float | None = None
) -> Trial[Input] | None:
    """Return the sanitized build's trial if it crashes and reports where or why, or else None."""
    with suppress(CannotRun, Undecided):  # The caller's finding is valid without this run.
        if sanitized:
            ceiling = sanitized.cut_short(seconds) if seconds else None
            (trial,) = judge.attempt([Task(sanitized, test, ceiling)])
            if trial.verdict is Verdict.RE and crash_note(trial.run, sanitized):
                return trial
    return None


def undefined_behaviour(judge: Judge[Input], failure: Trial[Input]) -> Trial[Input] | None:
    """Return the sanitized trial of a TLE's input if undefined behaviour may explain the TLE.

    For example, a write past an array can damage a loop's counter or a lock of the C library.
    """
    if failure.verdict is not Verdict.TLE:
        return None
    sanitized = sanitized_build(failure.program)
    crash = sanitized_crash(judge, sanitized, failure.input, _SLOW_RUN_SECONDS)
    # The sanitizers enlarge every stack frame, so a stack overflow may be their own doing.
    is_real = crash and sanitizer_finding(crash.run) and not overflowed_its_stack(crash.run)
    return crash if is_real else None
