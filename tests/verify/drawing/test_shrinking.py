from collections import Counter
from itertools import combinations, pairwise
from random import Random

import networkx as nx
import pytest

from tests.benchmarks.classics import range_sums
from tests.verify.drawing import problems
from tests.verify.drawing.direct import generator_of, numbers, rows, shrunk, smallest
from verify.drawing import profiles


def has_descent_of_three(text):
    return any(a > b > c for a, b, c in combinations(numbers(text)[1:], 3))


def crosses(text):
    _, a, b = rows(text)
    return any(x > 500 and y > 700 for x, y in zip(a, b, strict=True))


def is_shorter_later(text):
    return any(a > b for (a,), (b,) in pairwise(rows(text)[1::2]))


def reads_an_update(text):
    pairs = combinations(rows(text)[2:], 2)
    return any(a[0] == 1 and b[0] == 2 and b[1] < a[1] < b[2] for a, b in pairs)


def has_diagonal_walls(text):
    pairs = pairwise(text.split()[2:])
    return any(a[i : i + 2] == "#." and b[i : i + 2] == ".#" for a, b in pairs for i in range(99))


def is_skew(text):
    cells = rows(text)[1:]
    return any(a[j] > cells[j][i] + 100 for i, a in enumerate(cells) for j in range(len(a)))


def has_four_children(text):
    return max(Counter(numbers(text)[1:]).values(), default=0) >= 4


def has_heavy_fork(text):
    _, weights, *edges = rows(text)
    degrees = Counter(vertex for edge in edges for vertex in edge)
    return any(degree >= 3 and weights[v - 1] >= 50 for v, degree in degrees.items())


def has_cycle_of_four(text):
    return any(len(c) >= 4 for c in nx.cycle_basis(nx.Graph(edge[:2] for edge in rows(text)[1:])))


# Each entry has a `make_input`, a predicate for failing inputs, and the fewest tokens that fail.
FAULTS = [
    (problems.array, has_descent_of_three, 4),
    (problems.array, lambda text: sum(numbers(text)[1:]) >= 2**32, 6),
    (problems.two_arrays, crosses, 3),
    (problems.wrapped, lambda text: len(set(numbers(text)[1:])) > 5, 7),
    (problems.cases, is_shorter_later, 6),
    (problems.queries, reads_an_update, 11),
    (problems.grid, has_diagonal_walls, 4),
    (problems.matrix, is_skew, 5),
    (problems.permutation, has_descent_of_three, 4),
    (problems.parents, has_four_children, 5),
    (problems.tree, has_heavy_fork, 11),
    (problems.graph, has_cycle_of_four, 14),
    (problems.redrawn, has_descent_of_three, 4),
    (problems.shuffled, has_descent_of_three, 4),
]


@pytest.mark.slow
@pytest.mark.parametrize(("make_input", "fails", "fewest"), FAULTS)
def test_a_search_ends_with_the_fewest_tokens(make_input, fails, fewest):
    texts = [smallest(make_input, fails, seed) for seed in range(3)]
    assert [len(text.split()) for text in texts] == [fewest] * 3
    assert all(map(fails, texts))


@pytest.mark.slow
@pytest.mark.parametrize(("make_input", "fails", "fewest"), FAULTS)
def test_shrinking_a_medium_input_ends_with_the_fewest_tokens(make_input, fails, fewest):
    generator, random = generator_of(make_input), Random(0)
    made = (generator.made(profiles.uniform(40), random) for _ in range(200))
    start = next((drawn for drawn in made if fails(drawn.text)), None)
    start = start or generator.sample(profiles.uniform(40).updated({("pattern",): "lowest"}), 0)
    assert len(start.text.split()) > 40 and fails(start.text)
    assert len(shrunk(generator, start, fails)[0].split()) == fewest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make_input", "fails", "text"),
    [
        (problems.two_arrays, crosses, "1\n501\n701\n"),
        (problems.scalars, lambda text: numbers(text)[0] > 4711, "4712 1\n"),
        (
            problems.scalars,
            lambda text: min(numbers(text)) > 99 > len(set(text.split())) * 50,
            "100 100\n",
        ),
        (
            problems.scalars,
            lambda text: (n := numbers(text)[0]) > 70_000 and n % 7 == 3,
            "70003 1\n",
        ),
        (problems.array, lambda text: min(numbers(text)) < -(2**20), "1\n-1048577\n"),
    ],
)
def test_values_end_at_the_threshold(make_input, fails, text):
    assert smallest(make_input, fails) == text


@pytest.mark.slow
def test_a_fault_that_needs_many_numbers_keeps_just_enough():
    assert smallest(problems.array, lambda text: text.count(" ") >= 20_005) == (
        "20006\n" + "0 " * 20_005 + "0\n"
    )


@pytest.mark.slow
def test_two_far_apart_items_are_picked_out_of_a_long_list():
    generator = generator_of(problems.array)
    start = generator.sample(profiles.uniform(9999), 0)
    first, second = start.text.split()[2345], start.text.split()[8765]
    text, runs = shrunk(generator, start, lambda text: {first, second} <= set(text.split()))
    assert text == f"2\n{first} {second}\n"
    assert runs < 500


@pytest.mark.slow
def test_an_irrelevant_list_is_removed_from_a_large_failing_input():
    generator = generator_of(range_sums.make_input)
    first = next(iter(generator.dependencies.lines))
    one_case = profiles.uniform(profiles.FULL).updated({("size", first): profiles.BOTTOM})
    start = generator.sample(one_case, 0)
    text, _ = shrunk(generator, start, lambda text: numbers(text.split("\n", 2)[1])[0] > 150_000)
    assert len(start.text.split()) > 600_000
    assert rows(text)[1][1] == 1
