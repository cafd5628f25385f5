from dataclasses import replace

import pytest

from verify import zoo
from verify.problems import limits as solutions
from verify.running.model import Verdict
from verify.running.pool import Pool
from verify.stress.search import stress

TOOLS = {".c": ["gcc"], ".cpp": ["g++"], ".java": ["javac", "java"], ".py": []}


def each(specimens):
    return [
        pytest.param(s, id=s.path.name, marks=pytest.mark.needs(*TOOLS[s.path.suffix]))
        for s in specimens
    ]


@pytest.fixture(scope="module")
def pool():
    with Pool() as workers:
        yield workers


@pytest.mark.parametrize("specimen", each(zoo.wrong()))
def test_stress_gives_each_wrong_solution_its_verdict(pool, specimen):
    program = solutions.load(specimen.path)
    if specimen.verdict is Verdict.TLE:  # The data's tests hold these to the real limit.
        program = replace(program, limits=replace(program.limits, cpu_seconds=0.2))
    assert stress(pool, [program], shrink_seconds=1e-9).finding.trial.verdict is specimen.verdict


@pytest.mark.parametrize("specimen", each(zoo.right()))
def test_stress_passes_each_right_solution(pool, specimen):
    assert specimen.verdict is Verdict.AC
    assert stress(pool, [solutions.load(specimen.path)], seconds=0.4).finding is None
