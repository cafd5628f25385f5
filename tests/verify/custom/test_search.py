"""Test searches: the fork server, stored tests, slow inputs, no reference, and real numbers."""

import re

import pytest

from tests.verify.custom.conftest import SOLVE

pytestmark = pytest.mark.needs("gcc")
IN_FORK_SERVER = 'getenv("FXX_FORK_SERVER")'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (f"sum += !!{IN_FORK_SERVER};", ""),
        (f"if ({IN_FORK_SERVER}) abort();", ""),
        ("", f"sum += !!{IN_FORK_SERVER};"),
    ],
)
def test_a_program_that_fails_only_in_the_fork_server_is_not_blamed(
    fxx, problem, c, short_search, mine, theirs
):
    options = ["--problem", problem(""), "--reference", c("theirs.c", theirs)]
    done = fxx("stress", c(fault=mine), *options)
    assert (done.code, "AC on 100 compared tests" in done.out, "only in the fork" in done.out) == (
        0,
        True,
        False,
    )


@pytest.mark.slow
def test_the_fork_server_raises_the_minimum_only_while_it_works(fxx, problem, c, budgets):
    budgets["fork_server_seconds"] = 200
    options = ["--problem", problem(most=9), "--json"]
    assert fxx("stress", c(), *options).json["files"] == 5000
    assert fxx("stress", c(fault=f"sum += !!{IN_FORK_SERVER};"), *options).json["files"] < 2500


@pytest.mark.slow
def test_a_rare_fault_is_found_at_the_same_place_on_any_number_of_cores(fxx, problem, c):
    solution = c(fault="sum += n == 21 && a[20] == 2;")
    options = ["--problem", problem(), "--seconds", 100, "--seed", 0, "--json"]
    found = [fxx("stress", solution, *options, "--jobs", n).json for n in (1, 3)]
    assert found[0]["files"] == found[1]["files"] > 500
    assert found[0]["input"] == "21\n" + "0 " * 20 + "2\n"


@pytest.mark.parametrize("verdict", ["TLE", "MLE"])
@pytest.mark.slow
def test_limits_also_apply_in_the_fork_server(fxx, problem, c, verdict):
    faults = {
        "TLE": "while (n == 5 && clock() < 300000);",
        "MLE": "for (long i = 0; n == 5 && i < 1 << 26; i += 4096) big[i] = 1;",
    }
    solution = c(fault=faults[verdict], top="\n#include <time.h>\nvolatile char big[1 << 26];")
    options = ["--problem", problem(), "--time-limit", 100, "--memory-limit", 32, "--json"]
    if verdict == "MLE":
        options[3] = 2000
    assert fxx("stress", solution, *options).json["verdict"] == verdict


@pytest.mark.slow
def test_stored_tests_run_first(fxx, problem, c, save, tmp_path, short_search):
    save("t/1.in", "1\n424242\n"), save("t/1.out", "424242\n")
    options = ["--problem", problem(), "--tests", tmp_path / "t"]
    done = fxx("stress", c("wrong.c", "sum += sum == 424242;"), *options)
    assert done.out.startswith("WA (wrong answer), found after 1 test ") and "--tests" in done.out
    assert "It passed the 1 stored test." in fxx("stress", c(), *options).out


def test_the_reference_must_agree_with_stored_answers(fxx, problem, c, save, tmp_path):
    save("t/1.in", "2\n3 4\n"), save("t/1.out", "12\n")
    done = fxx("stress", c(), "--problem", problem(), "--tests", tmp_path / "t")
    assert (done.code, done.out) == (2, "")
    assert "the reference disagrees with 1.out" in done.err


@pytest.mark.slow
def test_with_no_reference_it_finds_crashes_and_says_that_nothing_was_compared(
    fxx, problem, c, short_search
):
    options = ["--problem", problem("")]
    crash = fxx("stress", c("crash.c", "if (n == 2) abort();"), *options, "--json").json
    assert (crash["verdict"], crash["input"], crash["expected"]) == ("RE", "2\n0 0\n", None)
    done = fxx("stress", c(fault="sum++;"), *options)
    assert (done.code, "AC" in done.out, "No answer was compared" in done.out) == (0, False, True)


def test_a_mismatch_with_the_reference_is_called_a_disagreement(fxx, problem, c):
    done = fxx("stress", c(fault="sum++;"), "--problem", problem())
    assert done.out.startswith("WA (the solution and the reference disagree)")


@pytest.mark.parametrize("number", ["draw.integer(0, 10**6) / 10**6", "draw.real(0, 1)"])
def test_an_error_in_real_numbers_stays_large_and_the_values_become_round(fxx, save, number):
    source = f"make_input = lambda draw: f'{{{number}:.6f}} {{{number}:.6f}}'\n"
    source += "def solve(text):\n    p, q = map(float, text.split())\n    return p + q - p * q"
    options = ["--problem", save("p.py", source), "--tolerance", "1e-6", "--json"]
    found = fxx("stress", "--cmd", "awk '{ print $1 + $2 }'", *options).json
    assert float(found["actual"]) - float(found["expected"]) > 0.02
    assert [len(word.strip("0.")) for word in found["input"].split()] == [1, 1]


# Slow only on a long stretch of one value that is followed by a long rising one.
PLATEAU_THEN_RISE = """int i = 1, j;
    while (i < n && a[i] == a[0]) i++;
    for (j = i + 1; j < n && a[j] > a[j - 1]; j++) for (volatile int k = 0; k < i; k++);"""


@pytest.mark.slow
def test_the_slowest_shape_is_found_described_and_timed(fxx, problem, c):
    options = ["--problem", problem(SOLVE, 200_000), "--time-limit", 500, "--seconds", 120]
    done = fxx("stress", c(fault=PLATEAU_THEN_RISE), *options)
    assert done.out.startswith("TLE")
    assert re.search(
        r"input +[\d,]+ tokens: line 2 drew [\d,]+; line 3 drew .* \+ .*values", done.out
    )
    assert 1.5 < float(re.search(r"grows about as size\^([\d.]+):", done.out)[1]) < 2.6


@pytest.mark.slow
def test_an_accepted_run_names_the_slowest_input(fxx, problem, c, short_search):
    solution = c(fault="while (n == 2 && clock() < 50000);", top="\n#include <time.h>")
    data = fxx("stress", solution, "--problem", problem(), "--json").json
    assert data["slowest"].startswith("2 / ") and data["time_ms"] >= 50
