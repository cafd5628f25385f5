import math
import re
from itertools import islice
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.drawing.direct import generator_of, numbers, rows, smallest
from tests.verify.drawing.problems import table
from verify.drawing import Draw, profiles
from verify.drawing.choices import ChoiceSequence, Overrun
from verify.drawing.patterns import PATTERNS
from verify.drawing.shapes import GRIDS, POINTS, TREES


class Scripted(ChoiceSequence):
    """A choice sequence that proposes the given values, wrapped into the bounds of each draw."""

    def __init__(self, values):
        super().__init__(1000)
        self._values = iter(values)

    def propose(self, call_site, low, high):
        return low + next(self._values, 0) % (high - low + 1)


def shaped(kind, shape):
    settings = {(kind,): shape, ("shuffled",): False, ("flipped",): 0}
    return profiles.uniform(profiles.FULL).updated(settings)


def require_legal(edges, n, m, connected, directed):
    graph = (nx.DiGraph if directed else nx.Graph)(edges)
    graph.add_nodes_from(range(1, n + 1))
    assert (len(graph), graph.number_of_edges(), len(edges)) == (n, m, m)
    assert not nx.number_of_selfloops(graph)
    assert not connected or nx.is_connected(graph.to_undirected())


@given(st.data(), st.integers(1, 7), st.booleans(), st.booleans(), st.lists(st.integers(0, 9)))
def test_any_proposal_gives_a_legal_graph_that_replays(data, n, connected, directed, values):
    m = data.draw(st.integers((n - 1) * connected, n * (n - 1) // (2 - directed)))
    kind = {"connected": connected, "directed": directed}
    edges = Draw(Scripted(values)).graph(n, m, **kind)
    require_legal(edges, n, m, connected, directed)
    assert Draw(Scripted(v - 1 for edge in edges for v in edge)).graph(n, m, **kind) == edges


@given(st.integers(0, 9), st.lists(st.integers(0, 9)))
def test_any_proposal_gives_a_permutation(n, values):
    assert sorted(Draw(Scripted(values)).permutation(n)) == list(range(1, n + 1))


@pytest.mark.parametrize("connected", [False, True])
def test_sampled_graphs_are_legal(connected):
    def make_input(draw):
        n = draw.integer(1, 30)
        m = draw.integer((n - 1) * connected, n * (n - 1) // 2)
        return table([[n, m], *draw.graph(n, m, connected=connected)])

    generator, random = generator_of(make_input), Random(0)
    for level in [*range(12)] * 20 + [profiles.FULL] * 20:
        (n, m), *edges = rows(generator.made(profiles.varied(random, level), random).text)
        require_legal(list(map(tuple, edges)), n, m, connected, False)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize(
    ("low", "high"), [(5, 5), (0, 1), (-9, -2), (-3, 10**30), (10**9, 10**9 + 9)]
)
def test_every_pattern_keeps_to_the_bounds(pattern, low, high):
    def make_input(draw):
        n = draw.integer(1, 50)
        return table([draw.integers(n, low, high), [draw.integer(low, high) for _ in range(n)]])

    generator = generator_of(make_input)
    for level in 0, 1, 49:
        for span in 1, profiles.WIDE:
            drawn = generator.sample(
                profiles.uniform(level, span).updated({("pattern",): pattern}), level
            )
            assert all(low <= value <= high for row in rows(drawn.text) for value in row)


def test_trees_take_their_hard_shapes():
    generator = generator_of(lambda draw: table(draw.tree(draw.integer(2, 64))))
    texts = {shape: generator.sample(shaped("shape", shape), 0).text for shape in TREES}
    trees = {shape: nx.Graph(rows(text)) for shape, text in texts.items()}
    assert all(nx.is_tree(tree) and len(tree) == 64 for tree in trees.values())
    depths = {shape: nx.eccentricity(tree, 1) for shape, tree in trees.items()}
    assert [depths[shape] for shape in ("path", "star", "binary", "broom")] == [63, 1, 6, 33]


def with_every_method(draw):
    n = draw.integer(1, 30)
    parents = draw.parents(n, first=0)
    assert len(parents) == n - 1 and all(0 <= p < v for v, p in enumerate(parents, 1))
    assert sorted(draw.permutation(n, first=0)) == list(range(n))
    edges = draw.weighted(draw.tree(n, first=0), 3, 10**9)
    require_legal([(u + 1, v + 1) for u, v, _ in edges], n, n - 1, True, False)
    assert all(3 <= weight <= 10**9 for *_, weight in edges)
    for low, high in (-2, 3), (-(10**30), 10**30):
        points = draw.points(n, low, high, distinct=True) + draw.points(n, low, high)
        assert len(set(points[:n])) == n == len(points) - n
        assert all(low <= coordinate <= high for point in points for coordinate in point)
    grid = draw.grid(n, width := draw.integer(0, 9), "ab")
    assert [len(row) for row in grid] == [width] * n and set("".join(grid)) <= {"a", "b"}
    left, right = draw.interval(-5, n)
    assert -5 <= left <= right <= n
    real = draw.real(-0.00015, 0.5, digits=5)
    assert -0.00015 <= real <= 0.5 and re.fullmatch(r"-?0\.\d{1,5}", f"{real}")
    sizes = draw.split(total := draw.integer(2 * n, 99), n, least=2)
    assert (len(sizes), sum(sizes), min(sizes) >= 2) == (n, total, True)
    return str([parents, edges, points, grid, left, right, real, sizes])


def test_every_method_gives_legal_values_with_every_profile_and_replays():
    generator, random = generator_of(with_every_method), Random(0)
    varied = [profiles.varied(random, level % 35) for level in range(150)]
    for profile in [*varied, *profiles.hard(profiles.FULL, generator.dependencies), profiles.PLAIN]:
        drawn = generator.made(profile, random)
        assert generator.replay((drawn.call_sites, drawn.values), 0).text == drawn.text


@given(st.lists(st.integers(0, 10**6), max_size=60))
def test_every_method_gives_legal_values_for_any_proposal(values):
    assert with_every_method(Draw(Scripted(values)))


def test_points_and_grids_take_their_hard_shapes():
    generator = generator_of(lambda draw: table(draw.points(draw.integer(3, 200), -(10**9), 10**9)))
    sets = {name: rows(generator.sample(shaped("points", name), 0).text) for name in POINTS}
    assert all(abs(math.hypot(x, y) - 10**9) < 2 for x, y in sets["circle"])
    (a, b), (c, d), *rest = sets["line"]
    assert all((c - a) * (y - b) == (d - b) * (x - a) for x, y in rest)
    generator = generator_of(lambda draw: " ".join(draw.grid(5, draw.integer(1, 3))))
    grids = {name: generator.sample(shaped("grid", name), 0).text for name in GRIDS}
    assert grids["snake"] == "... ##. ... .## ...\n"


def test_weights_can_follow_the_graph():
    generator = generator_of(lambda draw: table(draw.weighted(draw.tree(99), 1, 10**6)))
    edges = rows(generator.sample(shaped("weights", "long edges heavy"), 0).text)
    weights = [weight for _, weight in sorted((abs(u - v), w) for u, v, w in edges)]
    assert weights == sorted(weights) and weights[0] < weights[-1]


def test_a_split_gives_one_large_case_and_many_and_shrinks():
    def make_input(draw):
        sizes = draw.split(draw.integer(count := draw.integer(1, 100), 1000), count)
        return table([[count], *(draw.integers(n, 1, 9) for n in sizes)])

    tests = [rows(drawn.text)[1:] for drawn in islice(generator_of(make_input).search(0), 700)]
    shapes = {(len(test), max(map(len, test))) for test in tests if sum(map(len, test)) == 1000}
    assert {(1, 1000), (100, 901)} <= shapes and shapes & {(100, 10), (100, 11)}
    assert smallest(make_input, lambda text: max(map(len, rows(text))) > 2) == "1\n1 1 1\n"


def coprime(draw):
    n, m = draw.integer(1, 1000), draw.integer(1, 1000)
    draw.assume(math.gcd(n, m) == 1 and 3 < n != m)
    return table([[n, m], draw.integers(n, 0, 9)])


@pytest.mark.slow
def test_a_rejected_input_is_never_given_and_full_size_is_still_reached():
    generator = generator_of(coprime)
    sizes = [numbers(drawn.text)[:2] for drawn in islice(generator.search(0), 600)]
    assert all(math.gcd(n, m) == 1 and n > 3 for n, m in sizes)
    assert max(sizes)[0] == 1000 and not generator.is_capped
    assert smallest(coprime, lambda text: numbers(text)[0] > 4) == "5 1\n0 0 0 0 0\n"


@pytest.mark.slow
def test_rejecting_all_large_inputs_is_noticed_and_rejecting_all_is_an_error():
    def short(draw):
        values = draw.integers(n := draw.integer(1, 5000), 1, 50)
        draw.assume(len(set(values)) == n > 1)
        return table([values])

    generator = generator_of(short)
    assert len(list(islice(generator.search(0), 500))) == 500 and generator.is_capped
    with pytest.raises(ValueError, match="rejects every input"):
        next(generator_of(lambda draw: draw.assume(draw.integer(1, 9) > 9)).search(0))


def test_numpy_integers_are_accepted():
    assert Draw(Scripted([1])).integers(np.int64(1), np.int32(4), np.int64(5)) == [5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda draw: draw.integer(2, 1), "no integer from 2 to 1"),
        (lambda draw: draw.integer(1, 1e9), "is a float"),
        (lambda draw: draw.integers(-1, 0, 1), "cannot be -1"),
        (lambda draw: draw.integers(3, 0, 1, distinct=True), "no 3 distinct"),
        (lambda draw: draw.interval(2, 1), "no integer from 2 to 1"),
        (lambda draw: draw.real(0.11, 0.12, digits=1), "no number of 1 decimals"),
        (lambda draw: draw.split(3, 4), "3 cannot be split into 4 parts"),
        (lambda draw: draw.points(5, 0, 1, distinct=True), "no 5 distinct points"),
        (lambda draw: draw.grid(-1, 2), "cannot be -1"),
        (lambda draw: draw.choice([]), "no option"),
        (lambda draw: draw.string(1, ""), "one letter or more"),
        (lambda draw: draw.graph(3, 4), "0 to 3 edges, not 4"),
        (lambda draw: draw.graph(3, 1, connected=True), "2 to 3 edges, not 1"),
    ],
)
def test_an_impossible_request_says_why(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(Draw(Scripted([])))


def test_a_huge_list_is_refused_at_once():
    with pytest.raises(Overrun):
        Draw(Scripted([])).integers(10**12, 0, 1)
