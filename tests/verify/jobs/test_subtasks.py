import subprocess

import pytest

from tests.programs import ZOO, load, right_cpp
from verify import zoo


@pytest.fixture
def small_zoo(monkeypatch):
    names = "intervals.cpp", "quadratic_dp.cpp", "nearest_multiple.cpp", "float_log.cpp"
    for kind in "right", "wrong":
        kept = [solution for solution in getattr(zoo, kind)() if solution.path.name in names]
        monkeypatch.setattr(zoo, kind, kept.copy)


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_an_audit_scores_generated_subtasks_and_finds_their_weak_spots(
    fxx, few_game_tests, small_zoo, tmp_path
):
    data = tmp_path / "data"
    subtasks = ["--subtask", "30:X<=1000,t>=1", "--subtask", "70:", "--files", 14]
    scores = {"zoo/float_log.cpp": 30, "zoo/nearest_multiple.cpp": 0, "zoo/quadratic_dp.cpp": 30}
    made = fxx("generate", data, *subtasks, "--json").json
    assert made["scores"] == scores | {"zoo/intervals.cpp": 100}
    audit = fxx("audit", data, "--json")
    assert (audit.code, audit.json["scores"]) == (0, scores)
    for number in range(1, 8):
        (data / f"{number}.in").write_text("1\n1001 1 1000\n" if number == 1 else "1\n2 1 1\n")
        (data / f"{number}.out").write_text("1\n")
    audit = fxx("audit", data, "--json").json
    assert [(flaw["file"], flaw["line"]) for flaw in audit["invalid"]] == [("1.in", 2)]
    survivors = [(s["solution"], s["subtask"], s["input"]) for s in audit["survivors"]]
    assert survivors == [("zoo/nearest_multiple.cpp", 1, "1\n11 2 3\n")]


@pytest.mark.needs("g++")
def test_against_adds_to_each_subtask_that_needs_it(fxx, small_zoo, save, tmp_path):
    rarely_wrong = save("sly.cpp", right_cpp(each="answer += x == 13 && k == 5 && t == 7;"))
    options = [
        "--subtask",
        "40:X<=20",
        "--subtask",
        "60:X<=30",
        "--files",
        2,
        "--against",
        rarely_wrong,
    ]
    files = fxx("generate", tmp_path / "d", *options, "--json").json["files"]
    assert [test["subtask"] for test in files] == [1, 1, 2, 2]
    assert {(tmp_path / f"d/{n}.in").read_text() for n in (2, 4)} == {"1\n13 5 7\n"}


def test_subtasks_need_no_compiler(fxx, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = fxx("generate", tmp_path / "d", "--subtask", "100:X<=9", "--files", 2, "--json")
    assert (result.code, result.json["scores"]["zoo/dp.cpp"]) == (0, None)


@pytest.mark.needs("g++")
@pytest.mark.slow
def test_the_statement_and_validator_follow_the_bounds(fxx, tmp_path):
    data = tmp_path / "pkg"
    bounds = "X<=1e18,k<=3,T<=2"
    result = fxx("generate", data, "--format", "icpc", "--bounds", bounds, "--files", 3)
    assert "the proved solver and a checked path" in result.out
    assert r"X \le 10^{18}" in (data / "problem_statement/problem.en.tex").read_text()
    assert fxx("judge", ZOO["intervals.cpp"], data).code == 0
    validator = load(data / "input_validators/validate.cpp").argv
    for text, code in {
        f"1\n{10**18} 3 1\n": 42,
        f"1\n{10**18 + 1} 3 1\n": 43,
        f"1\n{2**64 + 5} 3 1\n": 43,
        "1\n9 4 1\n": 43,
        "3\n" + "9 2 1\n" * 3: 43,
    }.items():
        assert (
            subprocess.run(validator, input=text.encode(), capture_output=True).returncode == code
        )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--subtask", "0:k=1"], "from 1 to 9999 points"),
        (["--subtask", "X<=5"], "from 1 to 9999 points"),
        (["--subtask", "30:X<=1e9"], "reaches past the bounds"),
        (["--subtask", "30:t=0,k=2,X=3"], "no legal case"),
        (["--subtask", "1:", "--subtask", "1:", "--files", 1], "too few"),
        (["--subtask", "1:"] * 21, "over the limit"),
    ],
)
def test_bad_subtasks_are_refused_and_nothing_is_written(fxx, tmp_path, options, cause):
    result = fxx("generate", tmp_path / "d", *options)
    assert (result.code, cause in result.err, list(tmp_path.iterdir())) == (2, True, [])
