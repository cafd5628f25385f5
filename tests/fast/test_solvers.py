import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fast import bfs, intervals, monotonic_queue, plain_bfs
from reference import graph, smt, smt_phases, smt_steps, table
from reference.problem import MAX_VALUE, Case, is_solvable, path_length
from verify.hdu5945.crosscheck import cases
from verify.hdu5945.families import small_cases

SOLVERS = [intervals, bfs, plain_bfs, monotonic_queue]


def agreed_answer(case):
    (answer,) = {solver.fewest_moves(*case) for solver in SOLVERS}
    assert path_length(case, intervals.optimal_path(*case)) == answer
    return answer


def test_all_solvers_and_references_agree_on_every_small_case():
    for case in small_cases(8):
        answer = agreed_answer(case)
        assert graph.fewest_moves(case) == answer, case
        assert table.answers(*case)[case.x] == answer, case
        assert smt.fewest_moves(smt_steps.query, case, answer) == answer, case
        assert smt.fewest_moves(smt_phases.query, case, answer) == answer, case


@pytest.mark.slow
def test_the_solvers_agree_with_the_table_up_to_150():
    for k in range(1, 14):
        for t in range(14):
            right = table.answers(150, k, t).tolist()
            for case in (Case(x, k, t) for x in range(1, 151)):
                answer = agreed_answer(case) if is_solvable(case) else table.UNSOLVABLE
                assert answer == right[case.x], case


@settings(max_examples=150)
@given(cases(200))
def test_small_cases_against_networkx_and_z3(case):
    answer = agreed_answer(case)
    assert graph.fewest_moves(case) == answer
    if answer <= 8:
        assert smt.fewest_moves(smt_steps.query, case, answer) == answer


@settings(max_examples=20)
@given(st.integers(10**5, MAX_VALUE), cases(MAX_VALUE))
@pytest.mark.slow
def test_large_cases_against_the_full_size_encoding(x, case):
    case = case._replace(x=x) if case.t else case
    answer = agreed_answer(case)
    assert smt.fewest_moves(smt_phases.query, case, answer) == answer


@settings(max_examples=500)
@given(cases(MAX_VALUE))
def test_the_bfs_pruning_loses_nothing(case):
    assert bfs.fewest_moves(*case) == intervals.fewest_moves(*case)


@given(cases(10**18))
def test_huge_paths_are_legal_and_as_long_as_the_answer(case):
    assert path_length(case, intervals.optimal_path(*case)) == intervals.fewest_moves(*case)


@given(st.integers(1, 10**18), st.integers(1, 10**18))
def test_closed_forms(x, t):
    assert intervals.fewest_moves(x, 2, 1) == x.bit_length() + x.bit_count() - 2
    assert intervals.fewest_moves(x, 1, t) == intervals.fewest_moves(x, x + 1, t) == -((1 - x) // t)


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        ((1, 1, 0), 0),
        ((9, 4, 5), 2),
        ((46341, 46341, 0), 1),
        ((10**6, 1, 1), 999_999),
        ((10**6, 500_001, 1), 500_000),
        ((10**6, 1, 10**4), 100),
        ((2**19 - 1, 2, 1), 36),
        ((5, 10**18, 10**18), 1),
    ],
)
@pytest.mark.slow
def test_extremes(case, answer):
    assert agreed_answer(Case(*case)) == answer


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    "case", [(0, 2, 1), (5, 0, 1), (5, 2, -1), (6, 2, 0), (2, 1, 0), (10**19, 2, 1)]
)
def test_no_answer_is_an_error(solver, case):
    with pytest.raises(ValueError, match=r"need|cannot reach"):
        solver.fewest_moves(*case)
