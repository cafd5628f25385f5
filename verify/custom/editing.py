"""Shrink an input by editing its text. This is for inputs that did not come from `make_input`."""

from collections.abc import Iterable, Sequence

from verify.custom.inputs import FromEditing, TestInput
from verify.engine.shrink import Attempt
from verify.text import counted

# Shrinking a text takes about 500 bytes of memory for each token.
MAX_TOKENS = 5_000_000


class TextEditor:
    def __init__(self) -> None:
        self._started_from: dict[TestInput, FromEditing] = {}

    def editing_of(self, test: TestInput) -> FromEditing | None:
        """Return the record of the shrinking that produced this input, or started from it."""
        return test.origin if isinstance(test.origin, FromEditing) else self._started_from.get(test)

    def shrink(
        self,
        test: TestInput,
        name: str,
        examples: Sequence[str],
        has_validator: bool,
        attempt: Attempt[TestInput],
    ) -> None:
        """Shrink `test`. `name` is its name in reports, and `examples` help to infer its format."""
        from verify.reducing.reduction import Reduction  # Its libraries take a while to load.

        def attempt_texts(texts: Iterable[str]) -> str | None:
            simpler = attempt(TestInput(text, origin, flags=test.flags) for text in texts)
            return simpler.text if simpler else None

        reduction = Reduction(test.text, examples, has_validator)
        origin = FromEditing(reduction, f"{name}, of {counted(test.tokens, 'token')}")
        self._started_from[test] = origin
        if reduction.is_possible:
            reduction.run(attempt_texts)
