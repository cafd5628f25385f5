"""Estimate how a slow solution's time grows, by timing it on smaller inputs of the same shape."""

from collections.abc import Iterable
from contextlib import suppress
from math import log

from verify.custom.inputs import TestInput
from verify.engine.trials import Judge, Task, Trial
from verify.errors import GeneratorFailed, Undecided

# The run on the smallest input counts as the program's start-up time.
_LEAST_SECONDS = 0.02  # A run must take this much longer than start-up to be measurable.
_ENOUGH_SECONDS = 0.3  # Once a run takes this much longer than start-up, no larger input is needed.
_MOST_SECONDS = 3  # The time limit for each run.


def in_words(
    judge: Judge[TestInput], slow: Trial[TestInput], smaller: Iterable[tuple[int, TestInput]]
) -> list[str]:
    """Return a note on the growth, or [] if too few of the (size, input) pairs can be timed."""
    program, times = slow.program, list[tuple[int, float]]()
    with suppress(GeneratorFailed, Undecided):  # The failure can be reported without this note.
        for size, test in smaller:
            ((_, run),) = judge.run([Task(program, test, program.cut_short(_MOST_SECONDS))])
            if run.exit_code:
                break
            times.append((size, run.cpu_seconds))
            if run.cpu_seconds > times[0][1] + _ENOUGH_SECONDS and len(times) > 2:
                break
    if len(times) < 3:
        return []
    (_, start), (small, faster), (large, slower) = times[0], *times[-2:]
    if faster < start + _LEAST_SECONDS or slower <= faster:
        return []
    power = log((slower - start) / (faster - start), large / small)
    measured = f"{faster * 1000:,.0f} ms at size {small:,}, {slower * 1000:,.0f} ms at {large:,}"
    return [f"On this shape, time grows about as size^{power:.1f}: {measured}."]
