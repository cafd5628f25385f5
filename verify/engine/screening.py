"""Run small tests in the fork server, which avoids starting the program afresh for each test.

The fork server only filters. A test that passes there is "cleared". Any other test gets a normal
run, outside the fork server, and that run gives the verdict.

Tests are made and run in groups called windows. A sample of every window also gets a normal run.
If that run differs from the fork server's, the fork server is not used again in this search.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic

from verify.engine.oracle import Input, NoAnswer
from verify.engine.trials import OVER_A_LIMIT, Judge, Task, Trial
from verify.errors import Error
from verify.running.fork_server import Outcome
from verify.running.model import Limits, Program
from verify.running.pool import Pool

# The time that one window should take, not counting the program's start-up.
_WINDOW_SECONDS = 0.3
_FIRST_WINDOW, _LEAST_WINDOW, _MAX_WINDOW = 16, 8, 2000
# A window ends once its large inputs total this many characters, since they are slow to make.
_MAX_CHARACTERS = 2**18
# The fork server is dropped after this many windows in a row in which most tests were not cleared.
_MAX_STRIKES = 3
# One in this many inputs of a window also gets a normal run. Fewer do if the program starts slowly.
_SAMPLE_STEP = 25
# A run in the fork server is abandoned after this many seconds. A normal run is then no slower.
_PATIENCE = 0.25
# Shrinking stops at the first input that fails, so its windows start small and then double.
_FIRST_SHRINKING_WINDOW, _MAX_SHRINKING_WINDOW = 2, 64


@dataclass(frozen=True)
class Screening(Generic[Input]):
    """How a problem's tests use the fork server."""

    is_small: Callable[[Input], bool]
    # Whether an output that equals the answer is right. If not, the oracle still has to judge it.
    trusts_answers: bool = True
    # This many of a search's first tests get a normal run, which measures the program's start-up.
    first_tests: int = 1
    # A function that runs the reference in the fork server, with a time limit, and returns its
    # outputs. Where an output is None, the oracle supplies the answer. With no inputs, it only
    # starts the server.
    answers: Callable[[Pool, Sequence[Input], float], Sequence[bytes | None]] | None = None


@dataclass
class Screened(Generic[Input]):
    input: Input
    # The fork server's result. It is None unless every build ran there and gave the same output.
    outcome: Outcome | None = None
    answer: bytes | None = None
    is_cleared: bool | None = None
    # Whether the output was judged. A test with no answer is cleared if it keeps to the limits.
    is_compared: bool = False


