"""From one failing run to a finding: confirm it, shrink it, and learn what it depends on."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, takewhile
from typing import Generic

from verify.engine.batches import BatchRunner, Unfinished
from verify.engine.problem import Batch, Input, LoadedTest, Search
from verify.engine.pypy import pypy_notes
from verify.engine.sanitizers import sanitized_build, sanitized_crash, undefined_behaviour
from verify.engine.shrink import Shrinker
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

# Counted in runs, so that a busy machine changes nothing. A slow starter gets fewer.
SHRINK_RUNS = 120_000
# More than a compiled program takes on the smallest input, unless it does much on every one.
_USUAL_SECONDS = 0.002
# Runs that keep a TLE or an MLE are slow, and the input has to stay large anyway.
_RUNS_OVER_A_LIMIT = 200
_SECONDS_OF_TLE_STEPS = 4
# For a solution so slow that its runs would take too long. Waiting for a core is not counted.
_MAX_OWN_SECONDS = 40
# Of the allowance for batches. A solution that cannot take every small case in this is far slower.
_BATCH_SHARE = 0.06
# A step to a smaller TLE needs this many times the limit, in a run that has the pool to itself.
_TLE_MARGIN = 1.5
# A simpler input that takes this much longer than the failing one is taken to hang.
_HANG_SECONDS, _HANG_FACTOR = 0.25, 20


@dataclass(frozen=True)
class Diagnoser(Generic[Input]):
    judge: Judge[Input]
    plain: Program
    batch_runner: BatchRunner[Input]
    runs: int
    progress: Progress
    # A time for shrinking by the clock, in place of the limit on the solution's own.
    seconds: float | None = None
    # It is told of the confirmed failure, and of each simpler one.
    on_step: Callable[[Trial[Input]], None] = lambda _: None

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
                place = partial(_place_of_crash, Judge(judge.problem, pool), sanitized)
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
        steps, seconds, ceiling = None, float(self.seconds or _MAX_OWN_SECONDS), _far_over(first)
        if is_slow:
            steps = max(1, int(_SECONDS_OF_TLE_STEPS / ceiling.cpu_seconds))
            seconds = _SECONDS_OF_TLE_STEPS + 2 * ceiling.cpu_seconds
        else:
            # A candidate that hangs has another fault, and is not worth waiting for.
            patience = min(
                ceiling.cpu_seconds, _HANG_SECONDS + _HANG_FACTOR * first.run.cpu_seconds
            )
            ceiling = replace(ceiling, cpu_seconds=patience)
        failures, spent, cut_short = {first.input: first}, 0.0, False
        # A solution that clears megabytes as it starts cannot afford as many runs.
        usual, quickest = _USUAL_SECONDS * first.program.start_cost, first.run.cpu_seconds
        # An error in real numbers would otherwise shrink to the edge of the tolerance.
        clarity = first.clarity / 2
        started, path, notes = time.monotonic(), [first], []
        problem = self.judge.problem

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
                shrinker.long_shots = (usual / max(usual, quickest)) ** 2
                self.progress(activity, share_spent())
                if not trial.failed or (
                    not _is_far_too_slow(trial) if is_slow else is_borderline(trial)
                ):
                    yield False
                elif (
                    _is_same_failure(first, trial)
                    and trial.clarity >= clarity
                    and is_alike(trial)
                    and not problem.objection(trial.input)
                ):
                    failures[trial.input] = trial
                    yield True
                else:
                    yield None

        def failing_parts(batches: Sequence[Batch[Input]]) -> Iterator[Batch[Input]]:
            nonlocal cut_short
            try:
                goes_on = partial(batch_runner.has_allowance, _BATCH_SHARE)
                yield from (batch for batch, _ in batch_runner.failing(batches, goes_on))
            except Unfinished:
                cut_short = True

        batch_runner = (
            self.batch_runner.renewed()
            if first.program is self.plain
            else BatchRunner(self.judge.pool, first.program)
        )
        runs = self.runs // first.program.start_cost
        budget = min(runs, _RUNS_OVER_A_LIMIT) if over_a_limit else runs
        shrinker = Shrinker(fails, budget, packs=not over_a_limit, failing_parts=failing_parts)
        activity = f"shrinking {first.verdict.value}"
        try:
            with suppress(Undecided):  # The fault is confirmed already.
                passes = problem.simpler(first.input)
                for given in islice(shrinker.steps(passes, skip_large=is_slow), steps):
                    path.append(failures[given])
                    self.on_step(path[-1])
                    size = counted(len(problem.text(given)), "byte")
                    activity = f"shrinking {first.verdict.value}, now {size}"
        except GeneratorFailed as error:
            notes.append(failure_note(error))
        except MemoryError:
            notes.append("fxx ran out of memory while it was shrinking this input.")
        return path, cut_short or not shrinker.finished, notes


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


# A fault's verdict, and its kind in the problem's terms.
_Signature = tuple[Verdict, Hashable]
_NEEDS_SEVERAL = "it needs several pieces"
# Known faults fill the shrinker's packs, so each later fault gets only this share of its budget.
_LATER_SHARE = 1 / 80


class DistinctFaults(Generic[Input]):
    """After the first fault, tell new ones from those that are known."""

    def __init__(
        self, diagnoser: Diagnoser[Input], search: Search[Input], findings: list[Finding[Input]]
    ) -> None:
        self._diagnoser = replace(diagnoser, runs=int(diagnoser.runs * _LATER_SHARE))
        self._search, self._findings = search, findings
        # For trying the pieces of failing files.
        self._runs_left = 2 * self._diagnoser.runs // diagnoser.plain.start_cost

    def has(self, verdict: Verdict) -> bool:
        return any(each.as_on_a_judge.verdict is verdict for each in self._findings)

    def add_from(self, trial: Trial[Input]) -> None:
        pieces, known = self._pieces(trial), self._known()
        fresh = [piece for kind, piece in pieces if (trial.verdict, kind) not in known]
        alone: list[Trial[Input]] = []
        if len(fresh) <= self._runs_left and fresh != [trial.input]:
            self._runs_left -= len(fresh)
            tried = self._diagnoser.judge.attempt(Task(trial.program, each) for each in fresh)
            alone = [each for each in tried if each.failed]
            is_explained = bool(alone) or len(fresh) < len(pieces)
        else:
            is_explained = fresh != [trial.input] and self.has(trial.verdict)
        for each in alone if is_explained else [trial]:
            self._add(each)

    def _add(self, trial: Trial[Input]) -> None:
        if (signature := self._signature(trial)) in (known := self._known()):
            return

        def is_alike(other: Trial[Input]) -> bool:
            # If its pieces were not tried, it may still shrink to one of them.
            if signature[1] == _NEEDS_SEVERAL:
                return self._signature(other) not in known
            return self._signature(other) == signature

        if finding := self._diagnoser.diagnose(trial, is_alike):
            self._findings.append(finding)

    def _known(self) -> set[_Signature]:
        return {self._signature(each.as_on_a_judge) for each in self._findings}

    def _pieces(self, trial: Trial[Input]) -> list[tuple[Hashable, Input]]:
        if trial.verdict not in (Verdict.WA, Verdict.RE):
            return [("", trial.input)]
        if trial.verdict is Verdict.WA:
            return list(self._search.pieces(trial.input, trial.run.stdout))
        crash = trial.run.exit_code, verdicts.crash_line(trial.run, trial.program)
        return [((kind, crash), piece) for kind, piece in self._search.pieces(trial.input, None)]

    def _signature(self, trial: Trial[Input]) -> _Signature:
        kinds = [kind for kind, piece in self._pieces(trial) if piece == trial.input]
        return trial.verdict, kinds[0] if kinds else _NEEDS_SEVERAL
