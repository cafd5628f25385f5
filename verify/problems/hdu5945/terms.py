"""The terms on which the game is set: its bounds, and its subtasks if it has any."""

from dataclasses import dataclass

from reference.problem import Refused
from verify.cases import conditions
from verify.cases.bounds import STATEMENT, Bounds


@dataclass(frozen=True)
class Terms:
    bounds: Bounds = STATEMENT
    subtasks: tuple[Bounds, ...] = ()

    def __post_init__(self) -> None:
        for each in self.subtasks:
            if not each.within(self.bounds):
                condition = conditions.written(each, self.bounds)
                raise Refused(f"the subtask {condition} reaches past the bounds: see --bounds")

    @property
    def parts(self) -> tuple[Bounds, ...]:
        """The bounds of each subtask, or without subtasks those of all the data."""
        return self.subtasks or (self.bounds,)

    @property
    def note(self) -> str:
        """
        >>> Terms(conditions.parse("X<=1e9"), (conditions.parse("k=1"),)).note
        'bounds X<=1000000000; subtask X<=1000000,k=1'
        """
        parts = [f"bounds {conditions.written(self.bounds)}"]
        parts += [f"subtask {conditions.written(each, self.bounds)}" for each in self.subtasks]
        return "" if self == Terms() else "; ".join(map(str.strip, parts))


def from_note(note: str, given: Bounds | None = None) -> Terms:
    """As stored with the data, unless the user gives other bounds."""
    first, *others = note.split(";")
    try:
        bounds = conditions.parse(first.removeprefix("bounds"))
        subtasks = [conditions.parse(s.strip().removeprefix("subtask"), bounds) for s in others]
    except Refused as refusal:
        if given:
            return Terms(given)
        raise Refused(f"the `fxx:` comment in the data's settings is amiss: {refusal}") from None
    return Terms(given) if given and given != bounds else Terms(bounds, tuple(subtasks))
