"""Solutions like the published ones, which clear megabytes for every case."""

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

CLEARS = 'static char big[8 << 20]; memset(big, x, sizeof big); asm("" :: "r"(big) : "memory");'


@pytest.mark.parametrize("seed", range(3))
def test_the_default_data_has_every_hack_with_nothing_before_those_that_need_it(seed):
    files = [each.file for each in plan(seed, DEFAULT_TESTS)]
    assert all(file in files for file in hacks.FILES.values())
    starts = {" / ".join(map(str, file[:2])) for file in files}
    assert {"7 1 1 / 4 2 0", "15 5 2 / 8 2 0", "257 257 0"} <= starts
    assert all(file in files for file in path_corners(STATEMENT).values())


def test_each_number_of_divisions_has_its_largest_k():
    exact, slack = (file[::-1] for file in path_corners(STATEMENT).values())
    assert all(x == k**n <= 10**6 < (k + 1) ** n for n, (x, k, _) in enumerate(exact, 1))
    assert (len(exact), len(slack), slack[2]) == (19, 18, Case(990101, 99, 2))


@pytest.mark.needs("g++")
def test_every_neighbour_of_the_strict_pop_is_of_its_kind():
    program = load(ZOO["strict_pop.cpp"])
    with Pool() as pool:
        trials = Judge(GAME.oracle, pool).attempt(
            Task(program, (case,)) for case in hacks.STRICT_POP
        )
        assert all(each.failed for each in trials)


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_the_map_is_full_for_a_solution_that_clears_much(fxx, tmp_path):
    done = fxx("stress", ZOO["strict_pop.cpp"], "--html", tmp_path / "page.html", "--json")
    kinds = re.findall(
        r'class="(\w+)"[^>]*><title>\d+ \d+ [1-9]', (tmp_path / "page.html").read_text()
    )
    assert (done.json["input"], set(kinds)) == ("1\n37 3 4\n", {"passes", "fails"})


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_one_case_is_preferred_to_two_even_if_it_is_large(fxx, save):
    fault = f"{CLEARS} answer += !t && (i ? x > 1 : x > 256);"
    found = fxx("stress", save("a.cpp", right_cpp(each=fault)), "--json").json
    assert found["input"] == "1\n257 257 0\n" and "earlier case" not in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("test", "answer", "code", "words"),
    [
        ("1\n777777 5 3\n", None, 1, "found after 1 test "),
        ("1\n9 2 1\n", "5\n", 2, "the answer file of 1.in is itself wrong"),
        ("1\n2000000 2 1\n", None, 2, "1.in is outside the bounds"),
    ],
)
@pytest.mark.needs("g++")
def test_stored_tests_come_first_and_must_be_right(fxx, save, test, answer, code, words):
    folder = save("t/1.in", test).parent
    if answer:
        save("t/1.out", answer)
    done = fxx("stress", save("a.cpp", right_cpp(each="answer += x == 777777;")), "--tests", folder)
    assert done.code == code and words in done.out + done.err
