"""Choose the tests for judge data from thousands of generated inputs, called candidates.

Some tests are made at full size, in shapes that often expose bugs. The rest are picked greedily for
variety: each pick adds the most "features" that the earlier picks lack. A feature is a branch that
the reference takes, the form of an answer, an input's size, or a bound that an input reaches.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, cycle, islice
from random import Random

import numpy as np

from verify.custom.drawn_inputs import DrawnInputs
from verify.custom.inputs import SMALL, TestInput
from verify.custom.reference import Reference
from verify.custom.source import InputSource
from verify.drawing import profiles
from verify.drawing.inputs import Drawn
from verify.drawing.reach import BoundCoverage, Extremes
from verify.engine.selection import THE_SAMPLE
from verify.formats.layout import Room
from verify.running.model import Instrument
from verify.running.pool import Pool
from verify.running.threads import Progress

# The reference runs on this many candidates at a time, with this time limit.
_GROUP_SIZE, _GROUP_SECONDS = 250, 20
# No more candidates are made once the reference has spent this long on them.
_MAX_SECONDS = 60
_LARGE_SHARE = 0.3  # This share of the tests is made at full size.
_SAME_SHARE = 0.1  # If possible, at most this share of the tests have the same answer.
_MAX_LARGE = 30  # At most this many tests are made at full size.
# That cap falls to _MAX_LARGE_IF_SMALL if no candidate has over _SMALL_WEIGHT tokens.
_MAX_LARGE_IF_SMALL, _SMALL_WEIGHT = 8, 50
# The other tests come in turn from four size classes, divided at these numbers of tokens.
_SIZE_CLASSES = (12, 50, 400)
# A feature that k chosen tests already have is worth _WORTH / (k + 1)^2.
_WORTH = 10**6
# There are hundreds of branches, so the other features are counted several times to compete.
_ANSWER_WEIGHT = 3  # For the form of an answer, and for an input's size.
_BOUND_WEIGHT = 10  # For a bound that an input reaches.
# A sample is easy to read if it has at most _SAMPLE_TOKENS tokens and no value over _SAMPLE_VALUE.
_SAMPLE_TOKENS, _SAMPLE_VALUE = 25, 100
_NEARLY = 0.9
# This many shapes from `profiles.hard` come first. The rest alternate with graph and random shapes.
_FIRST_HARD = 12


@dataclass(eq=False)
class _Candidate:
    test: TestInput
    shape: str
    # The number of draws that the input took, or 0 if it came from a generator program.
    cost: int = 0
    extremes: Extremes = field(default_factory=dict)
    is_readable: bool = True
    # This may come from the fork server, so it only guides the choice and is never written out.
    answer: bytes = b""
    coverage: bytes = b""

    @property
    def size(self) -> int:
        return len(self.test.text) + len(self.answer)


class Chooser:
    """Choose the tests of one subtask, or of the whole problem if it has no subtasks."""

    def __init__(
        self,
        inputs: InputSource,
        subtask: int | None,
        reference: Reference,
        answer: Callable[[TestInput], bytes],
        progress: Progress,
    ) -> None:
        """`answer` runs the reference normally, and raises for an illegal or unanswered input."""
        self._inputs, self._subtask, self._progress = inputs, subtask, progress
        self._reference, self._solver, self._answer = reference, reference.solver, answer
        self._generator = inputs.new_generator(subtask) if isinstance(inputs, DrawnInputs) else None
        self._bounds = BoundCoverage(self._generator.dependencies) if self._generator else None
        self._seen: set[int] = set()
        self._chosen: list[_Candidate] = []
        self._max_cost = 0
        self.candidates = 0
        self.is_hurried = False

    @property
    def is_capped(self) -> bool:
        return bool(self._generator and self._generator.is_capped)

    def bounds_missed(self) -> list[str]:
        extremes = (candidate.extremes for candidate in self._chosen)
        return self._bounds.missed(extremes) if self._bounds else []

    def choose(
        self, seed: int, room: Room, budget: int, has_sample: bool
    ) -> tuple[TestInput, list[tuple[str, TestInput]]]:
        """Return a sample and (purpose, test) pairs. If `has_sample`, the sample is also test 1."""
        random = Random(seed)
        self._solver.start_build(Instrument.COVERAGE)
        candidates = self._answered(self._cheap(seed, random, budget), room.size, budget)
        sample = max(candidates, key=_sample_score)
        chosen = self._chosen = [sample] * has_sample
        wanted = min(max(1, round(_LARGE_SHARE * room.tests)), _MAX_LARGE, room.tests - len(chosen))
        if max(candidate.test.weight for candidate in candidates) <= _SMALL_WEIGHT:
            wanted = min(wanted, _MAX_LARGE_IF_SMALL)
        chosen += self._large(random, wanted, room)
        chosen += _varied(candidates, chosen, room, self._features)
        self._progress("answering the tests", 0)
        for candidate in sample, *chosen:
            self._answer(candidate.test)
        # Judges stop at the first failure, and a small failing test is more useful.
        rest = sorted(chosen[has_sample:], key=lambda candidate: len(candidate.test.text))
        tests = [(self._purpose(candidate), candidate.test) for candidate in rest]
        return sample.test, [(THE_SAMPLE, sample.test)] * has_sample + tests

    def _cheap(self, seed: int, random: Random, budget: int) -> Iterator[_Candidate]:
        if self._generator:
            return self._distinct(self._generator.candidates(random, budget))
        made = islice(
            self._inputs.search(seed), max(_GROUP_SIZE, self._inputs.fork_server_minimum())
        )
        return (_Candidate(test, self._inputs.describe(test)) for test in made)

    def _distinct(self, made: Iterable[Drawn]) -> Iterator[_Candidate]:
        assert self._generator and self._bounds
        for drawn in made:
            if hash(drawn.text) not in self._seen:
                self._seen.add(hash(drawn.text))
                self._max_cost = max(self._max_cost, drawn.cost)
                assert drawn.profile
                yield _Candidate(
                    TestInput(drawn.text, subtask=self._subtask),
                    profiles.label(drawn.profile, self._generator.dependencies),
                    drawn.cost,
                    self._bounds.add(drawn),
                    drawn.magnitude <= _SAMPLE_VALUE,
                )

    def _answered(
        self, made: Iterator[_Candidate], most_bytes: int, budget: int
    ) -> list[_Candidate]:
        """Return the candidates with answers and coverage. Stop when bytes or time run out."""
        answered, seconds, made = list[_Candidate](), 0.0, _up_to(made, most_bytes)
        with Pool() as pool:
            while group := [*islice(made, _GROUP_SIZE)]:
                self._progress("comparing candidates", len(answered) / budget)
                inputs = [candidate.test for candidate in group]
                # A normal run on the longest input exposes a slow reference early.
                self._answer(max(inputs, key=lambda candidate: len(candidate.text)))
                guesses = self._solver.guess(pool, inputs, _GROUP_SECONDS, _GROUP_SECONDS)
                for candidate, guess in zip(group, guesses, strict=True):
                    started = self._reference.seconds
                    candidate.answer = guess[0] if guess else self._answer(candidate.test)
                    seconds += guess[1] if guess else self._reference.seconds - started
                    answered.append(candidate)
                    if seconds > _MAX_SECONDS:
                        self.is_hurried = True
                        break
                covered = self._solver.coverage(pool, inputs, _GROUP_SECONDS)
                for candidate, coverage in zip(group, covered, strict=True):
                    candidate.coverage = coverage
                if self.is_hurried:
                    break
        self.candidates = len(answered)
        return answered

    def _large(self, random: Random, wanted: int, room: Room) -> Iterator[_Candidate]:
        """Yield full-size tests, bug-prone shapes first. Skip those whose answer is common."""
        if not (wanted and (generator := self._generator)):
            return
        deps, answers, size = generator.dependencies, Counter[bytes](), 0
        hard = [*profiles.hard(profiles.FULL, deps)]
        if deps.has_graph:
            graphs = [*profiles.hard_graphs()]
            hard[_FIRST_HARD:] = _interleaved(
                hard[_FIRST_HARD:], random.sample(graphs, len(graphs))
            )
        mixed = (profiles.varied(Random(random.random()), profiles.FULL) for _ in range(2 * wanted))
        hard[_FIRST_HARD:] = _interleaved(hard[_FIRST_HARD:], [*mixed])
        made = generator.many(islice(hard, 2 * wanted), Random(random.random()), 1)
        for candidate in self._distinct(made):
            self._progress("making large tests", answers.total() / wanted)
            candidate.answer = self._answer(candidate.test)
            self.candidates += 1
            if answers and size + candidate.size > _NEARLY * room.size:
                return
            if answers[candidate.answer] < max(1, _SAME_SHARE * room.tests // 2):
                answers[candidate.answer] += 1
                size += candidate.size
                yield candidate
            if answers.total() == wanted:
                return

    def _features(self, candidate: _Candidate) -> Iterator[Hashable]:
        """Yield the features other than branches. A feature of weight k has k numbered copies."""
        words = candidate.answer[:SMALL].split()
        first = candidate.test.text[:100].encode(errors="replace").split()[:3]
        shapes: set[Hashable] = {("words", len(words).bit_length()), *map(_shape, words[:200])}
        shapes |= {("first", _shape(word), *(word == f for f in first)) for word in words[:1]}
        shapes.add(("size", candidate.test.weight.bit_length()))
        yield from ((shape, n) for shape in shapes for n in range(_ANSWER_WEIGHT))
        ends = self._bounds.reached(candidate.extremes) if self._bounds else ()
        yield from (("bound", end, n) for end in ends for n in range(_BOUND_WEIGHT))

    def _purpose(self, candidate: _Candidate) -> str:
        if not self._bounds:
            return candidate.shape
        is_largest = candidate.cost >= _NEARLY * self._max_cost and not self.is_capped
        if is_largest and self._bounds.has_a_full_size(candidate.extremes):
            return f"full size, {candidate.shape}"
        if len(candidate.test.text) > SMALL:
            return f"large, {candidate.shape}"
        size = "middle" if candidate.test.weight > _SMALL_WEIGHT else "small"
        return f"{size}, {candidate.shape}"


def _varied(
    pool: Sequence[_Candidate],
    chosen: Sequence[_Candidate],
    room: Room,
    features: Callable[[_Candidate], Iterable[Hashable]],
) -> list[_Candidate]:
    """Pick the remaining tests greedily, preferring features that few chosen tests have."""
    # Every feature gets a number. Branches already have the numbers below 2^16.
    numbers: dict[Hashable, int] = {}

    def numbered(candidate: _Candidate) -> list[int]:
        others = (numbers.setdefault(f, 2**16 + len(numbers)) for f in features(candidate))
        return [*np.frombuffer(candidate.coverage, ">u2").tolist(), *others]

    offered, covered = [np.array(numbered(c)) for c in pool], [*map(numbered, chosen)]
    starts, flat = np.cumsum([0, *map(len, offered[:-1])]), np.concatenate(offered)
    times_covered = np.bincount([*chain(*covered)] or [0], minlength=2**16 + len(numbers))
    answer_ids = {answer: n for n, answer in enumerate({c.answer for c in (*pool, *chosen)})}
    answers = np.array([answer_ids[c.answer] for c in pool])
    repeats = np.bincount([answer_ids[c.answer] for c in chosen] or [0], minlength=len(answer_ids))
    # Inputs with the same coverage take about the same path through the reference.
    path_ids = {c.coverage: n for n, c in enumerate(pool)}
    paths, path_uses = (np.array([path_ids[c.coverage] for c in pool]), np.zeros(len(pool), int))
    classes = np.searchsorted(_SIZE_CLASSES, [c.test.weight for c in pool])
    sizes, bytes_left = (np.array([c.size for c in pool]), room.size - sum(c.size for c in chosen))
    is_free = np.array([c not in chosen for c in pool])
    picked = []
    for turn in islice(cycle(range(len(_SIZE_CLASSES), -1, -1)), room.tests - len(chosen)):
        if not (allowed := is_free & (sizes <= bytes_left)).any():
            break
        # An answer that is already too common is allowed only if every other answer is too.
        excess = np.maximum(0, repeats[answers] + 1 - max(1, int(_SAME_SHARE * room.tests)))
        allowed &= excess == excess[allowed].min()
        if (allowed & (classes == turn)).any():
            allowed &= classes == turn
        worth = np.add.reduceat((_WORTH // (1 + times_covered) ** 2)[flat], starts)
        penalty = (4 + repeats[answers]) * (1 + path_uses[paths]) ** 4
        best = int(np.where(allowed, worth / penalty, -1).argmax())
        path_uses[paths[best]] += 1
        picked.append(pool[best])
        times_covered[offered[best]] += 1
        repeats[answers[best]] += 1
        is_free[best], bytes_left = False, bytes_left - pool[best].size
    return picked


def _shape(word: bytes) -> Hashable:
    """Return a token's form: a short word itself, or a number's sign and count of digits."""
    whole, point, _ = word.lstrip(b"-").partition(b".")
    if not whole.isdigit():
        is_short = len(word) < 4 or (word.isalpha() and len(word) < 12)
        return word if is_short else len(word).bit_length()
    return word.startswith(b"-"), point, whole if whole in (b"0", b"1", b"2") else len(whole)


def _sample_score(candidate: _Candidate) -> tuple[bool, int, int]:
    """Rank a candidate as the sample: first by being easy to read, then by its coverage."""
    weight = candidate.test.weight
    is_short = weight <= _SAMPLE_TOKENS and len(candidate.answer) <= 4 * _SAMPLE_TOKENS
    if not (is_short and candidate.is_readable):
        return False, 0, -len(candidate.test.text)
    return True, len(candidate.coverage), weight


def _up_to(made: Iterable[_Candidate], most_bytes: int) -> Iterator[_Candidate]:
    for candidate in made:
        yield candidate
        if (most_bytes := most_bytes - len(candidate.test.text)) < 0:
            return


def _interleaved(*lists: Sequence[profiles.Profile]) -> list[profiles.Profile]:
    return [items[n] for n in range(max(map(len, lists))) for items in lists if n < len(items)]
