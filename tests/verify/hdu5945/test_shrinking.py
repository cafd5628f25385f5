"""Test the shrinking passes for HDU 5945. Most tests also pin the number of runs."""

import pytest

from reference.problem import MAX_CASES, Case, is_legal
from verify.budgets import Budgets
from verify.engine.shrink import Shrinker
from verify.hdu5945.bounds import STATEMENT
from verify.hdu5945.shrinking import CaseShrinker


def shrunk(start, fails):
    """Shrink `start` while `fails` holds. Return the final cases and the number of runs."""
    runs = []

    def checked(test):
        assert 1 <= len(test) <= MAX_CASES
        assert all(map(is_legal, test))
        runs.append(test)
        return fails(test)

    test = tuple(Case(*case) for case in start)
    assert fails(test)

    def failing_parts(batches):
        for batch in batches:
            if fails(batch.cases()) is not False:
                yield from [batch] if batch.legal() else failing_parts(batch.parts())

    steps = [test]
    shrinker = Shrinker(lambda tests: map(checked, tests), Budgets.shrink_runs, steps.append)
    shrinker.run(lambda _: CaseShrinker(shrinker, STATEMENT, failing_parts).shrink(test))
    assert shrinker.finished
    return list(steps[-1]), len(runs)


@pytest.mark.parametrize(
    ("fails", "start", "smallest", "runs"),
    [
        (lambda x, k, t: t == 0 and x == k >= 46341, (999999, 999999, 0), (46341, 46341, 0), 471),
        (lambda x, k, t: x > 500 and t == x - 1, (987654, 321, 987653), (501, 1, 500), 473),
        (
            lambda x, k, t: x > k > 999 and x % k == t + 1,
            (902001, 9000, 2000),
            (1002, 1000, 1),
            500,
        ),
        (lambda x, k, t: t == 0 and k > 40 and x > k * k, (97**3, 97, 0), (41**3, 41, 0), 405),
        (lambda *case: case in {(29, 17, 11), (77777, 5, 3)}, (77777, 5, 3), (29, 17, 11), 332),
        (lambda x, k, t: x > 6 and t > 70000, (90000, 12, 80000), (7, 1, 70001), 254),
        (
            lambda x, k, t: (x == 77777 and k == 5) or x == k * k > 99,
            (77777, 5, 3),
            (100, 10, 0),
            407,
        ),
    ],
)
@pytest.mark.slow
def test_a_fault_on_rare_cases_shrinks_to_the_smallest(fails, start, smallest, runs):
    result = shrunk([(9, 2, 1), start, (5, 5, 5)], lambda test: any(fails(*c) for c in test))
    assert result == ([smallest], runs)


def test_a_fault_that_shows_only_alone():
    result = shrunk([(5000, 3, 3)], lambda test: test in [((23, 7, 4),), ((5000, 3, 3),)])
    assert result == ([(23, 7, 4)], 6467)


def test_a_smaller_fault_that_batches_hide():
    result = shrunk([(5000, 3, 3)], lambda test: (5000, 3, 3) in test or test == ((7, 5, 4),))
    assert result == ([(7, 5, 4)], 312)


def test_a_cache_keyed_on_x_needs_both_cases_to_move():
    def stale(test):
        keys = {(case.x, case.t) for case in test if case.x > 50}
        return len(keys) > len({x for x, _ in keys})

    result = shrunk([(8000, 3, 9), (4, 2, 0), (8000, 7, 2)], stale)
    assert result == ([(51, 1, 1), (51, 1, 2)], 2330)


def test_cases_that_share_a_value_can_move_apart():
    result = shrunk([(900, 9, 9), (900, 9, 9)], lambda f: len(f) > 1 and f[0].x > 70 < f[1].x - 9)
    assert result == ([(71, 1, 1), (80, 1, 1)], 1759)


def test_one_small_case_beats_a_fault_that_needs_two():
    result = shrunk([(40, 2, 1)] * 2, lambda test: len(test) > 1 or test == ((13, 9, 6),))
    assert result == ([(13, 9, 6)], 1358)


def test_another_fault_is_not_a_smaller_failure():
    def fails(test):
        return None if any(case.k == 1 for case in test) else any(case.x >= 12 for case in test)

    assert shrunk([(900, 8, 7)], fails) == ([(12, 2, 1)], 628)


def tried_in_vain(test, failing_parts=None, budget=Budgets.shrink_runs):
    """Return the candidates that the shrinker runs if none of them fails."""
    tried = []
    shrinker = Shrinker(lambda tests: (bool(tried.append(f)) for f in tests), budget)
    shrinker.run(lambda _: CaseShrinker(shrinker, STATEMENT, failing_parts).shrink(test))
    return tried


def test_cases_are_removed_in_ever_shorter_stretches():
    tried = tried_in_vain(tuple(Case(x, 1, 1) for x in range(1, 9)), budget=22)
    assert [*map(len, tried)] == [1] * 8 + [4] * 2 + [6] * 4 + [7] * 8


def test_the_search_for_one_small_case_leaves_most_of_the_budget():
    assert len(tried_in_vain((Case(9, 2, 1),) * 2)) < Budgets.shrink_runs / 50


def test_candidates_never_share_a_run_if_costs_would_add_up():
    assert {len(test) for test in tried_in_vain((Case(9, 2, 1),))} == {1}
