from dataclasses import replace

import pytest

from tests.verify.engine.scripted import PROGRAM, SANITIZED, judge_of, ran
from verify.budgets import Budgets
from verify.engine.diagnose import Diagnoser
from verify.engine.trials import Task
from verify.errors import Undecided
from verify.running.model import MIB
from verify.running.threads import silent


class Falling:
    """A problem whose simpler inputs are the smaller numbers, from the top down."""

    budgets, screening = Budgets(shrink_runs=999), None

    def shrink(self, judge, failure, shrinker):
        number = failure.input
        while number is not None:
            number = shrinker.attempt(range(number)[::-1])


def diagnosed(script, start=9, program=PROGRAM, method=Diagnoser.diagnose):
    """Diagnose the scripted failure on the input `start`. Return the finding and the jobs run."""
    judge = judge_of(script)
    (first,) = judge.attempt([Task(program, start)])
    diagnoser = Diagnoser(Falling(), judge, PROGRAM, silent)
    return method(diagnoser, first), judge.pool.jobs


def test_a_wrong_answer_is_not_shrunk_to_a_crash():
    finding, jobs = diagnosed(lambda n, _: ran(stdout=b"no", exit_code=n < 4, cpu_seconds=0.01))
    assert (finding.trial.input, finding.notes, finding.flaky) == (4, [], False)
    assert {job.ceiling.cpu_seconds for job in jobs} == {1, 0.45}


def test_a_tle_takes_few_steps():
    finding, jobs = diagnosed(lambda *_: ran(cpu_seconds=3))
    assert [int(job.stdin) for job in jobs] == [9, 9, 8, 7]
    assert (finding.trial.input, finding.capped) == (7, True)


def test_an_mle_is_not_shrunk_to_a_borderline_one():
    finding, _ = diagnosed(lambda n, _: ran(peak_bytes=(120 + n) * MIB))
    assert (finding.trial.input, finding.notes) == (6, [])


@pytest.mark.parametrize(
    ("run", "program", "best"),
    [
        (ran(peak_bytes=999 * MIB), PROGRAM, 2000 - 200),
        (ran(exit_code=1), PROGRAM, 2000 - 999),
        (ran(exit_code=1), replace(PROGRAM, start_cost=10), 2000 - 99),
        (ran(exit_code=1, cpu_seconds=1), PROGRAM, 2000 - 40),
    ],
)
def test_shrinking_stops_at_each_budget(run, program, best):
    finding, _ = diagnosed(lambda *_: run, 2000, program)
    assert (finding.trial.input, finding.capped) == (best, True)


@pytest.mark.parametrize("passing_run", [3, 9])
def test_a_failure_that_passes_one_rerun_is_flaky(passing_run):
    runs = iter(range(99))
    finding, _ = diagnosed(lambda *_: ran(exit_code=next(runs) != passing_run), start=1)
    assert (finding.flaky, "flaky" in finding.notes[0]) == (True, True)


def test_a_tle_that_passes_its_rerun_is_not_a_finding():
    times = iter([3, 0])
    assert diagnosed(lambda *_: ran(cpu_seconds=next(times)))[0] is None


@pytest.mark.parametrize(("plain_fails", "notes"), [(0, 1), (1, 0)])
def test_the_sanitizer_is_credited_only_if_the_plain_build_passes(plain_fails, notes):
    finding, _ = diagnosed(lambda _, p: ran(exit_code=p.sanitized or plain_fails), 0, SANITIZED)
    assert len(finding.notes) == notes


def test_a_tle_under_a_long_limit_takes_one_step():
    program = replace(PROGRAM, limits=replace(PROGRAM.limits, cpu_seconds=5))
    assert diagnosed(lambda *_: ran(cpu_seconds=11), program=program)[0].trial.input == 8


def test_a_borderline_failure_is_not_shrunk():
    finding, _ = diagnosed(lambda *_: ran(cpu_seconds=1.5))
    assert (finding.trial.input, "borderline: four runs" in finding.notes[0]) == (9, True)


def test_a_wrong_answer_behind_one_slow_run_is_not_lost():
    times = iter([1.5])
    finding, _ = diagnosed(lambda *_: ran(cpu_seconds=next(times, 0), stdout=b"no"))
    assert (finding.trial.verdict, finding.trial.input) == ("WA", 0)


def test_an_undecided_run_ends_the_shrinking_and_keeps_the_fault():
    def script(n, _):
        if n == 5:
            raise Undecided
        return ran(exit_code=1)

    assert diagnosed(script)[0].trial.input == 6


@pytest.mark.parametrize(
    ("seconds", "best"),
    [(lambda n: 1.6 if n > 7 else 1.4, 8), (lambda n: 1.6 * (n == 9), 9), (lambda n: 1.4, None)],
)
def test_far_too_slow_needs_a_second_run_far_over_the_limit(seconds, best):
    finding, _ = diagnosed(lambda n, _: ran(cpu_seconds=seconds(n)), method=Diagnoser.far_too_slow)
    assert (finding and finding.trial.input) == best
