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

BOX = list(small_cases(24))


def values(spans):
    return {value for lo, hi in spans for value in range(lo, hi + 1)}


def test_the_layers_are_those_of_a_search_by_the_rules():
    for case in BOX:
        x, k, t = case
        front, seen = {x}, {x}
        for moves in range(1, explain(case).answer + 1):
            lower = {w for v in front for w in range(1, v) if is_subtraction(v, w, t)}
            front = (lower | {v // k for v in front if is_division(v, v // k, k)}) - seen
            found = layer(levels(case), t, moves)
            assert (values(found.new), values(found.skipped)) == (front, lower & seen), case
            seen |= front


def test_the_pruned_search_has_the_same_layers_but_for_the_last_two(monkeypatch):
    queued = []

    class Spy(deque):
        def append(self, entry):
            queued.append(entry)
            super().append(entry)

    monkeypatch.setattr(plain_bfs, "deque", Spy)
    for case in [
        *BOX,
        *(Case(x, k, t) for x in (500, 977) for k in (2, 3, 7) for t in range(1, 30)),
    ]:
        queued.clear()
        for moves in range(1, plain_bfs.fewest_moves(*case) - 1):
            theirs = {value for value, label in queued if label == moves}
            assert values(layer(levels(case), case.t, moves).new) == theirs, case


def test_the_greedy_is_the_zoos():
    said = subprocess.check_output(
        [sys.executable, ZOO["greedy.py"]], input=format_input(BOX), text=True
    )
    assert [greedy(case).moves for case in BOX] == list(map(int, said.split()))
    assert greedy(Case(11, 2, 3)).astray == (11, 10, 8)


@given(cases(10**18))
def test_the_story_holds_together(case):
    story = explain(case)
    assert min(each.total for each in story.levels if each.total is not None) == story.answer
    assert story.levels[len(story.legs) - 1].total == story.answer
    assert path_length(case, story.greedy.path) == story.greedy.moves
    assert bool(story.greedy.astray) == (story.greedy.moves > story.answer)
    assert story.layers[-1].new[0][0] == 1
