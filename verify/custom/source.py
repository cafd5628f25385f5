"""What makes the inputs of the user's problem."""

from collections.abc import Callable, Iterable, Iterator

from verify.custom.given import Given
from verify.engine.problem import Pass


class Source:
    """This one makes none, as when only stored tests are judged."""

    def core(self, is_brief: bool) -> int:
        """How many inputs a pass needs, or the short test of one of a class has."""
        return 0

    def inputs(self, seed: int) -> Iterator[tuple[str, Given]]:
        return iter(())

    def simpler(self, given: Given) -> Iterable[Pass[Given]]:
        return ()

    def tests(self, seed: int, answer: Callable[[Given], bytes]) -> Iterator[tuple[str, Given]]:
        """For judge data, each with its purpose: a sample, and then the strongest first."""
        return self.inputs(seed)

    def notes(self, given: Given, capped: bool) -> list[str]:
        """How far this failing input could be shrunk."""
        return []

    def pass_notes(self) -> list[str]:
        return []
