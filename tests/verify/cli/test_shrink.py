"""Test `fxx shrink`. Most tests use one problem: print the sum of n even numbers."""

import json
import shlex
import shutil
import signal
import subprocess
import time
import tracemalloc
import zipfile
from pathlib import Path
from random import Random

import pytest

from tests.programs import ZOO
from verify.formats import read

pytestmark = pytest.mark.needs("gcc")

SUM = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main() {{
    int n, seen = 0; long long sum = 0, a; alarm(20);
    scanf("%d", &n);
    while (n-- && scanf("%lld", &a) == 1) {{ {fault}; sum += a; }}
    printf("%lld\\n", sum);
}}
"""
TWO_NEGATIVES = "if (a < 0 && seen++) a = 0"
VALIDATOR = """#include <stdio.h>
int main(int count, char **arguments) {{
    int n; long long a;
    if (scanf("%d", &n) != 1 || n < count) return {no};
    while (n--) if (scanf("%lld", &a) != 1 || a % 2) return fputs("odd", stderr), {no};
    return scanf("%lld", &a) == 1 ? {no} : {yes};
}}
"""
GRAMMAR = "INT(1, 9999, n) NEWLINE REP(n, SPACE) INT(-9999, 9999, a) ASSERT(a % 2 == 0) END NEWLINE"
# This output validator accepts a leading plus sign, which the default comparison rejects.
OUTPUT_VALIDATOR = """#include "read.h"
int main(int count, char **arguments) {
    long long wanted, got; char name[4200];
    fscanf(fopen(arguments[2], "r"), "%lld", &wanted);
    if (scanf("%lld", &got) == 1 && got == wanted) return 42;
    sprintf(name, "%s/judgemessage.txt", arguments[3]);
    fputs("another sum", fopen(name, "w"));
    return 43;
}
"""


def large(size=2000, negatives=(300, 1700)):
    """Return an input and its answer. The numbers at the indices `negatives` are negative."""
    numbers = [2 * Random(i).randint(1500, 4999) for i in range(size)]
    for place in negatives:
        numbers[place] *= -1
    return f"{size}\n{' '.join(map(str, numbers))}\n", f"{sum(numbers)}\n"


@pytest.fixture
def files(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, fault in {"right": "", "wrong": TWO_NEGATIVES, "crash": "if (a < 0) abort()"}.items():
        save(f"{name}.c", SUM.format(fault=fault))
    save("17.in", large()[0])
    save("samples/1.in", "3\n2 0 -4\n")
    save("samples/1.out", "-2\n")
    save("kattis.c", VALIDATOR.format(yes=42, no=43))


@pytest.fixture
def package(files, save):
    save("p/problem.yaml", "validation: custom\n")
    tests = {"sample/1": ("3\n2 0 -4\n", "-2\n"), "secret/1": large(9, ()), "secret/2": large()}
    for name, (text, answer) in tests.items():
        save(f"p/data/{name}.in", text)
        save(f"p/data/{name}.ans", answer)
    save("p/input_validators/even/main.c", VALIDATOR.format(yes=42, no=43))
    save("p/output_validators/sum/validate.c", OUTPUT_VALIDATOR)
    save("p/output_validators/sum/read.h", "#include <stdio.h>\n")
    save("p/submissions/accepted/jury.c", SUM.format(fault="/* jury */"))
    return Path("p")


def numbers(report):
    n, *rest = map(int, report["input"].split())
    assert n == len(rest)
    return rest


def test_with_a_reference_and_samples_the_input_is_small_saved_and_marked_unchecked(fxx, files):
    words = "shrink wrong.c 17.in --reference right.c --tests samples --save t --html a.html"
    done = fxx(*words.split())
    assert done.code == 1 and "not checked: make sure" in done.out
    assert "n / n numbers" in done.out and "17.in, of 2,001 tokens" in done.out
    assert Path("t/1.in").read_text() == "2\n-1 -1\n" and Path("t/1.out").read_text() == "-2\n"
    assert "not checked: make sure" in Path("a.html").read_text()
    again = fxx(*shlex.split(done.out.partition("replay")[2])[1:], "--json").json
    assert (again["verdict"], again["validated"], again["test"]) == ("WA", False, "17.in")
    assert again["faults"][0]["input"] == again["input"] == "2\n-1 -1\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("v.c", VALIDATOR.format(yes=42, no=43)),
        ("v.c", VALIDATOR.format(yes=42, no=0)),
        ("v.c", VALIDATOR.format(yes=0, no=3)),
        ("v.ctd", GRAMMAR),
        (
            "v.py",
            "def validate(input):\n    assert all(int(w) % 2 == 0 for w in input.split()[1:])",
        ),
    ],
    ids=["kattis", "kattis that refuses by 0", "testlib", "checktestdata", "problem file"],
)
def test_with_a_validator_the_input_is_legal(fxx, files, save, name, source):
    option = ["--problem" if name == "v.py" else "--validator", save(name, source)]
    report = fxx("shrink", "wrong.c", "17.in", "--reference", "right.c", *option, "--json").json
    assert report["validated"] and len(values := numbers(report)) == 2
    assert all(value < 0 and value % 2 == 0 for value in values)
    save("odd.in", "2\n-3 -5\n")
    done = fxx("shrink", "wrong.c", "odd.in", "--reference", "right.c", *option)
    assert (done.code, done.out) == (2, "") and "odd.in is illegal" in done.err


@pytest.mark.slow
def test_a_crash_needs_no_reference_and_a_wrong_answer_does(fxx, files, save):
    report = fxx("shrink", "crash.c", "17.in", "--tests", "samples", "--json").json
    assert (report["verdict"], len(numbers(report)), report["expected"]) == ("RE", 2, None)
    done = fxx("shrink", "wrong.c", "17.in", "--plain")
    assert done.code == 3 and "fxx has no answer for the test" in done.out
    save("17.out", large()[1])
    done = fxx("shrink", "wrong.c", "17.in", "--plain")
    assert done.code == 1 and "give a --reference" in done.out and "2,001 tokens" in done.out


@pytest.mark.slow
def test_an_input_on_which_the_reference_crashes_is_not_reported(fxx, files, save):
    save("picky.c", SUM.format(fault="if (a % 2) abort()"))
    report = fxx("shrink", "crash.c", "17.in", "--reference", "picky.c", "--json").json
    assert report["verdict"] == "RE" and all(value % 2 == 0 for value in numbers(report))


def test_a_reference_that_disagrees_with_an_answer_is_refused(fxx, files, save):
    save("17.out", large()[1])
    done = fxx("shrink", "crash.c", "17.in", "--reference", "wrong.c")
    assert done.code == 2 and "the reference disagrees with 17.out" in done.err


def test_a_bom_crlf_and_tabs_do_not_change_the_result(fxx, files, save):
    save(
        "18.in", b"\xef\xbb\xbf" + large()[0].replace("\n", " \r\n\r\n").replace(" ", "\t").encode()
    )
    a, b = (
        fxx("shrink", "wrong.c", f"{n}.in", "--reference", "right.c", "--json") for n in (17, 18)
    )
    assert a.json["input"] == b.json["input"]


@pytest.mark.slow
def test_without_options_the_tests_decide_whether_the_problem_is_hdu_5945(fxx, files, save):
    save("game/1.in", "3\n9 2 1\n900001 7 1000\n999999 2 3\n")
    save("game/1.out", fxx("solve", "game/1.in").out)
    report = fxx("shrink", ZOO["greedy.py"], "game", "--json").json
    assert (report["input"], report["validated"]) == ("1\n11 2 3\n", True)
    assert report["certified_by"]
    done = fxx("shrink", ZOO["by_intervals.py"], "game")
    assert done.code == 0 and "Nothing to shrink" in done.out
    done = fxx("shrink", "crash.c", "17.in")
    assert done.code == 1 and "X k t" not in done.out + done.err


@pytest.mark.slow
def test_ctrl_c_gives_the_best_so_far(script, files, save):
    # On a short input the solution creates a marker file and sleeps, to leave time for Ctrl-C.
    mark = Path("short").absolute()
    slow = f'if (n < 50 && sum == 0) fclose(fopen("{mark}", "w")), usleep(200000); {TWO_NEGATIVES}'
    save("slow.c", SUM.format(fault=slow))
    save("17.in", large(30, (3, 20))[0].replace("30\n", "3000\n", 1)[:-1] + " 2" * 2970 + "\n")
    command = [script, "shrink", "slow.c", "17.in", "--reference", "right.c", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate()[0])
    assert process.returncode == 1 and "interrupted" in " ".join(report["notes"])
    assert sum(value < 0 for value in numbers(report)) == 2 and report["validated"] is False


def test_running_out_of_time_gives_the_best_so_far(fxx, files):
    done = fxx("shrink", "wrong.c", "17.in", "--reference", "right.c", "--seconds", "1e-6")
    assert done.code == 1 and "best so far" in done.out and "2,001 tokens" in done.out


@pytest.mark.slow
@pytest.mark.parametrize("where", ["p", "p.zip", "p/data/secret/2.in"])
def test_a_package_needs_no_options(fxx, package, where):
    shutil.make_archive("p", "zip", ".", "p")
    done = fxx("shrink", "wrong.c", where, "--json")
    assert (done.code, numbers(done.json), done.json["validated"]) == (1, [-2, -2], True)
    assert "The output validator rejects it: another sum" in done.json["notes"]
    out = fxx("shrink", "wrong.c", where).out
    for words in "input_validators/even", "output_validators/sum", "accepted/jury.c", "the sandbox":
        assert words in out


@pytest.mark.slow
def test_the_validator_gets_the_flags_of_the_tests_group(fxx, package, save):
    save("p/data/secret/testdata.yaml", "input_validator_flags: needs four numbers\n")
    assert len(numbers(fxx("shrink", "wrong.c", package, "--json").json)) == 4


@pytest.mark.slow
def test_judge_and_grade_use_a_packages_output_validator(fxx, package, save):
    save("class/plus.c", SUM.format(fault="").replace("%lld\\n", "%+lld\\n"))
    shutil.copy("wrong.c", "class")
    done = fxx("judge", "class/plus.c", package)
    assert done.code == 0 and "output_validators/sum as the output validator" in done.out
    assert fxx("judge", "wrong.c", package).code == 1
    plus, wrong = fxx("grade", "class", package, "--json").json["submissions"]
    assert (plus["verdict"], wrong["verdict"], wrong["input"]) == ("AC", "WA", "2\n-2 -2\n")


@pytest.mark.slow
def test_a_broken_accepted_solution_is_not_used_as_the_reference(fxx, package, save):
    save("p/submissions/accepted/a.c", "not C")
    save("p/submissions/accepted/b.c", SUM.format(fault="a = 1"))
    save("p/submissions/accepted/c.c", SUM.format(fault="if (a < -9) a = 0"))
    done = fxx("shrink", "wrong.c", package)
    assert done.code == 1 and "-2 -2" in done.out and "jury.c as the reference" in done.out
    assert all(f"accepted/{name}.c was not used" in done.out for name in "abc")


@pytest.mark.slow
@pytest.mark.parametrize("source", ['#include "testlib.h"', "int main() { return 43; }"])
def test_a_packages_input_validator_that_does_not_work_is_named(fxx, package, save, source):
    save("p/input_validators/broken.c", source)
    done = fxx("shrink", "wrong.c", package)
    assert done.code == 1 and "not checked: make sure" in done.out
    assert "input_validators/broken.c was not used" in done.out
    assert ("Get testlib.h" in done.out) == ("testlib" in source)


def test_a_validator_that_cannot_be_built_is_not_skipped(fxx, package, save):
    save("v.c", '#include "testlib.h"')
    done = fxx("shrink", "right.c", package, "--validator", "v.c")
    assert done.code == 2 and "v.c does not compile" in done.err and "Get testlib.h" in done.err
    save("p/output_validators/sum/validate.c", "not C")
    done = fxx("judge", "wrong.c", package)
    assert done.code == 3 and "output_validators/sum was not used" in done.err


def test_an_output_validator_that_fails_gives_no_verdict(fxx, package, save):
    save("p/output_validators/sum/validate.c", "int main() { return 0; }")
    done = fxx("judge", "right.c", package)
    assert done.code == 2 and "exits with 0, not 42 or 43" in done.err


@pytest.mark.slow
def test_an_illegal_test_of_a_package_is_named_and_not_shrunk(fxx, package, save):
    save("p/data/secret/0.in", "2\n-1 -1\n")
    save("p/data/secret/0.ans", "-2\n")
    done = fxx("shrink", "wrong.c", package)
    assert "-2 -2" in done.out and "data/secret/0.in is illegal" in done.out
    assert "data/secret/0.in is illegal" in fxx("judge", "wrong.c", package).out


def test_a_multi_pass_package_is_refused(fxx, package, save):
    save("p/problem.yaml", "type: [interactive, multi-pass]\n")
    assert "multi-pass" in fxx("judge", "right.c", package).err


@pytest.mark.slow
def test_checker_takes_a_kattis_validator_and_generate_ships_it(fxx, package, save):
    checker = ["--checker", "p/output_validators/sum/validate.c"]
    assert fxx("judge", "right.c", "samples", "--plain", *checker).code == 0
    assert (
        "another sum" in fxx("shrink", "wrong.c", "17.in", "--reference", "right.c", *checker).out
    )
    problem = save("sums.py", MAKE.format(times=2))
    options = [
        "--problem",
        problem,
        "--reference",
        "right.c",
        "--checker",
        "p/output_validators/sum",
    ]
    assert fxx("generate", "data", "--format", "icpc", "--files", "4", *options).code == 0
    assert "output_validators/checker as the" in fxx("judge", "right.c", "data").out


MAKE = """def make_input(draw):
    n = draw.integer(1, 30)
    return f"{{n}}\\n" + " ".join(str({times} * a) for a in draw.integers(n, -99, 99)) + "\\n"
