"""Make inputs by running the user's generator, a program whose last argument is a seed.

Editing a generator's output may make it illegal. So to shrink a failing input, this module tries
more seeds and keeps the shortest input that fails. The caller then edits the text of that input.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from verify.budgets import Budgets
from verify.custom.helpers import Helper
from verify.custom.inputs import SMALL, FromSeed, TestInput, as_text
from verify.custom.source import InputSource
from verify.engine.diagnose import failure_note
from verify.engine.shrink import Attempt
from verify.engine.trials import Trial
from verify.errors import CannotRun, GeneratorFailed, ProblemFailed
from verify.running import fork_server
from verify.running.model import MIB, Job, Run
from verify.running.pool import Pool

# `--seed n` starts at the seed n * _STRIDE + 1. Seeds wrap around at _SEEDS, to fit in an int.
_STRIDE, _SEEDS = 10**6, 2**31
_SHORT_MINIMUM = 100  # The number of tests in the short search that `grade` runs.
_MAX_REPEATS = 200  # A search ends once this many seeds in a row give no new input.
_MIN_SHRINK_SEEDS = 150  # Shrinking plans to try this many seeds, even if the generator is slow.
# Shrinking stops early once the generator has used this much output or CPU time in total.
_SHRINK_BYTES, _SHRINK_SECONDS = 64 * MIB, 5
# If this many seeds in a row give the same input, the generator may be seeded by the clock.
_SUSPICIOUS_REPEATS = 8
_EXAMPLES = 10
_MAX_SEEN = 10**6  # An endless search forgets its earlier inputs after this many.
# The seeds go to the fork server in groups, which grow to this size while the inputs are small.
_MAX_GROUP, _GROUP_SECONDS = 64, 0.3
_IGNORES_SEED = "ignores the seed in its last argument"


class SeededInputs(InputSource):
    def __init__(self, generator: Helper, pools: Sequence[Pool], budgets: Budgets) -> None:
        """`pools` holds two pools: the first is for the search, and the second for shrinking."""
        self._generator, self._pools, self._first_seed = generator, pools, 1
        self._budgets, self._ran_out = budgets, False
        # The hash of the first input, and the time at which it was made.
        self._first_input: tuple[int, float] | None = None
        self._is_repeatable: bool | None = None
        # Maps each result of `shrink` to the number of seeds tried so far, which the report quotes.
        self._seeds_tried: dict[TestInput, int] = {}
        # Whether the fork server has given the same input as a normal run. None if not yet known.
        self._can_fork: bool | None = None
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

    def describe(self, test: TestInput) -> str:
        return f"the generator's seed {_seed(test)}" if isinstance(test.origin, FromSeed) else ""

    def search(self, seed: int) -> Iterator[TestInput]:
        self._first_seed, seen, repeats = seed * _STRIDE + 1, set[int](), 0
        who, latest = self.name, deque[int](maxlen=_SUSPICIOUS_REPEATS)
        for test, _ in self._generate_many(self._pools[0], count(self._first_seed)):
            self._first_input = self._first_input or (hash(test), time.monotonic())
            latest.append(hash(test))
            if latest.count(hash(test)) == _SUSPICIOUS_REPEATS and not self._follows_its_seed():
                advice = "seed its random numbers from that argument"
                raise GeneratorFailed(f"{who} {_IGNORES_SEED}, and repeats itself: {advice}")
            repeats = repeats + 1 if hash(test) in seen else 0
            if repeats == _MAX_REPEATS:
                break
            if not repeats:
                seen = seen if len(seen) < _MAX_SEEN else set()
                seen.add(hash(test))
                yield test
        if len(seen) == 1:
            raise GeneratorFailed(f"{who} {_IGNORES_SEED}: it gives the same input for every seed")
        self._ran_out = True

    def search_notes(self) -> Iterator[str]:
        if self._ran_out:
            yield "The search ended early, since the generator's seeds gave no new input."
        if not self._follows_its_seed():
            yield f"The generator {_IGNORES_SEED}, so another run will differ."

    def _follows_its_seed(self) -> bool:
        """Return whether the first seed gives the same input again, at least a second later."""
        if self._is_repeatable is None and self._first_input:
            first_hash, made_at = self._first_input
            time.sleep(max(0, made_at + 1 - time.monotonic()))
            self._is_repeatable = hash(self._generate(self._first_seed)) == first_hash
        return bool(self._is_repeatable)

    def shrink(
        self, failure: Trial[TestInput], attempt: Attempt[TestInput], has_time: Callable[[], bool]
    ) -> TestInput:
        """Return the shortest failing input among the next seeds, or else the failure's input."""
        test = failure.input
        assert isinstance(test.origin, FromSeed)
        affordable = self._budgets.shrink_seeds // self._generator.program.start_cost
        last = test.origin.seed
        seeds = range(last + 1, last + 1 + max(_MIN_SHRINK_SEEDS, affordable))
        shorter, size, seconds = dict[TestInput, tuple[int, int]](), 0, 0.0
        try:
            for other, cpu_seconds in self._generate_many(self._pools[1], seeds):
                if _length(other) < _length(test):
                    shorter.setdefault(other, _length(other))
                size, seconds, last = size + len(other.text), seconds + cpu_seconds, last + 1
                if size > _SHRINK_BYTES or seconds > _SHRINK_SECONDS or not has_time():
                    break
        except GeneratorFailed as error:
            self._crash = failure_note(error)
        smallest = attempt(sorted(shorter, key=shorter.__getitem__))
        self._seeds_tried[smallest or test] = last - self._first_seed + 1
        return smallest or test

    def shrinking_notes(self, test: TestInput, capped: bool) -> list[str]:
        origin = f"The generator prints the original input with the seed {_seed(test)}"
        if self._generate(_seed(test)) != test:
            origin = f"The generator {_IGNORES_SEED}, so a replay will differ"
        elif test in self._seeds_tried and not capped:
            origin += f". It is the smallest failing input among {self._seeds_tried[test]:,} seeds"
        return [f"{origin}.", *filter(None, [self._crash])]

    def recipe(self, test: TestInput) -> Any:
        return {"generator's seed": _seed(test)} if isinstance(test.origin, FromSeed) else None

    def recall(self, recipe: Any) -> TestInput:
        return self._generate(int(recipe["generator's seed"]))

    def _generate(self, seed: int) -> TestInput:
        job = self._job(seed)
        return self._as_test(seed, job, self._run(job))

    def _generate_many(self, pool: Pool, seeds: Iterable[int]) -> Iterator[tuple[TestInput, float]]:
        """Yield the input of each seed, with the CPU time that the generator took."""
        rest, size = iter(seeds), 2 * pool.size
        while self._can_fork is not False and (group := [*islice(rest, size)]):
            program, words = self._job(0).program, [b"%d" % (seed % _SEEDS) for seed in group]
            outcomes = fork_server.run(
                pool, program, words, _GROUP_SECONDS, mode=fork_server.Mode.ARGUMENT
            )
            for seed, outcome in zip(group, outcomes, strict=True):
                if self._can_fork and outcome and outcome.stdout:
                    yield self._noted(seed, outcome.stdout), outcome.cpu_seconds
                    continue
                job = self._job(seed)
                test = self._as_test(seed, job, done := self._run(job))
                if self._can_fork is None and seed % _SEEDS:
                    self._can_fork = bool(outcome and outcome.stdout == done.stdout)
                yield test, done.cpu_seconds
            are_small = all(outcome and len(outcome.stdout) <= SMALL for outcome in outcomes)
            size = min(2 * size, _MAX_GROUP) if are_small else pool.size
        jobs = ((seed, self._job(seed)) for seed in rest)
        try:
            for (seed, job), done in pool.map(((seed, job), job) for seed, job in jobs):
                yield self._as_test(seed, job, done), done.cpu_seconds
        except CannotRun as error:
            raise GeneratorFailed(str(error)) from None

    def _run(self, job: Job) -> Run:
        try:
            return self._generator.run(job)
        except ProblemFailed as error:
            raise GeneratorFailed(str(error)) from None

    def _job(self, seed: int) -> Job:
        return self._generator.job([str(seed % _SEEDS)])

    def _as_test(self, seed: int, job: Job, done: Run) -> TestInput:
        where = f"Its argument was {seed % _SEEDS}."
        if done.exit_code or len(done.stdout) > job.ceiling.output_bytes:
            raise GeneratorFailed(f"{self._generator.failure(job, done)}\n{where}")
        if not done.stdout:
            raise GeneratorFailed(f"the generator {job.program.name} printed nothing. {where}")
        return self._noted(seed, done.stdout)

    def _noted(self, seed: int, printed: bytes) -> TestInput:
        test = TestInput(as_text(printed), FromSeed(seed))
        if len(self.examples) < _EXAMPLES and len(test.text) <= SMALL:
            self.examples.append(test.text)
        return test


def _seed(test: TestInput) -> int:
    assert isinstance(test.origin, FromSeed)
    return test.origin.seed % _SEEDS


def _length(test: TestInput) -> tuple[int, int]:
    return test.tokens, len(test.text)
