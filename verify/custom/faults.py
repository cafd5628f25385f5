"""Tell one fault from another, in a problem of which only inputs and outputs are known."""

from collections.abc import Hashable, Sequence

from verify.custom.inputs import SMALL, FromSeed, TestInput
from verify.engine.trials import OVER_A_LIMIT, Finding, Judge, Task, Trial
from verify.running.model import Program
from verify.running.verdicts import Verdict
from verify.text import OUTPUT_START

# Faults are told apart by what they need: more tokens than this, or else larger values.
_LONG, _WIDE = 100, 1000
_LARGE_VALUES = "large values"
# For a program's behaviour: how many inputs, the time for each, and how many may run out of it.
_PROBES, _PROBE_SECONDS, _MAX_HANGS = 100, 0.5, 3


def _need(given: TestInput) -> str:
    return "length" if given.weight > _LONG else _LARGE_VALUES if given.magnitude > _WIDE else ""


def pieces(given: TestInput, actual: bytes | None) -> list[tuple[Hashable, TestInput]]:
    # A known fault shows with large values too. At another length, a new one gets its turn.
    length = given.weight.bit_length() if _need(given) == _LARGE_VALUES else 0
    return [((_need(given), length), given)]


def is_same(known: Finding[TestInput], new: Finding[TestInput]) -> bool:
    if known.line or new.line:
        return known.line == new.line
    a, b = known.trial, new.trial
    if (a.verdict, a.run.exit_code) != (b.verdict, b.run.exit_code):
        return False
    # A fault that shrinks to the edge of a need, or not at all, may not have that need.
    weight, magnitude = b.input.weight, b.input.magnitude
    is_at_edge = weight < 4 * _LONG if weight > _LONG else _WIDE < magnitude < 9 * _WIDE
    return is_at_edge or isinstance(b.input.origin, FromSeed) or _need(a.input) == _need(b.input)


def signature(trial: Trial[TestInput]) -> Hashable:
    if trial.verdict in OVER_A_LIMIT:
        # Where a large input crosses a limit depends on the machine.
        return trial.verdict, trial.input.text if trial.input.weight <= _LONG else ""
    said = trial.run.stdout[:OUTPUT_START].split() if trial.verdict is Verdict.WA else []
    return trial.verdict, hash(trial.input), *said


def behaviour(judge: Judge[TestInput], program: Program, inputs: Sequence[TestInput]) -> Hashable:
    """Which of the small ones it fails, and with what output."""
    small = [each for each in inputs if len(each.text) <= SMALL]
    probes = small[:: len(small) // (_PROBES + 1) + 1]
    ceiling, failures, hangs = program.cut_short(_PROBE_SECONDS), [], 0
    for index, trial in enumerate(judge.attempt(Task(program, each, ceiling) for each in probes)):
        if trial.run.stopped:  # Whether it does depends on the machine, so that is left out.
            if (hangs := hangs + 1) == _MAX_HANGS:
                break
        elif trial.failed:
            said = trial.run.stdout.split() if trial.verdict is Verdict.WA else []
            failures.append((index, trial.verdict, *said))
    judge.pool.cancel()
    return hash(tuple(failures))
