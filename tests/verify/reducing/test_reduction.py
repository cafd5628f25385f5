"""Each test has its own rule for legal inputs. Without a validator, the shrinker must infer it."""

from contextlib import suppress
from itertools import pairwise
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.reducing.reduction import Reduction


def shrunk(text, fails, samples=(), validator=None):
    def holds(check, candidate):
        with suppress(Exception):  # A real program may also crash on an illegal input.
            return check(rows(candidate))
        return False

    def is_kept(candidate):
        tried.add(candidate)
        is_failure = holds(fails, candidate) and reduction.allows(candidate)
        return is_failure and (not validator or holds(validator, candidate))

    def attempt(candidates):
        nonlocal text
        found = next((new for new in candidates if new not in tried and is_kept(new)), None)
        text = found or text
        return found

    reduction, tried = Reduction(text, samples, bool(validator)), set()
    assert holds(fails, text)
    reduction.run(attempt)
    assert len(tried) < 3000
    return text


def rows(text):
    lines = map(str.split, text.splitlines())
    return [[int(word) if word.lstrip("-").isdigit() else word for word in line] for line in lines]


def written(lines):
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def test_two_points_among_thousands():
    random = Random(1)
    points = [[random.randrange(10**9), random.randrange(10**9)] for _ in range(5000)]
    points[700][0] = points[4100][0]

    def fails(lines):
        return len({x for x, _ in lines[1:]}) < lines[0][0]

    found = rows(shrunk(written([[5000], *points]), fails, ["2\n0 0\n1 5\n"]))
    assert sorted(found) == [[0, 0], [0, 1], [2]]  # The points stay distinct, as in the sample.


def test_a_sorted_list_stays_sorted_and_within_its_range():
    def fails(lines):
        return any(b - a == 7 for a, b in pairwise(lines[1]))

    numbers = sorted(Random(2).sample(range(10, 10**4), 500))
    (n,), found = rows(shrunk(written([[500], numbers]), fails, ["3\n10 20 30\n"]))
    assert n == 2 and found[1] - found[0] == 7 and found[0] >= 10


def test_a_permutation_stays_a_permutation():
    def fails(lines):
        p = lines[1]
        return any(a > b > c for a, b, c in zip(p, p[1:], p[2:], strict=False))

    numbers = Random(3).sample(range(1, 301), 300)
    assert shrunk(written([[300], numbers]), fails, ["2\n1 2\n"]) == "3\n3 2 1\n"


def tree(n, random):
    names = random.sample(range(1, n + 1), n)
    edges = [[names[v], names[random.randrange(max(0, v - 4), v)]] for v in range(1, n)]
    return random.sample(edges, len(edges))


def graph_of(n, edges):
    graph = nx.MultiGraph([edge[:2] for edge in edges])
    graph.add_nodes_from(range(1, n + 1))
    assert len(graph) == n
    return graph


def test_a_tree_as_edges_stays_a_tree():
    def fails(lines):
        return max(dict(nx.Graph(lines[1:]).degree).values()) >= 4

    (n,), *edges = rows(shrunk(written([[400], *tree(400, Random(4))]), fails, ["2\n1 2\n"]))
    assert n == 5 and nx.is_tree(graph_of(n, edges))


def test_a_tree_as_parents_keeps_its_weights_with_their_vertices():
    random = Random(5)
    parents, weights = [random.randrange(v) for v in range(1, 400)], [1000] * 400
    weights[350], weights[parents[349]] = 7000, 9000

    def fails(lines):
        _, w, p = lines
        return any(w[v + 1] == 7000 and w[above] == 9000 for v, above in enumerate(p))

    found = shrunk(written([[400], weights, parents]), fails, ["3\n5 6 7\n0 0\n"])
    assert found == "2\n9000 7000\n0\n"


@pytest.mark.slow
def test_a_graph_stays_connected_and_simple():
    random = Random(6)
    edges = {frozenset(e) for e in tree(200, random)}
    edges |= {frozenset(random.sample(range(1, 201), 2)) for _ in range(300)}
    lines = [[200, len(edges)], *([*e, random.randint(1, 10**6)] for e in edges)]

    def fails(lines):
        return len(nx.cycle_basis(nx.Graph([e[:2] for e in lines[1:]]))) >= 2

    (n, m), *found = rows(shrunk(written(lines), fails, ["3 2\n1 2 5\n3 2 1\n"]))
    graph = graph_of(n, found)
    assert (n, m) == (4, 5) and nx.is_connected(graph) and len(nx.Graph(graph).edges) == 5


