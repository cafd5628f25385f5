"""Test the hacks (inputs that broke published solutions), and solutions like the published ones."""

import re

import pytest

from reference.problem import Case
from tests.programs import GAME, ZOO, load, right_cpp
from verify.engine.selection import DEFAULT_TESTS
from verify.engine.trials import Judge, Task
from verify.hdu5945 import hacks
from verify.hdu5945.bounds import STATEMENT
from verify.hdu5945.selection import path_corners, plan
from verify.running.pool import Pool

# Published solutions often clear megabytes for every case, as this code does.
CLEARS = 'static char big[8 << 20]; memset(big, x, sizeof big); asm("" :: "r"(big) : "memory");'


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_default_data_has_every_hack_and_keeps_the_order_of_their_cases(seed):
    tests = [planned.file for planned in plan(seed, DEFAULT_TESTS)]
    assert all(cases in tests for cases in hacks.FILES.values())
    starts = {" / ".join(map(str, cases[:2])) for cases in tests}
    assert {"7 1 1 / 4 2 0", "15 5 2 / 8 2 0", "257 257 0"} <= starts
    assert all(cases in tests for cases in path_corners(STATEMENT).values())


def test_each_number_of_divisions_has_its_largest_k():
    exact, slack = (cases[::-1] for cases in path_corners(STATEMENT).values())
    assert all(x == k**n <= 10**6 < (k + 1) ** n for n, (x, k, _) in enumerate(exact, 1))
    assert (len(exact), len(slack), slack[2]) == (19, 18, Case(990101, 99, 2))


@pytest.mark.needs("g++")
def test_every_strict_pop_case_breaks_the_strict_pop_solution():
    program = load(ZOO["strict_pop.cpp"])
    with Pool() as pool:
        tasks = (Task(program, (case,)) for case in hacks.STRICT_POP)
        assert all(trial.failed for trial in Judge(GAME.oracle, pool).attempt(tasks))


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_the_failure_map_has_no_gaps_for_a_solution_that_clears_megabytes(fxx, tmp_path):
    result = fxx("stress", ZOO["strict_pop.cpp"], "--html", tmp_path / "page.html", "--json")
    page = (tmp_path / "page.html").read_text()
    kinds = re.findall(r'class="(\w+)"[^>]*><title>\d+ \d+ [1-9]', page)
    assert (result.json["input"], set(kinds)) == ("1\n37 3 4\n", {"passes", "fails"})


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_one_case_is_preferred_to_two_even_if_it_is_large(fxx, save):
    fault = f"{CLEARS} answer += !t && (i ? x > 1 : x > 256);"
    report = fxx("stress", save("a.cpp", right_cpp(each=fault)), "--json").json
    assert report["input"] == "1\n257 257 0\n" and "earlier case" not in " ".join(report["notes"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "answer", "code", "message"),
    [
        ("1\n777777 5 3\n", None, 1, "found after 1 test "),
        ("1\n9 2 1\n", "5\n", 2, "the answer file of 1.in is itself wrong"),
        ("1\n2000000 2 1\n", None, 2, "1.in is outside the bounds"),
    ],
)
@pytest.mark.needs("g++")
def test_stored_tests_come_first_and_must_be_right(fxx, save, test, answer, code, message):
    folder = save("t/1.in", test).parent
    if answer:
        save("t/1.out", answer)
    source = save("a.cpp", right_cpp(each="answer += x == 777777;"))
    result = fxx("stress", source, "--tests", folder)
    assert result.code == code and message in result.out + result.err
