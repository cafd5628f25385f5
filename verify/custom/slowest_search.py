"""Run the minimum number of tests, then alternate more tests with a search for slow inputs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from math import inf

from verify.custom.inputs import TestInput
from verify.custom.source import InputSource
from verify.engine.runner import SearchRunner
from verify.engine.tally import Effort
from verify.engine.trials import Task, Trial
from verify.errors import CannotRun
from verify.running.model import Instrument, Program

# After the first round of the search for the slowest input, this many tests run between rounds.
_TESTS_BETWEEN_ROUNDS = 20_000
# The time limit for measuring one group of inputs.
_GROUP_SECONDS = 3
# If a deadline is nearer than this, no time is spent on a build that counts basic blocks.
_SECONDS_FOR_A_BUILD = 20


def stages(runner: SearchRunner[TestInput], source: InputSource) -> Iterator[Trial[TestInput]]:
    result, options, meter = runner.result, runner.options, _CostMeter(runner)
    is_wanted = options.effort is Effort.FULL and runner.budgets.slowest_input_seconds
    rounds = runner.until_failure(source.slowest(options.seed, meter) if is_wanted else iter(()))
    while runner.has_time() and (left := result.minimum - result.tests) > 0:
        yield from runner.run_tests(min(left, runner.screen.window))
    while not result.ran_out and result.tests >= result.minimum:
        options.progress("searching for the slowest input", 0)
        meter.seconds_left = min(
            runner.budgets.slowest_input_seconds, runner.seconds_to_deadline / 3
        )
        slow_inputs = next(rounds, ()) if meter.seconds_left > 0 else ()
        yield from runner.run_extra(
            takewhile(lambda _: runner.seconds_to_deadline > 0, slow_inputs)
        )
        if meter.runs:
            result.stage_note = f"The search for the slowest input made {meter.runs:,} more runs."
        yield from runner.run_owed()
        yield from runner.run_tests(_TESTS_BETWEEN_ROUNDS)
        if not runner.has_time():
            return


class _CostMeter:
    """Measure a solution's cost in basic blocks, which is exact, or failing that in CPU time."""

    def __init__(self, runner: SearchRunner[TestInput]) -> None:
        self._runner, self._judge, self._plain = runner, runner.judge, runner.plain
        self.seconds_left, self.runs, self._counts_blocks = 0.0, 0, False

    @cached_property
    def _program(self) -> Program:
        if not self._runner.result.search.screening:
            return replace(self._plain, fork_server_argv=None)
        with suppress(CannotRun):  # Not every compiler can count basic blocks.
            has_time = self._runner.seconds_to_deadline > _SECONDS_FOR_A_BUILD
            if has_time and self._plain.rebuild and self._plain.fork_server_argv:
                return self._plain.rebuild(Instrument.STEP_COUNT)
        return self._plain

    def _has_time(self) -> bool:
        return self.seconds_left >= 0 and self._runner.seconds_to_deadline > 0

    def __call__(self, inputs: Sequence[TestInput]) -> list[float]:
        if not self._has_time():
            return []
        seconds = min(_GROUP_SECONDS, self._runner.seconds_to_deadline)
        outcomes = self._judge.run_forked(self._program, inputs, seconds)
        forked = {test: run for test, run in zip(inputs, outcomes, strict=True) if run}
        self.runs += len(inputs)
        self.seconds_left -= sum(run.cpu_seconds for run in outcomes if run)
        self._counts_blocks |= any(run.steps for run in forked.values())
        costs = {t: r.steps if self._counts_blocks else r.cpu_seconds for t, r in forked.items()}
        ceiling = self._program.cut_short(_GROUP_SECONDS)
        rest = (test for test in inputs if test not in forked and self._has_time())
        for task, run in self._judge.run(Task(self._program, test, ceiling) for test in rest):
            self.seconds_left -= run.cpu_seconds + run.asleep_seconds
            cost = 0 if self._counts_blocks else run.cpu_seconds
            # A hang or a crash outranks any slow run.
            costs[task.input] = inf if run.exit_code else cost
        return [costs.get(test, 0) for test in inputs]
