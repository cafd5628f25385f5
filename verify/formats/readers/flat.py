"""Read fxx.yml, where fxx records the subtasks and bounds of the flat test data that it wrote."""

from verify.formats.flat import CONFIG
from verify.formats.readers.base import ParsedPackage, RawPackage, folder_of
from verify.formats.readers.beside import with_neighbours
from verify.formats.readers.schema import Points, Schema, Table
from verify.formats.scoring import Subtask


class _Config(Schema, frozen=True):
    SCORING = "subtasks"
    subtasks: tuple[Table, ...] = ()


class _Subtask(Schema, frozen=True):
    SCORING = "points tests"
    points: Points | None = None
    tests: tuple[str, ...] = ()


def read(raw: RawPackage) -> ParsedPackage | None:
    if not (name := raw.find(CONFIG)):
        return None
    config = raw.parse(_Config, raw.yaml(name), name)
    stated = [raw.parse(_Subtask, subtask, name) for subtask in config.subtasks]
    if not all(subtask.tests and subtask.points is not None for subtask in stated):
        raw.unsupported(f"{name} has a subtask with no tests or no points", only_score=True)
    subtasks = [
        Subtask(subtask.points or 0, tuple(folder_of(name) + test for test in subtask.tests))
        for subtask in stated
    ]
    parsed = ParsedPackage(raw.paired(), [name], raw.note(name), subtasks=subtasks)
    return with_neighbours(raw, parsed)
