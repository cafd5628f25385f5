from itertools import islice

import pytest

from tests.verify.drawing import problems
from tests.verify.drawing.direct import generator_of, numbers, rows
from verify.budgets import Budgets
from verify.drawing import profiles
from verify.drawing.choices import Overrun


def first_inputs(make_input, seed=0, count=Budgets.drawn_tests):
    return [drawn.text for drawn in islice(generator_of(make_input).search(seed), count)]


@pytest.mark.parametrize(
    ("make_input", "sizes", "indices"),
    [
        (problems.array, [0], []),
        (problems.wrapped, [0], []),
        (problems.cases, [0, 1], []),
        (problems.grid, [0, 1], []),
        (problems.permutation, [0], [1]),
        (problems.parents, [0], [1]),
        (problems.tree, [0], [2, 3]),
        (problems.graph, [0, 1], [2, 3]),
        (problems.redrawn, [0], []),
        (problems.scalars, [], []),
        (lambda draw: "a" * draw.integer(1, 10**5), [0], []),
    ],
)
def test_sizes_and_indices_are_told_from_values(make_input, sizes, indices):
    generator = generator_of(make_input)
    deps = generator.dependencies
    call_sites = list(dict.fromkeys(generator.sample(profiles.uniform(5), 0).call_sites))
    assert [i for i, call_site in enumerate(call_sites) if call_site in deps.sizes] == sizes
    assert [i for i, call_site in enumerate(call_sites) if call_site in deps.indices] == indices


def test_the_first_inputs_go_from_the_simplest_to_full_size_with_extreme_values():
    texts = first_inputs(problems.two_arrays)
    lists = [rows(text)[1] for text in texts]
    assert texts[0] == "1\n0\n0\n"
    assert len(set(texts)) == len(texts) == Budgets.drawn_tests
    assert max(map(len, lists[:100])) <= 6
    assert [10**6] in lists and [10**6] * 1000 in lists and [0] * 1000 in lists
    full = [values for values in lists if len(set(values)) == 1000]
    assert any(values == sorted(values) for values in full)
    assert any(values == sorted(values, reverse=True) for values in full)


@pytest.mark.slow
def test_a_short_search_reaches_full_size_too():
    texts = first_inputs(problems.array, 0, Budgets.short_drawn_tests)
    assert sum(text.startswith("200000\n") for text in texts) > 1


def test_sizes_rise_in_short_steps_and_come_first_with_small_values():
    largest = 0
    for text in first_inputs(problems.array, count=400):
        n, *values = numbers(text)
        if 8 < n <= 32 and n > largest:
            assert n - largest <= 4 and max(map(abs, values)) <= profiles.SMALL_SPAN
        largest = max(largest, n)
    assert largest >= 32


def test_a_search_starts_with_small_values_and_reaches_large_ones_while_still_tiny():
    tops = [max(map(abs, numbers(text))) for text in first_inputs(problems.array, count=300)]
    assert max(tops[:150]) <= 600 and max(tops) >= 10**9


def test_sizes_that_multiply_do_not_all_go_to_the_top():
    def make_input(draw):
        return " ".join(draw.string(draw.integer(1, 10**5)) for _ in range(draw.integer(1, 1000)))

    words = generator_of(make_input).sample(profiles.uniform(profiles.FULL), 0).text.split()
    assert (len(words), len(words[0])) == (1000, 10**5)
    assert sum(map(len, words)) < 10**6


@pytest.mark.slow
def test_cases_that_share_a_total_come_both_as_one_hard_case_and_as_many():
    tests = [rows(text) for text in first_inputs(problems.shared)]
    alone = [test[2] for test in tests if test[0] == [1]]
    assert {300, 1000, 3000, 20_000} <= set(map(len, alone))
    assert any(len(set(values)) == 20_000 and values == sorted(values) for values in alone)
    assert any(test[0] == [1000] and test[-2] == [20] for test in tests)
    others = problems.cases, problems.queries, problems.grid, problems.graph
    assert not any(generator_of(other).dependencies.shares_total for other in others)


@pytest.mark.parametrize("make_input", [problems.queries, problems.graph, problems.shuffled])
def test_the_seed_alone_fixes_the_inputs(make_input):
    first, again, other = (first_inputs(make_input, seed, 150) for seed in (1, 1, 2))
    assert first == again != other


def test_each_of_a_few_possible_inputs_is_made_once():
    texts = first_inputs(lambda draw: f"{draw.integer(1, 4)} {draw.choice('ab')}")
    assert sorted(texts) == [f"{n} {c}\n" for n in "1234" for c in "ab"]


@pytest.mark.slow
def test_a_loop_that_waits_for_other_values_ends():
    assert all(
        len(set(rows(text)[1])) == rows(text)[0][0] for text in first_inputs(problems.redrawn)
    )


def test_an_endless_loop_hits_the_limit_on_draws(monkeypatch):
    def make_input(draw):
        while draw.integer(1, 5) < 9:
            pass

    monkeypatch.setattr("verify.drawing.choices.MAX_DRAWS", 5000)
    with pytest.raises(Overrun):
        generator_of(make_input)


@pytest.mark.slow
def test_fewer_tests_are_required_if_no_input_is_small_and_they_still_reach_full_size():
    generator = generator_of(lambda draw: draw.string(draw.integer(30_000, 60_000)))
    count = generator.affordable(Budgets.short_drawn_tests)
    texts = [drawn.text for drawn in islice(generator.search(0), count)]
    assert len(texts) < 80 and max(map(len, texts)) == 60_001
