"""Turn a failing trial (one judged run) into a finding: a confirmed, shrunk and located failure.

Shrinking tries simpler inputs. Each one that still shows the same fault is called a step.
The plain build is the solution as a judge would compile it, without sanitizers.
"""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, takewhile
from typing import Generic

from verify.engine import trials
from verify.engine.oracle import Input
from verify.engine.problem import Problem
from verify.engine.pypy import pypy_notes
from verify.engine.sanitizers import sanitized_build, sanitized_crash, undefined_behaviour
from verify.engine.screening import Screen
from verify.engine.shrink import OutOfBudget, Shrinker
from verify.engine.stored import LoadedTest
from verify.engine.trials import OVER_A_LIMIT, Finding, Judge, Task, Trial
from verify.errors import GeneratorFailed, Undecided
from verify.running import verdicts
from verify.running.fork_server import Outcome
from verify.running.model import Limits, Program
from verify.running.pool import Pool
from verify.running.threads import Progress, Threads
from verify.running.verdicts import Verdict, crash_note, stack_note
from verify.text import counted

# A compiled program takes less than this on a tiny input, unless it has a costly set-up.
_USUAL_SECONDS = 0.002
# The shrinking of a TLE spends about this many seconds on inputs that are still too slow.
_SECONDS_OF_TLE_STEPS = 4
# A simpler input counts as a TLE only if it takes this multiple of the limit, running alone.
_TLE_MARGIN = 1.5
# A simpler input counts as hanging after _HANG_SECONDS + _HANG_FACTOR * the first failure's time.
_HANG_SECONDS, _HANG_FACTOR = 0.25, 20


