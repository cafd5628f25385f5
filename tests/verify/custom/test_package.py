"""A package for another problem: subtasks, own parts, opponents and the choice of tests."""

from collections import Counter

import pytest
import yaml

from tests.verify.custom.conftest import SOLVE
from tests.verify.custom.programs import GENERATOR
from verify.formats.catalogue import LAYOUTS

pytestmark = [
    pytest.mark.needs("gcc", "g++"),
    pytest.mark.usefixtures("few_candidates", "short_search", "brief_search"),
]
SUBTASKS = """SUBTASKS = [(30, {"most": 3}), (70, {})]
def make_input(draw, most=50):
    n = draw.integer(1, most)
    return f"{n}\\n" + " ".join(map(str, draw.integers(n, -99, 99)))
"""
VALIDATE = "def validate(input, most=50):\n    return int(input.split()[0]) <= most\n"
STATEMENT = "# Sums & Co\n\nAdd $n$ *numbers*, 100% right.\n\n## Input\n\nThem.\n"


@pytest.fixture
def made(fxx, save, tmp_path):
    def make(*options, source=SUBTASKS + SOLVE + VALIDATE, files=8):
        problem = ["--problem", save("p.py", source), *["--files", files] * bool(files)]
        return fxx("generate", tmp_path / "d", *problem, "--json", *options)

    return make


def texts(result, folder, key):
    return [(each[key], (folder / each["file"]).read_text()) for each in result.json["files"]]


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_subtasks_hold_in_every_format(made, fxx, c, tmp_path, layout):
    report = made("--format", layout).json
    assert report["subtasks"] == [
        {"points": 30, "condition": "most=3"},
        {"points": 70, "condition": ""},
    ]
    assert (
        fxx("judge", c(fault="sum += n > 3;"), tmp_path / "d", "--plain", "--json").json["score"]
        == 30
    )


@pytest.mark.slow
def test_stress_searches_within_every_subtask(fxx, save, c, budgets):
    budgets["drawn_tests"] = 400
    source = SUBTASKS.replace('{"most": 3}', '{"most": 60}') + SOLVE
    done = fxx("stress", c(fault="sum += n > 55;"), "--problem", save("p.py", source), "--json")
    assert done.json["input"] == "56\n" + " ".join("0" * 56) + "\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (SUBTASKS.replace('"most"', '"top"'), "keywords do not suit make_input: top"),
        (SUBTASKS.replace("(30,", "(0.5,"), "must set SUBTASKS to a list"),
        (SUBTASKS.replace("(1, most)", "(1, 50)") + VALIDATE, "made an illegal input"),
    ],
)
def test_a_subtask_that_cannot_work_is_named(made, tmp_path, source, words):
    done = made(source=source + SOLVE)
    assert (done.code, words in done.err, (tmp_path / "d").exists()) == (2, True, False)


def test_own_tests_join_the_subtasks_that_they_fit(made, save, tmp_path):
    save("own/sample.in", b"\xef\xbb\xbf2\r\n7  8")
    save("own/long.in", "4\n1 2 3 4\n")
    save("own/long.out", " 10\n")
    options = ["--tests", tmp_path / "own", "--statement", save("s.md", STATEMENT)]
    found = texts(made(*options, "--format", "icpc"), top := tmp_path / "d", "subtask")
    assert found[0] == (1, "2\n7  8\n") and found[5:7] == [(2, "2\n7  8\n"), (2, "4\n1 2 3 4\n")]
    assert (len(found), (top / "data/secret/subtask02/007.ans").read_text()) == (11, " 10\n")
    assert [e.read_text() for e in sorted(top.glob("data/sample/0*"))] == ["15\n", "2\n7  8\n"]
    assert yaml.safe_load((top / "problem.yaml").read_text())["name"] == "Sums & Co"
    tex = (top / "problem_statement/problem.en.tex").read_text()
    assert r"{Sums \& Co}" in tex and r"Add $n$ \textit{numbers}, 100\% right." in tex


@pytest.mark.slow
def test_without_validate_own_tests_stay_out_of_narrow_subtasks(made, save, tmp_path):
    result = made("--tests", save("own/long.in", "4\n1 2 3 4\n"), source=SUBTASKS + SOLVE)
    assert [n for n, text in texts(result, tmp_path / "d", "subtask") if "1 2 3 4" in text] == [2]
    assert sum("not in subtask 1" in e or "No validator" in e for e in result.json["notes"]) == 2


@pytest.mark.parametrize(
    ("given", "answer", "words"),
    [("1\n5\n", "6\n", "the reference disagrees"), ("51\n1\n", "1\n", "a.in is illegal")],
)
def test_a_faulty_own_test_is_refused(made, save, given, answer, words):
    save("own/a.out", answer)
    done = made("--tests", save("own/a.in", given).parent)
    assert (done.code, words in done.err) == (2, True)


def test_latex_is_refused_where_the_judge_cannot_show_it(made, save):
    done = made("--statement", save("s.tex", "Add."), "--format", "hydro")
    assert (done.code, "only --format icpc" in done.err) == (2, True)


