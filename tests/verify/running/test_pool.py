import select

import pytest

from verify.hdu5945.bounds import LIMITS
from verify.running import build
from verify.running.model import Job
from verify.running.pool import Pool


def job(pause, word):
    program = build.from_command('read pause word; sleep "$pause"; echo "$word"', LIMITS.usual)
    return Job(program, f"{pause} {word}\n".encode(), program.limits)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2, 3])
def test_runs_come_in_order_when_many_wait_behind_a_slow_one(workers):
    jobs = ((n, job(0.6 if n == 3 else 0, n)) for n in range(100))
    with Pool(workers) as pool:
        assert [(n, int(run.stdout)) for n, run in pool.map(jobs)] == [(n, n) for n in range(100)]


def test_a_finished_run_comes_before_more_jobs_are_drawn():
    drawn = []

    def jobs(pool):
        for n in range(9):
            if n == 1:  # Do not produce the second job until the first run has finished.
                select.select([pool._workers[0].server], [], [])
            drawn.append(n)
            yield n, job(0, n)

    with Pool(2) as pool:
        assert next(pool.map(jobs(pool)))[0] == 0
    assert len(drawn) <= 2


def test_cancelled_runs_cannot_be_resumed():
    with Pool(2) as pool:
        earlier = pool.map((n, job(0, n)) for n in range(9))
        next(earlier)
        assert pool.run(job(0, "later")).stdout == b"later\n"
        with pytest.raises(RuntimeError, match="cancelled"):
            next(earlier)
