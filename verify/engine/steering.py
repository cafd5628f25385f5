"""Steer the search by what a traced build reaches and compares, as fuzzers do."""

from collections.abc import Iterator
from itertools import islice
from typing import Generic

from verify.engine.problem import Input, Steering
from verify.engine.trials import Judge, Task
from verify.running import tracing
from verify.running.model import Program

# A round is counted in work, so that a busy machine changes nothing.
_RUNS = 120
_STEPS = 20_000_000
_FRESH_RUNS = 20


class GuidedSearch(Generic[Input]):
    def __init__(
        self, judge: Judge[Input], steering: Steering[Input], traced: Program, seed: int
    ) -> None:
        self._judge, self._steering, self._traced = judge, steering, traced
        self._probes = steering.probes(seed)
        self._tried: set[Input] = set()
        self._branches = 0
        # By site: the outcomes seen, the least gap between the operands, and inputs to close it.
        self._outcomes: dict[int, int] = {}
        self._gaps: dict[int, int] = {}
        self._nudges: dict[int, list[Input]] = {}
        self.runs = 0

    def round(self) -> list[Input]:
        """The inputs that failed or did something new. Only the plain build can judge them."""
        found, steps = [], 0
        inputs = [*islice(self._probes, _FRESH_RUNS)]
        last = self.runs + _RUNS
        while inputs and self.runs < last and steps < _STEPS:
            for trial in self._judge.attempt(Task(self._traced, each) for each in inputs):
                self.runs += 1
                self._tried.add(trial.input)
                trace = tracing.read(trial.run)
                steps += trace.steps if trace else _STEPS // _FRESH_RUNS
                if (trace and self._learn(trial.input, trace)) or trial.failed:
                    found.append(trial.input)
                if steps >= _STEPS:
                    break
            inputs = list(self._one_nudge_a_site())
        return found

    def _one_nudge_a_site(self) -> Iterator[Input]:
        # The newest sites first: they lie behind the conditions that were hardest to meet.
        for waiting in reversed(self._nudges.values()):
            waiting[:] = [each for each in waiting if each not in self._tried]
            yield from waiting[:1]

    def _learn(self, given: Input, trace: tracing.Trace) -> bool:
        is_new = bool(trace.branches & ~self._branches)
        self._branches |= trace.branches
        for each in trace.comparisons:
            known, gap = self._outcomes.get(each.site, 0), abs(each.a - each.b)
            self._outcomes[each.site] = outcomes = known | each.outcomes
            is_new |= outcomes != known
            if outcomes == tracing.ALL_OUTCOMES:
                self._nudges.pop(each.site, None)
            elif outcomes != known or gap < self._gaps[each.site]:
                self._gaps[each.site] = gap
                self._nudges[each.site] = list(self._steering.nudged(given, each.a, each.b))
        return is_new
