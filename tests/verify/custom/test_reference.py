"""Test what fxx does when the reference is slow, crashes, or has undefined behaviour."""

import re
from pathlib import Path

import pytest

from verify.budgets import Budgets
from verify.custom.inputs import FromFile, TestInput
from verify.custom.reference import Reference
from verify.engine.oracle import Lack

pytestmark = pytest.mark.needs("gcc")
# Like a brute force over subsets, this hangs above 10 items and gives a wrong answer above 30.
BRUTE = "if (n > 30) sum = 0; else for (volatile long i = 0; n > 10; i++);"


@pytest.mark.slow
def test_a_slow_reference_is_not_asked_about_larger_inputs(fxx, problem, c):
    options = ["--problem", problem(""), "--reference", c("slow.c", BRUTE)]
    data = fxx("stress", c(), *options, "--json").json
    assert data["verdict"] == "AC"
    assert data["compared"]["tokens"] == 11 and data["compared"]["left_out"] > 50
    assert "checked only time, memory and crashes" in " ".join(data["notes"])


@pytest.mark.slow
def test_larger_inputs_still_show_a_crash_and_no_answer_is_made_up(fxx, problem, c, tmp_path):
    solution, options = c(fault="if (n > 200) abort();"), ["--problem", problem("")]
    more = ["--reference", c("slow.c", BRUTE), "--save", tmp_path / "t", "--json"]
    data = fxx("stress", solution, *options, *more).json
    assert (data["verdict"], data["input"].split()[0], data["expected"]) == ("RE", "201", None)
    assert [path.name for path in (tmp_path / "t").iterdir()] == ["1.in"]
    assert fxx("judge", solution, tmp_path / "t", *options).code == 1
    fixed = fxx("judge", c("fixed.c", "sum++;"), tmp_path / "t", *options)
    assert fixed.code == 3 and "there is no reference" in fixed.out


@pytest.mark.slow
def test_solve_is_stopped_even_inside_c_code(fxx, problem, c):
    solve = """def solve(text):
    n, *numbers = map(int, text.split())
    max(range(10**10 if n > 5 else 1))
    return sum(numbers)"""
    data = fxx("stress", c(), "--problem", problem(solve), "--json").json
    assert (data["verdict"], data["compared"]["tokens"]) == ("AC", 6)


@pytest.mark.slow
def test_a_crash_of_the_reference_is_exit_2_with_the_whole_input(fxx, problem, c):
    reference = c("slow.c", "if (n > 290 && a[0] > 99) abort();")
    done = fxx("stress", c(), "--problem", problem(""), "--reference", reference)
    assert (done.code, done.out) == (2, "")
    assert f"the reference {reference} failed" in done.err and "SIGABRT" in done.err
    n, *numbers = Path(re.search("The whole input is in (.*)", done.err)[1]).read_text().split()
    assert int(n) == len(numbers) > 90


@pytest.mark.slow
def test_undefined_behaviour_in_the_reference_is_not_blamed_on_the_solution(fxx, problem, c):
    narrow = "volatile int s = 0; for (int i = 0; i < n; i++) s = s + (int)a[i]; sum = s;"
    done = fxx("stress", c(), "--problem", problem(""), "--reference", c("slow.c", narrow))
    assert (done.code, done.out) == (2, "")
    assert "slow.c:9: signed integer overflow" in done.err


def test_a_reference_that_uses_files_is_refused(fxx, problem, c):
    reference = c("slow.c", 'freopen("a.out", "w", stdout);')
    done = fxx("stress", c(), "--problem", problem(""), "--reference", reference)
    assert done.code == 2 and "must read stdin and write stdout" in done.err


class FakeSolver:
    """A reference whose time is `cost(number of tokens)`. It records the sizes that it sees."""

    name = "slow"

    def __init__(self, cost):
        self.cost, self.asked = cost, []

    def solve(self, test, seconds):
        self.asked.append(test.tokens)
        return None if self.cost(test.tokens) > seconds else (b"1", self.cost(test.tokens))


@pytest.mark.parametrize(
    ("cost", "asked"), [(lambda n: n * n / 2e9, 30_000), (lambda n: 0.02 + n / 2e5, 200_000)]
)
def test_a_quadratic_reference_is_not_waited_for_and_a_linear_one_is(cost, asked):
    reference = Reference(solver := FakeSolver(cost), Budgets())
    for n in 1, 100, 1000, 3000, 10_000, 30_000, 200_000:
        reference.answer(TestInput("1 " * n))
    assert solver.asked[-1] == asked


@pytest.mark.parametrize(
    ("text", "lack"),
    [
        ("500 500 500", Lack.SKIPPED),
        ("900 1 2 3 4", Lack.SKIPPED),
        ("499 1 2 3 4", Lack.TOO_SLOW),
        ("999999999 1", Lack.TOO_SLOW),
    ],
)
def test_a_slow_input_rules_out_only_those_as_large_in_both_size_and_values(text, lack):
    reference = Reference(FakeSolver(lambda _: 99), Budgets())
    # Two inputs have to time out, because the first slow input rules nothing out.
    assert [reference.answer(TestInput(e)).lack for e in ("1", "7 500 8")] == [Lack.TOO_SLOW] * 2
    assert reference.answer(TestInput(text)).lack is lack
    assert reference.answer(TestInput(text, FromFile("1.in"))).lack is Lack.TOO_SLOW
