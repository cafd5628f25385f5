"""The batch runner, on a made-up program that sees a file's values of X."""

import numpy as np
import pytest

from tests.verify.engine.scripted import ran
from verify.hdu5945.batch_runner import BatchRunner, Unfinished
from verify.hdu5945.batches import CaseBatch, legal_rows
from verify.running.model import Limits, Program

# With k = t = 1, the answer is X - 1.
BATCH = CaseBatch(legal_rows(np.arange(1, 4001), 1, 1))


class Pool:
    def __init__(self, fails):
        self.fails, self.sizes = fails, []

    def map(self, jobs):
        for label, job in jobs:
            xs = list(map(int, job.stdin.split()[1::3]))
            self.sizes.append(len(xs))
            yield (
                label,
                ran(stdout=b"" if self.fails(xs) else label.input.expected(), cpu_seconds=0.5),
            )


def batched(fails):
    pool = Pool(fails)
    runner = BatchRunner(pool, Program("a", [], Limits(1, 2**30)), 20)
    return [batch.legal() for batch, _ in runner.failing([BATCH], lambda: True)], pool.sizes, runner


def test_a_right_program_takes_one_run_and_no_second():
    found, sizes, runner = batched(lambda _: False)
    assert not list(runner.failing([BATCH], lambda: True))
    assert (found, sizes, runner.cases) == ([], [4000], 4000)


def test_each_failure_is_narrowed_to_a_legal_file():
    found, sizes, _ = batched(lambda xs: 1234 in xs or 3333 in xs)
    assert [{1234, 3333} & {case.x for case in file} for file in found] == [{1234}, {3333}]
    assert len(sizes) < 40


@pytest.mark.parametrize("most", [20, 100])
def test_a_program_that_cannot_take_long_files_is_not_blamed_and_still_gets_every_case(most):
    found, sizes, runner = batched(lambda xs: len(xs) > most)
    assert (found, runner.cases >= 4000) == ([], True)
    assert sum(size > most for size in sizes) <= 3


def test_its_allowance_ends():
    *_, runner = batched(lambda xs: len(xs) > 20)
    with pytest.raises(Unfinished):
        next(runner.failing([CaseBatch(BATCH.rows[::-1])], runner.has_time))