"""
GENERATOR = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {{
    srand(atoi(arguments[1]));
    int n = 50 + rand() % 50;
    printf("%d\\n", n);
    while (n--) printf("%d%c", {times} * (rand() % 999 - 99), n ? ' ' : '\\n');
}}
"""


@pytest.mark.slow
def test_stress_shrinks_a_generators_input_and_a_stored_test_with_a_validator(fxx, files, save):
    common = ["stress", "wrong.c", "--reference", "right.c", "--json"]
    generator = ["--generator", save("g.c", GENERATOR.format(times=2))]
    report = fxx(*common, *generator).json
    assert len(numbers(report["original"])) >= 50 and not report["validated"]
    for more in [], ["--tests", "17.in"]:
        report = fxx(*common, *generator, *more, "--validator", "kattis.c").json
        assert (numbers(report), report["validated"]) == ([-2, -2], True)


@pytest.mark.slow
@pytest.mark.parametrize("solution", ["right.c", "wrong.c"])
def test_an_illegal_input_is_the_generators_fault(fxx, files, save, solution):
    sources = [
        ("--generator", save("g.c", GENERATOR.format(times=1))),
        ("--problem", save("sums.py", MAKE.format(times=1))),
    ]
    for source in sources:
        options = [*source, "--reference", "right.c", "--validator", "kattis.c"]
        for command in ["stress", solution], ["generate", "data"]:
            done = fxx(*command, *options)
            assert (done.code, done.out) == (2, "") and not Path("data").exists()
            assert "made an illegal input: the validator kattis.c refuses it: odd" in done.err


def test_a_validate_function_with_other_parameters_is_ignored(fxx, files, save):
    problem = save("sums.py", "def validate(a, b):\n    return False\n")
    done = fxx("shrink", "wrong.c", "17.in", "--reference", "right.c", "--problem", problem)
    assert done.code == 1 and "not checked: make sure" in done.out


def test_tests_are_read_only_as_they_are_needed(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(20):
            archive.writestr(f"{number}.in", b"1 " * 2**21)
    tracemalloc.start()
    stored = read.read_tests(tmp_path / "a.zip", lambda *_: None)
    assert sum(len(test.input.data) for test in stored.tests) == 80 * 2**20
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20
