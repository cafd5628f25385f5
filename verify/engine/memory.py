"""Remember each solution's last counterexample, so that the next stress test can run it first.

The bounds of a problem may change between two runs. So a problem stores a recipe for the input,
such as a generator's seed, and makes the input again from that. If the text then differs, the old
input may no longer be legal, and it is forgotten.
"""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, Protocol

from verify.engine.oracle import Input, Oracle
from verify.errors import Error


class Memory(Protocol[Input]):
    def recipe(self, test: Input, /) -> Any:
        """Return JSON data from which the input can be made again, or None."""

    def recall(self, recipe: Any, /) -> Input | None:
        """Return the input of a recipe, or None if the recipe no longer gives a legal input."""


class LastFailure(Generic[Input]):
    def __init__(self, solution: str, memory: Memory[Input], oracle: Oracle[Input]) -> None:
        """`solution` identifies the solution, for example by its absolute path."""
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
        self._file = state / "fxx" / f"{_digest(solution)}.json"
        self._memory, self._oracle = memory, oracle

    def load(self) -> Input | None:
        # The file may be missing or damaged, or its recipe may be for another problem.
        with suppress(OSError, ValueError, LookupError, TypeError, Error):
            digest, recipe = json.loads(self._file.read_bytes())
            test = self._memory.recall(recipe)
            if test is not None and _digest(self._oracle.text(test)) == digest:
                return test
        return None

    def store(self, test: Input) -> None:
        with suppress(OSError):  # The report matters more, and the home folder may be read-only.
            if (recipe := self._memory.recipe(test)) is not None:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.write_text(json.dumps([_digest(self._oracle.text(test)), recipe]))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogateescape")).hexdigest()[:32]
