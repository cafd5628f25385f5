"""Measure what inputs cost a solution, for a search for the slowest."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import Generic

from verify.engine.problem import Input
from verify.engine.trials import Judge
from verify.errors import CannotRun
from verify.running import fork_server
from verify.running.model import Instrument, Job, Program

# For one pack, and for all the runs of one round of the search.
_PACK_SECONDS, _ALLOWANCE_SECONDS = 3, 20


class CostMeter(Generic[Input]):
    """It counts basic blocks where it can: unlike times, those are exact even on small inputs."""

    def __init__(self, judge: Judge[Input], plain: Program) -> None:
        self._judge, self._plain = judge, plain
        self._spent, self._counts = 0.0, False
        self.runs = 0

    def renew(self) -> None:
        self._spent = 0

    @cached_property
    def _program(self) -> Program:
        with suppress(CannotRun):  # Not every compiler can count.
            if self._plain.rebuild and self._plain.fork_server_argv:
                return self._plain.rebuild(Instrument.STEP_COUNT)
        return self._plain

    def __call__(self, inputs: Sequence[Input]) -> list[float]:
        if self._spent > _ALLOWANCE_SECONDS:
            return []
        pool, program = self._judge.pool, self._program
        texts = [self._judge.stdin(each) for each in inputs]
        outcomes = fork_server.run(pool, program, texts, _PACK_SECONDS)
        self.runs += len(inputs)
        self._spent += sum(each.cpu_seconds for each in outcomes if each)
        self._counts |= any(each and each.steps for each in outcomes)
        costs = [each and (each.steps if self._counts else each.cpu_seconds) for each in outcomes]
        ceiling = program.cut_short(_PACK_SECONDS)
        lacking = (
            (index, Job(program, texts[index], ceiling))
            for index, cost in enumerate(costs)
            if cost is None and self._spent <= _ALLOWANCE_SECONDS
        )
        for index, run in pool.map(lacking):
            self._spent += run.cpu_seconds + run.asleep_seconds
            # One that hangs or crashes is the best find of all.
            costs[index] = inf if run.exit_code else 0 if self._counts else run.cpu_seconds
        return [cost or 0 for cost in costs]
