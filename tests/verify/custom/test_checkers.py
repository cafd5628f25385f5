"""Test that fxx tries out checkers and validators before it trusts them."""

import re
import subprocess
import sys

import pytest

from tests.verify.custom.conftest import SOLVE
from verify.custom.returning import Meaning, meaning_of_none

COMPARES = """import os, sys
same = len({os.path.isdir(name) or open(name).read() for name in sys.argv[2:4]}) == 1
"""
PERMUTATION = """make_input = lambda draw: str(draw.integer(1, 5))
def check(input, expected, actual):
"""


@pytest.fixture
def judged(fxx, save):
    """Judge a solution that prints `output` on the input `2 3`, with a checker in Python."""

    def run(output, checker, answer="5\n"):
        test = [save("t/1.in", "2 3\n"), save("t/1.out", answer)]
        checker = save("checker.py", checker)
        return fxx("judge", "--cmd", f"echo {output}", *test, "--plain", "--checker", checker)

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    "verdict",
    [
        "print('1.0' if same else '0.0')",
        "print('OK' if same else 'WRONG')",
        "open('score', 'w').write(str(10 * same))",
        "int(open(sys.argv[2]).read())",
    ],
    ids=["CMS", "SIO2", "Lemon", "crashes on text"],
)
@pytest.mark.parametrize("output", ["5", "-7"])
def test_a_checker_that_exits_with_0_whatever_its_verdict_is_refused(judged, verdict, output):
    done = judged(output, COMPARES + verdict)
    assert (done.code, done.out, "exit code" in done.err) == (2, "", True)


def test_a_checker_that_takes_any_other_word_for_no_is_still_used(judged):
    source = "import sys\nsys.exit(len({open(n).read() == 'YES\\n' for n in sys.argv[2:4]}) - 1)"
    assert [judged(word, source, "NO\n").code for word in ("NO", "YES")] == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("for_the_answer", "for_the_output", "code"),
    [
        ("points 100", "points 1", 1),
        ("points 1000", "points 100", 1),
        ("points 7", "points 7.0", 0),
        ("points 7", "points 9", 0),
        ("points 1", "points 0.5", 1),
        ("points 0", "points 0", 2),
        ("ok", "points 1", 3),
    ],
)
def test_full_credit_is_what_the_answer_gets(judged, for_the_answer, for_the_output, code):
    source = f"""import sys
words = {{"5\\n": {for_the_answer!r}, "6\\n": {for_the_output!r}}}
message = words.get(open(sys.argv[2]).read(), "wrong")
print(message, file=sys.stderr)
sys.exit({{"p": 7, "o": 0, "w": 1}}[message[0]])"""
    assert judged("6", source).code == code


@pytest.mark.slow
def test_check_needs_no_reference_and_its_message_is_shown(fxx, save):
    asserts = "    assert len(set(actual.split())) == int(input), f'{input.strip()} are needed'\n"
    options = ["--problem", save("p.py", PERMUTATION + asserts)]
    done = fxx("stress", "--cmd", "read n; seq $n | head -3", *options)
    assert done.code == 1 and "rejects it: 4 are needed" in done.out and "disagree" not in done.out
    assert fxx("stress", "--cmd", "read n; seq $n", *options).out.startswith("AC on 5 compared")
    assert fxx("judge", "--cmd", "echo 1", save("1.in", "2\n"), *options).code == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "use",
    [
        "expected == actual",
        "actual.split() == expected.split()",
        "int(expected) == int(actual)",
        "expected in actual",
    ],
)
def test_a_check_that_uses_the_missing_answer_decides_nothing(fxx, save, use):
    done = fxx(
        "stress", "--cmd", "cat", "--problem", save("p.py", f"{PERMUTATION}    return {use}")
    )
    assert (done.code, "--reference" in done.out) == (3, True)
    assert "could not be judged without an expected output" in done.out


