from random import Random

from tests.verify.drawing.direct import generator_of, numbers
from tests.verify.drawing.problems import table
from verify.drawing import profiles
from verify.drawing.slowest import Climb, in_words


def rooted(draw):
    n = draw.integer(2, 4000)
    return table([[n], draw.parents(n, first=0)])


def searched(make_input):
    generator = generator_of(make_input)
    next(drawn for drawn in generator.search(0) if drawn.profile.level == profiles.FULL)
    return generator


def test_the_climb_joins_pieces_into_a_slow_shape(monkeypatch):
    monkeypatch.setattr("verify.drawing.slowest._DRAWS", 200)

    def cost(drawn):
        """Return a cost that is quadratic only if a star at the root is followed by a path."""
        parents = numbers(drawn.text)[1:]
        star = next((i for i, parent in enumerate(parents) if parent), 0)
        return len(parents) + star * sum(parent == i for i, parent in enumerate(parents))

    generator = searched(rooted)
    hard = generator.many(profiles.hard(profiles.FULL, generator.dependencies), Random(0), 1)
    best = next(next(Climb(generator, lambda made: [*map(cost, made)], 0).rounds()))
    assert cost(best) > 4000**2 / 5 > 10 * max(map(cost, hard))
    line = rooted.__code__.co_firstlineno
    assert in_words(best, generator.dependencies).startswith(f"line {line + 1} drew 4,000; ")


def test_there_is_no_climb_where_every_input_is_small():
    generator = searched(lambda draw: table([draw.integers(draw.integer(1, 9), 0, 9)]))
    assert not list(Climb(generator, None, 0).rounds())
