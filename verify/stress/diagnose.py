"""From one failing run to a finding: confirm it, shrink it, and learn what it depends on."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Generic

from verify.judging import margins
from verify.judging.problem import Input
from verify.judging.trials import Judge, Task, Trial
from verify.judging.verdicts import Verdict, stack_note
from verify.running.model import Program, Starved
from verify.running.progress import Progress
from verify.stress.shrink import Shrinker

# Counted in runs, so that a busy machine changes nothing. A slow starter gets fewer.
SHRINK_RUNS = 30_000
# Runs that keep a TLE or an MLE are slow, and the input has to stay large anyway.
_RUNS_OVER_A_LIMIT = 200
_SECONDS_OF_TLE_STEPS = 4
# For a solution so slow that its runs would take too long. Waiting for a core is not counted.
_MAX_OWN_SECONDS = 40


@dataclass(frozen=True)
class Finding(Generic[Input]):
    trial: Trial[Input]
    notes: list[str]
    flaky: bool = False


def diagnose(
    judge: Judge[Input], first: Trial[Input], plain: Program, runs: int, progress: Progress
) -> Finding[Input] | None:
    """The finding, or None if an excess of time or memory does not come back."""
    progress(f"confirming {first.verdict.value}", 0)
    other = margins.deviation(judge, first)
    if other and first.verdict in margins.OVER_A_LIMIT:
        if not other.failed:
            return None
        if other.verdict not in margins.OVER_A_LIMIT:
            return diagnose(judge, other, plain, runs, progress)
    if margins.is_borderline(first):
        why = "four runs of four were over the limit, but no input was far over"
        return Finding(first, [f"It is borderline: {why}."])
    steps, finished = _shrink(judge, first, runs // first.program.start_cost, progress)
    best = steps[-1]
    notes = [] if finished else ["Shrinking stopped at its cap: this is the best so far."]
    if best.verdict in margins.OVER_A_LIMIT:
        return Finding(best, notes)
    if stack_note(best.run, best.program):
        # The stack's start moves from run to run, so the last steps may crash only by chance.
        steady = (step for step in reversed(steps) if not margins.deviation(judge, step))
        return Finding(next(steady, first), notes)
    if other or margins.deviation(judge, best):
        why = "the same input does not always fail. Uninitialised memory?"
        return Finding(best, [f"It is flaky: {why}", *notes], flaky=True)
    if best.program.sanitized and judge.passes(plain, [best.input]):
        notes.insert(0, "It shows only under --sanitize: the plain build passes this input.")
    passes = partial(judge.passes, best.program)
    return Finding(best, judge.problem.explain_input(best.input, passes) + notes)


def _shrink(
    judge: Judge[Input], first: Trial[Input], runs: int, progress: Progress
) -> tuple[list[Trial[Input]], bool]:
    """The failures from the first to the simplest, and whether no cap cut them short."""
    over_a_limit, steps = first.verdict in margins.OVER_A_LIMIT, None
    ceiling = margins.ceiling(first.program.limits)
    if first.verdict is Verdict.TLE:
        steps = max(1, int(_SECONDS_OF_TLE_STEPS / ceiling.cpu_seconds))
    else:
        # A candidate that hangs has another fault, and is not worth waiting for.
        patience = min(ceiling.cpu_seconds, 0.25 + 20 * first.run.cpu_seconds)
        ceiling = replace(ceiling, cpu_seconds=patience)
    failures, spent = {first.input: first}, 0.0

    def fails(inputs: Iterable[Input]) -> Iterator[bool | None]:
        nonlocal spent
        tasks = (Task(first.program, given, ceiling) for given in inputs)
        for trial in judge.attempt(task for task in tasks if spent < _MAX_OWN_SECONDS):
            spent += trial.run.cpu_seconds + trial.run.asleep_seconds
            progress(f"shrinking {first.verdict.value}", spent / _MAX_OWN_SECONDS)
            if not trial.failed or margins.is_borderline(trial):
                yield False
            elif trial.verdict is first.verdict:
                failures[trial.input] = trial
                yield True
            else:
                yield None

    budget = min(runs, _RUNS_OVER_A_LIMIT) if over_a_limit else runs
    shrinker = Shrinker(fails, budget, packs=not over_a_limit)
    path = [first]
    with suppress(Starved):  # The fault is confirmed already.
        for given in islice(shrinker.steps(first.input, judge.problem.simpler), steps):
            path.append(failures[given])
    return path, shrinker.finished
