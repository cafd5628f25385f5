from dataclasses import replace

import pytest

from tests.programs import GAME, load
from verify import zoo
from verify.engine.search import stress
from verify.engine.trials import Judge
from verify.running.pool import Pool
from verify.running.verdicts import Verdict

pytestmark = pytest.mark.slow
TOOLS = {".c": ["gcc"], ".cpp": ["g++"], ".java": ["javac", "java"], ".py": []}


def each(solutions):
    return [
        pytest.param(s, id=s.path.name, marks=pytest.mark.needs(*TOOLS[s.path.suffix]))
        for s in solutions
    ]


@pytest.fixture(scope="module")
def pool():
    with Pool() as workers:
        yield workers


@pytest.mark.parametrize("solution", each(zoo.wrong()))
def test_stress_gives_each_wrong_solution_its_verdict(pool, solution):
    program = load(solution.path)
    if solution.verdict is Verdict.TLE:  # The data's tests hold these to the real limit.
        program = replace(program, limits=replace(program.limits, cpu_seconds=0.2))
    # With no time to spare, so the core alone must catch it.
    result = stress(Judge(GAME, pool), [program], seconds=1e-9, shrink_runs=0)
    assert result.finding.trial.verdict is solution.verdict


@pytest.mark.parametrize("solution", each(zoo.right()))
def test_stress_passes_each_right_solution(pool, solution, short_core):
    assert solution.verdict is Verdict.AC
    assert stress(Judge(GAME, pool), [load(solution.path)], seconds=0.4).finding is None
