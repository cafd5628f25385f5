"""Which bounds of `make_input`'s draws some inputs reach."""

from collections.abc import Iterable, Mapping

from verify.drawing.dependencies import Dependencies
from verify.drawing.inputs import Drawn
from verify.drawing.tape import Pair

# For each site, its least and its greatest value.
Extremes = Mapping[int, Pair]
# A site, and 0 for its lower bound or 1 for its upper.
End = tuple[int, int]
_NEARLY = 0.9


class BoundCoverage:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        # A bound can depend on other draws, so these are the widest seen.
        self._bounds: dict[int, Pair] = {}

    def add(self, drawn: Drawn) -> Extremes:
        for site, (low, high) in drawn.bounds.items():
            least, most = self._bounds.get(site, (low, high))
            self._bounds[site] = min(low, least), max(high, most)
        lows, highs = dict[int, int](), dict[int, int]()
        for site, value in zip(drawn.sites, drawn.values, strict=True):
            if value <= lows.get(site, value):
                lows[site] = value
            if value >= highs.get(site, value):
                highs[site] = value
        return {site: (lows[site], highs[site]) for site in lows}

    def reached(self, extremes: Extremes) -> set[End]:
        ends = ((site, end) for site in extremes for end in (0, 1))
        return {(site, end) for site, end in ends if extremes[site][end] == self._bounds[site][end]}

    def has_a_full_size(self, extremes: Extremes) -> bool:
        sizes = self._deps.sizes & extremes.keys()
        return any(extremes[site][1] >= _NEARLY * self._bounds[site][1] for site in sizes)

    def missed(self, tests: Iterable[Extremes]) -> list[str]:
        reached = set[End]().union(*map(self.reached, tests))
        missed = {
            (line, self._bounds[site][end])
            for site, line in self._deps.lines.items()
            for end in (0, 1)
            if site in self._bounds and (site, end) not in reached
        }
        return [f"{bound} on line {line}" for line, bound in sorted(missed)]
