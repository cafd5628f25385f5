"""From one failing run to a finding: confirm it, shrink it, and learn what it depends on."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, takewhile
from typing import Generic

from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.pypy import pypy_notes
from verify.engine.sanitizers import sanitized_build, sanitized_crash, undefined_behaviour
from verify.engine.shrink import OutOfBudget, Shrinker
from verify.engine.stored import LoadedTest
from verify.engine.trials import (
    OVER_A_LIMIT,
    Finding,
    Judge,
    Task,
    Trial,
    differing_rerun,
    generous,
    is_borderline,
)
from verify.errors import GeneratorFailed, Undecided
from verify.running import verdicts
from verify.running.model import Limits, Program
from verify.running.pool import Pool
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict, crash_note, stack_note
from verify.text import counted

# More than a compiled program takes on the smallest input, unless it does much on every one.
_USUAL_SECONDS = 0.002
# The shrinking of a TLE spends about this many seconds on inputs that are still too slow.
_SECONDS_OF_TLE_STEPS = 4
# A step to a smaller TLE needs this many times the limit, in a run that has the pool to itself.
_TLE_MARGIN = 1.5
# A simpler input that takes this much longer than the failing one is taken to hang.
_HANG_SECONDS, _HANG_FACTOR = 0.25, 20


@dataclass(frozen=True)
class Diagnoser(Generic[Input]):
    problem: Problem[Input]
    judge: Judge[Input]
    plain: Program
    progress: Progress
    # The share of the usual budget of runs that shrinking may use.
    share: float = 1
    # A time for shrinking by the clock, in place of the limit on the solution's own.
    seconds: float | None = None
    # It is told of the confirmed failure, and of each simpler one.
    on_step: Callable[[Trial[Input]], None] = lambda _: None

    @property
    def runs(self) -> int:
        return round(self.share * self.problem.budgets.shrink_runs)

    def diagnose(
        self, first: Trial[Input], is_alike: Callable[[Trial[Input]], bool] = lambda _: True
    ) -> Finding[Input] | None:
        """The finding, or None if an excess of time or memory does not come back."""
        judge = self.judge
        self.progress(f"confirming {first.verdict.value}", 0)
        other = differing_rerun(judge, first)
        if other and first.verdict in OVER_A_LIMIT:
            if not other.failed:
                return None
            if other.verdict not in OVER_A_LIMIT:
                return self.diagnose(other)
        self.on_step(first)
        if is_borderline(first):
            why = "four runs of four were over the limit, but no input was far over"
            return self._checked_for_damage(Finding(first, [f"It is borderline: {why}."]))
        if first.verdict in OVER_A_LIMIT:
            return self._checked_for_damage(self._shrunk(first, is_alike, bool(other)))
        shrunk = partial(self._shrunk, first, has_varied=bool(other))
        with Threads(1) as thread:
            # The sanitized build, which can name the line at fault, is made during shrinking.
            building = thread.submit(sanitized_build, first.program)
            finding = shrunk(is_alike)
            self.progress("compiling with sanitizers", 0)
            sanitized = building.result()
        if sanitized and first.verdict is Verdict.RE and finding.trial is not first:
            # Two crashes of a plain build can look alike, and only the sanitizers tell them apart.
            # They get a pool of their own, since a run in the judge's would cancel the shrinker's.
            with Pool(1) as pool:
                place = partial(_place_of_crash, Judge(judge.oracle, pool), sanitized)
                if (wanted := place(first)) and place(finding.trial) != wanted:
                    finding = shrunk(lambda trial: is_alike(trial) and place(trial) == wanted)
        return self._located(finding, sanitized)

    def _checked_for_damage(self, finding: Finding[Input]) -> Finding[Input]:
        """The finding, or in place of a TLE the undefined behaviour that may have caused it."""
        self.progress("compiling with sanitizers", 0)
        crash = undefined_behaviour(self.judge, finding.trial)
        if not (cause := crash and self.diagnose(crash)):
            trial = finding.trial
            notes = pypy_notes(
                self.judge, trial, [LoadedTest(trial.input, trial.expected)], "this input"
            )
            return replace(finding, notes=finding.notes + notes)
        effect = "Without the sanitizers it gets TLE on some input, which this fault can cause."
        return replace(cause, notes=[*cause.notes, effect], timeout=finding.trial)

    def _shrunk(
        self, first: Trial[Input], is_alike: Callable[[Trial[Input]], bool], has_varied: bool
    ) -> Finding[Input]:
        judge = self.judge
        steps, capped, notes = self._shrink(first, is_alike)
        best = steps[-1]
        if best.verdict in OVER_A_LIMIT:
            return Finding(best, notes, capped=capped)
        flaky = False
        if stack_note(best.run, best.program):
            # The stack's start moves from run to run, so the last steps may crash only by chance.
            best = next((s for s in reversed(steps) if not differing_rerun(judge, s)), first)
        elif flaky := bool(has_varied or differing_rerun(judge, best)):
            notes += ["It is flaky: the same input does not always fail. Uninitialised memory?"]
        elif best.program.sanitized and judge.passes(self.plain, [best.input]):
            notes += ["It shows only under --sanitize: the plain build passes this input."]
        return Finding(best, notes, flaky, capped)

    def far_too_slow(self, first: Trial[Input]) -> Finding[Input] | None:
        """A second run that is far over the time limit, of this input or a simpler one."""
        steps, capped, notes = self._shrink(first, lambda _: True)
        if len(steps) == 1:
            steps = list(self.judge.attempt([Task(first.program, first.input, _far_over(first))]))
        if not _is_far_too_slow(steps[-1]):
            return None
        return self._checked_for_damage(Finding(steps[-1], notes, capped=capped))

    def _located(self, finding: Finding[Input], sanitized: Program | None) -> Finding[Input]:
        """With the line at fault. In C and C++, only the sanitized build can tell."""
        trial, notes = finding.trial, []
        if crash := sanitized_crash(self.judge, sanitized, trial.input):
            trial, notes = crash, crash_note(crash.run, crash.program)
        line = verdicts.crash_line(trial.run, trial.program) if trial.run.exit_code else None
        return replace(finding, notes=finding.notes + notes, line=line)

    def _shrink(
        self, first: Trial[Input], is_alike: Callable[[Trial[Input]], bool]
    ) -> tuple[list[Trial[Input]], bool, list[str]]:
        """The failures from the first to the simplest, whether they were cut short, and notes."""
        is_slow, over_a_limit = first.verdict is Verdict.TLE, first.verdict in OVER_A_LIMIT
        oracle, budgets = self.judge.oracle, self.problem.budgets
        max_steps, seconds, ceiling = None, self.seconds or budgets.shrink_seconds, _far_over(first)
        if is_slow:
            max_steps = max(1, int(_SECONDS_OF_TLE_STEPS / ceiling.cpu_seconds))
            seconds = _SECONDS_OF_TLE_STEPS + 2 * ceiling.cpu_seconds
        else:
            # A candidate that hangs has another fault, and is not worth waiting for.
            patience = min(
                ceiling.cpu_seconds, _HANG_SECONDS + _HANG_FACTOR * first.run.cpu_seconds
            )
            ceiling = replace(ceiling, cpu_seconds=patience)
        activity = f"shrinking {first.verdict.value}"
        failures, spent = {first.input: first}, 0.0
        # A solution that clears megabytes as it starts cannot afford as many runs.
        usual, quickest = _USUAL_SECONDS * first.program.start_cost, first.run.cpu_seconds
        # An error in real numbers would otherwise shrink to the edge of the tolerance.
        clarity = first.clarity / 2
        started, path, notes = time.monotonic(), [first], []

        def share_spent() -> float:
            by_clock = (time.monotonic() - started) / self.seconds if self.seconds else 0
            return max(spent / seconds, by_clock)

        def fails(inputs: Iterable[Input]) -> Iterator[bool | None]:
            nonlocal spent, quickest
            in_time = takewhile(lambda _: share_spent() < 1, inputs)
            tasks = (Task(first.program, given, ceiling) for given in in_time)
            singly = chain.from_iterable(self.judge.attempt([task]) for task in tasks)
            for trial in singly if is_slow else self.judge.attempt(tasks):
                spent += trial.run.cpu_seconds + trial.run.asleep_seconds
                quickest = min(quickest, trial.run.cpu_seconds)
                shrinker.share_factor = (usual / max(usual, quickest)) ** 2
                self.progress(activity, share_spent())
                if not trial.failed or (
                    not _is_far_too_slow(trial) if is_slow else is_borderline(trial)
                ):
                    yield False
                elif (
                    _is_same_failure(first, trial)
                    and trial.clarity >= clarity
                    and is_alike(trial)
                    and not oracle.objection(trial.input)
                ):
                    failures[trial.input] = trial
                    yield True
                else:
                    yield None

        def on_step(simpler: Input) -> None:
            nonlocal activity
            path.append(failures[simpler])
            self.on_step(path[-1])
            size = counted(len(oracle.text(simpler)), "byte")
            activity = f"shrinking {first.verdict.value}, now {size}"
            if len(path) - 1 == max_steps:
                raise OutOfBudget

        runs = self.runs // first.program.start_cost
        budget = min(runs, budgets.shrink_runs_over_a_limit) if over_a_limit else runs
        shrinker = Shrinker(fails, budget, on_step)
        try:
            with suppress(Undecided):  # The fault is confirmed already.
                shrinker.run(partial(self.problem.shrink, self.judge, first))
        except GeneratorFailed as error:
            notes.append(failure_note(error))
        except MemoryError:
            notes.append("fxx ran out of memory while it was shrinking this input.")
        return path, not shrinker.finished, notes


def failure_note(error: GeneratorFailed) -> str:
    return f"After this fault was found, {error}"


def _is_same_failure(first: Trial[Input], other: Trial[Input]) -> bool:
    if not first.verdict is other.verdict is Verdict.RE:
        return first.verdict is other.verdict
    identity = partial(verdicts.crash_identity, program=first.program)
    return identity(first.run) == identity(other.run)


def _place_of_crash(judge: Judge[Input], sanitized: Program, trial: Trial[Input]) -> Hashable:
    crash = sanitized_crash(judge, sanitized, trial.input)
    return verdicts.crash_identity(crash.run, sanitized) if crash else None


def _far_over(trial: Trial[Input]) -> Limits:
    limits = trial.program.limits
    return replace(generous(limits), cpu_seconds=_TLE_MARGIN * limits.cpu_seconds)


def _is_far_too_slow(trial: Trial[Input]) -> bool:
    over = trial.run.stopped or trial.run.cpu_seconds > _far_over(trial).cpu_seconds
    return trial.verdict is Verdict.TLE and over
