"""New inputs from a package's tests. The problem is to print the sum of n numbers from 1 to 50."""

from random import Random

import pytest

from verify.reducing.mutation import Mutator

pytestmark = pytest.mark.usefixtures("short_search", "brief_search")
VALIDATOR = """import sys
n, *a = map(int, (text := sys.stdin.read()).split())
assert text == f"{n}\\n{' '.join(map(str, a))}\\n" and 1 <= n == len(a) <= 9
assert all(1 <= x <= 50 for x in a) and %s
sys.exit(42)
"""
SOLUTION = "n, *a = map(int, open(0).read().split())\nprint(sum(a) + (%s))"
TESTS = [[5, 9], [1, 50, 7], [4, 8, 15, 16, 23, 42], [3]]
REPEATS = "len(set(a)) < n"  # No stored test has this fault's trigger.


@pytest.fixture
def package(save, tmp_path):
    def write(rule="True", **solutions):
        save("p/problem.yaml", "limits: {time_limit: 5}\n")
        for number, test in enumerate(TESTS):
            save(f"p/data/secret/{number}.in", f"{len(test)}\n{' '.join(map(str, test))}\n")
            save(f"p/data/secret/{number}.ans", f"{sum(test)}\n")
        if rule:
            save("p/input_validators/v.py", VALIDATOR % rule)
        for name, fault in {"accepted_a": "0", **solutions}.items():
            save(f"p/submissions/{'/'.join(name.rsplit('_', 1))}.py", SOLUTION % fault)
        return tmp_path / "p", "--python", "python3"

    return write


@pytest.mark.slow
def test_a_fault_that_the_stored_tests_miss_is_found_on_a_legal_input(fxx, save, package):
    report = fxx("stress", save("a.py", SOLUTION % REPEATS), *package(), "--json").json
    assert (report["verdict"], report["input"], report["validated"]) == ("WA", "2\n1 1\n", True)


@pytest.mark.slow
@pytest.mark.needs("gcc")
def test_a_harmless_overflow_in_the_reference_is_confirmed_by_the_others(fxx, save, package):
    source = """#include <stdio.h>
int main() {
    int n, x, sum = 0; volatile int hash = 2147483647;
    for (scanf("%d", &n); n-- && scanf("%d", &x); hash += x) sum += x;
    printf("%d\\n", sum);
}"""
    save("p/submissions/accepted/hashes.c", source)
    done = fxx("stress", save("a.py", SOLUTION % REPEATS), *package())
    assert done.code == 1 and "hashes.c as the reference" in done.out


@pytest.mark.slow
def test_a_fault_on_illegal_inputs_alone_is_not_reported(fxx, save, package):
    done = fxx("stress", save("a.py", SOLUTION % REPEATS), *package(f"not {REPEATS}"))
    assert done.code == 0 and "by changing the stored tests" in done.out


@pytest.mark.slow
@pytest.mark.parametrize("other", [REPEATS, f"1 // (not {REPEATS}) - 1"])
def test_the_user_is_not_blamed_where_the_accepted_solutions_disagree(fxx, save, package, other):
    done = fxx("stress", save("a.py", SOLUTION % f"2 * ({REPEATS})"), *package(accepted_b=other))
    assert done.code == 3 and "the accepted solutions disagree" in done.out
    assert "submissions/accepted/b.py" in done.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "doubt"), [(None, "without a validator"), (f"a in {TESTS}", "only 0 new legal inputs")]
)
def test_without_new_legal_inputs_a_pass_is_undecided(fxx, save, package, rule, doubt):
    done = fxx("stress", save("a.py", SOLUTION % REPEATS), *package(rule))
    assert done.code == 3 and doubt in done.out
    assert fxx("stress", save("a.py", SOLUTION % "n == 3"), *package(rule)).code == 1


@pytest.mark.slow
def test_audit_finds_a_disagreement_and_a_test_that_kills_a_survivor(fxx, package):
    folder = package(accepted_b="a[0] == 2", wrong_answer_c=f"a[0] > 2 and {REPEATS}")
    report = fxx("audit", *folder, "--json").json
    assert [found["input"] for found in report["disagreements"]] == ["1\n2\n"]
    assert [found["input"] for found in report["survivors"]] == ["2\n3 3\n"]


@pytest.mark.slow
def test_grade_flags_a_solution_that_passes_weak_data(fxx, save, package, budgets):
    budgets["seeded_tests"] = 200
    save("class/right.py", SOLUTION % "0 * n")
    folder = save("class/weak.py", SOLUTION % REPEATS).parent
    marks = fxx("grade", folder, *package(), "--json").json["submissions"]
    assert [(mark["verdict"], mark["flagged"]) for mark in marks] == [("AC", False), ("AC", True)]


@pytest.mark.parametrize(
    "tests",
    [
        ["4 3\n1 2 7\n2 3 1\n2 4 9\n", "3 3\n1 2 5\n1 3 2\n2 3 8\n", "2 1\n1 2 4\n"],
        ["2 3\n.#.\n##.\n", "3 2\n..\n#.\n.#\n"],
        ["2\n3\n0.5 -1.25 3.00\n1\n7.5\n", "1\n2\n0.1 0.2\n"],
        ["hello world\n\n007 x\n", " \n", "1" * 30 + "\n"],
    ],
)
def test_every_method_gives_many_different_texts_and_none_raises(tests):
    mutator, made = Mutator(tests, Random(0)), {}
    for _ in range(400):
        method, text = mutator.candidate()
        if text:
            made.setdefault(method, set()).add(text)
            mutator.reward(method, text)
    assert len(made) >= 4 and len(set().union(*made.values())) > 50


@pytest.mark.parametrize(
    ("tests", "is_legal"),
    [
        (["2\n4 5\n", "3\n1 2 9\n"], lambda n, rows: [*map(len, rows)] == [n]),
        (["2\n4 5\n7 8\n", "1\n1 2\n"], lambda n, rows: [*map(len, rows)] == [2] * n),
    ],
)
def test_new_inputs_go_beyond_the_sizes_and_values_of_weak_tests(tests, is_legal):
    mutator, longest, largest = Mutator(tests, Random(0)), 0, 0
    for text in filter(None, (mutator.candidate()[1] for _ in range(500))):
        (n, *_), *rows = ([*map(int, line.split())] for line in text.splitlines())
        if is_legal(n, rows):
            longest, largest = max(longest, n), max(largest, *map(max, rows), 0)
    assert longest > 100 and largest > 10**8


DRAFT = "DRAFT = True\ndef make_input(draw):\n    return f'1\\n{draw.integer(1, 200)}'\n"
DRAFT += "def solve(input):\n    return input.split()[1]\n"


def test_a_draft_shows_a_difference_but_gives_no_verdict(fxx, save, tmp_path):
    solution, problem = save("a.py", SOLUTION % "a[0] > 2"), save("problem.py", DRAFT)
    report = fxx("stress", solution, "--json", "--save", tmp_path / "failing")
    assert (report.code, report.json["verdict"], report.json["input"]) == (3, "UNDECIDED", "1\n3\n")
    assert not any((tmp_path / "failing").iterdir())
    assert "is a draft" in fxx("generate", tmp_path / "data", "--problem", problem).err
    save("samples/1.in", "1\n9\n")
    assert fxx("stress", solution, "--seed", 0).code == 1  # A sample is certainly legal.
