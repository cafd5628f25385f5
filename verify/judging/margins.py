"""Time and memory vary from run to run, so only a run well past a limit is taken at its word."""

from dataclasses import replace

from verify.judging.problem import Input
from verify.judging.trials import Judge, Task, Trial
from verify.judging.verdicts import Verdict, ran_out_of_memory
from verify.running.model import Limits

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


def load(trial: Trial[Input]) -> float:
    """The run's time or memory as a multiple of its limit, whichever is higher."""
    run, limits = trial.run, trial.program.limits
    # Rounded, so that among near equals the earliest and simplest input stays.
    return round(max(run.cpu_seconds / limits.cpu_seconds, run.peak_bytes / limits.memory_bytes), 1)


def is_borderline(trial: Trial[Input]) -> bool:
    run, far = trial.run, ceiling(trial.program.limits)
    if trial.verdict not in OVER_A_LIMIT or run.stopped or ran_out_of_memory(run):
        return False
    return run.cpu_seconds <= far.cpu_seconds and run.peak_bytes <= far.memory_bytes


def repeats(judge: Judge[Input], trial: Trial[Input]) -> bool:
    """Whether reruns all fail the same way. Each has the pool to itself."""
    slow = trial.run.stopped or trial.run.cpu_seconds > 0.1
    reruns = 3 if is_borderline(trial) else 1 if slow else 8
    task = Task(trial.program, trial.input)
    return all(next(judge.attempt([task])).verdict is trial.verdict for _ in range(reruns))