def test_queries_keep_their_kinds_and_their_ranges():
    random = Random(7)
    queries = [
        [1, *sorted(random.choices(range(1, 301), k=2))] if i % 3 else [2, random.randint(1, 300)]
        for i in range(200)
    ]
    lines = [[300, 200], [random.randrange(10**6) for _ in range(300)], *queries]

    def fails(lines):
        pairs = pairwise(lines[2:])
        return any(a[0] == 2 and b[0] == 1 and b[1] < a[1] < b[2] for a, b in pairs)

    (n, q), numbers, *found = rows(shrunk(written(lines), fails, ["2 2\n0 5\n1 1 1\n2 2\n"]))
    assert (n, q, len(numbers), found) == (3, 2, 3, [[2, 2], [1, 1, 3]])


def test_a_grid_keeps_its_one_start():
    random = Random(8)
    grid = ["".join(random.choices("..#", k=40)) for _ in range(30)]
    grid[0] = "S" + grid[0][1:]

    def fails(lines):
        return any("#.#" in row for (row,) in lines[1:])

    found = shrunk(written([[30, 40], *zip(grid)]), fails, ["1 3\n.S#\n"])
    (n, m), *cells = rows(found)
    assert (n, m, len(cells), found.count("S")) == (1, 4, 1, 1)


def test_one_of_many_cases_with_a_matrix():
    random, lines = Random(9), [[300]]
    for case in range(300):
        n, m = random.randint(2, 6), random.randint(2, 6)
        lines += [[n, m], *([random.randint(10, 99) for _ in range(m)] for _ in range(n))]
        lines[-1][-1] = 777 if case == 222 else lines[-1][-1]

    found = shrunk(written(lines), lambda lines: any(777 in e for e in lines), ["1\n1 1\n10\n"])
    assert found == "1\n1 1\n777\n"


def test_strings_with_no_count_keep_their_equal_length():
    a, b = ("".join(Random(seed).choices("abc", k=3000)) for seed in (1, 2))

    def fails(lines):
        return "abc" in lines[0][0] and "cc" in lines[1][0]

    (a,), (b,) = rows(shrunk(f"{a}\n{b}\n", fails, ["ab\nba\n", "abc\nccc\n"]))
    assert a == "abc" and len(b) == 3


def test_indices_stay_below_twice_their_variable():
    random = Random(10)
    lines = [[10**8, 100], *(random.sample(range(2 * 10**8), 2) for _ in range(100))]

    def fails(lines):
        return any(min(pair) >= lines[0][0] for pair in lines[1:])

    (n, q), *pairs = rows(shrunk(written(lines), fails, ["3 2\n0 5\n4 1\n"]))
    # Both known inputs have n > q.
    assert (n, q) == (3, 2) and n < max(map(max, pairs)) < 2 * n


def test_a_bound_that_may_be_a_coincidence_is_dropped_and_reported():
    numbers = [Random(i).randint(1, 3000) for i in range(3000)] + [2999]
    text = written([[3001], numbers])
    found = shrunk(text, lambda lines: 2999 in lines[1], ["3\n1 2 3\n"])
    assert len(found.split()) == 3
    assert Reduction(text, ["3\n1 2 3\n"], False).exceeded(found) == ["n"]


def test_a_validator_replaces_the_inferred_constraints():
    def is_legal(lines):
        (n,), numbers = lines
        return n == len(numbers) and n % 2 and all(number % 5 == 0 for number in numbers)

    text = written([[301], [5 * Random(i).randint(10**4, 10**5) for i in range(301)]])
    assert shrunk(text, lambda lines: len(lines[1]) > 1, validator=is_legal) == "3\n0 0 0\n"


def test_an_empty_list_keeps_its_line():
    def is_legal(lines):
        return len(lines) == 3 and len(lines[1]) == lines[0][0] - 1

    assert shrunk("4\n1 1 2\n9\n", bool, ["3\n1 2\n8\n"], is_legal) == "1\n\n0\n"


def test_real_numbers_become_round():
    found = shrunk("2\n0.734512\n0.912345\n", lambda e: float(e[1][0]) > 0.65, ["1\n0.1\n"])
    assert found == "1\n0.7\n"


_TOKENS = st.sampled_from(["0", "1", "2", "3", "4", "-1", "007", "1.5", "ab", "é", "9" * 30])


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.lists(st.lists(st.lists(_TOKENS, max_size=4), max_size=7), min_size=1, max_size=2),
    st.booleans(),
)
def test_any_text_is_shrunk_without_an_error(texts, has_validator):
    text, *samples = map(written, texts)
    if Reduction(text, samples, has_validator).is_possible:
        least = len(text.split()) // 2
        found = shrunk(text, lambda e: sum(map(len, e)) >= least, samples, has_validator and bool)
        assert least <= len(found.split()) <= len(text.split())