@dataclass(frozen=True)
class Diagnoser(Generic[Input]):
    problem: Problem[Input]
    judge: Judge[Input]
    plain: Program
    progress: Progress
    # The fraction of `Budgets.shrink_runs` that shrinking may use.
    share: float = 1
    # A wall-clock limit for shrinking. If set, it replaces `Budgets.shrink_seconds`.
    seconds: float | None = None
    # A callback that receives the confirmed failure, and then each step.
    on_step: Callable[[Finding[Input]], None] = lambda _: None

    @property
    def runs(self) -> int:
        return round(self.share * self.problem.budgets.shrink_runs)

    def diagnose(
        self, first: Trial[Input], accepts: Callable[[Trial[Input]], bool] = lambda _: True
    ) -> Finding[Input] | None:
        """Return the finding, or None if a TLE or MLE does not recur.

        Shrinking keeps only the trials for which `accepts` is true.
        """
        judge = self.judge
        self.progress(f"confirming {first.verdict.value}", 0)
        if first.verdict in OVER_A_LIMIT and (rerun := trials.differing_rerun(judge, first)):
            if not rerun.failed:
                return None
            if rerun.verdict not in OVER_A_LIMIT:
                return self.diagnose(rerun, accepts)
        self.on_step(Finding(first, []))
        if trials.is_borderline(first):
            why = "four runs of four were over the limit, but no input went far over it"
            return self._with_cause_of_tle(Finding(first, [f"It is borderline: {why}."]))
        if first.verdict in OVER_A_LIMIT:
            return self._with_cause_of_tle(self._shrunk(first, accepts))
        shrink = partial(self._shrunk, first)
        with Threads(1) as thread:
            # The sanitized build, which can name the line at fault, is made during shrinking.
            building = thread.submit(sanitized_build, first.program)
            finding = shrink(accepts)
            self.progress("compiling with sanitizers", 0)
            sanitized = building.result()
        if sanitized and first.verdict is Verdict.RE and finding.trial is not first:
            # Two crashes of a plain build can look alike, and only the sanitizers tell them apart.
            # Use a separate pool, since a run in the judge's pool would cancel the shrinker's runs.
            with Pool(1) as pool:
                site = partial(_crash_site, Judge(judge.oracle, pool), sanitized)
                if (wanted := site(first)) and site(finding.trial) != wanted:
                    finding = shrink(lambda trial: accepts(trial) and site(trial) == wanted)
        return self._located(finding, sanitized)

    def _with_cause_of_tle(self, finding: Finding[Input]) -> Finding[Input]:
        """If undefined behaviour explains a TLE, return that finding. Otherwise add PyPy notes."""
        self.progress("compiling with sanitizers", 0)
        crash = undefined_behaviour(self.judge, finding.trial)
        if not (cause := crash and self.diagnose(crash)):
            test = LoadedTest(finding.trial.input, finding.trial.expected)
            notes = pypy_notes(self.judge, finding.trial, [test], "this input")
            return replace(finding, notes=finding.notes + notes)
        effect = "Without the sanitizers it gets TLE on some input. This fault may be the cause."
        return replace(cause, notes=[*cause.notes, effect], timeout=finding.trial)

    def _shrunk(
        self, first: Trial[Input], accepts: Callable[[Trial[Input]], bool]
    ) -> Finding[Input]:
        """Shrink a failure, and check whether it is flaky."""
        judge = self.judge
        steps, capped, notes = self._shrink(first, accepts)
        best = steps[-1]
        if best.verdict in OVER_A_LIMIT:
            return replace(self._latest(steps), notes=notes, capped=capped)
        flaky = False
        if stack_note(best.run, best.program):
            # The stack's address varies between runs, so the smallest inputs may overflow it only
            # sometimes. Use the smallest input that always crashes.
            stable = (step for step in reversed(steps) if not trials.differing_rerun(judge, step))
            best = next(stable, first)
        elif flaky := bool(trials.differing_rerun(judge, best)):
            notes += ["It is flaky: the same input does not always fail. Uninitialised memory?"]
        elif best.program.sanitized and judge.passes(self.plain, [best.input]):
            notes += ["It shows only under --sanitize: the plain build passes this input."]
        finding = self._latest(steps[: [*map(id, steps)].index(id(best)) + 1])
        return replace(finding, notes=notes, flaky=flaky, capped=capped)

    def _latest(self, steps: Sequence[Trial[Input]]) -> Finding[Input]:
        """Return the last step as a finding. If it was edited, add the last step that was not."""
        unedited = [step for step in steps if not self.judge.oracle.is_edited(step.input)]
        is_edited = unedited and unedited[-1] is not steps[-1]
        return Finding(steps[-1], [], original=unedited[-1] if is_edited else None)

    def far_too_slow(self, first: Trial[Input]) -> Finding[Input] | None:
        """Return a finding if this input or a simpler one runs far over the time limit again."""
        steps, capped, notes = self._shrink(first, lambda _: True)
        if len(steps) == 1:
            steps = list(self.judge.attempt([Task(first.program, first.input, _far_over(first))]))
        if not _is_far_too_slow(steps[-1]):
            return None
        self.on_step(finding := replace(self._latest(steps), notes=notes, capped=capped))
        return self._with_cause_of_tle(finding)

    def _located(self, finding: Finding[Input], sanitized: Program | None) -> Finding[Input]:
        """Add the faulty source line to a finding. C and C++ need the sanitized build for this."""
        trial, notes = finding.trial, []
        if crash := sanitized_crash(self.judge, sanitized, trial.input):
            trial, notes = crash, crash_note(crash.run, crash.program)
        line = verdicts.crash_line(trial.run, trial.program) if trial.run.exit_code else None
        return replace(finding, notes=finding.notes + notes, line=line)

    def _shrink(
        self, first: Trial[Input], accepts: Callable[[Trial[Input]], bool]
    ) -> tuple[list[Trial[Input]], bool, list[str]]:
        """Return the failures (the simplest is last), whether shrinking ended early, and notes."""
        is_tle, over_a_limit = first.verdict is Verdict.TLE, first.verdict in OVER_A_LIMIT
        oracle, budgets = self.judge.oracle, self.problem.budgets
        max_steps, seconds, ceiling = None, self.seconds or budgets.shrink_seconds, _far_over(first)
        if is_tle:
            max_steps = max(1, int(_SECONDS_OF_TLE_STEPS / ceiling.cpu_seconds))
            seconds = _SECONDS_OF_TLE_STEPS + 2 * ceiling.cpu_seconds
        else:
            # A candidate that hangs has another fault, and is not worth waiting for.
            hang_seconds = _HANG_SECONDS + _HANG_FACTOR * first.run.cpu_seconds
            ceiling = replace(ceiling, cpu_seconds=min(ceiling.cpu_seconds, hang_seconds))
        activity = f"shrinking {first.verdict.value}"
        failures, spent = {first.input: first}, 0.0
        # A solution that is slow even on tiny inputs, as with a large memset, gets fewer runs.
        usual, quickest = _USUAL_SECONDS * first.program.start_cost, first.run.cpu_seconds
        # Clarity is how plainly an output is wrong. Keep at least half of it, or shrinking would
        # end at a real number that is barely outside the tolerance.
        min_clarity = first.clarity / 2
        started, steps, notes = time.monotonic(), [first], []

        def share_spent() -> float:
            by_clock = (time.monotonic() - started) / self.seconds if self.seconds else 0
            return max(spent / seconds, by_clock)

        def fails(inputs: Iterable[Input]) -> Iterator[bool | None]:
            nonlocal spent, quickest
            in_time = takewhile(lambda _: share_spent() < 1, inputs)
            tasks = (Task(first.program, test, ceiling) for test in in_time)
            singly = chain.from_iterable(self.judge.attempt([task]) for task in tasks)
            for trial in singly if is_tle else screen.sift(in_time, ceiling):
                run = trial if isinstance(trial, Outcome) else trial.run
                spent, quickest = spent + run.cpu_seconds, min(quickest, run.cpu_seconds)
                shrinker.share_factor = (usual / max(usual, quickest)) ** 3
                self.progress(activity, share_spent())
                if share_spent() >= 1 and not (isinstance(trial, Trial) and trial.failed):
                    return
                if isinstance(trial, Outcome):
                    yield False
                    continue
                spent += trial.run.asleep_seconds
                is_marginal = not _is_far_too_slow(trial) if is_tle else trials.is_borderline(trial)
                if not trial.failed or is_marginal:
                    yield False
                elif (
                    _is_same_failure(first, trial)
                    and trial.clarity >= min_clarity
                    and accepts(trial)
                    and not oracle.objection(trial.input)
                    and not (avoids_disputes and oracle.dispute(trial.input))
                ):
                    failures[trial.input] = trial
                    yield True
                else:
                    yield None

        def on_step(simpler: Input) -> None:
            nonlocal activity
            steps.append(failures[simpler])
            self.on_step(self._latest(steps))
            size = counted(len(oracle.text(simpler)), "byte")
            activity = f"shrinking {first.verdict.value}, now {size}"
            if len(steps) - 1 == max_steps:
                raise OutOfBudget

        runs = self.runs // first.program.start_cost
        budget = min(runs, budgets.shrink_runs_over_a_limit) if over_a_limit else runs
        screen = Screen(
            self.judge, [first.program], None if over_a_limit else self.problem.screening
        )
        # Asking all the trusted solutions at every step is slow, so that is only the second try.
        for avoids_disputes in False, True:
            shrinker = Shrinker(fails, budget, on_step, lambda: share_spent() < 1)
            try:
                with suppress(Undecided):  # The fault is confirmed already.
                    shrinker.run(partial(self.problem.shrink, self.judge, steps[-1]))
            except GeneratorFailed as error:
                notes.append(failure_note(error))
            except MemoryError:
                notes.append("fxx ran out of memory while it was shrinking this input.")
            if avoids_disputes or len(steps) == 1 or not oracle.dispute(steps[-1].input):
                break
            del steps[1:]
        return steps, not shrinker.finished, notes


def interrupted(best: Finding[Input]) -> Finding[Input]:
    return replace(best, notes=[*best.notes, "Shrinking was interrupted: this is the best so far."])


def failure_note(error: GeneratorFailed) -> str:
    return f"After this fault was found, {error}"


def _is_same_failure(first: Trial[Input], other: Trial[Input]) -> bool:
    if not first.verdict is other.verdict is Verdict.RE:
        return first.verdict is other.verdict
    identity = partial(verdicts.crash_identity, program=first.program)
    return identity(first.run) == identity(other.run)


def _crash_site(judge: Judge[Input], sanitized: Program, trial: Trial[Input]) -> Hashable:
    crash = sanitized_crash(judge, sanitized, trial.input)
    return verdicts.crash_identity(crash.run, sanitized) if crash else None


def _far_over(trial: Trial[Input]) -> Limits:
    limits = trial.program.limits
    return replace(trials.generous(limits), cpu_seconds=_TLE_MARGIN * limits.cpu_seconds)


def _is_far_too_slow(trial: Trial[Input]) -> bool:
    over = trial.run.stopped or trial.run.cpu_seconds > _far_over(trial).cpu_seconds
    return trial.verdict is Verdict.TLE and over
