"""Test the batch runner with a fake program, which passes or fails by a batch's values of X."""

import numpy as np
import pytest

from tests.verify.engine.scripted import ran
from verify.hdu5945.batch_runner import BatchRunner, Unfinished
from verify.hdu5945.batches import CaseBatch, legal_rows
from verify.running.model import Limits, Program

# With k = t = 1, the answer is X - 1.
BATCH = CaseBatch(legal_rows(np.arange(1, 4001), 1, 1))


class FakePool:
    def __init__(self, fails):
        self.fails, self.sizes = fails, []

    def map(self, jobs):
        for label, job in jobs:
            xs = list(map(int, job.stdin.split()[1::3]))
            self.sizes.append(len(xs))
            stdout = b"" if self.fails(xs) else label.input.expected()
            yield label, ran(stdout=stdout, cpu_seconds=0.5)


def batched(fails):
    """Run BATCH. Return the failing legal tests, the size of each run, and the runner."""
    pool = FakePool(fails)
    runner = BatchRunner(pool, Program("a", [], Limits(1, 2**30)), 20)
    return [batch.legal() for batch, _ in runner.failing([BATCH], lambda: True)], pool.sizes, runner


def test_a_batch_that_passed_is_not_run_again():
    failing, sizes, runner = batched(lambda _: False)
    assert not list(runner.failing([BATCH], lambda: True))
    assert (failing, sizes, runner.cases) == ([], [4000], 4000)


def test_each_failure_is_narrowed_to_a_legal_test():
    failing, sizes, _ = batched(lambda xs: 1234 in xs or 3333 in xs)
    assert [{1234, 3333} & {case.x for case in test} for test in failing] == [{1234}, {3333}]
    assert len(sizes) < 40


@pytest.mark.parametrize("max_cases", [20, 100])
def test_a_program_that_fails_only_on_long_batches_passes_every_case(max_cases):
    failing, sizes, runner = batched(lambda xs: len(xs) > max_cases)
    assert (failing, runner.cases >= 4000) == ([], True)
    assert sum(size > max_cases for size in sizes) <= 3


def test_the_runner_stops_when_its_time_is_spent():
    *_, runner = batched(lambda xs: len(xs) > 20)
    with pytest.raises(Unfinished):
        next(runner.failing([CaseBatch(BATCH.rows[::-1])], runner.has_time))
