"""Check that the stress test gives every solution in the zoo the verdict that it declares."""

from dataclasses import replace

import pytest

from tests.programs import load, searched
from verify import zoo
from verify.budgets import Budgets
from verify.hdu5945.game import Game
from verify.running.verdicts import Verdict

pytestmark = pytest.mark.slow
TOOLS = {".c": ["gcc"], ".cpp": ["g++"], ".java": ["javac", "java"], ".py": []}


def as_params(solutions):
    return [
        pytest.param(s, id=s.path.name, marks=pytest.mark.needs(*TOOLS[s.path.suffix]))
        for s in solutions
    ]


@pytest.mark.parametrize("solution", as_params(zoo.wrong()))
def test_stress_gives_each_wrong_solution_its_verdict(solution):
    program = load(solution.path)
    if solution.verdict is Verdict.TLE:  # To save time. The judge data's tests use the real limit.
        program = replace(program, limits=replace(program.limits, cpu_seconds=0.2))
    # The search gets no extra time, so the minimum number of tests must catch the solution.
    result = searched(program)
    assert result.finding.trial.verdict is solution.verdict


@pytest.mark.parametrize("solution", as_params(zoo.right()))
def test_stress_passes_each_right_solution(solution):
    assert solution.verdict is Verdict.AC
    game = Game(budgets=Budgets(game_tests=30))
    assert searched(load(solution.path), 0.4, problem=game).finding is None
