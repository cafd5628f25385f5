"""Remember which inputs a reference was too slow for, to skip those that are at least as large."""

import re
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from verify import tokens
from verify.custom.inputs import TestInput

# A longer run of digits is taken for a string.
_NUMBER = re.compile(rb"[-+]?(\d{1,19})(?:\.\d*)?")
# From here the growth of its time can be judged, and with a higher power it counts as quadratic.
MEASURABLE_TOKENS, _MEASURABLE_SECONDS, _SUPERLINEAR = 1000, 0.1, 1.5


class Scale(NamedTuple):
    """What can make a brute force slow. It is read from the text, wherever that came from."""

    tokens: int
    longest_string: int
    largest_number: int

    def covers(self, other: "Scale") -> bool:
        return all(own >= theirs for own, theirs in zip(self, other, strict=True))


def scale_of(text: bytes) -> Scale:
    """
    >>> scale_of(b"2 abc -70.5 9")
    Scale(tokens=4, longest_string=3, largest_number=70)
    """
    count = string = number = 0
    for word in tokens.split(text):
        count += 1
        if found := _NUMBER.fullmatch(word):
            number = max(number, int(found[1]))
        else:
            string = max(string, len(word))
    return Scale(count, string, number)


@dataclass
class SpeedRecord:
    """Times here are a patience: the seconds that a run gets, before those for its length."""

    # Each input that was too slow, with the patience that it had.
    _too_slow: list[tuple[Scale, float]] = field(default_factory=list)
    # The weight and time of answered inputs, each at least twice as heavy as the one before.
    _growth: list[tuple[int, float]] = field(default_factory=list)

    def note_too_slow(self, given: TestInput, patience: float) -> None:
        self._too_slow.append((scale_of(given.data), patience))

    def note_answer(self, given: TestInput, seconds: float) -> None:
        if not self._growth or given.weight >= 2 * self._growth[-1][0]:
            self._growth.append((given.weight, max(seconds, 0.001)))

    def rules_out(self, given: TestInput, patience: float) -> bool:
        """Whether an input that is no larger was too slow, although it had as much time."""
        # The first rules nothing out, since the reference may just hang on that one input.
        known = [scale for scale, had in self._too_slow[1:] if had >= patience]
        known = [scale for scale in known if scale.tokens <= given.tokens]
        return bool(known) and any(map(scale_of(given.data).covers, known))

    def is_too_quadratic(self, given: TestInput, seconds: float) -> bool:
        """Whether the growth of its time so far shows that it would need far longer than this."""
        if len(self._growth) < 2 or given.weight < MEASURABLE_TOKENS:
            return False
        (light, quick), (heavy, slow) = self._growth[-2:]
        power = log(slow / quick) / log(heavy / light)
        is_quadratic = slow > _MEASURABLE_SECONDS and power > _SUPERLINEAR
        return is_quadratic and slow * (given.weight / heavy) ** 2 > 2 * seconds
