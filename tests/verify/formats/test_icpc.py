"""An ICPC package is judged as its own judge would, in each version of the format."""

import csv

import pytest

from tests.verify.formats.samples import ICPC, pairs, points, read

CURRENT = "problem_format_version: 2025-09\n"
# This validator accepts a number that is within `slack` of the answer.
VALIDATOR = """import sys
slack = int(sys.argv[4]) if len(sys.argv) > 4 else 1
output, answer = sys.stdin.read().strip(), int(open(sys.argv[2]).read())
sys.exit(42 if output.isdigit() and abs(int(output) - answer) <= slack else 43)
"""
GROUPS = pairs("data/sample/s", "data/secret/g1/a", "data/secret/g1/b", "data/secret/g2/c")


def codes(fxx, source, *offsets):
    commands = (f"read n; echo $((n + {offset}))" for offset in offsets)
    return [fxx("judge", "--cmd", command, source).code for command in commands]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "place"),
    [
        ("validation: custom", "output_validators/near/near.py"),
        ("problem_format_version: 2023-07-draft", "output_validators/near.py"),
        (CURRENT, "output_validator/near.py"),
    ],
)
def test_the_output_validator_is_found_among_stray_files(fxx, write, config, place):
    strays = {f"{place.split('/')[0]}/{name}": "" for name in ("README.md", "Makefile")}
    folder = write(ICPC | strays | {"problem.yaml": config, place: VALIDATOR})
    assert codes(fxx, folder, 1, 2) == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("problem.yaml", "validation: custom\nvalidator_flags: 5"),
        ("data/testdata.yaml", "output_validator_flags: '5'"),
        ("data/secret/test_group.yaml", "output_validator_args: ['5']"),
        ("data/secret/2.yaml", "output_validator_args: [5]"),
    ],
)
def test_arguments_reach_the_validator_even_for_a_single_test(fxx, write, name, text):
    files = {"problem.yaml": "validation: custom", "output_validators/near.py": VALIDATOR}
    test = write(ICPC | files | {name: text}) / "data/secret/2.in"
    assert codes(fxx, test, 5, 6) == [0, 1]


def test_each_input_validator_can_have_its_own_arguments(write):
    arguments = "input_validator_args: {small: [--most, '9']}"
    flags = read(write(ICPC | {"data/secret/test_group.yaml": arguments})).tests[1].flags
    names = "input_validators/small.py", "input_validators/other.py"
    assert [*map(flags.for_input_validator, names)] == [("--most", "9"), ()]


@pytest.mark.parametrize(
    ("first", "second", "passed", "expected"),
    [
        ("max_score: 30", "max_score: 70", "ac", 70),
        ("max_score: 30", "max_score: 70", "ab", 30),
        ("{max_score: 30, score_aggregation: sum}", "max_score: 70", "ac", 85),
        ("max_score: 30", "{max_score: 70, require_pass: secret/g1}", "ac", 0),
        ("max_score: 30", "{max_score: 70, require_pass: sample}", "sc", 70),
    ],
)
def test_the_score_of_version_2025_09(write, first, second, passed, expected):
    groups = {f"data/secret/g{n}/test_group.yaml": t for n, t in enumerate((first, second), 1)}
    test_set = read(write(GROUPS | groups | {"problem.yaml": f"{CURRENT}type: scoring"}))
    assert points(test_set, *passed) == expected


@pytest.mark.parametrize(
    ("settings", "passed", "expected"),
    [
        ("", "sabc", 4),
        ("", "sab", 0),
        ("{on_reject: continue, grader_flags: always_accept, accept_score: 5}", "ac", 10),
        ("{on_reject: break, grader_flags: always_accept}", "sbc", 2),
        ("{on_reject: continue, grader_flags: always_accept ignore_sample}", "sab", 2),
    ],
)
def test_the_score_of_the_legacy_default_grader(write, settings, passed, expected):
    test_set = read(
        write(GROUPS | {"problem.yaml": "type: scoring", "data/testdata.yaml": settings})
    )
    assert points(test_set, *passed) == expected


@pytest.mark.slow
def test_a_pass_fail_problem_scores_all_or_nothing_and_counts_the_tests(fxx, write, save, tmp_path):
    save("class/ann.py", "print(input())"), save("class/bo.py", "print(2)")
    sheet = tmp_path / "marks.csv"
    assert fxx("grade", tmp_path / "class", write(ICPC), "--csv", sheet).code == 0
    rows = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert [(row["score"], row["tests_passed"]) for row in rows] == [("100", "2"), ("0", "1")]


DRIVERS = {
    "python3": ("main.py", "from echo import f\nprint(f(input()))", "a.py", "f = lambda n: n"),
    "cpp": (
        "grader.cpp",
        "#include <cstdio>\nint f(int);\n"
        'int main() { int n; scanf("%d", &n); printf("%d", f(n)); }',
        "a.cpp",
        "int f(int n) { return n; }",
    ),
    "java": (
        "Main.java",
        "public class Main { public static void main(String[] a) {"
        " System.out.println(Echo.f(new java.util.Scanner(System.in).nextInt())); } }",
        "a.java",
        "public class Echo { static int f(int n) { return n; } }",
    ),
    "rust": (
        "main.rs",
        "mod echo;\nfn main() { let mut s = String::new();"
        ' std::io::stdin().read_line(&mut s).unwrap(); print!("{}", echo::f(s)); }',
        "a.rs",
        "pub fn f(s: String) -> String { s }",
    ),
}


@pytest.mark.parametrize(
    "language",
    [
        "python3",
        *(
            pytest.param(language, marks=[pytest.mark.needs(tool), pytest.mark.slow])
            for language, tool in {"cpp": "g++", "java": "javac", "rust": "rustc"}.items()
        ),
    ],
)
def test_a_grader_in_include_calls_the_solution(fxx, write, save, language):
    driver, its_source, name, source = DRIVERS[language]
    folder = write(ICPC | {f"include/{language}/{driver}": its_source})
    done = fxx("judge", save(name, source), folder)
    assert done.code == 0, done
