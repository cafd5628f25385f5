"""Time and memory vary from run to run, so only a run well past a limit is taken at its word."""

from dataclasses import replace

from verify.judging.trials import Trial
from verify.judging.verdicts import ran_out_of_memory
from verify.running.model import Limits, Verdict

OVER_A_LIMIT = (Verdict.TLE, Verdict.MLE)
_TIME_MARGIN = 2.0
_MEMORY_MARGIN = 1.25


def ceiling(limits: Limits) -> Limits:
    """How far to let a run go, to tell a clear excess from a borderline one."""
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds * _TIME_MARGIN,
        memory_bytes=int(limits.memory_bytes * _MEMORY_MARGIN),
    )


def load(trial: Trial) -> float:
    """The run's time or memory as a multiple of its limit, whichever is higher."""
    run, limits = trial.run, trial.program.limits
    return max(run.cpu_seconds / limits.cpu_seconds, run.peak_bytes / limits.memory_bytes)


def is_borderline(trial: Trial) -> bool:
    run, far = trial.run, ceiling(trial.program.limits)
    if trial.verdict not in OVER_A_LIMIT or run.stopped or ran_out_of_memory(run):
        return False
    return run.cpu_seconds <= far.cpu_seconds and run.peak_bytes <= far.memory_bytes
