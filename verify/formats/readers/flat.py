"""Read fxx.yml, which holds the points and the note of fxx's own flat data."""

from verify.formats.flat import CONFIG
from verify.formats.readers.beside import with_neighbours
from verify.formats.readers.source import Points, Schema, Scheme, Source, Table, folder_of
from verify.formats.scoring import Subtask

__all__ = ["CONFIG", "read"]


class _Config(Schema, frozen=True):
    SCORING = "subtasks"
    subtasks: tuple[Table, ...] = ()


class _Subtask(Schema, frozen=True):
    SCORING = "points tests"
    points: Points | None = None
    tests: tuple[str, ...] = ()


def read(source: Source) -> Scheme | None:
    if not (name := source.find(CONFIG)):
        return None
    config = source.parse(_Config, source.yaml(name), name)
    given = [source.parse(_Subtask, each, name) for each in config.subtasks]
    if not all(each.tests and each.points is not None for each in given):
        source.doubt(f"{name} has a subtask with no tests or no points", only_score=True)
    subtasks = [
        Subtask(each.points or 0, tuple(folder_of(name) + test for test in each.tests))
        for each in given
    ]
    scheme = Scheme(source.paired(), [name], source.note(name), subtasks=subtasks)
    return with_neighbours(source, scheme)
