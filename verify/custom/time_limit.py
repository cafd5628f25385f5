"""Derive the time limit of a package that states none, from the runs of its accepted solutions."""

import json
import math
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from verify.custom.inputs import TestInput, as_input
from verify.custom.package import JuryPrograms
from verify.engine.trials import Judge, Task
from verify.errors import CannotRun
from verify.formats.settings import Settings
from verify.formats.stored import StoredTest
from verify.running import cache
from verify.running.model import MIB, DefaultLimits, Limits, Program
from verify.running.threads import Progress

# An accepted solution that needs more seconds than this for one test is treated as broken.
_MAX_SECONDS = 30
_ADVICE = "pass --time-limit"


@dataclass(frozen=True)
class TimeLimit:
    # None if no accepted solution could be timed.
    seconds: float | None
    note: str
    # Why the jury's real limit may be higher than this one, or "" if there is no such doubt.
    doubt: str = ""
    # The limit for Python. It can be higher if the jury's solutions had to run without PyPy.
    python_seconds: float | None = None

    def applied(self, limits: DefaultLimits) -> DefaultLimits:
        def changed(old: Limits, seconds: float | None) -> Limits:
            return replace(old, cpu_seconds=seconds or old.cpu_seconds, time_doubt=self.doubt)

        usual, java = changed(limits.usual, self.seconds), changed(limits.java, self.seconds)
        return DefaultLimits(usual, java, changed(usual, self.python_seconds))


def derive(
    package: JuryPrograms,
    settings: Settings,
    tests: Sequence[StoredTest],
    judge: Judge[TestInput],
    progress: Progress,
) -> TimeLimit:
    """Return the slowest accepted run's time, multiplied and rounded up as the package says."""
    assert settings.timing
    multiplier, resolution = settings.timing
    programs = package.programs
    names = [name for name in programs.accepted if programs.submissions[name].sets_time_limit]
    builds = {name: package.build(name) for name in names}
    # A package often repeats a test in several groups.
    distinct = {sha256(test.input.data).hexdigest(): test for test in tests} if names else {}
    times, without_pypy, doubt = dict[str, float](), dict[str, float](), ""
    for done, (name, built) in enumerate(builds.items()):
        progress(f"timing {name} for the time limit", done / len(builds))
        try:
            program = built.result()
            seconds = _cached_seconds(program, distinct, settings.megabytes or 0, judge)
        except (CannotRun, OSError) as error:
            cause = package.short_message(error)
            doubt = doubt or f"the time limit leaves out {name} ({cause}): {_ADVICE}"
        else:
            (without_pypy if program.limits.time_doubt else times)[name] = seconds
            lack = program.limits.time_doubt and f"the time limit depends on {name}, and "
            doubt = doubt or lack + program.limits.time_doubt

    def limit(seconds: float) -> float:
        return max(1, math.ceil(round(seconds * multiplier / resolution, 6))) * resolution

    if not (all_times := times | without_pypy):
        doubt = doubt or f"the package has no time limit and no accepted solution: {_ADVICE}"
        note = "The package states no time limit, and none can be derived, so the default is used."
        return TimeLimit(None, note, doubt)
    slowest = max(times or all_times, key=all_times.__getitem__)
    seconds, for_python = limit(max(times.values(), default=0)), limit(max(all_times.values()))
    shown = seconds if times else for_python
    note = (
        f"The package states no time limit, so it is {shown:g} s: {multiplier:g} times the "
        f"{all_times[slowest]:.2f} s of {slowest}, the slowest accepted solution here, rounded up."
    )
    if for_python > seconds:
        note += f" Without PyPy, Python gets {for_python:g} s, and other languages {seconds:g} s."
    # CPython is slower than PyPy, so if its runs did not raise the limit, PyPy's would not either.
    is_certain = len(all_times) == len(names) and for_python == seconds
    return TimeLimit(seconds, note, "" if is_certain else doubt, for_python)


def _cached_seconds(
    program: Program, tests: dict[str, StoredTest], megabytes: int, judge: Judge[TestInput]
) -> float:
    def fill(folder: Path) -> list[Path]:
        seconds = max(_timed(program, [*tests.values()], megabytes, judge), default=0)
        (folder / "seconds.json").write_text(json.dumps(seconds))
        return []

    # `argv` contains a hash of the sources. Machines may share a cache, so add the host name.
    key = "time", program.argv, program.links, sorted(tests), platform.node()
    return float(json.loads((cache.entry(repr(key), fill) / "seconds.json").read_bytes()))


def _timed(
    program: Program, tests: Sequence[StoredTest], megabytes: int, judge: Judge[TestInput]
) -> Iterator[float]:
    memory = max(program.limits.memory_bytes, 2 * megabytes * MIB)
    ceiling = replace(program.limits, cpu_seconds=_MAX_SECONDS, memory_bytes=memory)
    for task, run in judge.run(Task(program, as_input(test), ceiling) for test in tests):
        if run.stopped or run.exit_code:
            raise CannotRun(f"it {'is stopped' if run.stopped else 'crashes'} on {task.input.file}")
        yield run.cpu_seconds
