"""Inputs from the user's generator. Its text cannot be edited safely, so other seeds are tried."""

from collections.abc import Iterator
from itertools import count
from threading import Event

from verify.custom import helpers
from verify.custom.given import Broken, Given
from verify.custom.source import Source
from verify.engine.problem import Pass
from verify.running.model import MIB, Job, Program, Run
from verify.running.pool import Pool

# The seeds of two values of --seed are this far apart, and all fit in an int.
_STRIDE, _SEEDS = 10**6, 2**31
_CORE, _BRIEF_CORE, _MAX_REPEATS = 200, 100, 200
# After a failure: how many more seeds for a compiled generator and at least, and their limits.
_MORE, _FEWEST_MORE = 2000, 150
_MAX_BYTES, _MAX_SECONDS = 64 * MIB, 5


class SeededInputs(Source):
    def __init__(self, generator: Program, pool: Pool, stop: Event | None) -> None:
        self._generator, self._pool, self._stop = generator, pool, stop
        self._first, self._ran_out = 1, False
        # For a failing input, how many seeds were compared with it.
        self._among: dict[Given, int] = {}

    def core(self, is_brief: bool) -> int:
        return _BRIEF_CORE if is_brief else _CORE

    def inputs(self, seed: int) -> Iterator[tuple[str, Given]]:
        self._first, seen, repeats = seed * _STRIDE + 1, set[int](), 0
        for number in count(self._first):
            job = self._job(number)
            given = self._given(number, job, helpers.run(self._pool, job))
            repeats = repeats + 1 if hash(given) in seen else 0
            if repeats == _MAX_REPEATS:
                break
            if not repeats:
                seen.add(hash(given))
                yield f"seed {number % _SEEDS}", given
        if len(seen) == 1:
            name = self._generator.name
            raise Broken(
                f"the generator {name} gives the same input for every seed in its argument"
            )
        self._ran_out = True

    def simpler(self, given: Given) -> Iterator[Pass[Given]]:
        if not isinstance(given.origin, int):
            return
        more = max(_FEWEST_MORE, _MORE // self._generator.start_cost)
        jobs = ((n, self._job(n)) for n in range(given.origin + 1, given.origin + 1 + more))
        shorter, size, seconds, last = dict[Given, tuple[int, int]](), 0, 0.0, given.origin
        with Pool(stop=self._stop) as pool:
            for (last, job), done in pool.map((each, each[1]) for each in jobs):
                if _length(other := self._given(last, job, done)) < _length(given):
                    shorter.setdefault(other, _length(other))
                size, seconds = size + len(done.stdout), seconds + done.cpu_seconds
                if size > _MAX_BYTES or seconds > _MAX_SECONDS:
                    break

        def tell(found: Given) -> None:
            self._among[found] = last - self._first + 1

        tell(given)
        yield Pass(sorted(shorter, key=shorter.__getitem__), tell=tell)

    def notes(self, given: Given, capped: bool) -> list[str]:
        if not isinstance(given.origin, int):
            return ["It is a stored test, which cannot be shrunk."]
        which = f"it is what the generator gives for the seed {given.origin % _SEEDS}"
        if given in self._among and not capped:
            which += f", the smallest such failure among {self._among[given]:,} seeds"
        return [f"A generator's input cannot be shrunk safely: {which}."]

    def pass_notes(self) -> list[str]:
        return ["It ended early, since the generator's seeds gave no new input."] * self._ran_out

    def _job(self, number: int) -> Job:
        return helpers.job(self._generator, [str(number % _SEEDS)], b"", helpers.MAX_SECONDS)

    def _given(self, number: int, job: Job, done: Run) -> Given:
        seed = f"Its argument was {number % _SEEDS}."
        if done.exit_code or len(done.stdout) > job.ceiling.output_bytes:
            raise Broken(f"{helpers.failure('generator', job, done)}\n{seed}")
        if not done.stdout:
            raise Broken(f"the generator {self._generator.name} printed nothing. {seed}")
        return Given(done.stdout.decode(errors="surrogateescape"), number)


def _length(given: Given) -> tuple[int, int]:
    return given.tokens, len(given.text)
