"""Find out by experiment which draws of the user's `make_input` are sizes, and what they control.

A call site is one call of a `Draw` method in the user's code. A probe is one run of `make_input`
with small values. To test a call site, two probes give it a low and a higher value. If the higher
value makes the input longer, as n does for a list of n numbers, the call site draws a size.
"""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from random import Random

from verify.drawing.choices import MAX_DRAWS, Pair, Record, Replay, simplest

_SAMPLES = 12  # The number of base probes, which are the random runs that other probes vary.
_TESTS_PER_CALL_SITE = 3
_TRIES = 40  # The number of attempts to get a base probe that `draw.assume` does not reject.
_RAISE = 24  # The difference between the low and the higher value.
# The largest plausible size. A larger value, such as a capacity, is no size even if it is a bound.
MAX_SIZE = 2_000_000


@dataclass
class Dependencies:
    # For each call site, the call sites whose number of draws it decides.
    counts: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    # For each call site, the call sites whose upper bound it decides.
    bounds: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    sizes: set[int] = field(default_factory=set)  # The call sites that decide the input's size.
    indices: set[int] = field(default_factory=set)  # The call sites whose upper bound is a size.
    # The legal value closest to 0 at each call site.
    simplest: dict[int, int] = field(default_factory=dict)
    # The line of each call site in the user's code, in the order of first use.
    lines: dict[int, int] = field(default_factory=dict)
    # For each call site, the first with the same bounds, which likely draws the same quantity.
    alike: dict[int, int] = field(default_factory=dict)
    small_draws: int = 0  # The greatest number of draws in a base probe.
    has_edges: bool = False  # Whether there is any tree or graph.
    has_graph: bool = False  # Whether there is a graph whose number of edges is not n - 1.
    # Whether the test cases share a total size, so that a case is largest when it is the only one.
    shares_total: bool = False
    # The call sites that may be in a retry loop, which draws until it gets an acceptable value.
    retried: set[int] = field(default_factory=set)
    # Whether a retry loop was seen in a small input, where it cannot be mistaken for a long list.
    has_retry_loop: bool = False


