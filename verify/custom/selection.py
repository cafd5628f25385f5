"""Choose tests among thousands of inputs, by their answers and what they make the reference do."""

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
from verify.drawing import styles
from verify.drawing.inputs import Drawn
from verify.drawing.reach import BoundCoverage, Extremes
from verify.engine.selection import THE_SAMPLE
from verify.formats.layout import Room
from verify.running.pool import Pool
from verify.running.threads import Progress

_WINDOW, _PACK_SECONDS = 250, 20
# Once the reference has spent so long on them, there are no more candidates.
_MAX_SECONDS = 60
# Of the tests, the share that is made at full size, and the share that may have one answer.
_LARGE_SHARE, _SAME_SHARE = 0.3, 0.1
# At most so many are made at full size, and fewer if even those are small.
_MAX_LARGE, _MAX_LARGE_IF_SMALL, _SMALL_WEIGHT = 30, 8, 50
# The others are taken in turn from classes of size. These are the greatest weights of all but one.
_CLASSES = (12, 50, 400)
# What a new feature is worth. That falls with the square of how many chosen tests have it.
_WORTH = 10**6
# Against one of coverage, of which there are hundreds.
_ANSWER_WEIGHT, _BOUND_WEIGHT = 3, 10
_SAMPLE_TOKENS, _SAMPLE_VALUE = 25, 100
_NEARLY = 0.9
# After so many hard shapes, graphs and mixed shapes take turns with them.
_FIRST_HARD = 12


@dataclass(eq=False)
class _Candidate:
    given: TestInput
    shape: str
    # In draws, or 0 from a generator.
    cost: int = 0
    extremes: Extremes = field(default_factory=dict)
    is_readable: bool = True
    # From a pack, so it only guides the choice.
    answer: bytes = b""
    coverage: bytes = b""

    @property
    def size(self) -> int:
        return len(self.given.text) + len(self.answer)


