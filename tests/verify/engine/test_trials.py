from dataclasses import replace

import pytest

from tests.verify.engine.scripted import LIMITS, PROGRAM, SANITIZED, Numbers, judge_of, ran
from verify.engine import trials
from verify.engine.oracle import Lack, NoAnswer
from verify.engine.stored import LoadedTest
from verify.engine.trials import Task, kills, mark
from verify.running.model import MIB, Limits


def tried(run, program=PROGRAM, **task):
    """Judge a scripted run. Return its trial, and the limits at which it would be killed."""
    judge = judge_of(lambda *_: run)
    (trial,) = judge.attempt([Task(program, 1, **task)])
    return trial, judge.pool.jobs[0].ceiling


def test_a_long_answer_raises_the_output_limit():
    assert tried(ran(), expected=b"x" * 9)[1] == LIMITS
    trial, ceiling = tried(ran(stdout=b"x" * 22), expected=b"x" * 11)
    assert (trial.verdict, ceiling.output_bytes) == ("WA", 22)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"cpu_seconds": 9}, "AC"),
        ({"peak_bytes": 2000 * MIB}, "AC"),
        ({"cpu_seconds": 2.9, "peak_bytes": 1100 * MIB, "exit_code": 1}, "RE"),
    ],
)
def test_a_sanitized_build_is_not_held_to_the_time_or_memory_limit(changes, verdict):
    trial, ceiling = tried(ran(**changes), SANITIZED)
    assert (trial.verdict, ceiling) == (verdict, Limits(2, 1124 * MIB, 20))


@pytest.mark.parametrize(
    ("changes", "notes"),
    [
        ({"read_input": False}, 0),
        ({"stdout": b"no"}, 1),
        ({"stdout": b""}, 2),
        ({"exit_code": 1, "read_input": False}, 2),
    ],
)
def test_freopen_is_blamed_only_for_a_failure_that_skips_a_stream(changes, notes):
    assert len(tried(ran(**changes), replace(PROGRAM, calls_freopen=True))[0].causes()) == notes
    assert len(tried(ran(**changes))[0].causes()) == min(notes, 1)


@pytest.mark.parametrize(
    ("changes", "borderline", "share"),
    [
        ({"cpu_seconds": 2}, True, 2),
        ({"cpu_seconds": 2.01}, False, 2),
        ({"peak_bytes": 125 * MIB}, True, 1.2),
        ({"peak_bytes": 126 * MIB}, False, 1.3),
        ({"stopped": True, "exit_code": -9}, False, 0),
        ({"cpu_seconds": 1.5, "stdout": b"no"}, False, 1.5),
        ({"exit_code": 1, "stderr": b"MemoryError"}, False, 0),
        ({"exit_code": 1}, False, 0),
    ],
)
def test_only_a_run_narrowly_over_a_limit_is_borderline(changes, borderline, share):
    trial, _ = tried(ran(**changes))
    assert (trials.is_borderline(trial), trials.share_of_limit(trial)) == (borderline, share)


@pytest.mark.parametrize(
    ("changes", "reruns"),
    [
        ({"exit_code": 1, "cpu_seconds": 0.1}, 8),
        ({"exit_code": 1, "cpu_seconds": 0.11}, 1),
        ({"stopped": True, "exit_code": -9}, 1),
        ({"cpu_seconds": 1.5}, 3),
    ],
)
def test_how_often_a_failure_is_run_again(changes, reruns):
    judge = judge_of(lambda *_: ran(**changes))
    assert not trials.differing_rerun(judge, tried(ran(**changes))[0])
    assert len(judge.pool.jobs) == reruns


def test_mark_yields_the_first_failing_build_or_else_the_plain_build():
    judge = judge_of(lambda n, program: ran(exit_code=n + program.sanitized > 1))
    marks = mark(judge, [PROGRAM, SANITIZED], [LoadedTest(n, b"ok") for n in range(3)])
    verdicts = [(trial.program.name, trial.verdict) for trial in marks]
    assert verdicts == [("plain", "AC"), ("sanitized", "RE"), ("plain", "RE")]


def test_kills_confirms_a_borderline_tle_and_then_stops():
    times = {0: iter([1.5, 0.9]), 2: iter([1.5] * 4)}
    judge = judge_of(lambda n, _: ran(cpu_seconds=next(times.get(n, iter([0]))), exit_code=n == 1))
    (row,) = kills(judge, [PROGRAM], range(4))
    assert [result[:2] for result in row] == [("AC", 0.9), ("RE", 0), ("TLE", 1.5)]


def test_mark_confirms_a_borderline_tle_and_then_goes_on():
    times = {0: iter([1.5, 1.5, 1.5, 0.9]), 1: iter([1.5] * 4), 2: iter([2.1])}
    judge = judge_of(lambda n, _: ran(cpu_seconds=next(times.get(n, iter([0])))))
    marks = mark(judge, [PROGRAM], [LoadedTest(n, b"ok") for n in range(4)])
    assert [trial.verdict for trial in marks] == ["AC", "TLE", "TLE", "AC"]


@pytest.mark.parametrize("lack", Lack)
def test_a_run_without_an_answer_neither_passes_nor_fails(lack):
    class Unanswered(Numbers):
        def expected(self, number):
            return NoAnswer(lack)

        def compare(self, number, expected, actual):
            return expected

    judge = judge_of(lambda *_: ran(), Unanswered())
    (trial,) = judge.attempt([Task(PROGRAM, 1)])
    assert (trial.verdict, trial.failed, judge.passes(PROGRAM, [1])) == ("UNDECIDED", False, False)


def test_nothing_runs_after_a_clear_tle():
    judge = judge_of(lambda n, program: ran(cpu_seconds=3 * (program is PROGRAM), exit_code=n))
    results = kills(judge, [PROGRAM, replace(PROGRAM)], range(3))
    rows = [[result.verdict for result in row] for row in results]
    assert (rows, len(judge.pool.jobs)) == ([["TLE"], ["AC", "RE", "RE"]], 4)
    assert judge.pool.jobs[0].ceiling == Limits(2, 125 * MIB, 20)


def test_the_stored_answer_decides_a_mark():
    (trial,) = mark(judge_of(lambda *_: ran()), [PROGRAM], [LoadedTest(7, b"fine")])
    assert trial.causes() == ["7: ok is not fine"]


def test_the_margins_scale_with_the_limit():
    limits = replace(LIMITS, cpu_seconds=4)
    trial, _ = tried(ran(cpu_seconds=6), replace(PROGRAM, limits=limits))
    assert trials.share_of_limit(trial) == 1.5
    assert tried(ran(), replace(SANITIZED, limits=limits))[1].cpu_seconds == 8
