"""Test that verdicts stay right despite the quirks of real problem files and programs."""

import shutil
import subprocess

import pytest

from tests.verify.custom.conftest import SOLVE
from tests.verify.custom.programs import CREDITING, GENERATOR
from verify.custom import parts

pytestmark = pytest.mark.needs("gcc", "g++")
SEEDED = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(int count, char **args) {{
    int seed = atoi(args[count - 1]);
    {}
    printf("1\\n%d\\n", seed);
}}
"""
STATEFUL = """from functools import cache
numbers = []
@cache
def total(i):
    return numbers[i] + total(i + 1) if i < len(numbers) else 0
def solve(input):
    numbers.extend(map(int, input.split()[1:]))
    return total(0)
calls = []
def check(input, expected, actual):
    calls.append(input)
    return len(calls) == 1 and expected.split() == actual.split()
"""


@pytest.mark.parametrize("source", [STATEFUL, "from beside import *", STATEFUL + "print()"])
@pytest.mark.slow
def test_each_call_starts_from_fresh_state(fxx, problem, c, save, short_search, tmp_path, source):
    save("beside.py", STATEFUL)
    options = ["--problem", problem(source)]
    assert fxx("stress", c(), *options).code == 0
    assert fxx("generate", tmp_path / "d", "--files", 4, *options).code == 0
    for test in (tmp_path / "d").glob("*.in"):
        _, *numbers = map(int, test.read_text().split())
        assert int(test.with_suffix(".out").read_text()) == sum(numbers)


def test_make_input_starts_from_fresh_state(fxx, save):
    source = "rows = []\ndef make_input(draw):\n    rows.append(draw.integer(1, 3))\n"
    file = save("p.py", source + "    return str(rows)\nsolve = str")
    assert "AC on 3 compared tests" in fxx("stress", "--cmd", "cat", "--problem", file).out


@pytest.mark.slow
@pytest.mark.parametrize("is_program", [False, True])
def test_an_answer_may_have_any_number_of_digits(fxx, save, tmp_path, is_program):
    source = (
        "import math\nmake_input = lambda draw: '2000'\nsolve = lambda n: math.factorial(int(n))"
    )
    options = ["--problem", save("p.py", source), "--files", 1]
    if is_program:
        options += ["--reference", save("r.py", "import math\nprint(math.factorial(int(input())))")]
    assert fxx("generate", tmp_path / "d", *options).code == 0
    assert len((tmp_path / "d/1.out").read_text()) == 5737


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--problem", "--generator"])
def test_an_input_with_crlf_is_cleaned_before_it_is_answered(fxx, save, tmp_path, option):
    sources = {
        "--problem": r"make_input = lambda draw: f'{draw.integer(1, 3)}\r\nab\r\n'",
        "--generator": r"import sys; print(sys.argv[1], end='\r\nab\r\n')",
    }
    reference = save("r.py", "import sys\nprint(len(sys.stdin.buffer.read()))")
    options = [option, save("p.py", sources[option]), "--reference", reference, "--files", 2]
    assert fxx("generate", tmp_path / "d", *options).code == 0
    assert fxx("judge", reference, tmp_path / "d", "--plain").code == 0


@pytest.mark.slow
def test_a_generator_that_is_seeded_by_the_clock_is_named(fxx, c, save):
    generator = save("gen.c", SEEDED.format("srand(time(0)); seed = rand();"))
    options = ["--generator", generator, "--reference", c()]
    done = fxx("stress", c(), *options)
    assert (done.code, done.out, "ignores the seed" in done.err) == (2, "", True)
    found = fxx("stress", c("wrong.c", "sum++;"), *options)
    assert found.code == 1 and "ignores the seed" in found.out and "for the seed" not in found.out


@pytest.mark.slow
def test_a_generator_with_few_inputs_still_passes(fxx, c, save):
    generator = save("gen.c", SEEDED.format("seed = seed / 10 % 3;"))
    done = fxx("stress", c(), "--generator", generator, "--reference", c())
    assert done.code == 0 and "AC on 3 compared tests" in done.out and "ignores" not in done.out


def test_a_make_input_that_fixes_its_own_seed_is_refused(fxx, save):
    source = "import random\ndef make_input(draw):\n    random.seed(1)\n"
    file = save("p.py", source + "    return str(random.random())\nsolve = str")
    done = fxx("stress", "--cmd", "cat", "--problem", file)
    assert done.code == 2 and "same input every time" in done.err


@pytest.mark.slow
@pytest.mark.parametrize(("last", "options"), [(3, []), (30, []), (12, ["--all"])])
def test_a_generator_that_crashes_later_loses_no_fault(fxx, c, save, last, options):
    generator = save("gen.c", SEEDED.format(f"if (seed > {last}) abort();"))
    options = ["--generator", generator, "--reference", c(), *options]
    data = fxx("stress", c("wrong.c", "sum += sum == 3;"), *options, "--json").json
    assert (data["verdict"], data["input"]) == ("WA", "1\n3\n")
    assert sum(f"Its argument was {last + 1}." in note for note in data["notes"]) == 1
    assert fxx("stress", c(), *options).code == 2


def test_a_make_input_that_raises_during_shrinking_loses_no_fault(fxx, save):
    source = "def make_input(draw):\n    n = draw.integer(0, 10**6)\n"
    file = save("p.py", source + "    return str(n // (n != 712_345))\nsolve = str")
    done = fxx("stress", "--cmd", "awk '$1 < 712345'", "--problem", file)
    assert done.code == 1 and "make_input raised ZeroDivisionError" in done.out


@pytest.mark.slow
def test_a_generator_takes_arguments_and_obeys_jobs(fxx, c, save, budgets, monkeypatch):
    sizes, pool = [], parts.Pool
    monkeypatch.setattr(parts, "Pool", lambda jobs: sizes.append(jobs) or pool(jobs))
    budgets["shrink_seeds"] = 0
    generator = save(
        "a b/gen.c", SEEDED.format('if (!strcmp(args[1], "-n")) seed *= atoi(args[2]);')
    )
    options = ["--generator", f"'{generator}' -n 1000", "--reference", c(), "--jobs", 1, "--json"]
    data = fxx("stress", c("wrong.c", "sum++;"), *options).json
    assert (data["input"], {*sizes}, "-n 1000" in data["replay"]) == ("1\n1000\n", {1}, True)
    plain = save("a b/plain.c", GENERATOR)
    assert fxx("stress", c("wrong.c", "sum++;"), "--generator", plain, "--reference", c()).code == 1


@pytest.mark.slow
@pytest.mark.parametrize(("output", "code"), [*enumerate([0, 3, 0, 0, 1, 1, 1, 1])])
def test_only_full_credit_is_accepted(fxx, save, output, code):
    options = [save("t/1.in", "1\n"), save("t/1.out", "0\n"), "--plain"]
    done = fxx("judge", "--cmd", f"echo {output}", *options, "--checker", save("c.cpp", CREDITING))
    assert (done.code, bool(done.err)) == (code, code == 3)


@pytest.mark.slow
def test_a_shipped_checker_works_as_both_kattis_and_testlib(fxx, save, tmp_path):
    file = save("p.py", "make_input = lambda draw: str(draw.integer(1, 9))\nsolve = lambda _: 0")
    options = ["--problem", file, "--checker", save("c.cpp", CREDITING), "--files", 2]
    assert fxx("generate", tmp_path / "p", "--format", "icpc", *options).code == 0
    (source,) = (tmp_path / "p/output_validators/checker").iterdir()
    # This is the command with which DOMjudge compiles a checker.
    subprocess.run([shutil.which("g++"), "-O2", "-std=gnu++20", source, "-o", tmp_path / "run"])
    test = [tmp_path / "run", tmp_path / "p/data/sample/001.in"]
    answer = tmp_path / "p/data/sample/001.ans"
    codes = [
        subprocess.run([*test, answer, tmp_path], input=b"%d" % n).returncode for n in range(8)
    ]
    assert codes == [42, 1, 42, 42] + [43] * 4
    as_on_hydro = subprocess.run([*test, answer, answer], capture_output=True)
    assert (as_on_hydro.returncode, as_on_hydro.stderr) == (0, b"ok fine\n")


def test_a_checker_may_ignore_an_empty_answer_file(fxx, save):
    checker = save("c.py", "import sys\nsys.exit(open(sys.argv[2]).read().split() != ['7'])")
    options = [save("t/1.in", "1\n"), save("t/1.out", ""), "--plain", "--checker", checker]
    assert [fxx("judge", "--cmd", f"echo {n}", *options).code for n in (7, 8)] == [0, 1]


@pytest.mark.slow
def test_an_input_that_the_reference_leaves_out_is_counted_once(fxx, problem, c, short_search):
    file = problem(
        SOLVE.replace("    return", "    max(range(10**10 if len(input) > 9 else 1))\n    return")
    )
    data = fxx("stress", c(), "--problem", file, "--sanitize", "--json").json
    assert data["files"] / 2 < data["compared"]["left_out"] < data["files"]
