from itertools import pairwise

import pytest
import z3

from reference import graph, smt, smt_phases, smt_steps, table
from reference.problem import BadInput, Case, GaveUp, is_division, is_subtraction


def test_the_graphs_path_obeys_the_rules():
    path = graph.shortest_path(Case(43, 2, 5))
    assert (path[0], path[-1], len(path) - 1) == (43, 1, 5)
    for before, after in pairwise(path):
        assert is_subtraction(before, after, 5) or is_division(before, after, 2)


@pytest.mark.parametrize("encoding", [smt_steps.query, smt_phases.query])
def test_an_encoding_turns_satisfiable_at_the_answer(encoding):
    results = [smt.satisfiable(encoding(Case(9, 2, 1), moves)) for moves in range(-1, 7)]
    assert results == [False] * 5 + [True] * 3
    assert not smt.satisfiable(encoding(Case(6, 2, 0), 6))


@pytest.mark.parametrize("guess", range(7))
def test_a_wrong_guess_does_not_change_z3s_answer(guess):
    assert smt.fewest_moves(smt_phases.query, Case(11, 2, 3), guess) == 3


@pytest.mark.parametrize(
    "too_large",
    [
        lambda: graph.shortest_path(Case(10**18, 2, 1)),
        lambda: graph.shortest_path(Case(1000, 3, 1000)),
        lambda: smt_steps.query(Case(99, 50, 1), 49),
        lambda: smt_phases.query(Case(2**21, 2, 1), 21),
        lambda: table.answers(10**7 + 1, 2, 1),
    ],
)
def test_each_reference_refuses_past_its_limit(too_large):
    with pytest.raises(BadInput, match="limit"):
        too_large()


def test_unknown_is_neither_yes_nor_no(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    with pytest.raises(GaveUp):
        smt.satisfiable(smt_phases.query(Case(9, 2, 1), 3))


def test_the_search_for_the_answer_ends_if_the_encoding_never_says_yes():
    with pytest.raises(BadInput, match="no path"):
        smt.fewest_moves(lambda *_: "(assert false)", Case(10**6, 2, 1))