def test_a_refused_checker_marks_no_student(fxx, save, tmp_path):
    save("t/1.in", "1\n"), save("t/1.out", "1\n"), save("class/ann.py", "print(-7)")
    options = ["--plain", "--checker", save("c.py", ""), "--csv", tmp_path / "m.csv"]
    done = fxx("grade", tmp_path / "class", tmp_path / "t", *options)
    assert (done.code, done.out, (tmp_path / "m.csv").exists()) == (2, "", False)


def only_asserts(text):  # noqa: RET503
    assert text
    if len(text) > 9:
        return False


def ends_in_a_match(text):
    assert text
    return re.fullmatch("a", text)


def says_only_yes(text):  # noqa: RET503
    if text:
        return True


def passes_on_a_helpers_none(text):
    return only_asserts(text)


@pytest.mark.parametrize(
    ("function", "meaning"),
    [
        (only_asserts, Meaning.ACCEPTS),
        (ends_in_a_match, Meaning.REJECTS),
        (says_only_yes, Meaning.UNCLEAR),
        (passes_on_a_helpers_none, Meaning.UNCLEAR),
    ],
)
def test_what_none_means(function, meaning):
    assert meaning_of_none(function) is meaning


MATCHES = "import re\nvalidate = lambda text: re.fullmatch(r'\\d+\\n-?\\d+( -?\\d+)*\\n', text)\n"


@pytest.mark.slow
def test_a_validate_that_returns_a_match_works_in_fxx_and_in_a_package(
    fxx, problem, save, tmp_path, few_candidates
):
    asserts = "def check(input, expected, actual):\n    assert int(expected) == int(actual)\n"
    options = ["--problem", problem(SOLVE + MATCHES + asserts)]
    assert fxx("generate", tmp_path / "p", "--format", "icpc", "--files", 2, *options).code == 0

    def code(program, text, *args):
        command = [sys.executable, tmp_path / "p" / program, *args]
        return subprocess.run(command, input=text, capture_output=True).returncode

    validator = "input_validators/validate.py"
    assert [code(validator, text) for text in (b"1\n2\n", b"1\n+2\n")] == [42, 43]
    checker = ["output_validators/checker/main.py", save("in", "1\n2\n"), save("ans", "2\n")]
    assert [code(checker[0], text, *checker[1:], tmp_path) for text in (b"2", b"3")] == [42, 43]
    save("p/data/secret/002.in", "1\n+2\n")
    (flaw,) = fxx("audit", tmp_path / "p", *options, "--json").json["invalid"]
    assert flaw["file"] == "data/secret/002.in"


def test_a_packages_validator_that_accepts_anything_vouches_for_nothing(fxx, save, tmp_path):
    save("p/problem.yaml", "name: A\n"), save("p/input_validators/v.py", "raise SystemExit(42)")
    save("p/data/secret/1.in", "a\n"), save("p/data/secret/1.ans", "a\n")
    report = fxx("audit", tmp_path / "p", "--json")
    assert (report.code, report.json["validated"]) == (3, False)
    assert "accepts rubbish" in " ".join(report.json["notes"])


BY_ZIP = """def check(input, expected, actual):
    return all(a == b for a, b in zip(expected.split(), actual.split()))"""
BY_ALL = """def check(input, expected, actual):
    return all(word.isdigit() for word in actual.split())"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "command", "code"),
    [
        (f"solve = lambda _: '1 2'\n{BY_ZIP}", "true", 2),
        (f"solve = lambda _: '1 2'\n{BY_ZIP}", "echo 1", 2),
        (f"solve = lambda _: '1 2'\n{BY_ZIP}", "echo 1 2", 0),
        (BY_ALL, "true", 3),
        (BY_ALL, "echo 1", 2),
    ],
)
def test_a_check_that_forgets_the_length_passes_no_short_output(
    fxx, problem, short_search, check, command, code
):
    done = fxx("stress", "--cmd", command, "--problem", problem(check, 9))
    assert (done.code, "accepts an empty output" in done.err) == (code, code == 2)
