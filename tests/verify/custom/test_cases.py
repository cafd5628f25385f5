"""Reports on tests with many cases, on long outputs, and on tests pasted from a web page."""

import pytest

from verify.reducing.cases import whole_cases

CASES = [[7, 7, 7] if n == 149 else [n, 1, 2][: 2 + n % 2] for n in range(1, 301)]
TEST = "300\n" + "".join(f"{len(a)}\n{' '.join(map(str, a))}\n" for a in CASES)
ANSWER = "".join(f"{max(a)}\n" for a in CASES)
LOOP = "for case in range(int(input())):\n    input()\n    a = [*map(int, input().split())]\n    "
RIGHT = LOOP + "print(max(a))"


@pytest.fixture
def judged(fxx, save):
    def judge(source, test=TEST, answer=ANSWER, *options):
        save("t/1.out", answer)
        return fxx("judge", save("a.py", source), save("t/1.in", test), "--plain", *options)

    return judge


@pytest.mark.parametrize(
    ("fault", "actual", "fails_alone"),
    [
        ("print(max(a) + (a == [7] * 3))", "8\n", True),
        ("print(max(a) + (a == [7] * 3 and case > 0))", "8\n", False),
        ("print(max(a) // (a != [7] * 3))", "", True),
        ("print(*[max(a)] * (a != [7] * 3))", "", True),
        ("print(max(a), *['\\n0'] * (a == [7] * 3))", "7 \n0\n", True),
    ],
)
def test_the_first_wrong_case_is_found_and_tried_alone(judged, fault, actual, fails_alone):
    (test,) = judged(LOOP + fault, TEST, ANSWER, "--json").json["tests"]
    case = {"number": 149, "count": 300, "input": "3\n7 7 7\n", "expected": "7\n"}
    assert test["wrong_case"] == case | {"actual": actual, "fails_alone": fails_alone}


def test_only_a_reference_can_tell_apart_answers_of_different_lengths(fxx, save, judged):
    right = LOOP + "print('odd' if len(a) == 3 else 'even\\n0')"
    answer = "".join("odd\n" if len(a) == 3 else "even\n0\n" for a in CASES)
    # The extra line of case 149 is also the first line of the answer to case 150.
    wrong = right + "\n    if a == [7] * 3: print('even')"
    assert judged(wrong, TEST, answer, "--json").json["tests"][0]["wrong_case"] is None
    files = save("a.py", wrong), save("t/1.in", TEST), "--reference", save("b.py", right)
    case = fxx("judge", *files, "--json").json["tests"][0]["wrong_case"]
    assert (case["number"], case["expected"], case["actual"]) == (149, "odd\n", "odd\neven\n")


@pytest.mark.parametrize(("carried", "number"), [(0, 20), (1, None)])
def test_rows_count_as_cases_only_if_they_are_independent(judged, carried, number):
    source = (
        f"s = 0\nfor _ in range(int(input())):\n    x = int(input())\n    s = {carried} * s + x"
    )
    answer = "".join(f"{n * (n + 1) // 2 if carried else n}\n" for n in range(1, 31))
    test = "30\n" + "".join(f"{n}\n" for n in range(1, 31))
    report = judged(source + "\n    print(s + (x == 20))", test, answer, "--json").json
    assert (report["tests"][0]["wrong_case"] or {}).get("number") == number


@pytest.mark.slow
def test_shrink_shows_the_original_case_too(fxx, save):
    wrong = save("a.py", LOOP + "print(max(a) + (len(set(a)) == 1 and len(a) == 3))")
    report = fxx("shrink", wrong, save("1.in", TEST), "--reference", save("b.py", RIGHT)).out
    assert "case 149 of 300" in report and "original case 149" in report and "7 7 7" in report


@pytest.mark.parametrize("separator", ["\n", " ", ""])
def test_a_long_output_is_shown_around_the_first_difference(judged, separator):
    answer = separator.join(map(str, range(1000, 3000)))
    printed = answer.replace("2345", "wrong", 1)
    lines = judged(f"print({printed!r})", "x\n", answer).out.splitlines()
    expected, actual = "\n".join(lines[5:]).split("actual (a.py)")
    assert "2345" in expected and "wrong" in actual and len(lines) < 30


def test_a_wrong_answer_comes_with_the_solutions_stderr(judged):
    report = judged(
        "import sys\nprint(2)\nprint('debug: x = 5', file=sys.stderr)", "x\n", "1\n"
    ).out
    assert report.splitlines()[-1].split(maxsplit=1) == ["stderr", "debug: x = 5"]


@pytest.mark.needs("gcc")
def test_a_warning_that_points_to_a_bug_is_shown(fxx, save):
    source = '#include <stdio.h>\nint main() { long long x = 1LL << 40; printf("%d", x); }'
    save("1.out", str(2**40))
    report = fxx("judge", save("a.c", source), save("1.in", "x\n"), "--plain").out
    assert "compiler" in report and "a.c:2: format" in report


@pytest.mark.parametrize(
    ("test", "answer", "cause"),
    [
        ("1\n2\n3\xa04\n", "4\n", "1.in, line 3: it has a no-break space"),
        ("inputCopy\n1\n1\n4\n", "4\n", "1.in has the words `inputCopy`"),
        ("1\n1\n4\n", "OutputCopy\n4\n", "1.out has the words `OutputCopy`"),
        ("900\n" + "123 " * 120 + "...", "4\n", "1.in ends in `...`"),
    ],
)
def test_the_damage_to_a_pasted_test_is_named(judged, test, answer, cause):
    done = judged(RIGHT, test, answer)
    assert done.code == 2 and cause in done.err


@pytest.mark.parametrize("text", ["#...\n" * 60, "é\xa0x\n"])
def test_data_that_only_looks_damaged_is_used(judged, text):
    assert judged("print(open(0, encoding='utf-8').read())", text, text).code == 0


@pytest.mark.parametrize("length", range(505, 513))
def test_the_whole_cases_of_a_truncated_test_are_kept(judged, length):
    whole = (TEST[:length].count("\n") - 1) // 2
    done = judged(RIGHT, TEST[:length] + "...")
    assert done.code == 0 and f"fxx kept its {whole} whole cases" in done.out


def test_a_truncated_answer_is_not_used(judged):
    done = judged(RIGHT, TEST, ANSWER[:511] + "...")
    assert done.code == 3 and "1.out ends in `...`" in done.out


def test_a_small_sample_does_not_hide_the_cases_of_a_truncated_test():
    assert len(whole_cases(TEST[:60], ["2\n1\n5\n2\n1 2\n"])) == (TEST[:60].count("\n") - 1) // 2


def test_a_short_test_may_be_truncated_too(judged):
    assert "ends in `...`" in judged(RIGHT, TEST[:41].rstrip() + "...").out
