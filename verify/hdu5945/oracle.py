"""Judge an output for HDU 5945 against the answers of the proved interval solver."""

import re
from dataclasses import dataclass

from reference.judge_format import format_input
from reference.problem import File
from verify import tokens
from verify.engine.oracle import Answer, Mismatch, Oracle, WrongPart
from verify.hdu5945 import stored

_INTEGER = re.compile(rb"-?[0-9]+")


@dataclass(frozen=True)
class GameOracle(Oracle[File]):
    comparison: tokens.Comparison

    def text(self, test: File) -> str:
        return format_input(test)

    def expected(self, test: File) -> bytes:
        return stored.answers_to(test)

    def compare(self, test: File, expected: Answer, actual: bytes) -> Mismatch | None:
        assert isinstance(expected, bytes)  # The game always has an answer.
        if not (difference := self.comparison.first_difference(expected, actual)):
            fault = self.comparison.spacing_fault(expected, actual)
            return Mismatch([fault]) if fault else None
        notes = tokens.miscount(expected, actual)
        if not notes and not all(map(_INTEGER.fullmatch, tokens.split(actual))):
            notes = ["It printed something other than integers."]
        index, wanted, got = difference
        if index >= len(test):
            return Mismatch(notes)
        return Mismatch(notes, WrongPart(index + 1, str(test[index]), wanted, got))
