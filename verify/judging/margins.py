"""Time and memory vary from run to run, so only a run well past a limit is taken at its word."""

from dataclasses import replace

from verify.judging.problem import Input
from verify.judging.trials import Judge, Task, Trial
from verify.judging.verdicts import Verdict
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
    """Whether the run's one fault is a narrow excess, so that it could pass another time."""
    run, far = trial.run, ceiling(trial.program.limits)
    if trial.verdict not in OVER_A_LIMIT or run.exit_code or not trial.output_is_right:
        return False
    return run.cpu_seconds <= far.cpu_seconds and run.peak_bytes <= far.memory_bytes


def deviation(judge: Judge[Input], trial: Trial[Input]) -> Trial[Input] | None:
    """The first rerun with another verdict, if there is one. Each has the pool to itself."""
    slow = trial.run.stopped or trial.run.cpu_seconds > 0.1
    count = 3 if is_borderline(trial) else 1 if slow else 8
    reruns = (next(judge.attempt([Task(trial.program, trial.input)])) for _ in range(count))
    return next((rerun for rerun in reruns if rerun.verdict is not trial.verdict), None)
