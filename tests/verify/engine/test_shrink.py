"""Test the shrinker by itself, with integers as inputs."""

import pytest

from verify.engine.shrink import Shrinker


def shrunk(start, fails, simpler, budget=100):
    """Shrink `start`. Return the steps, the inputs that were run, and whether it finished."""
    runs, steps = [], []

    def passes(shrinker, number=start):
        while (number := shrinker.attempt(simpler(number))) is not None:
            pass

    shrinker = Shrinker(
        lambda inputs: (runs.append(n) or fails(n) for n in inputs), budget, steps.append
    )
    shrinker.run(passes)
    return steps, runs, shrinker.finished


def test_candidates_go_in_order_and_none_runs_twice():
    result = shrunk(9, lambda n: n >= 3, lambda n: [n // 2, n // 2, n - 1])
    assert result == ([4, 3], [4, 2, 3, 1], True)


def test_a_falsy_input_is_still_a_step():
    assert shrunk(2, lambda _: True, range) == ([0], [0], True)


@pytest.mark.parametrize(
    ("budget", "steps", "done"), [(0, [], False), (3, [], False), (4, [3], True)]
)
def test_the_budget_counts_runs(budget, steps, done):
    assert shrunk(9, lambda n: n >= 3, range, budget) == (steps, list(range(budget)), done)


def test_the_budget_covers_all_passes_even_if_the_predicate_reads_ahead():
    asked = []
    shrinker = Shrinker(lambda inputs: iter([asked.append(n) or False for n in inputs]), 5)
    shrinker.run(lambda _: shrinker.attempt([0, 0, 1, 2]) or shrinker.attempt(range(9)))
    assert (asked, shrinker.finished) == ([0, 1, 2, 3, 4], False)


def test_another_fault_is_a_failure_but_not_a_step():
    steps = []
    shrinker = Shrinker(lambda inputs: ([False, None, True][n] for n in inputs), 9, steps.append)
    assert (shrinker.first_failing(range(3)), steps) == (1, [])
    assert (shrinker.attempt(range(3)), steps) == (2, [2])


def test_a_pass_that_skips_candidates_leaves_the_shrinking_unfinished():
    shrinker = Shrinker(iter, 9)
    shrinker.run(lambda _: setattr(shrinker, "has_skipped", True))
    assert not shrinker.finished
