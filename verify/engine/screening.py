"""Run small tests in the fork server, so that most of those that pass need no normal run.

Tests are made and run in groups called windows. A sample of every window also gets a normal run.
If that run differs from the fork server's, the fork server is not used again in this search.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic

from verify.engine.oracle import Input, NoAnswer
from verify.engine.trials import OVER_A_LIMIT, Judge, Trial
from verify.errors import Error
from verify.running.fork_server import Outcome
from verify.running.model import Program
from verify.running.pool import Pool

# The inputs of one window are made and packed together. It should take so long beyond start-up.
_WINDOW_SECONDS = 0.3
_FIRST_WINDOW, _LEAST_WINDOW, _MAX_WINDOW = 64, 8, 2000
# A window ends once its large inputs hold so much text, since one can take seconds to make.
_MAX_CHARACTERS = 2**18
# After so many windows in a row with most inputs not cleared, packs do not suit the program.
_MAX_STRIKES = 3
# One in this many inputs of a window also gets a normal run, or fewer if the program starts slowly.
_SAMPLE_STEP = 25


@dataclass(frozen=True)
class Screening(Generic[Input]):
    """How a problem's tests use the fork server."""

    is_small: Callable[[Input], bool]
    # The minimum number of tests while the fork server is in use.
    minimum: int = 0
    # This runs the reference in the fork server, with a time limit, and returns its outputs.
    # For an output that is None, the oracle is asked.
    answers: Callable[[Pool, Sequence[Input], float], Sequence[bytes | None]] | None = None


@dataclass
class Screened(Generic[Input]):
    input: Input
    # On every build, the same output. None if it has to be run plainly.
    outcome: Outcome | None = None
    answer: bytes | None = None
    is_cleared: bool | None = None
    # Whether its output was judged. A cleared input without an answer only kept to the limits.
    is_compared: bool = False


class Screen(Generic[Input]):
    def __init__(
        self, judge: Judge[Input], builds: Sequence[Program], screening: Screening[Input] | None
    ) -> None:
        self._judge, self._builds, self._screening = judge, builds, screening
        self._strikes = (
            0 if screening and all(each.fork_server_argv for each in builds) else _MAX_STRIKES
        )
        self._target = _WINDOW_SECONDS + 2 * max(each.start_seconds for each in builds)
        self._last: list[Screened[Input]] = []
        self.window = _FIRST_WINDOW
        self._has_differed = False

    @property
    def is_in_use(self) -> bool:
        return self._strikes < _MAX_STRIKES and not self._has_differed

    def next_window(
        self, inputs: Iterator[Input], most: int, may_fork: bool
    ) -> list[Screened[Input]]:
        found, small, characters = [], [], 0
        for given in islice(inputs, min(most, self.window)):
            found.append(Screened(given))
            if may_fork and self._screening and self.is_in_use and self._screening.is_small(given):
                small.append(found[-1])
            elif (characters := characters + len(self._judge.oracle.text(given))) > _MAX_CHARACTERS:
                break
        if len(self._last) >= _LEAST_WINDOW:
            cleared = sum(bool(each.is_cleared) for each in self._last)
            self._strikes = self._strikes + 1 if 2 * cleared < len(self._last) else 0
        self._last = small
        if small:
            started = time.monotonic()
            self._run(small)
            for sampled in small[:: _SAMPLE_STEP * self._builds[0].start_cost]:
                sampled.is_cleared = False
            took = time.monotonic() - started
            fitting = min(self._target / took * len(small), 4 * self.window, _MAX_WINDOW)
            if took > self._target or fitting > self.window:
                self.window = max(_LEAST_WINDOW, int(fitting))
        return found

    def clears(self, each: Screened[Input], cpu_seconds: float, peak_bytes: float) -> bool:
        """Whether it passed, within these costs. Asked in order: a reference learns as it goes."""
        if self._has_differed:
            return False
        if each.is_cleared is None:
            run = each.outcome
            each.is_cleared = bool(
                run
                and run.cpu_seconds <= cpu_seconds
                and run.peak_bytes <= peak_bytes
                and len(run.stdout) <= self._builds[0].limits.output_bytes
                and self._is_not_wrong(each, run.stdout)
            )
        return each.is_cleared

    def agrees(self, screened: Screened[Input], normal: Trial[Input]) -> bool:
        """Whether the normal run of an input gave what its pack gave. If not, packs are dropped."""
        is_same = screened.answer is None or normal.expected in (None, screened.answer)
        if screened.outcome and normal.verdict not in OVER_A_LIMIT:
            is_same &= (normal.run.exit_code, normal.run.stdout) == (0, screened.outcome.stdout)
        self._has_differed |= not is_same
        return is_same

    def _is_not_wrong(self, each: Screened[Input], output: bytes) -> bool:
        oracle = self._judge.oracle
        try:
            answer = oracle.expected(each.input) if each.answer is None else each.answer
            comparison = None if answer == output else oracle.compare(each.input, answer, output)
        except Error:  # If the trouble is real, the plain run will meet it in its turn.
            return False
        each.is_compared = comparison is None
        return each.is_compared or isinstance(comparison, NoAnswer)

    def _run(self, small: list[Screened[Input]]) -> None:
        assert self._screening
        inputs, seconds = [test.input for test in small], 3 * self._target
        outcomes = [self._judge.run_forked(build, inputs, seconds) for build in self._builds]
        for each, (plain, *others) in zip(small, zip(*outcomes, strict=True), strict=True):
            if plain and all(other and other.stdout == plain.stdout for other in others):
                each.outcome = plain
        if self._screening.answers:
            answers = self._screening.answers(self._judge.pool, inputs, seconds)
            for each, answer in zip(small, answers, strict=True):
                each.answer = answer