class Chooser:
    """For one subtask, or for all the data."""

    def __init__(
        self,
        inputs: InputSource,
        subtask: int | None,
        reference: Reference,
        answer: Callable[[TestInput], bytes],
        progress: Progress,
    ) -> None:
        """`answer` is by a plain run. It raises if the input is illegal or has no answer."""
        self._inputs, self._subtask, self._progress = inputs, subtask, progress
        self._reference, self._solver, self._answer = reference, reference.solver, answer
        self._generator = inputs.new_generator(subtask) if isinstance(inputs, DrawnInputs) else None
        self._reach = BoundCoverage(self._generator.dependencies) if self._generator else None
        self._seen: set[int] = set()
        self._chosen: list[_Candidate] = []
        self._most_cost = 0
        self.candidates = 0
        self.is_hurried = False

    @property
    def is_capped(self) -> bool:
        return bool(self._generator and self._generator.is_capped)

    def bounds_missed(self) -> list[str]:
        return self._reach.missed(each.extremes for each in self._chosen) if self._reach else []

    def choose(
        self, seed: int, room: Room, budget: int, has_sample: bool
    ) -> tuple[TestInput, list[tuple[str, TestInput]]]:
        """A sample, and the tests with their purposes. With `has_sample`, it is the first."""
        random = Random(seed)
        self._solver.prepare_coverage()
        pool = self._answered(self._cheap(seed, random, budget), room.size, budget)
        sample = max(pool, key=_as_a_sample)
        chosen = self._chosen = [sample] * has_sample
        wanted = min(max(1, round(_LARGE_SHARE * room.tests)), _MAX_LARGE, room.tests - len(chosen))
        if max(each.given.weight for each in pool) <= _SMALL_WEIGHT:
            wanted = min(wanted, _MAX_LARGE_IF_SMALL)
        chosen += self._large(random, wanted, room)
        chosen += _varied(pool, chosen, room, self._features)
        self._progress("answering the tests", 0)
        for each in sample, *chosen:
            self._answer(each.given)
        # Judges stop at the first failure, and a small one is the more useful.
        rest = sorted(chosen[has_sample:], key=lambda each: len(each.given.text))
        tests = [(self._purpose(each), each.given) for each in rest]
        return sample.given, [(THE_SAMPLE, sample.given)] * has_sample + tests

    def _cheap(self, seed: int, random: Random, budget: int) -> Iterator[_Candidate]:
        if self._generator:
            return self._different(self._generator.candidates(random, budget))
        made = islice(self._inputs.search(seed), max(_WINDOW, self._inputs.fork_server_minimum()))
        return (_Candidate(each, self._inputs.describe(each)) for each in made)

    def _different(self, made: Iterable[Drawn]) -> Iterator[_Candidate]:
        assert self._generator and self._reach
        for drawn in made:
            if hash(drawn.text) not in self._seen:
                self._seen.add(hash(drawn.text))
                self._most_cost = max(self._most_cost, drawn.cost)
                assert drawn.style
                yield _Candidate(
                    TestInput(drawn.text, subtask=self._subtask),
                    styles.label(drawn.style, self._generator.dependencies),
                    drawn.cost,
                    self._reach.add(drawn),
                    drawn.magnitude <= _SAMPLE_VALUE,
                )

    def _answered(
        self, made: Iterator[_Candidate], most_bytes: int, budget: int
    ) -> list[_Candidate]:
        found, seconds, made = list[_Candidate](), 0.0, _up_to(made, most_bytes)
        with Pool() as pool:
            while window := [*islice(made, _WINDOW)]:
                self._progress("comparing candidates", len(found) / budget)
                inputs = [each.given for each in window]
                # A reference that is too slow shows it here, sooner than in packs.
                self._answer(max(inputs, key=lambda each: len(each.text)))
                guesses = self._solver.guess(pool, inputs, _PACK_SECONDS)
                for each, guess in zip(window, guesses, strict=True):
                    started = self._reference.seconds
                    each.answer = guess[0] if guess else self._answer(each.given)
                    seconds += guess[1] if guess else self._reference.seconds - started
                    found.append(each)
                    if seconds > _MAX_SECONDS:
                        self.is_hurried = True
                        break
                covered = self._solver.coverage(pool, inputs, _PACK_SECONDS)
                for each, coverage in zip(window, covered, strict=True):
                    each.coverage = coverage
                if self.is_hurried:
                    break
        self.candidates = len(found)
        return found

    def _large(self, random: Random, wanted: int, room: Room) -> Iterator[_Candidate]:
        """The hard shapes first, but not too many with one answer."""
        if not (wanted and (generator := self._generator)):
            return
        deps, answers, size = generator.dependencies, Counter[bytes](), 0
        hard = [*styles.hard(styles.FULL, deps)]
        if deps.has_graph:
            graphs = [*styles.hard_graphs()]
            hard[_FIRST_HARD:] = _in_turn(hard[_FIRST_HARD:], random.sample(graphs, len(graphs)))
        mixed = (styles.varied(Random(random.random()), styles.FULL) for _ in range(2 * wanted))
        hard[_FIRST_HARD:] = _in_turn(hard[_FIRST_HARD:], [*mixed])
        made = generator.many(islice(hard, 2 * wanted), Random(random.random()), 1)
        for each in self._different(made):
            self._progress("making large tests", answers.total() / wanted)
            each.answer = self._answer(each.given)
            self.candidates += 1
            if answers and size + each.size > _NEARLY * room.size:
                return
            if answers[each.answer] < max(1, _SAME_SHARE * room.tests // 2):
                answers[each.answer] += 1
                size += each.size
                yield each
            if answers.total() == wanted:
                return

    def _features(self, each: _Candidate) -> Iterator[Hashable]:
        """Beyond coverage. One that is given twice counts twice."""
        words = each.answer[:SMALL].split()
        first = each.given.text[:100].encode(errors="replace").split()[:3]
        shapes: set[Hashable] = {("words", len(words).bit_length()), *map(_shape, words[:200])}
        shapes |= {("first", _shape(word), *(word == f for f in first)) for word in words[:1]}
        shapes.add(("size", each.given.weight.bit_length()))
        yield from ((shape, n) for shape in shapes for n in range(_ANSWER_WEIGHT))
        ends = self._reach.reached(each.extremes) if self._reach else ()
        yield from (("bound", end, n) for end in ends for n in range(_BOUND_WEIGHT))

    def _purpose(self, each: _Candidate) -> str:
        if not self._reach:
            return each.shape
        is_largest = each.cost >= _NEARLY * self._most_cost and not self.is_capped
        if is_largest and self._reach.has_a_full_size(each.extremes):
            return f"full size, {each.shape}"
        weight = each.given.weight
        size = (
            "large"
            if len(each.given.text) > SMALL
            else "middle"
            if weight > _SMALL_WEIGHT
            else "small"
        )
        return f"{size}, {each.shape}"


def _varied(
    pool: Sequence[_Candidate],
    chosen: Sequence[_Candidate],
    room: Room,
    features: Callable[[_Candidate], Iterable[Hashable]],
) -> list[_Candidate]:
    """Greedily, each time the one that adds the most to those that are chosen."""
    # Coverage has the numbers below 2^16.
    numbers: dict[Hashable, int] = {}

    def numbered(each: _Candidate) -> list[int]:
        others = (numbers.setdefault(f, 2**16 + len(numbers)) for f in features(each))
        return [*np.frombuffer(each.coverage, ">u2").tolist(), *others]

    own, before = [np.array(numbered(each)) for each in pool], [*map(numbered, chosen)]
    starts, flat = np.cumsum([0, *map(len, own[:-1])]), np.concatenate(own)
    times = np.bincount([*chain(*before)] or [0], minlength=2**16 + len(numbers))
    kinds = {answer: n for n, answer in enumerate({e.answer for e in (*pool, *chosen)})}
    answers = np.array([kinds[each.answer] for each in pool])
    repeats = np.bincount([kinds[each.answer] for each in chosen] or [0], minlength=len(kinds))
    # Inputs with the same coverage take about the same path through the reference.
    first = {each.coverage: n for n, each in enumerate(pool)}
    paths, retraced = np.array([first[each.coverage] for each in pool]), np.zeros(len(pool), int)
    classes = np.searchsorted(_CLASSES, [each.given.weight for each in pool])
    sizes, left = np.array([each.size for each in pool]), room.size - sum(e.size for e in chosen)
    is_free = np.array([each not in chosen for each in pool])
    found = []
    for turn in islice(cycle(range(len(_CLASSES), -1, -1)), room.tests - len(chosen)):
        if not (allowed := is_free & (sizes <= left)).any():
            break
        # An answer that is too common is taken only where all are.
        excess = np.maximum(0, repeats[answers] + 1 - max(1, int(_SAME_SHARE * room.tests)))
        allowed &= excess == excess[allowed].min()
        if (allowed & (classes == turn)).any():
            allowed &= classes == turn
        worth = np.add.reduceat((_WORTH // (1 + times) ** 2)[flat], starts)
        penalty = (4 + repeats[answers]) * (1 + retraced[paths]) ** 4
        best = int(np.where(allowed, worth / penalty, -1).argmax())
        retraced[paths[best]] += 1
        found.append(pool[best])
        times[own[best]] += 1
        repeats[answers[best]] += 1
        is_free[best], left = False, left - pool[best].size
    return found


def _shape(word: bytes) -> Hashable:
    """A short word is itself, and a number is its sign and its scale."""
    whole, point, _ = word.lstrip(b"-").partition(b".")
    if not whole.isdigit():
        return (
            word if len(word) < 4 or (word.isalpha() and len(word) < 12) else len(word).bit_length()
        )
    return word.startswith(b"-"), point, whole if whole in (b"0", b"1", b"2") else len(whole)


def _as_a_sample(each: _Candidate) -> tuple[bool, int, int]:
    """One that a reader can follow, and that shows the most."""
    is_short = each.given.weight <= _SAMPLE_TOKENS and len(each.answer) <= 4 * _SAMPLE_TOKENS
    if not (is_short and each.is_readable):
        return False, 0, -len(each.given.text)
    return True, len(each.coverage), each.given.weight


def _up_to(made: Iterable[_Candidate], most_bytes: int) -> Iterator[_Candidate]:
    for each in made:
        yield each
        if (most_bytes := most_bytes - len(each.given.text)) < 0:
            return


def _in_turn(*lists: Sequence[styles.Style]) -> list[styles.Style]:
    return [each[n] for n in range(max(map(len, lists))) for each in lists if n < len(each)]