class Screen(Generic[Input]):
    def __init__(
        self, judge: Judge[Input], builds: Sequence[Program], screening: Screening[Input] | None
    ) -> None:
        self._judge, self._builds, self._screening = judge, builds, screening
        can_fork = screening and all(build.fork_server_argv for build in builds)
        self._strikes = 0 if can_fork else _MAX_STRIKES
        self._target_seconds = _WINDOW_SECONDS + 2 * max(build.start_seconds for build in builds)
        self._last_forked: list[Screened[Input]] = []
        self.window = _FIRST_WINDOW
        self._has_differed = False

    @property
    def is_in_use(self) -> bool:
        return self._strikes < _MAX_STRIKES and not self._has_differed

    def prepare(self) -> None:
        for build in self._builds if self.is_in_use else ():
            self._judge.run_forked(build, [], 0)
        if self.is_in_use and self._screening and self._screening.answers:
            self._screening.answers(self._judge.pool, [], 0)

    def sift(self, inputs: Iterable[Input], ceiling: Limits) -> Iterator[Trial[Input] | Outcome]:
        """For each input, yield its outcome if it is cleared, and otherwise its normal trial."""
        rest, size, (program,) = iter(inputs), _FIRST_SHRINKING_WINDOW, self._builds
        while self.is_in_use and self._screening and (first := next(rest, None)) is not None:
            if not self._screening.is_small(first):
                rest = chain([first], rest)
                break
            tests = [Screened(test) for test in (first, *islice(rest, size - 1))]
            small = [test for test in tests if self._screening.is_small(test.input)]
            self._run(small)
            size = min(2 * size, _MAX_SHRINKING_WINDOW)
            for test in tests:
                if test.outcome and self.clears(
                    test, ceiling.cpu_seconds, program.limits.memory_bytes
                ):
                    yield test.outcome
                else:
                    (trial,) = self._judge.attempt([Task(program, test.input, ceiling)])
                    self.agrees(test, trial)
                    yield trial
        yield from self._judge.attempt(Task(program, test, ceiling) for test in rest)

    def next_window(
        self, inputs: Iterator[Input], most: int, may_fork: bool
    ) -> list[Screened[Input]]:
        """Return up to `most` more tests, after running the small ones in the fork server."""
        tests, small, characters = [], [], 0
        for test in islice(inputs, min(most, self.window)):
            tests.append(Screened(test))
            if may_fork and self._screening and self.is_in_use and self._screening.is_small(test):
                small.append(tests[-1])
            elif (characters := characters + len(self._judge.oracle.text(test))) > _MAX_CHARACTERS:
                break
        if len(self._last_forked) >= _LEAST_WINDOW:
            cleared = sum(bool(screened.is_cleared) for screened in self._last_forked)
            self._strikes = self._strikes + 1 if 2 * cleared < len(self._last_forked) else 0
        self._last_forked = small
        if small:
            started = time.monotonic()
            self._run(small)
            for sampled in small[:: -_SAMPLE_STEP * self._builds[0].start_cost]:
                sampled.is_cleared = False
            took = time.monotonic() - started
            ideal = min(self._target_seconds / took * len(small), 2 * self.window, _MAX_WINDOW)
            if took > self._target_seconds or ideal > self.window:
                self.window = max(_LEAST_WINDOW, int(ideal))
        return tests

    def clears(self, test: Screened[Input], cpu_seconds: float, peak_bytes: float) -> bool:
        """Return whether the test passed in the fork server within this time and memory."""
        # Call this in test order: once the reference times out, the oracle skips larger inputs.
        if self._has_differed:
            return False
        if test.is_cleared is None:
            run = test.outcome
            test.is_cleared = bool(
                run
                and run.cpu_seconds <= cpu_seconds
                and run.peak_bytes <= peak_bytes
                and len(run.stdout) <= self._builds[0].limits.output_bytes
                and self._is_not_wrong(test, run.stdout)
            )
        return test.is_cleared

    def agrees(self, screened: Screened[Input], normal: Trial[Input]) -> bool:
        """Return whether the normal and forked runs match. If not, stop using the fork server."""
        is_same = screened.answer is None or normal.expected in (None, screened.answer)
        if screened.outcome and normal.verdict not in OVER_A_LIMIT:
            is_same &= (normal.run.exit_code, normal.run.stdout) == (0, screened.outcome.stdout)
        self._has_differed |= not is_same
        return is_same

    def _is_not_wrong(self, test: Screened[Input], output: bytes) -> bool:
        oracle = self._judge.oracle
        try:
            answer = oracle.expected(test.input) if test.answer is None else test.answer
            is_right = answer == output and self._screening and self._screening.trusts_answers
            comparison = None if is_right else oracle.compare(test.input, answer, output)
        except Error:  # If the error is real, the test's normal run will raise it again.
            return False
        test.is_compared = comparison is None
        return test.is_compared or isinstance(comparison, NoAnswer)

    def _run(self, small: list[Screened[Input]]) -> None:
        assert self._screening
        inputs, seconds = [test.input for test in small], 3 * self._target_seconds
        outcomes = [
            self._judge.run_forked(build, inputs, seconds, _PATIENCE) for build in self._builds
        ]
        for screened, (plain, *others) in zip(small, zip(*outcomes, strict=True), strict=True):
            if plain and all(other and other.stdout == plain.stdout for other in others):
                screened.outcome = plain
        if self._screening.answers:
            answers = self._screening.answers(self._judge.pool, inputs, seconds)
            for screened, answer in zip(small, answers, strict=True):
                screened.answer = answer
