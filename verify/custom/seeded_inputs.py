"""Inputs from the user's generator, a program that takes a seed."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from verify.budgets import Budgets
from verify.custom.helpers import Helper
from verify.custom.inputs import SMALL, FromSeed, TestInput, cleaned
from verify.custom.source import InputSource
from verify.engine.diagnose import failure_note
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial
from verify.errors import CannotRun, GeneratorFailed
from verify.running.model import MIB, Job, Run
from verify.running.pool import Pool

# The seeds of two values of --seed are this far apart, and all fit in an int.
_STRIDE, _SEEDS = 10**6, 2**31
_SHORT_MINIMUM, _MAX_REPEATS = 100, 200
# The fewest seeds that are tried after a failure, and the limits on their output and their time.
_FEWEST_MORE, _MORE_BYTES, _MORE_SECONDS = 150, 64 * MIB, 5
# So many seeds in a row with one output suggest a generator that is seeded by the clock.
_SUSPECT_RUN = 8
_EXAMPLES = 10
_IGNORES_SEED = "ignores the seed in its last argument"


class SeededInputs(InputSource):
    """Only with a validator can a generator's text be edited safely. Other seeds always help."""

    def __init__(
        self, generator: Helper, args: Sequence[str], pools: Sequence[Pool], budgets: Budgets
    ) -> None:
        """It runs on every core, in one pool for the search and another for shrinking."""
        self._generator, self._args, self._pools, self._first = generator, args, pools, 1
        self._budgets, self._ran_out = budgets, False
        # The first input, and when it was made.
        self._witness: tuple[int, float] | None = None
        self._is_repeatable: bool | None = None
        # For a failing input, how many seeds were compared with it.
        self._among: dict[TestInput, int] = {}
        self._crash: str | None = None
        self.examples: list[str] = []

    @property
    def name(self) -> str:
        return f"the generator {self._generator.program.name}"

    def minimum(self, is_short: bool) -> int:
        full = self._budgets.seeded_tests
        return min(full, _SHORT_MINIMUM) if is_short else full

    def fork_server_minimum(self) -> int:
        affordable = self._budgets.shrink_seeds // self._generator.program.start_cost
        return min(self._budgets.fork_server_tests, affordable)

    def describe(self, given: TestInput) -> str:
        return f"the generator's seed {_seed(given)}" if isinstance(given.origin, FromSeed) else ""

    def search(self, seed: int) -> Iterator[TestInput]:
        self._first, seen, repeats = seed * _STRIDE + 1, set[int](), 0
        who, latest = self.name, deque[int](maxlen=_SUSPECT_RUN)
        for given, _ in self._made_in(self._pools[0], count(self._first)):
            self._witness = self._witness or (hash(given), time.monotonic())
            latest.append(hash(given))
            if latest.count(hash(given)) == _SUSPECT_RUN and not self._follows_its_seed():
                raise GeneratorFailed(
                    f"{who} {_IGNORES_SEED}, and repeats itself: seed it from that"
                )
            repeats = repeats + 1 if hash(given) in seen else 0
            if repeats == _MAX_REPEATS:
                break
            if not repeats:
                seen.add(hash(given))
                yield given
        if len(seen) == 1:
            raise GeneratorFailed(f"{who} {_IGNORES_SEED}: it gives the same input for every seed")
        self._ran_out = True

    def search_notes(self) -> Iterator[str]:
        if self._ran_out:
            yield "It ended early, since the generator's seeds gave no new input."
        if not self._follows_its_seed():
            yield f"The generator {_IGNORES_SEED}, so another run will differ."

    def _follows_its_seed(self) -> bool:
        """Whether the first seed gives the same input again, a second or more later."""
        if self._is_repeatable is None and self._witness:
            text, when = self._witness
            time.sleep(max(0, when + 1 - time.monotonic()))
            self._is_repeatable = hash(self._made(self._first)) == text
        return bool(self._is_repeatable)

    def shrink(self, failure: Trial[TestInput], attempt: Attempt[TestInput]) -> TestInput:
        """Return the shortest failing input among the next seeds, or else the failure's input."""
        given = failure.input
        assert isinstance(given.origin, FromSeed)
        more = max(_FEWEST_MORE, self._budgets.shrink_seeds // self._generator.program.start_cost)
        last = given.origin.seed
        seeds = range(last + 1, last + 1 + more)
        shorter, size, seconds = dict[TestInput, tuple[int, int]](), 0, 0.0
        try:
            for other, done in self._made_in(self._pools[1], seeds):
                if _length(other) < _length(given):
                    shorter.setdefault(other, _length(other))
                size, seconds, last = size + len(done.stdout), seconds + done.cpu_seconds, last + 1
                if size > _MORE_BYTES or seconds > _MORE_SECONDS:
                    break
        except GeneratorFailed as error:
            self._crash = failure_note(error)
        found = attempt(sorted(shorter, key=shorter.__getitem__))
        self._among[found or given] = last - self._first + 1
        return found or given

    def shrinking_notes(self, given: TestInput, capped: bool) -> list[str]:
        which = f"it is what the generator gives for the seed {_seed(given)}"
        if not self._follows_its_seed():
            which = f"the generator {_IGNORES_SEED}, so a replay will differ"
        elif given in self._among and not capped:
            which += f", the smallest such failure among {self._among[given]:,} seeds"
        return [
            f"A generator's input cannot be shrunk safely without a --validator: {which}.",
            *filter(None, [self._crash]),
        ]

    def _made(self, number: int) -> TestInput:
        job = self._job(number)
        return self._given(number, job, self._generator.run(job))

    def _made_in(self, pool: Pool, seeds: Iterable[int]) -> Iterator[tuple[TestInput, Run]]:
        jobs = ((number, self._job(number)) for number in seeds)
        try:
            for (number, job), done in pool.map((each, each[1]) for each in jobs):
                yield self._given(number, job, done), done
        except CannotRun as error:
            raise GeneratorFailed(str(error)) from None

    def _job(self, number: int) -> Job:
        return self._generator.job([*self._args, str(number % _SEEDS)])

    def _given(self, number: int, job: Job, done: Run) -> TestInput:
        seed = f"Its argument was {number % _SEEDS}."
        if done.exit_code or len(done.stdout) > job.ceiling.output_bytes:
            raise GeneratorFailed(f"{self._generator.failure(job, done)}\n{seed}")
        if not done.stdout:
            raise GeneratorFailed(f"the generator {job.program.name} printed nothing. {seed}")
        given = TestInput(cleaned(done.stdout).decode(errors="surrogateescape"), FromSeed(number))
        if len(self.examples) < _EXAMPLES and len(given.text) <= SMALL:
            self.examples.append(given.text)
        return given


def _seed(given: TestInput) -> int:
    assert isinstance(given.origin, FromSeed)
    return given.origin.seed % _SEEDS


def _length(given: TestInput) -> tuple[int, int]:
    return given.tokens, len(given.text)
