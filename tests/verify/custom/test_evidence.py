"""Test that AC is reported only after enough comparisons, and that reports name the real fault."""

import pytest

from tests.verify.custom.conftest import SOLVE

pytestmark = pytest.mark.needs("gcc")
SPINS = "for (volatile int i = 0;; i = 1);"


@pytest.fixture
def impatient(budgets):
    budgets.update(needed_answer_seconds=0.1, confirming_seconds=0.1, optional_answer_seconds=0.1)


@pytest.mark.slow
def test_an_accepted_run_says_first_how_much_was_compared(fxx, problem, c, short_search):
    command = ["stress", c(), "--problem", problem()]
    data, heading = fxx(*command, "--json").json, fxx(*command).out.splitlines()[0]
    assert data["compared_files"] == data["files"] == 100
    assert heading.startswith(
        f"AC on 100 compared tests, up to {data['compared']['tokens']} tokens"
    )


@pytest.mark.slow
def test_too_few_comparisons_are_undecided_and_the_slow_input_is_named(
    fxx, problem, c, short_search, impatient
):
    reference = c("slow.c", f"if (n > 1 || sum) {SPINS}")
    done = fxx("stress", c(), "--problem", problem(""), "--reference", reference)
    assert (done.code, done.out.startswith("UNDECIDED")) == (3, True)
    assert "only 1 of" in done.out and "too slow for: 1 / " in done.out


def test_without_anything_to_compare_by_the_verdict_is_not_ac(fxx, problem, c, short_search):
    done = fxx("stress", c(), "--problem", problem(""), "--json")
    assert (done.code, done.json["verdict"], done.json["compared"]) == (0, "NO_CRASH", None)


@pytest.mark.slow
def test_a_test_without_an_answer_is_undecided_in_every_command(fxx, problem, c, save, impatient):
    tests, solution = save("t/1.in", "1\n5\n").parent, c("class/ann.c", "sum++;")
    options = ["--problem", problem(""), "--reference", c("slow.c", SPINS), "--json"]
    for command in "judge", "shrink":
        done = fxx(command, solution, tests, *options)
        assert (done.code, done.json["verdict"], done.json.get("score")) == (3, "UNDECIDED", None)
    done = fxx("grade", solution.parent, tests, *options)
    assert (done.code, done.json["submissions"][0]["score"]) == (3, None)
    save("t/1.out", "6\n")
    assert "too slow" in fxx("audit", tests, *options).json["undecided"][0]


def test_an_answer_file_that_the_reference_contradicts_fails_no_one(fxx, problem, c, save):
    tests = save("t/1.in", "1\n5\n").parent
    save("t/1.out", "6\n")
    for command, target in ("judge", c()), ("grade", c("class/ann.c").parent):
        done = fxx(command, target, tests, "--problem", problem())
        assert (done.code, "the reference disagrees with 1.out" in done.err) == (2, True)


@pytest.mark.slow
def test_samples_that_are_too_large_for_the_reference_hide_no_failure(fxx, c, save, impatient):
    for name in "12":
        save(f"s/{name}.in", f"1\n{name}000000000\n"), save(f"s/{name}.out", f"{name}000000000\n")
    options = ["--reference", c("slow.c", f"if (sum > 999) {SPINS}"), "--json"]
    test, solution = save("big.in", "3\n7 7 7\n"), c(fault="sum += sum == 21;")
    assert fxx("shrink", solution, test, "--tests", test.parent / "s", *options).code == 1


def test_a_wrong_answer_that_does_not_repeat_is_flaky(fxx, save, tmp_path):
    test, _ = save("t/1.in", "1\n"), save("t/1.out", "1\n")
    once = f"[ -e {tmp_path}/ran ] && echo 1 || touch {tmp_path}/ran"
    done = fxx("shrink", "--cmd", once, test, "--plain", "--json")
    assert (done.code, done.json["flaky"]) == (1, True)


def test_a_test_too_large_to_shrink_is_still_reported(fxx, c, save, monkeypatch):
    monkeypatch.setattr("verify.custom.editing.MAX_TOKENS", 3)
    done = fxx("shrink", c(fault="sum++;"), save("1.in", "3\n1 2 3\n"), "--reference", c("r.c"))
    assert (done.code, "It was not shrunk" in done.out) == (1, True)


EVEN = {
    "even.py": """n = int(input()); a = list(map(int, input().split()))
s = sum(a[i] * a[i + 1] for i in range(0, n, 2))
print(s // (max(a) - 97))""",
    "even.c": """#include <stdio.h>
int main() { int n, a, b = 0, *volatile none = 0; scanf("%d", &n); if (n % 2) *none = 1;
    while (n--) if (scanf("%d", &a), a == 97) none[1] = 2;
}""",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EVEN)
def test_shrinking_keeps_the_crash_at_its_line(fxx, save, name):
    test = save("17.in", f"12\n{' '.join(map(str, range(11, 22)))} 97\n")
    data = fxx("shrink", save(name, EVEN[name]), test, "--plain", "--json").json
    n, *numbers = data["input"].split()
    assert (n, "97" in numbers, f"{name}:3" in " ".join(data["notes"])) == ("2", True, True)


@pytest.mark.slow
def test_undefined_behaviour_is_reported_in_place_of_the_tle_that_it_causes(fxx, problem, c, save):
    solution = c(
        fault="if (n > 2) { few[n] = 1; sleep(15); }", top="volatile int few[3], pad[999];"
    )
    options = ["--problem", problem(), "--time-limit", 100]
    done = fxx("stress", solution, *options)
    assert done.out.startswith("RE") and "mine.c:9" in done.out and "sleeps" not in done.out
    judged = fxx("judge", solution, save("1.in", "3\n1 2 3\n"), *options)
    assert "TLE" in judged.out and "mine.c:9" in judged.out and "sleeps" not in judged.out


@pytest.mark.slow
def test_an_input_that_the_reference_fails_on_is_not_added_to_the_data(
    fxx, c, save, tmp_path, few_candidates, short_search
):
    generator = save("g.py", "import sys\nprint(3, 1, 2, int(sys.argv[1]), sep='\\n')")
    validator = save("v.py", "n, *a = map(int, open(0).read().split())\nassert n == len(a) > 0")
    options = ["--generator", generator, "--validator", validator, "--files", 1]
    options += ["--reference", c("r.c", "if (n < 3) abort();")]
    solution = c(fault="if (a[n - 1] == 20) abort();")
    done = fxx("generate", tmp_path / "d", *options, "--against", solution)
    assert (done.code, "the reference" in done.err, "Traceback" in done.err) == (2, True, False)


def test_a_report_overwrites_no_test(fxx, problem, c, save):
    test, answer = save("t/1.in", "1\n5\n"), save("t/1.out", "5\n")
    options = [c(fault="sum++;"), "--problem", problem()]
    for command in ["stress", *options, "--tests", test.parent], ["shrink", *options, test]:
        assert [fxx(*command, "--html", path).code for path in (test, answer)] == [2, 2]
    assert (test.read_text(), answer.read_text()) == ("1\n5\n", "5\n")


def test_fork_server_runs_do_not_count_if_they_differ_from_normal_runs(
    fxx, problem, c, short_search
):
    solution = c(fault='if (getenv("FXX_FORK_SERVER")) putchar(32);')
    done = fxx("stress", solution, "--problem", problem(SOLVE))
    assert done.code == 0 and "only normal runs count" in done.out
