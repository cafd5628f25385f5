"""Test checkers, tolerances and generators, both when they work and when they fail."""

import re
import subprocess
from decimal import Decimal

import pytest

from tests.verify.custom.conftest import SOLVE
from tests.verify.custom.programs import CHECK, CHECKER, GENERATOR
from verify.custom import LIMITS
from verify.custom.checking import by_tokens
from verify.custom.inputs import TestInput
from verify.running.build import from_file
from verify.tokens import Comparison

pytestmark = pytest.mark.needs("gcc", "g++")


@pytest.mark.slow
@pytest.mark.parametrize("is_program", [False, True])
def test_a_checker_takes_other_answers_and_rejects_wrong_ones(
    fxx, problem, c, save, short_search, is_program
):
    options = ["--problem", problem(SOLVE + CHECK * (not is_program)), "--json"]
    options += ["--checker", save("checker.cpp", CHECKER)] * is_program
    assert fxx("stress", c(fault="sum += 2;"), *options).json["verdict"] == "AC"
    data = fxx("stress", c(fault="sum += n;"), *options).json
    assert (data["verdict"], data["input"]) == ("WA", "3\n0 0 0\n")
    assert ("off by 3" if is_program else "rejects it") in data["notes"][0]
    assert fxx("stress", c(fault="abort();"), *options).json["verdict"] == "RE"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["raise SystemExit(3)", "raise SystemExit(1)", "1 / 0"])
def test_a_checker_that_fails_or_rejects_everything_blames_no_one(fxx, problem, c, save, source):
    done = fxx("stress", c(), "--problem", problem(), "--checker", save("checker.py", source))
    assert (done.code, done.out) == (2, "") and "The input:" in done.err


@pytest.mark.parametrize(
    ("expected", "actual", "accepted"),
    [
        ("0.5", "0.500001", True),
        ("0.5", "0.5000011", False),
        ("1e9 x", "1000001000 x", True),
        ("1e9", "1000001001", False),
        ("0", "-0.0000001", True),
        ("1.0", "nan", False),
        ("1e400", "inf", False),
        ("1e400", "2e400", False),
        ("10", "1_0", False),
        ("1.0", "1.0 1.0", False),
        ("YES 1.0", "yes 1.0", False),
    ],
)
def test_tolerance_is_absolute_or_relative(expected, actual, accepted):
    compare = by_tokens(lambda _: Comparison(Decimal("1e-6"), Decimal("1e-6")))
    objections = compare(TestInput(""), expected.encode(), actual.encode())
    assert (not objections) is accepted


@pytest.mark.slow
def test_close_reals_are_wrong_until_a_tolerance_is_given(fxx, problem, c, short_search):
    command = ["stress", c(fault='printf("%lld.0000001", sum); return 0;'), "--problem", problem()]
    assert "pass --tolerance" in fxx(*command).out
    assert fxx(*command, "--tolerance", "1e-6").code == 0
    assert "--tolerance 1E-8" in fxx(*command, "--tolerance", "1e-8").out


@pytest.mark.slow
def test_a_generator_gives_its_smallest_failure_among_many_seeds(fxx, c, save):
    generator = save("gen.c", GENERATOR)
    options = ["--generator", generator, "--reference", c("right.c"), "--json"]
    data = fxx("stress", c(fault="sum += n > 6;"), *options).json
    note = re.search(r"seed (\d+).* among ([\d,]+) seeds", " ".join(data["notes"]))
    command = [*from_file(generator, LIMITS.usual).argv, note[1]]
    assert data["original"]["input"] == subprocess.check_output(command, text=True) + "\n"
    assert data["input"].split()[0] == "7" and int(note[2].replace(",", "")) > 100
    assert fxx("stress", c(), *options).json["verdict"] == "AC"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('puts("1 5");', "same input for every seed"),
        ("return 4;", "code 4"),
        ("", "printed nothing"),
    ],
)
def test_a_broken_generator_is_exit_2(fxx, c, save, body, message):
    generator = save("gen.c", f"#include <stdio.h>\nint main() {{ {body} }}")
    done = fxx("stress", c(), "--generator", generator, "--reference", c())
    assert done.code == 2 and message in done.err
