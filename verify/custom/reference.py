"""Ask the reference as far as it can answer, and keep account of how far that was."""

from math import log

from verify.custom.given import Broken, Given
from verify.custom.solvers import Solver
from verify.drawing.inputs import Drawn

# For the first input, and for every input of judge data.
_PATIENT_SECONDS = 10
# Otherwise it gets this, beyond twice its start-up: enough for Python that is near linear.
_SECONDS, _SECONDS_A_TOKEN = 0.5, 1e-5
# Values below this seldom make a brute force slow.
_SMALL_VALUE = 128


class Reference:
    def __init__(self, solver: Solver, must_answer: bool = False) -> None:
        self.solver, self._must_answer = solver, must_answer
        self._quickest: float | None = None
        self._floor = _SMALL_VALUE
        # The size and scale of each input that was too much for it.
        self._barriers: list[tuple[int, int]] = []
        # The weight and time of answers, each at least twice as heavy as the one before.
        self._growth: list[tuple[int, float]] = []
        self.seconds = 0.0
        self.answered = self.left_out = 0
        # The tokens and bytes of the longest input answered, and of the shortest that was not.
        self.longest = self.shortest_left_out = (0, 0)
        self.largest_value = 0

    def answer(self, given: Given) -> bytes | None:
        length, seconds = (given.tokens, len(given.data)), self._allowance(given)
        if self._must_answer or not self._is_hopeless(given, seconds):
            if result := self.solver.solve(given, seconds):
                self._note(given, result[1])
                self.longest = max(self.longest, length)
                return result[0]
            if self._must_answer or self._quickest is None:
                raise self._too_slow(seconds).on(given)
            self.seconds += seconds
            self._barriers.append(self._place(given))
        self.shortest_left_out = min(self.shortest_left_out, length) if self.left_out else length
        self.left_out += 1
        return None

    def _allowance(self, given: Given) -> float:
        if self._quickest is not None and not self._must_answer:
            return _SECONDS + 2 * self._quickest + _SECONDS_A_TOKEN * given.weight
        return _PATIENT_SECONDS + _SECONDS_A_TOKEN * given.weight

    def _is_hopeless(self, given: Given, seconds: float) -> bool:
        size, scale = self._place(given)
        if any(size >= a and scale >= b for a, b in self._barriers):
            return True
        if len(self._growth) < 2 or given.weight < 1000:
            return False
        (light, quick), (heavy, slow) = self._growth[-2:]
        power = log(slow / quick) / log(heavy / light)
        return slow > 0.1 and power > 1.5 and slow * (given.weight / heavy) ** 2 > 2 * seconds

    def _place(self, given: Given) -> tuple[int, int]:
        """A brute force is slow by the size of its input, or by its values."""
        size = given.origin.size if isinstance(given.origin, Drawn) else given.weight
        return size, ((given.magnitude // self._floor).bit_length() + 3) // 4

    def _note(self, given: Given, seconds: float) -> None:
        if self._quickest is None:
            self._quickest, self._floor = seconds, 2 * given.magnitude + _SMALL_VALUE
        self._quickest = min(self._quickest, seconds)
        if not self._growth or given.weight >= 2 * self._growth[-1][0]:
            self._growth.append((given.weight, max(seconds, 0.001)))
        self.seconds += seconds
        self.answered += 1
        self.largest_value = max(self.largest_value, given.magnitude)

    def _too_slow(self, seconds: float) -> Broken:
        why = "Nothing can be compared."
        if self._must_answer:
            why = "Judge data needs every answer: give a faster reference, or narrow the bounds."
        name = self.solver.name
        return Broken(f"the reference {name} took over {seconds:.0f} s or too much memory. {why}")
