"""The shrinker alone, on whole numbers and on tuples of them as packs."""

import pytest

from verify.engine.problem import Packing, Pass
from verify.engine.shrink import Shrinker, restarting


def shrunk(start, fails, simpler, budget=100, **options):
    """The steps, the inputs that were run, and whether it finished."""
    runs = []
    shrinker = Shrinker(
        lambda inputs: (runs.append(i) or fails(i) for i in inputs), budget, **options
    )
    return list(shrinker.steps(restarting(simpler, start))), runs, shrinker.finished


def packed(n):
    return [Pass(range(n), Packing(3, tuple, (n,)))]


def among(*failing, other=()):
    def fails(given):
        members = set(given) if isinstance(given, tuple) else {given}
        return None if members & set(other) else bool(members & set(failing))

    return fails


def test_passes_go_in_order_and_start_again_after_a_step_and_nothing_runs_twice():
    found = shrunk(9, lambda n: n >= 3, lambda n: [Pass([n // 2, n // 2]), Pass([n - 1])])
    assert found == ([4, 3], [4, 2, 3, 1], True)


def test_passes_are_sent_what_was_found_and_a_tle_stops_before_a_large_one():
    def passes():
        found = yield Pass([1, 5])
        yield Pass([found - 1], is_large=True)

    assert list(Shrinker(lambda inputs: (n > 2 for n in inputs), 9).steps(passes())) == [5, 4]
    assert list(Shrinker(lambda inputs: (n > 2 for n in inputs), 9).steps(passes(), True)) == [5]


def test_an_input_that_is_false_to_python_is_still_a_step():
    assert shrunk(2, lambda _: True, lambda n: [Pass(range(n))]) == ([0], [0], True)


@pytest.mark.parametrize(
    ("budget", "steps", "done"), [(0, [], False), (3, [], False), (4, [3], True)]
)
def test_the_budget_counts_runs(budget, steps, done):
    found = shrunk(9, lambda n: n >= 3, lambda n: [Pass(range(n))], budget)
    assert found == (steps, list(range(budget)), done)


def test_the_budget_covers_all_passes_even_if_the_predicate_reads_ahead():
    asked = []
    shrinker = Shrinker(lambda inputs: iter([asked.append(i) or False for i in inputs]), 5)
    assert not list(shrinker.steps(restarting(lambda _: [Pass([0, 0, 1, 2]), Pass(range(9))], 9)))
    assert (asked, shrinker.finished) == ([0, 1, 2, 3, 4], False)


def test_a_long_shot_gets_its_share():
    assert shrunk(9, among(), lambda n: [Pass(range(n), share=0.025)]) == ([], [0, 1], True)


def test_only_a_failing_pack_is_opened():
    steps, runs, _ = shrunk(9, among(4, 9), packed)
    assert (steps, runs) == ([4], [(9,), (0, 1, 2), (3, 4, 5), 3, 4, (4,), (3,)])


def test_a_pack_with_another_fault_is_opened_too_and_later_packs_still_run():
    assert shrunk(9, among(4, 9, other=[3]), packed)[0] == [4]
    assert shrunk(9, among(7, 9, other=[1]), packed)[0] == [7]


def test_a_control_with_another_fault_still_allows_packs():
    assert shrunk(3, among(other=[3]), packed) == ([], [(3,), (0, 1, 2)], True)


def test_no_packs_if_the_fault_hides_in_them_or_they_are_not_wanted():
    assert shrunk(3, lambda n: n == 3, packed) == ([], [(3,), 0, 1, 2], True)
    assert shrunk(3, among(3), packed, packs=False) == ([], [0, 1, 2], True)
