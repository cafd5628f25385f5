"""Guess whether two failures come from the same bug, using only inputs and outputs.

A failing input's "trigger" is what it seems to need to show the bug: length, large values, or
neither. Failures with different triggers count as different bugs.
"""

from collections.abc import Hashable, Sequence

from verify.custom.inputs import SMALL, FromSeed, TestInput
from verify.engine.trials import OVER_A_LIMIT, Finding, Judge, Task, Trial
from verify.running.model import Program
from verify.running.verdicts import Verdict
from verify.text import OUTPUT_START

# An input is long if it has over _LONG tokens, and a value is large if it is over _LARGE_VALUE.
_LONG, _LARGE_VALUE = 100, 1000
_LARGE_VALUES = "large values"
_PROBES = 100  # `behaviour` runs a program on at most this many inputs.
_PROBE_SECONDS = 0.5  # The time limit for each of those runs.
_MAX_HANGS = 3  # `behaviour` stops after this many timeouts.


def _trigger(test: TestInput) -> str:
    if test.weight > _LONG:
        return "length"
    return _LARGE_VALUES if test.magnitude > _LARGE_VALUE else ""


def pieces(test: TestInput, actual: bytes | None) -> list[tuple[Hashable, TestInput]]:
    """Return [(key, test)]. A search treats failures with equal keys as the same bug."""
    # Known bugs also fail on large values. With the length in the key, they hide fewer new ones.
    length = test.weight.bit_length() if _trigger(test) == _LARGE_VALUES else 0
    return [((_trigger(test), length), test)]


def is_same(known: Finding[TestInput], new: Finding[TestInput]) -> bool:
    if known.line or new.line:
        return known.line == new.line
    a, b = known.trial, new.trial
    if (a.verdict, a.run.exit_code) != (b.verdict, b.run.exit_code):
        return False
    # Ignore the new trigger if it may be chance: the input is near a threshold, or from a seed.
    weight, magnitude = b.input.weight, b.input.magnitude
    is_near = weight < 4 * _LONG if weight > _LONG else _LARGE_VALUE < magnitude < 9 * _LARGE_VALUE
    return is_near or isinstance(b.input.origin, FromSeed) or _trigger(a.input) == _trigger(b.input)


def signature(trial: Trial[TestInput]) -> Hashable:
    """Return a value that is equal for programs that fail on the same input in the same way."""
    if trial.verdict in OVER_A_LIMIT:
        # A long input is left out, since the size at which a limit is hit depends on the machine.
        return trial.verdict, trial.input.text if trial.input.weight <= _LONG else ""
    output = trial.run.stdout[:OUTPUT_START].split() if trial.verdict is Verdict.WA else []
    return trial.verdict, hash(trial.input), *output


def behaviour(judge: Judge[TestInput], program: Program, inputs: Sequence[TestInput]) -> Hashable:
    """Return a hash of which small inputs the program fails, and of its wrong outputs on them."""
    small = [test for test in inputs if len(test.text) <= SMALL]
    probes = small[:: len(small) // (_PROBES + 1) + 1]
    ceiling, failures, hangs = program.cut_short(_PROBE_SECONDS), [], 0
    for index, trial in enumerate(judge.attempt(Task(program, test, ceiling) for test in probes)):
        if trial.run.stopped:  # Timeouts depend on the machine, so the hash leaves them out.
            if (hangs := hangs + 1) == _MAX_HANGS:
                break
        elif trial.failed:
            output = trial.run.stdout.split() if trial.verdict is Verdict.WA else []
            failures.append((index, trial.verdict, *output))
    judge.pool.cancel()
    return hash(tuple(failures))