class Probe(Replay):
    """Replays a record, continues with small random values, and notes each call site's bounds."""

    def __init__(self, record: Record, seed: int) -> None:
        super().__init__(record, MAX_DRAWS)
        self._random = Random(seed)
        # The values grow with each new attempt at the same base probe.
        self._span = 8 + seed // _SAMPLES
        self.lines: dict[int, int] = {}
        self.times: Counter[int] = Counter()
        self.first: dict[int, tuple[int, int]] = {}  # The bounds of each call site's first draw.
        self.lows: dict[int, int] = {}  # Each call site's greatest lower bound.
        self.highs: dict[int, int] = {}  # Each call site's greatest upper bound.
        self.length, self.has_edges, self.has_graph, self.is_rejected = 0, False, False, False

    def variants(self, at: int, values: Iterable[int], seed: int) -> Iterator["Probe"]:
        """Yield probes that replay this one, with each of `values` in turn at position `at`."""
        for value in values:
            yield Probe((self.call_sites, [*self.values[:at], value, *self.values[at + 1 :]]), seed)

    def propose_parents(self, call_site: int, n: int) -> Iterable[int]:
        self.has_edges = True
        return super().propose_parents(call_site, n)

    def propose_edges(self, call_site: int, n: int, m: int, connected: bool) -> Iterable[Pair]:
        self.has_edges = True
        self.has_graph |= m != n - 1
        return super().propose_edges(call_site, n, m, connected)

    def missing(self, call_site: int, low: int, high: int) -> int:
        times, centre = self.times[call_site], simplest(low, high)
        # The range widens over time, so that a retry loop that needs a larger value ends.
        span = (self._span + times // 8) << min(256, max(0, times - 2000) // 20)
        return self._random.randint(max(low, centre - span), min(high, centre + span))

    def record(self, call_site: int, value: int, low: int, high: int) -> int:
        self.times[call_site] += 1
        if call_site not in self.first:
            self.first[call_site], self.lines[call_site] = (low, high), _line_in_user_code()
        self.lows[call_site] = max(low, self.lows.get(call_site, low))
        self.highs[call_site] = max(high, self.highs.get(call_site, high))
        return super().record(call_site, value, low, high)

    def record_many(self, call_site: int, values: Iterable[int], low: int, high: int) -> list[int]:
        return [self.record(call_site, value, low, high) for value in values]

    def record_pairs(
        self, call_site: int, pairs: Iterable[Pair], low: int, high: int
    ) -> list[Pair]:
        return [
            (self.record(call_site, a, low, high), self.record(call_site + 1, b, low, high))
            for a, b in pairs
        ]


def _line_in_user_code() -> int:
    frame, ours = sys._getframe(), os.path.dirname(__file__)
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == ours:
        frame = frame.f_back
    return frame.f_lineno


def learn(play: Callable[[Probe], Probe]) -> Dependencies:
    """Probe `make_input`. `play` runs it on a probe and returns that probe with `length` set."""

    def first_accepted(tries: Iterable[Probe], call_sites: Set[int] | None = None) -> Probe:
        """Return the first probe that is accepted or reaches all `call_sites`, or else the last."""
        for probe in map(play, tries):
            if not probe.is_rejected or (call_sites and call_sites <= probe.first.keys()):
                break
        return probe

    deps, times_tested, spent = Dependencies(), Counter[int](), 0
    # For each call site, the call sites whose lower or upper bound rises with its value.
    lifts: dict[int, set[int]] = defaultdict(set)
    # `moderate` call sites have bounds that suit a size. `squeezed` ones get more draws but a lower
    # upper bound when the input's first value rises, as n does if T cases share a total.
    moderate, squeezed, firsts = set(), set[int](), dict[Pair, int]()
    for seed in range(_SAMPLES):
        base = first_accepted(Probe(((), ()), seed + _SAMPLES * n) for n in range(_TRIES))
        deps.lines |= base.lines
        deps.small_draws = max(deps.small_draws, len(base.values))
        deps.has_edges |= base.has_edges
        deps.has_graph |= base.has_graph
        for call_site, (low, high) in base.first.items():
            deps.alike.setdefault(call_site, firsts.setdefault((low, high), call_site))
            least = simplest(low, high)
            deps.simplest[call_site] = min(deps.simplest.get(call_site, least), least, key=abs)
            step = min(_RAISE, high - least)
            if not step or times_tested[call_site] >= _TESTS_PER_CALL_SITE:
                continue
            times_tested[call_site] += 1 if step > 2 else 0
            at = base.call_sites.index(call_site)
            lows, highs = range(least, least + step), range(least + step, least, -1)
            before = first_accepted(base.variants(at, lows, seed), base.first.keys())
            after = first_accepted(base.variants(at, highs, seed), base.first.keys())
            _compare(deps, lifts[call_site], call_site, step, before, after)
            if not at:
                repeated = (after.times - before.times).keys() & before.first.keys()
                squeezed |= {s for s in repeated if after.first[s][1] < before.first[s][1]}
            moderate |= {call_site} if low >= 0 and high <= MAX_SIZE else set()
        if (spent := spent + len(base.values)) > MAX_DRAWS // 100:  # Even small inputs are costly.
            break
    _classify(deps, lifts, moderate)
    deps.shares_total = bool(squeezed & deps.sizes)
    return deps


def _compare(
    deps: Dependencies, lifted: set[int], call_site: int, step: int, before: Probe, after: Probe
) -> None:
    """Record in `deps` and `lifted` what changed when the call site's value rose by `step`."""
    more = after.times - before.times
    enough = max(3, step // 2)
    longer = 0 if before.is_rejected else after.length - before.length
    if max(more.values(), default=0) >= enough or longer >= max(8, step - 4):
        deps.sizes.add(call_site)
    if call_site in deps.sizes or step < enough:
        deps.counts[call_site] |= more.keys() - {call_site}
    for other in after.highs.keys() - {call_site}:
        # A call site that `before` did not reach is compared with its first upper bound in `after`.
        if after.highs[other] - before.highs.get(other, after.first[other][1]) >= enough:
            deps.bounds[call_site].add(other)
            lifted.add(other)
        elif other not in before.highs and abs(after.highs[other] - step) <= 2 and step == _RAISE:
            deps.bounds[call_site].add(other)
        if after.lows[other] - before.lows.get(other, after.lows[other]) >= enough:
            lifted.add(other)


def _classify(deps: Dependencies, lifts: dict[int, set[int]], moderate: set[int]) -> None:
    """Add the sizes that only bound other draws, such as a vertex count, and find the indices."""
    dependent = set().union(*deps.bounds.values())
    repeated = set().union(*deps.counts.values())
    for call_site, lifted in lifts.items():
        # More vertices can force more edges, but the edge count alone decides how many are drawn.
        for other in (lifted & deps.sizes) - deps.counts[call_site]:
            deps.counts[call_site] -= deps.counts[other]
        bounding = deps.bounds[call_site] and call_site in moderate - dependent
        if bounding and (call_site not in repeated or lifted & deps.sizes):
            deps.sizes.add(call_site)
    deps.indices = set().union(*(deps.bounds[call_site] for call_site in deps.sizes)) - deps.sizes
    deps.counts = {call_site: others for call_site, others in deps.counts.items() if others}
    deps.bounds = {call_site: others for call_site, others in deps.bounds.items() if others}
