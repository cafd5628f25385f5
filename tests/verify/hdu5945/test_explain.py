"""Check the layers, levels and greedy path of `fxx explain` against independent solvers."""

import subprocess
import sys
from collections import deque

from hypothesis import given

from fast import plain_bfs
from reference.judge_format import format_input
from reference.problem import Case, is_division, is_subtraction, path_length
from tests.programs import ZOO
from verify.hdu5945.crosscheck import cases
from verify.hdu5945.explain import explain, greedy, layer, levels
from verify.hdu5945.families import small_cases

SMALL_CASES = list(small_cases(24))


def values(spans):
    return {value for lo, hi in spans for value in range(lo, hi + 1)}


def test_the_layers_match_a_naive_breadth_first_search():
    for case in SMALL_CASES:
        x, k, t = case
        front, seen = {x}, {x}
        for moves in range(1, explain(case).answer + 1):
            lower = {w for v in front for w in range(1, v) if is_subtraction(v, w, t)}
            front = (lower | {v // k for v in front if is_division(v, v // k, k)}) - seen
            actual = layer(levels(case), t, moves)
            assert (values(actual.new), values(actual.skipped)) == (front, lower & seen), case
            seen |= front


def test_the_pruned_search_has_the_same_layers_but_for_the_last_two(monkeypatch):
    queued = []

    class Spy(deque):
        def append(self, entry):
            queued.append(entry)
            super().append(entry)

    monkeypatch.setattr(plain_bfs, "deque", Spy)
    larger = [Case(x, k, t) for x in (500, 977) for k in (2, 3, 7) for t in range(1, 30)]
    for case in SMALL_CASES + larger:
        queued.clear()
        for moves in range(1, plain_bfs.fewest_moves(*case) - 1):
            expected = {value for value, label in queued if label == moves}
            assert values(layer(levels(case), case.t, moves).new) == expected, case


def test_the_greedy_gives_the_answers_of_the_zoos_greedy_solution():
    output = subprocess.check_output(
        [sys.executable, ZOO["greedy.py"]], input=format_input(SMALL_CASES), text=True
    )
    assert [greedy(case).moves for case in SMALL_CASES] == list(map(int, output.split()))
    assert greedy(Case(11, 2, 3)).astray == (11, 10, 8)


@given(cases(10**18))
def test_the_parts_of_an_explanation_agree(case):
    result = explain(case)
    assert min(level.total for level in result.levels if level.total is not None) == result.answer
    assert result.levels[len(result.legs) - 1].total == result.answer
    assert path_length(case, result.greedy.path) == result.greedy.moves
    assert bool(result.greedy.astray) == (result.greedy.moves > result.answer)
    assert result.layers[-1].new[0][0] == 1
