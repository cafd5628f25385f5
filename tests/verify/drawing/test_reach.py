"""Guesses about a draw may bias its values, but must not exclude any or make a loop endless."""

from itertools import islice

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.verify.drawing.direct import generator_of, numbers, smallest
from verify.budgets import Budgets


def inputs(make_input, count=Budgets.drawn_tests):
    return [numbers(drawn.text) for drawn in islice(generator_of(make_input).search(0), count)]


def as_a_bound(draw, low, high):
    r = draw.integer(low, high)
    return [r, draw.integer(low, r)]


def as_a_count(draw, low, high):
    n = draw.integer(low, high)
    return [n, *draw.integers(max(0, min(n, 50)), 0, 9)]


def beside_a_count(draw, low, high):
    n, x = [draw.integer(*bounds) for bounds in ((1, 30), (low, high))]
    return [x, *draw.integers(n, 0, 9)]


def in_each_case(draw, low, high):
    sizes = [draw.integer(low, high) for _ in range(draw.integer(1, 3))]
    return [sizes[-1], *(draw.integer(0, 1) for n in sizes for _ in range(min(abs(n), 30)))]


ENDS = st.sampled_from([-(10**30), -(10**9), -1000, -1, 0, 1, 7, 1000, 10**6, 10**9, 10**30])


@pytest.mark.slow
@pytest.mark.parametrize("use", [as_a_bound, as_a_count, beside_a_count, in_each_case])
@settings(max_examples=6)
@given(ENDS, ENDS)
@example(-1000, 1000)
def test_every_draw_reaches_both_its_bounds(use, a, b):
    low, high = sorted([a, b])
    tests = inputs(lambda draw: " ".join(map(str, use(draw, low, high))))
    assert {low, high} <= {test[0] for test in tests}


def test_a_negative_value_is_shrunk_when_its_call_site_also_draws_a_size():
    def make_input(draw):
        return " ".join(map(str, beside_a_count(draw, -(10**9), 10**9)))

    assert smallest(make_input, lambda text: numbers(text)[0] < -500) == "-501 0\n"


def two_that_differ(draw):
    while True:
        a, b = draw.integers(2, 1, 100)
        if a != b:
            return f"{a} {b}"


def sizes_that_differ(draw):
    while (n := draw.integer(1, 50)) == (m := draw.integer(1, 50)):
        pass
    return " ".join(map(str, [n, m, *draw.integers(n + m, 0, 9)]))


def a_set_of_edges(draw):
    n = draw.integer(2, 40)
    m, edges = draw.integer(1, n * (n - 1) // 2), set()
    while len(edges) < m:
        u, v = sorted(draw.integers(2, 1, n))
        edges |= {(u, v)} if u != v else set()
    return " ".join(map(str, [n, m, *sum(sorted(edges), ())]))


def a_grid_with_open_corners(draw):
    n = draw.integer(2, 30)
    while True:
        rows = [draw.string(n, "01") for _ in range(n)]
        if rows[0][0] + rows[-1][-1] + rows[0][-1] == "110":
            return f"{n} {' '.join(rows)}"


def a_derangement(draw):
    n = draw.integer(2, 50)
    order = draw.permutation(n)
    while any(i == p for i, p in enumerate(order, 1)):
        order = draw.permutation(n)
    return " ".join(map(str, [n, *order]))


def a_large_number(draw):
    while (x := draw.integer(1, 10**9)) < 9 * 10**8 or x % 7 != 3:
        pass
    return str(x)


def a_tree_that_is_no_path(draw):
    n = draw.integer(4, 30)
    while max(map((ends := sum(draw.tree(n), ())).count, ends)) < 3:
        pass
    return " ".join(map(str, [n, *ends]))


@pytest.mark.parametrize(
    ("make_input", "largest"),
    [
        (two_that_differ, 100),
        (sizes_that_differ, 50),
        (a_set_of_edges, 40),
        (a_grid_with_open_corners, 30),
        (a_derangement, 50),
        (a_large_number, 9 * 10**8),
        (a_tree_that_is_no_path, 30),
    ],
)
@pytest.mark.slow
def test_a_retry_loop_ends_if_uniform_values_would_end_it(make_input, largest):
    tests = inputs(make_input)
    assert len(tests) == Budgets.drawn_tests and max(test[0] for test in tests) >= largest


def test_a_loop_that_ends_only_in_small_inputs_caps_their_size(monkeypatch):
    for module in "choices", "sampling", "inputs":
        monkeypatch.setattr(f"verify.drawing.{module}.MAX_DRAWS", 20_000)

    def birthdays(draw):
        n = draw.integer(2, 1000)
        while len(set(days := draw.integers(n, 1, 3000))) < n:
            pass
        return " ".join(map(str, [n, *days]))

    generator = generator_of(birthdays)
    tests = list(islice(generator.search(0), Budgets.drawn_tests))
    assert len(tests) == Budgets.drawn_tests and generator.is_capped


def test_inputs_run_out_only_when_plain_random_values_find_no_more():
    def padded(draw):
        n = draw.integer(1, 120)
        return f"{n} {'0 ' * n}"

    assert len(inputs(padded)) == 120
