"""Make new inputs by changing the stored tests, and keep those that the validators accept."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress
from random import Random
from typing import Any

from verify.budgets import Budgets
from verify.custom.inputs import FromMutation, TestInput, as_text
from verify.custom.source import InputSource
from verify.custom.stored import StoredTests
from verify.custom.validating import Validators
from verify.engine.shrink import Attempt
from verify.engine.tally import MIN_COMPARED
from verify.engine.trials import Trial
from verify.formats.settings import Flags
from verify.running.pool import Pool

# New inputs start from up to _MAX_TESTS stored tests, each of at most _MAX_BYTES.
_MAX_TESTS, _MAX_BYTES, _MAX_TOTAL_BYTES = 40, 2**18, 2**20
_GROUP = 32  # The validators get this many candidates at a time.
# A search ends once under one candidate in _RAREST is new and legal, but not before _FIRST_TRIES.
_RAREST, _FIRST_TRIES = 40, 2000


class MutatedInputs(InputSource):
    name = "a change to a stored test"
    is_validated = True

    def __init__(
        self, stored: StoredTests, validators: Validators, pool: Pool, budgets: Budgets
    ) -> None:
        self._stored, self._validators = stored, validators
        self._pool, self._budgets = pool, budgets
        self._tried = self._legal = 0
        self._ran_out = False

    def minimum(self, is_short: bool) -> int:
        return self._budgets.seeded_tests * (1 if is_short else 2)

    def fork_server_minimum(self) -> int:
        return self._budgets.fork_server_tests

    @cached_property
    def _texts(self) -> list[str]:
        """Return the shortest stored tests, and a spread of longer ones."""
        sizes = {test: test.input.entry.size for test in self._stored.tests}
        usable = sorted(
            (test for test in sizes if sizes[test] <= _MAX_BYTES), key=sizes.__getitem__
        )
        half, texts, total = _MAX_TESTS // 2, list[str](), 0
        for test in usable[:half] + usable[half :: len(usable) // half + 1]:
            if (total := total + sizes[test]) <= _MAX_TOTAL_BYTES:
                texts.append(as_text(test.input.data))
        return [*dict.fromkeys(texts)]

    @cached_property
    def _flags(self) -> Flags | None:
        """Return the flags of the test group whose validators accept the most stored tests."""
        groups = [*dict.fromkeys(test.flags for test in reversed(self._stored.package_tests))]

        def accepted(flags: Flags | None) -> int:
            tests = [TestInput(text, flags=flags) for text in self._texts[::3]]
            return sum(self._validators.guess(self._pool, tests))

        return max(groups, key=accepted) if len(groups) > 1 else next(iter(groups), None)

    def search(self, seed: int) -> Iterator[TestInput]:
        from verify.reducing.mutation import Mutator  # Its libraries take a while to load.

        self._tried = self._legal = 0
        if not (self._validators.is_complete and self._texts):
            return
        mutator, seen = Mutator(self._texts, Random(seed)), {*map(hash, self._texts)}
        while self._tried < _FIRST_TRIES + _RAREST * self._legal:
            made = {
                text: method
                for method, text in (mutator.candidate() for _ in range(_GROUP))
                if text
            }
            tests = [self.recall({"text": text}) for text in made if hash(text) not in seen]
            seen.update(map(hash, made))
            self._tried += _GROUP
            for test in compress(tests, self._validators.guess(self._pool, tests)):
                mutator.reward(made[test.text], test.text)
                self._legal += 1
                yield test
        self._ran_out = True

    def doubt(self) -> str | None:
        if not self._validators.is_complete:
            return (
                "without a validator, fxx cannot tell which new inputs are legal, so it made none"
            )
        if self._legal < MIN_COMPARED and (self._ran_out or not self._texts):
            return f"fxx could make only {self._legal:,} new legal inputs, too few for a search"
        return None

    def search_notes(self) -> Iterator[str]:
        if self._legal:
            share = f"{self._legal / self._tried:.0%} of the changed tests were new and legal"
            yield f"fxx made its inputs by changing the stored tests: {share}."

    def shrink(
        self, failure: Trial[TestInput], attempt: Attempt[TestInput], has_time: Callable[[], bool]
    ) -> TestInput:
        return failure.input

    def describe(self, test: TestInput) -> str:
        return "a new input" if isinstance(test.origin, FromMutation) else ""

    def shrinking_notes(self, test: TestInput, capped: bool) -> list[str]:
        return ["fxx made this input by changing one of the stored tests."]

    def recipe(self, test: TestInput) -> Any:
        return {"text": test.text} if isinstance(test.origin, FromMutation) else None

    def recall(self, recipe: Any) -> TestInput:
        if not self._validators.is_complete:
            raise LookupError
        return TestInput(str(recipe["text"]), FromMutation(), flags=self._flags)
