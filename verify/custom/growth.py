"""Say how a slow solution's time grows with the size of one shape of input."""

from collections.abc import Iterable
from contextlib import suppress
from math import log

from verify.custom.inputs import TestInput
from verify.engine.trials import Judge, Task, Trial
from verify.errors import GeneratorFailed, Undecided

# Beyond the program's start: long enough to measure, and long enough to stop at.
_LEAST_SECONDS, _ENOUGH_SECONDS, _MOST_SECONDS = 0.02, 0.3, 3


def in_words(
    judge: Judge[TestInput], slow: Trial[TestInput], smaller: Iterable[tuple[int, TestInput]]
) -> list[str]:
    """From inputs by their sizes, rising. Nothing, unless two of them can be timed."""
    program, times = slow.program, list[tuple[int, float]]()
    with suppress(GeneratorFailed, Undecided):  # The fault stands without its reason.
        for size, given in smaller:
            ((_, run),) = judge.run([Task(program, given, program.cut_short(_MOST_SECONDS))])
            if run.exit_code:
                break
            times.append((size, run.cpu_seconds))
            if run.cpu_seconds > times[0][1] + _ENOUGH_SECONDS and len(times) > 2:
                break
    if len(times) < 3:
        return []
    (_, start), (small, quick), (large, late) = times[0], *times[-2:]
    if quick < start + _LEAST_SECONDS or late <= quick:
        return []
    power = log((late - start) / (quick - start), large / small)
    measured = f"{quick * 1000:,.0f} ms at {small:,}, and {late * 1000:,.0f} ms at {large:,}"
    return [f"On this shape, time grows about as size^{power:.1f}: {measured}."]
