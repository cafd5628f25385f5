"""Remember which inputs a reference was too slow for, to skip those that are at least as large."""

import re
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from verify import tokens
from verify.custom.inputs import TestInput

# A token of over 19 digits counts as a string, not as a number.
_NUMBER = re.compile(rb"[-+]?(\d{1,19})(?:\.\d*)?")
MEASURABLE_TOKENS = 1000  # A timeout is predicted only for an input of at least this many tokens.
_MEASURABLE_SECONDS = 0.1  # A shorter run says too little about how the time grows.
_SUPERLINEAR = 1.5  # Time that grows faster than n^1.5 counts as quadratic.


class Scale(NamedTuple):
    """The measures of an input's text that can make a brute force slow."""

    tokens: int
    longest_string: int
    largest_number: int

    def covers(self, other: "Scale") -> bool:
        return all(mine >= theirs for mine, theirs in zip(self, other, strict=True))


def scale_of(text: bytes) -> Scale:
    """Measure an input.

    >>> scale_of(b"2 abc -70.5 9")
    Scale(tokens=4, longest_string=3, largest_number=70)
    """
    count = string = number = 0
    for word in tokens.split(text):
        count += 1
        if match := _NUMBER.fullmatch(word):
            number = max(number, int(match[1]))
        else:
            string = max(string, len(word))
    return Scale(count, string, number)


@dataclass
class SpeedRecord:
    """The reference's past runs. A run's time limit is its "base time" plus more for long input."""

    # Each input that was too slow, with the base time that its run had.
    _too_slow: list[tuple[Scale, float]] = field(default_factory=list)
    # The size and CPU time of answered inputs, each at least twice as large as the one before.
    _growth: list[tuple[int, float]] = field(default_factory=list)

    def note_too_slow(self, test: TestInput, base_seconds: float) -> None:
        self._too_slow.append((scale_of(test.data), base_seconds))

    def note_answer(self, test: TestInput, seconds: float) -> None:
        if not self._growth or test.weight >= 2 * self._growth[-1][0]:
            self._growth.append((test.weight, max(seconds, 0.001)))

    def rules_out(self, test: TestInput, base_seconds: float) -> bool:
        """Return whether an input no larger than this one timed out with at least as much time."""
        # The first slow input is ignored, since the reference may hang on just that one input.
        known = [scale for scale, had in self._too_slow[1:] if had >= base_seconds]
        known = [scale for scale in known if scale.tokens <= test.tokens]
        return bool(known) and any(map(scale_of(test.data).covers, known))

    def predicts_timeout(self, test: TestInput, seconds: float) -> bool:
        """Return whether time has grown quadratically, so that this input would take too long."""
        if len(self._growth) < 2 or test.weight < MEASURABLE_TOKENS:
            return False
        (light, quick), (heavy, slow) = self._growth[-2:]
        power = log(slow / quick) / log(heavy / light)
        is_quadratic = slow > _MEASURABLE_SECONDS and power > _SUPERLINEAR
        return is_quadratic and slow * (test.weight / heavy) ** 2 > 2 * seconds