@pytest.mark.slow
def test_the_package_has_the_validator_or_says_that_it_has_none(made, fxx, tmp_path):
    made("--format", "icpc")
    (tmp_path / "d/data/secret/subtask01/001.in").write_text("4\n0 0 0 0\n")
    (flaw,) = fxx("audit", tmp_path / "d", "--json").json["invalid"]
    assert flaw["file"] == "data/secret/subtask01/001.in"
    notes = made("--format", "icpc", "--force", source=SUBTASKS + SOLVE).json["notes"]
    assert any("validator accepts any input" in each for each in notes)
    assert [e.name for e in tmp_path.glob("d/input_validators/*")] == ["validate.cpp"]
    assert fxx("audit", tmp_path / "d", "--json").json["validated"] is False


@pytest.mark.slow
def test_each_opponent_is_scored_and_filed_under_its_verdict(made, c, save, tmp_path):
    faults = {"good": "", "big": "sum += n > 3;", "off": "sum++;", "dies": "abort();"}
    faults |= {"slow": "for (volatile int i = 0; n > 3; i++);", "broken": "("}
    for name, fault in faults.items():
        c(f"all/{name}.c", fault)
    source = f"TIME_LIMIT_MS = 100\n{SUBTASKS}{SOLVE}"
    report = made("--against", tmp_path / "all", "--format", "icpc", source=source).json
    assert [(e["verdict"], e["score"]) for e in report["against"]] == [
        ("WA", 30),
        ("RE", 0),
        ("AC", 100),
        ("WA", 0),
        ("TLE", 30),
    ]
    assert {e.name: e.parent.name for e in tmp_path.glob("d/submissions/*/*")} == {
        "good.c": "accepted",
        "big.c": "partially_accepted",
        "slow.c": "partially_accepted",
        "off.c": "wrong_answer",
        "dies.c": "run_time_error",
    }
    assert report["time_limits"]["from_ms"] <= 100 <= report["time_limits"]["to_ms"]
    assert "broken.c was left out" in report["warnings"][0]


@pytest.mark.slow
def test_a_reference_over_the_limit_is_not_filed_as_accepted(made, c, tmp_path):
    slow = c(fault="while (n > 3 && clock() < CLOCKS_PER_SEC / 4);", top="\n#include <time.h>\n")
    source = f"TIME_LIMIT_MS = 100\n{SUBTASKS}".replace("1, most", "1, min(most, 4)").replace(
        "-99, 99", "0, 0"
    )
    report = made("--reference", slow, "--format", "icpc", source=source).json
    assert any("the reference itself gets TLE" in each for each in report["warnings"])
    assert not [*tmp_path.glob("d/submissions/accepted/*")]


RARE = """def make_input(draw):
    return " ".join(map(str, draw.integers(draw.integer(1, 30), 0, 1000)))
def solve(input):
    numbers = [*map(int, input.split())]
    if len(numbers) == 5 and numbers[0] > numbers[1] > numbers[2] > numbers[3] > numbers[4]:
        return 1004
    return sum(numbers) if sum(numbers) % 7 == 3 else -1
"""


@pytest.mark.slow
def test_tests_vary_in_their_answers_and_take_the_references_rare_branch(made, tmp_path, budgets):
    budgets["candidates"] = 2000
    result = made(source=RARE, files=20)
    answers = Counter(each.read_text() for each in tmp_path.glob("d/*.out"))
    assert result.json["constant"]["score"] == 5 * max(answers.values()) <= 10
    lists = [[*map(int, text.split())] for _, text in texts(result, tmp_path / "d", "file")]
    assert any(len(each) == 5 and each == sorted({*each}, reverse=True) for each in lists)
    full = [
        text for words, text in texts(result, tmp_path / "d", "purpose") if "full size" in words
    ]
    assert full and min(len(each.split()) for each in full) >= 27


@pytest.mark.slow
def test_bounds_that_no_test_reaches_are_reported(made):
    source = "def make_input(draw):\n    return str(draw.integer(5, 10**9))\nsolve = str\n"
    assert made(source=source, files=5).json["bounds_missed"] == []
    report = made("--force", source=source, files=1).json
    assert "1000000000 on line 2" in report["bounds_missed"]
    assert "full size" not in str(report["files"])


def test_subtasks_do_not_go_with_a_generator(made, save):
    done = made("--generator", save("gen.c", GENERATOR))
    assert (done.code, "SUBTASKS are for make_input" in done.err) == (2, True)


def test_a_test_is_a_sample_only_if_a_whole_word_of_its_name_says_so(fxx, problem, save, tmp_path):
    samples = ["sample1", "02_Example", "samples/a", "sampleInput3", "SAMPLE-4"]
    secrets = [
        "counterexample_greedy",
        "CounterExample2",
        "counter-example",
        "resampled",
        "SAMPLER",
    ]
    for number, name in enumerate(samples + secrets):
        save(f"own/{name}.in", f"1\n{number}\n")
    options = ["--problem", problem(), "--tests", tmp_path / "own", "--files", 1]
    assert fxx("generate", tmp_path / "p", "--format", "icpc", *options).code == 0
    published = sorted(int(path.read_text()) for path in tmp_path.glob("p/data/sample/*.ans"))
    assert published == [*range(len(samples))]
