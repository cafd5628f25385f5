"""Answers fit for a judge: two solvers agree, a path is checked, and Z3 finds none shorter."""

from functools import cache

from fast import bfs, intervals
from reference import smt, smt_phases
from reference.problem import Case, path_length


class Contradiction(Exception):
    """The built-in methods disagree, which is a bug in fxx."""


@cache
def certified_answer(case: Case) -> int:
    answer = intervals.fewest_moves(*case)
    if (
        bfs.fewest_moves(*case) != answer
        or path_length(case, intervals.optimal_path(*case)) != answer
        or smt.satisfiable(smt_phases.query(case, answer - 1))
    ):
        raise Contradiction(f"the built-in methods disagree on {case}: see `fxx certify {case}`")
    return answer
