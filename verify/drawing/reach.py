"""Track which bounds of the draws in the user's `make_input` a set of tests reaches.

A call site is one call of a `Draw` method. For `draw.integer(1, 100)`, some test should draw 1 and
some test should draw 100.
"""

from collections.abc import Iterable, Mapping
from itertools import product

from verify.drawing.choices import Pair
from verify.drawing.dependencies import Dependencies
from verify.drawing.inputs import Drawn

# The least and the greatest value that each call site drew for one test.
Extremes = Mapping[int, Pair]
# A call site, and 0 for its lower bound or 1 for its upper bound.
End = tuple[int, int]
# A size counts as full from this fraction of its upper bound.
_NEARLY = 0.9


class BoundCoverage:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        # The widest bounds seen at each call site. They vary, since they can depend on other draws.
        self._bounds: dict[int, Pair] = {}

    def add(self, drawn: Drawn) -> Extremes:
        """Record the bounds of an input's draws, and return the extreme values that it drew."""
        for call_site, (low, high) in drawn.bounds.items():
            least, most = self._bounds.get(call_site, (low, high))
            self._bounds[call_site] = min(low, least), max(high, most)
        lows, highs = dict[int, int](), dict[int, int]()
        for call_site, value in zip(drawn.call_sites, drawn.values, strict=True):
            if value <= lows.get(call_site, value):
                lows[call_site] = value
            if value >= highs.get(call_site, value):
                highs[call_site] = value
        return {call_site: (lows[call_site], highs[call_site]) for call_site in lows}

    def reached(self, extremes: Extremes) -> set[End]:
        ends = product(extremes, (0, 1))
        return {(call, end) for call, end in ends if extremes[call][end] == self._bounds[call][end]}

    def has_a_full_size(self, extremes: Extremes) -> bool:
        sizes = self._deps.sizes & extremes.keys()
        return any(extremes[size][1] >= _NEARLY * self._bounds[size][1] for size in sizes)

    def missed(self, tests: Iterable[Extremes]) -> list[str]:
        reached = set[End]().union(*map(self.reached, tests))
        missed = {
            (line, self._bounds[call_site][end])
            for call_site, line in self._deps.lines.items()
            for end in (0, 1)
            if call_site in self._bounds and (call_site, end) not in reached
        }
        return [f"{bound} on line {line}" for line, bound in sorted(missed)]
