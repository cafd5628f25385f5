"""The user's problem behind the engine's interface."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from verify.custom.comparing import Compare
from verify.custom.given import Given
from verify.custom.reference import Reference
from verify.custom.source import Source
from verify.engine.problem import OutOfEffort, Pass, Problem

# The reference's share of the time for shrinking one failure.
_SHRINK_SECONDS = 20
# Faults are told apart by what they need: more tokens than this, or else larger values.
LONG, WIDE = 100, 1000
_LARGE_VALUES = "large values"


@dataclass(eq=False)
class Custom(Problem[Given]):
    source: Source
    reference: Reference | None
    compare: Compare
    is_brief: bool = False
    # By rejected output. The checker may be gone by the time they are asked for.
    _objections: dict[int, list[str]] = field(default_factory=dict)

    def core(self) -> int:
        return self.source.core(self.is_brief)

    def inputs(self, seed: int) -> Iterator[tuple[str, Given]]:
        return self.source.inputs(seed)

    def simpler(self, given: Given) -> Iterator[Pass[Given]]:
        if reference := self.reference:
            most = reference.seconds + _SHRINK_SECONDS

            def affordable(candidates: Iterable[Given]) -> Iterator[Given]:
                for each in candidates:
                    if reference.seconds > most:
                        raise OutOfEffort
                    yield each

            for way in self.source.simpler(given):
                yield Pass(affordable(way.candidates), tell=way.tell, stays_large=way.stays_large)

    def text(self, given: Given) -> str:
        return given.text

    def cases(self, given: Given) -> int:
        return 1

    def expected(self, given: Given) -> bytes | None:
        if given.answer is None and self.reference:
            given.answer = self.reference.answer(given)
        return given.answer

    def accepts(self, given: Given, expected: bytes, actual: bytes) -> bool:
        if objections := self.compare(given, expected, actual):
            self._objections[hash((given, expected, actual))] = objections
        return not objections

    def explain_output(self, given: Given, expected: bytes, actual: bytes) -> list[str]:
        # Either can be meant, but a failed export is the likelier cause.
        parts = ("input", given.data), ("expected output", expected)
        empty = [f"The {name} is empty: is that meant?" for name, data in parts if not data.strip()]
        return empty + self._objections.get(hash((given, expected, actual)), [])

    def explain_input(self, given: Given, passes: Callable[[Iterable[Given]], bool]) -> list[str]:
        return []

    def pieces(self, given: Given, actual: bytes | None) -> Iterable[tuple[Hashable, Given]]:
        # A known fault shows with large values too. At another length, a new one gets its turn.
        length = given.weight.bit_length() if need(given) == _LARGE_VALUES else 0
        return [((need(given), length), given)]


def need(given: Given) -> str:
    return "length" if given.weight > LONG else _LARGE_VALUES if given.magnitude > WIDE else ""
