"""Steer the search by what a traced build reaches and compares, as fuzzers do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Generic

from verify.engine.problem import Input, Steering
from verify.engine.trials import Judge, Task
from verify.running.model import Program, Run

# A comparison's outcomes are bits: less, equal and greater.
ALL_OUTCOMES = 7
_REPORT = re.compile(rb"\nfxx-trace (\d+) ([0-9a-f]+)((?: \d+ \d -?\d+ -?\d+)*)\Z")


@dataclass(frozen=True)
class Comparison:
    site: int
    outcomes: int
    # Its operands when they were closest without being equal.
    a: int
    b: int


@dataclass(frozen=True)
class Trace:
    steps: int
    # One bit for each branch that was reached.
    branches: int
    comparisons: list[Comparison]


def _read(run: Run) -> Trace | None:
    """What running/languages/trace.c wrote, or None if the program did not end in good order."""
    if not (report := _REPORT.search(run.stderr)):
        return None
    numbers = [int(word) for word in report[3].split()]
    comparisons = [Comparison(*numbers[i : i + 4]) for i in range(0, len(numbers), 4)]
    return Trace(int(report[1]), int(report[2], 16), comparisons)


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
                trace = _read(trial.run)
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

    def _learn(self, given: Input, trace: Trace) -> bool:
        is_new = bool(trace.branches & ~self._branches)
        self._branches |= trace.branches
        for each in trace.comparisons:
            known, gap = self._outcomes.get(each.site, 0), abs(each.a - each.b)
            self._outcomes[each.site] = outcomes = known | each.outcomes
            is_new |= outcomes != known
            if outcomes == ALL_OUTCOMES:
                self._nudges.pop(each.site, None)
            elif outcomes != known or gap < self._gaps[each.site]:
                self._gaps[each.site] = gap
                self._nudges[each.site] = list(self._steering.nudged(given, each.a, each.b))
        return is_new
